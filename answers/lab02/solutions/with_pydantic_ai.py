# The supervisor in Pydantic AI, through the Responses API.
# needs: pydantic-ai-slim

# %%
# exercise: supervise
from pydantic_ai import Agent, AgentRunError, UsageLimits
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

model = OpenAIResponsesModel(lab.model, provider=OpenAIProvider(base_url=f"{lab.url}/v1", api_key=lab.token))
RULES = "«Use a tool for each task, and report only what it returns. Say 'handoff' for a task that no tool covers.|업무마다 도구를 부르고 그 결과만 전하세요. 맞는 도구가 없는 업무는 담당자에게 넘긴다고 쓰세요.»"


@lab.webhook("my-supervisor")
async def supervisor(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    agent, log = Agent(model, instructions=RULES), []

    # Without **ignored, Pydantic AI refuses a call that has an argument too many.
    @agent.tool_plain
    def Ask_IT_agent(question: str, **ignored):
        """Answers one question on accounts, devices, networks, software or an IT ticket."""
        log.append("it-agent")
        return ask("it-agent", {"question": question, "user": body.get("user")})

    @agent.tool_plain
    def Ask_meeting_agent(**ignored):
        """Lists the action items in the meeting notes. It already has the notes."""
        log.append("meeting-agent")
        return ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})

    try:
        reply = (await agent.run(body["message"], usage_limits=UsageLimits(request_limit=MAX_STEPS))).output
    except AgentRunError:  # too many requests, or too many bad calls
        reply = GAVE_UP
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}
