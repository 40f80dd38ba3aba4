# Through the Responses API. The tool loop chains its turns by previous_response_id.
# faults: shared

# %%
# exercise: discover
async def answer(message, tools, run):
    flat = [{"type": "function", "strict": False, **tool["function"]} for tool in tools]
    items, previous = message, None
    for _ in range(6):
        response = await lab.async_llm.responses.create(
            model=lab.model, instructions=DESK_PROMPT, input=items, tools=flat, previous_response_id=previous
        )
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        items, previous = [], response.id
        for call in calls:
            try:
                arguments = json.loads(call.arguments)
            except ValueError:
                text = "ERROR: the arguments are not JSON"
            else:
                text = await run(call.name, arguments)
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": text})
    return "«I could not finish.|처리를 끝내지 못했습니다.»"


# the answer


# %%
# exercise: delegate
async def ask_json(prompt, message):
    items = [{"role": "developer", "content": prompt}, {"role": "user", "content": message}]
    response = await lab.async_llm.responses.create(
        model=lab.model, input=items, text={"format": {"type": "json_object"}}
    )
    return json.loads(response.output_text)


# the answer

# %%
# exercise: combine
# the answer
