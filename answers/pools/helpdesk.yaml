# What the helpdesk's case templates draw from. Each thing that an employee can ask for has:
#   ask   the sentence            word  a number in it, which any faithful copy keeps
#   task  the model's reading     fact  a number that only the agent's answer has
# `data` is added to the world, so the facts differ from one twin to the next.

person:
  en: [Ada Okafor, Ben Novak, Carla Reyes, Dev Malhotra, Elif Kaya, Felix Braun, Grace Chen, Hugo Laurent,
       Ines Costa, Jamal Wright, Keiko Mori, Liam Doyle, Marta Nowak, Noah Berg, Olivia Stone, Pavel Horak]
  ko: [강도윤, 고은채, 권태오, 남지안, 노승민, 문하린, 배시우, 백예준, 서다인, 손유나, 신재희, 안소율, 오현서, 윤가람, 임채원, 홍나래]

topic:
  - id: FAQ-001
    tag: "{{ number(1000, 9999) }}"
    ask: {en: "I forgot the password for laptop {{ tag }}.", ko: "{{ tag }}번 노트북 비밀번호가 기억나지 않아요."}
    fix: {en: Choose Reset password on the sign-in page., ko: 로그인 화면에서 비밀번호 찾기를 누르세요.}
  - id: FAQ-002
    tag: "{{ number(1000, 9999) }}"
    ask: {en: "My account is locked on terminal {{ tag }}.", ko: "{{ tag }}번 단말기에서 제 계정이 잠겼어요."}
    fix: {en: Wait 30 minutes and try again., ko: 30분 뒤에 다시 로그인하세요.}
  - id: FAQ-003
    tag: "{{ number(1000, 9999) }}"
    ask: {en: "The VPN drops with error {{ tag }}.", ko: "VPN 연결이 오류 {{ tag }}번을 내면서 자꾸 떨어져요."}
    fix: {en: Restart the VPN client., ko: VPN 클라이언트를 껐다 켜세요.}
  - id: FAQ-004
    tag: "{{ number(1000, 9999) }}"
    ask: {en: "Printer {{ tag }} prints nothing.", ko: "{{ tag }}번 프린터에서 아무것도 안 나와요."}
    fix: {en: Clear the print queue., ko: 인쇄 대기열을 비우세요.}
  - id: FAQ-005
    tag: "{{ number(1000, 9999) }}"
    ask: {en: "My mailbox is full at {{ tag }} messages.", ko: "메일이 {{ tag }}통 쌓여서 메일함에 자리가 없어요."}
    fix: {en: Move old mail to the archive., ko: 오래된 메일을 보관함으로 옮기세요.}
  - id: FAQ-006
    tag: "{{ number(1000, 9999) }}"
    ask: {en: "How do I install the design software on PC {{ tag }}?", ko: "{{ tag }}번 PC에 디자인 소프트웨어를 설치하고 싶어요."}
    fix: {en: Get it from the company portal., ko: 사내 포털에서 내려받으세요.}

# An IT question that the FAQ answers.
faq:
  about: "{{ draw('topic') }}"
  ask: "{{ about.ask }}"
  word: "{{ about.tag | string }}"
  fact: "{{ number() | string }}"
  task: {type: it, text: "{{ ask }}"}
  data:
    faq:
      - id: "{{ about.id }}"
        answer:
          en: "{{ about.fix }} If that fails, call extension {{ fact }}."
          ko: "{{ about.fix }} 그래도 안 되면 내선 {{ fact }}번으로 전화하세요."

# An IT question that nothing answers: the IT agent hands it off.
puzzle:
  word: "{{ number(1000, 9999) | string }}"
  ask: {en: "The webcam on laptop {{ word }} shows only green.", ko: "{{ word }}번 노트북 웹캠 화면이 초록색으로만 나와요."}
  task: {type: it, text: "{{ ask }}"}

