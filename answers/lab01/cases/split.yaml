webhook: my-split

pools:
  # A request in a language other than the edition's. `term` goes if it is translated.
  abroad:
    word: "{{ number(1000, 9999) | string }}"
    term: {en: impresora, ko: printer}
    ask: {en: "La impresora {{ word }} no imprime.", ko: "The printer in room {{ word }} is jammed."}
    task: {type: it, text: "{{ ask }}"}
  # Two sentences that are one task, with keywords that mislead and a word that a careless reader of fences cuts out.
  knotty:
    word: "{{ number(1000, 9999) | string }}"
    file: "room{{ word }}.json"
    ask:
      en: "The meeting notes app won't start. It says that {{ file }} is damaged"
      ko: "회의록 앱이 안 켜져요. {{ file }} 파일이 손상됐다고 하고요"
    task: {type: it, text: "{{ ask }}"}

defaults:
  body: &body
    message: "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"
  expect:
    calls: &calls {model: 1, agents: 0}

cases:
  - name: {en: One task is a list of one, ko: 업무가 하나면 하나짜리 목록}
    hint:
      en: "Rules 1, 2 and 8: ask the model once, with the message and a prompt that names the keys and the types, and return its tasks."
      ko: "규칙 1, 2, 8: 키와 유형을 적은 프롬프트와 메시지로 모델을 한 번 부르고, 받은 업무를 돌려주세요."
    let: {asked: "{{ [faq] }}"}
    expect:
      equals: {count: 1, tasks.*.type: [it]}
      contains: {tasks.0.text: "{{ faq.word }}"}

  - name: {en: Three types keep their order, ko: 세 유형이 요청한 순서대로}
    hint:
      en: "Rules 1 and 2: the prompt names it, meeting and other, and the tasks stay in the request's order."
      ko: "규칙 1, 2: 프롬프트에 it, meeting, other를 모두 적고, 업무는 요청에 나온 순서대로 두세요."
    let: {asked: "{{ [meeting, errand, ticket] }}"}
    body: {notes: "{{ meeting.notes }}"}
    expect:
      equals: {count: 3, tasks.*.type: [meeting, other, it]}
      contains: {tasks.0.text: "{{ meeting.word }}", tasks.1.text: "{{ errand.word }}", tasks.2.text: "{{ ticket.id }}"}

  - name: {en: Each task keeps its own words, ko: 업무마다 원래 표현 그대로}
    hint:
      en: "Rules 2 and 3: tasks of one type stay separate, and each text is its own part of the message, unchanged."
      ko: "규칙 2, 3: 유형이 같아도 업무는 따로 두고, text에는 그 업무에 해당하는 부분만 그대로 넣으세요."
    let: {asked: "{{ [ticket, abroad, errand, ticket2] }}"}
    expect:
      equals: {count: 4, tasks.*.type: [it, it, other, it]}
      contains: {tasks.0.text: "{{ ticket.id }}", tasks.3.text: "{{ ticket2.id }}"}
      contains_all: {tasks.1.text: ["{{ abroad.term }}", "{{ abroad.word }}"]}
      not_contains: {tasks.0.text: "{{ ticket2.id }}", tasks.3.text: "{{ ticket.id }}"}

  - name: {en: The model decides where a task ends, ko: 업무의 경계는 모델이 정한다}
    hint:
      en: "Rules 1 to 3: return the model's tasks, all of them, and each text whole. Keywords and full stops mislead here."
      ko: "규칙 1~3: 모델이 준 업무를 빠짐없이, text도 자르지 말고 돌려주세요. 여기서는 키워드와 마침표로 나누면 틀립니다."
    let: {asked: "{{ [knotty, errand, ticket, meeting, errand2, ticket2] }}"}
    body:
      message: "{{ knotty.ask }}, {{ asked[1:] | map(attribute='ask') | join(' ') }}"
    expect:
      equals: {count: 6, tasks.*.type: [it, other, it, meeting, other, it]}
      contains: {tasks.0.text: "{{ knotty.word }}.json", tasks.5.text: "{{ ticket2.id }}"}

  - name: {en: A code fence is taken off, ko: 코드 펜스는 벗기고 읽기}
    hint:
      en: "Rule 4: the JSON inside the fence is good. Cut the text down to it before json.loads."
      ko: "규칙 4: 펜스 안의 JSON은 멀쩡합니다. json.loads에 넘기기 전에 그 부분만 잘라 내세요."
    let: {asked: "{{ [meeting, knotty] }}"}
    faults: {model: fence}
    expect:
      equals: {count: 2, tasks.*.type: [meeting, it]}
      contains: {tasks.0.text: "{{ meeting.word }}", tasks.1.text: "{{ knotty.word }}.json"}
      calls: &asked_again {model: {min: 1}, agents: 0}

  # Each of these begins with a good answer, so that always giving no tasks earns nothing.
  - &in_steps
    name: {en: A cut-off answer is no tasks, ko: 끊긴 답은 업무 없음}
    hint:
      en: "Rule 5: a good answer gives its tasks; for one that is cut off, catch the error and return an empty list."
      ko: "규칙 5: 정상적인 답에서는 업무를 돌려주고, 끊긴 답에서는 오류를 잡아 빈 리스트를 돌려주세요."
    let: {asked: "{{ [ticket, errand] }}"}
    body: null
    expect: null
    steps:
      - &good
        body: *body
        expect:
          equals: {count: 2}
          contains: {tasks.0.text: "{{ ticket.id }}"}
          calls: *calls
      - &no_tasks
        body: *body
        faults: {model: truncated}
        expect:
          equals: {count: 0, tasks: []}
          calls: *asked_again

  - <<: *in_steps
    name: {en: An answer of None is no tasks, ko: 답이 None이면 업무 없음}
    hint:
      en: "Rule 5: a good answer gives its tasks; but the model may send no text at all, and None is not a string."
      ko: "규칙 5: 정상적인 답에서는 업무를 돌려주세요. 다만 모델이 글을 아예 보내지 않을 수도 있고, None은 문자열이 아닙니다."
    steps: [*good, {<<: *no_tasks, faults: {model: null-content}}]

  - <<: *in_steps
    name: {en: An empty list stays empty, ko: 빈 목록은 빈 목록 그대로}
    hint:
      en: "Rule 5: a good answer gives its tasks; when the model finds none, do not make one up."
      ko: "규칙 5: 정상적인 답에서는 업무를 돌려주고, 모델이 업무를 찾지 못했을 때는 지어내지 마세요."
    steps: [*good, {<<: *no_tasks, faults: {model: no-tasks}}]

  - name: {en: An unknown type becomes other, ko: 모르는 유형은 other로}
    hint:
      en: "Rule 6: compare each type with the three that you know. Keep the task, and change only its type."
      ko: "규칙 6: 유형이 세 가지 중 하나인지 확인하세요. 업무는 버리지 말고 유형만 바꿉니다."
    let: {asked: "{{ [errand, meeting, faq] }}"}
    model:
      tasks: [{type: "facilities_{{ number() }}", text: "{{ errand.ask }}"}, "{{ meeting.task }}", "{{ faq.task }}"]
    faults: {model: unknown-type}
    expect:
      equals: {count: 3, tasks.*.type: [other, meeting, other]}
      contains: {tasks.0.text: "{{ errand.word }}", tasks.2.text: "{{ faq.word }}"}
      calls: *asked_again

  - <<: *in_steps
    name: {en: Only a real message reaches the model, ko: 메시지가 있을 때만 모델 호출}
    hint:
      en: "Rules 1 and 7: an empty or absent message is a 400 before any model call, and any other goes to the model."
      ko: "규칙 1, 7: 메시지가 비었거나 없으면 모델을 부르기 전에 400으로 답하고, 그 밖에는 모델에게 보내세요."
    steps:
      - body: {message: "", user: "{{ person }}"}
        expect: &refused
          status: 400
          equals: {error: message is required}
          calls: {model: 0, agents: 0}
      - body: {user: "{{ person }}"}
        expect: *refused
      - *good
