# On the sample office, so that they also run on a real model.
world: office
webhook: my-desk

cases:
  - name: {en: A room, ko: 회의실}
    body: {message: {en: "How many people does the Cedar room seat?", ko: "설악 회의실은 몇 인실인가요?"}}
    expect:
      contains: {reply: "20"}

  - name: {en: Parking, ko: 주차}
    body: {message: {en: "How many spaces are free on level B2?", ko: "지하 2층에 주차 자리가 몇 개 남았나요?"}}
    expect:
      contains: {reply: "37"}

  - name: {en: Two tools on two pages, ko: 서로 다른 페이지의 두 도구}
    body: {message: {en: "Where is locker L-40, and what is for lunch on Friday?", ko: "가-40 사물함은 어디 있나요? 금요일 점심 메뉴도 알려 주세요."}}
    expect:
      contains_all: {reply: {en: [basement, salmon], ko: [샤워실, 고등어]}}
