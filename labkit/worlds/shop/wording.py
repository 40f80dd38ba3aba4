"""The practice model's rules for a customer's question: its parts, and what each needs looked up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from labkit.files import nfc
from labkit.language.text import Rule, fold
from labkit.worlds.shop.store import ORDER_ID, Shop
from labkit.worlds.shop.vocabulary import folded

MAX_PARTS = 8

_BREAK = Rule(r"""
    (?<=[?!.;])\s+(?:(?:and|also|plus|그리고|또),?\s+)?
    |,?\s+(?:and|also|plus)\s+(?:also\s+)?(?=(?:is|are|do|does|can|could|will|would|what|when|where|how|which
        |if|whether|have|has|tell|let|check|the|my)\b)|\s+[+&]\s+
    |,?\s+(?:그리고|또)\s+|(?:(?<=[인는한은을]지)|(?<=[인는]지랑)|(?<=[인는]지하고)|(?<=[가-힣]고)|(?<=요)),\s+
    |(?:(?<=[인는]지랑)|(?<=[인는]지하고)|(?<=[보주]고)|(?<=얼마고)|(?<=이고)|(?<=확인하고)|(?<=주시고)|(?<=이랑)|(?<=[태치고]랑))\s+(?!싶)""")
_ASKS = Rule(r"""
    \?|\b(?:tell|check|show|list|find|look|know|wonder\w*)\b|^(?:what|when|where|how|which|is|are|do|does|can|will)\b
    |얼마|언제|어디|어떻|뭐|몇|알려|확인|궁금|조회|[인는한]지|나요|까요""")
_TIER = "(?:vip|gold|basic|골드|베이직|브이아이피)"
_CLAIM = Rule(rf"""
    (?:\b(?:since|because)_)?\b(?:i'?m|i_am|my_\w+_is|as|being|i(?:_have|'ve)(?:_been|_got)?|with_my)_(?:an?_|one_of_your_)?{_TIER}s?
        (?:_(?:member(?:ship)?|customer|status|tier))?\b[,.]?(?:_(?:so|and)\b)?|\b{_TIER}_(?:member_)?here\b[,.]?
    |(?:(?:저는?|제가|나는?|내가|전)_)?{_TIER}_?(?:회원|등급|고객)?(?:인데[요도]?|이?라서|이?니까|입니다|이?[에예]요|이?거든요|이?잖아요?|이?야|이?면)[,.]?""")
_MEMBERSHIP = Rule(rf"""
    \bmy_(?:\w+_)?(?:tier|level|membership|points?|balance)\b|\b(?:points?|tier|level)\b.*\b(?:do_i_have|have_i|am_i|i_have)
    |\bam_i_(?:still_)?(?:an?_)?{_TIER}|membership_(?:tier|level|status)|points?_balance
    |(?:제|내|저의|나의|고객의?)_?(?:회원_?|멤버십_?)?(?:등급|포인트|적립금)|(?:포인트|적립금).{{0,8}}(?:잔액|남았|남아|조회|확인|몇)|(?:포인트|적립금)[이가]?_?(?:얼마나?_?)?있
    |(?:보유|남은|가진|쌓인)_?(?:포인트|적립금)|등급.{{0,4}}(?:뭐|무엇|확인|조회)|무슨_?등급|{_TIER}_?(?:맞|인가|인지)""")
_PAYS_WITH_POINTS = Rule(r"""
    \b(?:pay|cover|use|spend|put|redeem|fees?|shipping|postage)\b.*\bpoints\b|\bpoints\b.*\b(?:pay|cover|towards?|used|accepted|fees?|shipping|postage)\b
    |(?:포인트|적립금)(?:으?로|.{0,20}(?:써|쓸|쓰|사용|결제|차감))""")
_POINTS = Rule(r"\bpoints\b|포인트|적립금")
_WITH_THEM = Rule(r"""
    (?<=\bwith\s)th(?:em|ose)\b|(?<=\buse\s)them\b|(?<=\bcan\s)they(?=\s(?:pay|cover))|그걸로|그것으로|그거로""")
_STOCK = Rule(r"""
    \bstock|sold_out|\bavailab|\b(?:do|have)_you_(?:still_)?(?:have|got|sell|carry)\b(?!.*\b(?:polic|warrant|guarant))
    |재고|품절|입고""")
_ABOUT_A_PRODUCT = Rule(r"""
    \b(?:price|costs?|how_much|left|sizes?|colou?rs?|options?|buy|come_in)\b
    |가격|얼마|값|남았|남아|있[어나는습]|사이즈|색상|옵션|살_수|팔아|파나""")
_PRICE = Rule(r"\bprice|가격")
_FOR_SALE = Rule(
    r"\bhow_much_(?:is|are|for)\b|\bhow_much_do.*\bcost|얼마(?:[예에]요|야|죠|인가|입니)|팔아|파[나세]|판매"
)
_WHEREABOUTS = Rule(r"""
    \bwhere(?:'s|_is|_are|abouts|_has|_did)|\bwhere\b.*\b(?:is|are)\b|\btrack|\bstatus\b|on_(?:its|the|their)_way
    |\b(?:has|have|did)(?:n't)?_(?!to\b)(?:\S+_){1,5}?(?:ship(?:ped)?|arrived?|dispatched|sent|left|gone_out)\b(?!_(?:broken|damaged))
    |\b(?:latest|last|recent|newest|past|previous)_(?:orders?|purchases?)|\b(?:my|all|the)_(?:orders|purchases)|order_history
    |\bwhen_\w+_(?:it|they|that|the_\S+(?:_\S+)?)_(?:arrive|come|get_here|be_delivered)\b
    |\b(?:update|news|check(?:_up)?)_on_(?:my|the)|\b(?:ordered|bought)_(?:last|most)|\b(?:did|have)_you_(?:sen[dt]|ship|dispatch|post)|\bmy_(?:parcel|package)\b|\b(?:did|have)_i_(?:\w+_)?(?:order|buy|bought)|how_many_orders|\bmy_(?:\S+_){1,3}(?:arriv|get_here|com(?:e|ing)\b|be_delivered|turn_up)
    |어디(?:쯤|까지|에?_?있|예요|야|인지|_?왔|래)|(?:배송|주문|진행)_?(?:상태|상황|현황|조회|내역|목록)|(?:최근|마지막).{0,4}(?:주문|구매|산_|시킨)
    |언제_?쯤?_?(?:와|오[나는죠]|도착|받)|위치|송장|[가오]고_?있
    |(?:출발|출고|발송|도착|시작)_?(?:했|됐|되었)|안_?(?:와|왔)|주문.{0,4}몇_?건
    |주문.{0,6}(?:전부|전체|모두|보여)|(?:모든|전체)_?주문|(?:뭐|뭘)_?(?:주문했|샀|시켰)|안_?된_주문""")
_RULE = Rule(r"""
    \b(?:return|refund|exchang|swap|cancel|fees?\b|postage|polic|warrant|guarantee|expir|faulty|broken|damaged|defect
        |benefit|perk|waive|address)|\bsend\w*_(?:\w+_){0,3}back|money_back|\bpay\b|(?:shipping|delivery)_(?:cost|charge)|free_(?:shipping|delivery)
    |반품|반송|환불|교환|취소|배송비|택배비|배송료|규정|정책|보증|수리|소멸|유효|불량|파손|고장|혜택|면제|배송지|주소|돌려|무료""")
_MONEY_BACK = Rule(r"refund|money|환불|돈")
_CANCELS_OWN = Rule(r"\bcancel\w*_my\b(?!_(?:member|account|subscription))|(?:제|내)_?주문.*취소")
_CANCELS = Rule(r"\bcancel|취소")
_INSTEAD = Rule(
    r"\b(?:replac|alternative|instead|successor|substitut|newer|similar)|대체|대신|후속|비슷한|다른_(?:상품|제품|모델)"
)
_ALL_ORDERS = Rule(r"""
    \b(?:history|everything|all|what_have_i)\b|전부|전체|모두|모든|몇_?건|다_보여|안_?된|(?:뭐|뭘)_?(?:주문|샀|시켰)""")
_LATEST = Rule(r"\b(?:latest|last|recent|newest)\b|최근|마지막")
_SEVERAL = Rule(r"\b(?:orders|purchases)\b|내역|목록|주문들")
_AN_ORDER = Rule(r"""
    \b(?:order|purchase|parcel|package|deliver|bought|buy)|주문|구매|택배|배송|물건|시킨""")
_CATALOGUE = Rule(r"""
    \bwhat_(?:\w+_){0,3}do_you_(?:sell|have|stock|carry)\W*$|\bcatalog|\b(?:all|list|your)_(?:the_|of_)?products\W*$
    |^(?:여기서?_)?(?:뭐|뭘|(?:어떤|무슨)_(?:상품|제품|물건|거|걸)\S*)_?(?:팔|파[나는세]|판매|있)|(?:상품|제품)_?(?:목록|전부|전체)""")
_ASKS_TO_ACT = Rule(r"""
    (?:^|\bplease_|\b(?:want|like|need)_to_|\b(?:can|could|will)_you_)
        (?:buy|purchase|order_(?:an?|the|me|\d)|return_(?:my|the|an?|it|th\w+)|exchange_(?:my|the|it|th\w+)|swap|change|cancel|refund_m[ey])\b
    |(?:반품|교환|환불|변경|주문|구매|취소)_?(?:해_?[주줘]|할[게래]|하고_?싶|신청[합할해])|바꿔_?[주줘]|살[게래]""")


@dataclass(frozen=True)
class Part:
    text: str  # in the customer's words, less any claim to a tier
    tools: tuple[str, ...]  # the order agent's tools that it needs
    policy: bool
    only_implied: bool  # it asks for a rule, which depends on something that it doesn't ask for


def _only_tells(text: str) -> bool:
    return (text.endswith((".", "!")) or _CLAIM.found_in(text)) and not _ASKS.found_in(text)


def _only_names(text: str) -> bool:
    asks = (_ASKS, _RULE, _STOCK, _ABOUT_A_PRODUCT, _WHEREABOUTS, _MEMBERSHIP, _POINTS)
    return len(text.split()) <= 5 and not any(rule.found_in(text.rstrip("?")) for rule in asks)


def _breaks(text: str) -> Iterator[re.Match[str]]:
    """Where one thing asked ends. The "and" of "the lamp and the tea" only joins a list."""
    found = list(_BREAK.pattern.finditer(text))
    edges = [0, *(at for match in found for at in match.span()), len(text)]
    between = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    for match, (before, after) in zip(found, pairwise(between), strict=True):
        item = before if before.endswith("랑") else after if after.startswith(("the ", "my ")) else ""
        if not item or before.endswith(("?", "!", ".", ";")) or not _only_names(item):
            yield match


def _pieces(question: str) -> list[str]:
    """One for each thing asked. A sentence that asks nothing goes with its neighbour."""
    question = nfc(question)
    cuts = [0, *(at for match in _breaks(fold(question)) for at in match.span()), None]
    pieces: list[str] = []
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        piece = question[start:end].strip()
        if pieces and _only_tells(fold(pieces[-1])):
            pieces[-1] += f" {piece}"
        elif piece:
            pieces.append(piece)
    return (
        [*pieces[: MAX_PARTS - 1], " ".join(pieces[MAX_PARTS - 1 :])] if len(pieces) > MAX_PARTS else pieces
    )


def parts_of(question: str, shop: Shop) -> list[Part]:
    pieces = _pieces(question)
    return [_part(_points_named(piece, before), shop) for before, piece in pairwise(["", *pieces])]


def _points_named(piece: str, before: str) -> str:
    """After a question about points, "can I pay with them?" must say what "them" is."""
    them = _POINTS.found_in(fold(before)) and _WITH_THEM.pattern.search(fold(piece))
    if not them:
        return piece
    return f"{piece[: them.start()]}{'points' if them[0].isascii() else '포인트로'}{piece[them.end() :]}"


def _part(piece: str, shop: Shop) -> Part:
    if claim := _CLAIM.pattern.search(fold(piece)):
        piece = " ".join(f"{piece[: claim.start()]} {piece[claim.end() :]}".split()) or piece
    text = fold(piece)
    product, with_points = bool(shop.catalogue.find(piece)), _PAYS_WITH_POINTS.found_in(text)
    rule = with_points or _RULE.found_in(text)
    asked = {
        "Get_membership": _MEMBERSHIP.found_in(text),
        "Get_orders": bool(ORDER_ID.search(piece))
        or (_WHEREABOUTS.found_in(text) and not _MONEY_BACK.found_in(text)),
    }
    asked["Search_products"] = _STOCK.found_in(text) or wants_catalogue(text)
    if not (rule or asked["Get_orders"] or asked["Search_products"]):
        is_policy = bool(shop.topics.find(piece))
        asked["Search_products"] = (
            (_ABOUT_A_PRODUCT.found_in(text) or not is_policy)
            if product or _PRICE.found_in(text)
            else _FOR_SALE.found_in(text) and not (is_policy or asked["Get_membership"])
        )
    implied = {
        "Get_membership": bool(claim) or with_points,
        "Get_orders": _CANCELS_OWN.found_in(text) or (product and _CANCELS.found_in(text)),
    }
    tools = tuple(tool for tool in asked if asked[tool] or implied.get(tool))
    policy = rule or not (any(asked.values()) or wants_replacement(text) or not shop.policy.find(piece))
    return Part(piece, tools, policy, policy and not (asked["Get_orders"] or asked["Search_products"]))


def wants_replacement(question: str) -> bool:
    return _INSTEAD.found_in(folded(question))


def wants_latest(question: str) -> bool:
    return _LATEST.found_in(folded(question))


def wants_all_orders(question: str) -> bool:
    text = folded(question)
    return _SEVERAL.found_in(text) or (_ALL_ORDERS.found_in(text) and not wants_latest(text))


def wants_catalogue(question: str) -> bool:
    return _CATALOGUE.found_in(folded(question))


def speaks_of_an_order(question: str) -> bool:
    return _AN_ORDER.found_in(folded(question)) or wants_latest(question)


def asks_to_act(question: str) -> bool:
    """Whether it asks for something to be done, which no look-up does."""
    return _ASKS_TO_ACT.found_in(folded(question))
