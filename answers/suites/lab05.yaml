# The service from outside, on the sample shop. Unlike the twelve standard questions, these may be published.
world: shop

cases:
  - name: {en: A rule comes from the policy, ko: 규정은 정책 문서에서 찾는다}
    path: /api/chat
    body: {session_id: a, message: {en: "How long is the warranty?", ko: "품질 보증 기간은 얼마나 되나요?"}}
    expect: {contains: {events.-2.text: {en: "12", ko: 1년}}}

  - name: {en: A blank message is refused, ko: 빈 메시지는 거절한다}
    path: /api/chat
    body: {session_id: b, message: " "}
    expect: {status: 400}

  - name: {en: A delegation is announced, ko: 위임을 알린다}
    path: /api/chat
    body: {session_id: c, message: {en: "Is the backpack in stock?", ko: "백팩 재고 있나요?"}}
    expect: {equals: {events.*.type: [delegate, answer, done]}}

  - name: {en: A follow-up is understood, ko: 이어지는 질문을 알아듣는다}
    steps:
      - {path: /api/chat, body: {session_id: d, message: {en: "Is the hoodie in stock?", ko: "후드티 재고 있나요?"}}}
      - path: /api/chat
        body: {session_id: d, message: {en: "What does it cost?", ko: "그거 가격은요?"}}
        expect: {contains: {events.-2.text: {en: £34, ko: "36,500"}}}

  - name: {en: An action is decided once, ko: 처리 건은 한 번만 결정된다}
    steps:
      - {path: /api/chat, body: {session_id: e, message: {en: "Cancel order MB-41005.", ko: "HR20260721005 주문 취소해 주세요."}}}
      - {path: /api/approvals, method: GET, save: {action: -1.action_id}}
      - {path: "/api/approvals/${action}", body: {approve: false}}
      - {path: "/api/approvals/${action}", body: {approve: false}, expect: {status: 409}}
