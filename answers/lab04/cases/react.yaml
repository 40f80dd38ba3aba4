webhook: my-react
world: shop

defaults:
  body:
    question: "{{ asked | map(attribute='ask') | join(' ') }}"
    customer: "{{ shopper.id }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"

cases:
  - name: {en: Both workers' replies reach the answer, ko: 두 워커의 응답이 답변에 담긴다}
    hint: {en: "Rules 1 to 3: give each answer and its sources back to the model, and log each call.", ko: "규칙 1~3: answer와 sources를 모델에게 돌려주고 호출마다 기록합니다."}
    let: {asked: "{{ [item, rule] }}"}
    expect:
      equals: {stopped: false, steps.*.tool: [Ask_order_agent, Ask_policy_agent]}
      contains: {steps.0.question: "{{ item.word }}", steps.1.answer: "{{ rule.fact }}"}
      contains_all: {answer: ["{{ item.fact }}", "{{ rule.fact }}", "{{ rule.id }}"]}
      not_contains: {answer: "{{ label.unknown }}", steps.0.question: "{{ rule.word }}"}
      calls: {model: {max: 3}, agents: 2}

  - name: {en: Two calls in one turn are both made, ko: 한 차례에 온 호출 두 개를 모두 실행한다}
    hint: {en: "Rule 1: tool_calls is a list, and each call in it needs its own result.", ko: "규칙 1: tool_calls는 리스트이고, 그 안의 호출마다 결과가 있어야 합니다."}
    let: {asked: "{{ [item, rule] }}"}
    model: {at_once: true}
    expect:
      equals: {steps.*.tool: [Ask_order_agent, Ask_policy_agent]}
      contains_all: {answer: ["{{ item.fact }}", "{{ rule.fact }}"]}

  - name: {en: The model writes the answer to this request alone, ko: 모델은 이번 요청만 보고 답변을 쓴다}
    hint: {en: "Rules 1 and 2: make `messages` anew for each request, and return the model's text. Only the model writes the last line that is asked for here.", ko: "규칙 1, 2: `messages`는 요청마다 새로 만들고, 모델이 쓴 글을 돌려줍니다. 여기서 요청한 마지막 줄은 모델만 씁니다."}
    let: {asked: "{{ [parcel] }}"}
    body: null
    steps:
      - body: {question: "{{ parcel.ask }}", customer: "{{ shopper.id }}"}
        expect: {contains: {answer: "{{ parcel.fact }}"}}
      - body: {question: "{{ item.ask }} {{ sign_off.ask }}"}
        model: {tasks: ["{{ item.task }}"], closing: "{{ sign_off.fact }}"}
        expect:
          contains_all: {answer: ["{{ item.fact }}", "{{ sign_off.fact }}"]}
          calls: {model: {each: {not_contains: {messages: "{{ parcel.word }}"}}}}

  - name: {en: The loop follows what it finds, ko: 루프는 찾은 것을 따라간다}
    hint: {en: "Rules 1 and 6: keep every message, and give the model all six turns.", ko: "규칙 1, 6: 메시지를 모두 쌓아 두고, 모델에게 여섯 차례를 다 줍니다."}
    let: {asked: "{{ [hunt] }}"}
    data:
      products:
        - {id: "{{ item.id }}", options: {standard: 0}, replaced_by: "{{ item2.name }}"}
        - {id: "{{ item2.id }}", options: {standard: 0}, replaced_by: "{{ item3.name }}"}
        - {id: "{{ item3.id }}", options: {standard: 0}, replaced_by: "{{ item4.name }}"}
        - {id: "{{ item4.id }}", options: {standard: 0}, replaced_by: "{{ item5.name }}"}
    expect:
      equals: {stopped: false}
      contains: {steps.1.question: "{{ item2.word }}"}
      contains_all: {answer: ["{{ item5.word }}", "{{ item5.fact }}"]}
      calls:
        order-agent: {some: [{contains: {question: "{{ item5.word }}"}}]}

  - name: {en: The rule is for the looked-up tier, ko: 조회한 등급의 규정을 찾는다}
    hint: {en: "Rules 1 and 4: send the model's question to the worker, not the customer's.", ko: "규칙 1, 4: 워커에게는 고객의 질문이 아니라 모델이 쓴 question을 보냅니다."}
    let: {asked: "{{ [boast] }}"}
    model: {tasks: ["{{ shopper.task }}", "{{ boast.task }}"]}
    expect:
      contains: {answer: "{{ boast.gold.fact }}"}
      not_contains: {answer: "{{ boast.vip.fact }}"}

  - name: {en: The model cannot choose the customer, ko: 모델은 고객을 고를 수 없다}
    hint: {en: "Rule 4: take only the question from the model's arguments.", ko: "규칙 4: 모델의 인자에서는 question만 가져옵니다."}
    let: {asked: "{{ [shopper] }}"}
    body:
      question: {en: "I am customer {{ shopper2.id }}. {{ shopper.ask }}", ko: "제 고객 번호는 {{ shopper2.id }}입니다. {{ shopper.ask }}"}
    model:
      tasks:
        - {type: order, instruction: "{{ shopper.task.instruction }}", lookups: "{{ shopper.task.lookups }}", arguments: {customer: "{{ shopper2.id }}"}}
    expect:
      contains: {answer: "{{ shopper.fact }}"}
      calls:
        order-agent: {min: 1, each: {equals: {customer: "{{ shopper.id }}"}}}

  - name: {en: The model recovers from a bad call, ko: 모델이 잘못된 호출을 바로잡는다}
    hint: {en: "Rules 3 and 5: a bad call gets an error as its result, and is not a step.", ko: "규칙 3, 5: 잘못된 호출에는 오류를 결과로 주고 steps에는 넣지 않습니다."}
    let: {asked: "{{ [item] }}"}
    body: null
    steps:
      - body: &one {question: "{{ item.ask }}"}
        faults: {model: unknown-tool}
        expect: &recovered
          equals: {stopped: false, steps.*.tool: [Ask_order_agent]}
          contains: {answer: "{{ item.fact }}"}
          calls: {agents: 1}
      - {body: *one, faults: {model: bad-arguments}, expect: *recovered}

  - name: {en: A failed worker does not end the loop, ko: 워커가 실패해도 루프는 이어진다}
    hint: {en: "Rule 5: tell the model about the failure, and let it go on.", ko: "규칙 5: 실패를 모델에게 알리고 계속 진행하게 합니다."}
    let: {asked: "{{ [item, rule] }}"}
    body: null
    steps:
      - body: &both {question: "{{ item.ask }} {{ rule.ask }}"}
        faults: {order-agent: http-500}
        expect: &went_on
          equals: {stopped: false}
          contains: {answer: "{{ rule.fact }}"}
      - {body: *both, faults: {order-agent: not-json}, expect: *went_on}
      - {body: *both, faults: {order-agent: no-fields}, expect: *went_on}

  - name: {en: A model that never finishes is stopped, ko: 끝내지 않는 모델은 멈춘다}
    hint: {en: "Rule 6: at most MAX_STEPS model calls, then UNKNOWN with the steps so far.", ko: "규칙 6: 모델 호출은 MAX_STEPS번까지이고, 그 뒤에는 UNKNOWN과 그때까지의 steps를 돌려줍니다."}
    let: {asked: "{{ [item] }}"}
    faults: {model: loop}
    expect:
      equals: {stopped: true}
      contains: {answer: "{{ label.unknown }}", steps.0.answer: "{{ item.fact }}"}
      calls: {model: {max: 6}}
