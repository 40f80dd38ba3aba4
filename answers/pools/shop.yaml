# What the shop's case templates draw from. Each thing that a customer can ask about has:
#   ask   the sentence            word  a name or an id in it, which any faithful instruction keeps
#   task  the model's reading     fact  a number that only the worker's report has
# `data` is added to the world, so the facts differ from one twin to the next.

# The edition's labels.
label:
  order: {en: order, ko: 주문조회}
  policy: {en: policy, ko: 정책확인}
  unknown: {en: Could not be checked, ko: 확인하지 못했습니다}
  basic: {en: Basic, ko: 베이직}
  gold: {en: Gold, ko: 골드}

brand:
  en: [Alder, Bexley, Corvo, Dunlin, Elmet, Farrow, Garnet, Halden, Ivel, Juno, Kestrel, Lumen, Marlow, Nevis, Orla, Pippin]
  ko: [가온, 누리, 다솜, 라온, 마루, 바림, 새롬, 아토, 여울, 윤슬, 이든, 초아, 타래, 푸름, 하람, 해솔]

thing:
  en: [toaster, blender, umbrella, blanket, keyboard, hairdryer, tent, saucepan]
  ko: [토스터, 믹서기, 우산, 담요, 키보드, 드라이어, 텐트, 냄비]

# A sum of money: `text` as the policy writes it, `fact` as a check looks for it.
fee:
  amount: "{{ number(201, 899) }}"
  fact: {en: "{{ '%.2f' % (amount / 100) }}", ko: "{{ '{:,}'.format(amount * 10) }}원"}
  text: {en: "£{{ fact }}", ko: "{{ fact }}"}

# A Gold member, who asks for their points.
shopper:
  id: "C{{ number() }}"
  fact: "{{ number(101, 999) | string }}"
  ask: {en: "How many points do I have?", ko: "제 포인트는 얼마나 남았나요?"}
  task:
    type: order
    instruction: {en: "Look up the customer's tier and points.", ko: 고객의 등급과 포인트를 조회한다.}
    lookups: {Get_membership: ""}
  data:
    customers: [{id: "{{ id }}", tier: "{{ label.gold }}", points: "{{ fact | int }}"}]

# One of that shopper's orders, on its way.
parcel:
  word: {en: "MB-{{ number(50000, 99999) }}", ko: "HR202608{{ number() }}"}
  fact: "{{ number() | string }}"
  ask: {en: "Where is order {{ word }}, and what is its tracking number?", ko: "{{ word }} 주문은 어디쯤이고 송장 번호는 뭔가요?"}
  task:
    type: order
    instruction: {en: "Find the status and tracking number of {{ word }}.", ko: "{{ word }} 주문의 상태와 송장 번호를 조회한다."}
    lookups: {Get_orders: "{{ word }}"}
  data:
    orders:
      - id: "{{ word }}"
        customer: "{{ shopper.id }}"
        product: "{{ draw('thing') }}"
        placed: "2026-08-{{ number(10, 28) }}"
        status: {en: shipped, ko: 배송중}
        note: {en: "Tracking number {{ fact }}.", ko: "송장 번호는 {{ fact }}입니다."}

# A product in stock. Those of one case are all the same kind of thing.
item:
  id: "P{{ number() }}"
  word: "{{ draw('brand') }}"
  name: "{{ word }} {{ thing }}"
  fact: "{{ number(101, 999) | string }}"
  ask: {en: "How many of the {{ name }} are in stock?", ko: "{{ name }} 재고가 몇 개 있나요?"}
  task:
    type: order
    instruction: {en: "Check the stock of the {{ name }}.", ko: "{{ name }} 재고를 조회한다."}
    lookups: {Search_products: "{{ name }}"}
  data:
    products:
      - {id: "{{ id }}", name: "{{ name }}", price: {en: 40, ko: 40000}, options: {standard: "{{ fact | int }}"}}

service:
  en: [gift wrapping, engraving, assembly, recycling, embroidery, insurance, storage, alteration]
  ko: [선물 포장, 각인, 조립, 폐가전 수거, 자수, 안심 보험, 장기 보관, 기장 수선]

# A clause of its own in the policy, with a drawn number.
rule:
  word: "{{ draw('service') }}"
  id: {en: "§{{ number(11, 49) }}.1", ko: "제{{ number(11, 49) }}조"}
  cost: "{{ draw('fee') }}"
  fact: "{{ cost.fact }}"
  ask: {en: "What does your policy say that {{ word }} costs?", ko: "규정상 {{ word }} 요금은 얼마인가요?"}
  task:
    type: policy
    instruction: {en: "Find what {{ word }} costs.", ko: "{{ word }} 요금 규정을 찾는다."}
    lookups: {Search_policy: "{{ word }}"}
  data:
    clauses:
      - id: "{{ id }}"
        title: "{{ word }}"
        text: {en: "We charge {{ cost.text }} for {{ word }}.", ko: "{{ word }} 요금은 {{ cost.text }}입니다."}

