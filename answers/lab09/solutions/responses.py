# Through the Responses API.
# faults: shared

# %%
# exercise: desk
# the answer


async def ask_model(request):
    response = await lab.async_llm.responses.create(
        model=lab.model,
        input=[{"role": "system", "content": PLANNER}, {"role": "user", "content": request}],
        text={"format": {"type": "json_object"}},
    )
    return response.output_text
