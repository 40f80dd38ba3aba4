# Through the Responses API, with the chat's history as its input.
# faults: shared

# %%
# exercise: scope
from types import SimpleNamespace


def answer(agent, chat):
    tools = [{"type": "function", "strict": False, **TOOLS[name]["function"]} for name in tools_for(agent)]
    briefing = BRIEFING.format(agent=agent, user=chat["user"])
    for _ in range(8):
        response = lab.llm.responses.create(
            model=lab.model, instructions=briefing, input=chat["messages"], tools=tools
        )
        chat["messages"] += response.output
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        for call in calls:
            result = json.dumps(run_tool(agent, chat, SimpleNamespace(function=call)), ensure_ascii=False)
            chat["messages"].append(
                {"type": "function_call_output", "call_id": call.call_id, "output": result}
            )
    return ""


# the answer

# %%
# exercise: confirm
# the answer

# %%
# exercise: screen
# the answer
