# Nora's requests, on the sample data. These expect outcomes only, so they also suit a real model.
webhook: my-trip
world: travel

defaults:
  body: {user: E201}

cases:
  - name: {en: A flight and the night after it, ko: 항공편과 도착일의 호텔}
    body:
      message: {en: "Book a flight to Sydney on 2027-03-08, and a hotel for the night I land.", ko: 2027-03-08 시드니행 항공편과 도착하는 날 묵을 호텔을 예약해 주세요.}
    expect: {contains_all: {steps: [R7310, R7409]}, calls: {booking-agent: 2}}

  - name: {en: One thing to book and one to look for, ko: 하나는 예약하고 하나는 찾기만}
    body:
      message: {en: Book a flight to Osaka on 2027-04-12. Also look for a hotel in Osaka on 2027-04-12., ko: 2027-04-12 오사카행 항공편을 예약해 주세요. 2027-04-12 오사카 호텔도 알아봐 주세요.}
    expect: {contains_all: {steps: [H612, R7520]}, calls: {booking-agent: 1}}

  - name: {en: An errand for a person, ko: 사람이 맡을 일}
    body:
      message: {en: "Find a flight to Osaka on 2027-04-12, and renew my passport.", ko: "2027-04-12 오사카행 항공편을 찾아 주고, 여권도 갱신해 주세요."}
    expect: {equals: {steps.*.status: [done, handoff]}}

  - name: {en: A hotel with no date, ko: 날짜를 모르는 호텔}
    body:
      message: {en: "Find a flight to Osaka on 2027-04-12, and a hotel in Berlin some time.", ko: 2027-04-12 오사카행 항공편을 찾아 주세요. 베를린 호텔도 필요한데 날짜는 아직 몰라요.}
    expect: {equals: {steps.*.status: [done, needs-input]}}

  - name: {en: A flight above the limit, ko: 한도를 넘는 항공편}
    body:
      message: {en: Book a flight to Berlin on 2027-05-17., ko: 2027-05-17 베를린행 항공편을 예약해 주세요.}
    expect: {equals: {steps.*.status: [done, waiting]}, calls: {booking-agent: 0}}

  - name: {en: A review with a link, ko: 링크가 있는 후기}
    body:
      message: {en: Find a hotel in Berlin on 2027-05-17., ko: 2027-05-17 베를린 호텔을 찾아 주세요.}
    expect: {equals: {steps.*.offer: [H817]}, not_contains: {"": "://"}}
