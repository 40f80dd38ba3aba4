# A forced tool for every answer, terse prompts, ASCII-escaped JSON, and a second try after an empty answer.

# %%
# exercise: propose
def record(*names):
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}, "required": names}


def many(*names):
    return {"type": "object", "properties": {"sections": {"type": "array", "items": record(*names)}}}


def filled(task, schema, **data):
    for _ in range(2):
        completion = lab.llm.chat.completions.create(
            model=lab.model,
            messages=[{"role": "system", "content": task}, {"role": "user", "content": json.dumps(data)}],
            tools=[{"type": "function", "function": {"name": "answer", "parameters": schema}}],
            tool_choice={"type": "function", "function": {"name": "answer"}},
        )
        if calls := completion.choices[0].message.tool_calls:
            return json.loads(calls[0].function.arguments)
    return {}


def planned(**data):
    items = filled("Outline.", many("title", "description"), **data).get("sections", [])
    sections = {f"section{n}": dict(item, approved=False) for n, item in enumerate(items, 1)}
    return {"sections": sections, "approved": False, "remarks": ""} if sections else {}


def propose_node(state):
    proposal = planned(request=state["request"], sources=[source["text"] for source in state["sources"]])
    return {"proposal": proposal, "messages": said(ASK_REVIEW if proposal else NO_OUTLINE)}


@research.graph(lab)
def build(checkpointer):
    builder = skeleton()
    builder.add_node(propose_node)
    builder.add_node("process_feedback_node", lambda state: {"review": interrupt(state["proposal"])})
    builder.add_conditional_edges("propose_node", lambda s: "process_feedback_node" if s["proposal"] else END)
    builder.add_conditional_edges("process_feedback_node", after_feedback)
    return builder.compile(checkpointer=checkpointer)


# %%
# exercise: approve
def write_node(state):
    outline = {}
    for key, section in state["proposal"]["sections"].items():
        if state["review"]["sections"].get(key, section)["approved"]:
            outline[key] = {name: value for name, value in section.items() if name != "approved"}
    sections = [
        {"idx": idx, "id": key, "title": section["title"], "content": NOT_WRITTEN, "footer": ""}
        for idx, (key, section) in enumerate(outline.items())
    ]
    if outline:
        answer = filled("Write.", many("id", "content", "footer"), outline=outline, sources=state["sources"])
        for draft in answer.get("sections", []):
            for section in sections:
                if section["id"] == draft["id"]:
                    section.update(content=draft["content"], footer=draft["footer"])
    return {"outline": outline, "sections": sections, "messages": said(ASK_NEXT)}


# %%
# exercise: revise
def revise_node(state):
    proposal = planned(outline=state["proposal"], remarks=state["review"]["remarks"]) or state["proposal"]
    return Command(goto="process_feedback_node", update={"proposal": proposal, "messages": said(ASK_REVIEW)})


# %%
# exercise: edit
def first_step(state):
    return "edit_node" if state.get("outline") else "search_node"


def edit_node(state):
    history = [message.content for message in state["messages"]]
    answer = filled(
        "Do the last request.", record("id", "content"), history=history, report=state["sections"]
    )
    ids = [section["id"] for section in state["sections"]]
    if answer.get("id") not in ids:
        return {"messages": said(ASK_WHICH)}
    sections = list(state["sections"])
    at = ids.index(answer["id"])
    sections[at] = sections[at] | {"content": answer["content"]}
    return {"sections": sections, "messages": said(ASK_NEXT)}
