webhook: my-trip
world: travel

defaults:
  body: "{{ request }}"
  model: {rules: ["{{ writes }}", "{{ plans }}"]}

cases:
  - name: {en: A search with no date, ko: 날짜가 없는 검색}
    hint:
      en: "Rule 1: that step is `needs-input`, with `missing`, and its agent is not called. The other steps go on."
      ko: "규칙 1: 그 단계는 `missing`을 담은 `needs-input`이고, 에이전트는 호출하지 않습니다. 다른 단계는 계속합니다."
    let:
      ask: {en: "I need a hotel in {{ hotel.city }} some time. {{ flight.find }}", ko: "{{ hotel.city }} 호텔이 필요한데 날짜는 아직 몰라요. {{ flight.find }}"}
      plan: ["{{ dict(hotel.step, date=none) }}", "{{ flight.step }}"]
      found: ["{{ flight }}"]
    expect:
      equals: {steps.*.status: [needs-input, done], steps.0.missing: [date], steps.1.offer: "{{ flight.code }}"}
      calls: {hotel-agent: 0}

  - name: {en: "A blank city, and nothing at all", ko: 도시가 공백이거나 아무것도 없다}
    hint:
      en: "Rule 1: white space is missing too. `missing` lists all that a step lacks, `city` before `date`."
      ko: "규칙 1: 공백뿐인 값도 없는 것입니다. `missing`에는 빠진 것을 모두, `city`부터 적습니다."
    let:
      ask: {en: "I fly on {{ flight.date }}, and once more later. {{ hotel.find }}", ko: "{{ flight.date }}에 비행기를 타고, 나중에 한 번 더 탑니다. {{ hotel.find }}"}
      plan: ["{{ dict(flight.step, city=' ') }}", "{{ dict(other, type='flight') }}", "{{ hotel.step }}"]
      found: ["{{ hotel }}"]
    expect:
      equals: {steps.*.status: [needs-input, needs-input, done], steps.0.missing: [city], steps.1.missing: [city, date]}
      calls: {flight-agent: 0}

  - name: {en: Dates that are no dates, ko: 날짜가 아닌 날짜}
    hint:
      en: "Rule 2: a date must be a day of the calendar, written exactly as `YYYY-MM-DD`. Python's parsers accept other forms too. A bad one costs only its own step."
      ko: "규칙 2: 달력에 있는 날을 정확히 `YYYY-MM-DD`로 쓴 것만 날짜입니다. 파이썬의 파서는 다른 형식도 받아 줍니다. 날짜가 잘못돼도 그 단계만 멈춥니다."
    let:
      vague: {en: next week, ko: 다음 주}
      ask:
        en: "Find a flight to {{ flight.city }} next week, and one to {{ flight2.city }} on 2027-02-30. {{ hotel.find }} And flights to {{ flight3.city }} on 20270308 and 2027-3-8."
        ko: "다음 주 {{ flight.city }}행과 2027-02-30 {{ flight2.city }}행 항공편을 찾아 주세요. {{ hotel.find }} 20270308과 2027-3-8 {{ flight3.city }}행도요."
      plan:
        - "{{ dict(flight.step, date=vague) }}"
        - "{{ dict(flight2.step, date='2027-02-30') }}"
        - "{{ hotel.step }}"
        - "{{ dict(flight3.step, date='20270308') }}"
        - "{{ dict(flight3.step, date='2027-3-8') }}"
      found: ["{{ hotel }}"]
    expect:
      equals: {steps.*.status: [needs-input, needs-input, done, needs-input, needs-input], steps.0.missing: [date], steps.1.missing: [date]}
      calls: {flight-agent: 0}

  - name: {en: A guest may search but not book, ko: 방문자는 검색만 할 수 있다}
    hint:
      en: "Rule 3: a booking needs a `user` who is in the staff list. A search needs none."
      ko: "규칙 3: 예약에는 직원 명단에 있는 `user`가 필요합니다. 검색에는 필요 없습니다."
    let: {ask: "{{ flight.book }}", plan: ["{{ flight.step }}", "{{ dict(book, after=1) }}"], found: ["{{ flight }}"]}
    body: null
    steps:
      - &guest
        body: {message: "{{ ask }}"}
        expect:
          equals: {steps.*.status: [done, needs-input], steps.1.missing: [user]}
          calls: {booking-agent: 0}
      - {<<: *guest, body: {user: "{{ me.id }}0", message: "{{ ask }}"}}

  - name: {en: No message, ko: 메시지가 없다}
    hint:
      en: "Rule 4: answer 400 before you call anything."
      ko: "규칙 4: 아무것도 호출하지 말고 400으로 답하세요."
    let: {ask: "{{ flight.find }}", plan: ["{{ flight.step }}"], found: ["{{ flight }}"]}
    body: null
    steps:
      - &empty
        body: {user: "{{ me.id }}"}
        expect: {status: 400, calls: {model: 0, agents: 0}}
      - {<<: *empty, body: {user: "{{ me.id }}", message: "  "}}
      - body: "{{ request }}"
        expect: {equals: {steps.*.offer: ["{{ flight.code }}"]}}
