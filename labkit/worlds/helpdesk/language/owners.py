"""Finds who an action item belongs to, from the shape of the sentence rather than a list of names."""

from typing import NamedTuple

from labkit.standin.text import Rule

_WORD = r"(?:[A-ZÀ-ÖØ-ÞĀ-Ž][^\W\d]{0,20}(?:[-'’][^\W\d]{1,20})?|[가-힣]{2,4})"
_PERSON = rf"(?:(?:Dr|Mr|Ms|Mrs|Prof)\.?_)?{_WORD}(?:_(?:(?:van|von|de|der|da|al)_){{0,2}}{_WORD}){{0,2}}"
_PEOPLE = rf"(?:[Tt]he_[A-Za-z]{{2,20}}_team|{_PERSON}(?:_team)?(?:(?:,_|_and_|_&_|/){_PERSON}){{0,3}})"
_TITLE = """(?:님|씨|(?:팀장|과장|대리|차장|부장|사원|주임|선임|책임|수석|매니저|실장|이사|대표|본부장
    |파트장|인턴|프로|연구원|PM)님?)"""
_KOREAN = rf"""(?:[가-힣]{{1,4}}?_?{_TITLE}|[가-힣A-Za-z]{{1,8}}팀|[가-힣]{{2,4}}?
    |[A-Z][a-z]{{1,20}}(?:_[A-Z][a-z]{{1,20}})?)"""
_KOREANS = rf"{_KOREAN}(?:(?:[와과]_|이?랑_|,_?|[·/]){_KOREAN}){{0,3}}"

# Said outright: "(owner: Ann)", "담당: 김하나", "@ann".
_LABELLED = Rule(rf"""
    (?:\b(?i:owner|assignee|responsible|assigned_to|owned_by|dri)(?::|_is)?_|담당자?(?:_?:_?|[은는]_|_)
        |(?<!\w)@(?=\w))
    (?P<name>(?=[가-힣]){_KOREANS}(?=이다|입니다|으로|[^가-힣]|$)|{_PEOPLE}
        |(?<=@)[a-z][\w.]{{0,30}})(?:이다|입니다|으로)?
""")
_IN_CHARGE = Rule(rf"(?<!\w)(?P<name>{_KOREANS})_담당(?![가-힣])")
_SUBJECT = Rule(rf"""
    (?<![\w'’])(?P<name>{_PEOPLE}),?
    (?:['’]ll|_(?:will|shall|should|must|can|to|(?:needs?|has|have|agreed|promised|offered|volunteered
        |plans?|committed)_to
        |(?:is|are)_(?:going_to|to|responsible_for|in_charge_of)|(?:was|were)_asked_to|said_(?:s?he
        |they)(?:_would|_will|['’]d|['’]ll)
        |owns|takes|handles|please))(?:_also)?_
""")
_PROGRESSIVE = Rule(rf"^(?P<name>{_PEOPLE})_(?:(?:is|are)_(?=[a-z]{{2,20}}ing_)|(?=[a-z]{{2,20}}[^s\W]s_))")
_PASSIVE = Rule(rf"\bby_(?P<name>{_PEOPLE})")
_PREFIX = Rule(rf"^\[?(?P<name>(?:{_KOREANS}|{_PEOPLE}))(?:_{{0,2}}(?:[:\]|→]|->|_[-–—/]_|—)|,_(?=please))")
_SUFFIX = Rule(
    rf"""(?:[(\[|→,:/]|->|_[-–—]|—)_{{0,2}}(?P<name>{_KOREANS}|{_PEOPLE})(?=_{{0,2}}(?:[)\],|/]|[-–—](?:_
        |$)|\.?$))"""
)
_KOREAN_SUBJECT = Rule(rf"(?<!\w)(?P<name>{_KOREANS})(?:께서는?|(?<=팀)에서는?|에게|[이가은는]|도)(?=[_,])")
_KOREAN_BARE = Rule(rf"^(?=[가-힣])(?P<name>{_KOREANS})(?<![이가는])(?=[_,])")

_NOT_A_NAME = Rule(r"""(?xi)^(?:we|i|it|they|he|she|you|this|that|there|these|those|some(?:one|body)
    |no(?:body|_one|ne|thing)|any(?:one|body)
    |who|what|which|how|tb[dac]|unassigned|owner|action|ai|to-?do|task|note|next|due|deadline|decision
        |decided|agreed|need|still|remember
    |update|status|follow|reminder|item|topic|date|open|done|pending|also|then|and|but|please|plan
        |discuss(?:ed|ion)|a|an|our|urgent
    |the(?!_\w+_team)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|q[1-4]|high|low|budget
        |sales|revenue|meeting
    |[a-z]+(?:tion|ment)s?)\b""")
