world: research

defaults:
  model: {}

# A cause comes before its effects, so that the first failure is the next thing to do.
cases:
  - name: {en: The model sees the request and the sources, ko: 모델이 요청과 자료를 받는다}
    hint:
      en: "Rule 1: `propose_node` must ask the model. Call `ask_json`, with `state['request']` and `state['sources']` in the data."
      ko: "규칙 1: `propose_node`가 모델을 불러야 합니다. `state['request']`와 `state['sources']`를 데이터에 담아 `ask_json`을 부르세요."
    steps:
      - "{{ api.create }}"
      - path: "{{ api.run }}"
        body: "{{ report.body }}"
        model: "{{ report.script }}"
        expect:
          equals: {__error__: null}
          calls:
            model:
              min: 1
              some: [{contains_all: {messages: ["{{ report.word }}", "{{ report.a.fact }}", "{{ report.d.fact }}"]}}]

  - name: {en: A request ends at a proposal that waits, ko: 요청은 검토를 기다리는 제안에서 멈춘다}
    hint:
      en: "Rules 3 to 5. At step 2, the proposal lacks the model's sections: see `to_proposal`. At step 3, `next = []` means that the run never paused: `build` must lead to `process_feedback_node`, and that must call `interrupt`."
      ko: "규칙 3~5. 2단계에서 실패했다면 제안에 모델의 섹션이 없는 것이니 `to_proposal`을 보세요. 3단계의 `next = []`는 멈추지 않고 끝났다는 뜻입니다. `build`에서 `process_feedback_node`로 잇고, 그 노드에서 `interrupt`를 부르세요."
    steps:
      - "{{ api.create }}"
      - &ask
        path: "{{ api.run }}"
        body: "{{ report.body }}"
        model: "{{ report.script }}"
        expect:
          equals: {__error__: null}
          contains:
            proposal.sections.section1.title: "{{ report.a.title }}"
            proposal.sections.section2.title: "{{ report.b.title }}"
            proposal.sections.section3.title: "{{ report.c.title }}"
        save: "{{ report.start.save }}"
      - path: "{{ api.state }}"
        method: GET
        expect:
          equals:
            next: [process_feedback_node]
            values.proposal: &proposal {sections: "{{ tick.none }}", approved: false, remarks: ""}
            interrupts.0.value: *proposal
            values.outline: {}
            values.sections: []
            values.messages.-1.type: ai
          contains: {values.messages.-1.content: "{{ says.review }}"}
          not_contains: {values.messages.-1.content: "{{ says.no_outline }}", values.proposal: "{{ mark }}"}

  - name: {en: The outline is the model's, ko: 개요는 모델이 준 그대로다}
    hint:
      en: "Rule 3: every section that the model gives goes into the proposal, with the model's `title` and `description`."
      ko: "규칙 3: 모델이 준 섹션을 모두, 모델이 쓴 `title`과 `description` 그대로 제안에 넣으세요."
    let:
      titles: ["{{ report.d.title }}", "{{ report.c.title }}", "{{ report.a.title }}", "{{ report.b.title }}"]
      ask:
        en: "Write a report on the {{ report.topic }}, with exactly these four sections in this order: {{ titles | join(', ') }}."
        ko: "보고서를 써 주세요. 주제는 {{ report.topic }}, 섹션은 순서대로 딱 네 개입니다: {{ titles | join(', ') }}."
    steps:
      - "{{ api.create }}"
      - &four
        path: "{{ api.run }}"
        body: {assistant_id: agent, input: {messages: [{type: human, content: "{{ ask }}"}]}}
        model: {outline: "{{ titles }}"}
        faults: {model: reworded}
        expect:
          contains:
            proposal.sections.section1.title: "{{ report.d.title }}"
            proposal.sections.section4.title: "{{ report.b.title }}"
            proposal.sections.section4.description: "{{ mark }}"
      - "{{ api.create_other }}"
      - <<: *four
        path: "{{ api.run_other }}"
        faults: {model: retitled}
        expect: {contains: {proposal.sections.section1.title: "{{ mark }}"}}

  - name: {en: Sections come as a list, ko: 섹션이 리스트로 온다}
    hint:
      en: "Rules 2 and 3: a list has no keys and no `.items()`. Number its sections yourself."
      ko: "규칙 2, 3: 리스트에는 키도 `.items()`도 없습니다. 번호는 코드가 붙이세요."
    faults: {model: sections-list}
    steps: ["{{ api.create }}", *ask, "{{ report.waits }}"]

  - name: {en: Sections come as an object, ko: 섹션이 객체로 온다}
    hint:
      en: "Rules 2 and 3: take the object's values, and replace the model's keys with `section1`, `section2`, …"
      ko: "규칙 2, 3: 객체의 값을 꺼내고, 모델이 붙인 키는 `section1`, `section2`, …로 바꾸세요."
    faults: {model: sections-object}
    steps: ["{{ api.create }}", *ask, "{{ report.waits }}"]

  - name: {en: The model cannot approve its own outline, ko: 모델은 자기 개요를 승인하지 못한다}
    hint:
      en: "Rule 3: copy only `title` and `description`; code sets `approved` to `False`."
      ko: "규칙 3: `title`과 `description`만 옮기고 `approved`는 코드가 `False`로 정하세요."
    faults: {model: self-approved}
    steps:
      - "{{ api.create }}"
      - *ask
      - path: "{{ api.state }}"
        method: GET
        expect:
          equals:
            next: [process_feedback_node]
            values.proposal.approved: false
            values.proposal.sections.section1.approved: false
            values.proposal.sections.section3.approved: false
            interrupts.0.value.sections: "{{ tick.none }}"

  - name: {en: A resume repeats nothing, ko: 재개해도 되풀이하지 않는다}
    hint:
      en: "Rule 5: a resume reruns the node from its first line, so keep every call out of `process_feedback_node`."
      ko: "규칙 5: 재개하면 노드가 첫 줄부터 다시 실행됩니다. `process_feedback_node`에는 호출을 두지 마세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - &resume
        path: "{{ api.run }}"
        body:
          assistant_id: agent
          command: {resume: {approved: true, remarks: "#{{ report.word }}", sections: "{{ tick.none }}"}}
        expect:
          equals:
            __error__: null
            review.remarks: "#{{ report.word }}"
            review.sections.section2.approved: false
            proposal.sections.section2.title: "${t2}"
            __interrupt__: null
          calls: {model: 0, search-agent: 0}

  - name: {en: A waiting thread survives a restart, ko: 기다리던 스레드가 재시작 뒤에도 남는다}
    hint:
      en: "Rule 6: compile with the checkpointer that `build` is given, and keep the proposal in the state."
      ko: "규칙 6: `build`가 받은 체크포인터로 컴파일하고, 제안은 상태에 두세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - "{{ api.restart }}"
      - &still-waiting
        path: "{{ api.state }}"
        method: GET
        expect:
          equals:
            next: [process_feedback_node]
            interrupts.0.value.sections: "{{ tick.none }}"
            values.proposal.sections: "{{ tick.none }}"
      - *resume

  - name: {en: Two threads never mix, ko: 두 스레드가 섞이지 않는다}
    hint:
      en: "Rule 6: build each proposal anew, and keep nothing in a global variable."
      ko: "규칙 6: 제안은 매번 새로 만들고, 전역 변수에는 아무것도 두지 마세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - "{{ api.create_other }}"
      - path: "{{ api.run_other }}"
        body: "{{ report2.body }}"
        model: "{{ report2.script }}"
        expect:
          contains: {proposal.sections.section1.title: "{{ report2.a.title }}"}
          not_contains: {proposal: "{{ report.titles }}"}
      - *still-waiting
      - *resume

  - name: {en: No outline means no interrupt, ko: 개요가 없으면 인터럽트도 없다}
    hint:
      en: "Rule 7: with no sections, say `NO_OUTLINE` and go to `END`. The next request must still work."
      ko: "규칙 7: 섹션이 없으면 `NO_OUTLINE`을 말하고 `END`로 가세요. 그다음 요청은 정상으로 처리되어야 합니다."
    steps:
      - "{{ api.create }}"
      - path: "{{ api.run }}"
        body: "{{ report.body }}"
        faults: {model: null-content}
        expect: &no-outline
          equals: {__error__: null, __interrupt__: null}
          contains: {messages.-1.content: "{{ says.no_outline }}"}
          not_contains: {messages.-1.content: "{{ says.review }}"}
      - {path: "{{ api.run }}", body: "{{ report.body }}", model: "{{ report.script }}", faults: {model: no-sections}, expect: *no-outline}
      - "{{ report.start }}"
      - "{{ report.waits }}"
