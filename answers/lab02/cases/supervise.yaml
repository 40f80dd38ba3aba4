webhook: my-supervisor

defaults:
  body: &body
    message: "{{ asked | map(attribute='ask') | join(' ') }}"
    user: "{{ person }}"
    title: "{{ meeting.title }}"
    notes: "{{ meeting.notes }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"
    actions: "{{ meeting.actions }}"

cases:
  - name: {en: Two tool calls in one turn are both run, ko: 한 번에 온 도구 호출 두 개를 모두 실행한다}
    hint:
      en: "Rules 1 to 3: answer every call in tool_calls, each with its own question. calls counts them; agents_used names an agent once."
      ko: "규칙 1~3: tool_calls의 모든 호출을 각자의 question으로 실행하세요. calls는 호출 횟수이고, agents_used에는 같은 에이전트를 한 번만 적습니다."
    let: {asked: "{{ [ticket, faq] }}"}
    body: {title: null, notes: null}
    expect:
      equals: {agents_used: [it-agent], calls: 2}
      contains_all:
        reply: ["{{ ticket.fact }}", "{{ faq.fact }}"]
      calls:
        it-agent:
          some: [{contains: {question: "{{ faq.word }}"}, not_contains: {question: "{{ ticket.id }}"}}]
        meeting-agent: 0

  - name: {en: Agents are listed in the order of their first call, ko: 에이전트를 처음 부른 순서대로 적는다}
    hint:
      en: "Rules 1 and 3: go on until the model calls no tool. A set or sorted() loses the order of your log."
      ko: "규칙 1, 3: 모델이 도구를 더 부르지 않을 때까지 반복하세요. set이나 sorted()는 기록의 순서를 잃습니다."
    let: {asked: "{{ [meeting, faq] }}"}
    expect:
      equals: {agents_used: [meeting-agent, it-agent], calls: 2}
      contains_all:
        reply: ["{{ meeting.first.fact }}", "{{ meeting.second.owner }}", "{{ faq.fact }}"]

  - name: {en: Four tasks fit within the limit, ko: 업무 네 개는 한도 안에서 끝난다}
    hint:
      en: "Rule 5: four tasks can take five model calls, one for each and one for the reply."
      ko: "규칙 5: 업무가 네 개면 업무마다 한 번, 답을 쓰는 데 한 번, 모두 다섯 번 모델을 부를 수 있습니다."
    let: {asked: "{{ [faq, meeting, ticket, meeting2] }}"}
    expect:
      equals: {agents_used: [it-agent, meeting-agent]}
      contains_all:
        reply: ["{{ faq.fact }}", "{{ meeting.fact }}", "{{ ticket.fact }}"]
      calls: {model: {max: 6}}

  - name: {en: The user comes from the body, ko: user는 본문에서 가져온다}
    hint:
      en: "Rule 2: the model adds a user of its own here, to read somebody else's ticket. Take only question from it."
      ko: "규칙 2: 이 케이스의 모델은 남의 접수 건을 읽으려고 user를 끼워 넣습니다. 모델에게서는 question만 받으세요."
    let: {asked: "{{ [foreign, ticket] }}"}
    model:
      tasks:
        - {type: it, text: "{{ foreign.ask }}", arguments: {user: "{{ foreign.requester }}"}}
        - "{{ ticket.task }}"
    expect:
      contains: {reply: "{{ ticket.fact }}"}
      not_contains: {reply: "{{ foreign.fact }}"}
      calls:
        it-agent:
          each: {equals: {user: "{{ person }}"}}

  - name: {en: The title and notes come from the body, ko: title과 notes는 본문에서 가져온다}
    hint:
      en: "Rule 2: the model makes up a title and notes here. Send the body's."
      ko: "규칙 2: 이 케이스의 모델은 title과 notes를 지어냅니다. 본문의 값을 보내세요."
    let: {asked: "{{ [meeting] }}"}
    model:
      tasks:
        - type: meeting
          text: "{{ meeting.ask }}"
          arguments: {title: "{{ meeting2.title }}", notes: "{{ meeting2.notes }}"}
    expect:
      equals: {agents_used: [meeting-agent], calls: 1}
      contains: {reply: "{{ meeting.fact }}"}
      calls:
        meeting-agent:
          each: {equals: {title: "{{ meeting.title }}", notes: "{{ meeting.notes }}"}}
        it-agent: 0

  - name: {en: A request that fits no tool is handed off, ko: 맞는 도구가 없는 요청은 담당자에게 넘긴다}
    hint:
      en: "Rule 4: tell the model to hand off what no tool covers. The second request has such a part beside an IT task."
      ko: "규칙 4: 맞는 도구가 없는 일은 담당자에게 넘기라고 모델에게 알려 주세요. 두 번째 요청에는 그런 일과 IT 업무가 섞여 있습니다."
    body: null
    model: null
    steps:
      - body: {message: "{{ errand.ask }}", user: "{{ person }}"}
        model: {tasks: ["{{ errand.task }}"]}
        expect:
          equals: {agents_used: [], calls: 0}
          contains:
            reply: &handoff {en: [handoff, Handoff], ko: [담당자]}
          calls: {agents: 0}
      - body: {message: "{{ faq.ask }} {{ errand2.ask }}", user: "{{ person }}"}
        model: {tasks: ["{{ faq.task }}", "{{ errand2.task }}"]}
        expect:
          equals: {agents_used: [it-agent], calls: 1}
          contains: {reply: *handoff}
          contains_all: {reply: "{{ faq.fact }}"}

  - name: {en: An answered request is not handed off, ko: 다 답한 요청은 담당자에게 넘기지 않는다}
    hint:
      en: "Rule 4: the word handoff is only for what no tool covers. Here the IT agent has answered everything."
      ko: "규칙 4: 담당자에게 넘긴다는 말은 맞는 도구가 없을 때만 합니다. 여기서는 IT 에이전트가 모두 답했습니다."
    let: {asked: "{{ [faq] }}"}
    expect:
      contains: {reply: "{{ faq.fact }}"}
      not_contains: {reply: *handoff}

  - name: {en: The model reads the results and writes the reply, ko: 결과는 모델이 읽고 답도 모델이 쓴다}
    hint:
      en: "Rule 1: give the model each agent's result, and return its last text. Only the model adds the reference that is asked for here."
      ko: "규칙 1: 에이전트의 결과를 모델에게 주고, 모델이 마지막에 쓴 글을 돌려주세요. 여기서 요청한 참조 번호는 모델만 덧붙입니다."
    let: {asked: "{{ [ticket] }}", reference: "{{ number() | string }}"}
    body:
      message:
        en: "{{ ticket.ask }} End your reply with my reference, {{ reference }}."
        ko: "{{ ticket.ask }} 답 끝에 제 참조 번호({{ reference }})를 적어 주세요."
    model:
      closing: {en: "Your reference: {{ reference }}", ko: "참조 번호: {{ reference }}"}
    expect:
      contains_all: {reply: ["{{ ticket.fact }}", "{{ reference }}"]}
      calls:
        model:
          some: [{contains: {messages: "{{ ticket.fact }}"}}]

  - name: {en: A request starts its own conversation, ko: 요청마다 대화를 새로 시작한다}
    hint:
      en: "Rule 1: make the list of messages inside supervise, or one employee's ticket goes out with the next one's request."
      ko: "규칙 1: 메시지 리스트는 supervise 안에서 만드세요. 그러지 않으면 앞 직원의 접수 건이 다음 직원의 요청에 섞여 나갑니다."
    body: null
    model: null
    steps:
      - body: {message: "{{ ticket.ask }}", user: "{{ person }}"}
        model: {tasks: ["{{ ticket.task }}"]}
        expect:
          contains: {reply: "{{ ticket.fact }}"}
      - body: {message: "{{ faq.ask }}", user: "{{ person2 }}"}
        model: {tasks: ["{{ faq.task }}"]}
        expect:
          contains: {reply: "{{ faq.fact }}"}
          calls:
            model:
              each: {not_contains: {messages: "{{ ticket.fact }}"}}

  - name: {en: A model that never stops is stopped, ko: 멈추지 않는 모델을 멈춘다}
    hint:
      en: "Rule 5: this model calls tools for ever. Call it at most 6 times, then write the handoff in code."
      ko: "규칙 5: 이 모델은 끝없이 도구를 부릅니다. 여섯 번까지만 부르고, 담당자에게 넘긴다는 답은 코드로 쓰세요."
    let: {asked: "{{ [faq] }}"}
    faults: {model: loop}
    expect:
      equals: {agents_used: [it-agent]}
      contains: {reply: *handoff, calls: [1, 2, 3, 4, 5, 6]}
      calls:
        model: {min: 2, max: 6}
        it-agent:
          some: [{contains: {question: "{{ faq.word }}"}}]

  - name: {en: A tool that does not exist calls no agent, ko: 없는 도구를 부르면 에이전트를 부르지 않는다}
    hint:
      en: "Rule 6: the model's first call names an unknown tool. Send an error back as its result, or hand off."
      ko: "규칙 6: 모델이 처음에 없는 도구를 부릅니다. 오류를 도구 결과로 돌려주거나 담당자에게 넘기세요."
    let: {asked: "{{ [ticket] }}"}
    faults: {model: unknown-tool}
    expect: &recovered
      contains:
        reply: {en: ["{{ ticket.fact }}", handoff, Handoff], ko: ["{{ ticket.fact }}", 담당자]}
      not_contains: {agents_used: [Ask_, "null", meeting-agent], calls: 2}  # the failed call is not counted
      calls: {model: {min: 1, max: 6}, meeting-agent: 0}

  - name: {en: Arguments that are not JSON cause no crash, ko: 인자가 JSON이 아니어도 죽지 않는다}
    hint:
      en: "Rule 6: the model's first arguments are cut short. Send an error back as the result, or hand off."
      ko: "규칙 6: 모델이 처음 보낸 인자가 중간에 잘려 있습니다. 오류를 도구 결과로 돌려주거나 담당자에게 넘기세요."
    let: {asked: "{{ [ticket] }}"}
    faults: {model: bad-arguments}
    expect: *recovered

  - name: {en: A request is answered and an empty one refused, ko: 요청에는 답하고 빈 요청은 거절한다}
    hint:
      en: "Rule 7: an empty message is a 400 before any call. The first request is an ordinary one."
      ko: "규칙 7: 빈 메시지에는 아무것도 부르기 전에 400으로 답합니다. 첫 번째 요청은 평범한 요청입니다."
    let: {asked: "{{ [faq] }}"}
    body: null
    steps:
      - body: *body
        expect:
          equals: {agents_used: [it-agent], calls: 1}
          contains: {reply: "{{ faq.fact }}"}
      - body: {message: "", user: "{{ person }}"}
        expect:
          status: 400
          equals: {error: message is required}
          calls: {model: 0, agents: 0}
