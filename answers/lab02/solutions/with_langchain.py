# The supervisor with LangChain's create_agent, which speaks Chat Completions.
# needs: langchain langchain-openai

# %%
# exercise: supervise
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_openai import ChatOpenAI

model = ChatOpenAI(model=lab.model, base_url=f"{lab.url}/v1", api_key=lab.token)
RULES = "«Use a tool for each task, and report only what it returns. Say 'handoff' for a task that no tool covers.|업무마다 도구를 부르고 그 결과만 전하세요. 맞는 도구가 없는 업무는 담당자에게 넘긴다고 쓰세요.»"


@lab.webhook("my-supervisor")
def supervisor(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    log = []

    def Ask_IT_agent(question: str):
        """Answers one question on accounts, devices, networks, software or an IT ticket."""
        log.append("it-agent")
        return ask("it-agent", {"question": question, "user": body.get("user")})

    def Ask_meeting_agent():
        """Lists the action items in the meeting notes. It already has the notes."""
        log.append("meeting-agent")
        return ask("meeting-agent", {"title": body.get("title"), "notes": body.get("notes")})

    limit = ModelCallLimitMiddleware(run_limit=MAX_STEPS, exit_behavior="error")
    agent = create_agent(model, [Ask_IT_agent, Ask_meeting_agent], system_prompt=RULES, middleware=[limit])
    try:
        # With arguments that are not JSON, the loop ends on a message that has no text.
        reply = agent.invoke({"messages": body["message"]})["messages"][-1].text or GAVE_UP
    except ModelCallLimitExceededError:
        reply = GAVE_UP
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}
