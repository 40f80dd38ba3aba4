# Another correct solution, which must also score 100%: structured output, and one growing conversation.

# %%
# exercise: review
import openai
from pydantic import BaseModel


class Verdict(BaseModel):
    approved: bool
    remarks: str


def review(brief, draft):
    messages = [{"role": "user", "content": f"Judge this notice.\n{draft}\nIt was written for:\n{brief}"}]
    try:
        completion = lab.llm.chat.completions.parse(
            model=lab.model, messages=messages, response_format=Verdict
        )
        return completion.choices[0].message.parsed.model_dump()
    except (openai.LengthFinishReasonError, ValueError, AttributeError):
        return {"approved": False, "remarks": ""}


# %%
# exercise: revise
def compose(brief):
    messages = [{"role": "user", "content": f"Write a notice. {brief}"}]
    for reviews in (1, 2, 3):
        draft = lab.llm.chat.completions.create(model=lab.model, messages=messages).choices[0].message.content
        verdict = review(brief, draft)
        if verdict["approved"] or reviews == 3:
            return {"text": draft, "approved": verdict["approved"], "reviews": reviews}
        messages.append({"role": "assistant", "content": draft})
        messages.append({"role": "user", "content": f"Not approved. Remarks: {verdict['remarks']}"})
