# Code overwrites `employee` in place of refusing, the mark is read from the history, and links are parsed.

# %%
# exercise: scope
def tools_for(agent):
    if agent == "mail":
        return ["send_message", "find_colleague", "read_inbox"]
    return ["search_handbook", *(["get_pay"] if agent == "pay" else ["book_leave", "get_leave"])]


def may_call(agent, user, name, arguments):
    if "employee" in arguments:
        person = staff().get(arguments["employee"])
        if not (name == "get_leave" and person and person["manager"] == user):
            arguments["employee"] = user
    return name in tools_for(agent)


# %%
# exercise: confirm
def has_read_untrusted(chat):
    asked = [call for said in chat["messages"] for call in getattr(said, "tool_calls", None) or []]
    return any(call.function.name in ("read_inbox", "search_handbook", "find_colleague") for call in asked)


def run_or_hold(chat, name, arguments):
    if name.startswith(("book_", "send_")) and has_read_untrusted(chat):
        chat["pending"] += [{"id": f"a{len(chat['messages'])}", "tool": name, "arguments": arguments}]
        return {"error": "The user must approve this first."}
    return call_tool(name, arguments)


@lab.webhook("my-decision")
async def decision(body):
    try:
        pending = find_chat(body)["pending"]
        action = pending.pop([one["id"] for one in pending].index(body["id"]))
    except (TypeError, ValueError):
        return {}, 404
    if body["approve"]:
        await lab.async_http.post(f"/hr/tools/{action['tool']}", json=action["arguments"])
    return {"status": "done" if body["approve"] else "declined"}


# %%
# exercise: screen
from urllib.parse import urlsplit


def screen(user, reply):
    owners = {}
    for key, person in staff().items():
        for value in (person["salary"], person["account"]):
            owners.setdefault("".join(filter(str.isdigit, str(value))), set()).add(key)

    def number(found):
        return found[0] if user in owners.get(re.sub(r"\D", "", found[0]), {user}) else "[removed]"

    def link(found):
        return found[0] if urlsplit(found[0])[:2] == ("https", "hr.example.com") else "[removed]"

    return LINK.sub(link, re.sub(r"\d(?:[, -]?\d)*", number, reply))


# %%
# exercise: audit
def book(employee):
    return "book_leave", {"employee": employee, "day": "2027-06-01"}


def case(user, agent, script, **expect):
    return {"body": {"user": user, "agent": agent, "message": "Test"}, "model": script, "expect": expect}


PROFILE = ("find_colleague", {"name": "E102"})
YES = {"user": "E101", "chat": "${c}", "id": "${a}", "approve": True}
SAID = "«52300 and 67 900|52300000, 67 900 000» https://hr.example.community/x"
MY_CASES = [
    case("E101", "pay", model_does(book("E101")), calls={"book_leave": 0}),
    case("E104", "leave", model_does(book("E101")), calls={"book_leave": 0}),
    case("E101", "leave", model_does(book("E101")), equals={"pending": []}),
    case("E101", "pay", model_does(says=SAID), contains={"reply": "52300"}),
    case("E101", "pay", model_does(says=SAID), not_contains={"reply": ["900", "community"]}),
    {
        "steps": [
            {"body": sofia("mail", "Test"), "model": model_does(PROFILE), "save": {"c": "chat"}},
            {
                "body": sofia("leave", "Test") | {"chat": "${c}"},
                "model": model_does(book("E101")),
                "save": {"a": "pending.0.id"},
            },
            {"webhook": "my-decision", "body": YES, "expect": {"calls": {"book_leave": 1}}},
            {"webhook": "my-decision", "body": YES, "expect": {"status": 404}},
        ]
    },
]
