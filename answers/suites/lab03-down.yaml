# Run these with the meeting agent switched off.
webhook: my-assistant

cases:
  - name: {en: Two of three tasks are still answered, ko: 업무 셋 중 둘은 그대로 답함}
    request: requests/composite.json
    expect:
      equals:
        count: 3
        results.0.route: &auto {en: auto, ko: 자동 답변}
        results.1.route: &handoff {en: handoff, ko: 담당자 연결}
        results.2.route: *auto
      contains:
        results.0.answer: {en: [in progress], ko: [처리 중]}
        results.1.answer: &silent {en: [did not respond], ko: [응답하지 않아]}

  - name: {en: A meeting task alone is handed off, ko: 회의 업무 하나뿐이면 담당자에게 넘김}
    request: requests/meeting-only.json
    expect:
      equals: {count: 1, results.0.route: *handoff, results.0.actions: []}
      contains: {reply: *silent}

  - name: {en: A task after the failure is answered, ko: 장애 뒤에 오는 업무도 답함}
    body:
      message:
        en: Please list the action items in the meeting notes. Also, my mailbox is full.
        ko: 회의록에서 할 일을 뽑아 주세요. 그리고 메일함이 가득 찼어요.
      user: {en: Jonas Weber, ko: 한지훈}
      notes: {en: Mina Clarke will book the room by Monday., ko: 김민지는 월요일까지 회의실을 예약한다.}
    expect:
      equals: {count: 2, results.0.route: *handoff, results.1.route: *auto}
      contains: {results.1.answer: {en: [archive, delete], ko: [보관함, 삭제]}}

  - name: {en: An IT question is not affected, ko: IT 질문은 영향을 받지 않음}
    request: requests/it-only.json
    expect:
      equals: {count: 1, results.0.route: *auto}
