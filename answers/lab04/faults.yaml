- name: a constant plan
  exercise: plan
  append: |
    def make_plan(question):
        return [{"type": POLICY, "instruction": question}]
  caught_by: One source is one task
  says: calls to model = 0
- name: the prompt names no key or type
  exercise: plan
  replace: {"ask_model(prompt, question)": 'ask_model("Make a plan.", question)'}
  caught_by: One source is one task
  says: tasks.*.type = []
- name: the question is not sent
  exercise: plan
  replace: {"ask_model(prompt, question)": 'ask_model(prompt, "")'}
  caught_by: A look-up comes before its rule
  says: tasks.0.instruction has none of
- name: any type is kept
  exercise: plan
  replace: {'task["type"] in WORKERS and ': ""}
  caught_by: A task for no worker is dropped
  says: general_inquiry
- name: repeats are kept
  exercise: plan
  replace: {" and task not in tasks": ""}
  caught_by: Blank and repeated tasks are dropped
  says: tasks.*.type =
- name: cut before dropping
  exercise: plan
  replace: {"for item in proposed:": "for item in proposed[:MAX_TASKS]:"}
  caught_by: Blank and repeated tasks are dropped
  says: tasks.1.instruction has none of
- name: no limit on tasks
  exercise: plan
  replace: {"tasks[:MAX_TASKS]": tasks}
  caught_by: A long plan is cut to four tasks
  says: tasks.4 =
- name: a failed call is not caught
  exercise: plan
  replace: {except openai.OpenAIError: except KeyError}
  caught_by: A failed call is no tasks and a blank question is refused
  says: status 500
- name: the question stands in for each instruction
  exercise: plan
  replace: {"    tasks = tasks[:MAX_TASKS]": "    tasks = [task | {\"instruction\": question} for task in tasks[:MAX_TASKS]]"}
  caught_by: What is kept is kept as the model wrote it
  says: "tasks.*.instruction ="
- name: look-ups are sorted to the front
  exercise: plan
  replace: {"tasks[:MAX_TASKS]": "sorted(tasks[:MAX_TASKS], key=lambda task: task[\"type\"] != ORDER)"}
  caught_by: What is kept is kept as the model wrote it
  says: "tasks.*.type ="
- name: an unknown type goes to the policy
  exercise: plan
  replace: {"str(item.get(\"type\"))": "ORDER if item.get(\"type\") == ORDER else POLICY"}
  caught_by: What is kept is kept as the model wrote it
  says: "tasks.*.type ="
- name: only a neighbour counts as a repeat
  exercise: plan
  replace: {"task not in tasks": "task not in tasks[-1:]"}
  caught_by: What is kept is kept as the model wrote it
  says: "tasks.*.type ="
- name: a repeat is told by its instruction alone
  exercise: plan
  replace: {"task not in tasks": "task[\"instruction\"] not in [one[\"instruction\"] for one in tasks]"}
  caught_by: What is kept is kept as the model wrote it
  says: "tasks.*.type ="
- name: only a server error is caught
  exercise: plan
  replace: {"openai.OpenAIError": "openai.InternalServerError"}
  caught_by: A failed call is no tasks and a blank question is refused
  says: "status 500"

- name: no context
  exercise: work
  replace: {"customer, context)": "customer)"}
  caught_by: The looked-up tier beats the claimed one
  says: answer must not have
- name: only the last report as context
  exercise: work
  replace: {"for report in reports]": "for report in reports[-1:]]"}
  caught_by: A worker sees all the earlier reports
  says: context lacks
- name: the customer is not passed on
  exercise: work
  replace: {"customer, context)": "None, context)"}
  caught_by: The customer comes from the body
  says: customer = null
- name: the sources never reach the model
  exercise: work
  replace: {'"reports": reports}': '"reports": [report["answer"] for report in reports]}'}
  caught_by: The answer has the facts and cites the clause
  says: answer lacks
- name: the last prompt has no reports
  exercise: work
  replace: {', "reports": reports}': "}"}
  caught_by: The answer has the facts and cites the clause
  says: answer lacks
- name: the answer hides a failure
  exercise: work
  replace: {"    if not reports:": "    reports = [report for report in reports if report['ok']]\n    if not reports:"}
  caught_by: The work goes on after a failed worker
  says: answer lacks
- name: only HTTP errors are caught
  exercise: work
  replace: {"(httpx.HTTPError, ValueError, KeyError)": httpx.HTTPError}
  caught_by: A 200 without an answer is a failure too
  says: status 500
- name: the model answers with no reports
  exercise: work
  replace: {"if not reports:": "if False:"}
  caught_by: An empty plan is said to be unknown
  says: answer lacks
- name: the writer's answer is thrown away
  exercise: work
  replace: {"ask_model(prompt, material) or \"\"": "ask_model(prompt, material) and f\"{question} {reports}\""}
  caught_by: The model writes the answer
  says: "answer lacks"
- name: every answer says that something is unknown
  exercise: work
  replace: {"    return answer": "    return f\"{answer} {UNKNOWN}\""}
  caught_by: The answer has the facts and cites the clause
  says: "answer must not have"
