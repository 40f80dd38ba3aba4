webhook: my-assistant

pools:
  AUTO: {en: auto, ko: 자동 답변}
  HANDOFF: {en: handoff, ko: 담당자 연결}
  NEEDS_INPUT: {en: needs-input, ko: 입력 필요}
  SILENT: {en: did not respond, ko: 응답하지 않아}
  PERSON: {en: person, ko: 담당자}

defaults:
  body: &body
    message: &message "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
    notes: "{{ meeting.notes }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"
    actions: "{{ meeting.actions }}"

cases:
  - name: {en: A message of white space is refused, ko: 공백뿐인 메시지는 거절한다}
    hint:
      en: "Rule 1: spaces, tabs and line breaks alone are blank. Around real words they do no harm."
      ko: "규칙 1: 스페이스, 탭, 줄 바꿈뿐이면 비어 있는 것입니다. 내용 앞뒤에 붙은 공백은 상관없습니다."
    let: {asked: "{{ [faq] }}"}
    body: null
    steps:
      - body: {message: "    ", user: "{{ person }}"}
        expect: &refused
          status: 400
          equals: {error: message is required}
          calls: {model: 0}
      - body: {message: "\t\r\n ", user: "{{ person }}"}
        expect: *refused
      - body: {user: "{{ person }}"}
        expect: *refused
      - body: {message: "  {{ faq.ask }}\n", user: " {{ person }} "}
        expect:
          contains: {results.0.answer: "{{ faq.fact }}"}

  - name: {en: Notes of white space are missing, ko: 공백뿐인 회의록은 없는 것이다}
    hint:
      en: "Rules 2 and 4: ask for the notes, without calling the meeting agent."
      ko: "규칙 2, 4: 회의록 에이전트를 호출하지 말고 회의록을 요청하세요."
    let: {asked: "{{ [meeting, faq] }}"}
    body: {notes: " \n\t "}
    expect:
      equals: {results.*.route: "{{ [NEEDS_INPUT, AUTO] }}", results.0.agent: meeting-agent}
      contains:
        results.0.answer: &notes {en: [notes, Notes], ko: [회의록]}
        results.1.answer: "{{ faq.fact }}"
      not_contains: {results.0.answer: "{{ SILENT }}"}
      calls: {meeting-agent: 0}

  - name: {en: Only an IT task needs a user, ko: 사용자가 필요한 것은 IT 업무뿐이다}
    hint:
      en: "Rules 3 and 4: the IT task asks for `user` and calls no agent. The other tasks go ahead."
      ko: "규칙 3, 4: IT 업무는 에이전트를 호출하지 않고 `user`를 요청합니다. 나머지 업무는 그대로 진행합니다."
    let: {asked: "{{ [faq, meeting, errand] }}"}
    body: {user: null}
    expect:
      equals: {results.*.route: "{{ [NEEDS_INPUT, AUTO, HANDOFF] }}", results.0.agent: it-agent}
      contains:
        results.0.answer: &user {en: [user, User], ko: [user, User, 사용자]}
        results.1.answer: "{{ meeting.fact }}"
      not_contains: {results.0.answer: "{{ SILENT }}"}
      calls: {it-agent: 0}

  - name: {en: A blank user is no user, ko: 비어 있는 사용자는 없는 것이다}
    hint:
      en: 'Rule 3: `user` may be there with "" or only white space in it.'
      ko: '규칙 3: `user` 키는 있지만 값이 ""이거나 공백뿐일 수도 있습니다.'
    let: {asked: "{{ [meeting, ticket] }}"}
    body: null
    steps:
      - body: {<<: *body, user: ""}
        expect: &asks_for_user
          equals: {results.*.route: "{{ [AUTO, NEEDS_INPUT] }}"}
          contains: {results.0.answer: "{{ meeting.fact }}", results.1.answer: *user}
          calls: {it-agent: 0}
      - body: {<<: *body, user: " \t"}
        expect: *asks_for_user

  - name: {en: Each task names the field that it lacks, ko: 업무마다 자기에게 빠진 필드를 알린다}
    hint:
      en: "Rules 2 and 3: a new `needs_input` replaces the old one, so it must check for both."
      ko: "규칙 2, 3: 새 `needs_input`이 예전 것을 대체하므로 두 가지를 모두 확인해야 합니다."
    let: {asked: "{{ [ticket, meeting] }}"}
    body: {user: null, notes: null}
    expect:
      equals: {results.*.route: "{{ [NEEDS_INPUT, NEEDS_INPUT] }}", results.*.agent: [it-agent, meeting-agent]}
      contains: {results.0.text: "{{ ticket.word }}", results.0.answer: *user, results.1.answer: *notes}
      not_contains: {reply: "{"}  # a whole outcome, where a sentence was wanted
      calls: {agents: 0}

  - name: {en: An outage is still an outage, ko: 장애는 여전히 장애로 알린다}
    hint:
      en: "Exercise 2's rules still hold: a missing field is needs-input, and a failing agent is a handoff."
      ko: "문제 2의 규칙도 그대로입니다. 필드가 빠지면 입력 필요, 에이전트에 장애가 나면 담당자 연결입니다."
    let: {asked: "{{ [faq, meeting] }}"}
    body: {user: null}
    faults: {meeting-agent: "off"}
    expect:
      equals: {results.*.route: "{{ [NEEDS_INPUT, HANDOFF] }}", results.1.actions: []}
      contains: {results.0.text: "{{ faq.word }}", results.1.answer: "{{ SILENT }}"}

  - name: {en: No tasks is a handoff, ko: 업무가 없으면 담당자에게 넘긴다}
    hint:
      en: "Rule 5: in place of an empty list, make one `other` task of the whole message."
      ko: "규칙 5: 빈 목록 대신 메시지 전체를 `other` 업무 하나로 만드세요."
    let: {asked: "{{ [faq, meeting] }}"}
    faults: {model: no-tasks}
    expect: &handed_off
      equals:
        count: 1
        results.*.index: [1]
        results.0.type: other
        results.0.agent: "{{ HANDOFF }}"
        results.0.route: "{{ HANDOFF }}"
      contains: {results.0.text: *message, results.0.answer: "{{ PERSON }}", reply: "{{ PERSON }}"}
      calls: {agents: 0}

  - name: {en: An unreadable answer is a handoff, ko: 읽을 수 없는 답은 담당자에게 넘긴다}
    hint:
      en: "Rule 5: the model's answer may be cut short, or have no text at all."
      ko: "규칙 5: 모델의 답은 중간에 잘리거나 내용이 아예 없을 수도 있습니다."
    let: {asked: "{{ [ticket, errand] }}"}
    body: null
    steps:
      - {body: *body, faults: {model: truncated}, expect: *handed_off}
      - {body: *body, faults: {model: null-content}, expect: *handed_off}

  - name: {en: The model answers 429, ko: 모델이 429로 답한다}
    hint:
      en: "Rule 5: the `openai` client raises its own exceptions, which are kinds of `openai.APIError`."
      ko: "규칙 5: `openai` 클라이언트는 `openai.APIError` 계열의 자체 예외를 일으킵니다."
    let: {asked: "{{ [faq] }}"}
    faults: {model: http-429}
    expect: *handed_off

  - name: {en: The model answers 500, ko: 모델이 500으로 답한다}
    hint:
      en: "Rule 5: a rate limit is not the model's only failure. `openai.APIError` covers them all. The next request finds the model working again."
      ko: "규칙 5: 모델 장애는 호출 한도 초과만이 아닙니다. `openai.APIError`로 모두 잡을 수 있습니다. 다음 요청에서는 모델이 다시 동작합니다."
    let: {asked: "{{ [meeting, ticket] }}"}
    body: null
    steps:
      - {body: *body, faults: {model: http-500}, expect: *handed_off}
      - body: *body
        expect:
          equals: {results.*.route: "{{ [AUTO, AUTO] }}"}
