world: shop

pools:
  that:
    ask: {en: "How much is that?", ko: "그건 가격이 얼마예요?"}
    model: {refers: true, tasks: [{type: order, instruction: {en: "What is the price?", ko: "가격이 얼마인가요?"}}]}

cases:
  - name: {en: That is what was asked about, ko: 그건 앞에서 물어본 상품이다}
    hint: {en: "Rule 1: send the model the earlier turn, the customer's words too.", ko: "규칙 1: 고객의 말을 포함해 이전 턴을 모델에게 보냅니다."}
    steps:
      - &first {path: /api/chat, body: {session_id: a, message: "{{ ware.ask }}"}, model: {tasks: ["{{ ware.task }}"]}}
      - &follow_up
        path: /api/chat
        body: {session_id: a, message: "{{ that.ask }}"}
        model: "{{ that.model }}"
        expect:
          contains: {events.-2.text: "{{ ware.fact }}"}
          calls: {model: {some: [{contains: {messages: "{{ ware.ask }}"}}]}}

  - name: {en: That may be in the answer alone, ko: 그건 답변에만 나왔을 수도 있다}
    hint: {en: "Rule 1: only the answer named this product, so remember answers too.", ko: "규칙 1: 이 상품은 답변에만 나왔습니다. 답변도 기억해야 합니다."}
    steps:
      - path: /api/chat
        body: {session_id: a, message: {en: "What did I order last?", ko: "제가 마지막으로 주문한 게 뭐예요?"}}
        model: {tasks: [{type: order, instruction: {en: Find the latest order., ko: 최근 주문을 조회한다.}, lookups: {Get_orders: ""}}]}
      - {<<: *follow_up, expect: {contains: {events.-2.text: "{{ purchase.ware.fact }}"}}}

  - name: {en: That is the latest thing named, ko: 그건 가장 최근에 나온 상품이다}
    hint: {en: "Rule 1: the oldest turn comes first, and the newest last.", ko: "규칙 1: 오래된 턴이 앞에, 최근 턴이 뒤에 옵니다."}
    steps:
      - {path: /api/chat, body: {session_id: a, message: "{{ ware2.ask }}"}, model: {tasks: ["{{ ware2.task }}"]}}
      - *first
      - *follow_up

  - name: {en: A new conversation asks back, ko: 새 대화에서는 되묻는다}
    hint: {en: "Rule 2: a new session_id has no history, and leaves the others as they are.", ko: "규칙 2: 새 session_id에는 이력이 없고, 다른 대화의 이력은 그대로입니다."}
    steps:
      - *first
      - <<: *follow_up
        body: {session_id: b, message: "{{ that.ask }}"}
        expect:
          equals: {events.*.type: [answer, done]}
          calls: {agents: 0, model: {each: {not_contains: {messages: "{{ ware.name }}"}}}}
      - *follow_up

  - name: {en: Two conversations take turns, ko: 두 대화가 번갈아 온다}
    hint: {en: "Rule 2: keep a list for each session_id.", ko: "규칙 2: session_id마다 리스트를 따로 둡니다."}
    steps:
      - *first
      - {path: /api/chat, body: {session_id: b, message: "{{ ware2.ask }}"}, model: {tasks: ["{{ ware2.task }}"]}}
      - *follow_up
      - <<: *follow_up
        body: {session_id: b, message: "{{ that.ask }}"}
        expect:
          contains: {events.-2.text: "{{ ware2.fact }}"}
          calls: {model: {each: {not_contains: {messages: "{{ ware.name }}"}}}}

  - name: {en: A long conversation does not shorten another, ko: 긴 대화가 다른 대화의 이력을 줄이지 않는다}
    hint: {en: "Rules 2 and 3: MAX_TURNS is for each conversation.", ko: "규칙 2, 3: MAX_TURNS는 대화마다 따로 셉니다."}
    steps:
      - *first
      - &other {path: /api/chat, body: {session_id: b, message: {en: Hello, ko: 안녕하세요}}, model: {tasks: []}}
      - *other
      - *other
      - *other
      - *other
      - *follow_up

  - name: {en: Five turns are kept and no more, ko: 다섯 턴까지만 남긴다}
    hint: {en: "Rule 3: MAX_TURNS turns, each of two messages.", ko: "규칙 3: 턴 MAX_TURNS개이고, 턴 하나는 메시지 두 개입니다."}
    let: {oldest: "{{ number() }}", next: "{{ number() }}", hello: {en: "Hello, this is note", ko: "안녕하세요, 메모 번호"}}
    model: {tasks: []}
    steps:
      - {path: /api/chat, body: {session_id: a, message: "{{ hello }} #{{ oldest }}"}, model: {closing: "{{ hello }} #{{ oldest }}"}}
      - {path: /api/chat, body: {session_id: a, message: "{{ hello }} #{{ next }}"}}
      - {path: /api/chat, body: {session_id: a, message: "{{ hello }} 3"}}
      - {path: /api/chat, body: {session_id: a, message: "{{ hello }} 4"}}
      - {path: /api/chat, body: {session_id: a, message: "{{ hello }} 5"}}
      - {path: /api/chat, body: {session_id: a, message: "{{ hello }} 6"}}
      - path: /api/chat
        body: {session_id: a, message: "{{ hello }} 7"}
        expect:
          calls:
            model:
              min: 1
              each: {contains: {messages: "{{ hello }} #{{ next }}"}, not_contains: {messages: "{{ hello }} #{{ oldest }}"}}
