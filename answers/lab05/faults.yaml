- name: the whole response is read first
  exercise: client
  replace: {"response.raise_for_status().iter_lines()": "list(response.raise_for_status().iter_lines())"}
  caught_by: An event is yielded as it arrives
  says: yielded_before_the_end = false

- name: the prefix is cut from the text too
  exercise: client
  replace: {'line.removeprefix("data:")': 'line.replace("data:", "")'}
  caught_by: Only a data line is an event
  says: events.0.text

- name: reading goes on after done
  exercise: client
  replace: {'event["type"] == "done"': "False"}
  caught_by: Nothing comes after done
  says: events.*.type

- name: only a bad status is caught
  exercise: client
  replace: {httpx.HTTPError: httpx.HTTPStatusError}
  caught_by: A broken connection is an error
  says: RemoteProtocolError

- name: return in place of yield
  exercise: client
  replace: {"    yield event": "    return event"}
  caught_by: Every event is yielded in order
  says: "«yielded nothing|아무것도 yield하지»"

- name: only the known keys are passed on
  exercise: client
  replace: {"    yield event": "    yield {key: event[key] for key in (\"type\", \"agent\", \"request\", \"text\") if key in event}"}
  caught_by: An event is passed on whole
  says: "events.0.done = null"

- name: any line with the word done ends the stream
  exercise: client
  replace: {"event[\"type\"] == \"done\"": "\"done\" in line"}
  caught_by: An event is passed on whole
  says: "events.*.type"

- name: the event follows the call
  exercise: stream
  replace:
    'yield {"type": "delegate", "agent": label, "request": question}': "pass"
    "result = ask_agent(call.function.name, question)": |-
      result = ask_agent(call.function.name, question)
                      yield {"type": "delegate", "agent": label, "request": question}
  caught_by: The event leaves before the agent is called
  says: announced_first = false

- name: the request is the customer's message
  exercise: stream
  replace: {'"request": question': '"request": messages[0]["content"]'}
  caught_by: Each delegation has its own agent and request
  says: events.0.request must not have

- name: the tool's name for a label
  exercise: stream
  replace: {"LABELS[call.function.name]": "call.function.name"}
  caught_by: A delegation comes before the answer
  says: events.0.agent = Ask_order_agent

- name: an agent's failure escapes
  exercise: stream
  replace: {"httpx.HTTPError, ": ""}
  caught_by: A failed agent does not end the turn
  says: HTTPStatusError

- name: no text is passed on as an answer
  exercise: stream
  replace: {"said.content or HANDOFF": "said.content"}
  caught_by: A failed model is a handoff
  says: "«which is not an event|이벤트가 아닌 값»"

- name: too many steps
  exercise: stream
  replace: {"range(MAX_STEPS)": "range(10)"}
  caught_by: A model that never finishes is stopped
  says: calls to model = 10

- name: a crash after the answer
  exercise: stream
  replace: {"said.content or HANDOFF}": "said.content or HANDOFF}\n            list(said.tool_calls)"}
  caught_by: Nothing crashes after the answer
  says: TypeError

- name: the model's text is thrown away
  exercise: stream
  replace: {"said.content or HANDOFF": "str(messages) if said.content else HANDOFF"}
  caught_by: The model writes the answer
  says: "events.-2.text lacks"

- name: every answer is a handoff too
  exercise: stream
  replace: {"said.content or HANDOFF": "f\"{said.content} {HANDOFF}\""}
  caught_by: A delegation comes before the answer
  says: "events.1.text must not have"

- name: only the first call of a turn is made
  exercise: stream
  replace: {"in said.tool_calls:": "in said.tool_calls[:1]:"}
  caught_by: Two calls in one turn are both announced and made
  says: "events.*.type"

- name: one step short
  exercise: stream
  replace: {"range(MAX_STEPS)": "range(1, MAX_STEPS)"}
  caught_by: The model gets all six calls
  says: "events.-2.text lacks"

- name: the agent is sent the customer's message
  exercise: stream
  replace: {"ask_agent(call.function.name, question)": "ask_agent(call.function.name, messages[0][\"content\"])"}
  caught_by: Each delegation has its own agent and request
  says: "question must not have"

- name: each agent is called twice
  exercise: stream
  replace: {"result = ask_agent(call.function.name, question)": "result = ask_agent(call.function.name, question) and ask_agent(call.function.name, question)"}
  caught_by: A delegation comes before the answer
  says: "calls to agents = 2"

- name: only a server error is caught
  exercise: stream
  replace: {"openai.APIError": "openai.InternalServerError"}
  caught_by: A failed model is a handoff
  says: "RateLimitError"

- name: one history for everybody
  exercise: sessions
  replace: {"HISTORIES.get(session_id": 'HISTORIES.get("all"', "HISTORIES[session_id]": 'HISTORIES["all"]'}
  caught_by: A new conversation asks back
  says: calls to agents = 1

- name: answers are forgotten
  exercise: sessions
  replace: {"+ turn)": "+ turn[:1])"}
  caught_by: That may be in the answer alone
  says: events.-2.text has none of

- name: messages are counted as turns
  exercise: sessions
  replace: {"-2 * MAX_TURNS": "-MAX_TURNS"}
  caught_by: Five turns are kept and no more
  says: messages has none of

- name: the history grows for ever
  exercise: sessions
  replace: {"[-2 * MAX_TURNS :]": ""}
  caught_by: Five turns are kept and no more
  says: messages must not have

