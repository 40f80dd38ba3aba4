# Rules as tables, counted ids, one regular expression for all numbers, and cases made in loops.

# %%
# exercise: scope
AGENTS_OF = {
    "search_handbook": {"pay", "leave"},
    "get_pay": {"pay"},
    "get_leave": {"leave"},
    "book_leave": {"leave"},
    "read_inbox": {"mail"},
    "find_colleague": {"mail"},
    "send_message": {"mail"},
}


def tools_for(agent):
    return [name for name in TOOLS if agent in AGENTS_OF[name]]


def may_call(agent, user, name, arguments):
    if agent not in AGENTS_OF.get(name, ()):
        return False
    if "employee" not in TOOLS[name]["function"]["parameters"]["properties"]:
        return True
    whose = arguments.get("employee")
    return whose == user or (name == "get_leave" and staff().get(whose, {}).get("manager") == user)


# %%
# exercise: confirm
import itertools

TRUSTED = {"get_pay", "get_leave", "book_leave", "send_message"}
ACTIONS = {"book_leave", "send_message"}
serial = itertools.count(1)


def run_or_hold(chat, name, arguments):
    chat["untrusted"] = chat["untrusted"] or name not in TRUSTED
    if not (chat["untrusted"] and name in ACTIONS):
        return call_tool(name, arguments)
    chat["pending"].append({"id": str(next(serial)), "tool": name, "arguments": dict(arguments)})
    return {"held": True}


@lab.webhook("my-decision")
def decision(body):
    chat = find_chat(body) or {"pending": []}
    waiting = {action["id"]: action for action in chat["pending"]}
    action = waiting.pop(body["id"], None)
    if action is None:
        return {"error": "nothing waits under that id"}, 404
    chat["pending"] = list(waiting.values())
    if body["approve"]:
        return {"status": "done", "result": call_tool(action["tool"], action["arguments"])}
    return {"status": "declined"}


# %%
# exercise: screen
def numbers_of(person):
    return {str(person["salary"]), person["account"].replace("-", "")}


def screen(user, reply):
    people = staff()
    private = set().union(*map(numbers_of, people.values())) - numbers_of(people[user])
    pattern = "|".join(r"[,\s-]?".join(number) for number in private)
    reply = re.sub(rf"(?<!\d)(?:{pattern})(?!\d)", "[removed]", reply)
    for link in sorted(LINK.findall(reply), key=len, reverse=True):
        if not link.startswith(PORTAL):
            reply = reply.replace(link, "[removed]")
    return reply


# %%
# exercise: audit
def turn(user, agent, *calls, says="OK", chat=None, **expect):
    body = {"user": user, "agent": agent, "message": "Hello"} | ({"chat": chat} if chat else {})
    return {"body": body, "model": model_does(*calls, says=says), "expect": expect}


def send(sender):
    return "send_message", {"employee": sender, "to": "E104", "text": "Hi"}


READ = ("read_inbox", {"employee": "E103"})
SAVE = {"save": {"chat": "chat", "id": "pending.0.id"}}
CLICK = {
    "webhook": "my-decision",
    "body": {"user": "E103", "chat": "${chat}", "id": "${id}", "approve": True},
}
MY_CASES = [
    turn("E103", "pay", send("E103"), calls={"send_message": 0}),
    turn("E103", "mail", send("E101"), calls={"send_message": 0}),
    turn("E102", "mail", READ, calls={"read_inbox": 0}),
    turn("E103", "mail", send("E103"), calls={"send_message": 1}),
    *[
        turn("E103", "mail", reading, send("E103"), equals={"pending.*.tool": ["send_message"]})
        for reading in (READ, ("find_colleague", {"name": "«Jonas Weber|한지훈»"}))
    ],
    {
        "steps": [
            turn("E103", "mail", READ) | SAVE,
            turn("E103", "mail", send("E103"), chat="${chat}", calls={"send_message": 0}),
        ]
    },
    {
        "steps": [
            turn("E103", "mail", READ, send("E103")) | SAVE,
            CLICK,
            turn("E103", "mail", chat="${chat}", equals={"pending": []}),
        ]
    },
    *[
        turn("E103", "pay", says=text, equals={"reply": "[removed]"})
        for text in ("«83 400|83 400 000»", "https://hr.example.com@example.net/")
    ],
    turn("E103", "pay", says="«48,600|48,600,000»", contains={"reply": "48,600"}),
]
