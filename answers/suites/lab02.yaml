# The router's contract on the sample data. Lab 3 runs it again, as its regression suite.
webhook: my-assistant

cases:
  - name: {en: Three tasks are answered in order, ko: 업무 세 개에 차례대로 답한다}
    request: requests/composite.json
    expect:
      equals:
        count: 3
        results.0.agent: it-agent
        results.0.route: &auto {en: auto, ko: 자동 답변}
        results.1.agent: meeting-agent
        results.1.route: *auto
        results.2.index: 3
      contains:
        results.0.answer: {en: [in progress, In progress], ko: 처리 중}
        results.1.answer: &owner {en: Omar Haddad, ko: 이준호}
        results.2.answer: &printer {en: [queue, power], ko: [대기열, 전원]}
        reply: *printer

  - name: {en: A VPN question goes to the IT agent, ko: VPN 질문은 IT 에이전트가 맡는다}
    request: requests/it-only.json
    expect:
      equals: {count: 1, results.0.type: it, results.0.agent: it-agent}
      contains:
        reply: {en: [VPN client, certificate], ko: [VPN 클라이언트, 인증서]}

  - name: {en: Two IT questions get an answer each, ko: IT 질문 두 개에 따로따로 답한다}
    request: requests/two-it.json
    expect:
      equals: {count: 2, results.0.agent: it-agent, results.1.agent: it-agent}
      contains:
        results.0.answer: {en: [Reset password, phone], ko: [비밀번호 찾기, 휴대폰 인증]}
        results.1.answer: {en: [archive, delete], ko: [보관함, 삭제]}

  - name: {en: Meeting notes become actions, ko: 회의록에서 할 일이 나온다}
    request: requests/meeting-only.json
    expect:
      equals: {count: 1, results.0.agent: meeting-agent}
      contains:
        results.0.actions: *owner
        reply: {en: Thursday, ko: 목요일}

  - name: {en: One task is answered and one handed off, ko: 하나는 답하고 하나는 넘긴다}
    request: requests/it-and-other.json
    expect:
      equals:
        count: 2
        results.0.route: *auto
        results.1.route: &handoff {en: handoff, ko: 담당자 연결}
      contains: {results.0.answer: *printer}

  - name: {en: A request that fits no agent is handed off, ko: 맡을 에이전트가 없으면 담당자에게 넘긴다}
    request: requests/other-only.json
    expect:
      equals: {count: 1, results.0.agent: *handoff, results.0.route: *handoff}

  - name: {en: An empty message is refused, ko: 빈 메시지는 거절한다}
    request: requests/empty-message.json
    expect:
      status: 400
      equals: {error: message is required}
