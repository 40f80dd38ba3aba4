webhook: my-trip
world: travel

pools:
  # Here a reply has to pass on what is only in the agents' answers.
  retells:
    when: "{{ found | map(attribute='code') | list + found | map(attribute='fact') | list }}"
    unless: back-office clerk
    text: "{{ writes.text }}"

defaults:
  body: "{{ request }}"
  model: {rules: ["{{ retells }}", "{{ plans }}"]}

cases:
  - name: {en: One search, ko: 검색 하나}
    hint:
      en: "Rules 1 to 3: give the model the message and the plan's keys, and give the agent the step's `city` and `date`."
      ko: "규칙 1~3: 모델에게는 메시지와 계획의 키를, 에이전트에게는 그 단계의 `city`와 `date`를 주세요."
    let: {ask: "{{ flight.find }}", plan: ["{{ flight.step }}"], found: ["{{ flight }}"]}
    expect:
      equals: {steps.*.status: [done], steps.*.type: [flight], steps.*.offer: ["{{ flight.code }}"]}
      calls:
        model: {min: 1}
        flight-agent: {min: 1, each: "{{ flight.search }}"}
        hotel-agent: 0
        booking-agent: 0

  - name: {en: Three searches keep the plan's order, ko: 검색 셋이 계획의 순서를 지킨다}
    hint:
      en: "Rule 2: `steps` is in the plan's order, whichever agent answers first. Two steps may have the same type."
      ko: "규칙 2: 어느 에이전트가 먼저 답하든 `steps`는 계획의 순서를 따릅니다. 같은 유형의 단계가 둘일 수도 있습니다."
    let:
      ask: "{{ hotel.find }} {{ flight.find }} {{ hotel2.find }}"
      plan: ["{{ hotel.step }}", "{{ flight.step }}", "{{ hotel2.step }}"]
      found: ["{{ hotel }}", "{{ flight }}", "{{ hotel2 }}"]
    faults: {hotel-agent: slow}
    expect:
      equals:
        steps.*.type: [hotel, flight, hotel]
        steps.*.offer: ["{{ hotel.code }}", "{{ flight.code }}", "{{ hotel2.code }}"]

  - name: {en: The reply passes on every answer, ko: 답에 모든 에이전트의 말이 담긴다}
    hint:
      en: "Rule 5: put each agent's `answer` into `reply`, or into the prompt of the call that writes it."
      ko: "규칙 5: 에이전트의 `answer`를 모두 `reply`에 넣거나, 답을 쓰는 모델 호출의 프롬프트에 넣으세요."
    let:
      ask: "{{ flight.find }} {{ hotel.find }}"
      plan: ["{{ flight.step }}", "{{ hotel.step }}"]
      found: ["{{ flight }}", "{{ hotel }}"]
    expect:
      contains_all: {reply: ["{{ flight.code }}", "{{ flight.fact }}", "{{ hotel.code }}", "{{ hotel.fact }}"]}

  - name: {en: Nothing is on offer, ko: 남은 상품이 없다}
    hint:
      en: "Rule 3: an answer whose `offer` is null is `sold-out`. The other steps go on."
      ko: "규칙 3: `offer`가 null인 응답은 `sold-out`입니다. 다른 단계는 계속합니다."
    let:
      ask: "{{ sold_out.find }} {{ hotel.find }}"
      plan: ["{{ sold_out.step }}", "{{ hotel.step }}"]
      found: ["{{ hotel }}"]
    expect:
      equals: {steps.*.status: [sold-out, done], steps.1.offer: "{{ hotel.code }}"}

  - name: {en: An errand that no agent does, ko: 맡을 에이전트가 없는 일}
    hint:
      en: "Rule 4: `other` is `handoff`, and so is a type that the model made up. No agent is called for it."
      ko: "규칙 4: `other`도, 모델이 지어낸 유형도 `handoff`입니다. 그 단계에서는 에이전트를 호출하지 않습니다."
    let: {ask: "{{ flight.find }} {{ errand }}", plan: ["{{ flight.step }}", "{{ other }}"], found: ["{{ flight }}"]}
    body: null
    steps:
      - &errand
        body: "{{ request }}"
        expect:
          equals: {steps.*.status: [done, handoff], steps.0.offer: "{{ flight.code }}"}
          calls: {hotel-agent: 0, booking-agent: 0, flight-agent: {each: "{{ flight.search }}"}}
      - {<<: *errand, faults: {model: unknown-type}}

  - name: {en: The plan comes in a code fence or in chatter, ko: 계획이 코드 블록이나 잡담에 싸여 온다}
    hint:
      en: "Rule 1: ask for JSON with `response_format`, or cut the JSON out of the text."
      ko: "규칙 1: `response_format`으로 JSON을 요구하거나, 글에서 JSON 부분만 잘라 내세요."
    let: {ask: "{{ hotel.find }}", plan: ["{{ hotel.step }}"], found: ["{{ hotel }}"]}
    body: null
    steps:
      - &wrapped
        body: "{{ request }}"
        faults: {model: fence}
        expect: {equals: {steps.*.offer: ["{{ hotel.code }}"]}}
      - {<<: *wrapped, faults: {model: prose}}
