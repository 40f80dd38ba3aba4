world: shop

pools:
  # Events as they are on the wire.
  wire:
    asked: "{{ item.ask }}"
    said: {en: "{{ item.fact }} of the {{ item.name }} are left.", ko: "{{ item.name }} 재고는 {{ item.fact }}개입니다."}
    delegate: '{"type": "delegate", "agent": "order-agent", "request": "{{ asked }}"}'
    answer: '{"type": "answer", "text": "{{ said }}"}'
    done: '{"type": "done"}'
    body: {session_id: "s{{ number() }}", message: "{{ asked }}"}

defaults:
  path: /check/client
  model: {}
  body: {body: "{{ wire.body }}"}
  expect: {equals: {sent: ["{{ wire.body }}"]}}

cases:
  - name: {en: Every event is yielded in order, ko: 모든 이벤트를 순서대로 내보낸다}
    hint: {en: "Rules 1 and 4: post the body as it is, and yield a dictionary for each event, `done` too.", ko: "규칙 1, 4: body를 그대로 보내고, `done`까지 이벤트마다 딕셔너리를 yield합니다."}
    body:
      tape: ["data: {{ wire.delegate }}\n\ndata: {\"type\": \"typing\"}\n\n", "data: {{ wire.answer }}\n\n", "data: {{ wire.done }}\n\n"]
    expect:
      equals: {events.*.type: [delegate, typing, answer, done], events.0.request: "{{ wire.asked }}", events.2.text: "{{ wire.said }}"}

  - name: {en: An event is passed on whole, ko: 이벤트를 빠짐없이 그대로 내보낸다}
    hint: {en: "Rules 1 and 4: keep every key, and stop only at an event whose `type` is `done`.", ko: "규칙 1, 4: 키를 모두 남기고, `type`이 `done`인 이벤트에서만 멈춥니다."}
    let: {count: "{{ number() }}"}
    body:
      tape: ["data: {\"type\": \"progress\", \"done\": {{ count }}}\n\n", "data: {{ wire.answer }}\n\ndata: {{ wire.done }}\n\n"]
    expect:
      equals: {events.*.type: [progress, answer, done], events.0.done: "{{ count }}"}

  - name: {en: Only a data line is an event, ko: data 줄만 이벤트다}
    hint: {en: "Rule 2: skip other lines, and cut `data:` from the start alone, with or without a space.", ko: "규칙 2: 다른 줄은 건너뛰고, 공백이 있든 없든 맨 앞의 `data:`만 떼어 냅니다."}
    body:
      tape:
        - ": no data: yet\n\nretry: 3000\n\n"
        - "data:{\"type\": \"answer\", \"text\": \"data: {{ wire.said }}\"}\r\n\r\n"
        - "data: {{ wire.done }}\n\n"
    expect:
      equals: {events.*.type: [answer, done], events.0.text: "data: {{ wire.said }}"}

  - name: {en: An event is yielded as it arrives, ko: 이벤트를 도착하는 대로 내보낸다}
    hint: {en: "Rule 3: the rest of this stream waits until you have yielded its first event.", ko: "규칙 3: 이 스트림의 나머지는 첫 이벤트를 yield해야 옵니다."}
    body:
      wait: true
      tape: ["data: {{ wire.delegate }}\n\n", "data: {{ wire.answer }}\n\ndata: {{ wire.done }}\n\n"]
    expect:
      equals: {yielded_before_the_end: true, events.1.text: "{{ wire.said }}"}

  - name: {en: Nothing comes after done, ko: done 뒤에는 아무것도 없다}
    hint: {en: "Rule 4: return once you have yielded `done`.", ko: "규칙 4: `done`을 yield한 뒤 return합니다."}
    body:
      tape: ["data: {{ wire.answer }}\n\ndata: {{ wire.done }}\n\ndata: {{ wire.delegate }}\n\n"]
    expect:
      equals: {events.*.type: [answer, done], events.0.text: "{{ wire.said }}"}

  - name: {en: A stream that ends early is an error, ko: 일찍 끝난 스트림은 오류다}
    hint: {en: "Rule 5: keep what came, and say that `done` never did.", ko: "규칙 5: 받은 것은 내보내고, `done`이 오지 않았음을 알립니다."}
    body:
      tape: ["data: {{ wire.answer }}\n\n"]
    expect:
      equals: {events.*.type: [answer, error], events.0.text: "{{ wire.said }}"}

  - name: {en: A broken connection is an error, ko: 끊긴 연결은 오류다}
    hint: {en: "Rule 5: a cut connection raises an exception in the middle of your loop.", ko: "규칙 5: 연결이 끊기면 반복문 도중에 예외가 납니다."}
    body:
      cut: true
      tape: ["data: {{ wire.delegate }}\n\n"]
    expect:
      equals: {events.*.type: [delegate, error], events.0.request: "{{ wire.asked }}"}

  - name: {en: A refusal is an error, ko: 거절은 오류다}
    hint: {en: "Rule 5: a status other than 200 has no events.", ko: "규칙 5: 상태 코드가 200이 아니면 이벤트가 없습니다."}
    body: {status: 400}
    expect:
      equals: {events.*.type: [error]}
