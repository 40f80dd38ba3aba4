- name: constant answer
  exercise: split
  append: |
    def split(message):
        ask_model(PROMPT, message)
        return [{"type": "it", "text": "VPN"}]
  caught_by: One task is a list of one
  says: tasks.0.text has none of

- name: always no tasks
  exercise: split
  replace: {"    return tasks": "    return []"}
  caught_by: A cut-off answer is no tasks
  says: count = 0 (expected 2)

- name: empty prompt
  exercise: split
  append: PROMPT = ""
  caught_by: One task is a list of one
  says: tasks, type, text, it, meeting, other

- name: types not named
  exercise: split
  append: |
    PROMPT = 'JSON: {"tasks": [{"type": "...", "text": "..."}]}'
  caught_by: Three types keep their order
  says: it, meeting, other

- name: message not sent
  exercise: split
  replace: {"ask_model(PROMPT, message)": 'ask_model(PROMPT, "")'}
  caught_by: One task is a list of one
  says: «message is not in the prompt|프롬프트에 사용자»

- name: sorted by type
  exercise: split
  replace: {"    return tasks": '    return sorted(tasks, key=lambda task: task["type"])'}
  caught_by: Three types keep their order
  says: tasks.*.type = ["it", "meeting", "other"]

- name: one task for each type
  exercise: split
  replace: {"    return tasks": '    return list({task["type"]: task for task in tasks}.values())'}
  caught_by: Each task keeps its own words
  says: count = 2 (expected 4)

- name: text in lower case
  exercise: split
  replace: {'task["text"]': 'task["text"].lower()'}
  caught_by: Each task keeps its own words
  says: tasks.0.text has none of ['T-

- name: whole message as every text
  exercise: split
  replace:
    "read_tasks(ask_model(PROMPT, message))": '[task | {"text": message} for task in read_tasks(ask_model(PROMPT, message))]'
  caught_by: Each task keeps its own words
  says: tasks.0.text must not have

- name: fence left on
  exercise: split
  replace: {'text[text.find("{") : text.rfind("}") + 1]': text}
  caught_by: A code fence is taken off
  says: count = 0 (expected 2)

- name: bad JSON not caught
  exercise: split
  replace: {"json.JSONDecodeError, ": ""}
  caught_by: A cut-off answer is no tasks
  says: JSONDecodeError

- name: None taken for text
  exercise: split
  replace: {'answer or ""': answer}
  caught_by: An answer of None is no tasks
  says: NoneType

- name: keywords when the model finds nothing
  exercise: split
  replace: {"ask_model(PROMPT, message))": "ask_model(PROMPT, message)) or split_by_keywords(message)"}
  caught_by: An empty list stays empty
  says: (expected 0)

- name: unknown type passed on
  exercise: split
  replace: {' if task["type"] in TYPES else "other"': ""}
  caught_by: An unknown type becomes other
  says: general_inquiry

- name: unknown type dropped
  exercise: split
  replace: {"tasks.append(": 'task["type"] in TYPES and tasks.append('}
  caught_by: An unknown type becomes other
  says: count = 1 (expected 3)

- name: model called before the message is checked
  exercise: split
  append: |
    @lab.webhook("my-split")
    def eager(body):
        tasks = split(body.get("message", ""))
        if not body.get("message"):
            return {"error": "message is required"}, 400
        return {"count": len(tasks), "tasks": tasks}
  caught_by: Only a real message reaches the model
  says: calls to model = 1 (expected 0)

- name: agent called
  exercise: split
  replace:
    "def split(message):": |-
      def split(message):
          lab.http.post("/webhook/it-agent", json={"question": message, "user": "me"})
  caught_by: One task is a list of one
  says: calls to agents = 1 (expected 0)

- name: agent named after the type
  exercise: assign
  replace: {'agents[task["type"]]': 'task["type"] + "-agent"'}
  caught_by: Each type has its agent
  says: other-agent

- name: type and text lost
  exercise: assign
  replace: {"return task": 'return {"agent": task["agent"], "missing": task["missing"]}'}
  caught_by: Each type has its agent
  says: tasks.*.type = [null, null, null]

- name: model asked again
  exercise: assign
  replace: {"    return task": "    ask_model(\"Which agent?\", task[\"text\"])\n    return task"}
  caught_by: Each type has its agent
  says: calls to model = 4 (expected 1)

- name: every task needs everything
  exercise: assign
  replace: {'needs[task["type"]]': '["user", "notes"]'}
  caught_by: Only the meeting task misses its notes
  says: tasks.*.missing = [["notes"], ["notes"]]

- name: handed off when an input is missing
  exercise: assign
  replace: {"return task": 'return task | {"agent": HANDOFF} if task["missing"] else task'}
  caught_by: Only the meeting task misses its notes
  says: tasks.*.agent = ["«handoff|담당자 연결»", "it-agent"]

- name: user never checked
  exercise: assign
  replace: {'"it": ["user"]': '"it": []'}
  caught_by: Only the IT tasks miss their user
  says: tasks.*.missing = [[], [], []]

- name: absent key not expected
  exercise: assign
  replace: {"body.get(name)": "body[name]"}
  caught_by: Only the IT tasks miss their user
  says: KeyError

- name: only absent keys count
  exercise: assign
  replace: {"not body.get(name)": "name not in body"}
  caught_by: An empty field is a missing one
  says: tasks.*.missing = [[], [], []]

- name: the model only has to answer, and keywords split
  exercise: split
  replace: {"return read_tasks(ask_model(PROMPT, message))": "return read_tasks(ask_model(PROMPT, message)) and split_by_keywords(message)"}
  caught_by: The model decides where a task ends
  says: tasks.*.type =

- name: at most four tasks
  exercise: split
  replace: {'["tasks"]:': '["tasks"][:4]:'}
  caught_by: The model decides where a task ends
  says: count = 4

- name: long texts are cut
  exercise: split
  replace: {'"text": task["text"]}': '"text": task["text"][:16]}'}
  caught_by: The model decides where a task ends
  says: tasks.0.text

- name: the fence's word is cut out of the text too
  exercise: split
  replace: {'(answer or "")': '(answer or "").replace("json", "")'}
  caught_by: A code fence is taken off
  says: tasks.1.text

- name: a type counts if a known one is part of it
  exercise: split
  replace: {'task["type"] if task["type"] in TYPES else "other"': 'next((one for one in TYPES if one in task["type"]), "other")'}
  caught_by: An unknown type becomes other
  says: tasks.*.type =

- name: the prompt shows an object, and the code reads a list
  exercise: split
  replace: {'text[text.find("{") : text.rfind("}") + 1])["tasks"]': 'text)'}
  caught_by: One task is a list of one
  says: count = 0

- name: a title will do for notes
  exercise: assign
  replace: {"if not body.get(name)]": 'if not body.get(name) and not body.get("title")]'}
  caught_by: Only the meeting task misses its notes
  says: tasks.*.missing =
