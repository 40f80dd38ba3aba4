# One question about one thing: short enough to compare the designs with simulated delays.
webhook: my-shop-router
world: shop

cases:
  - name: {en: One source, ko: 한 곳만 보는 질문}
    body: {question: {en: "What does an exchange cost?", ko: "교환 배송비는 얼마예요?"}}
    expect: {contains: {answer: {en: £8, ko: "6,000"}}}
