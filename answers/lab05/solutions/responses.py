# Through the Responses API, streamed.
# faults: shared

# %%
# exercise: stream
FLAT_TOOLS = [{"type": "function", **one["function"]} for one in TOOLS]


def think(items):
    with lab.llm.responses.stream(
        model=lab.model, instructions=PROMPT, input=items, tools=FLAT_TOOLS
    ) as events:
        return events.get_final_response()


def respond(messages):
    for _ in range(MAX_STEPS):
        try:
            said = think(messages)
        except (openai.APIError, RuntimeError):  # the second: the stream ended with an incomplete response
            break
        calls = [item for item in said.output if item.type == "function_call"]
        if not calls:
            yield {"type": "answer", "text": said.output_text or HANDOFF}
            return
        messages = [*messages, *said.output]
        for call in calls:
            try:
                label, question = LABELS[call.name], json.loads(call.arguments)["question"]
                yield {"type": "delegate", "agent": label, "request": question}
                result = ask_agent(call.name, question)
            except (httpx.HTTPError, KeyError, ValueError, TypeError) as problem:
                result = f"The call failed: {type(problem).__name__}"
            messages.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
    yield {"type": "answer", "text": HANDOFF}


# %%
# exercise: sessions
# the answer

# %%
# exercise: approvals
# the answer