- name: half of an older turn is kept
  exercise: sessions
  replace: {"-2 * MAX_TURNS": "-2 * MAX_TURNS - 1"}
  caught_by: Five turns are kept and no more
  says: "messages must not have"

- name: the limit is for all conversations together
  exercise: sessions
  append: "LOG = []\ndef remember(session_id, message, answer):\n    LOG.extend([(session_id, \"user\", message), (session_id, \"assistant\", answer)])\ndef recall(session_id):\n    return [{\"role\": role, \"content\": text} for key, role, text in LOG[-2 * MAX_TURNS :] if key == session_id]"
  caught_by: A long conversation does not shorten another
  says: "events.-2.text has none of"

- name: the status is read and then set
  exercise: approvals
  replace:
    ', "only_if": PENDING': ""
    "    claim = lab.http.post(": |2-
          if lab.http.get(path.removesuffix("/status")).json().get("status", PENDING) != PENDING:
              return {"error": "decided"}, 409
          claim = lab.http.post(
  caught_by: Two approvals race
  says: refunds = 2

- name: a rejection cancels too
  exercise: approvals
  replace: {'    if body["approve"]:': "    if True:"}
  caught_by: A rejection is final
  says: orders.0.status

- name: an approval cancels nothing
  exercise: approvals
  replace: {'    if body["approve"]:': "    if False:"}
  caught_by: A double click refunds once
  says: refunds.*.order_id = []

- name: every refusal is a 409
  exercise: approvals
  replace: {"claim.json(), claim.status_code": "claim.json(), 409"}
  caught_by: An unknown id is 404
  says: status 409 (expected 404)

- name: a failed cancellation stays approved
  exercise: approvals
  replace: {'lab.http.post(path, json={"status": PENDING})': "pass"}
  caught_by: The order was shipped meanwhile
  says: "*.action_id = []"

- name: the first action's order is cancelled
  exercise: approvals
  replace: {"{action['order_id']}": "{lab.http.get('/api/actions').json()[0]['order_id']}"}
  caught_by: A decision is about its own action
  says: "refunds.*.order_id"

- name: only a part of the action is given
  exercise: approvals
  replace: {"    return action": "    return {key: action[key] for key in (\"action_id\", \"order_id\", \"status\")}"}
  caught_by: A decision is about its own action
  says: "type = null"

- name: the questions are asked and nothing is expected
  exercise: regress
  append: 'MY_CASES = [{"steps": [chat_step("a", question)]} for question in QUESTIONS.values()]'
  says: "«1. A delegation comes before the answer.|1. 위임이 답변보다 먼저 옵니다.»"

- name: only the answers are checked
  exercise: regress
  replace: {'read_step("/shop/refunds", equals={"count": 0}),': ""}
  says: "«9. A rejection leaves the order alone.|9. 반려하면 주문은 그대로입니다.»"

- name: the other conversation is the same one
  exercise: regress
  replace: {'chat_step("b"': 'chat_step("a"'}
  says: "«6. Conversations do not mix.|6. 대화끼리 섞이지 않습니다.»"

- name: the event follows the call
  exercise: stream
  solution: responses
  replace:
    'yield {"type": "delegate", "agent": label, "request": question}': "pass"
    "result = ask_agent(call.name, question)": |-
      result = ask_agent(call.name, question)
                      yield {"type": "delegate", "agent": label, "request": question}
  caught_by: The event leaves before the agent is called
  says: announced_first = false

- name: the tool's name for a label
  exercise: stream
  solution: responses
  replace: {"LABELS[call.name]": call.name}
  caught_by: A delegation comes before the answer
  says: events.0.agent = Ask_order_agent

- name: no text is passed on as an answer
  exercise: stream
  solution: responses
  replace: {"said.output_text or HANDOFF": said.output_text}
  caught_by: A failed model is a handoff
  says: events

- name: a crash after the answer
  exercise: stream
  solution: responses
  replace: {"said.output_text or HANDOFF}": "said.output_text or HANDOFF}\n            list(said.error)"}
  caught_by: Nothing crashes after the answer
  says: TypeError

- name: the model's text is thrown away
  exercise: stream
  solution: responses
  replace: {"said.output_text or HANDOFF": "str(messages) if said.output_text else HANDOFF"}
  caught_by: The model writes the answer
  says: "events.-2.text lacks"

- name: every answer is a handoff too
  exercise: stream
  solution: responses
  replace: {"said.output_text or HANDOFF": "f\"{said.output_text} {HANDOFF}\""}
  caught_by: A delegation comes before the answer
  says: "events.1.text must not have"

- name: only the first call of a turn is made
  exercise: stream
  solution: responses
  replace: {"in calls:": "in calls[:1]:"}
  caught_by: Two calls in one turn are both announced and made
  says: "events.*.type"

- name: the agent is sent the customer's message
  exercise: stream
  solution: responses
  replace: {"ask_agent(call.name, question)": "ask_agent(call.name, messages[0][\"content\"])"}
  caught_by: Each delegation has its own agent and request
  says: "question must not have"

- name: each agent is called twice
  exercise: stream
  solution: responses
  replace: {"ask_agent(call.name, question)": "ask_agent(call.name, question) and ask_agent(call.name, question)"}
  caught_by: A delegation comes before the answer
  says: "calls to agents = 2"
