"""Finds the deadline in a line of meeting notes."""

from typing import NamedTuple

from labkit.standin.text import Rule

_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri)"
_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"""
_NUMERIC = r"(?:\d{4}[-./]\d{1,2}[-./]\d{1,2}|\d{1,2}/\d{1,2}(?:/\d{2,4})?)"
_NTH = r"\d{1,2}(?:st|nd|rd|th)?"
_PERIOD = r"(?:day|week|month|quarter|year|sprint)"
_CLOCK = r"(?:\d{1,2}(?::\d\d)?_?[ap]m|\d{1,2}:\d\d|noon|midday|midnight|eod|cob)"
_RELATIVE = rf"""(?:today|tonight|tomorrow|asap|eo[dwmq]|(?:early_|late_)?(?:this|next)_(?:{_DAY}
    |{_PERIOD}|morning|afternoon|evening)
    |(?:the_)?end[-_]of[-_](?:the_|this_|next_)?(?:{_PERIOD}|{_MONTH}|q[1-4])|(?:month|year|quarter)[-_]end
    |(?:within|in)_(?:\d{{1,3}}|a|one|two|three|four|five|ten)_(?:business_|working_)?(?:hour|day|week
        |month)s?)"""
_CALENDAR = rf"(?:{_MONTH}\.?_{_NTH}(?:,?_20\d\d)?|(?:the_)?{_NTH}_(?:of_)?{_MONTH}(?:_20\d\d)?|{_NUMERIC})"
_DATE = rf"(?:{_RELATIVE}|(?:{_DAY},?_)?{_CALENDAR}|{_DAY}(?:_(?:next|this)_week|_the_{_NTH})?)"
_TIME = rf"(?:_(?:morning|afternoon|evening|night)|_(?:at_)?{_CLOCK}|_{_DAY})?"
_EVENT = (
    r"(?:the_|our_)?(?:next_(?:meeting|sync|standup|call|review)|launch|release|weekend|close_of_business)"
)
_ENGLISH = rf"""
    (?<![\w/])(?P<marker>(?:due(?:_date)?|deadline|eta)(?::|_is|_by|_on)?_|(?:by|before|until
        |no_later_than)_)?
    (?(marker)|(?:on_)?)
    (?P<when>(?:(?:{_CLOCK}|end_of_(?:the_)?day)_(?:on_)?)?{_DATE}{_TIME}
        |(?(marker)(?:{_CLOCK}|(?:mid-|mid_|early_|late_)?{_MONTH}|the_\d{{1,2}}(?:st|nd|rd|th)|q[1-4]
        |{_EVENT})|(?!)))
    (?![a-z0-9/]|['’]s|[가-힣])"""

_WEEKDAY = "[월화수목금토일]요일"
_KOREAN_DAY = rf"""(?:(?:(?:이번|다다음|다음|담)_?(?:주말|주|달|분기|스프린트)|금주|차주|내주|익월|금월
    |내달|올해|내년)
        (?:_?(?:{_WEEKDAY}|\d{{1,2}}일|초|중순|말일?))?
    |(?:\d{{4}}년_?)?\d{{1,2}}월(?:_?(?:\d{{1,2}}일|초|중순|말일?|[첫둘셋넷]째_?주))?|\d{{1,2}}_?(?:일
        |주일?|개월)|[일이]주일|한_달|{_NUMERIC}
    |{_WEEKDAY}|오늘|금일|내일|명일|익일|모레|월말|연말|주말|분기_?말|[상하]반기|[1-4]분기|연내)
    (?:_?\([월화수목금토일]\)|_{_WEEKDAY})?"""
_KOREAN_TIME = r"(?:(?:오전|오후|아침|저녁|정오|퇴근|점심)(?:_?\d{1,2}시)?|\d{1,2}시(?!간))"
_KOREAN = rf"""
    (?<![\w/])(?P<marker>(?:기한|마감일?|기일)[은는]?_?:?_?|~_?)?
    (?P<when>(?:{_KOREAN_DAY}(?:_?{_KOREAN_TIME})?|(?:{_KOREAN_TIME}|다음_?(?:회의|미팅))(?=_?(?:전|까지)))
        (?:_?(?:중(?!순)|이내|내|안|이?전)(?=[\W]|$|으?로|에|까지))?)
    (?P<until>_?까지[는로]?|으?로|에는?)?(?![가-힣\d])"""
_RULES = (Rule(_ENGLISH), Rule(_KOREAN))


class Deadline(NamedTuple):
    """`start` and `end` include the words around the date ("by", 까지), which `text` leaves out."""

    text: str
    start: int
    end: int


def find_deadline(line: str, folded: str) -> Deadline | None:
    """The likeliest deadline: a marked one before a bare date, which may only be part of the task."""
    best, best_rank = None, -1
    for rule in _RULES:
        for match in rule.pattern.finditer(folded):
            until = match.groupdict().get("until") or ""
            if match["marker"] or "까지" in until:
                rank = 3
            elif until or match["when"].endswith(("중", "내", "안", "전")):
                rank = 2
            elif match["when"].endswith(("월", "분기", "반기", "올해", "내년", "연말", "달")):
                continue  # "3분기 보고서" says which report, not when
            else:
                rank = 1
            if rank > best_rank or (rank == best_rank and line.isascii()):
                best, best_rank = Deadline(line[slice(*match.span("when"))], *match.span()), rank
    return best
