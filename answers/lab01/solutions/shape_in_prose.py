# The prompt describes an object in words, with no example.

# %%
# exercise: split
PROMPT = """Split the request. Give a JSON array of tasks, wrapped in an object under the name tasks. Each has a
type (it, meeting or other) and a text, copied from the request."""


def split(message):
    lines = (ask_model(PROMPT, message) or "").splitlines()
    try:
        found = json.loads("\n".join(line for line in lines if not line.startswith("```")))["tasks"]
    except ValueError:
        return []
    return [{"type": one["type"] if one["type"] in TYPES else "other", "text": one["text"]} for one in found]
