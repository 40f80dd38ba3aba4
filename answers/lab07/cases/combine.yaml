world: office
webhook: my-campus

defaults:
  let:
    name: "{{ lookup.name }}"  # on both servers
    other: "{{ number() | string }}"  # what the annex answers to the same call
    report: {when: "{{ lookup.ask }}", text: "{{ found }}", results: true}
    in_building: "{{ dict(lookup.call, tool='building__' ~ name | replace('.', '_')) }}"
    in_annex: "{{ dict(lookup.call, tool='annex__' ~ name | replace('.', '_')) }}"
    uncalled: {each: {not_contains: {method: tools/call}}}
  body: {message: "{{ lookup.ask }}"}
  data:
    building: ["{{ lookup2.tool }}", "{{ dict(lookup.tool, name=name) }}"]
    annex:
      - "{{ lookup3.tool }}"
      - "{{ dict(lookup.tool, name=name, answers={lookup.value: [lookup.answer | replace(lookup.fact, other)]}) }}"
  model:
    rules: ["{{ in_building }}", "{{ in_annex }}", "{{ report }}"]

cases:
  - name: {en: Both tools of one name can be called, ko: 이름이 같은 두 도구를 모두 부를 수 있다}
    hint:
      en: "Rules 1 and 2: offer building__TOOL and annex__TOOL, each with its description and schema."
      ko: "규칙 1, 2: building__도구와 annex__도구를 각각 설명, 스키마와 함께 보여 주세요."
    expect:
      equals: {down: []}
      contains_all: {reply: ["{{ lookup.fact }}", "{{ other }}"]}
      calls:
        model: {some: [{contains_all: {tools: ["{{ lookup2.about }}", "{{ lookup3.about }}", '"{{ lookup3.parameter }}"']}}]}

  - name: {en: A call goes to its own server alone, ko: 호출은 해당 서버에만 간다}
    hint:
      en: "Rule 2: remember which server each offered name came from."
      ko: "규칙 2: 보여 준 이름이 어느 서버의 것인지 기억해 두세요."
    model: {rules: ["{{ in_building }}", "{{ report }}"]}
    expect:
      contains: {reply: "{{ lookup.fact }}"}
      calls: {annex: "{{ uncalled }}"}

  - name: {en: A name with dots and underscores finds its way back, ko: 점과 밑줄이 든 이름도 원래대로 찾아간다}
    hint:
      en: "Rules 1 and 2: the model gets the name with no dot, and the server gets it as it was. Look it up; do not split it."
      ko: "규칙 1, 2: 모델에게는 점을 바꾼 이름을, 서버에는 원래 이름을 보냅니다. 이름을 쪼개지 말고 딕셔너리에서 찾으세요."
    let: {name: "site.{{ lookup.noun }}__admin.{{ lookup.name }}"}
    expect:
      contains_all: {reply: ["{{ lookup.fact }}", "{{ other }}"]}

  - name: {en: The servers are asked at the same time, ko: 두 서버에 동시에 묻는다}
    hint:
      en: "Rule 3: connect and list inside one function, and give asyncio.gather a call of it for each server."
      ko: "규칙 3: 연결과 목록 요청을 한 함수에 넣고, 서버마다 그 함수 호출을 asyncio.gather에 넘기세요."
    expect:
      contains: {reply: "{{ lookup.fact }}"}
      calls: {agents: {together: 2}}

  - name: {en: One server is down and the other answers, ko: 한 서버가 멈춰도 다른 서버가 답한다}
    hint:
      en: "Rule 4: connecting can fail too, with an ExceptionGroup. Leave that server out of this request only."
      ko: "규칙 4: 연결 단계에서도 ExceptionGroup으로 실패할 수 있습니다. 그 서버는 이번 요청에서만 빼세요."
    body: null
    steps:
      - body: {message: "{{ lookup.ask }}"}
        faults: {building: "off"}
        expect: {equals: {down: [building]}, contains: {reply: "{{ other }}"}}
      - body: {message: "{{ lookup.ask }}"}
        faults: {annex: drop}
        expect: {equals: {down: [annex]}, contains: {reply: "{{ lookup.fact }}"}}

  - name: {en: With both down no model is called, ko: 둘 다 멈추면 모델을 부르지 않는다}
    hint:
      en: "Rule 5: a model with no tools could only make an answer up. Return the body and 503."
      ko: "규칙 5: 도구가 없는 모델은 답을 지어낼 수밖에 없습니다. 본문과 503을 돌려주세요."
    faults: {building: http-500, annex: "off"}
    expect:
      status: 503
      equals: {down: [building, annex]}
      calls: {model: 0}

  - name: {en: A server that goes down later is not replaced, ko: 도중에 멈춘 서버를 다른 서버로 대신하지 않는다}
    hint:
      en: "Rule 6: the annex lists its tools and then fails. Tell the model so; the building's answer would be about another place."
      ko: "규칙 6: 별관 서버가 목록을 준 뒤에 멈춥니다. 모델에게 그대로 알리세요. 본관의 답은 다른 곳에 관한 것입니다."
    body: {message: "{{ lookup.ask }} {{ lookup2.ask }}"}
    data: {fails_on_call: [annex]}
    model:
      rules: ["{{ in_annex }}", "{{ dict(lookup2.call, tool='building__' ~ lookup2.name) }}", "{{ report }}"]
    expect:
      contains_all: {reply: [ERROR, "{{ lookup2.fact }}"]}
      not_contains: {reply: "{{ lookup.fact }}"}

  - name: {en: A name that was not offered calls nothing, ko: 보여 주지 않은 이름으로는 아무것도 부르지 않는다}
    hint:
      en: "Rule 7: the model first makes a tool up. Return an ERROR text yourself."
      ko: "규칙 7: 모델이 먼저 없는 도구를 부릅니다. ERROR로 시작하는 글을 직접 돌려주세요."
    faults: {model: unknown-tool}
    expect:
      contains_all: {reply: [ERROR, "{{ lookup.fact }}"]}
      calls: {agents: {each: {not_contains: {params.name: legal}}}}