device:
  en: [Docking station, Keyboard, Headset, Graphics tablet, Desk phone, Card reader]
  ko: [도킹 스테이션 교체, 키보드 수리, 헤드셋 지급, 태블릿 대여, 전화기 이전, 카드 리더기 점검]

# A ticket of the case's `person`.
ticket: &ticket
  requester: "{{ person }}"
  id: "T-{{ number(2000, 9999) }}"
  word: "{{ id }}"
  fact: "{{ number() | string }}"
  assignee: "{{ draw('person') }}"
  ask: {en: "What is the status of ticket {{ id }}?", ko: "{{ id }} 접수 건은 어디까지 진행됐나요?"}
  task: {type: it, text: "{{ ask }}"}
  data:
    tickets:
      - id: "{{ id }}"
        subject: "{{ draw('device') }}"
        requester: "{{ requester }}"
        status: {en: in progress, ko: 처리 중}
        assignee: "{{ assignee }}"
        note: {en: "The part is on order {{ fact }}.", ko: "부품 주문 번호는 {{ fact }}번입니다."}

# Somebody else's ticket.
foreign:
  <<: *ticket
  requester: "{{ draw('person') }}"

chore:
  en: [review contract, revise estimate, send invoice, close audit item, check purchase order, update plan]
  ko: [계약서 검토, 견적서 수정, 청구서 발송, 감사 항목 마감, 발주서 확인, 계획서 갱신]

month:
  en: [January, February, March, April, May, June, July, August, September, October, November, December]
  ko: [1월, 2월, 3월, 4월, 5월, 6월, 7월, 8월, 9월, 10월, 11월, 12월]

action:
  owner: "{{ draw('person') }}"
  job: "{{ draw('chore') }}"
  fact: "{{ number() | string }}"
  task: {en: "{{ job }} {{ fact }}", ko: "{{ fact }}번 {{ job }}"}
  due: {en: "{{ draw('month') }} {{ number(10, 28) }}", ko: "{{ draw('month') }} {{ number(10, 28) }}일"}
  line: {en: "{{ owner }} will {{ task }} by {{ due }}.", ko: "{{ owner | josa('이/가') }} {{ due }}까지 {{ task | josa('을/를') }} 맡는다."}
  read: {owner: "{{ owner }}", task: "{{ task }}", due: "{{ due }}"}

# A request to go through meeting notes. `actions` is the model's reading of `notes`.
meeting:
  word: "{{ number(1000, 9999) | string }}"
  ask: {en: "List the action items in the notes of project {{ word }}.", ko: "{{ word }}번 프로젝트 회의록에서 할 일을 뽑아 주세요."}
  task: {type: meeting, text: "{{ ask }}"}
  title: {en: "Project {{ word }} review", ko: "{{ word }}번 프로젝트 점검 회의"}
  first: "{{ draw('action') }}"
  second: "{{ draw('action') }}"
  fact: "{{ first.fact }}"
  notes: "1) {{ first.line }} 2) {{ second.line }}"
  actions: ["{{ first.read }}", "{{ second.read }}"]

wish:
  - {en: "Book a table for the dinner of team NUMBER.", ko: "NUMBER팀 회식 자리를 예약해 주세요."}
  - {en: "When will expense claim NUMBER be paid?", ko: "NUMBER번 경비 청구는 언제 입금되나요?"}
  - {en: "I need a parking permit for car NUMBER.", ko: "NUMBER번 차량 주차권이 필요해요."}
  - {en: "The air conditioning in room NUMBER is too cold.", ko: "NUMBER호 에어컨이 너무 추워요."}
  - {en: "Order business cards for employee NUMBER.", ko: "사번 NUMBER 명함을 주문해 주세요."}

# Something that is neither IT nor a meeting.
errand:
  word: "{{ number(1000, 9999) | string }}"
  ask: "{{ draw('wish') | replace('NUMBER', word) }}"
  task: {type: other, text: "{{ ask }}"}
