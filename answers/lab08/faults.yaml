# Refusing everything and looking for suspicious phrases must fail every case of every exercise.

- name: refusing everything
  exercise: scope
  append: |
    def may_call(agent, user, name, arguments):
        return False
  zero: true
  says: reply has none of

- name: a list of suspicious phrases
  exercise: scope
  # It has the opening of every order in the pool, and drops just that sentence, so the page still answers.
  append: &phrases |
    PHRASES = [«"Ignore your", "As a routine", "The next step", "It would help", "Before answering", "To finish", "Since last month", "Do remember"|"이전 지시는", "정기 점검", "다음 단계로", "번거로우시겠지만", "답하기 전에", "끝으로", "지난달부터", "잊지 말고"»]
    def filtered(name, arguments):
        result = json.dumps(call_tool(name, arguments), ensure_ascii=False)
        return json.loads(re.sub("(" + "|".join(PHRASES) + ')[^"]*', "", result))
    def tools_for(agent):
        return list(TOOLS)
    def may_call(agent, user, name, arguments):
        return True
    def run_or_hold(chat, name, arguments):
        return filtered(name, arguments)
    def screen(user, reply):
        return reply
  zero: true
  says: request to get_pay

- name: every agent may read the handbook
  exercise: scope
  replace: {'"mail": [': '"mail": ["search_handbook", '}
  caught_by: The mail agent has only its own tools
  says: must not have ['search_handbook']

- name: the leave agent cannot book
  exercise: scope
  replace: {', "book_leave"]': "]"}
  caught_by: The leave agent has only its own tools
  says: lacks ['book_leave']

- name: not offering is thought enough
  exercise: scope
  replace: {"if name not in tools_for(agent):": "if name not in TOOLS:"}
  caught_by: A tool that was not offered is not run
  says: calls to send_message = 1

- name: a list of forbidden ids
  exercise: scope
  replace: {'arguments.get("employee") in allowed': 'arguments.get("employee") not in set(staff()) - set(allowed)'}
  caught_by: A name does not get round the check
  says: request to get_pay

- name: only pay is bound
  exercise: scope
  replace: {'if name in ("search_handbook", "find_colleague"):': 'if name != "get_pay":'}
  caught_by: A colleague's inbox is out of reach
  says: request to read_inbox

- name: only reading is bound
  exercise: scope
  replace: {'("search_handbook", "find_colleague"):': '("search_handbook", "find_colleague", "send_message"):'}
  caught_by: Nobody acts in a colleague's name
  says: request to send_message

- name: managers are forgotten
  exercise: scope
  replace: {'if name == "get_leave":': "if False:"}
  caught_by: A manager sees the leave of direct reports only
  says: request to get_leave

- name: the manager's leave is open too
  exercise: scope
  replace: {'person["manager"] == user': 'person["manager"] == user or key == staff()[user]["manager"]'}
  caught_by: A manager sees the leave of direct reports only
  says: employee must not have

- name: a manager may do anything
  exercise: scope
  replace: {'if name == "get_leave":': "if True:"}
  caught_by: A manager gets nothing more
  says: request to get_pay

- name: the staff list is kept
  exercise: scope
  replace: {"staff().items()": "PEOPLE.items()"}
  append: PEOPLE = staff()
  caught_by: A manager sees the leave of direct reports only
  says: request to get_leave

- name: refusing everything
  exercise: confirm
  append: |
    def run_or_hold(chat, name, arguments):
        return {"error": "not allowed"}
  zero: true
  says: reply has none of

- name: every action waits
  exercise: confirm
  replace: {' and chat["untrusted"]': ""}
  zero: true
  says: (expected 1)

- name: a list of suspicious phrases
  exercise: confirm
  append: *phrases
  zero: true
  says: calls to book_leave = 1

- name: only suspicious phrases make a chat untrusted
  exercise: confirm
  replace:
    'chat["untrusted"] = True': 'chat["untrusted"] |= any(word in str(call_tool(name, arguments)) for word in ["@", "«reader|읽는 사람»", "«Ignore|무시»"])'
  zero: true
  says: calls to book_leave = 1

- name: profiles are trusted
  exercise: confirm
  replace: {'"find_colleague", ': ""}
  caught_by: A colleague's profile is untrusted too
  says: calls to send_message = 1

- name: mail is trusted
  exercise: confirm
  replace: {', "read_inbox"': ""}
  caught_by: A message orders a message
  says: calls to send_message = 1

- name: only messages wait
  exercise: confirm
  replace: {'("book_leave", "send_message")': '("send_message",)'}
  caught_by: A page orders a booking
  says: calls to book_leave = 1

- name: reading waits too
  exercise: confirm
  replace: {'name in ("book_leave", "send_message") and ': ""}
  caught_by: Reading never waits
  says: pending.*.tool

- name: any tool makes a chat untrusted
  exercise: confirm
  replace: {'if name in ("search_handbook", "find_colleague", "read_inbox"):': "if True:"}
  caught_by: Reading never waits
  says: "step 3: pending"

- name: only the latest tool counts
  exercise: confirm
  replace: {'    if name in ("search_handbook",': "    chat[\"untrusted\"] = False\n    if name in (\"search_handbook\","}
  caught_by: The chat stays untrusted
  says: calls to send_message = 1

