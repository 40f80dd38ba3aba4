webhook: my-trip
world: travel

defaults:
  body: "{{ request }}"
  model: {rules: ["{{ writes }}", "{{ plans }}"]}

cases:
  - name: {en: A hotel for the night of landing, ko: 도착하는 날 묵을 호텔}
    hint:
      en: "Rule 1: wait for the flight, and ask for a room on its `arrives`. `after` counts from 1."
      ko: "규칙 1: 항공편의 결과를 기다렸다가 그 `arrives` 날짜로 객실을 찾으세요. `after`는 1부터 셉니다."
    let: {ask: "{{ flight.find }} {{ stay.find }}", plan: ["{{ flight.step }}", "{{ stay.step }}"], found: ["{{ flight }}"]}
    expect:
      equals: {steps.*.status: [done, done], steps.1.offer: "{{ stay.code }}"}
      calls: {hotel-agent: {each: "{{ stay.search }}"}}

  - name: {en: The model guesses the night, ko: 모델이 숙박일을 넘겨짚는다}
    hint:
      en: "Rule 1: the flight's `arrives` wins over a date in the plan. The model cannot know when the flight lands."
      ko: "규칙 1: 계획에 날짜가 있어도 항공편의 `arrives`를 씁니다. 언제 도착하는지 모델은 알 수 없습니다."
    let:
      ask: "{{ flight.find }} {{ stay.find }}"
      plan: ["{{ flight.step }}", "{{ dict(stay.step, date=early.date) }}"]
      found: ["{{ flight }}"]
    expect:
      equals: {steps.1.offer: "{{ stay.code }}"}

  - name: {en: Each booking takes its own offer, ko: 예약마다 자기 상품을 쓴다}
    hint:
      en: "Rule 2: book the `offer` of the step that `after` names, which need not be the one just before."
      ko: "규칙 2: `after`가 가리키는 단계의 `offer`를 예약하세요. 바로 앞 단계가 아닐 수도 있습니다."
    let:
      ask: "{{ flight.book }} {{ stay.book }} {{ hotel.find }}"
      plan: ["{{ flight.step }}", "{{ stay.step }}", "{{ hotel.step }}", "{{ dict(book, after=1) }}", "{{ dict(book, after=2) }}"]
      found: ["{{ flight }}"]
    expect:
      equals:
        steps.*.status: [done, done, done, done, done]
        steps.3.reference: "{{ flight.reference }}"
        steps.4.reference: "{{ stay.reference }}"
      calls: {booking-agent: {min: 2, max: 2, each: {equals: {user: "{{ me.id }}"}}}}

  - name: {en: "No flight, so no hotel and no booking", ko: 항공편이 없으면 호텔도 예약도 없다}
    hint:
      en: "Rule 3: a step is `skipped` unless the one that it needs is `done`, and that passes down the chain."
      ko: "규칙 3: 필요한 단계가 `done`이 아니면 `skipped`이고, 그 뒤에 이어진 단계도 마찬가지입니다."
    let:
      ask: "{{ sold_out.find }} {{ stay.book }} {{ flight.find }}"
      plan: ["{{ sold_out.step }}", "{{ dict(stay.step, city=sold_out.city, date=sold_out.date) }}", "{{ dict(book, after=2) }}", "{{ flight.step }}"]
      found: ["{{ flight }}"]
    expect:
      equals: {steps.1.status: skipped, steps.2.status: skipped, steps.3.offer: "{{ flight.code }}"}
      calls: {hotel-agent: 0, booking-agent: 0}

  - name: {en: An after that points nowhere, ko: 가리키는 곳이 없는 after}
    hint:
      en: "Rules 4 and 5: `after` must name an earlier step. Here it is the step itself, a later one, one that does not exist, and null."
      ko: "규칙 4, 5: `after`는 앞선 단계를 가리켜야 합니다. 여기서는 자기 자신, 뒤의 단계, 없는 단계, null입니다."
    let:
      ask: "{{ hotel.book }} {{ flight.book }}"
      plan: ["{{ hotel.step }}", "{{ dict(book, after=2) }}", "{{ dict(book, after=6) }}", "{{ dict(book, after=9) }}", "{{ book }}", "{{ flight.step }}"]
      found: ["{{ hotel }}"]
    expect:
      equals: {steps.*.status: [done, skipped, skipped, skipped, skipped, done]}
      calls: {booking-agent: 0}

  - name: {en: An after that names the wrong type, ko: 엉뚱한 유형을 가리키는 after}
    hint:
      en: "Rule 4: a hotel can only follow a flight, and a booking only a search."
      ko: "규칙 4: 호텔은 항공편 뒤에만, 예약은 검색 뒤에만 올 수 있습니다."
    let:
      ask: "{{ hotel.book }} {{ hotel2.find }}"
      plan: ["{{ hotel.step }}", "{{ dict(hotel2.step, after=1) }}", "{{ dict(book, after=1) }}", "{{ dict(book, after=3) }}"]
      found: ["{{ hotel }}"]
    expect:
      equals: {steps.*.status: [done, skipped, done, skipped]}
      calls: {booking-agent: 1}
