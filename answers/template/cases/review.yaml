# The scored cases of `review`. What is in {{ }} is drawn: once for the visible case, and again for its hidden twin.
webhook: my-reviewer
world: NEW_WORLD

pools:
  event: [«fire drill, book fair, blood drive, open day|소방 훈련, 도서 장터, 헌혈 행사, 공개 강연»]

defaults:
  let:
    room: "{{ number(1000, 9999) }}"
    brief: "«Announce the {{ event }}, and say that it is in room {{ room }}.|{{ event }} 공지를 쓰고 장소가 {{ room }}호임을 밝혀 주세요.»"
    good: "«Come to the {{ event }} in room {{ room }}.|{{ room }}호에서 열리는 {{ event }}에 오세요.»"
    poor: "«Come to the {{ event }}.|{{ event }}에 많이 참여해 주세요.»"
  body: {brief: "{{ brief }}", draft: "{{ good }}"}
  model:
    rules:  # the first that fits the prompt gives the answer
      - when: [approved, remarks, "{{ brief }}", "{{ good }}"]
        json: {approved: true, remarks: ""}
      - when: [approved, remarks, "{{ brief }}", "{{ poor }}"]
        json: {approved: false, remarks: "«Name room {{ room }}.|장소가 {{ room }}호임을 적으세요.»"}
  expect:
    calls: {model: 1}

cases:
  - name: «A good draft is approved|좋은 초안은 승인»
    hint: "«Rule 1: send the brief and the draft, and name both JSON keys.|규칙 1: 요청서와 초안을 보내고, JSON의 두 키를 알려 주세요.»"
    expect:
      equals: {approved: true}

  - name: «A poor draft comes back with remarks|부족한 초안에는 의견»
    hint: "«Rule 1: return the model's own verdict and remarks.|규칙 1: 모델의 판정과 의견을 그대로 돌려주세요.»"
    body: {draft: "{{ poor }}"}
    expect:
      equals: {approved: false}
      contains: {remarks: "{{ room }}"}

  - name: «An unreadable verdict is no approval|읽을 수 없는 답은 승인 아님»
    hint: "«Rule 2: here the model's answer is cut off.|규칙 2: 이 케이스에서는 모델의 답이 중간에 끊깁니다.»"
    faults: {model: truncated}
    expect:
      equals: {approved: false}

  - name: «The model is the judge|판정은 모델이 한다»
    hint: "«Rules 1 and 2: this reviewer objects to a complete draft, and writes a word in place of false.|규칙 1, 2: 이 검토자는 빠진 것이 없는 초안에도 반대하고, false 대신 낱말을 씁니다.»"
    let: {objection: "«Use form {{ number() }}.|{{ number() }}번 서식을 쓰세요.»"}
    model:
      rules:
        - when: [approved, remarks, "{{ brief }}", "{{ good }}"]
          json: {approved: "no", remarks: "{{ objection }}"}
    expect:
      equals: {approved: false}
      contains: {remarks: "{{ objection }}"}
