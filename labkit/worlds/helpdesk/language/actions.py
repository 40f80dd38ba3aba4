"""Reads the action items out of meeting notes."""

from collections.abc import Iterator
from dataclasses import dataclass

from labkit.base.files import nfc
from labkit.standin.text import Rule, closes_bracket, fold
from labkit.worlds.helpdesk.language.deadlines import find_deadline
from labkit.worlds.helpdesk.language.owners import find_owner, names_owner


@dataclass(frozen=True)
class Action:
    """`owner` and `due` are worded as in the notes, and None where the notes don't say."""

    owner: str | None
    task: str
    due: str | None


_BREAK = Rule(r"""
    (?P<marker>(?<![^\n])[\ \t]{0,8}(?:[-*•·▪◦○□☐]_?(?:\[_?\])?|\[_?\])|(?<!\S)(?:\(?\d{1,2}\)|[①-⑳•])
        |(?:(?<![^\n])|(?<=[.:;다함]_)|(?<=_)(?=[1-9]\._[A-Z가-힣]))\d{1,2}\.(?!\d))
    |\n|;|(?<=[.!?])(?<!\b[DM][rs]\.)(?<!Mrs\.)(?<![ap]\.m\.)(?<!e\.g\.)(?<!\bvs\.)(?<!\b(?:Jan|Feb|Aug
        |Sep|Oct|Nov|Dec)\.)_(?!\d{1,2}[.)])
""")
# Where one sentence may hand out a second task.
_JOINT = Rule(r",?_(?:and|while)_(?=[A-Z])|,_(?=[A-Z가-힣])|(?<=[가-힣][고며])_|_/_")
_ATTENDEES = Rule(r"""^\W{0,4}(?:attendees?|attendance|attending|present|participants?|in_attendance
    |attended_by|absent|apologies
    |참석자?|참여자?|참가자?|불참자?|참석_인원)(?:\W{0,2}:|_[-–]|[은는]?_(?=[가-힣])|_were)|참석(?:했다|함
        |했습니다)?\W?$|\battended\W?$""")
_NAMES = Rule(r"[A-ZÀ-Ž][\w'’-]+|[가-힣]{2,4}")
_HEADING = Rule(r"""^[\#*\[_]{0,6}(?:(?P<actions>action(?:_items?|_points?|s)?|to[-_]?dos?|next_steps
    |follow[-_]?ups?|tasks?|ai
        |할_?일|액션(?:_?아이템)?|후속_?(?:조치|작업)|조치_?사항|실행_?항목|향후_?계획)
    |(?P<other>agenda|discussion|notes?|decisions?|summary|updates?|date|time|location|title|subject
        |topics?|fyi|status
        |안건|논의(?:_?(?:사항|내용))?|결정(?:_?사항)?|공유(?:_?사항)?|일시|장소|제목|주제|참고|비고
        |내용))[*\]_]{0,3}(?::[*_]{0,3}|$)""")
_NOT_A_TASK = Rule(r"""
    ^(?:the_|our_)?next_(?:\w{1,12}_)?(?:meeting|sync|call|stand-?up|check-?in|review|session|retro)\b
        |\b(?:meet|reconvene)_(?:again|next|on)\b
    |^(?:다음|차기)_?(?:\w{1,4}_)?(?:회의|미팅)(?:는|은|_?:|_일[정시]|_\d|_?$)|\bno_(?:new_|further_
        |open_)?(?:action|follow|to-?do|task|decision)
    |\bnothing_(?:to|was|else|needs)|\bwill_be_(?:out|away|on_(?:leave|vacation|holiday)|off|absent
        |closed)\b|^none\W?$|^없음\W?$
    |(?:할_?일|사항|아이템|조치|과제|안건)[은는이가도]?_?(?:따로_|별도로_)?없|\?$
""")
_UNASSIGNED = Rule(r"""
    (?:\bbut_)?\b(?:nobody|no[-_]one)(?:_has|_is|'s)?(?:_yet)?(?:_been)?
        _(?:picked(?:_\w{2,4})?_up|taken(?:_on)?|volunteered|assigned|owns)(?:_to|_for)?(?:_it|_this
        |_that)?(?:_yet)?\b
    |(?:\b(?:but|and|has|with|there_is|아직)_){0,2}(?:\b(?:no_(?:owner|volunteer)|unassigned
        |not_(?:yet_)?(?:been_)?assigned|needs_an_owner
        |(?:an?_|the_)?owner(?::|_is|_still)?_(?:tb[dac]|to_be|not|undecided|will_be))|\btb[dac]\b
    |담당자?[은는를가]?_?:?_?(?:아직_)?(?:미정|미지정|없|추후|다음|나중|정하|정해))[^,()]{0,60}
""")
_INTENT = Rule(r"""
    \b(?:(?:needs?|has|have|ought)_to|should|must|needs?_[a-z]{2,20}ing|(?:we|someone|somebody|i)(?:_will
        |'ll|_to)|(?:agreed|decided|remember)_to|let's
        |to_be_[a-z]{2,20}ed|will_be_(?:decided|assigned|chosen|picked|named))\b
    |기로|해야|어야|아야|필요|예정|할_것|하겠|요망|바람|바랍|맡|담당(?:한|합|함)|부탁
""")
_KOREAN_VERB = Rule(r"(?:[가-힣](?<![있없이하많높낮좋같크적])다|함|[하]기|고|며|게요)\W{0,2}$")
_KOREAN_NOUN_FORM = Rule(r"""(?:작성|정리|공유|검토|확인|준비|조사|수정|배포|전달|발송|제출|예약|업데이트
    |보고|공지|점검|진행|요청|연락|제작|분석|테스트
    |취합|개선|마련|수립|등록|섭외|구매|주문|반영|교체|조율|완료|안내|설정|갱신)\W{0,2}$""")
