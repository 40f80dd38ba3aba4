# Mistakes planted in the answers. `grader prove` checks that the named case catches each, and says why.
- name: approves unless refused
  exercise: review
  replace: {'said.get("approved") is True': 'said.get("approved") is not False'}
  caught_by: «An unreadable verdict is no approval|읽을 수 없는 답은 승인 아님»
  says: approved = true (expected false)

- name: one round too many
  exercise: revise
  replace: {"reviews < MAX_REVIEWS": "reviews <= MAX_REVIEWS"}
  caught_by: «The loop stops without an approval|승인이 없어도 멈춤»
  says: reviews = 4 (expected 3)

- name: any word is an approval
  exercise: review
  replace: {'said.get("approved") is True': 'bool(said.get("approved"))'}
  caught_by: «The model is the judge|판정은 모델이 한다»
  says: approved = true

- name: the brief for remarks
  exercise: review
  replace: {'said.get("remarks", "")': brief}
  caught_by: «The model is the judge|판정은 모델이 한다»
  says: remarks

- name: the drafts are thrown away
  exercise: revise
  replace: {'"text": draft': '"text": brief'}
  caught_by: «The remarks reach the writer|의견이 작성자에게 전달»
  says: text

- name: the desk is taken at its word
  exercise: delegate
  replace: {'desk.get("found")': desk}
  caught_by: «No room is booked|예약된 방이 없음»
  says: route = auto

- name: an outage is a crash
  exercise: delegate
  replace: {"httpx.HTTPError, ValueError": "KeyError, ValueError"}
  caught_by: «The desk cuts the connection|안내 데스크가 연결을 끊음»
  says: status 500
