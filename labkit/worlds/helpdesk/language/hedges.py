"""The grammar that can turn a clause into something other than a plain request. None of it is modelled."""

from labkit.standin.text import Rule
from labkit.worlds.helpdesk.language.meaning import NEGATED, Meaning

# The only negation that is modelled says that something fails: "the VPN won't connect".
_NEGATION = Rule(r"""
    (?:n't|\b(?:do|does|is|have)nt|\bnot|\bno|\bnever|\bnothing)_(?:\w+_)?(?:need|want|ask|mean|bother|worry|care|forgot|about|problem
        |issue|trouble|wrong|broken|locked|full|jammed|interested|necessary|mind)
    |^(?:please_|but_|so_|sorry_|oh_)?(?:don'?t|do_not|no(?=\W*$)|no_wait|nope|not_(?:the|my|an?|that|for|t-?\d+)|neither|forget|ignore|skip|leave_(?:my
        |the|it|that))\b
    |(?:n't|\bnot)_(?:the|my|an?|t-?\d+)\b|\bno_longer_(?:need|an?)\b|\bnever_?mind
    |필요[는가도]?_?없|말고|(?<![가-힣])아니|아니[고라에야]|아닙|아님|아냐|아뇨|아닌|지[는도]?_?(?:마|말|않아도|않으셔도)
    |안_\S*_?\S*[도]_(?:돼|되|됩|괜찮)|됐고|됐으니|상관_?없|무시|놔_?두|냅_?두|문제[는가도]?_?없|안_?(?:잊|까먹|잠)
""")
_SETTLED = Rule(r"""
    \b(?:fine|sorted|solved|fixed|resolved|working|works|ok|okay|back|done)_(?:now|again|itself|already)\b
    |\b(?:is|are|was|'s|got|been|i|i've|we|already)_(?:all_|now_)?(?:fine|sorted|solved|fixed|resolved|managed)\b|\bused_to\b
    |\bthanks?_(?:you_)?for\b|\bmyself\b|\bi'll\b|\bi_(?:already|know_how|installed)\b|설치[한했]|주셔서|(?:제가|내가|직접).*게요?\W*$
    |해결(?:됐|되었|했|돼|됨|된)|고쳤|고쳐졌|풀렸|풀었|(?:이제|지금)[는은]?_(?:잘|괜찮|돼|되)|[는은]_(?:잘_?[되돼됩]|괜찮|멀쩡|아는|알아|기억)
""")
_CONDITION = Rule(r"""
    (?<!know_)(?<!check_)(?<!\bme_)(?<!see_)(?<!wondering_)(?<!ask_)(?<!out_)(?<!great_)\bif_(?!possible|you_(?:can|could|have|get|don))
    |\b(?:unless|otherwise|in_case|provided|suppose|whichever)\b|\bonce_(?:it|the|that|my|t-?\d+)\b
    |(?:[았었였했됐났찼겼렸있없않]으|[다라거]|아니|안_?되)면|경우|만약
""")
_REPORTED = Rule(r"""
    \b(?:(?<!\bit_)said(?!\W*$)|told|tells_me|claims|according_to|heard_that|mentioned|apparently|(?:he|she|they|manager|boss|colleague)_says?)\b
    |[다라냐]고_(?:하[셨셔시던더]|했|들었|전해)|[다라]던데|[다라]더[라니군]
""")
_QUALIFIER = Rule(r"""
    \b(?:except|instead|rather_than|other_than|apart_from|without(?!_it)|excluding|i_meant?|actually|scratch_that|wait,|oops
        |correction|later|another_(?:day|time))\b
    |wrong_(?:number|one|ticket)|^[아앗]_(?:[그이]게|잠깐|죄송)|빼고|제외|대신|없이|나중에|잘못_?(?:말|썼|적|보냈)|정정
""")
_ABOUT_AN_ACTION = Rule(
    r"\b(?:did|have|has)_(?:you|they|someone|anyone)\b|(?:[하주]셨|[했줬])(?:나요|습니까|어요?\?)"
)
_ONLY = Rule(
    r"\b(?:only|just(?!_(?:\w+ed|got|wo|sit|keep)))\b|(?<![지다고])만_(?:\S+_)?\S*(?:주|줘|부탁|궁금)"
)
# A ticket can only be looked up, and notes only summarised.
_CHANGES_A_TICKET = Rule(r"""
    \b(?:cancel|close|reopen|escalate|delete|reassign|withdraw|approve|change|add|resubmit|prioriti[sz]e)\b
    |(?:취소|철회|삭제|종료|변경|추가|승인|배정)_?(?:해_?[주줘]|좀|부탁|하고_싶)|닫아|열어|바꿔|올려
""")
_HANDLES_NOTES = Rule(
    r"\b(?:where|(?<!by_)when|how|send|share|template|takes?|taking)\b|어디|언제|어떻게|보내|공유|양식"
)


def is_hedged(meaning: Meaning) -> bool:
    text = meaning.text
    if any(rule.found_in(text) for rule in (_NEGATION, _CONDITION, _REPORTED, _QUALIFIER)):
        return True
    named = [hit.concept for hit in meaning.hits if hit.concept.weight > 1]
    technical = {one.family for one in named if one.domain == "it" and not one.host}
    if meaning.domain not in ("it", "meeting"):
        return any(one.domain == "it" for one in named)
    is_unmodelled = _SETTLED.found_in(text) or _ABOUT_AN_ACTION.found_in(text)
    if meaning.domain == "meeting":
        is_astray = bool(technical) or meaning.trouble or _HANDLES_NOTES.found_in(text)
        if any(one.domain != "meeting" and not one.host for one in named):
            is_unmodelled |= meaning.adds or NEGATED.found_in(text)
        return is_unmodelled or (is_astray and not meaning.has("summarise", "outcome"))
    # A second request may have run on, with nothing to cut at.
    if meaning.has("notes") or (meaning.has("event") and meaning.has("summarise", "outcome")):
        return True
    if meaning.asks and any(one.domain != "it" and not one.host for one in named):
        return True
    if not meaning.has("ticket_number"):
        return is_unmodelled
    is_plain = (
        meaning.has("ticket") or "(t" in text or not (meaning.trouble or meaning.has("operation", "install"))
    )
    return _CHANGES_A_TICKET.found_in(text) or (len(technical) > 1 and not is_plain)


def singles_out(meaning: Meaning) -> bool:
    """Beside another task, "only this" takes the other back."""
    return _ONLY.found_in(meaning.text) and not meaning.has("outcome")
