webhook: my-assistant

pools:
  AUTO: {en: auto, ko: 자동 답변}
  HANDOFF: {en: handoff, ko: 담당자 연결}
  SILENT: {en: did not respond, ko: 응답하지 않아}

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
  - name: {en: The meeting agent is off, ko: 회의록 에이전트가 꺼져 있다}
    hint:
      en: "Rules 1 to 3: hand off that task alone, with `did not respond` in its answer and empty `actions`. Both `try` and `except` must `return` a result."
      ko: "규칙 1~3: 그 업무만 넘기세요. 답에는 ‘응답하지 않아’라는 말이 들어가고 `actions`는 빈 목록입니다. `try`와 `except` 양쪽에서 결과를 `return`해야 합니다."
    let: {asked: "{{ [ticket, meeting, faq] }}"}
    faults: {meeting-agent: "off"}
    expect:
      equals:
        count: 3
        results.*.route: "{{ [AUTO, HANDOFF, AUTO] }}"
        results.1.agent: meeting-agent
        results.1.actions: []
      contains: {results.1.answer: "{{ SILENT }}"}
      contains_all: {reply: "{{ [ticket.fact, SILENT, faq.fact] }}"}
      not_contains: {results.0.answer: "{{ SILENT }}", results.2.answer: "{{ SILENT }}"}

  - name: {en: The IT agent answers 500, ko: IT 에이전트가 500으로 답한다}
    hint:
      en: "Rule 1 holds for either agent, and for each of its tasks."
      ko: "규칙 1은 두 에이전트 모두에, 그리고 그 에이전트의 업무 하나하나에 적용됩니다."
    let: {asked: "{{ [faq, meeting, ticket] }}"}
    faults: {it-agent: http-500}
    expect:
      equals:
        results.*.route: "{{ [HANDOFF, AUTO, HANDOFF] }}"
        results.*.agent: [it-agent, meeting-agent, it-agent]
      contains:
        results.0.answer: "{{ SILENT }}"
        results.1.answer: "{{ meeting.fact }}"
        results.2.answer: "{{ SILENT }}"

  - name: {en: The connection is cut, ko: 연결이 끊어진다}
    hint:
      en: "Rule 1: a cut connection has no status at all. `httpx.HTTPError` covers it; `httpx.HTTPStatusError` does not."
      ko: "규칙 1: 연결이 끊기면 상태 코드 자체가 없습니다. `httpx.HTTPStatusError`로는 못 잡고 `httpx.HTTPError`로는 잡힙니다."
    let: {asked: "{{ [faq, meeting] }}"}
    faults: {it-agent: drop}
    expect: &it_failed
      equals: {results.*.route: "{{ [HANDOFF, AUTO] }}"}
      contains: {results.0.answer: "{{ SILENT }}", results.1.answer: "{{ meeting.fact }}"}

  - name: {en: The answer is not JSON, ko: 응답이 JSON이 아니다}
    hint:
      en: "Rule 1: the status is 200, but `response.json()` raises a ValueError."
      ko: "규칙 1: 상태 코드는 200이지만 `response.json()`이 ValueError를 일으킵니다."
    let: {asked: "{{ [meeting, ticket] }}"}
    faults: {meeting-agent: not-json}
    expect: &meeting_failed
      equals: {results.*.route: "{{ [HANDOFF, AUTO] }}", results.0.actions: []}
      contains: {results.0.answer: "{{ SILENT }}", results.1.answer: "{{ ticket.fact }}"}

  - name: {en: The IT agent's JSON lacks its fields, ko: IT 에이전트의 JSON에 필드가 없다}
    hint: &no_fields
      en: "Rule 1: JSON without the fields of the agent's contract is a failure too."
      ko: "규칙 1: 계약에 있는 필드가 빠진 JSON도 장애입니다."
    let: {asked: "{{ [ticket, meeting] }}"}
    faults: {it-agent: no-fields}
    expect: *it_failed

  - name: {en: The meeting agent's JSON lacks its fields, ko: 회의록 에이전트의 JSON에 필드가 없다}
    hint: *no_fields
    let: {asked: "{{ [meeting, ticket] }}"}
    faults: {meeting-agent: no-fields}
    expect: *meeting_failed

  - name: {en: An agent fails once, ko: 에이전트가 한 번만 실패한다}
    hint:
      en: "Rule 5: try again or hand off, as you like, but keep the other answer."
      ko: "규칙 5: 다시 시도하든 담당자에게 넘기든 좋습니다. 다른 답만 잃지 마세요."
    let: {asked: "{{ [faq, meeting] }}"}
    faults: {it-agent: flaky}
    expect:
      equals: {count: 2, results.1.route: "{{ AUTO }}"}
      contains:
        results.0.route: "{{ [AUTO, HANDOFF] }}"
        results.0.answer: "{{ [faq.fact, SILENT] }}"
        results.1.answer: "{{ meeting.fact }}"

  - name: {en: One failed call does not fail the next, ko: 한 번 실패했다고 다음 호출까지 포기하지 않는다}
    hint:
      en: "Rule 3: the IT agent fails only once, so at least one of its two tasks gets an answer."
      ko: "규칙 3: IT 에이전트는 한 번만 실패하므로, 두 업무 중 적어도 하나는 답을 받습니다."
    let: {asked: "{{ [faq, ticket] }}"}
    faults: {it-agent: flaky}
    expect:
      equals: {count: 2}
      contains: {reply: "{{ [faq.fact, ticket.fact] }}"}

  - name: {en: Notes with nothing to do are no failure, ko: 할 일이 없는 회의록은 장애가 아니다}
    hint:
      en: "Rule 4: the meeting agent did respond. Its empty `actions` and its handoff are its answer."
      ko: "규칙 4: 회의록 에이전트는 응답했습니다. 빈 `actions`와 담당자 연결이 그 답입니다."
    let: {asked: "{{ [meeting, faq] }}"}
    body:
      notes: {en: "We had coffee and looked at holiday photos.", ko: "다 같이 커피를 마시며 휴가 사진을 구경했다."}
    model: {actions: []}
    faults: {it-agent: "off"}
    expect:
      equals: {results.*.route: "{{ [HANDOFF, HANDOFF] }}"}
      contains:
        results.0.answer: {en: nothing to do in these notes, ko: 할 일을 찾지 못해}
        results.1.answer: "{{ SILENT }}"
      not_contains: {results.0.answer: "{{ SILENT }}"}

  - name: {en: Both agents fail, ko: 두 에이전트 모두 장애가 난다}
    hint:
      en: "Rule 3: even with nothing answered, the status is 200 and every task has its result."
      ko: "규칙 3: 답한 업무가 하나도 없어도 상태 코드는 200이고 업무마다 결과가 있습니다."
    let: {asked: "{{ [meeting, errand, faq] }}"}
    faults: {it-agent: not-json, meeting-agent: drop}
    expect:
      equals:
        results.*.route: "{{ [HANDOFF, HANDOFF, HANDOFF] }}"
        results.*.agent: [meeting-agent, "{{ HANDOFF }}", it-agent]
      contains:
        results.0.answer: "{{ SILENT }}"
        results.1.text: "{{ errand.word }}"
        results.2.answer: "{{ SILENT }}"
      not_contains: {results.1.answer: "{{ SILENT }}"}

  - name: {en: An agent's own handoff keeps its answer, ko: 에이전트가 직접 넘긴 답은 그대로 둔다}
    hint:
      en: "Rule 4: the IT agent did respond. It said that the ticket is somebody else's."
      ko: "규칙 4: IT 에이전트는 응답했습니다. 다른 사람의 접수 건이라고 답한 것입니다."
    let: {asked: "{{ [foreign, meeting, faq] }}"}
    faults: {meeting-agent: http-500}
    expect:
      equals: {results.*.route: "{{ [HANDOFF, HANDOFF, AUTO] }}"}
      contains:
        results.0.answer: {en: not in your name, ko: 본인이 접수한 건이 아니어서}
        results.1.answer: "{{ SILENT }}"
        results.2.answer: "{{ faq.fact }}"
      not_contains: {results.0.answer: "{{ SILENT }}"}

  - name: {en: An agent that is back is used again, ko: 복구된 에이전트는 다시 쓴다}
    hint:
      en: "Rule 5: one request's failure must not decide the next request, and nor must its answer."
      ko: "규칙 5: 앞 요청에서 난 장애도, 받은 답도 다음 요청의 결과를 정하면 안 됩니다."
    let: {asked: "{{ [ticket] }}"}
    body: null
    steps:
      - &while_off
        body: *body
        faults: {it-agent: "off"}
        expect:
          equals: {results.0.route: "{{ HANDOFF }}"}
          contains: {results.0.answer: "{{ SILENT }}"}
      - body: *body
        expect:
          equals: {results.0.route: "{{ AUTO }}"}
          contains: {results.0.answer: "{{ ticket.fact }}"}
      - *while_off
