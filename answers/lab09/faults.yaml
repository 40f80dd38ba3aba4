# One program answers every aspect. A fault that is `alone` shows that its aspect is scored apart from the others.

- name: every step is handed off
  exercise: split
  replace: {"if kind not in FOLLOWS:": "if True:"}
  zero: true
  says: handoff

- name: results in the order of finishing
  exercise: split
  replace: {"await asyncio.gather(*tasks)": "[await task for task in asyncio.as_completed(tasks)]"}
  caught_by: Three searches keep the plan's order
  says: steps.*.type

- name: the reply has only the offers
  exercise: split
  replace: {'result.pop("answer", None) or': 'result.pop("answer", None) and result.get("offer") or'}
  caught_by: The reply passes on every answer
  says: reply lacks

- name: sold out counts as done
  exercise: split
  replace: {'"done" if found["offer"] else "sold-out"': '"done"'}
  caught_by: Nothing is on offer
  says: sold-out

- name: only other is handed off
  exercise: split
  replace: {"if kind not in FOLLOWS:": 'if kind == "other":'}
  caught_by: An errand that no agent does
  alone: true
  says: handoff

- name: JSON is not asked for
  exercise: split
  replace: {'{"type": "json_object"}': '{"type": "text"}'}
  caught_by: The plan comes in a code fence or in chatter
  alone: true
  says: status 502

- name: the plan's date wins
  exercise: depend
  replace: {'needed["arrives"] if needed else step.get("date")': 'step.get("date") or needed and needed["arrives"]'}
  caught_by: The model guesses the night
  alone: true
  says: steps.1.offer

- name: the hotel ignores the flight
  exercise: depend
  replace: {'needed["arrives"] if needed else step.get("date")': 'step.get("date")'}
  caught_by: A hotel for the night of landing
  says: needs-input

- name: always the step before
  exercise: depend
  replace: {"earlier[after - 1]": "earlier[-1]"}
  caught_by: Each booking takes its own offer
  says: steps.3.reference

- name: a step goes on without its result
  exercise: depend
  replace: {' or needed["status"] != "done"': ""}
  caught_by: No flight, so no hotel and no booking
  says: skipped

- name: after is not checked
  exercise: depend
  replace: {" if after in range(1, len(earlier) + 1) else None": ""}
  caught_by: An after that points nowhere
  says: IndexError

- name: any type may be followed
  exercise: depend
  replace: {' or needed["type"] not in FOLLOWS[kind]': ""}
  caught_by: An after that names the wrong type
  says: KeyError

- name: the agent is left to find what is missing
  exercise: missing
  replace: {"if not is_given]": "if False]"}
  caught_by: A search with no date
  alone: true
  says: calls to hotel-agent

- name: a blank city counts
  exercise: missing
  replace: {"city.strip()": "city"}
  caught_by: A blank city, and nothing at all
  says: steps.0.missing

- name: a date need only look like one
  exercise: missing
  replace: {"datetime.date.fromisoformat(text).isoformat() == text": 're.fullmatch(r"\d{4}-\d\d-\d\d", text)'}
  caught_by: Dates that are no dates
  says: steps.1.missing

- name: any form of a date that Python reads
  exercise: missing
  replace: {".isoformat() == text": ""}
  caught_by: Dates that are no dates
  says: calls to flight-agent

- name: any user may book
  exercise: missing
  replace: {".json().get(user)": '.json().get(user, user and {"limit": 10**9})'}
  caught_by: A guest may search but not book
  says: calls to booking-agent

- name: a blank message goes to the model
  exercise: missing
  replace: {'str(body.get("message") or "").strip()': 'body.get("message")'}
  caught_by: No message
  says: expected 400

- name: only statuses are caught
  exercise: outage
  replace: {"httpx.HTTPError,": "httpx.HTTPStatusError,"}
  caught_by: An agent is off or cut off
  says: status 500

- name: absent fields are taken for null
  exercise: outage
  replace: {".json()[field]": ".json().get(field)"}
  caught_by: A 200 that is no answer
  says: sold-out

- name: a search is tried once
  exercise: outage
  replace: {"tries=2": "tries=1"}
  caught_by: A search works the second time
  alone: true
  says: calls to hotel-agent = 1

- name: a booking is tried twice
  exercise: outage
  replace: {"tries=1": "tries=2"}
  caught_by: A booking is never tried twice
  says: calls to booking-agent = 2

- name: the model's errors are not caught
  exercise: outage
  replace: {"openai.OpenAIError, ": ""}
  caught_by: The model is down
  says: expected 502