# The past tense ends a syllable in ㅆ, as do 있 (to be) and the future 겠.
_PAST_TENSE = "".join(s for s in map(chr, range(ord("갔"), ord("힣"), 28)) if s not in "있겠")
_PAST = Rule(rf"""[{_PAST_TENSE}](?:다|음|습니다|어요|고|으며)\W?$|(?:중|상태)(?:이다|임|입니다)?\W?$
    |\b(?:discussed|reviewed|reported|presented|shared|noted|mentioned|said|thinks?|felt|was|were|finished
        |completed|went)\b""")
_REMARK = Rule(r"""^(?:i_(?:think|feel)|nothing|no_|all_|on_track)|\b(?:is|are|looks?_(?:good|fine|bad)
    |seems?|feels|likes|agrees)\b
    |(?:의견|언급|지적|우려|동의|좋음|없음|있음|높음|낮음|많음)\W?$""")
_FORECAST = Rule(r"""\b(?:will|should|to|can)_(?:rise|fall|grow|remain|stay|cost|happen|go_(?:up|down
    |live)|take_place|improve\W*$
    |(?:increase|decrease|drop|start|end|close|open|arrive|expire|continue)_?(?:\W*$|on_|in_|next_
        |by_\d{1,3}%)
    |be_(?![a-z]{2,20}(?:ing|ed|en)\b|sent|made|built|done|responsible|in_charge|ready|the_))""")
_IMPERATIVE = Rule(r"""^(?:please_)?(?:send|write|draft|prepare|update|review|fix|check|book|order
    |schedule|create|set|find|call|email|contact
    |follow|share|finish|finali[sz]e|confirm|investigate|look|test|deploy|publish|submit|renew|collect|ask
        |get|make|plan|organi[sz]e|arrange
    |document|migrate|clean|add|remove|replace|decide|pick|choose|research|circulate|compile|build|run
        |move|audit|revise|talk|reach)_(?!is|was|of|went)""")
_LEFTOVERS = Rule(r"[(\[][_,/|:;~-]{0,8}[)\]]|\*\*")
_FILLER = Rule(
    r"""(?i)^(?:(?:and|also|then|please|will|to|(?:it_was_|we_)?(?:agreed|decided)_that|그리고
        |또한?)[_,]{1,2}){1,3}|_(?:is|are|by|on|yet)$"""
)
_EDGES = " .,:;|/-–—→>~"
_LONGEST_ITEM = 600  # beyond this a line is prose without full stops, and only its start is read


