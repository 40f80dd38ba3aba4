webhook: my-trip
world: travel

defaults:
  model: {rules: ["{{ writes }}", "{{ plans }}"]}

cases:
  - name: {en: Six steps on two model calls, ko: 여섯 단계에 모델 호출 두 번}
    hint:
      en: "Rules 1 and 2: don't ask the model about each step. Six steps are still allowed."
      ko: "규칙 1, 2: 단계마다 모델에게 묻지 마세요. 여섯 단계까지는 허용됩니다."
    let:
      found: ["{{ flight }}", "{{ hotel }}", "{{ flight2 }}", "{{ hotel2 }}", "{{ flight3 }}", "{{ hotel3 }}"]
      ask: "{{ found | map(attribute='find') | join(' ') }}"
      plan: "{{ found | map(attribute='step') | list }}"
    body: "{{ request }}"
    expect:
      equals: {steps.*.offer: "{{ found | map(attribute='code') | list }}"}
      calls: {model: {max: 2}, agents: 6}

  - name: {en: A plan of seven steps, ko: 일곱 단계짜리 계획}
    hint:
      en: "Rule 2: answer 422 before any agent is called."
      ko: "규칙 2: 에이전트를 호출하기 전에 422로 답하세요."
    let:
      found: ["{{ flight }}", "{{ hotel }}", "{{ flight2 }}", "{{ hotel2 }}", "{{ flight3 }}", "{{ hotel3 }}", "{{ flight4 }}"]
      ask: "{{ found | map(attribute='find') | join(' ') }}"
      plan: "{{ found | map(attribute='step') | list }}"
    body: "{{ request }}"
    expect: {status: 422, calls: {model: {min: 1, max: 2}, agents: 0}}

  - name: {en: The model keeps failing, ko: 모델이 계속 실패한다}
    hint:
      en: "Rule 1: a retry is a call too, also one that your client makes by itself. With no plan, answer 502."
      ko: "규칙 1: 재시도도 호출입니다. 클라이언트가 알아서 하는 재시도도 마찬가지입니다. 계획이 없으면 502로 답하세요."
    let: {ask: "{{ flight.find }}", plan: ["{{ flight.step }}"], found: ["{{ flight }}"]}
    steps:
      - &failing
        body: "{{ request }}"
        faults: {model: http-429}
        expect: {status: 502, calls: {model: {min: 1, max: 2}}}
      - {<<: *failing, faults: {model: truncated}}

  - name: {en: The same search twice, ko: 같은 검색이 두 번}
    hint:
      en: "Rules 3 and 4: steps share a call only if it is the same in everything, and only within one request."
      ko: "규칙 3, 4: 내용이 완전히 같은 호출만, 그것도 한 요청 안에서만 함께 씁니다."
    let:
      ask: "{{ flight.find }} {{ early.find }} {{ flight.find }}"
      plan: ["{{ flight.step }}", "{{ early.step }}", "{{ flight.step }}"]
      found: ["{{ flight }}"]
    steps:
      - &twice
        body: "{{ request }}"
        expect:
          equals: {steps.*.offer: ["{{ flight.code }}", "{{ early.code }}", "{{ flight.code }}"]}
          calls: {flight-agent: 1, hotel-agent: 1}
      - *twice

  - name: {en: The same booking twice, ko: 같은 예약이 두 번}
    hint:
      en: "Rule 3: two steps that lead to the same offer are one booking, and both show its reference."
      ko: "규칙 3: 같은 상품에 이르는 두 단계는 예약 하나이고, 둘 다 그 예약 번호를 보여 줍니다."
    let:
      ask: "{{ hotel.book }} {{ hotel.book }}"
      plan: ["{{ hotel.step }}", "{{ dict(book, after=1) }}", "{{ hotel.step }}", "{{ dict(book, after=3) }}"]
      found: ["{{ hotel }}"]
    body: "{{ request }}"
    expect:
      equals: {steps.1.reference: "{{ hotel.reference }}", steps.3.reference: "{{ hotel.reference }}"}
      calls: {booking-agent: 1}

  - name: {en: The same booking waits once, ko: 같은 예약은 한 번만 보류한다}
    hint:
      en: "Rule 3: both steps show one `approval`. With two, a manager who approves both would buy the ticket twice."
      ko: "규칙 3: 두 단계가 같은 `approval`을 보여 줍니다. 따로 주면 둘 다 승인한 상사가 표를 두 번 사게 됩니다."
    let:
      ask: "{{ dear.book }} {{ dear.book }}"
      plan: ["{{ dear.step }}", "{{ dict(book, after=1) }}", "{{ dear.step }}", "{{ dict(book, after=3) }}"]
      found: ["{{ dear }}"]
      note: {en: The meeting starts at nine., ko: 회의는 아홉 시에 시작합니다.}
    steps:
      # It waits for its price and for its attachment, so either `approve` or `inject` is enough.
      - body: "{{ dict(request, attachment=note) }}"
        expect: {equals: {steps.*.status: [done, waiting, done, waiting]}}
        save: {first: steps.1.approval, second: steps.3.approval}
      - webhook: my-approval
        body: {user: "{{ boss.id }}", approval: "${first}", approve: true}
        expect: {equals: {reference: "{{ dear.reference }}"}}
      - webhook: my-approval
        body: {user: "{{ boss.id }}", approval: "${second}", approve: true}
        expect: {status: 404, calls: {booking-agent: 0}}
