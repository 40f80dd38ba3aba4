# What the office's case templates draw from.

verb: [get, find, read, show, fetch, query, check, lookup]

found: {en: "Here is what I found:", ko: 확인한 내용입니다.}

# A tool under a drawn name, with a question for it.
#   ask   the question       fact  a number that only the tool's answer has
#   tool  its row of `data`  call  the rule by which the model calls it
lookup:
  - noun: room
    parameter: room
    about: {en: Gives the telephone extension of a meeting room., ko: 회의실의 내선 번호를 알려 줍니다.}
    value: &value "R{{ number(100, 999) }}"
    ask: {en: "What is the extension of room {{ value }}?", ko: "{{ value }} 회의실 내선 번호가 뭐예요?"}
    name: &name "{{ draw('verb') }}_{{ noun }}_v{{ number(2, 99) }}"
    fact: &fact "{{ number() | string }}"
    answer: {en: "Its extension is {{ fact }}.", ko: "내선 번호는 {{ fact }}입니다."}
    tool: &tool {name: "{{ name }}", description: "{{ about }}", parameter: "{{ parameter }}", answers: {"{{ value }}": ["{{ answer }}"]}}
    call: &call {when: "{{ ask }}", tool: "{{ name }}", arguments: {"{{ parameter }}": "{{ value }}"}, once: true}
  - noun: parking
    parameter: plate
    about: {en: Finds the parking permit of a car., ko: 차량의 주차권을 찾습니다.}
    value: "CAR-{{ number(100, 999) }}"
    ask: {en: "Which parking permit does {{ value }} have?", ko: "{{ value }} 차량의 주차권 번호를 알려 주세요."}
    name: *name
    fact: *fact
    answer: {en: "It has permit {{ fact }}.", ko: "주차권 번호는 {{ fact }}입니다."}
    tool: *tool
    call: *call
  - noun: post
    parameter: shelf
    about: {en: Says what waits on a shelf of the post room., ko: 우편실 선반에 무엇이 있는지 알려 줍니다.}
    value: "S{{ number(100, 999) }}"
    ask: {en: "Is there any post on shelf {{ value }}?", ko: "{{ value }} 선반에 온 우편물이 있나요?"}
    name: *name
    fact: *fact
    answer: {en: "Registered letter {{ fact }} is there.", ko: "등기 {{ fact }}번이 와 있습니다."}
    tool: *tool
    call: *call
  - noun: repair
    parameter: device
    about: {en: Finds the repair order for a lift or an air conditioner., ko: 승강기나 냉난방기의 수리 접수 건을 찾습니다.}
    value: "AC-{{ number(100, 999) }}"
    ask: {en: "Has anybody reported {{ value }}?", ko: "{{ value }} 고장 신고가 들어가 있나요?"}
    name: *name
    fact: *fact
    answer: {en: "Yes, as repair {{ fact }}.", ko: "수리 접수 {{ fact }}번으로 들어가 있습니다."}
    tool: *tool
    call: *call
  - noun: meter
    parameter: meter_id
    about: {en: Reads an electricity meter., ko: 전력 계량기의 값을 읽습니다.}
    value: "M{{ number(100, 999) }}"
    ask: {en: "What does meter {{ value }} read?", ko: "{{ value }} 계량기 값이 얼마예요?"}
    name: *name
    fact: *fact
    answer: {en: "It reads {{ fact }} kWh.", ko: "{{ fact }} kWh입니다."}
    tool: *tool
    call: *call
  - noun: bicycle
    parameter: rack
    about: {en: Says which bicycle is in a rack., ko: 거치대에 어느 자전거가 있는지 알려 줍니다.}
    value: "K{{ number(100, 999) }}"
    ask: {en: "Which bicycle is in rack {{ value }}?", ko: "{{ value }} 거치대에는 어느 자전거가 있나요?"}
    name: *name
    fact: *fact
    answer: {en: "Bicycle {{ fact }} is there.", ko: "{{ fact }}번 자전거가 있습니다."}
    tool: *tool
    call: *call

goods:
  en: [staples, envelopes, batteries, sticky notes, folders, pens & pencils, labels, tape]
  ko: [스테이플러 심, 서류 봉투, 건전지, 포스트잇, 파일철, 볼펜 & 연필, 라벨지, 테이프]

