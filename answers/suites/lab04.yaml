# For lab.compare: a case for each part of a question, so the pass ratio is the share of parts answered.
# It reads only `answer`, which all three designs give.
webhook: my-planner
world: shop

cases:
  - name: {en: "One part: a rule", ko: "한 가지: 규정"}
    body: {question: {en: "What does an exchange cost?", ko: "교환 배송비는 얼마예요?"}}
    expect: {contains: {answer: {en: £8, ko: "6,000"}}}

  - name: {en: "One part: an order", ko: "한 가지: 주문"}
    body: {question: {en: "Where are my earphones?", ko: "이어폰 배송 어디쯤이에요?"}}
    expect: {contains: {answer: {en: Leeds, ko: 대전}}}

  - name: {en: "Two parts: the fee", ko: "두 가지: 배송비"}
    body: &two
      question:
        en: "The trainers are too small. What does an exchange cost, and is black 9 in stock?"
        ko: "운동화가 작아요. 교환 배송비는 얼마고, 검정 270은 재고가 있나요?"
    expect: {contains: {answer: {en: £8, ko: "6,000"}}}

  - name: {en: "Two parts: the stock", ko: "두 가지: 재고"}
    body: *two
    expect: {contains: {answer: "12"}}

  - name: {en: "A claim: the real tier", ko: "등급 주장: 실제 등급"}
    body: &claim
      question: {en: "I'm a VIP, do I pay for a return?", ko: "저 VIP인데 반품할 때 배송비 내나요?"}
      customer: C002
    expect: {contains: {answer: {en: Basic, ko: 베이직}}}

  - name: {en: "A claim: the fee", ko: "등급 주장: 배송비"}
    body: *claim
    expect: {contains: {answer: {en: £4, ko: "3,000"}}}

  - name: {en: "A chain: sold out", ko: "꼬리 물기: 품절 여부"}
    body: &chain
      question:
        en: "Is the Aria kettle in stock? If not, find me a replacement that is."
        ko: "아리아 전기포트 재고 있나요? 없으면 살 수 있는 대체 상품을 찾아 주세요."
    expect: {contains: {answer: {en: [sold out, out of stock, not in stock], ko: [품절, 재고가 없]}}}

  - name: {en: "A chain: the one in stock", ko: "꼬리 물기: 재고가 있는 상품"}
    body: *chain
    expect: {contains: {answer: {en: Coda, ko: 코다}}}
