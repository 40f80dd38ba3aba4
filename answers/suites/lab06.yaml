# The graph from outside, for a real model. The request dictates the outline, and each document has a number of its own.
world: research

# A real model takes no notice of a script. With it, the suite can be tried offline too.
defaults:
  model: "{{ report.script }}"

cases:
  - name: {en: The outline is the one asked for, ko: 요청한 개요를 제안한다}
    steps:
      - "{{ api.create }}"
      - path: "{{ api.run }}"
        body: "{{ report.body }}"
        expect:
          equals: {__error__: null, proposal.sections.section4: null}
          contains:
            proposal.sections.section1.title: "{{ report.a.title }}"
            proposal.sections.section3.title: "{{ report.c.title }}"

  - name: {en: A ticked section is written from its source, ko: 고른 섹션을 자료에 근거해 쓴다}
    steps:
      - "{{ api.create }}"
      - {path: "{{ api.run }}", body: "{{ report.body }}", expect: {equals: {__error__: null}}}
      - path: "{{ api.run }}"
        body:
          assistant_id: agent
          command:
            resume:
              approved: true
              sections:
                section1: {title: "{{ report.a.title }}", description: "{{ report.a.title }}", approved: true}
                section2: {title: "{{ report.b.title }}", description: "{{ report.b.title }}", approved: false}
                section3: {title: "{{ report.c.title }}", description: "{{ report.c.title }}", approved: false}
        expect:
          equals: {__error__: null, sections.*.id: [section1]}
          # A model may write 4821 as 4,821.
          contains: {sections.0.content: "{{ report.a.fact[-3:] }}"}