_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민나진지엄채원천방공현"
    "함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용예경봉사부"
)
_LONG_SURNAMES = ("남궁", "황보", "제갈", "선우", "독고", "서문", "사공")
_GIVEN = (
    "가강건경광국규균근기나남다단담대덕도동라람래랑련령로록롬루름리린림만명모무문미민배범별병보복봄봉비빈"
    "빛산상새샘서석선설섭성세소솔송수숙순슬승시식신아안애양언여연열엽영예오옥온완용우욱운웅원유윤율은음의"
    "이익인일자재정제조종주준중지진찬창채철초춘충태택필하학한해혁현형혜호홍화환효후훈휘희"
)
# Everyday nouns that are shaped like a name.
_KOREAN_NOUN = Rule(r"""^(?:이미지|이메일|안내문|공지문|공유기|유지비|인건비|홍보비|소비자|구성원|구매자
    |지원자|신규|제안서|신청서|설명서|명세서
    |성수기|하반기|우선순위|미정|정리|준비|주제|기한|안건|예산|문서|문의|문제|일정|인원|비용|승인|지원
        |시안|조건|기준|미지정|우리|현재|모니터|인터넷|인터뷰)$
    |(?:[표률액량실것획황물회업책품점]|하기|[하되있없]|사항|결과|방법|기능|자료|담당자?|[용리석당]자
        |고객사?|[트스터팅라크])$""")
_HAS_TITLE = Rule(rf"(?:{_TITLE}|팀|^전원|^모두|^각자)$")
_SEPARATOR = Rule("[와과]_|이?랑_|,_?|[·/]")
_HONORIFIC = Rule("_?[님씨]$|(?<=[가-힣]{2})이$")

# How sure we are that a word is a name.
_POSSIBLE, _LIKELY, _ATTENDEE, _STATED = 1, 2, 3, 4
# The ways to name an owner, the most telling first: the least sureness that each needs, and whether
# the wording assigns a task by itself.
_WAYS = (
    (_LABELLED, _POSSIBLE, True),
    (_IN_CHARGE, _POSSIBLE, True),
    (_PREFIX, _POSSIBLE, True),
    (_SUBJECT, _LIKELY, True),
    (_KOREAN_SUBJECT, _POSSIBLE, False),
    (_SUFFIX, _POSSIBLE, True),
    (_PASSIVE, _LIKELY, False),
    (_PROGRESSIVE, _LIKELY, False),
    (_KOREAN_BARE, _LIKELY, False),
)


class Owner(NamedTuple):
    """`start` and `end` include the words that tie the name to the task ("will", 은)."""

    name: str
    start: int
    end: int
    explicit: bool  # the wording assigns the task, so the line needs no verb of intent


def names_owner(line: str) -> bool:
    return _LABELLED.found_in(line)


def find_owner(line: str, attendees: frozenset[str]) -> Owner | None:
    best, best_rank = None, (0, 0)
    for order, (rule, least, explicit) in enumerate(_WAYS):
        for match in rule.pattern.finditer(line):
            name = match["name"] if match["name"] in attendees else _HONORIFIC.pattern.sub("", match["name"])
            sureness = _sureness(match["name"], attendees) or _sureness(name, attendees)
            if sureness and rule in (_LABELLED, _IN_CHARGE):
                sureness = _STATED
            # Of two Korean subjects the later acts: the first is the topic ("안내서는 김하나가 ...").
            rank = (sureness, -order)
            if sureness >= least and (
                rank > best_rank
                or (rank == best_rank and rule is _KOREAN_SUBJECT and match[0].endswith(("이", "가")))
            ):
                start = match.start("name") if rule is _SUFFIX else match.start()
                best, best_rank = Owner(name, start, match.end(), explicit), rank
    return best


def _sureness(name: str, attendees: frozenset[str]) -> int:
    first = _SEPARATOR.pattern.split(name)[0]
    if first in attendees or first.partition(" ")[0] in attendees:
        return _ATTENDEE
    if _HAS_TITLE.found_in(first):
        return _LIKELY
    if not "가" <= first[:1] <= "힣":
        return 0 if _NOT_A_NAME.found_in(first) else _LIKELY
    if _KOREAN_NOUN.found_in(first) or " " in first:
        return 0
    given = all(syllable in _GIVEN for syllable in first[-2:])
    if (len(first) == 3 and first[0] in _SURNAMES) or (len(first) == 4 and first[:2] in _LONG_SURNAMES):
        return _LIKELY if given else _POSSIBLE
    return (
        _POSSIBLE if given and len(first) == 2 and first[-1] in "수희준호민지영진현우연아은빈훈윤나혜" else 0
    )
