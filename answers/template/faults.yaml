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
