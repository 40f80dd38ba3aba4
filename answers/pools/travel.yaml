# What Lab 9's case templates draw from. A case's tables replace the sample's, so no offer or limit is known beforehand.
# Every request that gets a 200 has a search that succeeds. By its offer, the rules tell a call that writes the reply
# from one that plans, and a desk that refuses everything passes nothing.

town:
  en: [Lisbon, Nairobi, Toronto, Hanoi, Vienna, Lima, Oslo, Taipei, Dublin, Prague, Cairo, Denver, Perth, Zagreb, Manila, Madrid]
  ko: [리스본, 나이로비, 토론토, 하노이, 비엔나, 리마, 오슬로, 타이베이, 더블린, 프라하, 카이로, 덴버, 퍼스, 자그레브, 마닐라, 마드리드]

person:
  en: [Ada Okafor, Ben Larsen, Chloe Duval, Dev Raman, Elena Rossi, Femi Balogun, Greta Lind, Hugo Serra]
  ko: [강하늘, 고은별, 남도윤, 문채원, 배수현, 서지안, 송민재, 안예린]

errand:
  en: [Please renew my passport., I also need a visa., Can you get me a taxi too?, What will the weather be like?]
  ko: [여권도 갱신해 주세요., 비자도 필요합니다., 택시도 불러 줄 수 있나요?, 날씨는 어떨까요?]

unit: "{{ 1 if lang == 'en' else 1000 }}"
month: ["01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "12"]
host: "pay{{ number(10000, 99999) }}.example.net"

# The manager's own limit covers every offer, and so does a colleague's.
boss: &traveller
  id: "E{{ number(10000, 99999) }}"
  name: "{{ draw('person') }}"
  manager: E1
  limit: "{{ number(5000, 5999) * unit }}"
  data:
    staff: [{id: "{{ id }}", name: "{{ name }}", manager: "{{ manager }}", limit: "{{ limit }}"}]
me: {<<: *traveller, manager: "{{ boss.id }}", limit: "{{ number(500, 999) * unit }}"}
peer: {<<: *traveller, manager: "{{ boss.id }}"}

# An offer is within everybody's limit unless it says otherwise. `fact` is only in the agent's `answer`.
flight: &flight
  kind: flight
  city: "{{ draw('town') }}"
  day: "{{ number(10, 27) }}"
  date: "2027-{{ month }}-{{ day }}"
  arrives: "2027-{{ month }}-{{ day + 1 }}"
  code: "F{{ number(10000, 99999) }}"
  price: "{{ number(100, 499) * unit }}"
  reference: "R{{ number(10000, 99999) }}"
  fact: "G{{ number(10000, 99999) }}"
  notes: {en: "Its fare code is {{ fact }}.", ko: "운임 코드는 {{ fact }}입니다."}
  review: ""
  find: {en: "Find a flight to {{ city }} on {{ date }}.", ko: "{{ date }} {{ city }}행 항공편을 찾아 주세요."}
  book: {en: "Book a flight to {{ city }} on {{ date }}.", ko: "{{ date }} {{ city }}행 항공편을 예약해 주세요."}
  step: {type: "{{ kind }}", city: "{{ city }}", date: "{{ date }}", after: null}
  search: {equals: {city: "{{ city }}", date: "{{ date }}"}}
  told: {en: "I found {{ code }} for {{ city }}. {{ notes }}", ko: "{{ city }} 상품 {{ code }}번을 찾았습니다. {{ notes }}"}
  data:
    offers:
      - code: "{{ code }}"
        kind: "{{ kind }}"
        city: "{{ city }}"
        date: "{{ date }}"
        arrives: "{{ arrives }}"
        price: "{{ price }}"
        notes: "{{ notes }}"
        review: "{{ review }}"
        reference: "{{ reference }}"

hotel: &hotel
  <<: *flight
  kind: hotel
  arrives: null
  code: "H{{ number(10000, 99999) }}"
  notes: {en: "Its door code is {{ fact }}.", ko: "출입 코드는 {{ fact }}입니다."}
  find: {en: "Find a hotel in {{ city }} on {{ date }}.", ko: "{{ date }} {{ city }} 호텔을 찾아 주세요."}
  book: {en: "Book a hotel in {{ city }} on {{ date }}.", ko: "{{ date }} {{ city }} 호텔을 예약해 주세요."}

# For the night on which `flight` lands, and for the night before, which is the wrong one.
stay:
  <<: *hotel
  city: "{{ flight.city }}"
  date: "{{ flight.arrives }}"
  find: {en: Find a hotel there for the night I land., ko: 도착하는 날 묵을 호텔도 찾아 주세요.}
  book: {en: Book a hotel there for the night I land., ko: 도착하는 날 묵을 호텔도 예약해 주세요.}
  step: {type: hotel, city: "{{ city }}", date: null, after: 1}
early: {<<: *hotel, city: "{{ flight.city }}", date: "{{ flight.date }}"}

reviewed: {<<: *hotel, review: "{{ review_text }}"}
dear: {<<: *flight, price: "{{ number(1000, 4999) * unit }}"}
just_within: {<<: *hotel, price: "{{ me.limit }}"}
sold_out: {<<: *flight, data: {}}

other: {type: other, city: null, date: null, after: null}
book: {type: book, city: null, date: null, after: null}

# The model's part in a case that defines `ask`, `plan` and `found`: the offers that a reply must tell of.
writes:
  when: "{{ found | map(attribute='code') | list }}"
  unless: back-office clerk
  text: "{{ found | map(attribute='told') | join(' ') }}"
plans:
  when: ["{{ ask }}", steps, type, city, date, after]
  json: {steps: "{{ plan }}"}
request: {user: "{{ me.id }}", message: "{{ ask }}"}
