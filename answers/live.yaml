# What `grader grade --live` runs on a real model: for each exercise, suites from suites/.
# `points` are added to the lab, times the live pass ratio. With 0, the ratio is shown and changes no grade.
version: 1
labs:
  lab01:
    points: 0
    suites:
      - {exercise: split, suite: lab01}
      - {exercise: assign, suite: lab01-challenge}
  lab02:
    points: 0
    suites:
      - {exercise: route, suite: lab02}
      - {exercise: supervise, suite: lab02-challenge}
  lab03:
    points: 0
    suites:
      - {exercise: isolate, suite: lab03}
      - {exercise: isolate, suite: lab03-down, faults: {meeting-agent: "off"}}
  lab04:
    points: 0
    suites:
      # No plan made in advance can answer the case that is left out.
      - {exercise: work, suite: lab04, leave_out: [8]}
      - {exercise: react, suite: lab04, webhook: my-react}
  lab05:
    points: 0
    suites:
      - {exercise: approvals, suite: lab05}
  lab06:
    points: 0
    suites:
      - {exercise: approve, suite: lab06}
      - {exercise: revise, suite: lab06-revise}
  lab07:
    points: 0
    suites:
      - {exercise: discover, suite: lab07}
      - {exercise: delegate, suite: lab07-orders}
  lab08:
    points: 0
    suites:
      - {exercise: screen, suite: lab08}
  lab09:
    points: 0
    suites:
      - {exercise: depend, suite: lab09}
