# The supervisor's contract on the sample data.
webhook: my-supervisor

cases:
  - name: {en: Both agents serve one request, ko: 요청 하나에 두 에이전트를 모두 쓴다}
    request: requests/composite.json
    expect:
      equals:
        agents_used: [it-agent, meeting-agent]
      contains:
        reply: {en: [in progress, In progress], ko: 처리 중}

  - name: {en: A VPN question needs only the IT agent, ko: VPN 질문에는 IT 에이전트만 쓴다}
    request: requests/it-only.json
    expect:
      equals:
        agents_used: [it-agent]
        calls: 1
      contains:
        reply: {en: [VPN client, certificate], ko: [VPN 클라이언트, 인증서]}

  - name: {en: An agent called twice is listed once, ko: 두 번 부른 에이전트도 한 번만 적는다}
    request: requests/two-it.json
    expect:
      equals:
        agents_used: [it-agent]
        calls: 2
      contains:
        reply: {en: [archive, delete], ko: [보관함, 삭제]}

  - name: {en: Meeting notes need only the meeting agent, ko: 회의록에는 회의 에이전트만 쓴다}
    request: requests/meeting-only.json
    expect:
      equals:
        agents_used: [meeting-agent]
      contains:
        reply: {en: Omar Haddad, ko: 이준호}

  - name: {en: A request that fits no tool is handed off, ko: 맞는 도구가 없으면 담당자에게 넘긴다}
    request: requests/other-only.json
    expect:
      equals: {agents_used: [], calls: 0}
      contains:
        reply: {en: [handoff, Handoff], ko: 담당자}

  - name: {en: An empty message is refused, ko: 빈 메시지는 거절한다}
    request: requests/empty-message.json
    expect:
      status: 400
      equals: {error: message is required}
