webhook: my-split

cases:
  - name: {en: Three tasks with all their inputs, ko: 입력을 모두 갖춘 업무 셋}
    request: requests/composite.json
    expect:
      equals:
        count: 3
        tasks.0.agent: it-agent
        tasks.1.agent: meeting-agent
        tasks.1.missing: []
        tasks.2.agent: it-agent

  - name: {en: An IT question from a known user, ko: 사용자를 밝힌 IT 문의}
    request: requests/it-only.json
    expect:
      equals: {tasks.0.agent: it-agent, tasks.0.missing: []}

  - name: {en: An IT question from nobody, ko: 사용자가 빠진 IT 문의}
    body:
      message: {en: "How far along is T-1003?", ko: "T-1003 건은 어디까지 됐나요?"}
    expect:
      equals: {tasks.0.agent: it-agent, tasks.0.missing: [user]}

  - name: {en: The notes were not pasted, ko: 회의록을 붙이지 않은 요청}
    request: requests/meeting-no-notes.json
    expect:
      equals: {tasks.0.agent: meeting-agent, tasks.0.missing: [notes]}

  - name: {en: Lunch goes to a person, ko: 점심 식당은 사람에게}
    request: requests/other-only.json
    expect:
      equals: {tasks.0.agent: {en: handoff, ko: 담당자 연결}, tasks.0.missing: []}
