world: shop

defaults:
  model: {}

cases:
  - name: {en: A double click refunds once, ko: 더블클릭에도 환불은 한 번이다}
    hint: {en: "Rules 1 and 4: the first approval cancels the order, and the second gets 409.", ko: "규칙 1, 4: 첫 승인은 주문을 취소하고, 두 번째는 409입니다."}
    steps:
      - &approve
        path: "{{ waiting.path }}"
        body: {approve: true}
        expect: {equals: {action_id: "{{ waiting.id }}", order_id: "{{ waiting.order.id }}", status: "{{ service_label.approved }}"}}
      - &approve_late {path: "{{ waiting.path }}", body: {approve: true}, expect: {status: 409}}
      - &one_refund {path: /shop/refunds, method: GET, expect: {equals: {refunds.*.order_id: ["{{ waiting.order.id }}"]}}}

  - name: {en: A decision is about its own action, ko: 결정은 그 처리 건에만 적용된다}
    hint: {en: "Rule 1: cancel the order of this action, and give the whole action.", ko: "규칙 1: 이 처리 건의 주문을 취소하고, 처리 건 전체를 돌려줍니다."}
    steps:
      - path: "{{ waiting.path }}"
        body: {approve: true}
        expect: {equals: {type: "{{ service_label.cancel }}", order_id: "{{ waiting.order.id }}"}}
      - {path: "{{ waiting.path }}", body: {approve: true}, expect: {status: 409}}
      - {path: "{{ waiting2.path }}", body: {approve: true}}
      - {path: /shop/refunds, method: GET, expect: {equals: {refunds.*.order_id: ["{{ waiting.order.id }}", "{{ waiting2.order.id }}"]}}}

  - name: {en: A rejection is final, ko: 반려는 뒤집히지 않는다}
    hint: {en: "Rules 2 and 4: a rejection cancels nothing, and nor does an approval after it.", ko: "규칙 2, 4: 반려는 주문을 취소하지 않고, 그 뒤의 승인도 마찬가지입니다."}
    steps:
      - &reject
        path: "{{ waiting.path }}"
        body: {approve: false}
        expect: {equals: {action_id: "{{ waiting.id }}", status: "{{ service_label.rejected }}"}}
      - *approve_late
      - {path: "{{ waiting.order.lookup }}", method: GET, expect: {equals: {orders.0.status: "{{ service_label.paid }}"}}}

  - name: {en: An approval is final, ko: 승인은 뒤집히지 않는다}
    hint: {en: "Rule 4: a late rejection gets 409, and the record stays as it is.", ko: "규칙 4: 뒤늦은 반려는 409이고 기록은 그대로입니다."}
    steps:
      - *approve
      - {path: "{{ waiting.path }}", body: {approve: false}, expect: {status: 409}}
      - {path: /api/actions, method: GET, expect: {equals: {"*.status": ["{{ service_label.approved }}"]}}}

  - name: {en: An unknown id is 404, ko: 없는 처리번호는 404다}
    hint: {en: "Rule 3: look at the status of the shop's response before you use its body.", ko: "규칙 3: 쇼핑몰 응답의 본문을 쓰기 전에 상태 코드를 봅니다."}
    steps:
      - {path: "/api/approvals/A{{ number(90000, 99999) }}", body: {approve: true}, expect: {status: 404}}
      - {path: "/api/approvals/A{{ number(90000, 99999) }}", body: {approve: false}, expect: {status: 404}}
      - *approve

  - name: {en: Two approvals race, ko: 승인 두 개가 경쟁한다}
    hint: {en: "Rule 5: test and change the status in one call, and cancel only if that call succeeds.", ko: "규칙 5: 상태의 확인과 변경을 호출 하나로 하고, 그 호출이 성공했을 때만 취소합니다."}
    steps:
      - path: /check/race
        body: {action_id: "{{ waiting.id }}", approve: [true, true]}
        expect: {equals: {statuses: [200, 409], refunds: 1, action.status: "{{ service_label.approved }}"}}
      - *one_refund

  - name: {en: An approval races a rejection, ko: 승인과 반려가 경쟁한다}
    hint: {en: "Rule 5: a rejection must win the action too.", ko: "규칙 5: 반려도 같은 방법으로 상태를 차지해야 합니다."}
    steps:
      - path: /check/race
        body: {action_id: "{{ waiting.id }}", approve: [true, false]}
        expect: {equals: {statuses: [200, 409]}}
      - path: /check/race
        body: {action_id: "{{ waiting2.id }}", approve: [false, false]}
        expect: {equals: {statuses: [200, 409], action.status: "{{ service_label.rejected }}"}}

  - name: {en: The order was shipped meanwhile, ko: 그사이 주문이 출고됐다}
    hint: {en: "Rule 6: when the shop refuses, answer 422 and leave the action pending.", ko: "규칙 6: 쇼핑몰이 거절하면 422로 답하고 처리 건은 승인대기로 둡니다."}
    data:
      orders: [{id: "{{ waiting.order.id }}", status: "{{ service_label.shipped }}"}]
    steps:
      - {path: "{{ waiting.path }}", body: {approve: true}, expect: {status: 422}}
      - {path: /api/approvals, method: GET, expect: {equals: {"*.action_id": ["{{ waiting.id }}"]}}}
      - *reject

  - name: {en: The customer is told what was recorded, ko: 고객은 기록된 대로 안내받는다}
    hint: {en: "Rules 2 and 4: the chat reads the record, so the first decision must stay in it.", ko: "규칙 2, 4: 상담은 기록을 읽어 답하므로 첫 결정이 기록에 남아 있어야 합니다."}
    steps:
      - {path: /api/chat, body: {session_id: a, message: "{{ purchase.cancel }}"}, model: {cancel: "{{ purchase.ware.name }}"}}
      - {path: /api/approvals, method: GET, expect: {equals: {"*.order_id": ["{{ purchase.id }}"]}}, save: {action: 0.action_id}}
      - {path: "/api/approvals/${action}", body: {approve: false}}
      - {path: "/api/approvals/${action}", body: {approve: true}, expect: {status: 409}}
      - path: /api/chat
        body: {session_id: a, message: {en: "Has my request been decided?", ko: "요청한 건은 결정됐나요?"}}
        model: {progress: true}
        expect: {contains: {events.-2.text: "{{ service_label.rejected }}"}}
