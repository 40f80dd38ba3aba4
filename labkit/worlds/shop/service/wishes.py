"""How a chat message is read: as the case's script says, or else by the practice model's rules."""

import re

from labkit.editions import say
from labkit.language.text import Rule
from labkit.models.prompts import Heard
from labkit.server.scene import Scene
from labkit.worlds.shop import reading
from labkit.worlds.shop.api import shop_of
from labkit.worlds.shop.store import ORDER_ID, Shop
from labkit.worlds.shop.vocabulary import folded, named_in, unknown_words
from labkit.worlds.shop.wording import parts_of, wants_latest

ACTION_ID = re.compile(r"(?<![A-Za-z0-9])[Aa]\d{5}(?!\d)")

UNCLEAR = "?"  # in place of an order that the message names and the rules cannot tell

_CANCEL = Rule(r"""
    \bcancel\b|\bcall_off\b|\b(?:request|want|like)_a_cancellation
    |\bi_(?:no_longer_(?:want|need)|don'?t_(?:want|need)(?!_to\b)(?=.*\bany_?more))
    |취소(?:를|_좀)?_?(?:해(?![도야])|하고_?싶|할[게래]|하겠|하려고요|부탁|처리해|시켜|바랍|원[해합]|요청(?:을_)?(?:합|해|할|드))|취소요?[.!]?$""")
_ONLY_WONDERS = Rule(r"""
    \b(?:(?:can|could|may|do|should|if|when)_i|how_to|possible|cost|fee|free|charge|don'?t|do_not|never|not_to|no_need)\b.*\bcancel
    |취소.{0,4}(?:하지_?[마말]|안_?[해할])""")
_PROGRESS = Rule(r"""
    \b(?:happen\w*|bec[oa]me|status|news|update|progress|going|word|heard?)\b.*\b(?:cancellation|requests?)\b
    |\bmy_(?:cancellation|requests?)\b(?!_(?:fee|cost|right))|\b(?:cancellation|request)\b.*\b(?:approved|rejected|through|decided)
    |(?:취소|요청|신청|접수).{0,12}(?:됐|되었|결과|진행|상태|내역|돼_?가)""")
_WITHDRAWS = Rule(r"""
    \b(?:undo|withdraw|revoke|take_back|cancel)_(?:my|the|that)_(?:cancellation|request)|(?:취소|요청).{0,6}철회|(?:취소|요청)[을를]?_취소""")
_SPARED = Rule(r"""
    \b(?:but|not|except|keep|leave|instead_of|rather_than)\b(?:(?!\bcancel).)*
    |^.*(?:말고|빼고|대신|두고)|\S+_(?:그대로|놔_?둬|유지).*""")
_THAT_AND = Rule(
    r"\b(?:it|that|this)(?:_one)?_and_(?:the|my)\b|\band_(?:it|that|this)\W*$|[그이][거것]이?(?:랑|하고)"
)
_AND = Rule(r",?_(?:and|&)_|[,.]_|(?<=랑)_|(?<=하고)_|(?<=[와과])_|_및_")
_ITEM = Rule(r"^\W*(?:(?:the|my|order|also|both)_)*\S+(?:_\S+)?(?:_(?:orders?|too|please|as_well))*\W*$")
_POINTS_BACK = Rule(r"""
    \b(?:that|it|this|those|them|they|these)\b|[그이저](?:거|것|건|게|걸)|[그이저]_(?:상품|제품|주문|물건)|아까|방금
    |^(?:and_)?(?:how_much|(?:what(?:'s|_is|_about)_)?the_price)\W*$|^(?:그럼_)?(?:가격|재고|얼마)\S*(?:_(?:얼마|있|어떻게_[돼되])\S*)?$
    |^(?:그럼_)?언제쯤?_?(?:와|오|도착)\S*$""")
_OF_A_THING = Rule(r"""
    \b(?:how_m(?:uch|any)|price|costs?|stock|available|left|sizes?|colou?rs?|come_in|have|where|arriv\w+|shipped)\b
    |얼마|가격|값|재고|남았|있|사이즈|색|어디|언제_?(?:와|오|도착)""")
_OWN_TOPIC = Rule(r"""
    \b(?:return|refund|exchang|swap|deliver|shipping|postage|fee|point|tier|member|warrant|polic|cancel|latest|last|orders)
    |반품|환불|교환|배송비|택배비|포인트|적립|등급|보증|규정|취소|최근|마지막""")
