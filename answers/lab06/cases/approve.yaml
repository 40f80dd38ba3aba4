world: research

defaults:
  model: {}

cases:
  - name: {en: Exactly the ticked sections are written, ko: 고른 섹션만 쓴다}
    hint:
      en: "Rules 1, 3 and 6: the outline has the ticked sections, `sections` follows it, and `idx` counts from 0. A failure at step 2 or 3 means that `propose` is not solved yet."
      ko: "규칙 1, 3, 6: 개요에는 고른 섹션만 넣고 `sections`는 그 개요를 따릅니다. `idx`는 0부터 셉니다. 2단계나 3단계에서 실패했다면 `propose`를 아직 풀지 않은 것입니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - &outer
        path: "{{ api.run }}"
        body: &approval
          assistant_id: agent
          command: {resume: {approved: true, remarks: "", sections: "{{ tick.outer }}"}}
        expect:
          equals:
            __error__: null
            sections.*.id: [section1, section3]
            sections.*.idx: [0, 1]
            sections.*.title: ["${t1}", "${t3}"]
            outline:
              section1: {title: "${t1}", description: "${d1}"}
              section3: {title: "${t3}", description: "${d3}"}
            __interrupt__: null
          contains:
            sections.0.content: "{{ report.a.fact }}"
            sections.1.content: "{{ report.c.fact }}"
            messages.-1.content: "{{ says.next }}"
          not_contains: {sections: ["{{ says.not_written }}", "{{ mark }}"]}

  - name: {en: The text is the model's, ko: 글은 모델이 쓴 그대로다}
    hint:
      en: "Rules 2 and 3: `content` and `footer` come from the model's answer, not from the sources."
      ko: "규칙 2, 3: `content`와 `footer`는 자료가 아니라 모델의 답에서 가져오세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body: *approval
        faults: {model: reworded}
        expect:
          contains: {sections.0.content: "{{ mark }}", sections.1.content: "{{ mark }}", sections.1.footer: "{{ mark }}"}
          not_contains: {sections.1.content: "{{ report.c.fact }}"}

  - name: {en: Titles come from the saved proposal, ko: 제목은 저장해 둔 제안에서 가져온다}
    hint:
      en: "Rules 1 and 3: the review gives only the ticks, and the model only `content` and `footer`."
      ko: "규칙 1, 3: 검토 결과에서는 승인 표시만, 모델에게서는 `content`와 `footer`만 가져오세요."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body:
          assistant_id: agent
          command:
            resume: {approved: true, remarks: "", sections: {section2: {title: "{{ report.d.title }}", description: "-", approved: true}}}
        faults: {model: retitled}
        expect:
          equals: {outline: {section2: {title: "${t2}", description: "${d2}"}}, sections.*.title: ["${t2}"]}

  - name: {en: Sections are written from the saved sources, ko: 저장해 둔 자료로 쓴다}
    hint:
      en: "Rules 2 and 3: send `state['sources']` with their ids, keep the model's `footer`, and do not search again."
      ko: "규칙 2, 3: `state['sources']`를 id와 함께 보내고 모델의 `footer`를 살리세요. 검색은 다시 하지 않습니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body:
          assistant_id: agent
          command: {resume: {approved: true, remarks: "", sections: "{{ tick.all }}"}}
        expect:
          equals: {sections.*.id: [section1, section2, section3]}
          contains:
            sections.1.content: "{{ report.b.fact }}"
            sections.1.footer: ["{{ report.code }}-B", "{{ report.b.title }}"]
            sections.2.content: "{{ report.c.fact }}"
          calls: {search-agent: 0}

  - name: {en: The model writes an unapproved section, ko: 모델이 승인되지 않은 섹션을 쓴다}
    hint:
      en: "Rules 3 and 4: loop over your outline, and look each key up in the model's answer. Never go by position."
      ko: "규칙 3, 4: 개요를 돌면서 모델의 답에서 키로 찾으세요. 순서에 기대면 안 됩니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - <<: *outer
        faults: {model: unapproved-section}

  - name: {en: The proposal sets the order and the keys, ko: 순서와 키는 제안이 정한다}
    hint:
      en: "Rule 1: loop over the proposal. The review may be in another order, leave a section out, or make one up."
      ko: "규칙 1: 제안을 기준으로 도세요. 검토 결과는 순서가 다르거나, 섹션이 빠져 있거나, 없는 섹션이 들어 있을 수 있습니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - <<: *outer
        body:
          assistant_id: agent
          command:
            resume:
              approved: true
              remarks: ""
              sections:
                section3: "{{ tick.yes3 }}"
                section9: {title: "{{ report.d.title }}", description: "-", approved: true}
                section1: "{{ tick.yes1 }}"

  - name: {en: An unwritten section is marked, ko: 쓰지 못한 섹션은 표시한다}
    hint:
      en: "Rule 4: an approved section keeps its place, with `NOT_WRITTEN`, when the model gives nothing for it."
      ko: "규칙 4: 모델이 아무것도 주지 않아도 승인된 섹션은 `NOT_WRITTEN`으로 자리를 지킵니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body: *approval
        faults: {model: null-content}
        expect:
          equals: {sections.*.id: [section1, section3], sections.*.title: ["${t1}", "${t3}"]}
          contains: {sections.1.content: "{{ says.not_written }}"}

  - name: {en: The model skips one section, ko: 모델이 섹션 하나를 빠뜨린다}
    hint:
      en: "Rule 4: look each key up with `.get`. A section that the model left out keeps its place, and the others keep their text."
      ko: "규칙 4: 키는 `.get`으로 찾으세요. 모델이 빠뜨린 섹션도 자리를 지키고, 나머지 섹션의 글은 그대로 씁니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - path: "{{ api.run }}"
        body: *approval
        faults: {model: skipped-section}
        expect:
          equals: {__error__: null, sections.*.id: [section1, section3]}
          # With a call for each section there is no list to leave one out of.
          contains: {sections.0.content: ["{{ says.not_written }}", "{{ report.a.fact }}"], sections.1.content: "{{ report.c.fact }}"}

  - name: {en: An approval after a restart, ko: 재시작 뒤의 승인}
    hint:
      en: "Rule 6: read all that you need from `state`."
      ko: "규칙 6: 필요한 값은 모두 `state`에서 읽으세요."
    steps: ["{{ api.create }}", "{{ report.start }}", "{{ report.waits }}", "{{ api.restart }}", *outer]

  - name: {en: Nothing ticked costs nothing, ko: 고른 것이 없으면 모델을 부르지 않는다}
    hint:
      en: "Rule 5: with an empty outline, skip the model. Another thread's approval must not be affected."
      ko: "규칙 5: 개요가 비어 있으면 모델을 건너뛰세요. 다른 스레드의 승인에는 영향이 없어야 합니다."
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - "{{ report.waits }}"
      - "{{ api.create_other }}"
      - {path: "{{ api.run_other }}", body: "{{ report2.body }}", model: "{{ report2.script }}"}
      - *outer
      - path: "{{ api.run_other }}"
        body: {assistant_id: agent, command: {resume: {approved: true, remarks: "", sections: {}}}}
        expect:
          equals: {outline: {}, sections: []}
          contains: {messages.-1.content: "{{ says.next }}"}
          calls: {model: 0}
