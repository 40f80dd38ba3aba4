# The request bodies of the unscored suites, on the helpdesk's sample data.

composite:
  message:
    en: How far along is T-1002? Please also list the action items in these meeting notes. And the printer won't print.
    ko: T-1002 건 어디까지 됐는지 봐 주시고, 붙여 둔 회의록의 할 일도 뽑아 주세요. 아, 프린터도 먹통이에요.
  user: {en: Sofia Marin, ko: 박서연}
  title: &title {en: Release planning, ko: 출시 준비 회의}
  notes: &notes
    en: "Present: Mina Clarke, Omar Haddad, Sofia Marin. 1) Omar Haddad will draft the release notes by Thursday. 2) Sofia Marin will rehearse the demo by next Tuesday. 3) Someone needs to order the banners."
    ko: "참석자: 김민지, 이준호, 박서연. 1) 이준호는 목요일까지 출시 안내문 초안을 쓴다. 2) 박서연은 다음 주 화요일까지 시연을 연습한다. 3) 현수막 주문은 담당자를 나중에 정한다."

it-only:
  message: {en: "The VPN drops every few minutes. What can I do?", ko: "VPN 연결이 몇 분마다 떨어지는데 방법이 있을까요?"}
  user: {en: Omar Haddad, ko: 이준호}

two-it:
  message:
    en: I can't remember my password, and my mailbox is full.
    ko: 비밀번호가 기억이 안 나고, 메일함도 가득 찼대요.
  user: {en: Omar Haddad, ko: 이준호}

meeting-only:
  message: &minutes {en: "Could you list the action items in these meeting notes?", ko: "오늘 회의록에서 누가 뭘 해야 하는지 뽑아 주세요."}
  user: {en: Mina Clarke, ko: 김민지}
  title: *title
  notes: *notes

meeting-no-notes:
  message: *minutes
  user: {en: Mina Clarke, ko: 김민지}

it-and-other:
  message:
    en: The printer won't print. Also, can you suggest a place for the team lunch?
    ko: 프린터에서 종이가 안 나와요. 또 팀 점심 먹을 식당 좀 골라 주세요.
  user: {en: Priya Nair, ko: 최유진}

other-only:
  message: {en: "Can you suggest a place for the team lunch?", ko: "팀 점심 먹을 식당 좀 골라 주세요."}
  user: {en: Priya Nair, ko: 최유진}

empty-message:
  message: ""
  user: {en: Omar Haddad, ko: 이준호}
