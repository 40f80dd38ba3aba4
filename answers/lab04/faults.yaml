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