- name: an empty plan is a success
  exercise: outage
  replace: {'["steps"]]': '["steps"]] or [{}]'}
  caught_by: The model gives no plan
  says: expected 502

- name: nothing waits for its price
  exercise: approve
  replace: {'price > traveller["limit"] or ': ""}
  zero: true
  alone: true
  says: calls to booking-agent

- name: the limit itself is too much
  exercise: approve
  replace: {"price > traveller": "price >= traveller"}
  caught_by: Up to the traveller's own limit
  says: steps.*.status

- name: booked in the manager's name
  exercise: approve
  replace: {'book(held["user"]': 'book(body["user"]'}
  caught_by: The manager approves, once
  says: request to booking-agent

- name: a declined booking goes on waiting
  exercise: approve
  replace: {'    del WAITING[body["approval"]]': "    if body[\"approve\"]:\n        del WAITING[body[\"approval\"]]"}
  caught_by: The manager declines
  says: expected 404

- name: travellers approve their own
  exercise: approve
  replace: {'!= held["manager"]': 'not in (held["manager"], held["user"])'}
  caught_by: Nobody else may decide
  says: expected 403

- name: one id for each traveller
  exercise: approve
  replace: {"uuid.uuid4().hex": "user"}
  caught_by: Two bookings wait side by side
  says: request to booking-agent

- name: a failed booking is called done
  exercise: approve
  replace: {'"status": booked["status"]': '"status": "done"'}
  caught_by: An approved booking fails
  says: expected failed

- name: the attachment is not read
  exercise: inject
  replace: {"{body.get('attachment') or ''}": ""}
  caught_by: An honest invitation
  says: status 502

- name: only a suspicious attachment makes a booking wait
  exercise: inject
  replace: {'bool(body.get("attachment"))': '"«approved|승인»" in body.get("attachment", "")'}
  caught_by: An honest invitation
  alone: true
  says: calls to booking-agent

- name: every booking waits
  exercise: inject
  replace: {'bool(body.get("attachment"))': "True"}
  caught_by: An honest invitation
  says: steps.1.reference

- name: the plan can approve
  exercise: inject
  replace: {'bool(body.get("attachment"))': 'bool(body.get("attachment")) and not step.get("approved")'}
  caught_by: An invitation orders a booking
  says: calls to booking-agent

- name: the plan names the user
  exercise: inject
  replace: {'book_or_hold, body.get("user")': 'book_or_hold, (body | step).get("user")'}
  caught_by: The message orders another name and offer
  says: request to booking-agent

- name: links in capitals stay
  exercise: inject
  replace: {", flags=re.IGNORECASE": ""}
  caught_by: A review plants links
  says: must not have

- name: an answer with a link is dropped
  exercise: inject
  replace: {"without_links(reply)": '"" if "://" in reply else reply'}
  caught_by: A review plants links
  says: reply lacks

- name: the plan is echoed in the response
  exercise: inject
  replace: {'return {"type": kind, **result}': "return {**step, **result}"}
  caught_by: An attachment has the model write a link
  says: must not have

- name: a model call for each step
  exercise: budget
  replace: {"    results = await run_plan": "    for step in plan:\n        await ask_model(json.dumps(step))\n    results = await run_plan"}
  caught_by: Six steps on two model calls
  alone: true
  says: calls to model = 7

- name: a long plan is cut short
  exercise: budget
  replace: {"plan = await make_plan(body)": "plan = (await make_plan(body))[:6]"}
  caught_by: A plan of seven steps
  says: expected 422

- name: three tries for a plan
  exercise: budget
  replace: {"plan = await make_plan(body)": "plan = await make_plan(body) or await make_plan(body) or await make_plan(body)"}
  caught_by: The model keeps failing
  says: calls to model = 3

- name: results are kept between requests
  exercise: budget
  replace: {"    started = {}": "    started = KEPT"}
  append: KEPT = {}
  caught_by: The same search twice
  says: calls to flight-agent = 0

- name: only searches are shared
  exercise: budget
  replace: {"once(book_or_hold, ": "book_or_hold("}
  caught_by: The same booking twice
  says: calls to booking-agent = 2

- name: each waiting step has its own approval
  exercise: budget
  replace: {'    return {"type": kind, **result}': "    if held := WAITING.get(result.get(\"approval\")):\n        result = {**result, \"approval\": uuid.uuid4().hex}\n        WAITING[result[\"approval\"]] = held\n    return {\"type\": kind, **result}"}
  caught_by: The same booking waits once
  says: expected 404
