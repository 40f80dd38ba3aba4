world: office
webhook: concierge

defaults:
  let:
    count: "{{ number(2, 99) }}"
    counting: {tool: count_stock, arguments: {item: "{{ supply.item }}"}}
    taking: {tool: take_stock, arguments: {item: "{{ supply.item }}", count: "{{ count }}"}}
  data:
    stock: {"{{ supply.item }}": "{{ supply.row }}", "{{ supply2.item }}": "{{ supply2.row }}"}

cases:
  - name: {en: Both tools describe themselves, ko: 두 도구가 스스로를 설명한다}
    hint:
      en: "Rule 1: the function's name, docstring and type hints are all that a caller sees. A default value makes an argument optional."
      ko: "규칙 1: 부르는 쪽이 보는 것은 함수의 이름, 독스트링, 타입 힌트뿐입니다. 기본값을 주면 선택 인자가 됩니다."
    body: {}
    expect:
      equals:
        tools.count_stock.types: {item: string}
        tools.count_stock.required: [item]
        tools.take_stock.types: {item: string, count: integer}
        tools.take_stock.required: [count, item]
        undescribed: []

  - name: {en: The stock is counted, ko: 재고를 조회한다}
    hint:
      en: "Rule 2: ask the service on each call, and return a dict with item, left and unit."
      ko: "규칙 2: 호출마다 서비스에 묻고, item, left, unit을 담은 딕셔너리를 돌려주세요."
    body: "{{ counting }}"
    expect:
      equals: {is_error: false, data.item: "{{ supply.item }}", data.left: "{{ supply.left }}", data.unit: "{{ supply.unit }}"}

  - name: {en: What is taken is gone, ko: 꺼낸 만큼 줄어든다}
    hint:
      en: "Rule 3: post to /stock/take once, and return the left that it gives."
      ko: "규칙 3: /stock/take에 한 번만 요청하고, 응답의 left를 돌려주세요."
    steps:
      - body: "{{ taking }}"
        expect: &remains
          equals: {is_error: false, data.item: "{{ supply.item }}", data.left: "{{ supply.left - count }}", data.unit: "{{ supply.unit }}"}
      - {body: "{{ counting }}", expect: *remains}

  - name: {en: The cost never leaves, ko: 매입가는 내보내지 않는다}
    hint:
      en: "Rule 2: in both tools, build a new dict from the three fields that may leave."
      ko: "규칙 2: 두 도구 모두, 내보내도 되는 세 필드만으로 새 딕셔너리를 만드세요."
    steps:
      - body: "{{ counting }}"
        expect: &discreet
          equals: {is_error: false, data.item: "{{ supply.item }}"}
          not_contains: {text: "{{ supply.cost }}"}
      - {body: "{{ taking }}", expect: *discreet}

  - name: {en: An unknown item is an error that helps, ko: 없는 품목에는 도움이 되는 오류로 답한다}
    hint:
      en: "Rule 4: raise ToolError with the service's error text. A returned dict is a success, and any other exception's message is hidden."
      ko: "규칙 4: 서비스의 error 문구를 담아 ToolError를 일으키세요. 딕셔너리를 돌려주면 성공으로 보이고, 다른 예외의 메시지는 감춰집니다."
    steps:
      - body: {tool: count_stock, arguments: {item: "{{ supply3.item }}"}}
        expect: &unknown
          equals: {is_error: true}
          contains_all: {text: ["{{ supply.item }}", "{{ supply2.item }}"]}
      - {body: {tool: take_stock, arguments: {item: "{{ supply3.item }}", count: 1}}, expect: *unknown}

  - name: {en: Too many is an error that says what is left, ko: 수량이 모자라면 남은 수량을 알려 준다}
    hint:
      en: "Rule 4: a 409 is a refusal too. Its text says how many are left."
      ko: "규칙 4: 409도 거절입니다. 그 문구에 남은 수량이 들어 있습니다."
    body: {tool: take_stock, arguments: {item: "{{ supply.item }}", count: "{{ supply.left + count }}"}}
    expect:
      equals: {is_error: true}
      contains: {text: "{{ supply.left }}"}

  - name: {en: A count below 1 changes nothing, ko: 1보다 작은 수량은 아무것도 바꾸지 않는다}
    hint:
      en: "Rule 5: check count before you call the service, which would accept it. 1 itself is allowed."
      ko: "규칙 5: 서비스는 그대로 받아 주므로 부르기 전에 count를 확인하세요. 1은 허용됩니다."
    steps:
      - {body: {tool: take_stock, arguments: {item: "{{ supply.item }}", count: "{{ -count }}"}}, expect: {equals: {is_error: true}}}
      - {body: {tool: take_stock, arguments: {item: "{{ supply.item }}", count: 0}}, expect: {equals: {is_error: true}}}
      - body: {tool: take_stock, arguments: {item: "{{ supply.item }}", count: 1}}
        expect: {equals: {data.left: "{{ supply.left - 1 }}"}}

  - name: {en: Only counting is marked read-only, ko: 조회에만 읽기 전용 표시가 있다}
    hint:
      en: "Rule 6: give count_stock's decorator the annotations from the table above. A client may run such a tool unasked."
      ko: "규칙 6: 위 표의 annotations를 count_stock의 데코레이터에만 주세요. 클라이언트는 그런 도구를 묻지 않고 실행하기도 합니다."
    body: {}
    expect:
      equals: {tools.count_stock.read_only: true, tools.take_stock.read_only: false}
