# Through the Responses API, in its JSON mode.
# faults: shared

# %%
# exercise: missing
def split(message):
    response = lab.llm.responses.create(
        model=lab.model,
        input=[{"role": "developer", "content": PROMPT}, {"role": "user", "content": message}],
        text={"format": {"type": "json_object"}},
    )
    try:
        found = json.loads(response.output_text)["tasks"]
        return [{"type": t["type"] if t["type"] in AGENTS else "other", "text": t["text"]} for t in found]
    except (ValueError, KeyError, TypeError):
        return []


# the answer

# %%
# exercise: isolate
# the answer

# %%
# exercise: harden
# the answer
