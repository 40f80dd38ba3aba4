"""Which FAQ entry an IT task asks for. Naming the printer is not enough: the entry must answer what is asked."""

from typing import NamedTuple

from labkit.standin.text import Rule, fold
from labkit.worlds.helpdesk.data import Helpdesk
from labkit.worlds.helpdesk.language import Task
from labkit.worlds.helpdesk.language.meaning import Meaning


class _Entry(NamedTuple):
    query: str
    about: set[str]  # the lexicon's concepts, of which the task names one
    beside: str  # the one other that it may name
    asks: Rule  # what it must want, or say is wrong
    lacks: Rule  # what the entry is silent on
    any_complaint: bool = False  # will do in place of `asks`


_FACTS = r"""^(?:who|which|when|why_(?:do|must|should)_(?:we|i)|how_(?:often|much|many|long))\b
    |왜_.{0,20}야_?[하해돼되]|(?<!절차|방법|결책)[이가은는]_(?:어떻게_[돼되]|뭐[예야죠])"""
_PASSWORD = _Entry(
    "password",
    {"password"},
    "account",
    Rule(r"""\b(?:reset|chang|recover|retriev|new|forg[eo]t|remember|recall)
        |잊|까먹|기억|생각|모르|몰라|초기화|재설정|리셋|재발급|변경|바[꾸꿔]|찾|새"""),
    Rule(rf"{_FACTS}|policy|rule|character|length|\bshar(?:e|ing)|규칙|정책|주기|자리|글자|특수"),
    any_complaint=True,
)
_LOCKED = _Entry(
    "locked account",
    {"account", "sign_in", "password"},
    "",
    Rule(r"""(?<!c)lock|shut_out|frozen|attempts|\btries|(?:many|five|5|few|several)_(?:times|wrong|failed)
        |잠[겼김겨기긴금깁가궈]|막[혀혔힘힌]|차단|락_|풀[어려고리]|[번회]_?(?:이상_|연속_)?(?:틀|실패|잘못)|횟수"""),
    Rule("caps_lock|screen|delet|화면_?잠금|삭제"),
)
_VPN = _Entry(
    "vpn",
    {"vpn"},
    "network",
    Rule("connect|renew|연결|접속|갱신"),
    Rule(f"{_FACTS}|(?<!re)install|(?<!재)설치"),
    any_complaint=True,
)
_PRINTER = _Entry(
    "printer",
    {"printer"},
    "",
    Rule("queue|대기"),
    Rule(rf"""{_FACTS}|toner|\bink\b|cartridge|fax|colou?r|blurry|streak|smudg|faded|sided|driver|3d
        |토너|잉크|카트리지|팩스|컬러|흐[리릿려]|줄이|양면|드라이버"""),
    any_complaint=True,
)
_MAILBOX = _Entry(
    "mailbox",
    {"mail", "message"},
    "storage",
    Rule(r"""\b(?:full|space|quota|limit|storage|(?:of|no|more|make)_room|cap(?:acity)?\b|overflow|burst|max
        |too_(?:big|large)|(?:free|clear|clean)\w*_(?:up|out)|shrink)
        |\d%|용량|공간|꽉|가득|[찼찬]|차서|비[우워울]|정리|한도|초과|터[지질져]|넘[쳐쳤치]"""),
    Rule(
        r"how_(?:big|large|much)|what(?:'s|_is)_(?:the|my)_(?:\w+_){0,2}(?:size|limit|quota)|얼마|몇_?[기g]|attachment_(?:size|limit)"
    ),
)
_SOFTWARE = _Entry(
    "install software",
    {"software", "application", "calls", "system"},
    "",
    Rule(r"""(?<!un)(?<!re)install|download|approv|\bok\b|(?:get|obtain|request|add|need|want)\w*_(?:\w+_){0,2}(?:software|program|app)
        |(?:get|put|like|want|need|have|add)\w*_(?:\w+_){1,4}(?:set_up|on(?:to)?_(?:my|this|the)_(?:\w+_)?(?:laptop|machine|pc|computer|mac))
        |(?<!재)설치|깔[고아려면아까]|깔_|까[는나]|다운(?:로드|_?받)|승인(?:[을이은]|_?[받필절요])|허[락가]|어디서_?받"""),
    Rule(r"error|fail|crash|freez|stuck|won'?t|can'?t|\bcost|오류|에러|실패|멈|안_?[돼됩됨]|얼마"),
)
_ENTRIES = {
    f"FAQ-00{at}": one for at, one in enumerate((_PASSWORD, _LOCKED, _VPN, _PRINTER, _MAILBOX, _SOFTWARE), 1)
}
_FIX = Rule(r"""\b(?:fix|help|troubleshoot|sort|look|going|working|work|wrong|what_(?:do|should|can)_i|advice|steps)\b
    |해결|고[치쳐]|봐_?[주줘]|도와|점검|조치|어떡""")
