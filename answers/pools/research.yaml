# What Lab 6's case templates draw from. A `report` is about a made-up place, with four documents that are added
# to the corpus; each has a `fact`, a number found nowhere else. Its request dictates the outline (a, b, c), so
# that a real model proposes what the scripted one does; d is left for remarks to ask for.

place:
  en: [Larkfield reservoir, Ostrava Lane library, Pemberly ferry, Quarrymoor orchard, Redwharf museum,
       Saltmarsh observatory, Tinbridge tramway, Underhill greenhouse, Vellacott stadium, Wrenhaven harbour]
  ko: [솔내 저수지, 달빛골 도서관, 새여울 나루터, 너른뜰 과수원, 붉은벽돌 박물관, 별고개 천문대, 은행골 전차선, 푸른언덕 식물원, 한울 경기장, 갈매기섬 등대]

aspect:
  - title: {en: Visitors, ko: 방문객}
    fact: "{{ number() | string }}"
    text: {en: "Last year it counted {{ fact }} guests at the gate.", ko: "지난해에 정문을 지난 사람은 {{ fact }}명이었습니다."}
  - title: {en: Budget, ko: 예산}
    fact: "{{ number() | string }}"
    text: {en: "The council grants it {{ fact }} euros a month.", ko: "시에서 달마다 {{ fact }}유로를 지원합니다."}
  - title: {en: Repairs, ko: 보수 공사}
    fact: "{{ number() | string }}"
    text: {en: "Mending the north wall took {{ fact }} bricks.", ko: "북쪽 벽을 고치는 데 벽돌 {{ fact }}장이 들었습니다."}
  - title: {en: Volunteers, ko: 자원봉사}
    fact: "{{ number() | string }}"
    text: {en: "Neighbours have given {{ fact }} hours of unpaid work.", ko: "주민들이 지금까지 {{ fact }}시간을 보수 없이 일했습니다."}
  - title: {en: Wildlife, ko: 야생 동물}
    fact: "{{ number() | string }}"
    text: {en: "A spring survey recorded {{ fact }} birds nearby.", ko: "봄철 조사에서 근처의 새 {{ fact }}마리를 기록했습니다."}
  - title: {en: Electricity, ko: 전기 사용}
    fact: "{{ number() | string }}"
    text: {en: "Its meters show {{ fact }} kilowatt hours a year.", ko: "계량기에 찍히는 양은 한 해 {{ fact }}킬로와트시입니다."}
  - title: {en: Archives, ko: 기록물}
    fact: "{{ number() | string }}"
    text: {en: "The cellar holds {{ fact }} old photographs.", ko: "지하 창고에 옛 사진 {{ fact }}장을 보관하고 있습니다."}
  - title: {en: Parking, ko: 주차}
    fact: "{{ number() | string }}"
    text: {en: "Drivers bought {{ fact }} day tickets in the summer.", ko: "여름에 운전자들이 종일권 {{ fact }}장을 샀습니다."}
  - title: {en: Drainage, ko: 배수}
    fact: "{{ number() | string }}"
    text: {en: "The pumps can move {{ fact }} litres an hour.", ko: "펌프는 한 시간에 물 {{ fact }}리터를 퍼냅니다."}
  - title: {en: Souvenirs, ko: 기념품}
    fact: "{{ number() | string }}"
    text: {en: "The kiosk has sold {{ fact }} postcards so far.", ko: "매점은 지금까지 엽서 {{ fact }}장을 팔았습니다."}
  - title: {en: Landscaping, ko: 조경}
    fact: "{{ number() | string }}"
    text: {en: "Gardeners planted {{ fact }} tulip bulbs in autumn.", ko: "정원사들이 가을에 튤립 알뿌리 {{ fact }}개를 심었습니다."}
  - title: {en: Publicity, ko: 홍보}
    fact: "{{ number() | string }}"
    text: {en: "Its newsletter goes to {{ fact }} households.", ko: "소식지를 받아 보는 집은 {{ fact }}가구입니다."}

