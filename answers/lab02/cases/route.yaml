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
  - name: {en: An IT task gets the IT agent's answer, ko: IT 업무에는 IT 에이전트의 답이 담긴다}
    hint:
      en: "Rules 1 and 5: call it-agent, and copy its route and answer. `index` counts from 1. This request has no title and no notes."
      ko: "규칙 1, 5: it-agent를 부르고 route와 answer를 그대로 옮기세요. `index`는 1부터 셉니다. 이 요청에는 title과 notes가 없습니다."
    let: {asked: "{{ [faq] }}"}
    body: {title: null, notes: null}
    expect:
      equals:
        count: 1
        results.*.index: [1]
        results.0.type: it
        results.0.agent: it-agent
        results.0.route: &auto {en: auto, ko: 자동 답변}
      contains:
        results.0.text: "{{ faq.word }}"
        results.0.answer: "{{ faq.fact }}"
        reply: "{{ faq.fact }}"
      calls: {it-agent: {min: 1}, meeting-agent: 0}

  - name: {en: Each IT task is asked on its own, ko: IT 업무는 하나씩 따로 묻는다}
    hint:
      en: "Rule 1: the question is the task's text, not the whole message, and the user is the body's."
      ko: "규칙 1: question은 메시지 전체가 아니라 그 업무의 text이고, user는 본문의 값입니다."
    let: {asked: "{{ [ticket, faq] }}"}
    expect:
      contains:
        results.0.answer: "{{ ticket.fact }}"
        results.1.answer: "{{ faq.fact }}"
      not_contains: {results.0.answer: "{{ faq.fact }}", results.1.answer: "{{ ticket.fact }}"}
      calls:
        it-agent:
          each: {equals: {user: "{{ person }}"}}
          some:
            - {contains: {question: "{{ faq.word }}"}, not_contains: {question: "{{ ticket.id }}"}}
        meeting-agent: 0

  - name: {en: A meeting answer has every action, ko: 회의 업무의 답에는 할 일이 모두 들어 있다}
    hint:
      en: "Rule 2: send the body's title and notes, keep actions, and write each owner, task and due into answer."
      ko: "규칙 2: 본문의 title과 notes를 보내고, actions는 그대로 두고, answer에는 owner, task, due를 모두 쓰세요."
    let: {asked: "{{ [meeting] }}"}
    expect:
      equals:
        count: 1
        results.0.type: meeting
        results.0.agent: meeting-agent
        results.0.route: *auto
        results.0.actions.*.owner: ["{{ meeting.first.owner }}", "{{ meeting.second.owner }}"]
        results.0.actions.*.due: ["{{ meeting.first.due }}", "{{ meeting.second.due }}"]
      contains:
        results.0.actions.1.task: "{{ meeting.second.fact }}"
      contains_all:
        results.0.answer:
          - "{{ meeting.first.owner }}"
          - "{{ meeting.first.fact }}"
          - "{{ meeting.first.due }}"
          - "{{ meeting.second.owner }}"
          - "{{ meeting.second.fact }}"
          - "{{ meeting.second.due }}"
      calls:
        meeting-agent:
          min: 1
          each: {equals: {title: "{{ meeting.title }}", notes: "{{ meeting.notes }}"}}
        it-agent: 0

  - name: {en: Notes with nothing to do keep their summary and route, ko: 할 일이 없는 회의록도 요약과 route를 그대로 전한다}
    hint:
      en: "Rules 2 and 4: the answer has the agent's summary even when actions is empty, and the route is the agent's."
      ko: "규칙 2, 4: actions가 비어 있어도 answer에는 summary가 들어가고, route는 에이전트가 준 값입니다."
    let: {asked: "{{ [meeting, faq] }}"}
    body:
      notes: {en: "We had coffee and looked at holiday photos.", ko: "다 같이 커피를 마시며 휴가 사진을 구경했다."}
    model: {actions: []}
    expect:
      equals:
        results.*.route: [&handoff {en: handoff, ko: 담당자 연결}, *auto]
        results.0.agent: meeting-agent
        results.0.actions: []
      contains:
        # The agent's code writes this summary, so it is the same on any model.
        results.0.answer: {en: nothing to do in these notes, ko: 할 일을 찾지 못해}
        results.1.answer: "{{ faq.fact }}"

  - name: {en: The IT agent's handoff stays a handoff, ko: IT 에이전트가 넘긴 업무는 넘긴 것으로 남는다}
    hint:
      en: "Rules 1, 4 and 6: status 200 does not mean solved. Copy the agent's route and answer, into reply too; agent still names who was asked."
      ko: "규칙 1, 4, 6: 상태 200이 해결됐다는 뜻은 아닙니다. route와 answer는 에이전트의 것을 옮겨 reply에도 담고, agent에는 물어본 에이전트를 적습니다."
    let: {asked: "{{ [puzzle, faq, foreign] }}"}
    expect:
      equals:
        results.*.route: [*handoff, *auto, *handoff]
        results.*.agent: [it-agent, it-agent, it-agent]
      contains:
        results.1.answer: "{{ faq.fact }}"
        results.2.answer: {en: not in your name, ko: 본인이 접수한 건이 아니어서}
      not_contains: {reply: "{{ foreign.fact }}"}
      quotes: {reply: results.*.answer}

  - name: {en: Other tasks call no agent, ko: other 업무는 에이전트를 부르지 않는다}
    hint:
      en: "Rules 3 and 6: for other, both agent and route are HANDOFF, and nothing is called. Its answer is in reply like any other."
      ko: "규칙 3, 6: other 업무는 agent와 route가 모두 HANDOFF이고, 아무것도 부르지 않습니다. 그 answer도 reply에 들어갑니다."
    let: {asked: "{{ [errand, errand2] }}"}
    expect:
      equals:
        count: 2
        results.*.type: [other, other]
        results.*.agent: [*handoff, *handoff]
        results.*.route: [*handoff, *handoff]
      contains:
        results.0.text: "{{ errand.word }}"
        results.1.text: "{{ errand2.word }}"
      quotes: {reply: results.*.answer}
      calls: {agents: 0}

  - name: {en: Four tasks keep their order and all reach the reply, ko: 업무 네 개가 순서를 지키고 모두 reply에 담긴다}
    hint:
      en: "Rules 5 and 6: one result a task, in the request's order, numbered from 1; reply joins every answer."
      ko: "규칙 5, 6: 업무마다 결과 하나를 요청 순서대로 놓고 1부터 번호를 매깁니다. reply에는 모든 answer를 이어 붙입니다."
    let: {asked: "{{ [ticket, meeting, errand, faq] }}"}
    expect:
      equals:
        count: 4
        results.*.index: [1, 2, 3, 4]
        results.*.type: [it, meeting, other, it]
        results.*.agent: [it-agent, meeting-agent, *handoff, it-agent]
      contains:
        results.0.answer: "{{ ticket.fact }}"
        results.1.text: "{{ meeting.word }}"
        results.3.answer: "{{ faq.fact }}"
      contains_all:
        reply: ["{{ ticket.fact }}", "{{ meeting.first.fact }}", "{{ meeting.second.fact }}", "{{ faq.fact }}"]

  - name: {en: A request is answered and an empty one refused, ko: 요청에는 답하고 빈 요청은 거절한다}
    hint:
      en: "Rule 7: an empty message is a 400 before any call. The first request is an ordinary one."
      ko: "규칙 7: 빈 메시지에는 아무것도 부르기 전에 400으로 답합니다. 첫 번째 요청은 평범한 요청입니다."
    let: {asked: "{{ [ticket] }}"}
    body: null
    steps:
      - body: *body
        expect:
          contains: {reply: "{{ ticket.fact }}"}
      - body: {message: "", user: "{{ person }}"}
        expect:
          status: 400
          equals: {error: message is required}
          calls: {model: 0, agents: 0}
