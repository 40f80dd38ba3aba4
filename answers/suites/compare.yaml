# For lab.compare. It reads only `reply`, which a router and a supervisor both give, so it favours neither.
webhook: my-assistant

cases:
  - name: {en: One task, ko: 업무 하나}
    request: requests/it-only.json
    expect:
      contains:
        reply: {en: [VPN client, certificate], ko: [VPN 클라이언트, 인증서]}

  - name: {en: Two tasks for one agent, ko: 한 에이전트의 업무 둘}
    request: requests/two-it.json
    expect:
      contains_all:
        reply: {en: [phone, archive], ko: [휴대폰, 보관함]}

  - name: {en: Three tasks for two agents, ko: 두 에이전트의 업무 셋}
    request: requests/composite.json
    expect:
      contains_all:
        reply: {en: [progress, Omar, queue], ko: [처리 중, 이준호, 대기열]}
