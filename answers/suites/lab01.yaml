webhook: my-split

cases:
  - name: {en: Three tasks, ko: 업무 셋}
    request: requests/composite.json
    expect:
      equals: {count: 3, tasks.0.type: it, tasks.1.type: meeting, tasks.2.type: it}
      contains: {tasks.0.text: [T-1002]}

  - name: {en: Two sentences that are one task, ko: 문장은 둘이고 업무는 하나}
    body:
      message: {en: "The VPN keeps dropping. What can I do?", ko: "VPN이 자꾸 끊겨요. 어떻게 하죠?"}
      user: {en: Omar Haddad, ko: 이준호}
    expect:
      equals: {count: 1, tasks.0.type: it}

  - name: {en: One sentence that is two tasks, ko: 문장은 하나고 업무는 둘}
    request: requests/two-it.json
    expect:
      equals: {count: 2, tasks.0.type: it, tasks.1.type: it}

  - name: {en: Meeting notes alone, ko: 회의록 업무만}
    request: requests/meeting-only.json
    expect:
      equals: {count: 1, tasks.0.type: meeting}

  - name: {en: A printer and a lunch, ko: 프린터와 점심 식당}
    request: requests/it-and-other.json
    expect:
      equals: {count: 2, tasks.0.type: it, tasks.1.type: other}

  - name: {en: Nothing for either agent, ko: 어느 에이전트의 일도 아님}
    request: requests/other-only.json
    expect:
      equals: {count: 1, tasks.0.type: other}

  - name: {en: The meeting room's printer is IT, ko: 회의실 프린터는 IT 업무}
    body:
      message: {en: The printer in the meeting room is jammed., ko: 회의실 프린터에 종이가 걸렸어요.}
      user: {en: Priya Nair, ko: 최유진}
    expect:
      equals: {count: 1, tasks.0.type: it}

  - name: {en: An empty message is refused, ko: 빈 메시지는 거절}
    request: requests/empty-message.json
    expect:
      status: 400
      equals: {error: message is required}
