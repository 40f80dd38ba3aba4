world: office
webhook: my-desk

defaults:
  let:
    report: {when: "{{ lookup.ask }}", text: "{{ found }}", results: true}
  body: {message: "{{ lookup.ask }}"}
  data:
    building: ["{{ lookup2.tool }}", "{{ lookup.tool }}"]
  model:
    rules: ["{{ lookup.call }}", "{{ report }}"]

cases:
  - name: {en: A tool with a new name is found and called, ko: 이름이 바뀐 도구를 찾아서 부른다}
    hint:
      en: "Rules 1, 3 and 4: offer what the server lists, and return the result's text. Only an error is marked ERROR."
      ko: "규칙 1, 3, 4: 서버가 알려 준 도구를 보여 주고 결과의 글을 돌려주세요. ERROR는 오류에만 붙입니다."
    expect:
      contains: {reply: "{{ lookup.fact }}"}
      not_contains: {reply: ERROR}

  - name: {en: The model gets each description and schema, ko: 모델이 도구마다 설명과 스키마를 받는다}
    hint:
      en: "Rule 2: a real model chooses by the description, and writes its arguments from the schema."
      ko: "규칙 2: 실제 모델은 설명을 보고 도구를 고르고, 스키마를 보고 인자를 씁니다."
    expect:
      contains: {reply: "{{ lookup.fact }}"}
      calls:
        model:
          some:
            - contains_all:
                tools: ["{{ lookup.about }}", "{{ lookup2.about }}", '"{{ lookup.parameter }}"', '"{{ lookup2.parameter }}"', required]

  - name: {en: A tool on the last page is offered too, ko: 마지막 페이지의 도구도 보여 준다}
    hint:
      en: "Rule 2: this list has three pages. Pass next_cursor back until it is None, and keep the earlier pages' tools."
      ko: "규칙 2: 이 목록은 세 페이지입니다. next_cursor가 None이 될 때까지 되돌려 주고, 앞 페이지의 도구도 버리지 마세요."
    body: {message: "{{ lookup.ask }} {{ lookup5.ask }}"}
    data:
      page_size: 2
      building: ["{{ lookup.tool }}", "{{ lookup2.tool }}", "{{ lookup3.tool }}", "{{ lookup4.tool }}", "{{ lookup5.tool }}"]
    model:
      rules: ["{{ lookup.call }}", "{{ lookup5.call }}", "{{ report }}"]
    expect:
      contains_all: {reply: ["{{ lookup.fact }}", "{{ lookup5.fact }}"]}

  - name: {en: Every request asks the server, ko: 요청마다 서버에 묻는다}
    hint:
      en: "Rule 1: keep no list between requests. Here the landlord renames the tool after the first."
      ko: "규칙 1: 목록을 저장해 두지 마세요. 이 케이스에서는 첫 요청 뒤에 관리소가 도구 이름을 바꿉니다."
    body: null
    steps:
      - &asking
        body: {message: "{{ lookup.ask }}"}
        expect:
          contains: {reply: "{{ lookup.fact }}"}
      - {path: /tools/rename, body: {name: "{{ lookup.name }}", to: "{{ lookup.name }}_new"}}
      - <<: *asking
        model: {rules: ["{{ dict(lookup.call, tool=lookup.name ~ '_new') }}", "{{ report }}"]}

  - name: {en: Every block of a result reaches the model, ko: 결과의 모든 블록이 모델에게 간다}
    hint:
      en: "Rule 3: content is a list. Join the text of all its blocks."
      ko: "규칙 3: content는 리스트입니다. 모든 블록의 글을 이어 붙이세요."
    let: {more: "{{ number() | string }}"}
    data:
      building:
        - "{{ lookup2.tool }}"
        - name: "{{ lookup.name }}"
          description: "{{ lookup.about }}"
          parameter: "{{ lookup.parameter }}"
          answers: {"{{ lookup.value }}": ["{{ lookup.answer }}", {en: "Reference {{ more }}.", ko: "조회 번호는 {{ more }}입니다."}]}
    expect:
      contains_all: {reply: ["{{ lookup.fact }}", "{{ more }}"]}

  - name: {en: The model reads a tool's error and corrects itself, ko: 모델이 도구의 오류를 읽고 스스로 고친다}
    hint:
      en: "Rule 4: the first call has a wrong argument. The model tries again once it sees ERROR and the tool's own words."
      ko: "규칙 4: 첫 호출은 인자가 틀렸습니다. 모델은 ERROR 표시와 도구의 설명을 봐야 다시 시도합니다."
    let:
      typo: "Z{{ number(100, 999) }}"
      asked: "{{ lookup.ask | replace(lookup.value, typo) }}"
    body: {message: "{{ asked }}"}
    model:
      rules:
        - {when: "{{ asked }}", tool: "{{ lookup.name }}", arguments: {"{{ lookup.parameter }}": "{{ typo }}"}, once: true}
        - {when: ["ERROR:", "{{ lookup.value }}"], tool: "{{ lookup.name }}", arguments: "{{ lookup.call.arguments }}", once: true}
        - {when: "{{ asked }}", text: "{{ found }}", results: true}
    expect:
      contains_all: {reply: [ERROR, "{{ lookup.fact }}"]}

  - name: {en: A tool that does not exist is no crash, ko: 없는 도구를 불러도 멈추지 않는다}
    hint:
      en: "Rule 5: the model first makes a tool up, and the client raises MCPError. Return ERROR: and its message."
      ko: "규칙 5: 모델이 먼저 없는 도구를 부르고, 클라이언트는 MCPError를 일으킵니다. ERROR: 뒤에 그 메시지를 붙여 돌려주세요."
    faults: {model: unknown-tool}
    expect:
      contains_all: {reply: [ERROR, Ask_legal_agent, "{{ lookup.fact }}"]}