- name: look-ups run first whatever the plan
  exercise: work
  replace: {"for task in plan:": "for task in sorted(plan, key=lambda task: task[\"type\"] != ORDER):"}
  caught_by: Each request runs its own plan in order
  says: "reports.*.type ="
- name: the context outlives its request
  exercise: work
  replace:
    "context = [report[\"answer\"] for report in reports]": "context = SEEN"
    "reports.append(task | outcome)": "reports.append(task | outcome)\n        SEEN.append(outcome[\"answer\"])"
  append: "SEEN = []"
  caught_by: Each request runs its own plan in order
  says: "context must not have"
- name: only clauses are kept as sources
  exercise: work
  replace: {"reply[\"sources\"]": "reply[\"sources\"] if task[\"type\"] == POLICY else []"}
  caught_by: Each request runs its own plan in order
  says: "reports.0.sources has none of"
- name: a failed report loses its task
  exercise: work
  replace: {"task | outcome": "task | outcome if outcome[\"ok\"] else outcome"}
  caught_by: The work goes on after a failed worker
  says: "reports.*.type ="
- name: a failure names the whole plan
  exercise: work
  replace: {"{task['instruction']}": "{plan}"}
  caught_by: The work goes on after a failed worker
  says: "reports.0.answer must not have"

- name: the limit is too high
  exercise: react
  replace: {range(MAX_STEPS): range(MAX_STEPS + 4)}
  caught_by: A model that never finishes is stopped
  says: calls to model = 10
- name: one turn short
  exercise: react
  replace: {range(MAX_STEPS): "range(1, MAX_STEPS)"}
  caught_by: The loop follows what it finds
  says: stopped = true
- name: the worker gets the customer's question
  exercise: react
  replace:
    "run_call(call, customer, steps)": "run_call(call, customer, steps, question)"
    'TOOL_WORKERS[name], arguments["question"]': "TOOL_WORKERS[name], question"
  caught_by: The loop follows what it finds
  says: request to order-agent
- name: the customer is taken from the model
  exercise: react
  replace: {'arguments["question"], customer)': 'arguments["question"], arguments.get("customer", customer))'}
  caught_by: The model cannot choose the customer
  says: "request to order-agent: customer ="
- name: the sources are not given back
  exercise: react
  replace: {', "sources": reply["sources"]': ""}
  caught_by: Both workers' replies reach the answer
  says: answer lacks
- name: a bad call is trusted
  exercise: react
  replace: {'name not in TOOL_WORKERS or "question" not in arguments': "False"}
  caught_by: The model recovers from a bad call
  says: steps.*.tool =
- name: a worker's error is not caught
  exercise: react
  replace: {"(httpx.HTTPError, ValueError, KeyError)": KeyError}
  caught_by: A failed worker does not end the loop
  says: status 500
- name: the model's text is thrown away
  exercise: react
  replace: {"message.content or \"\"": "f\"{question} {messages[2:]}\""}
  caught_by: The model writes the answer to this request alone
  says: "answer lacks"
- name: the messages outlive their request
  exercise: react
  replace: {"    messages = [{": "    messages = SEEN\n    messages += [{"}
  append: "SEEN = []"
  caught_by: The model writes the answer to this request alone
  says: "messages must not have"
- name: every answer says that something is unknown
  exercise: react
  replace: {"message.content or \"\"": "f\"{message.content} {UNKNOWN}\""}
  caught_by: Both workers' replies reach the answer
  says: "answer must not have"
- name: a step has the customer's question
  exercise: react
  replace: {"\"steps\": steps, \"stopped\": False": "\"steps\": [step | {\"question\": question} for step in steps], \"stopped\": False"}
  caught_by: Both workers' replies reach the answer
  says: "steps.0.question must not have"
- name: only the first call of a turn is made
  exercise: react
  replace: {"in message.tool_calls:": "in message.tool_calls[:1]:"}
  caught_by: Two calls in one turn are both made
  says: "status 500"
- name: a reply without an answer is not caught
  exercise: react
  replace: {"(httpx.HTTPError, ValueError, KeyError)": "(httpx.HTTPError, ValueError)"}
  caught_by: A failed worker does not end the loop
  says: "status 500"

- name: the model's text is thrown away
  exercise: react
  solution: responses
  replace: {response.output_text: "f\"{question} {messages[2:]}\""}
  caught_by: The model writes the answer to this request alone
  says: "answer lacks"
- name: every answer says that something is unknown
  exercise: react
  solution: responses
  replace: {response.output_text: "f\"{response.output_text} {UNKNOWN}\""}
  caught_by: Both workers' replies reach the answer
  says: "answer must not have"
- name: only the first call of a turn is made
  exercise: react
  solution: responses
  replace: {"in calls:": "in calls[:1]:"}
  caught_by: Two calls in one turn are both made
  says: "status 500"
- name: the model's own items are not sent back
  exercise: react
  solution: responses
  replace: {"messages += response.output": "pass"}
  caught_by: Both workers' replies reach the answer
  says: "status 500"
