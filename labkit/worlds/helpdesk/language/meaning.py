"""Reads one clause: what it is about, and whether it asks, complains or only sets the ctx."""

from dataclasses import dataclass

from labkit.standin.text import Rule
from labkit.worlds.helpdesk.language.lexicon import TICKET_NUMBER, Hit, lexicon

_ASKS = Rule(r"""
    \?|\b(?:please|pls|plz|kindly|needs?|want|wanna|'d_(?:like|love)|would_(?:like|love)|wondering
        |looking_for|requesting|help|let_me_know
        |(?:can|could|would|will|may|should|do)_(?:you|u|i|we|someone|somebody|anyone)|any_(?:update|news
        |chance|idea|word|progress)s?
        |how_(?:do|to|can|many|much|long)|questions?|status|would_be_(?:great|nice|good|helpful))\b
    |^(?:just_|now_|first_|quickly_)?(?:what|whats|when|where|wheres|who|why|how|which|is|are|does|did|has
        |any|tell|give|send|show|find
        |get|check|book|reserve|order|reset|install|unlock|set|fix|summari[sz]e|sum|recap|list|pull
        |extract|make|write|draft
        |translate|recommend|suggest|schedule|reschedule|arrange|cancel|add|remove|update|create|turn|put
        |remind|look|help
        |request|replace|renew|change|move|go|tidy|clean|organi[sz]e|plan|register|submit|explain|grant
        |restore|note|grab|do|sort|chase)\b
    |주세|주실|주시|주십|주라|주고|주구|주면|줘|줄래|줄_수|부탁|바랍|바람|요망|요청(?!한|했|드린|드렸)
        |궁금|싶|필요|문의(?!한|했|드린|드렸)|질문|방법|[는청용]_?법|추천|가능
    |어떻|어떡|어케|어때|어디|언제|얼마|누구|누가|무엇|무슨|뭐|뭔|뭘|몇(?!_?번_|_?분마다)|나요|까요
        |[인은한는던건]가요|[는은인한할될]지|니까\W*$
    |려고|려면|려는|할래|할게|해야(?!_(?:하는데|해서|되는데))|좀\W*$|(?:신청|예약|정리|요약|확인|설치|교체
        |발급|초기화|조회|변경|주문)도?(?:요|이요|합니다)?\W*$
""")
_ORDER = Rule(r"([a-z]+)(?<!ed)(?<!ing)(_out|_up|_me)?_(?:the|my|our|an?|some)_")  # whatever the verb
NEGATED = Rule(r"""
    n't\b|\b(?:not|no|never|none|nothing|nobody|cannot|cant|wont|isnt|doesnt|dont|didnt|arent|hasnt|havent
        |couldnt|locked_out)\b
    |(?<![가-힣])안_|안[돼되됨됩됐열켜나뜨떠뜸보들먹잡와오옴옵가감터눌꺼받읽넘움붙맞]|못|않|없
""")
_ADDS = Rule(r"""
    \b(?:also|as_well|either)\b|\btoo\W*$
    |(?<![아어여해돼래져려워봐와켜꺼쳐러겨라데고서에정속온용태빈각제지시의년강습나저무번직늘금것])(?<!하나)
        (?<!에서)도(?![가-힣])
""")
# The clause is about something already named.
_REFERS = Rule(r"""
    ^(?:but_|so_|now_|even_)?(?:nothing|it|it's|its|they|they're|that|that's|which|(?:this|these)(?=_(?:is|has|was
        |are|happen|start|keep)))\b
    |\b(?:them|(?:fix|reset|unlock|replace|repair|send|email|share|book|install|reinstall|renew|approve
        |check|at|put|turn|get
        |make|need|use|change|move|about|forward|translate|keep|order|recover|restore|open|with)_it
        |along_it|is_it|a_new_one|another_one|the_password(?=\W*$))\b
    |^(?:그거|그게|그건|그걸|이거|이게|이건|이걸|거기|그_중|그중|해당)
""")
# A result, a cause or a report of what the screen says: more about the same problem.
_ELABORATES = Rule(r"""
    ^(?:so|because|cuz|since|now|ever_since|as_a_result|otherwise)\b|^(?:그래서|그랬더니|그러고_나|그_?뒤
        |그_?후|그_?이후|때문)
    |^(?:the_)?(?:error|message|screen|display)_(?:message_|code_|just_)?(?:is_\d|says|reads|shows)
""")
_TRIED = Rule(r"""
    \b(?:tried|already|(?:restarted|rebooted|reinstalled|unplugged|cleared|checked)\b|no_luck|(?:didn't
        |doesn't|did_not)_(?:help|fix))
    |[해아어여켜꿔워]_?[봤봐](?![주줘요]|_[주줘])|[해아어여켜꿔워]_?보았|껐다|재부팅[을도]?_?[해했]
        |재설치[를도]?_?[해했]
""")
_MISTYPED = Rule(r"wrong|incorrect|mistyp|틀[렸려리린]|잘못")
_BACKGROUND = Rule(r"""
    \b(?:i|we)(?:'ve|'m|'re|_have|_am|_was|_were|_are|_had)?(?:_just|_recently|_currently)?
        _(?:got|received|changed|updated|upgraded|installed|switched|moved|joined|started|bought|use|using
        |working|on|in|at|back|(?:still_)?waiting
        |attached|pasted|submitted|opened|filed|raised|logged|put_in|reported|requested|asked|sent|set_up
        |typed|entered|had|have_a|trying
        |met|discussed|talked|covered)\b
    |\b(?:fine|works|worked|ok|okay|normally|attached|below|here_are|here's|here_is)\b|^(?:after|on|in|at
        |for|during|when|while|just_got|got|back|trying|working)\b
    |받았|받은|바꿨|바꾸고|바꾼|샀|더니|(?:변경|교체|설치|업데이트|입사|접수|신청|요청|문의|첨부
        |이동|포맷)(?:을|를)?_?(?:했|하고|드렸|해서|합니다|드립)
    |중[인이입]|쓰고_있|쓰는데|잘_?[되돼됩됐]|멀쩡|정상|괜찮|올렸|넣었|남겼
    |(?:회의|미팅|논의)[를을]?_?했|\bwill\b|\bby_[a-z]{3,6}day|까지|기로|[어아]야_(?:하는데|해서|되는데)
""")
_PREDICATE = Rule(r"""
    \b(?:is|are|was|were|am|has|have|had|i|we|it|will|says|shows|[a-z]{2,20}(?:ed|ing))\b|'[sm]\b
    |[요다고데서며만까니음함됨임구]\W*$
""")
_TIMING = Rule(
    r"\b(?:when|where|time|move|cancel|set_up|push)\b|언제|어디|몇_?시|잡아|미[뤄루]|옮[겨기]|취소"
)
_SUMMARY = ("summarise", "summarize", "summary", "recap", "요약")
_DURATION = Rule(r"\b(?:\d{1,3}|few|five|ten|fifteen|twenty|thirty|of|several|two)_minutes")


