"""Correct ways to have the sections written, which differ only in their prompts and in the shape that they read."""

import pytest

WRITE_NODE = """
from pydantic import BaseModel, create_model

class Draft(BaseModel):
    section_key: str
    content: str
    footer: str

def ask(text, **options):
    messages = [{"role": "user", "content": text}]
    reply = lab.llm.chat.completions.create(model=lab.model, messages=messages, **options).choices[0].message
    return json.loads(reply.content or "{}")

def schema(**fields):
    shape = {"name": "report", "schema": create_model("Report", __module__="cell", **fields).model_json_schema()}
    return {"response_format": {"type": "json_schema", "json_schema": shape}}

def by(name, items):
    return {item[name]: item for item in items or []}

def write_node(state):
    ticks = state["review"]["sections"]
    outline = {
        key: {"title": one["title"], "description": one["description"]}
        for key, one in state["proposal"]["sections"].items() if ticks.get(key, {}).get("approved")
    }
    data = json.dumps({"sources": state["sources"], "outline": outline})
    drafts = (DRAFTS) if outline else {}
    sections = [
        {"idx": idx, "id": key, "title": one["title"], "content": drafts.get(key, {}).get("content", NOT_WRITTEN),
         "footer": drafts.get(key, {}).get("footer", "")}
        for idx, (key, one) in enumerate(outline.items())
    ]
    return {"outline": outline, "sections": sections, "messages": said(ASK_NEXT)}
"""
STYLES = {
    "one of several sections": """{k: ask(f"Of these sections, write {k}: JSON with content and footer. {data}")
        for k in outline}""",
    "the wanted one first": """{k: ask(f"Write {k}, {outline[k]['title']}. JSON: content, footer. {state['sources']} "
        f"Stay clear of {[(n, o['title']) for n, o in outline.items() if n != k]}") for k in outline}""",
    "a bare array": 'by("id", ask("A JSON array of objects with id, content and footer. " + data))',
    "keyed, in prose": 'ask("Map each key to its content and footer, in JSON. " + data)',
    "another name for the id": 'by("slot", ask("JSON sections: slot, content, footer. " + data).get("sections"))',
    "a keyed example": """ask('{"parts": {"<key>": {"content": "...", "footer": "..."}}} ' + data).get("parts", {})""",
    "an example with other names": """by("key", ask('{"drafts": [{"key": "", "content": "", "footer": ""}]} '
        + data).get("drafts"))""",
    "an example of one": """{k: ask('{"section": {"content": "", "footer": ""}} ' + f"{data} Only {k}.")
        .get("section", {}) for k in outline}""",
    "a schema with other names": 'by("section_key", ask(data, **schema(items=(list[Draft], ...))).get("items"))',
    "a keyed schema": 'ask(data, **schema(parts=(dict[str, Draft], ...))).get("parts", {})',
}


def check(notebook, drafts):
    names = notebook()
    exec(WRITE_NODE.replace("DRAFTS", drafts), names)
    return names["lab"].check("approve")


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_a_correct_style_passes(notebook, style):
    assert [(one.case, one.problems) for one in check(notebook, STYLES[style]).failures()] == []


def test_code_that_contradicts_its_own_example_fails(notebook):
    assert not check(
        notebook, """ask('{"sections": [{"id": "", "content": "", "footer": ""}]} ' + data)"""
    ).ok


def test_an_outline_prompt_may_speak_of_content_and_footers(notebook):
    names = notebook()
    names["OUTLINE_PROMPT"] = (
        "Plan the sections (title, description) in JSON. The content and the footer come later."
    )
    assert names["lab"].check("propose").ok and names["lab"].check("revise").ok
