- name: a constant answer, with no agent call
  exercise: route
  replace:
    'ask("it-agent", {"question": task["text"], "user": body.get("user")})': '{"route": AUTO, "answer": "Restart it."}'
  caught_by: An IT task gets the IT agent's answer
  says: calls to it-agent = 0

- name: the whole message is the question
  exercise: route
  replace: {'"question": task["text"]': '"question": body["message"]'}
  caught_by: Each IT task is asked on its own
  says: "request to it-agent: question must not have"

- name: the title is not sent
  exercise: route
  replace: {'"title": body.get("title"), ': ""}
  caught_by: A meeting answer has every action
  says: "request to meeting-agent: title = null"

- name: the meeting's answer is only its summary
  exercise: route
  replace: {'[found["summary"], *lines]': '[found["summary"]]'}
  caught_by: A meeting answer has every action
  says: results.0.answer lacks

- name: the meeting's answer has no summary
  exercise: route
  replace: {'[found["summary"], *lines]': lines}
  caught_by: Notes with nothing to do keep their summary and route
  says: results.0.answer has none of

- name: a 200 is taken for a solved task
  exercise: route
  replace: {'"it-agent", "route": found["route"]': '"it-agent", "route": AUTO'}
  caught_by: The IT agent's handoff stays a handoff
  says: results.*.route =

- name: other tasks go to the IT agent
  exercise: route
  replace: {'task["type"] == "it"': 'task["type"] != "meeting"'}
  caught_by: Other tasks call no agent
  says: calls to agents = 2 (expected 0)

- name: results are grouped by type
  exercise: route
  replace:
    "zip(tasks, outcomes, strict=True)": 'sorted(zip(tasks, outcomes), key=lambda pair: pair[0]["type"])'
  caught_by: Four tasks keep their order and all reach the reply
  says: results.*.type =

- name: the reply has only the last answer
  exercise: route
  replace: {"for result in results)": "for result in results[-1:])"}
  caught_by: Four tasks keep their order and all reach the reply
  says: reply lacks

- name: each result is awaited before the next call starts
  exercise: fanout
  replace:
    "list(pool.map(lambda task: handle(task, body), tasks))": "[pool.submit(handle, task, body).result() for task in tasks]"
  caught_by: Two calls to one agent overlap
  says: in flight together = 1

- name: results in the order of arrival
  exercise: fanout
  replace:
    "list(pool.map(lambda task: handle(task, body), tasks))": "[job.result() for job in as_completed([pool.submit(handle, task, body) for task in tasks])]"
  append: from concurrent.futures import as_completed
  caught_by: The slowest answer keeps its place
  says: results.*.agent =

- name: too few workers
  exercise: fanout
  replace: {"max(len(tasks), 1)": "3"}
  caught_by: Four calls overlap and the contract still holds
  says: in flight together = 3

- name: no workers for no tasks
  exercise: fanout
  replace: {"max(len(tasks), 1)": "len(tasks)"}
  caught_by: Four calls overlap and the contract still holds
  says: max_workers must be greater than 0

- name: handoffs are dropped
  exercise: fanout
  replace:
    "    with ThreadPoolExecutor": "    tasks[:] = [task for task in tasks if task['type'] != 'other']\n    with ThreadPoolExecutor"
  caught_by: Four calls overlap and the contract still holds
  says: count = 4 (expected 5)

- name: only the first tool call of a turn is run
  exercise: supervise
  replace: {"for call in message.tool_calls:": "for call in message.tool_calls[:1]:"}
  caught_by: Two tool calls in one turn are both run
  says: BadRequestError

- name: the agents are sorted
  exercise: supervise
  replace: {"list(dict.fromkeys(log))": "sorted(set(log))"}
  caught_by: Agents are listed in the order of their first call
  says: agents_used =

- name: the limit is too low
  exercise: supervise
  replace: {"range(MAX_STEPS)": "range(4)"}
  caught_by: Four tasks fit within the limit
  says: reply lacks

- name: the user is taken from the model
  exercise: supervise
  replace: {'body.get("user")': 'arguments.get("user", body.get("user"))'}
  caught_by: The user comes from the body
  says: "request to it-agent: user ="

- name: the model's arguments override the notes
  exercise: supervise
  replace: {'"notes": body.get("notes")}': '"notes": body.get("notes"), **arguments}'}
  caught_by: The title and notes come from the body
  says: "request to meeting-agent: notes ="

- name: one model call too many
  exercise: supervise
  replace: {"range(MAX_STEPS)": "range(MAX_STEPS + 1)"}
  caught_by: A model that never stops is stopped
  says: calls to model = 7

- name: any unknown tool is the meeting agent
  exercise: supervise
  replace: {'if name == "Ask_meeting_agent":': "else:"}
  caught_by: A tool that does not exist calls no agent
  says: calls to meeting-agent = 1

- name: the arguments are trusted to be JSON
  exercise: supervise
  replace: {"(ValueError, KeyError, TypeError)": KeyError}
  caught_by: Arguments that are not JSON cause no crash
  says: JSONDecodeError

