"""Finds who an action item belongs to, from the shape of the sentence rather than a list of names."""

from typing import NamedTuple

from labkit.language.text import Rule

_WORD = r"(?:[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d]{0,20}(?:[-'’][^\W\d]{1,20})?|[가-힣]{2,4})"
_PERSON = rf"(?:(?:Dr|Mr|Ms|Mrs|Prof)\.?_)?{_WORD}(?:_(?:(?:van|von|de|der|da|al)_){{0,2}}{_WORD}){{0,2}}"
_PEOPLE = rf"(?:[Tt]he_[A-Za-z]{{2,20}}_team|{_PERSON}(?:_team)?(?:(?:,_|_and_|_&_|/){_PERSON}){{0,3}})"
_TITLE = "(?:님|씨|(?:팀장|과장|대리|차장|부장|사원|주임|선임|책임|수석|매니저|실장|이사|대표|본부장|파트장|인턴|프로|연구원|PM)님?)"
_KOREAN = rf"(?:[가-힣]{{1,4}}?_?{_TITLE}|[가-힣A-Za-z]{{1,8}}팀|[가-힣]{{2,4}}?|[A-Z][a-z]{{1,20}}(?:_[A-Z][a-z]{{1,20}})?)"
_KOREANS = rf"{_KOREAN}(?:(?:[와과]_|이?랑_|,_?|[·/]){_KOREAN}){{0,3}}"

# Said outright: "(owner: Ann)", "담당: 김하나", "@ann".
_LABELLED = Rule(rf"""
    (?:\b(?i:owner|assignee|responsible|assigned_to|owned_by|dri)(?::|_is)?_|담당자?(?:_?:_?|[은는]_|_)|(?<!\w)@(?=\w))
    (?P<name>(?=[가-힣]){_KOREANS}(?=이다|입니다|으로|[^가-힣]|$)|{_PEOPLE}|(?<=@)[a-z][\w.]{{0,30}})(?:이다|입니다|으로)?
""")
_IN_CHARGE = Rule(rf"(?<!\w)(?P<name>{_KOREANS})_담당(?![가-힣])")
_SUBJECT = Rule(rf"""
    (?<![\w'’])(?P<name>{_PEOPLE}),?
    (?:['’]ll|_(?:will|shall|should|must|can|to|(?:needs?|has|have|agreed|promised|offered|volunteered|plans?|committed)_to
        |(?:is|are)_(?:going_to|to|responsible_for|in_charge_of)|(?:was|were)_asked_to|said_(?:s?he|they)(?:_would|_will|['’]d|['’]ll)
        |owns|takes|handles|please))(?:_also)?_
""")
_PROGRESSIVE = Rule(rf"^(?P<name>{_PEOPLE})_(?:(?:is|are)_(?=[a-z]{{2,20}}ing_)|(?=[a-z]{{2,20}}[^s\W]s_))")
_PASSIVE = Rule(rf"\bby_(?P<name>{_PEOPLE})")
_PREFIX = Rule(rf"^\[?(?P<name>(?:{_KOREANS}|{_PEOPLE}))(?:_{{0,2}}(?:[:\]|→]|->|_[-–—/]_|—)|,_(?=please))")
_SUFFIX = Rule(
    rf"(?:[(\[|→,:/]|->|_[-–—]|—)_{{0,2}}(?P<name>{_KOREANS}|{_PEOPLE})(?=_{{0,2}}(?:[)\],|/]|[-–—]_|\.?$))"
)
_KOREAN_SUBJECT = Rule(
    rf"(?<!\w)(?P<name>{_KOREANS})(?:께서는?|(?<=팀)에서는?|에게|이가|[이가은는]|도)(?=[_,])"
)
_KOREAN_BARE = Rule(rf"^(?P<name>{_KOREANS})(?=[_,])")

_NOT_A_NAME = Rule(r"""(?xi)^(?:we|i|it|they|he|she|you|this|that|there|these|those|some(?:one|body)|no(?:body|_one|ne|thing)|any(?:one|body)
    |who|what|which|how|tb[dac]|unassigned|owner|action|ai|to-?do|task|note|next|due|deadline|decision|decided|agreed|need|still|remember
    |update|status|follow|reminder|item|topic|date|open|done|pending|also|then|and|but|please|plan|discuss(?:ed|ion)|a|an|our|urgent
    |the(?!_\w+_team)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|q[1-4]|high|low|budget|sales|revenue|meeting
    |[a-z]+(?:tion|ment)s?)\b""")
_SURNAMES = "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민나진지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용예경봉사부"
# Nouns that begin like a surname, and are shaped like a name.
_KOREAN_NOUN = Rule(r"""(?:[서안표율률액량팀실비것건집획황]|하기|하|되|있|없|사항|결과|문제|일정|방법|기능|자료|담당자?|사용자|고객사?|이용자|관리자|참석자
    |홍보물|이벤트|이미지|이메일|서비스|모니터|노트북|인터넷|인터뷰|인프라|마케팅|제품|모델|이슈|배포|공지|예산|계약|조사|검토|준비|정리|작성|미정|없음|회의|주제|기한|우선순위)$""")
_HAS_TITLE = Rule(rf"(?:{_TITLE}|팀|^전원|^모두|^각자)$")
_SEPARATOR = Rule("[와과]_|이?랑_|,_?|[·/]")


class Owner(NamedTuple):
    """`start` and `end` include the words that tie the name to the task ("will", 은)."""

    name: str
    start: int
    end: int
    explicit: bool  # the layout assigns the task, so the line needs no verb of intent


def find_owner(line: str, attendees: frozenset[str]) -> Owner | None:
    candidates = []
    rules = (
        _LABELLED,
        _IN_CHARGE,
        _PREFIX,
        _SUBJECT,
        _KOREAN_SUBJECT,
        _SUFFIX,
        _PASSIVE,
        _PROGRESSIVE,
        _KOREAN_BARE,
    )
    for order, rule in enumerate(rules):
        for match in rule.pattern.finditer(line):
            name = match["name"]
            confidence = _confidence(name, attendees)
            if rule in (_LABELLED, _IN_CHARGE) and confidence:
                confidence = 4
            if confidence >= (1 if rule in (_PREFIX, _SUFFIX, _KOREAN_SUBJECT) else 2):
                start = match.start("name") if rule is _SUFFIX else match.start()
                explicit = rule not in (_KOREAN_SUBJECT, _KOREAN_BARE, _PASSIVE, _PROGRESSIVE)
                if confidence == 1 and attendees:
                    continue
                candidates.append((-confidence, order, Owner(name, start, match.end(), explicit)))
    return min(candidates, key=lambda c: c[:2])[2] if candidates else None


def _confidence(name: str, attendees: frozenset[str]) -> int:
    """3 for an attendee, 2 for a likely name, 1 for a possible one, 0 for an ordinary word."""
    first = _SEPARATOR.pattern.split(name)[0]
    if first in attendees or first.partition(" ")[0] in attendees:
        return 3
    if _HAS_TITLE.found_in(first):
        return 2
    if not "가" <= first[:1] <= "힣":
        return 0 if _NOT_A_NAME.found_in(first) else 2
    if _KOREAN_NOUN.found_in(first) or " " in first:
        return 0
    if len(first) == 3 and first[0] in _SURNAMES:
        return 2
    return 1 if first[-1] in "수희준호민지영진현우연아은빈훈윤리나혜" and len(first) <= 4 else 0