@dataclass(slots=True)
class Meaning:
    """`domain` is empty if nothing shows what the clause is about; `subjects` if only hints do."""

    text: str
    domain: str
    subjects: list[Hit]
    hits: list[Hit]
    unknown: list[str]
    asks: bool
    trouble: bool
    adds: bool
    refers: bool
    elaborates: bool
    background: bool
    fragment: bool  # a bare noun phrase, whose verb is in the clause next to it

    def has(self, *names: str) -> bool:
        return any(hit.concept.name in names for hit in self.hits)

    @property
    def active(self) -> bool:
        return self.asks or self.trouble


def read_clause(text: str) -> Meaning:
    """The meaning of a folded clause."""
    hits, unknown = lexicon().scan(_DURATION.pattern.sub("", text) if "minutes" in text else text)
    names = {hit.concept.name for hit in hits}
    hits = [hit for hit in hits if hit.concept.domain != "cue"]
    order = _ORDER.pattern.match(text)
    asks = _ASKS.found_in(text) or bool(order and (order[2] or order[1] in unknown))
    if "social" in names and not hits and len(unknown) < 2:
        asks = False
    trouble = bool(names & {"trouble", "symptom", "security"}) or NEGATED.found_in(text)
    tried = not asks and _TRIED.found_in(text)
    if "password" in names and not asks and _MISTYPED.found_in(text):
        trouble, tried = False, True
    domain, subjects = _topic(text, hits, asks, trouble)
    if not unknown and "system" not in names:
        subjects = [hit for hit in subjects if hit.concept.name != "install"]  # "how do I install it?"
    if not domain and not unknown and "documents" not in names and any(hit.term in _SUMMARY for hit in hits):
        domain, subjects = "meeting", hits  # "summarise this": notes are what a helpdesk is sent
    return Meaning(
        text,
        domain,
        subjects,
        hits,
        unknown,
        asks=asks,
        trouble=trouble,
        adds=not tried and _ADDS.found_in(text),
        refers=_REFERS.found_in(text),
        elaborates=tried or _ELABORATES.found_in(text),
        background=not (asks or trouble) and (tried or _BACKGROUND.found_in(text)),
        fragment=not (asks or trouble or _PREDICATE.found_in(text)),
    )