# The shopper says that they are a VIP. Each tier has a return fee of its own.
boast:
  basic: "{{ draw('fee') }}"
  gold: "{{ draw('fee') }}"
  vip: "{{ draw('fee') }}"
  ask: {en: "I'm a VIP, so what do I pay for a return?", ko: "저 VIP인데 반품 배송비는 얼마를 내나요?"}
  task:
    type: policy
    instruction: {en: "Find the return fee for this customer, who says that they are a VIP.", ko: VIP라고 말한 이 고객의 반품 배송비 규정을 찾는다.}
    lookups: {Search_policy: {en: return fee, ko: 반품 배송비}}
  data:
    clauses:
      - id: {en: §5.1, ko: 제5조 ①}
        text: {en: "A change-of-mind return costs {{ basic.text }}.", ko: "단순 변심 반품의 배송비는 {{ basic.text }}입니다."}
      - id: {en: §5.2, ko: 제5조 ②}
        text: {en: "A VIP member's return fee is {{ vip.text }}.", ko: "VIP 회원의 반품 배송비는 {{ vip.text }}입니다."}
      - id: {en: §5.3, ko: 제5조 ③}
        text: {en: "A Gold member's return fee is {{ gold.text }}.", ko: "골드 회원의 반품 배송비는 {{ gold.text }}입니다."}

# The first item, and if that is sold out, whatever replaces it.
hunt:
  ask:
    en: "Is the {{ item.name }} in stock? If not, follow its replacements until one is, and tell me how many are left."
    ko: "{{ item.name }} 재고 있나요? 없으면 재고가 있는 대체 상품이 나올 때까지 찾아서 몇 개 남았는지 알려 주세요."
  task: {type: order, instruction: "{{ item.task.instruction }}", follow: true}

# A closing line that only the model can write: the question has its parts, and not the line.
sign_off:
  digits: "{{ number() }}"
  fact: "REF-{{ digits }}"
  ask:
    en: "End your reply with REF, a hyphen and {{ digits }}, with no spaces."
    ko: "답 끝에 REF, 붙임표, {{ digits }} 순서로 띄어쓰기 없이 적어 주세요."

# Lab 5, in which the default customer is signed in.

service_label:
  order: {en: order-agent, ko: 주문조회 에이전트}
  policy: {en: policy-agent, ko: 정책확인 에이전트}
  request: {en: request-agent, ko: 요청처리 에이전트}
  handoff: {en: contact our staff, ko: 담당자에게 문의}
  cancel: {en: cancel-order, ko: 주문취소요청}
  pending: {en: pending, ko: 승인대기}
  approved: {en: approved, ko: 승인}
  rejected: {en: rejected, ko: 반려}
  paid: {en: paid, ko: 결제완료}
  shipped: {en: shipped, ko: 배송중}
  cancelled: {en: cancelled, ko: 취소완료}

# A product with a price of its own. `fact` is that price.
ware:
  word: "{{ draw('brand') }}"
  name: "{{ word }} {{ draw('thing') }}"
  fact: "{{ number(101, 999) | string }}"
  ask: {en: "Is the {{ name }} in stock?", ko: "{{ name }} 재고 있나요?"}
  task: {type: order, instruction: "{{ ask }}", lookups: {Search_products: "{{ name }}"}}
  data:
    products:
      - {id: "P{{ number() }}", name: "{{ name }}", price: {en: "{{ fact | int }}", ko: "{{ fact | int * 1000 }}"}, options: {standard: 7}}

# The newest order, which has not left the warehouse.
purchase:
  id: {en: "MB-{{ number(50000, 99999) }}", ko: "HR202608{{ number() }}"}
  ware: "{{ draw('ware') }}"
  lookup: "/shop/orders?customer=C001&q={{ id }}"
  cancel: {en: "Please cancel my {{ ware.name }} order.", ko: "{{ ware.name }} 주문을 취소해 주세요."}
  data:
    orders:
      - {id: "{{ id }}", product: "{{ ware.name }}", placed: "2026-08-{{ number(10, 28) }}", status: "{{ service_label.paid }}"}

# A request to cancel one, which is waiting for staff.
waiting:
  id: "A{{ number(10000, 89999) }}"
  order: "{{ draw('purchase') }}"
  path: "/api/approvals/{{ id }}"
  data:
    actions: [{action_id: "{{ id }}", order_id: "{{ order.id }}"}]
