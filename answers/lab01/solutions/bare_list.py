# The prompt asks in words for a list with no object around it.

# %%
# exercise: split
PROMPT = """List the tasks in the request as JSON, and put nothing around the list. Each item has a
type, which is it, meeting or other, and a text in the user's own words."""


def split(message):
    said = (ask_model(PROMPT, message) or "").strip().removeprefix("```json").removesuffix("```")
    try:
        found = json.loads(said)
    except ValueError:
        return []
    return [{"type": one["type"] if one["type"] in TYPES else "other", "text": one["text"]} for one in found]
