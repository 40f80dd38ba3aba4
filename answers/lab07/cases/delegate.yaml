world: office
webhook: my-orders

defaults:
  let:
    own: {}  # how the chosen supplier behaves in this case
    cards: "{{ [dict(supplier.card, **own), supplier2.card, supplier3.card] }}"
    turn: "{{ number(0, 2) }}"
    addresses: "{{ (['partner-a', 'partner-b', 'partner-c'] * 2)[3 - turn:6 - turn] }}"
    told: "{{ [supplier.ask, 'agent'] + cards | map(attribute='name') | list + cards | map(attribute='description') | list + cards | map(attribute='skill') | list }}"
    unsent: {each: {not_contains: {method: Send}}}
  body: {message: "{{ supplier.ask }}"}
  data:
    partners: "{{ (cards * 2)[turn:turn + 3] }}"
  model:
    rules: [{when: "{{ told }}", json: {agent: "{{ supplier.name }}"}}]

cases:
  - name: {en: The order goes to the agent whose card fits, ko: 카드가 맞는 에이전트에게 주문이 간다}
    hint:
      en: "Rules 1, 3 and 4: the prompt needs every card's name, description and skills. Send the message itself, to one agent."
      ko: "규칙 1, 3, 4: 프롬프트에 모든 카드의 이름, 설명, 스킬이 있어야 합니다. 메시지는 그대로, 한 에이전트에게만 보내세요."
    expect:
      equals: {state: completed, agent: "{{ supplier.name }}"}
      contains: {reply: "{{ supplier.fact }}"}
      calls:
        "{{ addresses[0] }}": {some: [{equals: {params.message.parts.0.text: "{{ supplier.ask }}"}}]}
        "{{ addresses[1] }}": "{{ unsent }}"
        "{{ addresses[2] }}": "{{ unsent }}"

  - name: {en: A slow task is followed to its end, ko: 오래 걸리는 태스크를 끝까지 따라간다}
    hint:
      en: "Rule 3: this task is still working the first few times that you ask. Ask in a loop."
      ko: "규칙 3: 이 태스크는 처음 몇 번 조회할 때까지도 working입니다. 반복문으로 조회하세요."
    let: {own: {polls: 2}}
    expect:
      equals: {state: completed}
      contains: {reply: "{{ supplier.fact }}"}

  - name: {en: The reply has every artifact, ko: 답에 모든 결과물이 들어 있다}
    hint:
      en: "Rule 4: artifacts is a list. Join the text of them all."
      ko: "규칙 4: artifacts는 리스트입니다. 모든 결과물의 글을 이어 붙이세요."
    let:
      own:
        artifacts: ["{{ supplier.card.artifacts[0] }}", {en: "Invoice {{ number() }} follows.", ko: "청구서 {{ number() }}번을 곧 보내 드립니다."}]
    expect:
      contains_all: {reply: "{{ own.artifacts }}"}

  - name: {en: A question goes back to the employee, ko: 질문은 직원에게 돌려준다}
    hint:
      en: "Rule 5: stop waiting at input-required. The question is in status.message."
      ko: "규칙 5: input-required에서는 기다리기를 멈추세요. 질문은 status.message에 있습니다."
    let: {own: {questions: ["{{ question.ask }}"]}}
    expect:
      equals: {state: input-required, agent: "{{ supplier.name }}"}
      contains: {reply: "{{ question.ask }}"}

  - name: {en: Each answer continues the same task, ko: 답할 때마다 같은 태스크가 이어진다}
    hint:
      en: "Rule 6: take the agent and the task_id from the body, and pass the id to send. This agent asks twice."
      ko: "규칙 6: agent와 task_id를 본문에서 꺼내고, 그 id를 send에 넘기세요. 이 에이전트는 두 번 묻습니다."
    let: {own: {questions: ["{{ question.ask }}", "{{ question2.ask }}"]}}
    body: null
    steps:
      - body: {message: "{{ supplier.ask }}"}
        expect: {equals: {state: input-required}}
        save: {id: task_id}
      - body: {message: "{{ question.answer }}", agent: "{{ supplier.name }}", task_id: "${id}"}
        expect:
          equals: {state: input-required, task_id: "${id}"}
          contains: {reply: "{{ question2.ask }}"}
          calls: {model: 0}
      - body: {message: "{{ question2.answer }}", agent: "{{ supplier.name }}", task_id: "${id}"}
        expect:
          equals: {state: completed, agent: "{{ supplier.name }}", task_id: "${id}"}
          contains_all: {reply: ["{{ supplier.fact }}", "{{ question.answer }}", "{{ question2.answer }}"]}

  - name: {en: A failed task is reported and not sent again, ko: 실패한 태스크는 알리고 다시 보내지 않는다}
    hint:
      en: "Rule 7: the reason is in status.message. The artifact that says 'confirmed' was made before the task failed."
      ko: "규칙 7: 이유는 status.message에 있습니다. 확정되었다는 결과물은 태스크가 실패하기 전에 만들어진 것입니다."
    let:
      own: {outcomes: [failed, completed], reason: {en: "Payment {{ number() }} was declined.", ko: "결제 {{ number() }}번이 승인되지 않았습니다."}}
    expect:
      equals: {state: failed, agent: "{{ supplier.name }}"}
      contains: {reply: "{{ own.reason }}"}
      not_contains: {reply: "{{ supplier.fact }}"}

  - name: {en: A rejected task has failed too, ko: 거절된 태스크도 실패다}
    hint:
      en: "Rules 3 and 7: wait only on submitted and working. Every end but completed and input-required is failed."
      ko: "규칙 3, 7: submitted와 working일 때만 기다리세요. completed와 input-required가 아닌 상태는 모두 failed입니다."
    let:
      own: {outcomes: [rejected], reason: {en: "Account {{ number() }} is closed.", ko: "거래 계정 {{ number() }}번은 해지되었습니다."}}
    expect:
      equals: {state: failed}
      contains: {reply: "{{ own.reason }}"}

  - name: {en: With no fitting agent nothing is sent, ko: 맞는 에이전트가 없으면 아무것도 보내지 않는다}
    hint:
      en: "Rule 2: the model says null at first, and then names an agent that is on no card."
      ko: "규칙 2: 모델이 처음에는 null이라고 답하고, 다음에는 어느 카드에도 없는 이름을 말합니다."
    body: null
    steps:
      - body: {message: "{{ supplier4.ask }}"}
        model: {rules: [{when: "{{ [supplier4.ask] + told[1:] }}", json: {agent: null}}]}
        expect: &nobody
          equals: {state: no-agent, agent: null, task_id: null}
          calls: {model: {min: 1}, agents: "{{ unsent }}"}
      - body: {message: "{{ supplier4.ask }}"}
        model:
          rules:
            # A schema that lists the names rules a made-up one out, on a real model too.
            - {when: ["{{ supplier4.ask }}", enum], json: {agent: null}}
            - {when: "{{ supplier4.ask }}", json: {agent: "{{ supplier4.name }}"}}
        expect: *nobody