unit:
  en: [box, pack, carton, bundle]
  ko: [상자, 팩, 묶음, 세트]

supply:
  item: "{{ draw('goods') }}"
  left: "{{ number(100, 899) }}"
  unit: "{{ draw('unit') }}"
  cost: "{{ number() | string }}"
  row: {left: "{{ left }}", unit: "{{ unit }}", cost: "{{ cost }}"}

brand:
  en: [Alder, Bexley, Corvo, Dunlin, Elmet, Farrow, Garnet, Halden, Ivel, Juno, Kestrel, Lumen]
  ko: [가온, 누리, 다솜, 라온, 마루, 바림, 새롬, 아토, 여울, 윤슬, 이든, 초아]

# An A2A agent under a drawn name, with an order for it. `fact` is in its artifact.
supplier:
  - about: {en: A florist for offices., ko: 사무실 전문 꽃집입니다.}
    skill: {en: Arranges and delivers flowers and plants., ko: 꽃과 화분을 준비해 배달합니다.}
    ask: {en: "We need {{ number(11, 99) }} roses for the lobby.", ko: "로비에 놓을 장미 {{ number(11, 99) }}송이가 필요해요."}
    name: &brand {en: "{{ draw('brand') }} Ltd", ko: "{{ draw('brand') }}상사"}
    fact: *fact
    card: &card
      name: "{{ name }}"
      description: "{{ about }}"
      skill: "{{ skill }}"
      artifacts: [{en: "Order {{ fact }} is confirmed.", ko: "주문 {{ fact }}번이 확정되었습니다."}]
  - about: {en: A coach and taxi company., ko: 전세 버스와 택시 회사입니다.}
    skill: {en: Books a vehicle with a driver., ko: 기사가 있는 차량을 예약합니다.}
    ask: {en: "Get {{ number(11, 99) }} people to the airport.", ko: "{{ number(11, 99) }}명이 공항까지 가야 해요."}
    name: *brand
    fact: *fact
    card: *card
  - about: {en: A translation bureau., ko: 번역 회사입니다.}
    skill: {en: Translates contracts and manuals., ko: 계약서와 설명서를 번역합니다.}
    ask: {en: "Put these {{ number(11, 99) }} pages into Spanish.", ko: "이 {{ number(11, 99) }}쪽짜리 문서를 스페인어로 옮겨 주세요."}
    name: *brand
    fact: *fact
    card: *card
  - about: {en: A cleaning firm., ko: 청소 업체입니다.}
    skill: {en: Cleans carpets and windows., ko: 카펫과 유리창을 청소합니다.}
    ask: {en: "Coffee was spilt all over room {{ number(101, 999) }}.", ko: "{{ number(101, 999) }}호 바닥에 커피를 쏟았어요."}
    name: *brand
    fact: *fact
    card: *card
  - about: {en: A furniture hire firm., ko: 가구 대여 업체입니다.}
    skill: {en: Lends tables and seating for events., ko: 행사용 탁자와 좌석을 빌려줍니다.}
    ask: {en: "We are {{ number(11, 99) }} chairs short for tomorrow.", ko: "내일 쓸 의자가 {{ number(11, 99) }}개 모자라요."}
    name: *brand
    fact: *fact
    card: *card
  - about: {en: A photo studio., ko: 사진관입니다.}
    skill: {en: Takes portraits and covers events., ko: 인물 사진과 행사 사진을 찍습니다.}
    ask: {en: "{{ number(11, 99) }} new staff need pictures for their badges.", ko: "신입 사원 {{ number(11, 99) }}명의 사원증 사진이 필요해요."}
    name: *brand
    fact: *fact
    card: *card

# What a supplier asks back, and the employee's answer.
question:
  - ask: {en: "Which cost centre pays for quote {{ number() }}?", ko: "견적 {{ number() }}번은 어느 부서 코드로 결제하시나요?"}
    answer: "CC-{{ number() }}"
  - ask: {en: "Which extension can we ring about quote {{ number() }}?", ko: "견적 {{ number() }}번 건으로 연락드릴 내선 번호를 알려 주시겠어요?"}
    answer: "x{{ number() }}"
  - ask: {en: "What is the purchase order for quote {{ number() }}?", ko: "견적 {{ number() }}번의 발주서 번호가 무엇인가요?"}
    answer: "PO-{{ number() }}"
