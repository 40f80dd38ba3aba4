# Async nodes, structured output through `.parse`, and one concurrent call for each section.

# %%
# exercise: propose
from pydantic import BaseModel


class Planned(BaseModel):
    title: str
    description: str


class Plan(BaseModel):
    sections: list[Planned]


async def parse(shape, text):
    completion = await lab.async_llm.chat.completions.parse(
        model=lab.model, messages=[{"role": "user", "content": text}], response_format=shape
    )
    return completion.choices[0].message.parsed


def listing(sources):
    return "\n".join(f"[{source['id']}] {source['title']}\n{source['text']}" for source in sources)


def numbered(plan):
    items = enumerate(plan.sections if plan else [], 1)
    sections = {f"section{number}": item.model_dump() | {"approved": False} for number, item in items}
    return {"sections": sections, "approved": False, "remarks": ""}


async def propose_node(state):
    plan = await parse(Plan, f"Outline this.\n{state['request']}\n\n{listing(state['sources'])}")
    if not plan or not plan.sections:
        return Command(update={"messages": said(NO_OUTLINE)}, goto=END)
    update = {"proposal": numbered(plan), "messages": said(ASK_REVIEW)}
    return Command(update=update, goto="process_feedback_node")


async def process_feedback_node(state):
    return {"review": interrupt(state["proposal"])}


@research.graph(lab)
def build(checkpointer):
    builder = skeleton().add_node(propose_node).add_node(process_feedback_node)
    return builder.add_conditional_edges("process_feedback_node", after_feedback).compile(checkpointer)


# %%
# exercise: approve
import asyncio


class Draft(BaseModel):
    content: str
    footer: str


async def write_node(state):
    wanted = {key for key, section in state["review"]["sections"].items() if section["approved"]}
    outline = {
        key: {"title": section["title"], "description": section["description"]}
        for key, section in state["proposal"]["sections"].items()
        if key in wanted
    }

    async def write(idx, key):
        title = outline[key]["title"]
        draft = await parse(Draft, f"Write {key}, {title}. Cite ids.\n{listing(state['sources'])}")
        draft = draft or Draft(content=NOT_WRITTEN, footer="")
        return {"idx": idx, "id": key, "title": title, **draft.model_dump()}

    sections = await asyncio.gather(*(write(idx, key) for idx, key in enumerate(outline)))
    return {"outline": outline, "sections": sections, "messages": said(ASK_NEXT)}


# %%
# exercise: revise
async def revise_node(state):
    titles = "\n".join(f"- {section['title']}" for section in state["proposal"]["sections"].values())
    revised = numbered(await parse(Plan, f"Revise:\n{titles}\nWanted: {state['review']['remarks']}"))
    return Command(update={"proposal": revised} if revised["sections"] else {}, goto="process_feedback_node")


# %%
# exercise: edit
class Edit(BaseModel):
    id: str | None
    content: str


async def first_step(state):
    return "edit_node" if state.get("sections") else "search_node"


async def edit_node(state):
    report = "\n\n".join(f"{one['id']} {one['title']}\n{one['content']}" for one in state["sections"])
    edit = await parse(Edit, f"{report}\n\nChange one section: {state['messages'][-1].content}")
    by_id = {section["id"]: dict(section) for section in state["sections"]}
    if edit is None or edit.id not in by_id:
        return {"messages": said(ASK_WHICH)}
    by_id[edit.id]["content"] = edit.content
    return {"sections": list(by_id.values()), "messages": said(ASK_NEXT)}
