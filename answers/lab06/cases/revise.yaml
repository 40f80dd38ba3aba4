world: research

defaults:
  model: {}
  let:
    add: {en: "Add a section on {{ report.d.title }} at the end.", ko: "맨 끝에 {{ report.d.title }} 섹션을 추가해 주세요."}
    drop: {en: "Remove the section {{ report.a.title }}.", ko: "{{ report.a.title }} 섹션은 빼 주세요."}

cases:
  - name: {en: Remarks bring a new proposal that waits, ko: 의견을 반영한 새 제안이 검토를 기다린다}
    hint:
      en: "Rules 1 to 3: send the model the remarks and the current sections, save the result, and go to `process_feedback_node`. A failure at step 2 or 3 means that `propose` is not solved yet."
      ko: "규칙 1~3: 검토 의견과 지금의 섹션을 모델에 보내고, 결과를 저장한 뒤 `process_feedback_node`로 가세요. 2단계나 3단계에서 실패했다면 `propose`를 아직 풀지 않은 것입니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body: &rejection
          assistant_id: agent
          command: {resume: {approved: false, remarks: "{{ add }}", sections: "{{ tick.none }}"}}
        model: &adding {add: ["{{ report.d.title }}"]}
        expect: {equals: {__error__: null}, calls: {model: {min: 1}, search-agent: 0}}
      - &waits-again
        path: "{{ api.state }}"
        method: GET
        expect:
          equals:
            next: [process_feedback_node]
            values.outline: {}
            values.sections: []
            values.proposal.approved: false
            values.proposal.sections.section1.approved: false
          contains:
            values.proposal.sections.section1.title: "{{ report.a.title }}"
            values.proposal.sections.section4.title: "{{ report.d.title }}"
            interrupts.0.value.sections.section4.title: "{{ report.d.title }}"
            values.messages.-1.content: "{{ says.review }}"
          not_contains: {values.proposal.sections: ['"approved": true', "{{ mark }}"]}

  - name: {en: The revision is the model's, ko: 고친 개요는 모델이 준 그대로다}
    hint:
      en: "Rules 1 and 2: the model's whole answer replaces this thread's proposal. Your code does not read the remarks."
      ko: "규칙 1, 2: 이 스레드의 제안을 모델의 답으로 통째로 바꾸세요. 검토 의견은 코드가 해석하지 않습니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - "{{ api.create_other }}"
      - {path: "{{ api.run_other }}", body: "{{ report2.body }}", model: "{{ report2.script }}"}
      - path: "{{ api.run }}"
        body: *rejection
        model: *adding
        faults: {model: reworded}
        expect:
          contains:
            proposal.sections.section1.title: "{{ report.a.title }}"
            proposal.sections.section1.description: "{{ mark }}"
            proposal.sections.section4.description: "{{ mark }}"

  - name: {en: Ticks in a rejection approve nothing, ko: 반려에 딸린 표시는 승인이 아니다}
    hint:
      en: "Rules 2 and 3: a revised proposal starts with nothing approved, whatever the review or the model says."
      ko: "규칙 2, 3: 검토 결과나 모델이 뭐라고 하든 고친 제안은 아무것도 승인되지 않은 채로 시작합니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body:
          assistant_id: agent
          command: {resume: {approved: false, remarks: "{{ add }}", sections: "{{ tick.outer }}"}}
        model: *adding
        faults: {model: self-approved}
        expect: &added
          equals: {__error__: null, sections: []}
          contains: {proposal.sections.section4.title: "{{ report.d.title }}"}
      - *waits-again

  - name: {en: A second revision builds on the first, ko: 두 번째 수정은 첫 번째 수정 위에 쌓인다}
    hint:
      en: "Rules 1, 2 and 4: the prompt needs the current proposal from the state, and the keys start from `section1` again."
      ko: "규칙 1, 2, 4: 프롬프트에는 상태에 있는 지금의 제안이 필요하고, 키는 다시 `section1`부터 붙입니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - &add {path: "{{ api.run }}", body: *rejection, model: *adding, expect: *added}
      - "{{ api.restart }}"
      - path: "{{ api.run }}"
        body: {assistant_id: agent, command: {resume: {approved: false, remarks: "{{ drop }}", sections: {}}}}
        model: {drop: ["{{ report.a.title }}"]}
        faults: {model: sections-object}
        expect:
          contains:
            proposal.sections.section1.title: "{{ report.b.title }}"
            proposal.sections.section3.title: "{{ report.d.title }}"
          equals: {proposal.sections.section4: null}
      - {path: "{{ api.state }}", method: GET, expect: {equals: {next: [process_feedback_node]}}}

  - name: {en: An approval applies to the newest proposal, ko: 승인은 가장 새 제안에 적용된다}
    hint:
      en: "Rules 2 and 4: the revised proposal must replace `proposal` in the state."
      ko: "규칙 2, 4: 고친 제안으로 상태의 `proposal`을 바꿔야 합니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - <<: *add
        save: {t4: proposal.sections.section4.title, d4: proposal.sections.section4.description}
      - path: "{{ api.run }}"
        body:
          assistant_id: agent
          command:
            resume: {approved: true, remarks: "", sections: {section4: {title: "${t4}", description: "${d4}", approved: true}}}
        expect:
          equals: {sections.*.title: ["${t4}"], __interrupt__: null}
          contains: {sections.0.content: "{{ report.d.fact }}"}

  - name: {en: A failed revision keeps the proposal, ko: 수정에 실패하면 제안을 그대로 둔다}
    hint:
      en: "Rule 5: with no sections from the model, wait again with the old proposal."
      ko: "규칙 5: 모델이 섹션을 주지 않으면 원래 제안으로 다시 기다리세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body: *rejection
        faults: {model: null-content}
        expect: &kept
          equals: {proposal.sections: "{{ tick.none }}", sections: []}
      - {path: "{{ api.run }}", body: *rejection, model: *adding, faults: {model: no-sections}, expect: *kept}
      - "{{ report.waits }}"
      - *add
      - *waits-again
