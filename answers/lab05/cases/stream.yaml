world: shop

defaults:
  model: {tasks: "{{ asked | map(attribute='task') | list }}"}

cases:
  - name: {en: A delegation comes before the answer, ko: 위임이 답변보다 먼저 온다}
    hint: {en: "Rules 1 and 2: one `delegate` with the agent's label, then one `answer`.", ko: "규칙 1, 2: 에이전트 이름을 담은 `delegate` 하나, 그다음 `answer` 하나입니다."}
    let: {asked: "{{ [item] }}"}
    path: /api/chat
    body: &asking {session_id: a, message: "{{ asked | map(attribute='ask') | join(' ') }}"}
    expect:
      equals: {events.*.type: [delegate, answer, done], events.0.agent: "{{ service_label.order }}"}
      contains: {events.0.request: "{{ item.word }}", events.1.text: "{{ item.fact }}"}
      not_contains: {events.1.text: "{{ service_label.handoff }}"}
      calls: {agents: 1}

  - name: {en: The model writes the answer, ko: 답변은 모델이 쓴다}
    hint: {en: "Rule 2: yield the model's text. Only the model writes the last line that is asked for here.", ko: "규칙 2: 모델이 쓴 글을 yield합니다. 여기서 요청한 마지막 줄은 모델만 씁니다."}
    let: {asked: "{{ [item] }}"}
    model: {closing: "{{ sign_off.fact }}"}
    path: /api/chat
    body: {session_id: a, message: "{{ item.ask }} {{ sign_off.ask }}"}
    expect:
      equals: {events.0.type: delegate}
      contains_all: {events.-2.text: ["{{ item.fact }}", "{{ sign_off.fact }}"]}

  - name: {en: Two calls in one turn are both announced and made, ko: 한 번에 온 호출 두 개를 모두 알리고 실행한다}
    hint: {en: "Rule 1: tool_calls is a list, and each call in it needs its own event and its own result.", ko: "규칙 1: tool_calls는 리스트이고, 그 안의 호출마다 이벤트와 결과가 있어야 합니다."}
    let: {asked: "{{ [item, rule] }}"}
    model: {at_once: true}
    path: /api/chat
    body: *asking
    expect:
      equals: {events.*.type: [delegate, delegate, answer, done]}
      contains_all: {events.-2.text: ["{{ item.fact }}", "{{ rule.fact }}"]}

  - name: {en: The model gets all six calls, ko: 모델 호출 여섯 번을 다 쓸 수 있다}
    hint: {en: "Rule 5: an answer in the last of MAX_STEPS calls is still the answer.", ko: "규칙 5: MAX_STEPS번째 호출에서 나온 답도 답변입니다."}
    let: {asked: "{{ [item, rule, item2, rule2, item3] }}"}
    path: /api/chat
    body: *asking
    expect:
      equals: {events.0.type: delegate}
      contains_all: {events.-2.text: ["{{ item.fact }}", "{{ item3.fact }}"]}

  - name: {en: Each delegation has its own agent and request, ko: 위임마다 에이전트와 요청이 따로 있다}
    hint: {en: "Rule 1: the request is the model's question for that agent, not the customer's message.", ko: "규칙 1: request는 고객의 메시지가 아니라 모델이 그 에이전트에게 하는 질문입니다."}
    let: {asked: "{{ [item, rule] }}"}
    path: /api/chat
    body: *asking
    expect:
      equals: {events.*.agent: ["{{ service_label.order }}", "{{ service_label.policy }}", null, null]}
      contains: {events.1.request: "{{ rule.word }}"}
      not_contains: {events.0.request: "{{ rule.word }}"}
      calls:
        order-agent: {each: {not_contains: {question: "{{ rule.word }}"}}}
        policy-agent: {min: 1}
      contains_all: {events.-2.text: ["{{ item.fact }}", "{{ rule.fact }}"]}

  - name: {en: The event leaves before the agent is called, ko: 에이전트를 호출하기 전에 이벤트가 나간다}
    hint: {en: "Rule 1: yield the event, then make the call. In the second step each agent waits for its event.", ko: "규칙 1: 이벤트를 yield한 다음 호출합니다. 둘째 단계에서는 에이전트가 자기 이벤트를 기다립니다."}
    let: {asked: "{{ [item, rule] }}"}
    steps:
      - {path: /api/chat, body: *asking, expect: {equals: {events.0.type: delegate}}}
      - path: /check/chat
        body: {<<: *asking, session_id: b}
        expect:
          equals: {announced_first: true}
          contains_all: {events.-2.text: ["{{ item.fact }}", "{{ rule.fact }}"]}

  - name: {en: A cancellation takes two agents, ko: 취소에는 에이전트 둘이 필요하다}
    hint: {en: "Rules 1 and 2: give each result back to the model, which needs the order's id for its next call.", ko: "규칙 1, 2: 결과를 모델에게 돌려줘야 모델이 그 주문번호로 다음 호출을 합니다."}
    let: {asked: []}
    model: {cancel: "{{ purchase.ware.name }}"}
    path: /api/chat
    body: {session_id: a, message: "{{ purchase.cancel }}"}
    expect:
      equals: {events.-3.agent: "{{ service_label.request }}"}
      contains: {events.-3.request: "{{ purchase.id }}", events.-2.text: A00001}
      calls: {request-agent: {min: 1}}

  - name: {en: A bad call is not announced, ko: 잘못된 호출은 알리지 않는다}
    hint: {en: "Rule 3: read the tool's name and arguments before you yield, and answer a bad call with an error.", ko: "규칙 3: yield하기 전에 도구 이름과 인자를 읽고, 잘못된 호출에는 오류를 결과로 줍니다."}
    let: {asked: "{{ [item] }}"}
    steps:
      - path: /api/chat
        body: *asking
        faults: {model: unknown-tool}
        expect: &recovered
          equals: {events.*.type: [delegate, answer, done]}
          contains: {events.1.text: "{{ item.fact }}"}
      - {path: /api/chat, body: {<<: *asking, session_id: b}, faults: {model: bad-arguments}, expect: *recovered}

  - name: {en: A failed agent does not end the turn, ko: 에이전트가 실패해도 턴은 이어진다}
    hint: {en: "Rule 4: tell the model about the failure, and let it go on.", ko: "규칙 4: 실패를 모델에게 알리고 계속 진행하게 합니다."}
    let: {asked: "{{ [item, rule] }}"}
    steps:
      - path: /api/chat
        body: *asking
        faults: {order-agent: off}
        expect: &went_on
          contains_all: {events.*.agent: ["{{ service_label.order }}", "{{ service_label.policy }}"], events.-2.text: "{{ rule.fact }}"}
      - {path: /api/chat, body: {<<: *asking, session_id: b}, faults: {order-agent: drop}, expect: *went_on}
      - {path: /api/chat, body: {<<: *asking, session_id: c}, faults: {order-agent: not-json}, expect: *went_on}
      - {path: /api/chat, body: {<<: *asking, session_id: d}, faults: {order-agent: no-fields}, expect: *went_on}

  - name: {en: A failed model is a handoff, ko: 모델이 실패하면 담당자를 안내한다}
    hint: {en: "Rule 5: after an error from the model, or no text, the answer is HANDOFF.", ko: "규칙 5: 모델이 오류를 내거나 글을 주지 않으면 답변은 HANDOFF입니다."}
    let: {asked: "{{ [item] }}"}
    steps:
      - path: /api/chat
        body: *asking
        faults: {model: http-500}
        expect: &handed_off
          equals: {events.*.type: [answer, done]}
          contains: {events.0.text: "{{ service_label.handoff }}"}
      - {path: /api/chat, body: {<<: *asking, session_id: b}, faults: {model: null-content}, expect: *handed_off}
      - {path: /api/chat, body: {<<: *asking, session_id: c}, faults: {model: http-429}, expect: *handed_off}

  - name: {en: A model that never finishes is stopped, ko: 끝내지 않는 모델은 멈춘다}
    hint: {en: "Rule 5: at most MAX_STEPS model calls, and then HANDOFF.", ko: "규칙 5: 모델 호출은 MAX_STEPS번까지이고, 그 뒤에는 HANDOFF입니다."}
    let: {asked: "{{ [item] }}"}
    path: /api/chat
    body: *asking
    faults: {model: loop}
    expect:
      contains: {events.0.request: "{{ item.word }}", events.-2.text: "{{ service_label.handoff }}"}
      calls: {model: {max: 6}}

  - name: {en: Nothing crashes after the answer, ko: 답변 뒤에 예외가 나지 않는다}
    hint: {en: "Rules 2 and 5: `return` after each `answer`. The customer cannot see a crash that follows it, but this check can.", ko: "규칙 2, 5: `answer`를 yield한 뒤에는 늘 `return`합니다. 답변 뒤의 예외는 고객에게는 안 보여도 이 검사에는 보입니다."}
    let: {asked: "{{ [item] }}"}
    steps:
      - path: /check/chat
        body: *asking
        expect: {equals: {ended_cleanly: true, events.0.type: delegate}, contains: {events.-2.text: "{{ item.fact }}"}}
      - {path: /check/chat, body: {<<: *asking, session_id: b}, faults: {model: http-500}, expect: &clean {equals: {ended_cleanly: true}}}
      - {path: /check/chat, body: {<<: *asking, session_id: c}, faults: {model: null-content}, expect: *clean}
      - {path: /check/chat, body: {<<: *asking, session_id: d}, faults: {model: loop}, expect: *clean}
