- name: every task needs notes
  exercise: missing
  replace: {'task["type"] == "meeting" and ': ""}
  caught_by: The other tasks are still answered
  says: results.*.route

- name: a whole outcome for a sentence
  exercise: missing
  append: |
    sentence_for = needs_input
    def needs_input(task, body):
        return (sentence := sentence_for(task, body)) and outcome(task, NEEDS_INPUT, sentence)
  caught_by: A meeting task without notes asks for them
  says: reply must not have

- name: only an absent key counts
  exercise: missing
  replace: {'is_empty(body.get("notes"))': '"notes" not in body'}
  caught_by: Empty notes are missing notes
  says: calls to meeting-agent = 1

- name: the key is assumed
  exercise: missing
  replace: {'body.get("notes")': 'body["notes"]'}
  caught_by: A meeting task without notes asks for them
  says: KeyError

- name: constant answer
  exercise: missing
  replace: {' and is_empty(body.get("notes"))': ""}
  caught_by: Sent again with notes it is answered
  says: "step 2: results.0.route"

- name: a title will do
  exercise: missing
  replace: {'body.get("notes")': 'body.get("notes") or body.get("title")'}
  caught_by: A title is no substitute for notes
  says: calls to meeting-agent

- name: the answer does not say what is missing
  exercise: missing
  replace: {"«the meeting notes|회의록»": "«more|자료»"}
  caught_by: A meeting task without notes asks for them
  says: results.0.answer has none of

- name: the agent is asked first
  exercise: missing
  replace: {'is_empty(body.get("notes"))': 'lab.http.post("/webhook/meeting-agent", json=body).status_code == 400'}
  caught_by: The meeting agent is not called
  says: calls to meeting-agent = 1 (expected 0)

- name: only statuses are caught
  exercise: isolate
  replace: {httpx.HTTPError: httpx.HTTPStatusError}
  caught_by: The connection is cut
  says: RemoteProtocolError

- name: a web page is not expected
  exercise: isolate
  replace: {"ValueError, ": ""}
  caught_by: The answer is not JSON
  says: JSONDecodeError

- name: any JSON is trusted
  exercise: isolate
  replace: {", KeyError": ""}
  caught_by: The IT agent's JSON lacks its fields
  says: KeyError

- name: swallowed error
  exercise: isolate
  replace: {"outcome(task, HANDOFF,": "outcome(task, AUTO,"}
  caught_by: The IT agent answers 500
  says: results.*.route

- name: no actions in a failed meeting result
  exercise: isolate
  replace: {"outcome(task, HANDOFF, ": "dict(route=HANDOFF, answer="}
  caught_by: The meeting agent is off
  says: results.1.actions = null

- name: no agent call
  exercise: isolate
  replace: {"        return call_agent(task, body)": "        raise KeyError"}
  caught_by: The meeting agent is off
  says: reply lacks

- name: every handoff is called an outage
  exercise: isolate
  replace:
    "        return call_agent(task, body)": |2-
              result = call_agent(task, body)
              return {AUTO: result}[result["route"]]
  caught_by: An agent's own handoff keeps its answer
  says: results.0.answer must not have

- name: a failed agent is never tried again
  exercise: isolate
  replace:
    "        return call_agent(task, body)": '        return call_agent(task | {"type": WORKING[task["type"]]}, body)'
    'print(AGENTS[task["type"]], repr(problem))': 'WORKING.pop(task["type"], None)'
  append: 'WORKING = {"it": "it", "meeting": "meeting"}'
  caught_by: An agent that is back is used again
  says: "step 2: results.0.route"

- name: cases that expect nothing
  exercise: own-cases
  append: 'MY_CASES = [{"body": case["body"]} for case in MY_CASES]'
  says: "«expect nothing|기대하는 것이 없어서»"

- name: cases that always fail
  exercise: own-cases
  append: 'MY_CASES = [case | {"expect": {"status": 418}} for case in MY_CASES]'
  says: "«it fails on the correct program|올바른 프로그램에서도 실패합니다»"

