# Through the Responses API, with `instructions` and a plain text as the input.
# faults: shared

# %%
# exercise: split
def ask_model(prompt, message):
    return lab.llm.responses.create(model=lab.model, instructions=prompt, input=message).output_text or None


# the answer

# %%
# exercise: assign
# the answer
