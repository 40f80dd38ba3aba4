# On the sample suppliers, so that they also run on a real model.
world: office
webhook: my-orders

cases:
  - name: {en: Lunch, ko: 점심 주문}
    body: {message: {en: "Sandwiches for twelve, please.", ko: 샌드위치 12인분 주문해 주세요.}}
    expect:
      equals: {state: completed}
      contains: {reply: K-204}

  - name: {en: Posters, ko: 포스터 주문}
    body: {message: {en: Print 20 posters., ko: 포스터 20장을 인쇄해 주세요.}}
    expect:
      equals: {state: input-required, agent: {en: Inkwell, ko: 먹빛 인쇄}}

  - name: {en: A parcel, ko: 소포 배송}
    body: {message: {en: Take this parcel to our lawyer., ko: 이 소포를 법무법인에 보내 주세요.}}
    expect:
      equals: {state: failed, agent: {en: Swift Couriers, ko: 번개 퀵}}

  - name: {en: Nobody does that, ko: 맡을 곳이 없는 일}
    body: {message: {en: Tune the piano in the lobby., ko: 로비의 피아노를 조율해 주세요.}}
    expect:
      equals: {state: no-agent}
