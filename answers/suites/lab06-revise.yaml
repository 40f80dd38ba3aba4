# Remarks on an outline, for a real model.
world: research

cases:
  - name: {en: Remarks take a section out, ko: 의견대로 섹션을 뺀다}
    steps:
      - "{{ api.create }}"
      - "{{ report.start }}"
      - path: "{{ api.run }}"
        body:
          assistant_id: agent
          command:
            resume:
              approved: false
              sections: "{{ tick.none }}"
              remarks: {en: "Remove {{ report.b.title }}.", ko: "{{ report.b.title }} 섹션은 빼 주세요."}
        model: {drop: ["{{ report.b.title }}"]}
        expect:
          equals: {__error__: null, proposal.sections.section3: null}
          contains:
            proposal.sections.section1.title: "{{ report.a.title }}"
            proposal.sections.section2.title: "{{ report.c.title }}"