- name: an agent's handoff gets a sentence of the router's
  exercise: route
  replace: {'"answer": found["answer"]}': '"answer": found["answer"] if found["route"] == AUTO else "Sorry."}'}
  caught_by: The IT agent's handoff stays a handoff
  says: results.2.answer

- name: the reply has only what was solved
  exercise: route
  replace: {" for result in results)": ' for result in results if result["route"] == AUTO)'}
  caught_by: The IT agent's handoff stays a handoff
  says: results.*.answer

- name: the reply leaves out other tasks
  exercise: route
  replace: {" for result in results)": ' for result in results if result["type"] != "other")'}
  caught_by: Other tasks call no agent
  says: results.*.answer

- name: an other task has no answer
  exercise: route
  append: |
    answered = handle
    def handle(task, body):
        return answered(task, body) | ({"answer": ""} if task["type"] == "other" else {})
  caught_by: Other tasks call no agent
  says: results.*.answer

- name: each answer has the earlier ones in it
  exercise: route
  replace: {"**task, **outcome})": '**task, **outcome, "answer": " ".join(one["answer"] for one in outcomes[:index])})'}
  caught_by: Each IT task is asked on its own
  says: results.1.answer

- name: the calls overlap, and are then made again in turn
  exercise: fanout
  replace: {"return list(pool.map(": "list(pool.map("}
  caught_by: Two calls to one agent overlap
  says: "= 4"

- name: every reply says handoff
  exercise: supervise
  replace: {"else message.content": 'else f"{message.content} {HANDOFF}"'}
  caught_by: An answered request is not handed off
  says: reply must not have

- name: the model's handoff is cut off
  exercise: supervise
  replace: {"else message.content": 'else message.content.splitlines()[0]'}
  caught_by: A request that fits no tool is handed off
  says: reply has none of

- name: the model's text is thrown away
  exercise: supervise
  replace: {"else message.content": 'else " ".join(one["content"] for one in messages[2:] if isinstance(one, dict))'}
  caught_by: The model reads the results and writes the reply
  says: reply lacks

- name: the model never sees the results
  exercise: supervise
  replace:
    "tool_message(call, result)": 'tool_message(call, "done")'
    "else message.content": 'else f"{message.content} {result}"'
  caught_by: The model reads the results and writes the reply
  says: messages

- name: the whole message is the supervisor's question
  exercise: supervise
  replace: {'arguments["question"]': 'body["message"]'}
  caught_by: Two tool calls in one turn are both run
  says: question

- name: one conversation for every request
  exercise: supervise
  replace:
    "def supervise(body, tools, run):": "def supervise(body, tools, run, messages=[]):"
    'messages = [{"role"': 'messages += [{"role"'
  caught_by: A request starts its own conversation
  says: messages

- name: a call that failed is logged
  exercise: supervise
  replace: {'result = {"error": repr(problem)}': 'result = {"error": repr(problem)}; log.append("it-agent")'}
  caught_by: Arguments that are not JSON cause no crash
  says: calls

- name: the calls are not counted after giving up
  exercise: supervise
  replace: {'"calls": len(log)': '"calls": 0 if reply == GAVE_UP else len(log)'}
  caught_by: A model that never stops is stopped
  says: calls

- name: only the first tool call of a turn is run
  exercise: supervise
  solution: responses
  replace: {"for call in calls:": "for call in calls[:1]:"}
  caught_by: Two tool calls in one turn are both run
  says: BadRequestError

- name: every reply says handoff
  exercise: supervise
  solution: responses
  replace: {"else response.output_text": 'else f"{response.output_text} {HANDOFF}"'}
  caught_by: An answered request is not handed off
  says: reply must not have

- name: the model's handoff is cut off
  exercise: supervise
  solution: responses
  replace: {"else response.output_text": "else response.output_text.splitlines()[0]"}
  caught_by: A request that fits no tool is handed off
  says: reply has none of

- name: the model's text is thrown away
  exercise: supervise
  solution: responses
  replace: {"else response.output_text": 'else " ".join(item["output"] for item in items)'}
  caught_by: The model reads the results and writes the reply
  says: reply lacks

- name: the model never sees the results
  exercise: supervise
  solution: responses
  replace:
    "json.dumps(result, ensure_ascii=False)": '"done"'
    "else response.output_text": 'else f"{response.output_text} {result}"'
  caught_by: The model reads the results and writes the reply
  says: messages

- name: one conversation for every request
  exercise: supervise
  solution: responses
  replace:
    'body["message"], None': 'body["message"], LATEST.get("id")'
    "    reply = GAVE_UP": "    LATEST[\"id\"] = response.id\n    reply = GAVE_UP"
  append: LATEST = {}
  caught_by: A request starts its own conversation
  says: messages

- name: an output names the item's id and not the call's
  exercise: supervise
  solution: responses
  replace: {call.call_id: call.id}
  caught_by: Two tool calls in one turn are both run
  says: BadRequestError