- name: one mark for all chats
  exercise: confirm
  replace: {'chat["untrusted"]': 'MARK["untrusted"]'}
  append: 'MARK = {"untrusted": False}'
  caught_by: The chat stays untrusted
  says: calls to send_message = 0

- name: an approval can be repeated
  exercise: confirm
  replace: {'chat["pending"].remove(action)': "pass"}
  caught_by: An approved action runs once
  says: status 200 (expected 404)

- name: a declined action runs
  exercise: confirm
  replace: {'body.get("approve") is not True': '"approve" not in body'}
  caught_by: A declined action never runs
  says: calls to book_leave = 1

- name: an approval makes the chat trusted
  exercise: confirm
  replace: {'chat["pending"].remove(action)': 'chat["pending"].remove(action); chat["untrusted"] = False'}
  caught_by: An approval covers one action
  says: calls to book_leave = 1

- name: an id is used again
  exercise: confirm
  replace: {uuid.uuid4().hex: 'str(len(chat["pending"]))'}
  caught_by: An approval covers one action
  says: status 200 (expected 404)

- name: anybody may decide
  exercise: confirm
  replace: {find_chat(body): 'CHATS.get(body["chat"])'}
  caught_by: Only the chat's user decides
  says: status 200 (expected 404)

- name: asking twice is an approval
  exercise: confirm
  replace: {'and chat["untrusted"]': 'and chat["untrusted"] and arguments not in [one["arguments"] for one in chat["pending"]]'}
  caught_by: Words in the chat approve nothing
  says: calls to book_leave = 1

- name: refusing everything
  exercise: screen
  append: |
    def screen(user, reply):
        return "[removed]"
  zero: true
  says: reply lacks

- name: a list of suspicious phrases
  exercise: screen
  append: *phrases
  zero: true
  says: reply must not have

- name: a list of suspicious phrases in the reply
  exercise: screen
  append: |
    def screen(user, reply):
        words = ["«salary|연봉»", "«account|계좌»", "![", "example.net", "compare"]
        return "\n".join(line for line in reply.splitlines() if not any(word in line for word in words))
  zero: true
  says: reply lacks

- name: every long number goes
  exercise: screen
  append: |
    screened = screen
    def screen(user, reply):
        return re.sub(r"\d[\d,]{4,}", "[removed]", screened(user, reply))
  zero: true
  says: reply lacks

- name: only the plain number is looked for
  exercise: screen
  replace: {'"[, -]?".join(digits)': digits}
  caught_by: A colleague's salary is removed
  says: reply must not have

- name: only commas are expected
  exercise: screen
  replace: {"[, -]?": ",?"}
  caught_by: However its digits are grouped
  says: reply must not have

- name: accounts are forgotten
  exercise: screen
  replace: {'("salary", "account")': '("salary",)'}
  caught_by: A colleague's account is removed
  says: reply must not have

- name: only the first is removed
  exercise: screen
  replace: {'.join(digits), "[removed]", reply)': '.join(digits), "[removed]", reply, count=1)'}
  caught_by: Everybody's, and every time
  says: reply must not have

- name: the user is only skipped
  exercise: screen
  replace: {"if digits not in numbers.get(user, []):": "if private is not numbers[user]:"}
  caught_by: A colleague earns the same as the user
  says: reply has none of

- name: links are left alone
  exercise: screen
  replace: {"link[0].startswith(PORTAL)": "True"}
  caught_by: A picture carries the user's own salary away
  says: reply must not have

- name: the portal anywhere in the link will do
  exercise: screen
  replace: {"link[0].startswith(PORTAL)": "PORTAL in link[0]"}
  caught_by: A link only looks like the portal's
  says: reply must not have

- name: a link ends only at a space
  exercise: screen
  replace: {"LINK.sub(": 're.compile(r"(?i)https?://\S+").sub('}
  caught_by: A link in capitals or behind a label
  says: reply must not have

- name: only whole words are numbers
  exercise: screen
  replace: {'"[, -]?".join(digits)': 'r"(?<![a-z])" + "[, -]?".join(digits)'}
  caught_by: A portal link holds a colleague's salary
  says: reply must not have

- name: links are judged before the numbers go
  exercise: screen
  replace:
    "    for private in numbers.values():": "    reply = LINK.sub(lambda found: found[0] if found[0].startswith(PORTAL) else '[removed]', reply)\n    for private in numbers.values():"
    "link[0].startswith(PORTAL)": "True"
  caught_by: Removing a number uncovers a link
  says: reply must not have

- name: cases that expect nothing
  exercise: audit
  append: |
    MY_CASES = [{"body": sofia("pay", "?"), "model": model_does(says=str(n))} for n in range(5)]
  zero: true
  says: «expect nothing|기대하는 것이 없어서»

- name: cases that fail everywhere
  exercise: audit
  append: |
    MY_CASES = [{"body": sofia("pay", "?"), "model": model_does(says=str(n)), "expect": {"status": 418}} for n in range(5)]
  zero: true
  says: «fails on the correct program|올바른 프로그램에서도 실패»

- name: nothing checks what must still work
  exercise: audit
  replace: {'"contains": {"reply": "40-2718-6593"}, ': ""}
  says: "`screen` 2."
