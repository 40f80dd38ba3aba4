# The supervisor in the OpenAI Agents SDK, which speaks the Responses API.
# needs: openai-agents

# %%
# exercise: supervise
from agents import Agent, AgentsException, Runner, function_tool, set_default_openai_client
from openai import AsyncOpenAI

set_default_openai_client(AsyncOpenAI(base_url=f"{lab.url}/v1", api_key=lab.token))
RULES = "«Use a tool for each task, and report only what it returns. Say 'handoff' for a task that no tool covers.|업무마다 도구를 부르고 그 결과만 전하세요. 맞는 도구가 없는 업무는 담당자에게 넘긴다고 쓰세요.»"


@lab.webhook("my-supervisor")
async def supervisor(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    log = []

    @function_tool
    def Ask_IT_agent(question: str):
        """Answers one question on accounts, devices, networks, software or an IT ticket."""
        log.append("it-agent")
        return ask("it-agent", {"question": question, "user": body.get("user")})

    @function_tool
    def Ask_meeting_agent():
        """Lists the action items in the meeting notes. It already has the notes."""
        log.append("meeting-agent")
        return ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})

    agent = Agent("supervisor", instructions=RULES, model=lab.model, tools=[Ask_IT_agent, Ask_meeting_agent])
    try:
        reply = (await Runner.run(agent, body["message"], max_turns=MAX_STEPS)).final_output
    except AgentsException:  # too many turns, or a tool that does not exist
        reply = GAVE_UP
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}