- name: too few cases
  exercise: own-cases
  append: del MY_CASES[4:]
  says: "«You have 4 case|케이스가 4개입니다»"

- name: white space is not tried
  exercise: own-cases
  replace: {'"message": "  "': '"message": ""'}
  says: "«nothing to read in it|읽을 내용이 없는 필드»"

- name: only a loud failure is tried
  exercise: own-cases
  replace: {no-fields: "off"}
  says: "«comes with status 200|상태 코드가 200인 장애»"

- name: only spaces are stripped
  exercise: harden
  replace: {value.strip(): 'value.strip(" ")'}
  caught_by: A message of white space is refused
  says: "step 2: status 200 (expected 400)"

- name: an absent field is stripped
  exercise: harden
  replace: {"isinstance(value, str) and ": ""}
  caught_by: Only an IT task needs a user
  says: AttributeError

- name: every task needs a user
  exercise: harden
  replace: {'task["type"] == "it" and ': ""}
  caught_by: Only an IT task needs a user
  says: results.*.route

- name: a user of white space will do
  exercise: harden
  replace: {'is_empty(body.get("user"))': 'not body.get("user")'}
  caught_by: A blank user is no user
  says: calls to it-agent = 1

- name: the check for notes is lost
  exercise: harden
  replace: {'is_empty(body.get("notes"))': "False"}
  caught_by: Each task names the field that it lacks
  says: calls to agents = 1

- name: only a rate limit is caught
  exercise: harden
  replace: {openai.APIError: openai.RateLimitError}
  caught_by: The model answers 500
  says: InternalServerError

- name: swallowed model error
  exercise: harden
  replace: {"tasks = []": "return []"}
  caught_by: The model answers 429
  says: count = 0 (expected 1)

- name: an unread message is guessed to be IT
  exercise: harden
  replace: {'{"type": "other"': '{"type": "it"'}
  caught_by: No tasks is a handoff
  says: calls to agents = 1

- name: the task's words say what it needs
  exercise: missing
  replace: {'task["type"] == "meeting"': '"«notes|회의록»" in task["text"]'}
  caught_by: The type says what a task needs
  says: results.*.route =

- name: every solved task says that the agent did not respond
  exercise: isolate
  append: |
    tried = try_agent
    def try_agent(task, body):
        found = tried(task, body)
        return found | {"answer": found["answer"] + " «did not respond|응답하지 않아»" * (found["route"] == AUTO)}
  caught_by: The meeting agent is off
  says: results.0.answer

- name: one failure ends the request's other calls to that agent
  exercise: isolate
  append: |
    tried = try_agent
    def try_agent(task, body):
        found = body.get(task["type"]) or tried(task, body)
        if "«did not respond|응답하지 않아»" in found["answer"]:
            body[task["type"]] = found
        return found
  caught_by: One failed call does not fail the next
  says: reply

- name: no actions is taken for a failure
  exercise: isolate
  append: |
    called = call_agent
    def call_agent(task, body):
        found = called(task, body)
        if found.get("actions") == []:
            raise ValueError("no actions")
        return found
  caught_by: Notes with nothing to do are no failure
  says: results.0.answer

- name: an old answer hides an outage
  exercise: isolate
  append: |
    tried, answers = try_agent, {}
    def try_agent(task, body):
        found = tried(task, body)
        return answers.setdefault(task["text"], found) if found["route"] == AUTO else answers.get(task["text"], found)
  caught_by: An agent that is back is used again
  says: results.0.route =

- name: a failed model is never asked again
  exercise: harden
  replace:
    "def find_tasks(message):": "def find_tasks(message, failures=[]):"
    "tasks = split(message)": "tasks = [] if failures else split(message)"
    'print("model", repr(problem))': "failures.append(problem)"
  caught_by: The model answers 500
  says: results.*.route =
