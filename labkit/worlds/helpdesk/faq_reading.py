"""Which FAQ entry an IT task asks for. Naming the printer is not enough: the entry must answer what is asked."""

from typing import NamedTuple

from labkit.language import Task
from labkit.language.meaning import Meaning
from labkit.language.text import Rule
from labkit.worlds.helpdesk.data import Helpdesk


class _Entry(NamedTuple):
    query: str
    about: set[str]  # the lexicon's concepts, of which the task names one
    beside: str  # the one other that it may name
    asks: Rule  # what it must want, or say is wrong
    any_fault: bool = False  # or any fault will do


_FIX = r"\b(?:fix|help|troubleshoot|sort)|해결|고[치쳐]|봐_?[주줘]|도와|점검"
_RESET = Rule(rf"{_FIX}|\b(?:reset|change|recover|new|forg[eo]t)|잊|까먹|초기화|재설정|변경|바[꾸꿔]|찾|새로")
_FULL = Rule(
    r"\b(?:full|space|quota|limit|storage|free_up|room)|용량|공간|꽉|가득|찼|차서|비[우워]|정리|자리"
)
_INSTALL = Rule(
    r"(?<!un)(?<!re)install|download|\bonto\b|approv|\bok\b|(?<!재)설치|깔[고아려면]|다운로드|승인"
)
_ENTRIES = {
    "FAQ-001": _Entry("password", {"password"}, "account", _RESET, any_fault=True),
    "FAQ-002": _Entry("locked account", {"account"}, "password", Rule("lock|잠[겼김겨기긴금]|막[혀혔]")),
    "FAQ-003": _Entry(
        "vpn", {"vpn"}, "network", Rule(f"{_FIX}|connect|연결|접속|갱신|renew"), any_fault=True
    ),
    "FAQ-004": _Entry("printer", {"printer"}, "", Rule(f"{_FIX}|queue|대기"), any_fault=True),
    "FAQ-005": _Entry("mailbox", {"mail", "message"}, "storage", _FULL),
    "FAQ-006": _Entry("install software", {"software", "application", "calls", "system"}, "", _INSTALL),
}
# No entry gives facts or reasons, or helps with supplies and the look of a page.
_FACTS = Rule(
    r"^(?:why|who|which|when|how_(?:often|much|many))\b|왜|(?<!절차|방법)[이가]_(?:어떻게_[돼되]|뭐)"
)
_SUPPLIES = Rule(r"toner|\bink\b|cartridge|fax|colou?r|blurry|driver|토너|잉크|카트리지|팩스|컬러|드라이버")
_AWAY = Rule(r"home|remote|office_network|집|재택|외부|사내망")
_VERB = Rule("(?:ed|ing|[서니데고요는면])$")


def faq_query(task: Task, desk: Helpdesk) -> str | None:
    """What to search the FAQ for; None if the task is near an entry, but may be asking something else."""
    text = " ".join(meaning.text for meaning in task.asking)
    concepts = {hit.concept for meaning in task.asking for hit in meaning.hits if hit.concept.domain == "it"}
    subjects = {concept.name for concept in concepts if concept.weight > 1 and not concept.host}
    named = [entry for entry in _ENTRIES.values() if entry.about & {concept.name for concept in concepts}]
    is_bare = all(meaning.fragment and not meaning.unknown for meaning in task.asking)
    has_fault = is_bare or any(meaning.trouble for meaning in task.asking)
    fitting = [entry for entry in named if entry.asks.found_in(text)]
    fitting = fitting or [entry for entry in named if entry.any_fault and has_fault]
    exact = [entry for entry in fitting if subjects <= {*entry.about, entry.beside}]
    if len(exact) == 1 and all(_is_plain(meaning, exact[0]) for meaning in task.asking):
        return exact[0].query
    found = desk.search(task.text)
    is_near = (
        any(entry.id in _ENTRIES for entry in found)
        or any(entry.about & (subjects - {"application"}) for entry in named)
        or ("network" in subjects and _AWAY.found_in(task.text.lower()))
    )
    has_subject = found or any(concept.weight > 1 for concept in concepts)
    return task.text if has_subject and not fitting and not is_near else None


def _is_plain(meaning: Meaning, entry: _Entry) -> bool:
    """Few of its words are unknown, it asks for no facts, and it is not some other thing's password or lock."""
    secrets = [hit for hit in meaning.hits if hit.concept.family == "account"]
    owners = [word for hit in secrets for word in meaning.text[: hit.start].split()[-1:]]
    return not (
        sum(not entry.asks.found_in(word) for word in meaning.unknown) > 1 + meaning.trouble
        or any(word in meaning.unknown and not _VERB.found_in(word) for word in owners)
        or (secrets and any(hit.concept.domain == "facilities" for hit in meaning.hits))
        or _SUPPLIES.found_in(meaning.text)
        or (_FACTS.found_in(meaning.text) and not meaning.trouble)
    )
