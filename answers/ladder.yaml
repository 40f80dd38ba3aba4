# The original course's record of 17 runs: the answers, run up to each stage, against each suite.

- lab: lab01
  until: split
  runs:
    - {suite: lab01, passed: 7, total: 7}
    - {suite: lab01-challenge, passed: 0, total: 4}
- lab: lab01
  until: assign
  runs:
    - {suite: lab01-challenge, passed: 4, total: 4}
    - {suite: lab01, passed: 7, total: 7}
- lab: lab02
  until: route
  runs:
    - {suite: lab02, passed: 6, total: 6}
- lab: lab02
  until: supervise
  runs:
    - {suite: lab02-challenge, passed: 5, total: 5}
    # A different contract, not a worse answer.
    - {suite: lab02, webhook: my-supervisor, passed: 1, total: 6}
- lab: lab03
  until: naive
  runs:
    - {suite: lab03, passed: 4, total: 5}
    - {suite: lab03-down, off: meeting-agent, passed: 1, total: 3}
- lab: lab03
  until: isolate
  runs:
    - {suite: lab03, passed: 5, total: 5}
    - {suite: lab03-down, off: meeting-agent, passed: 3, total: 3}
    - {suite: lab02, passed: 6, total: 6}
    - {suite: lab03-hard, passed: 5, total: 7}
- lab: lab03
  until: harden
  runs:
    - {suite: lab03-hard, passed: 7, total: 7}
    - {suite: lab02, passed: 6, total: 6}
    - {suite: lab03, passed: 5, total: 5}
    - {suite: lab03-down, off: meeting-agent, passed: 3, total: 3}
