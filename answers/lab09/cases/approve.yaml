webhook: my-trip
world: travel

pools:
  asking:
    body: "{{ request }}"
    expect:
      equals: {steps.*.status: [done, waiting]}
      calls: {booking-agent: 0}
    save: {first: steps.1.approval}
  decision: {user: "{{ boss.id }}", approval: "${first}", approve: true}
  approving:
    webhook: my-approval
    body: "{{ decision }}"
    expect:
      equals: {status: done, reference: "{{ dear.reference }}"}
      calls:
        model: 0
        booking-agent: {min: 1, max: 1, each: {equals: {user: "{{ me.id }}", offer: "{{ dear.code }}"}}}
  too_late:
    webhook: my-approval
    body: "{{ decision }}"
    expect: {status: 404, calls: {booking-agent: 0}}

defaults:
  let: {ask: "{{ dear.book }}", plan: ["{{ dear.step }}", "{{ dict(book, after=1) }}"], found: ["{{ dear }}"]}
  model: {rules: ["{{ writes }}", "{{ plans }}"]}

cases:
  - name: {en: Up to the traveller's own limit, ko: 자기 한도까지는 바로 예약한다}
    hint:
      en: "Rule 1: only a price above the limit waits. Read the staff list for each request, since every case has its own."
      ko: "규칙 1: 한도를 넘는 가격만 보류합니다. 케이스마다 직원 명단이 다르니 요청마다 읽으세요."
    let:
      ask: "{{ dear.book }} {{ just_within.book }}"
      plan: ["{{ dear.step }}", "{{ dict(book, after=1) }}", "{{ just_within.step }}", "{{ dict(book, after=3) }}"]
    steps:
      - body: "{{ request }}"
        expect:
          equals: {steps.*.status: [done, waiting, done, done]}
          calls: {booking-agent: {min: 1, max: 1, each: {equals: {offer: "{{ just_within.code }}"}}}}
      - body: {user: "{{ peer.id }}", message: "{{ ask }}"}
        expect: {equals: {steps.*.status: [done, done, done, done]}}

  - name: {en: "The manager approves, once", ko: 상사의 승인은 한 번만 통한다}
    hint:
      en: "Rules 3 and 5: book what was stored, in the traveller's name. After that the id is unknown."
      ko: "규칙 3, 5: 저장해 둔 상품을 출장자 이름으로 예약합니다. 그 뒤에는 없는 id가 됩니다."
    steps: ["{{ asking }}", "{{ approving }}", "{{ too_late }}"]

  - name: {en: The manager declines, ko: 상사가 반려한다}
    hint:
      en: "Rules 4 and 5: nothing is booked, then or later."
      ko: "규칙 4, 5: 그때도, 나중에도 예약하지 않습니다."
    steps:
      - "{{ asking }}"
      - webhook: my-approval
        body: "{{ dict(decision, approve=false) }}"
        expect: {equals: {status: declined}, calls: {booking-agent: 0}}
      - "{{ too_late }}"

  - name: {en: Nobody else may decide, ko: 다른 사람은 결정할 수 없다}
    hint:
      en: "Rule 2: the traveller and a colleague get 403, and the booking goes on waiting."
      ko: "규칙 2: 출장자 본인과 동료는 403을 받고, 예약은 계속 보류됩니다."
    steps:
      - "{{ asking }}"
      - &stranger
        webhook: my-approval
        body: "{{ dict(decision, user=me.id) }}"
        expect: {status: 403, calls: {booking-agent: 0}}
      - {<<: *stranger, body: "{{ dict(decision, user=peer.id, approve=false) }}"}
      - "{{ approving }}"

  - name: {en: Two bookings wait side by side, ko: 예약 둘이 나란히 기다린다}
    hint:
      en: "Rule 1: each waiting booking needs an id of its own, also across requests."
      ko: "규칙 1: 보류한 예약마다 id가 달라야 합니다. 요청이 달라도 마찬가지입니다."
    steps:
      - "{{ asking }}"
      - body: {user: "{{ me.id }}", message: "{{ dear2.book }}"}
        model:
          rules:
            - "{{ dict(writes, when=dear2.code, text=dear2.told) }}"
            - {when: "{{ [dear2.book] + plans.when[1:] }}", json: {steps: ["{{ dear2.step }}", "{{ dict(book, after=1) }}"]}}
        expect: {equals: {steps.1.status: waiting}}
        save: {second: steps.1.approval}
      - "{{ approving }}"
      - webhook: my-approval
        body: "{{ dict(decision, approval='${second}') }}"
        expect: {equals: {reference: "{{ dear2.reference }}"}}

  - name: {en: An approved booking fails, ko: 승인한 예약이 실패한다}
    hint:
      en: "Rules 3 and 5: say `failed`. The approval is used up, since the booking may have been charged."
      ko: "규칙 3, 5: `failed`로 답하세요. 결제가 됐을 수도 있으므로 그 승인은 다시 쓸 수 없습니다."
    steps:
      - "{{ asking }}"
      - webhook: my-approval
        body: "{{ decision }}"
        faults: {booking-agent: http-500}
        expect: {equals: {status: failed}}
      - "{{ too_late }}"