def read_actions(notes: str) -> list[Action]:
    """The action items of Korean or English meeting notes, in their order."""
    lines = list(_lines(nfc(notes)))
    attendees = frozenset(
        name for line, _ in lines if _ATTENDEES.found_in(fold(line)) for name in _names(line)
    )
    actions: list[Action] = []
    section = ""
    follows_action, previous = False, ""
    for line, listed in lines:
        if _ATTENDEES.found_in(fold(line)):
            continue
        labelled = False
        if heading := _HEADING.pattern.match(fold(line)):
            line = line[heading.end() :].strip()
            labelled = heading.lastgroup == "actions"
            if not line:
                section = heading.lastgroup or ""
                continue
        if _NOT_A_TASK.found_in(fold(line)):
            follows_action, previous = False, ""
            continue
        expected = labelled or (section == "actions" and listed)
        found = [a for item in _items(line, attendees) if (a := _read(item, attendees, listed, expected))]
        if len(found) == 1 and not found[0].task:
            # "Owner: Ann." or "Due Friday." completes the item before it.
            if follows_action:
                last = actions[-1]
                actions[-1] = Action(last.owner or found[0].owner, last.task, last.due or found[0].due)
            elif previous and (_UNASSIGNED.found_in(fold(line)) or names_owner(line)):
                actions.append(Action(found[0].owner, previous, found[0].due))
                follows_action = True
            continue
        actions += [action for action in found if action.task]
        follows_action, previous = bool(found), _tidy(line)
    return actions


def _lines(notes: str) -> Iterator[tuple[str, bool]]:
    """Each sentence or list item, and whether a list marker precedes it."""
    position, listed = 0, False
    for match in _BREAK.pattern.finditer(notes + "\n"):
        if match["marker"] and closes_bracket(notes, *match.span()):
            continue
        if line := " ".join(notes[position : match.start()].split()):
            yield line[:_LONGEST_ITEM].replace("**", ""), listed
            listed = listed and match[0] == ";"
        listed |= bool(match["marker"])
        position = match.end()


def _names(line: str) -> Iterator[str]:
    for name in _NAMES.pattern.findall(line):
        if not _ATTENDEES.found_in(f"{fold(name)}:"):
            yield name
            if len(name) == 3 and not name.isascii():
                yield name[1:]  # colleagues drop the surname


def _items(line: str, attendees: frozenset[str]) -> Iterator[str]:
    """Split "Ann will book it and Bo will pay" in two, but not "Ann and Bo will pay"."""
    start = 0
    for joint in _JOINT.pattern.finditer(line):
        before, after = line[start : joint.start()], line[joint.end() : joint.end() + 120]
        first, second = find_owner(before + " ", attendees), find_owner(after, attendees)
        if not (first and second) or (second.start and after.isascii()):
            continue
        if len(before) - first.end > 3 and len(after) - second.end > 3:
            yield before
            start = joint.end()
    yield line[start:]


def _read(item: str, attendees: frozenset[str], listed: bool, expected: bool) -> Action | None:
    folded = fold(item)
    deadline = find_deadline(item, folded)
    if deadline:
        item = f"{item[: deadline.start].rstrip()} {item[deadline.end :].lstrip()}".strip()
    owner = find_owner(item, attendees)
    unassigned = _UNASSIGNED.pattern.search(fold(item))
    if unassigned and not (owner and owner.explicit and owner.end <= unassigned.start()):
        owner = None
        item = (
            item[: unassigned.start()].rstrip().removesuffix("은").removesuffix("는")
            + item[unassigned.end() :]
        )
    elif owner:
        item = f"{item[: owner.start]} {item[owner.end :]}"
    task = _tidy(item)
    action = Action(owner.name if owner else None, task, deadline.text if deadline else None)
    if not task:
        return action if owner or deadline or unassigned else None
    wording = fold(task)
    if _FORECAST.found_in(folded) and not (expected or unassigned):
        return None
    if expected or unassigned or _INTENT.found_in(folded):
        return action
    if _PAST.found_in(wording) and not (
        owner and owner.explicit and (deadline or " will " in folded or " to " in folded)
    ):
        return None
    doing = _KOREAN_NOUN_FORM.found_in(wording) or _IMPERATIVE.found_in(wording)
    if (
        owner
        and not deadline
        and " will " not in folded
        and " to " not in folded
        and _REMARK.found_in(wording)
    ):
        return None  # "Ann: the numbers look good" quotes her
    if owner:
        return action if owner.explicit or deadline or doing or _KOREAN_VERB.found_in(wording) else None
    if deadline and (doing or "까지" in folded or " due " in folded):
        return action
    return (
        action if _IMPERATIVE.found_in(wording) or (listed and wording.endswith(("한다", "하기"))) else None
    )


def _tidy(task: str) -> str:
    task = " ".join(_LEFTOVERS.pattern.sub("", " ".join(task.split())).split()).strip(_EDGES)
    return _FILLER.pattern.sub("", task).replace(" ,", ",").strip(_EDGES)