_FORGOTTEN = Rule(r"forg[eo]t|remember|reset|잊|까먹|기억|초기화|재설정")
_AWAY = Rule(r"home|remote|집|재택|외부|밖")
_OFFICE_NETWORK = Rule(
    r"(?:office|company|corporate|work|internal)_network|(?:사내|회사|내부|업무)_?(?:망|네트워크)"
)
# A shelf is installed too, but a program's name has no article, and is in Latin letters in Korean.
_NAMED_PROGRAM = Rule(r"install_(?!(?:an?|the|some|new|my|our|more|it)\b)|[a-z][을를도]?_설치")
_VERB = Rule("(?:ed|ing|ly|[서니데고요는면])$")
# Without its number, a request that was made earlier cannot be looked up.
_EARLIER = Rule(
    r"\b(?:asked_for|requested|ordered|reported|raised|my_(?:\w+_){0,3}request)\b|(?:신청|요청|문의)(?:한|했|드린)"
)


def faq_query(task: Task, desk: Helpdesk) -> str | None:
    """What to search the FAQ for; None if the task is near an entry, but may be asking something else."""
    text = fold(task.text)
    concepts = {hit.concept for meaning in task.asking for hit in meaning.hits if hit.concept.domain == "it"}
    names = {concept.name for concept in concepts}
    subjects = {concept.name for concept in concepts if concept.weight > 1 and not concept.host}
    if _AWAY.found_in(text) and _OFFICE_NETWORK.found_in(text):
        names.add("vpn")
    if "install" in names and ("computer" in names or _NAMED_PROGRAM.found_in(text)):
        names.add("software")
    if "ticket" in names or (_EARLIER.found_in(text) and any(meaning.asks for meaning in task.asking)):
        return None
    named = [entry for entry in _ENTRIES.values() if entry.about & names]
    # Nobody describes a printer to the helpdesk for fun.
    complains = _FIX.found_in(text) or any(
        one.trouble or (one.subjects and not one.asks and not one.background) for one in task.asking
    )
    fitting = [entry for entry in named if entry.asks.found_in(text)]
    fitting = fitting or [entry for entry in named if entry.any_complaint and complains]
    if _LOCKED in fitting and _PASSWORD in fitting and not _FORGOTTEN.found_in(text):
        fitting.remove(_PASSWORD)
    exact = [entry for entry in fitting if subjects <= {*entry.about, entry.beside}]
    if len(exact) == 1 and all(_is_plain(meaning, exact[0]) for meaning in task.asking):
        return exact[0].query
    found = desk.search(task.text)
    is_near = (
        any(entry.id in _ENTRIES for entry in found)
        or any(entry.about & (subjects - {"application"}) for entry in named)
        or (
            (_SOFTWARE in named or "install" in names) and not any(meaning.trouble for meaning in task.asking)
        )
        or ("network" in subjects and _AWAY.found_in(text))
    )
    has_subject = found or any(concept.weight > 1 for concept in concepts)
    return task.text if has_subject and not fitting and not is_near else None


def _is_plain(meaning: Meaning, entry: _Entry) -> bool:
    """It asks for nothing that the entry lacks, and is not about some other thing's password or lock."""
    secrets = [hit for hit in meaning.hits if hit.concept.family == "account"]
    owners = [word for hit in secrets for word in meaning.text[: hit.start].split()[-1:]]
    is_question = meaning.asks and not meaning.trouble
    return not (
        sum(not entry.asks.found_in(word) for word in meaning.unknown) > (2 if is_question else 4)
        or any(
            word in meaning.unknown and not (_VERB.found_in(word) or entry.asks.found_in(word))
            for word in owners
        )
        or (
            secrets
            and (meaning.has("calls") or any(hit.concept.domain == "facilities" for hit in meaning.hits))
        )
        or meaning.has("fixtures", "climate")
        or entry.lacks.found_in(meaning.text)
    )