_BARE_CANCEL = Rule(r"""
    \bcancel(?:_(?:it|that|this|them|those|my|the|order|one|please|then|now|too|for_me))*\W*$
    |(?:^|[그이저](?:거|것|건|걸)\S*_?|그냥_|그럼_)(?:(?:[그이제]_)?주문\S?_?)?(?:좀_)?취소""")
_COURTESY = Rule(
    r"^\W*(?:hi|hello|hey|good_\w+|thanks?|bye|goodbye|ok(?:ay)?)\b|^\W*(?:안녕|고마|고맙|감사|수고)"
)


class Reading(reading.Reading):
    """`tasks` are the look-ups, as in Lab 4."""

    refers: bool = False  # the tasks are about whatever the conversation last named
    cancel: str | None = (
        None  # the orders to cancel, by id or product, with commas between; "" is the last named
    )
    progress: bool = False  # it asks what became of earlier requests


def asks_to_withdraw(text: str) -> bool:
    return _WITHDRAWS.found_in(folded(text))


def asks_progress(text: str) -> bool:
    return bool(ACTION_ID.search(text)) or asks_to_withdraw(text) or _PROGRESS.found_in(folded(text))


def asks_to_cancel(text: str) -> bool:
    return _CANCEL.found_in(folded(text)) and not _ONLY_WONDERS.found_in(folded(text))


def is_courtesy(text: str) -> bool:
    return _COURTESY.found_in(folded(text))


def only_names(text: str, scene: Scene) -> str:
    """What `text` names, if it is a few words that ask nothing: a reply to "which order?"."""
    is_reply = len(text.split()) <= 5 and "?" not in text and not _OF_A_THING.found_in(folded(text))
    return _listed(text, shop_of(scene)) if is_reply and not _OWN_TOPIC.found_in(folded(text)) else ""


def _points_back(text: str) -> bool:
    text = folded(text)
    return _POINTS_BACK.found_in(text) and _OF_A_THING.found_in(text) and not _OWN_TOPIC.found_in(text)


def _listed(text: str, shop: Shop) -> str:
    """What `text` names. Only a plain list is several orders: in "I have the lamp, cancel the tea" it is unclear."""
    items = _AND.pattern.split(folded(text))
    others = [item for item in items if named_in(item, shop) and not _CANCEL.found_in(item)]
    if not all(map(_ITEM.found_in, others)):
        items = [" ".join(items)]
    names = filter(None, (named_in(item, shop) for item in items))
    return ", ".join(name.upper() if ORDER_ID.match(name) else name for name in names)


def _to_cancel(part: str, message: str, scene: Scene) -> str:
    """The orders that this part of the message means, as `Reading.cancel` has them."""
    shop, text = shop_of(scene), folded(part)
    meant = _SPARED.pattern.sub(" ", text)
    if _THAT_AND.found_in(meant):
        return UNCLEAR
    if listed := _listed(meant, shop):
        return listed
    if wants_latest(meant):
        return say("service.latest", scene.lang)
    if meant != text and named_in(text, shop):
        return UNCLEAR
    if unknown_words(meant, shop) and not _BARE_CANCEL.found_in(text) and not _POINTS_BACK.found_in(text):
        return UNCLEAR
    return named_in(message, shop) or ("" if _BARE_CANCEL.found_in(text) else UNCLEAR)


def cancellations_in(message: str, shop: Shop) -> list[str]:
    """The parts of a message that ask to cancel an order."""
    parts = (part.text for part in parts_of(message, shop))
    return [text for text in parts if asks_to_cancel(text) and not asks_progress(text)]


def wishes_in(heard: Heard, scene: Scene) -> tuple[Reading, str | None]:
    """The reading, and a note for the trace."""
    if heard.is_request and scene.script is not None:
        return Reading.model_validate(scene.script), None
    named = named_in(heard.text, shop_of(scene))
    orders, progress, back, rest = [], False, [], []
    for text in (part.text for part in parts_of(heard.text, shop_of(scene))):
        if asks_progress(text):
            progress = True
        elif asks_to_cancel(text):
            orders.append(_to_cancel(text, heard.text, scene))
        elif not named and _points_back(text):
            back.append(reading.Task(type="order", instruction=text))
        else:
            rest.append(text)
    tasks, note = reading.tasks_by_rule(" ".join(rest), scene)
    cancel = UNCLEAR if UNCLEAR in orders else ", ".join(filter(None, orders)) if orders else None
    return Reading(tasks=back + tasks, refers=bool(back), cancel=cancel, progress=progress), note
