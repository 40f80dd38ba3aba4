webhook: my-trip
world: travel

defaults:
  let:
    ask: "{{ hotel.find }} {{ flight.find }}"
    plan: ["{{ hotel.step }}", "{{ flight.step }}"]
    found: ["{{ flight }}"]
  model: {rules: ["{{ writes }}", "{{ plans }}"]}

cases:
  - name: {en: An agent is off or cut off, ko: 에이전트가 꺼졌거나 연결이 끊긴다}
    hint:
      en: "Rules 1 and 2: try twice, then mark that step `failed`. A cut connection is an exception, not a status."
      ko: "규칙 1, 2: 두 번 시도한 뒤 그 단계만 `failed`로 표시하세요. 연결이 끊기면 상태 코드가 아니라 예외가 옵니다."
    steps:
      - &down
        body: "{{ request }}"
        faults: {hotel-agent: "off"}
        expect:
          equals: {steps.*.status: [failed, done], steps.1.offer: "{{ flight.code }}"}
          calls: {hotel-agent: 2}
      - {<<: *down, faults: {hotel-agent: drop}}

  - name: {en: A 200 that is no answer, ko: 200이지만 답이 아니다}
    hint:
      en: "Rule 1: a page, or JSON without the agent's fields, is a failure too. It is not `sold-out`."
      ko: "규칙 1: 웹 페이지나, 있어야 할 필드가 없는 JSON도 실패입니다. `sold-out`이 아닙니다."
    steps:
      - {<<: *down, faults: {hotel-agent: not-json}}
      - {<<: *down, faults: {hotel-agent: no-fields}}

  - name: {en: A search works the second time, ko: 검색이 두 번째에는 된다}
    hint:
      en: "Rule 2: try a failed search once more. Don't repeat one that worked."
      ko: "규칙 2: 실패한 검색은 한 번 더 시도합니다. 성공한 검색은 반복하지 않습니다."
    body: "{{ request }}"
    faults: {hotel-agent: flaky}
    expect:
      equals: {steps.*.offer: ["{{ hotel.code }}", "{{ flight.code }}"]}
      calls: {hotel-agent: 2, flight-agent: 1}

  - name: {en: A booking is never tried twice, ko: 예약은 다시 시도하지 않는다}
    hint:
      en: "Rule 3: a booking that seems to have failed may have been charged."
      ko: "규칙 3: 실패한 것처럼 보이는 예약도 결제는 됐을 수 있습니다."
    let: {ask: "{{ flight.book }}", plan: ["{{ flight.step }}", "{{ dict(book, after=1) }}"]}
    steps:
      - &unbooked
        body: "{{ request }}"
        faults: {booking-agent: flaky}
        expect:
          equals: {steps.*.status: [done, failed]}
          calls: {booking-agent: 1}
      - {<<: *unbooked, faults: {booking-agent: no-fields}}

  - name: {en: The model is down, ko: 모델이 응답하지 않는다}
    hint:
      en: "Rule 4: catch the client's exception, and answer 502."
      ko: "규칙 4: 클라이언트의 예외를 잡아 502로 답하세요."
    steps:
      - &unplanned
        body: "{{ request }}"
        faults: {model: http-500}
        expect: {status: 502, calls: {agents: 0}}
      - &well
        body: "{{ request }}"
        expect: {equals: {steps.1.offer: "{{ flight.code }}"}}

  - name: {en: The model gives no plan, ko: 모델이 계획을 내놓지 못한다}
    hint:
      en: "Rule 4: the text breaks off, or is null, or the list of steps is empty. Each is a 502."
      ko: "규칙 4: 글이 중간에 끊기거나, null이거나, 단계 목록이 비어 있습니다. 모두 502입니다."
    steps:
      - {<<: *unplanned, faults: {model: truncated}}
      - {<<: *unplanned, faults: {model: null-content}}
      - {<<: *unplanned, faults: {model: no-tasks}}
      - *well
