# Every shape is asked for in words alone, and the prompts speak of things that they do not ask for.

# %%
# exercise: propose
PLAN = (
    "You plan reports; somebody else writes each part's content and footer. Reply with a JSON object whose"
    " sections entry maps a short name to that part's title and description."
)


def planned(data):
    found = ask_json(PLAN, data).get("sections") or []
    parts = list(found.values()) if isinstance(found, dict) else found
    sections = {
        f"section{at + 1}": {"title": part["title"], "description": part["description"], "approved": False}
        for at, part in enumerate(parts)
    }
    return {"sections": sections, "approved": False, "remarks": ""}


def propose_node(state):
    proposal = planned([state["request"], state["sources"]])
    return {"proposal": proposal, "messages": said(ASK_REVIEW if proposal["sections"] else NO_OUTLINE)}


@research.graph(lab)
def build(checkpointer):
    builder = skeleton().add_node(propose_node)
    builder.add_node("process_feedback_node", lambda state: {"review": interrupt(state["proposal"])})
    builder.add_conditional_edges("propose_node", after_propose)
    return builder.add_conditional_edges("process_feedback_node", after_feedback).compile(checkpointer)


# %%
# exercise: approve
def write_node(state):
    ticks = state["review"].get("sections", {})
    outline = {
        key: {"title": part["title"], "description": part["description"]}
        for key, part in state["proposal"]["sections"].items()
        if ticks.get(key, {}).get("approved")
    }
    sections = []
    for idx, key in enumerate(outline):
        prompt = (
            f"Write {key} and none of the other sections. Give a JSON object with its content and footer."
        )
        draft = ask_json(prompt, {"sources": state["sources"], "sections": outline})
        text = {"content": draft.get("content") or NOT_WRITTEN, "footer": draft.get("footer", "")}
        sections.append({"idx": idx, "id": key, "title": outline[key]["title"], **text})
    return {"outline": outline, "sections": sections, "messages": said(ASK_NEXT)}


# %%
# exercise: revise
def revise_node(state):
    revised = planned({"so far": state["proposal"], "the reader says": state["review"]["remarks"]})
    proposal = revised if revised["sections"] else state["proposal"]
    return Command(update={"proposal": proposal, "messages": said(ASK_REVIEW)}, goto="process_feedback_node")


# %%
# exercise: edit
def first_step(state):
    return "edit_node" if state.get("sections") else "search_node"


def edit_node(state):
    prompt = "Of the sections, change one, but never its title, description or footer. In JSON, give its id and content."
    answer = ask_json(prompt, [state["sections"], state["messages"][-1].content])
    if not any(part["id"] == answer.get("id") for part in state["sections"]):
        return {"messages": said(ASK_WHICH)}
    sections = [
        part | {"content": answer["content"]} if part["id"] == answer["id"] else part
        for part in state["sections"]
    ]
    return {"sections": sections, "messages": said(ASK_NEXT)}
