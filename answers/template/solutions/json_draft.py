# Another correct solution: the new draft is asked for as JSON, in words alone.

# %%
# exercise: revise
def compose(brief):
    draft = write(brief)
    for reviews in (1, 2, 3):
        verdict = review(brief, draft)
        if verdict["approved"] or reviews == 3:
            return {"text": draft, "approved": verdict["approved"], "reviews": reviews}
        instructions = "Improve the notice. Give JSON whose only key is notice."
        draft = json_in(ask(instructions, "\n".join([brief, draft, verdict["remarks"]])))["notice"]
