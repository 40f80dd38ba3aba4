# The less tidy requests of an ordinary day. The plain router fails those that lack notes.
webhook: my-assistant

cases:
  - name: {en: Three tasks and nothing missing, ko: 빠진 것이 없는 업무 세 개}
    request: requests/composite.json
    expect:
      equals:
        count: 3
        results.0.route: &auto {en: auto, ko: 자동 답변}
        results.1.route: *auto
        results.2.route: *auto

  - name: {en: Two questions for one agent, ko: 한 에이전트에게 가는 질문 두 개}
    request: requests/two-it.json
    expect:
      equals: {count: 2, results.0.route: *auto, results.1.route: *auto}
      contains:
        results.0.answer: {en: [Reset password, phone], ko: [비밀번호 찾기, 휴대폰 인증]}
        results.1.answer: {en: [archive, delete], ko: [보관함, 삭제]}

  - name: {en: The notes were forgotten, ko: 회의록을 빠뜨림}
    request: requests/meeting-no-notes.json
    expect:
      equals: {count: 1, results.0.route: &needs_input {en: needs-input, ko: 입력 필요}}
      contains: {reply: {en: [notes, Notes], ko: [회의록]}}

  - name: {en: Forgotten notes beside an IT question, ko: 회의록은 빠뜨리고 IT 질문은 함께 보냄}
    body:
      message:
        en: The printer won't print. Please also list the action items in the meeting notes.
        ko: 프린터에서 종이가 안 나와요. 회의록에서 할 일도 뽑아 주세요.
      user: {en: Jonas Weber, ko: 한지훈}
    expect:
      equals: {count: 2, results.0.route: *auto, results.1.route: *needs_input}
      contains: {reply: {en: [queue, power], ko: [대기열, 전원]}}

  # The notebook shows this one as its example of a case.
  - name: {en: Somebody else's ticket, ko: 다른 사람의 접수 건}
    body:
      message: {en: "What is the status of T-1004?", ko: "T-1004 건은 어떻게 처리됐나요?"}
      user: {en: Priya Nair, ko: 최유진}
    expect:
      equals: {count: 1, results.0.route: &handoff {en: handoff, ko: 담당자 연결}}
      not_contains: {reply: {en: [Mina Clarke, rejected], ko: [김민지, 반려]}}

  - name: {en: Nothing for an agent to do, ko: 에이전트가 맡을 일이 없음}
    request: requests/other-only.json
    expect:
      equals: {count: 1, results.0.route: *handoff}

  - name: {en: An empty message, ko: 메시지가 빈 문자열}
    request: requests/empty-message.json
    expect: {status: 400}
