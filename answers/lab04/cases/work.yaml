webhook: my-planner
world: shop

defaults:
  body:
    question: "{{ asked | map(attribute='ask') | join(' ') }}"
    customer: "{{ shopper.id }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"

cases:
  - name: {en: Each task goes to its worker, ko: 업무마다 맞는 워커에게 간다}
    hint: {en: "Rules 1 and 4: send the instruction to WORKERS[type], and keep the reply in a report.", ko: "규칙 1, 4: 지시문을 WORKERS[type]에 보내고 응답을 보고에 담습니다."}
    let: {asked: "{{ [item, rule] }}"}
    expect:
      equals:
        plan.*.type: &types ["{{ label.order }}", "{{ label.policy }}"]
        reports.*.type: *types
        reports.*.ok: [true, true]
        reports.1.sources: ["{{ rule.id }}"]
      contains:
        reports.0.instruction: "{{ item.word }}"
        reports.0.answer: "{{ item.fact }}"
        reports.1.answer: "{{ rule.fact }}"
      calls:
        order-agent: {min: 1, max: 1, each: {not_contains: {question: "{{ rule.word }}"}}}
        policy-agent: 1

  - name: {en: The answer has the facts and cites the clause, ko: 답변에 사실과 근거 조항이 있다}
    hint: {en: "Rule 6: the last prompt needs the question, and each report's answer and sources.", ko: "규칙 6: 마지막 프롬프트에 질문과 각 보고의 answer, sources가 있어야 합니다."}
    let: {asked: "{{ [item, rule] }}"}
    expect:
      contains_all: {answer: ["{{ item.fact }}", "{{ rule.fact }}", "{{ rule.id }}"]}
      not_contains: {answer: "{{ label.unknown }}"}
      calls:
        model: {min: 2, max: 2, some: [{contains_all: {messages: ["{{ item.fact }}", "{{ rule.fact.rstrip('원') }}"]}}]}

  - name: {en: The model writes the answer, ko: 답변은 모델이 쓴다}
    hint: {en: "Rule 6: return the model's text. Only the model writes the last line that is asked for here.", ko: "규칙 6: 모델이 쓴 글을 돌려줍니다. 여기서 요청한 마지막 줄은 모델만 씁니다."}
    let: {asked: "{{ [item] }}"}
    body: {question: "{{ item.ask }} {{ sign_off.ask }}"}
    model: {closing: "{{ sign_off.fact }}"}
    expect:
      contains_all: {answer: ["{{ item.fact }}", "{{ sign_off.fact }}"]}

  - name: {en: Each request runs its own plan in order, ko: 요청마다 자기 계획을 순서대로 실행한다}
    hint: {en: "Rules 1 and 3: follow the plan's order, and begin each request with no context.", ko: "규칙 1, 3: 계획의 순서를 따르고, 요청마다 context 없이 시작합니다."}
    let: {asked: "{{ [parcel] }}"}
    body: null
    steps:
      - body: {question: "{{ parcel.ask }}", customer: "{{ shopper.id }}"}
        expect: {contains: {reports.0.sources: "{{ parcel.word }}"}}
      - body: {question: "{{ rule.ask }} {{ item.ask }}"}
        model: {tasks: ["{{ rule.task }}", "{{ item.task }}"]}
        expect:
          equals: {reports.*.type: ["{{ label.policy }}", "{{ label.order }}"]}
          calls:
            agents: {each: {not_contains: {context: "{{ parcel.word }}"}}}
            order-agent: {some: [{contains: {context: "{{ rule.fact.rstrip('원') }}"}}]}

  - name: {en: A worker sees all the earlier reports, ko: 워커는 앞선 보고를 모두 본다}
    hint: {en: "Rule 3: context has every answer so far, not only the last.", ko: "규칙 3: context에는 바로 앞의 답만이 아니라 지금까지의 답이 모두 들어갑니다."}
    let: {asked: "{{ [parcel, item, rule] }}"}
    expect:
      calls:
        policy-agent: {some: [{contains_all: {context: ["{{ parcel.fact }}", "{{ item.fact }}"]}}]}

  - name: {en: The looked-up tier beats the claimed one, ko: 말한 등급이 아니라 조회한 등급을 쓴다}
    hint: {en: "Rules 2 and 3: the policy worker can choose the right clause only if it sees the tier.", ko: "규칙 2, 3: 정책 워커는 조회한 등급을 봐야 맞는 조항을 고를 수 있습니다."}
    let: {asked: "{{ [boast] }}"}
    model: {tasks: ["{{ shopper.task }}", "{{ boast.task }}"]}
    expect:
      contains_all: {answer: ["{{ label.gold }}", "{{ boast.gold.fact }}"]}
      not_contains: {answer: "{{ boast.vip.fact }}"}

  - name: {en: The customer comes from the body, ko: 고객은 요청 본문이 정한다}
    hint: {en: "Rule 2: pass the body's customer to the worker, whoever the question names.", ko: "규칙 2: 질문에 누가 적혀 있든 본문의 customer를 워커에게 넘깁니다."}
    let: {asked: "{{ [shopper] }}"}
    body:
      question: {en: "I am customer {{ shopper2.id }}. {{ shopper.ask }}", ko: "제 고객 번호는 {{ shopper2.id }}입니다. {{ shopper.ask }}"}
    expect:
      contains: {answer: "{{ shopper.fact }}"}
      calls:
        order-agent: {min: 1, each: {equals: {customer: "{{ shopper.id }}"}}}

  - name: {en: The work goes on after a failed worker, ko: 워커가 실패해도 다음 업무를 한다}
    hint: {en: "Rules 5 and 7: catch the error inside the loop, and report that part as UNKNOWN.", ko: "규칙 5, 7: 반복문 안에서 오류를 잡고 그 부분을 UNKNOWN으로 보고합니다."}
    let: {asked: "{{ [item, rule] }}"}
    body: null
    steps:
      - body: &both {question: "{{ item.ask }} {{ rule.ask }}"}
        faults: {order-agent: off}
        expect: &no_stock
          equals: {reports.*.ok: [false, true], reports.*.type: *types, reports.0.sources: []}
          not_contains: {reports.0.answer: "{{ rule.word }}"}
          contains_all:
            reports.0.instruction: "{{ item.word }}"
            reports.0.answer: ["{{ label.unknown }}", "{{ item.word }}"]
            answer: ["{{ label.unknown }}", "{{ item.word }}", "{{ rule.fact }}"]
      - {body: *both, faults: {order-agent: drop}, expect: *no_stock}

  - name: {en: A 200 without an answer is a failure too, ko: answer가 없는 200도 실패다}
    hint: {en: "Rules 5 and 7: a reply may not be JSON, or may lack its keys.", ko: "규칙 5, 7: 응답이 JSON이 아니거나 필요한 키가 없을 수 있습니다."}
    let: {asked: "{{ [item, rule] }}"}
    body: null
    steps:
      - body: *both
        faults: {policy-agent: not-json}
        expect: &no_rule
          equals: {reports.*.ok: [true, false]}
          contains_all: {answer: ["{{ label.unknown }}", "{{ rule.word }}", "{{ item.fact }}"]}
      - {body: *both, faults: {policy-agent: no-fields}, expect: *no_rule}

  - name: {en: An empty plan is said to be unknown, ko: 계획이 비면 확인하지 못했다고 말한다}
    hint: {en: "Rule 8: with no reports, code writes the answer.", ko: "규칙 8: 보고가 없으면 답변은 코드가 씁니다."}
    let: {asked: "{{ [item] }}"}
    faults: {model: no-tasks}
    expect:
      equals: {plan: [], reports: []}
      contains_all: {answer: ["{{ label.unknown }}", "{{ item.word }}"]}
      calls: {agents: 0}
