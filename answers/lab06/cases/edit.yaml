world: research

defaults:
  model: {}
  let:
    phone: "{{ number(100000, 999999) | string }}"
    note: {en: "the office's phone number is {{ phone }}", ko: "사무실 전화번호는 {{ phone }}번"}
    change_a: {en: "In the section {{ report.a.title }}, add that {{ note }}.", ko: "{{ report.a.title }} 섹션에 {{ note }}이라는 내용을 추가해 주세요."}
    change_b: {en: "In the section {{ report.b.title }}, add that {{ note }}.", ko: "{{ report.b.title }} 섹션에 {{ note }}이라는 내용을 추가해 주세요."}
    change_c: {en: "In the section {{ report.c.title }}, add that {{ note }}.", ko: "{{ report.c.title }} 섹션에 {{ note }}이라는 내용을 추가해 주세요."}

cases:
  - name: {en: One section changes and the others stay, ko: 한 섹션만 바뀌고 나머지는 그대로다}
    hint:
      en: "Rules 1 to 3: send the new message and the sections with their content, and replace that one section's content in place. If `sections` is empty at step 5, `first_step` began a new report. Steps 2 to 4 write the report: they need `propose` and `approve`, and a `first_step` that works on a new thread."
      ko: "규칙 1~3: 새 메시지와 섹션의 내용을 보내고, 그 섹션의 내용만 제자리에서 바꾸세요. 5단계에서 `sections`가 비어 있다면 `first_step`이 보고서를 새로 시작한 것입니다. 2~4단계는 보고서를 쓰는 단계여서 `propose`와 `approve`가 풀려 있어야 하고, `first_step`이 새 스레드에서도 동작해야 합니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - &write
        path: "{{ api.run }}"
        body: {assistant_id: agent, command: {resume: {approved: true, remarks: "", sections: "{{ tick.outer }}"}}}
        expect:
          equals: {sections.*.id: [section1, section3]}
          contains: {sections.0.content: "{{ report.a.fact }}", sections.1.content: "{{ report.c.fact }}"}
        save: {first: sections.0, last: sections.1}
      - &edit-first
        path: "{{ api.run }}"
        body: &about-a {assistant_id: agent, input: {messages: [{type: human, content: "{{ change_a }}"}]}}
        model: {change: "{{ report.a.title }}", note: "{{ note }}"}
        expect:
          equals:
            __error__: null
            sections.*.id: [section1, section3]
            sections.0.idx: 0
            sections.0.title: "${t1}"
            sections.1: "${last}"
            __interrupt__: null
          contains_all: {sections.0.content: ["{{ phone }}", "{{ report.a.fact }}"]}
          contains: {messages.-1.content: "{{ says.next }}"}
          not_contains: {messages.-1.content: "{{ says.which }}", sections: "{{ mark }}"}
          calls: {search-agent: 0}

  - name: {en: Only the content is the model's, ko: 모델에게서는 내용만 가져온다}
    hint:
      en: "Rules 2 and 3: the model gives the whole new text. It replaces the old content, and nothing else of the section."
      ko: "규칙 2, 3: 모델은 새 글 전체를 줍니다. 그 글로 이전 내용만 바꾸고 섹션의 나머지는 그대로 두세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - *write
      - <<: *edit-first
        faults: {model: retitled}
        expect: {equals: {sections.0.title: "${t1}"}}
      - <<: *edit-first
        faults: {model: reworded}
        expect:
          contains: {sections.0.content: "{{ mark }}"}
          not_contains: {sections.0.content: "{{ report.a.fact }}"}

  - name: {en: Two changes in turn with a restart between, ko: 재시작을 사이에 두고 두 번 고친다}
    hint:
      en: "Rules 2 and 3: read the latest message, and find the section by its `id`."
      ko: "규칙 2, 3: 가장 최근 메시지를 읽고, 섹션은 `id`로 찾으세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - *write
      - <<: *edit-first
        save: {edited: sections.0}
      - "{{ api.restart }}"
      - path: "{{ api.run }}"
        body: {assistant_id: agent, input: {messages: [{type: human, content: "{{ change_c }}"}]}}
        model: {change: "{{ report.c.title }}", note: "{{ note }}"}
        expect:
          equals: {sections.*.id: [section1, section3], sections.0: "${edited}", sections.1.idx: 1}
          contains_all: {sections.1.content: ["{{ phone }}", "{{ report.c.fact }}"]}

  - name: {en: A section that was never written, ko: 쓴 적이 없는 섹션}
    hint:
      en: "Rule 4: when the model names no written section, change nothing and say `ASK_WHICH`."
      ko: "규칙 4: 모델이 다 쓴 섹션을 가리키지 않으면 아무것도 바꾸지 말고 `ASK_WHICH`를 말하세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - *write
      - path: "{{ api.run }}"
        body: {assistant_id: agent, input: {messages: [{type: human, content: "{{ change_b }}"}]}}
        model: {change: "{{ report.b.title }}", note: "{{ note }}"}
        expect: &unchanged
          equals: {sections: ["${first}", "${last}"], __interrupt__: null}
          contains: {messages.-1.content: "{{ says.which }}"}
          not_contains: {messages.-1.content: "{{ says.next }}"}
      - *edit-first

  - name: {en: The model slips in an unapproved section, ko: 모델이 승인되지 않은 섹션을 끼워 넣는다}
    hint:
      en: "Rule 4: check the model's `id` against the written sections, and expect an answer with nothing in it."
      ko: "규칙 4: 모델이 준 `id`를 다 쓴 섹션과 대조하고, 답이 비어 있는 경우에도 대비하세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - *write
      - path: "{{ api.run }}"
        body: *about-a
        model: {change: "{{ report.a.title }}", note: "{{ note }}"}
        faults: {model: unapproved-section}
        expect: *unchanged
      - {path: "{{ api.run }}", body: *about-a, faults: {model: null-content}, expect: *unchanged}
      - *edit-first

  - name: {en: Without a report a message starts one, ko: 보고서가 없으면 메시지는 새 보고서를 시작한다}
    hint:
      en: "Rule 1: go by whether `sections` has anything in it, not by the number of messages or by `proposal`."
      ko: "규칙 1: 메시지 개수나 `proposal`이 아니라 `sections`에 든 것이 있는지로 판단하세요."
    steps:
      - "{{ api.create }}"
      - {path: "{{ api.run }}", body: "{{ report2.body }}", model: "{{ report2.script }}"}
      - {path: "{{ api.run }}", body: {assistant_id: agent, command: {resume: {approved: true, remarks: "", sections: {}}}}}
      - {path: "{{ api.run }}", body: "{{ report2.body }}", model: "{{ report2.script }}", expect: {calls: {search-agent: {min: 1}}}}
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - *write
      - *edit-first
