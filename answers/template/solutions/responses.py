# Through the Responses API. The line "# the answer" stands for the exercise's own answer.
# faults: shared

# %%
# exercise: review
def ask(instructions, text):
    return lab.llm.responses.create(model=lab.model, instructions=instructions, input=text).output_text


# the answer

# %%
# exercise: revise
# the answer

# %%
# exercise: delegate
# the answer
