# What the scorecard times. In the first, three steps form a chain; in the second, one search is slower than the other.
webhook: my-trip
world: travel

cases:
  - name: {en: "Sydney: a hotel that waits for a flight", ko: "시드니: 항공편을 기다리는 호텔"}
    body:
      user: E201
      message: {en: "Book a flight to Sydney on 2027-03-08, and a hotel for the night I land.", ko: 2027-03-08 시드니행 항공편과 도착하는 날 묵을 호텔을 예약해 주세요.}
    expect:
      equals: {steps.*.status: [done, done, done, done]}
      contains_all: {steps: [F310, H409, R7310, R7409]}

  - name: {en: "Osaka: two searches that wait for nothing", ko: "오사카: 서로 상관없는 검색 둘"}
    body:
      user: E201
      message: {en: Book a flight to Osaka on 2027-04-12. Also look for a hotel in Osaka on 2027-04-12., ko: 2027-04-12 오사카행 항공편을 예약해 주세요. 2027-04-12 오사카 호텔도 알아봐 주세요.}
    expect:
      equals: {steps.*.status: [done, done, done]}
      contains_all: {steps: [F520, H612, R7520]}