def _topic(text: str, hits: list[Hit], asks: bool, trouble: bool) -> tuple[str, list[Hit]]:
    names = {hit.concept.name for hit in hits}
    strong = [hit for hit in hits if hit.concept.weight > 1]
    technical = [hit for hit in strong if hit.concept.domain == "it"]
    rest = [hit for hit in strong if hit.concept.domain not in ("it", "meeting")]
    hints = {hit.concept.name for hit in hits if hit.concept.domain == "it" and hit.concept.weight == 1}

    if numbers := [hit for hit in technical if hit.concept is TICKET_NUMBER]:
        return "it", numbers
    if _about_notes(names, bool(strong)) and "translation" not in names:
        return "meeting", [hit for hit in hits if hit.concept.domain == "meeting"]

    # A payroll site that fails is IT's problem; a payslip that is wrong is not.
    system_fails = "sign_in" in hints or (
        trouble and bool(hints & {"system", "symptom", "operation", "install"})
    )
    is_setting = all(hit.concept.host for hit in rest) and "booking" not in names
    outranks = max((hit.concept.weight for hit in technical), default=0) > 2 and not names & {"booking"}
    if rest and not (system_fails or outranks or (technical and (trouble or is_setting))):
        subjects = _without_hosts(rest)
        return max(subjects, key=lambda hit: hit.concept.weight).concept.domain, subjects
    if technical:
        return "it", _without_hosts(technical)
    if (
        system_fails
        or "symptom" in hints
        or len(hints) + trouble > 1
        or (asks and hints & {"operation", "install"})
    ):
        return "it", [hit for hit in hits if hit.concept.name in ("message", "install")]
    if any(hit.term in ("screen", "화면") for hit in hits):
        return "it", []
    unsure = ("remote_work", "documents", "event") if _TIMING.found_in(text) else ("remote_work", "documents")
    if asks and (vague := [hit for hit in hits if hit.concept.name in unsure]):
        return ("hr" if vague[0].concept.domain == "hr" else "office"), vague[:1]
    return "", []


def _about_notes(names: set[str], other_subject: bool) -> bool:
    if "notes" in names:
        return True
    if names & {"scheduling", "booking", "room"}:
        return names >= {"summarise", "event", "outcome"}
    evidence = names & {"summarise", "event", "outcome"}
    if "event" not in evidence and (other_subject or "documents" in names):
        return False
    return len(evidence) > 1


def _without_hosts(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if not hit.concept.host] or hits
