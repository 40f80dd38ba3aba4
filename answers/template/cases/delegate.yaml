# The scored cases of `delegate`. Each gives the world its `data`, and may put `faults` on its agent and count the `calls`.
webhook: my-announcer
world: NEW_WORLD

pools:
  event: [«fire drill, film night, blood drive, open day|소방 훈련, 영화 상영회, 헌혈 행사, 공개 강연»]

defaults:
  let:
    room: "{{ number(1000, 9999) }}"
    notice: "«This week: {{ event }}, room {{ room }}.|{{ event }} 안내: {{ room }}호로 오세요.»"
  data:
    rooms: {"{{ event }}": "{{ room }}"}
  model:
    rules:  # the first answers the student's own call, and the other two the agent's
      - when: ["{{ event }}", "{{ room }}"]
        unless: «Look the event up|행사를 조회»
        text: "{{ notice }}"
      - when: "{{ event }}"
        tool: find_room
        arguments: {event: "{{ event }}"}
      - when: «Look the event up|행사를 조회»
        text: "«Room:|방 번호:»"
        results: true
  body: {event: "{{ event }}"}
  expect:
    equals: {route: handoff}
    calls: {room-desk: 1, model: 0}

cases:
  - name: «The desk's answer reaches the writer|안내 데스크의 답이 작성자에게 전달»
    hint: "«Rules 1 and 2: only the desk knows the room.|규칙 1, 2: 장소는 안내 데스크만 압니다.»"
    expect:
      equals: {route: auto, text: "{{ notice }}"}
      calls: {model: 1}

  - name: «No room is booked|예약된 방이 없음»
    hint: "«Rule 3: read `found` before you write.|규칙 3: 쓰기 전에 `found`를 확인하세요.»"
    data:
      rooms: {"{{ event }}": null}

  - name: «The desk is switched off|안내 데스크가 꺼져 있음»
    hint: "«Rule 3: here the desk answers 404.|규칙 3: 이 케이스에서는 안내 데스크가 404로 답합니다.»"
    faults: {room-desk: "off"}

  - name: «The desk cuts the connection|안내 데스크가 연결을 끊음»
    hint: "«Rule 3: a call can also raise an exception.|규칙 3: 호출이 예외를 낼 수도 있습니다.»"
    faults: {room-desk: drop}
