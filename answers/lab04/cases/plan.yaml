webhook: my-plan
world: shop

defaults:
  body:
    question: "{{ asked | map(attribute='ask') | join(' ') }}"
    customer: "{{ shopper.id }}"
  model:
    tasks: "{{ asked | map(attribute='task') | list }}"

cases:
  - name: {en: One source is one task, ko: 한 곳만 보면 업무도 하나다}
    hint: {en: "Rules 1 and 2: one model call, with the question, the keys and the types in its prompt. If `tasks` in the response is not a list, see what `make_plan` returns.", ko: "규칙 1, 2: 질문, 키, 유형 이름을 프롬프트에 넣어 모델을 한 번 부릅니다. 응답의 `tasks`가 리스트가 아니라면 `make_plan`이 무엇을 돌려주는지 보세요."}
    let: {asked: "{{ [rule] }}"}
    expect:
      equals: {tasks.*.type: ["{{ label.policy }}"]}
      contains: {tasks.0.instruction: "{{ rule.word }}"}
      calls: {model: 1, agents: 0}

  - name: {en: A look-up comes before its rule, ko: 조회가 규정보다 먼저다}
    hint: {en: "Rules 1 and 2: keep the model's order, and call no worker.", ko: "규칙 1, 2: 모델이 준 순서를 지키고 워커는 부르지 않습니다."}
    let: {asked: "{{ [parcel, rule] }}"}
    expect:
      equals: {tasks.*.type: ["{{ label.order }}", "{{ label.policy }}"]}
      contains: {tasks.0.instruction: "{{ parcel.word }}", tasks.1.instruction: "{{ rule.word }}"}
      calls: {model: 1, agents: 0}

  - name: {en: Text around the JSON is ignored, ko: JSON 앞뒤의 글은 무시한다}
    hint: {en: "Rule 6: read_json finds the JSON in a longer text.", ko: "규칙 6: read_json이 긴 글에서 JSON을 찾아 줍니다."}
    let: {asked: "{{ [item, rule] }}"}
    body: null
    steps:
      - body: &both {question: "{{ item.ask }} {{ rule.ask }}"}
        faults: {model: fence}
        expect: &planned
          contains: {tasks.0.instruction: "{{ item.word }}", tasks.1.instruction: "{{ rule.word }}"}
      - {body: *both, faults: {model: prose}, expect: *planned}

  - name: {en: A task for no worker is dropped, ko: 맡을 워커가 없는 업무는 버린다}
    hint: {en: "Rule 3: keep a task only if its type is in WORKERS, and keep the others.", ko: "규칙 3: 유형이 WORKERS에 없는 업무만 버리고 나머지는 남깁니다."}
    let: {asked: "{{ [item, rule] }}"}
    faults: {model: unknown-type}
    expect:
      contains: {tasks.0.instruction: "{{ item.word }}"}
      not_contains: {tasks.*.type: general_inquiry}

  - name: {en: Blank and repeated tasks are dropped, ko: 빈 업무와 되풀이된 업무는 버린다}
    hint: {en: "Rules 3 to 5: drop first, and only then cut to MAX_TASKS.", ko: "규칙 3~5: 먼저 걸러 내고, 그다음에 MAX_TASKS개로 자릅니다."}
    let: {asked: "{{ [parcel, rule] }}"}
    model:
      tasks: ["{{ parcel.task }}", {type: policy, instruction: " "}, "{{ parcel.task }}", "{{ parcel.task }}", "{{ rule.task }}"]
    expect:
      equals: {tasks.*.type: ["{{ label.order }}", "{{ label.policy }}"]}
      contains: {tasks.0.instruction: "{{ parcel.word }}", tasks.1.instruction: "{{ rule.word }}"}

  - name: {en: What is kept is kept as the model wrote it, ko: 남기는 업무는 모델이 쓴 그대로 둔다}
    hint: {en: "Rules 2 to 4: keep the order and the instructions, and give no task another type. A repeat has the same type and instruction as any earlier task.", ko: "규칙 2~4: 순서와 지시문을 그대로 두고 유형을 바꾸지 않습니다. 앞의 어느 업무와든 유형과 지시문이 모두 같아야 중복입니다."}
    let: {asked: "{{ [item] }}"}
    faults: {model: messy-plan}
    expect:
      equals:
        tasks.*.type: ["{{ label.policy }}", "{{ label.order }}", "{{ label.order }}"]
        tasks.*.instruction: ["(1) {{ item.ask }}", "(3) {{ item.ask }}", "(1) {{ item.ask }}"]

  - name: {en: A long plan is cut to four tasks, ko: 긴 계획은 네 개로 자른다}
    hint: {en: "Rule 5: keep the first MAX_TASKS, in order, also when several have one type.", ko: "규칙 5: 유형이 같은 업무가 여럿이어도 앞에서 MAX_TASKS개를 순서대로 둡니다."}
    let: {asked: "{{ [item, rule, item2, rule2, rule3, rule4] }}"}
    expect:
      equals: {tasks.4: null}
      contains: {tasks.0.instruction: "{{ item.word }}"}
      contains_all: {tasks: ["{{ rule.word }}", "{{ item2.word }}", "{{ rule2.word }}"]}

  - name: {en: An unreadable answer is no tasks, ko: 읽을 수 없는 답은 업무 없음이다}
    hint: {en: "Rule 6: a cut-off answer and None both give an empty list.", ko: "규칙 6: 답이 끊기거나 None이면 빈 리스트를 돌려줍니다."}
    let: {asked: "{{ [item] }}"}
    body: null
    steps:
      - &good
        body: &one {question: "{{ item.ask }}"}
        expect: {contains: {tasks.0.instruction: "{{ item.word }}"}}
      - {body: *one, faults: {model: truncated}, expect: &none {equals: {tasks: []}}}
      - {body: *one, faults: {model: null-content}, expect: *none}

  - name: {en: A failed call is no tasks and a blank question is refused, ko: 호출 실패는 업무 없음이고 빈 질문은 거절한다}
    hint: {en: "Rules 6 and 7: catch openai.OpenAIError, and keep the webhook's check.", ko: "규칙 6, 7: openai.OpenAIError를 잡고, 웹훅의 입력 확인은 그대로 둡니다."}
    let: {asked: "{{ [item] }}"}
    body: null
    steps:
      - *good
      - {body: *one, faults: {model: http-500}, expect: *none}
      - {body: *one, faults: {model: http-429}, expect: *none}
      - {body: {question: " "}, expect: {status: 400, calls: {model: 0}}}
