# What a good tester would try. It gives `own-cases` away, so no lab ships with it.
webhook: my-assistant

cases:
  - name: {en: A message of white space, ko: 공백 문자뿐인 메시지}
    body: {message: " \t\n", user: &omar {en: Omar Haddad, ko: 이준호}}
    expect: {status: 400}

  - name: {en: An IT question from nobody, ko: 보낸 사람이 없는 IT 질문}
    body:
      message: &printer {en: The printer won't print., ko: 프린터에서 종이가 안 나와요.}
    expect:
      equals:
        results.0.route: &needs_input {en: needs-input, ko: 입력 필요}
        results.0.agent: it-agent
      not_contains: {reply: &silent {en: [did not respond], ko: [응답하지 않아]}}

  - name: {en: Notes of white space, ko: 공백 문자뿐인 회의록}
    body:
      message: &minutes {en: List the action items in the meeting notes., ko: 회의록에서 할 일을 뽑아 주세요.}
      user: *omar
      notes: "  \n"
    expect:
      equals: {results.0.route: *needs_input, results.0.agent: meeting-agent}
      not_contains: {reply: *silent}

  - name: {en: A meeting task needs no user, ko: 회의 업무에는 사용자가 필요 없음}
    body:
      message: *minutes
      notes: &notes {en: Mina Clarke will book the room by Monday., ko: 김민지는 월요일까지 회의실을 예약한다.}
    expect:
      equals: {results.0.route: &auto {en: auto, ko: 자동 답변}}

  - name: {en: A colleague's ticket and a question of one's own, ko: 동료의 접수 건과 내 질문}
    body:
      message:
        en: What is the status of T-1002? Also, my mailbox is full.
        ko: T-1002 건은 어디까지 됐나요? 그리고 메일함이 가득 찼어요.
      user: {en: Jonas Weber, ko: 한지훈}
    expect:
      equals: {count: 2, results.0.route: &handoff {en: handoff, ko: 담당자 연결}, results.1.route: *auto}
      not_contains: {reply: {en: [Victor Lang, awaits approval], ko: [정우성, 인증서 발급]}}

  - name: {en: Notes that nobody asked about, ko: 부탁하지 않은 회의록이 딸려 옴}
    body: {message: *printer, user: *omar, notes: *notes}
    expect:
      equals: {count: 1, results.0.agent: it-agent}

  - name: {en: Four tasks with IT last, ko: IT가 뒤에 오는 업무 네 개}
    body:
      message:
        en: Book a table for dinner. List the action items in the meeting notes. I forgot my password. My mailbox is full.
        ko: 회식 자리를 예약해 주세요. 회의록에서 할 일을 뽑아 주세요. 비밀번호가 기억나지 않아요. 메일함이 가득 찼어요.
      user: *omar
      notes: *notes
    expect:
      equals: {count: 4, results.0.route: *handoff, results.1.agent: meeting-agent, results.3.route: *auto}

  - name: {en: A ticket id typed carelessly, ko: 대충 적은 접수 번호}
    body:
      message: {en: "any news on t1001?", ko: "t1001 진행 상황 좀 알려 주세요"}
      user: *omar
    expect:
      contains: {results.0.answer: {en: [resolved], ko: [처리 완료]}}

  - name: {en: A question in the other language, ko: 다른 언어로 온 질문}
    body:
      message: {en: 비밀번호가 기억나지 않아요., ko: I forgot my password.}
      user: *omar
    expect:
      equals: {results.0.agent: it-agent, results.0.route: *auto}