report:
  topic: "{{ draw('place') }}"
  word: "{{ number() | string }}"  # only the request has it
  code: "DOC{{ number(100, 999) }}"
  a: "{{ draw('aspect') }}"
  b: "{{ draw('aspect') }}"
  c: "{{ draw('aspect') }}"
  d: "{{ draw('aspect') }}"
  titles: ["{{ a.title }}", "{{ b.title }}", "{{ c.title }}"]
  ask:
    en: "Write report no. {{ word }} on the {{ topic }}, with exactly these three sections in this order: {{ titles | join(', ') }}."
    ko: "{{ word }}번 보고서를 써 주세요. 주제는 {{ topic }}, 섹션은 순서대로 딱 세 개입니다: {{ titles | join(', ') }}."
  body: {assistant_id: agent, input: {messages: [{type: human, content: "{{ ask }}"}]}}
  script: {outline: "{{ titles }}"}
  # The two steps that ask for it and save the proposal for `tick`. A step's first problem is the one that a student
  # reads, and `calls` come last in it, so the first step leaves the proposal's content to the second.
  start:
    path: /threads/${thread}/runs/wait
    body: "{{ body }}"
    model: "{{ script }}"
    expect: {equals: {__error__: null}, calls: {model: {min: 1}}}
    save:
      t1: proposal.sections.section1.title
      t2: proposal.sections.section2.title
      t3: proposal.sections.section3.title
      d1: proposal.sections.section1.description
      d2: proposal.sections.section2.description
      d3: proposal.sections.section3.description
  waits:
    path: /threads/${thread}
    method: GET
    expect:
      equals: {status: interrupted}
      contains: {values.proposal.sections.section3.title: "{{ c.title }}", interrupts: "{{ c.title }}"}
  data:
    documents:
      - {id: "{{ code }}-A", topic: "{{ topic }}", heading: "{{ a.title }}", text: "{{ a.text }}"}
      - {id: "{{ code }}-B", topic: "{{ topic }}", heading: "{{ b.title }}", text: "{{ b.text }}"}
      - {id: "{{ code }}-C", topic: "{{ topic }}", heading: "{{ c.title }}", text: "{{ c.text }}"}
      - {id: "{{ code }}-D", topic: "{{ topic }}", heading: "{{ d.title }}", text: "{{ d.text }}"}

# A section as a reviewer sends it back.
tick:
  yes1: {title: "${t1}", description: "${d1}", approved: true}
  yes2: {title: "${t2}", description: "${d2}", approved: true}
  yes3: {title: "${t3}", description: "${d3}", approved: true}
  no1: {title: "${t1}", description: "${d1}", approved: false}
  no2: {title: "${t2}", description: "${d2}", approved: false}
  no3: {title: "${t3}", description: "${d3}", approved: false}
  none: {section1: "{{ no1 }}", section2: "{{ no2 }}", section3: "{{ no3 }}"}
  all: {section1: "{{ yes1 }}", section2: "{{ yes2 }}", section3: "{{ yes3 }}"}
  outer: {section1: "{{ yes1 }}", section2: "{{ no2 }}", section3: "{{ yes3 }}"}

api:
  create: {path: /threads, body: {}, save: {thread: thread_id}}
  create_other: {path: /threads, body: {}, save: {other: thread_id}}
  restart: {path: /assistants/agent/restart, body: {}}
  run: /threads/${thread}/runs/wait
  run_other: /threads/${other}/runs/wait
  state: /threads/${thread}/state

# What the faults `reworded` and `retitled` put in the model's answer, and so nowhere else.
mark: "[reworded]"

# A word from each of the notebook's fixed messages.
says:
  review: {en: review, ko: 검토}
  next: {en: do next, ko: 다음에는}
  which: {en: Which section, ko: 어느 섹션}
  no_outline: {en: "don't know enough", ko: 제안할 수 없습니다}
  not_written: {en: could not be written, ko: 쓰지 못했습니다}
