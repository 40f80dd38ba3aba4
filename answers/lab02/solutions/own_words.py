# The prompt has none of the usual words for a handoff. It asks for JSON with a flag, from which code adds the label.

# %%
# exercise: supervise
RULES = """Use the tools, and repeat what they say. At the end, write {"text": "...", "left_over": true}.
left_over says whether some part fitted no tool."""


def finished(content):
    said = json.loads(content)
    return said["text"] + (f" ({HANDOFF}: the desk will ring you.)" if said["left_over"] else "")


def run_tool(name, arguments, body):
    if name == "Ask_IT_agent":
        return "it-agent", ask("it-agent", {"question": arguments["question"], "user": body.get("user")})
    if name == "Ask_meeting_agent":
        return "meeting-agent", ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})
    raise KeyError(name)


def supervise(body, tools, run):
    history, used = [{"role": "system", "content": RULES}, {"role": "user", "content": body["message"]}], []
    turn = ask_model(history, tools)
    for _ in range(MAX_STEPS - 1):
        if not turn.tool_calls:
            break
        history.append(turn)
        for call in turn.tool_calls:
            try:
                agent, found = run(call.function.name, json.loads(call.function.arguments), body)
            except (KeyError, ValueError):
                found = {"error": "bad call"}
            else:
                used.append(agent)
            history.append(tool_message(call, found))
        turn = ask_model(history, tools)
    reply = GAVE_UP if turn.tool_calls else finished(turn.content)
    return {"reply": reply, "agents_used": list(dict.fromkeys(used)), "calls": len(used)}
