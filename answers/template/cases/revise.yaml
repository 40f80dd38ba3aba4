# The scored cases of `revise`. What is in {{ }} is drawn: once for the visible case, and again for its hidden twin.
webhook: my-writer
world: NEW_WORLD

pools:
  event: [«fire drill, book fair, blood drive, open day|소방 훈련, 도서 장터, 헌혈 행사, 공개 강연»]

defaults:
  let:
    room: "{{ number(1000, 9999) }}"
    phone: "{{ number(1000, 9999) }}"
    brief: "«Announce the {{ event }} in room {{ room }}; questions to extension {{ phone }}.|{{ event }} 공지를 써 주세요. 장소는 {{ room }}호, 문의는 내선 {{ phone }}번입니다.»"
    draft1: "«Come to the {{ event }}.|{{ event }}에 많이 참여해 주세요.»"
    remarks1: "«Room {{ room }} is missing.|장소인 {{ room }}호가 빠졌습니다.»"
    draft2: "«Join us in room {{ room }} for the {{ event }}.|{{ room }}호에서 열리는 {{ event }}에 오세요.»"
    remarks2: "«Extension {{ phone }} is missing.|내선 {{ phone }}번이 빠졌습니다.»"
    draft3: "«This week: {{ event }}, room {{ room }}. Call {{ phone }}.|{{ event }} 안내: 장소 {{ room }}호, 문의 {{ phone }}번.»"
  model:
    rules:  # the first that fits the prompt gives the answer, so the latest draft comes first
      - when: [approved, remarks, "{{ draft3 }}"]
        json: {approved: "{{ enough == 3 }}", remarks: «Make it friendlier.|더 친근하게 쓰세요.»}
      - when: ["{{ brief }}", "{{ draft2 }}", "{{ remarks2 }}"]
        text: "{{ draft3 }}"
      - when: [approved, remarks, "{{ draft2 }}"]
        json: {approved: "{{ enough == 2 }}", remarks: "{{ remarks2 }}"}
      - when: ["{{ brief }}", "{{ draft1 }}", "{{ remarks1 }}"]
        text: "{{ draft2 }}"
      - when: [approved, remarks, "{{ draft1 }}"]
        json: {approved: "{{ enough == 1 }}", remarks: "{{ remarks1 }}"}
      - when: "{{ brief }}"
        unless: ["{{ draft1 }}", "{{ draft2 }}", "{{ draft3 }}"]
        text: "{{ draft1 }}"
  body: {brief: "{{ brief }}"}

cases:
  - name: «An approved draft is not rewritten|승인된 초안은 그대로»
    hint: "«Rule 1: stop at the first approval. It needs a working review.|규칙 1: 승인되면 바로 멈추세요. review가 먼저 동작해야 합니다.»"
    let: {enough: 1}  # the draft that this case's reviewer approves
    expect:
      equals: {approved: true, reviews: 1}
      contains: {text: "{{ draft1 }}"}
      calls: {model: 2}

  - name: «The remarks reach the writer|의견이 작성자에게 전달»
    hint: "«Rule 2: send the brief, the latest draft and the remarks.|규칙 2: 요청서, 가장 최근 초안, 의견을 함께 보내세요.»"
    let: {enough: 2}
    expect:
      equals: {approved: true, reviews: 2}
      contains: {text: "{{ draft2 }}"}
      calls: {model: 4}

  - name: «The loop stops without an approval|승인이 없어도 멈춤»
    hint: "«Rule 3: three drafts and three reviews, and then the last draft as it is.|규칙 3: 세 번 쓰고 세 번 검토한 뒤 마지막 초안을 그대로 돌려주세요.»"
    let: {enough: 0}
    expect:
      equals: {approved: false, reviews: 3}
      contains: {text: "{{ draft3 }}"}
      calls: {model: 6}
