webhook: my-split

defaults:
  body:
    message: "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"

cases:
  - name: {en: Three tasks keep their order, ko: 업무 세 개의 순서를 지킨다}
    hint: {en: Return the tasks in the order that the model gave., ko: 모델이 준 순서 그대로 돌려주세요.}
    let: {asked: "{{ [ticket, meeting, errand] }}"}
    expect:
      equals: {count: 3, tasks.*.type: [it, meeting, other]}
      contains: {tasks.0.text: "{{ ticket.id }}", tasks.1.text: "{{ meeting.word }}"}
      calls: {model: {min: 1}, agents: 0}

  - name: {en: A fence is removed, ko: 코드 펜스를 벗긴다}
    let: {asked: "{{ [faq, faq2, foreign] }}"}
    faults: {model: fence}
    expect:
      equals: {count: 3}
      contains: {tasks.1.text: "{{ faq2.word }}"}
