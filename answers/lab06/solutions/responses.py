# Through the Responses API, with the data as a part of a message.
# faults: shared

# %%
# exercise: propose
def ask_json(prompt, data):
    part = {"type": "input_text", "text": json.dumps(data, ensure_ascii=False)}
    message = {"type": "message", "role": "user", "content": [part]}
    text = lab.llm.responses.create(model=lab.model, instructions=prompt, input=[message]).output_text
    try:
        return json.loads(text[text.find("{") : text.rfind("}") + 1])
    except json.JSONDecodeError:
        return {}


# the answer

# %%
# exercise: approve
# the answer

# %%
# exercise: revise
# the answer

# %%
# exercise: edit
# the answer
