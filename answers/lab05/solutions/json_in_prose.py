# The reply asked for as JSON, a prompt in a user message that names products, and tools with a second parameter.

# %%
# exercise: stream
FIELDS = {"why": {"type": "string"}, "question": {"type": "string"}}
PARAMETERS = {"type": "object", "properties": FIELDS, "required": list(FIELDS)}
OWN_TOOLS = [{"type": "function", "function": {"name": name, "parameters": PARAMETERS}} for name in AGENTS]
MANNER = f"""Keep it light. We sell things like «the yoga mat|요가 매트». Never say "{HANDOFF}" unless you must.
Give your last word as JSON: {{"text": "..."}}"""


def respond(messages):
    messages, text = [{"role": "user", "content": MANNER}, *messages], None
    for _ in range(MAX_STEPS):
        try:
            said = (
                lab.llm.chat.completions.create(model=lab.model, messages=messages, tools=OWN_TOOLS)
                .choices[0]
                .message
            )
        except openai.APIError:
            break
        if not said.tool_calls:
            text = json.loads(said.content or "{}").get("text")
            break
        messages.append(said)
        for call in said.tool_calls:
            try:
                question = f"Be brief, colleague. {json.loads(call.function.arguments)['question']}"
                yield {"type": "delegate", "agent": LABELS[call.function.name], "request": question}
                result = f"Your colleague reports: {ask_agent(call.function.name, question)}"
            except (httpx.HTTPError, KeyError, ValueError):
                result = "That did not work."
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    yield {"type": "answer", "text": text or HANDOFF}
