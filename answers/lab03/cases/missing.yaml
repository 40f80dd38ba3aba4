webhook: my-assistant

pools:
  AUTO: {en: auto, ko: 자동 답변}
  HANDOFF: {en: handoff, ko: 담당자 연결}
  NEEDS_INPUT: {en: needs-input, ko: 입력 필요}

defaults:
  body: &body
    message: "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"

cases:
  - name: {en: A meeting task without notes asks for them, ko: 회의록이 없으면 회의록을 요청한다}
    hint:
      en: "Rules 1 and 2: `needs_input` must `return` just a sentence, with the word `notes`. The route is then needs-input, and `agent` stays."
      ko: "규칙 1, 2: `needs_input`은 ‘회의록’이라는 말이 들어간 문장 하나만 `return`해야 합니다. 그러면 `route`는 입력 필요가 되고 `agent`는 그대로입니다."
    let: {asked: "{{ [meeting] }}"}
    expect:
      equals: {count: 1, results.0.route: "{{ NEEDS_INPUT }}", results.0.agent: meeting-agent}
      contains:
        results.0.text: "{{ meeting.word }}"
        results.0.answer: &notes {en: [notes, Notes], ko: [회의록]}
        reply: *notes
      not_contains: {reply: "{"}  # a whole outcome, where a sentence was wanted

  - name: {en: The meeting agent is not called, ko: 회의록 에이전트를 호출하지 않는다}
    hint:
      en: "Rule 3: look at the request before the call, not at the agent's 400 after it."
      ko: "규칙 3: 호출한 뒤 400을 보고 판단하지 말고, 호출하기 전에 요청을 확인하세요."
    let: {asked: "{{ [meeting, faq] }}"}
    expect:
      equals: {results.*.route: "{{ [NEEDS_INPUT, AUTO] }}"}
      contains: {results.1.answer: "{{ faq.fact }}"}
      calls: {meeting-agent: 0}

  - name: {en: The other tasks are still answered, ko: 나머지 업무는 그대로 답한다}
    hint:
      en: "Rule 4: only a meeting task needs notes. Look at the task's type."
      ko: "규칙 4: 회의록이 필요한 것은 회의 업무뿐입니다. 업무의 유형을 확인하세요."
    let: {asked: "{{ [ticket, meeting, errand, faq] }}"}
    expect:
      equals: {count: 4, results.*.route: "{{ [AUTO, NEEDS_INPUT, HANDOFF, AUTO] }}"}
      contains: {reply: *notes}
      contains_all: {reply: "{{ [ticket.fact, faq.fact] }}"}

  - name: {en: Empty notes are missing notes, ko: 빈 회의록은 없는 것과 같다}
    hint:
      en: 'Rule 1: the key may be there with "" in it.'
      ko: '규칙 1: 키는 있지만 값이 ""일 수도 있습니다.'
    let: {asked: "{{ [faq, meeting] }}"}
    body: {notes: ""}
    expect:
      equals: {results.*.route: "{{ [AUTO, NEEDS_INPUT] }}"}
      contains: {results.0.answer: "{{ faq.fact }}", results.1.answer: *notes}
      calls: {meeting-agent: 0}

  - name: {en: A title is no substitute for notes, ko: 제목은 회의록을 대신하지 못한다}
    hint:
      en: "Rule 1: every meeting task needs `notes`, whatever else the request has."
      ko: "규칙 1: 요청에 다른 무엇이 있든 회의 업무에는 모두 `notes`가 필요합니다."
    let: {asked: "{{ [meeting, ticket, meeting2] }}"}
    body: {title: "{{ meeting.title }}"}
    expect:
      equals: {results.*.route: "{{ [NEEDS_INPUT, AUTO, NEEDS_INPUT] }}"}
      contains: {results.1.answer: "{{ ticket.fact }}"}
      calls: {meeting-agent: 0}

  - name: {en: The type says what a task needs, ko: 무엇이 필요한지는 유형이 정한다}
    hint:
      en: "Rules 1 and 4: look at the task's type, not at its words. Here the IT task speaks of notes, and the meeting task does not."
      ko: "규칙 1, 4: 업무의 낱말이 아니라 유형을 보세요. 여기서는 IT 업무에 회의록이라는 말이 나오고, 회의록 업무에는 나오지 않습니다."
    let:
      printing: {en: "{{ ticket.id }} is about printing meeting notes; how far along is it?", ko: "회의록 인쇄 문제로 접수한 {{ ticket.id }}는 어디까지 진행됐나요?"}
      agreed: {en: "List who agreed to do what for project {{ meeting.word }}.", ko: "{{ meeting.word }}번 프로젝트에서 누가 무엇을 맡기로 했는지 정리해 주세요."}
    body: {message: "{{ printing }} {{ agreed }}"}
    model:
      tasks: [{type: it, text: "{{ printing }}"}, {type: meeting, text: "{{ agreed }}"}]
    expect:
      equals: {results.*.route: "{{ [AUTO, NEEDS_INPUT] }}"}
      contains: {results.0.answer: "{{ ticket.fact }}"}

  - name: {en: Sent again with notes it is answered, ko: 회의록을 붙여 다시 보내면 답한다}
    hint:
      en: "Rule 4: with notes, even without a title, `needs_input` returns None."
      ko: "규칙 4: 회의록이 있으면 제목이 없어도 `needs_input`은 None을 돌려줍니다."
    let: {asked: "{{ [meeting] }}"}
    model: {actions: "{{ meeting.actions }}"}
    body: null
    steps:
      - body: *body
        expect:
          equals: {results.0.route: "{{ NEEDS_INPUT }}"}
      - body: {<<: *body, notes: "{{ meeting.notes }}"}
        expect:
          equals: {results.0.route: "{{ AUTO }}"}
          contains: {results.0.answer: "{{ meeting.fact }}", results.0.actions: "{{ meeting.fact }}"}
