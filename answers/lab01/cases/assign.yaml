webhook: my-split

defaults:
  body:
    message: "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"
  expect:
    calls: {model: 1, agents: 0}

cases:
  - name: {en: Each type has its agent, ko: 유형마다 정해진 담당}
    hint:
      en: "Rules 1, 3 and 4: add agent from the table and an empty missing, and keep type and text. It needs a working split."
      ko: "규칙 1, 3, 4: 표에 맞는 agent와 빈 missing을 더하고, type과 text는 그대로 두세요. split이 먼저 동작해야 합니다."
    let: {asked: "{{ [errand, ticket, meeting] }}"}
    body: {notes: "{{ meeting.notes }}"}
    expect:
      equals:
        count: 3
        tasks.*.type: [other, it, meeting]
        tasks.*.agent: [&handoff {en: handoff, ko: 담당자 연결}, it-agent, meeting-agent]
        tasks.*.missing: [[], [], []]
      contains: {tasks.0.text: "{{ errand.word }}", tasks.1.text: "{{ ticket.id }}", tasks.2.text: "{{ meeting.word }}"}

  - name: {en: Only the meeting task misses its notes, ko: 회의록이 없으면 회의록 업무만 표시}
    hint:
      en: "Rules 1 and 2: missing is a list, for each task by itself. The agent stays the same, and a title is no substitute for notes."
      ko: "규칙 1, 2: missing은 업무마다 따로 만드는 리스트입니다. 담당은 달라지지 않고, title은 notes를 대신하지 못합니다."
    let: {asked: "{{ [meeting, faq] }}"}
    body: {title: "{{ meeting.title }}"}
    expect:
      equals: {tasks.*.agent: [meeting-agent, it-agent], tasks.*.missing: [[notes], []]}
      contains: {tasks.0.text: "{{ meeting.word }}"}

  - name: {en: Only the IT tasks miss their user, ko: 사용자가 없으면 IT 업무만 표시}
    hint:
      en: "Rules 1 and 2: every IT task needs user, and a meeting task does not. The key may be absent."
      ko: "규칙 1, 2: user는 모든 IT 업무에 필요하고 회의록 업무에는 필요 없습니다. 키가 아예 없을 수도 있습니다."
    let: {asked: "{{ [faq, meeting, ticket] }}"}
    body: {user: null, notes: "{{ meeting.notes }}"}
    expect:
      equals: {tasks.*.agent: [it-agent, meeting-agent, it-agent], tasks.*.missing: [[user], [], [user]]}
      contains: {tasks.2.text: "{{ ticket.id }}"}

  - name: {en: An empty field is a missing one, ko: 빈 문자열도 빠진 입력}
    hint:
      en: 'Rule 2: a key that is there with the value "" is lacking too. An other task needs nothing.'
      ko: '규칙 2: 키가 있어도 값이 ""이면 빠진 것입니다. other 업무에는 필요한 입력이 없습니다.'
    let: {asked: "{{ [ticket, errand, meeting] }}"}
    body: {user: "", notes: ""}
    expect:
      equals: {tasks.*.agent: [it-agent, *handoff, meeting-agent], tasks.*.missing: [[user], [], [notes]]}
      contains: {tasks.0.text: "{{ ticket.id }}"}

  - name: {en: An unknown type goes to a person, ko: 모르는 유형은 담당자에게}
    hint:
      en: "Rules 1 and 4: split makes an unknown type other, and other is handed off, with nothing missing."
      ko: "규칙 1, 4: 모르는 유형은 split이 other로 바꾸고, other는 빠진 입력 없이 담당자 연결입니다."
    let: {asked: "{{ [faq, meeting] }}"}
    faults: {model: unknown-type}
    expect:
      equals: {tasks.*.type: [it, other], tasks.*.agent: [it-agent, *handoff], tasks.*.missing: [[], []]}
      contains: {tasks.1.text: "{{ meeting.word }}"}
      calls: {model: {min: 1}}
