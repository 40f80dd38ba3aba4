# Through the Responses API. The tool loop chains its turns by previous_response_id.
# faults: shared

# %%
# exercise: discover
async def answer(message, tools, run):
    flat = [{"type": "function", "strict": False, **tool["function"]} for tool in tools]
    new, previous = message, omit
    for _ in range(6):
        response = await lab.async_llm.responses.create(
            model=lab.model, instructions=DESK_PROMPT, input=new, tools=flat, previous_response_id=previous
        )
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        new, previous = [], response.id
        for call in calls:
            text = await run(call.name, json.loads(call.arguments))
            new.append({"type": "function_call_output", "call_id": call.call_id, "output": text})
    return ""


# the answer


# %%
# exercise: delegate
async def ask_json(prompt, message):
    said = [{"role": "developer", "content": prompt}, {"role": "user", "content": message}]
    response = await lab.async_llm.responses.create(
        model=lab.model, input=said, text={"format": {"type": "json_object"}}
    )
    return json.loads(response.output_text)


# the answer
