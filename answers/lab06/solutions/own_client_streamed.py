# A client of the student's own, streamed answers, Korean prose prompts, and a graph built from nothing.

# %%
# exercise: propose
import openai

client = openai.OpenAI(base_url=f"{lab.url}/v1", api_key=lab.token)


def streamed(text):
    stream = client.chat.completions.create(
        model=lab.model, messages=[{"role": "user", "content": text}], stream=True
    )
    try:
        return json.loads("".join(chunk.choices[0].delta.content or "" for chunk in stream))
    except ValueError:
        return {}


def outline_from(text):
    form = '{"sections": {"intro": {"title": "제목", "description": "설명"}}}'
    found = streamed(f"{text}\n보고서 개요를 다음 JSON 모양으로만 답해 주세요. {form}").get("sections", [])
    found = found if isinstance(found, list) else list(found.values())
    return {f"section{at + 1}": {**found[at], "approved": False} for at in range(len(found))}


def draft(state):
    sections = outline_from(f"요청: {state['request']}\n자료: {state['sources']}")
    proposal = {"sections": sections, "approved": False, "remarks": ""}
    return {"proposal": proposal, "messages": [("ai", ASK_REVIEW if sections else NO_OUTLINE)]}


def wait(state):
    review = interrupt(state["proposal"])
    return Command(update={"review": review}, goto="write_node" if review["approved"] else "revise_node")


@research.graph(lab)
def build(checkpointer):
    graph = StateGraph(State)
    graph.add_sequence([("search_node", search_node), ("draft", draft)])
    graph.add_node("process_feedback_node", wait)
    for name, node in {"write_node": write_node, "revise_node": revise_node, "edit_node": edit_node}.items():
        graph.add_node(name, node)
    graph.add_conditional_edges(START, first_step)
    graph.add_conditional_edges(
        "draft",
        lambda state: bool(state["proposal"]["sections"]),
        {True: "process_feedback_node", False: END},
    )
    graph.add_edge("revise_node", "process_feedback_node")
    return graph.compile(checkpointer=checkpointer)


# %%
# exercise: approve
def write_node(state):
    proposed, reviewed = state["proposal"]["sections"], state["review"]["sections"]
    keys = [key for key in proposed if key in reviewed and reviewed[key]["approved"]]
    outline = {key: {name: proposed[key][name] for name in ("title", "description")} for key in keys}
    sections = []
    for key in keys:
        title = outline[key]["title"]
        everything = ", ".join(section["title"] for section in outline.values())
        answer = streamed(
            f"보고서의 목차는 {everything}입니다. 자료는 {state['sources']}입니다.\n"
            f"이 가운데 {key} '{title}' 부분만 써서, 본문은 content에 출처는 footer에 담은 JSON으로 답해 주세요."
        )
        content, footer = answer.get("content", NOT_WRITTEN), answer.get("footer", "")
        sections.append(
            {"idx": len(sections), "id": key, "title": title, "content": content, "footer": footer}
        )
    return {"outline": outline, "sections": sections, "messages": [("ai", ASK_NEXT)]}


# %%
# exercise: revise
def revise_node(state):
    old, remarks = state["proposal"], state["review"]["remarks"]
    sections = outline_from(f"처음 요청: {state['request']}\n지금 개요: {old}\n고칠 점: {remarks}")
    proposal = {**old, "sections": sections or old["sections"], "remarks": remarks}
    return {"proposal": proposal, "messages": [("human", remarks), ("ai", ASK_REVIEW)]}


# %%
# exercise: edit
def first_step(state):
    return "edit_node" if len(state.get("sections", [])) > 0 else "search_node"


def edit_node(state):
    wish = state["messages"][-1].content
    answer = streamed(
        f"{state['sections']}\n요청: {wish}\n고칠 섹션의 id와 새 content를 JSON으로 답해 주세요."
    )
    for section in state["sections"]:
        if section["id"] == answer.get("id"):
            section["content"] = answer["content"]
            return {"sections": state["sections"], "messages": [("ai", ASK_NEXT)]}
    return {"messages": [("ai", ASK_WHICH)]}
