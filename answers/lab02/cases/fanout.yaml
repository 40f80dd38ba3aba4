# Few cases: a router that calls in turn waits 2 s in each.
webhook: my-assistant

defaults:
  body: &body
    message: "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
    title: "{{ meeting.title }}"
    notes: "{{ meeting.notes }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"
    actions: "{{ meeting.actions }}"

cases:
  - name: {en: Two calls to one agent overlap, ko: 같은 에이전트를 부르는 두 호출이 겹친다}
    hint:
      en: "Rule 1: start every call before you wait for any, also when two tasks go to the same agent."
      ko: "규칙 1: 두 업무가 같은 에이전트로 가더라도, 호출을 모두 시작한 다음에 기다리세요."
    let: {asked: "{{ [faq, ticket] }}"}
    expect:
      equals: {count: 2}
      contains:
        results.0.answer: "{{ faq.fact }}"
        results.1.answer: "{{ ticket.fact }}"
      calls: {agents: {together: 2, max: 2}}

  - name: {en: The slowest answer keeps its place, ko: 가장 늦게 온 답도 제자리에 놓인다}
    hint:
      en: "Rule 2: the first task's agent answers last here. Order the results by task, not by arrival."
      ko: "규칙 2: 이 케이스에서는 첫 업무의 에이전트가 가장 늦게 답합니다. 도착한 순서가 아니라 업무 순서로 놓으세요."
    let: {asked: "{{ [meeting, ticket, faq] }}"}
    faults: {meeting-agent: slow}
    expect:
      equals:
        results.*.index: [1, 2, 3]
        results.*.agent: [meeting-agent, it-agent, it-agent]
      contains:
        results.0.answer: "{{ meeting.fact }}"
        results.1.answer: "{{ ticket.fact }}"
        results.2.answer: "{{ faq.fact }}"
      calls: {agents: {together: 3}}

  - name: {en: Four calls overlap and the contract still holds, ko: 호출 네 개가 겹치고 계약도 그대로다}
    hint:
      en: "Rules 1 and 3: have a worker for every task, and keep every field of route, the handoffs too. Step 2 is rule 4: the model finds no tasks, and a pool cannot have 0 workers."
      ko: "규칙 1, 3: 업무 수만큼 스레드를 두고, 담당자에게 넘기는 업무까지 route의 필드를 모두 지키세요. 2단계는 규칙 4입니다. 모델이 업무를 찾지 못하는데, 스레드가 0개인 풀은 만들 수 없습니다."
    let: {asked: "{{ [faq, errand, puzzle, meeting, ticket] }}"}
    body: null
    steps:
      - body: *body
        faults: {it-agent: slow}
        expect:
          equals:
            count: 5
            results.*.type: [it, other, it, meeting, it]
            results.*.route: {en: [auto, handoff, handoff, auto, auto], ko: [자동 답변, 담당자 연결, 담당자 연결, 자동 답변, 자동 답변]}
          contains: {results.3.actions: "{{ meeting.second.fact }}"}
          contains_all:
            reply: ["{{ faq.fact }}", "{{ meeting.fact }}", "{{ ticket.fact }}"]
          calls: {agents: {together: 4}}
      - {body: *body, faults: {model: no-tasks}, expect: {status: 200}}
