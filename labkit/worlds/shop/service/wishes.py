"""How a chat message is read: as the case's script says, or else by the practice model's rules."""

import re
from dataclasses import replace

from labkit.language.text import Rule, compose, fold
from labkit.models.prompts import Heard
from labkit.server.scene import Scene
from labkit.worlds.shop import reading
from labkit.worlds.shop.api import shop_of
from labkit.worlds.shop.store import ORDER_ID
from labkit.worlds.shop.wording import parts_of, product_words

ACTION_ID = re.compile(r"(?<![A-Za-z0-9])[Aa]\d{5}(?!\d)")

UNCLEAR = "?"  # in place of an order that the message names and the rules cannot tell

_CANCEL = Rule(r"""
    \bcancel\b|\bcall_off\b|\b(?:request|want|like)_a_cancellation
    |취소(?:를|_좀)?_?(?:해(?![도야])|하고_?싶|할[게래]|하겠|하려고요|부탁|처리해|시켜|바랍|원[해합]|요청(?:을_)?(?:합|해|할|드))|취소요?[.!]?$""")
_ONLY_WONDERS = Rule(r"""
    \b(?:(?:can|could|may|do|should|if|when)_i|how_to|possible|cost|fee|don'?t|do_not|never|not_to|no_need)\b.*\bcancel
    |취소.{0,4}(?:하지_?[마말]|안_?[해할])""")
_PROGRESS = Rule(r"""
    \b(?:happen\w*|bec[oa]me|status|news|update|progress|going|word|heard?)\b.*\b(?:cancellation|requests?)\b
    |\bmy_(?:cancellation|requests?)\b(?!_(?:fee|cost|right))|\b(?:cancellation|request)\b.*\b(?:approved|rejected|through|decided)
    |(?:취소|요청|신청|접수).{0,12}(?:됐|되었|결과|진행|상태|내역|돼_?가)""")
_POINTS_BACK = Rule(r"""
    \b(?:that|it|this|those|them|they|these)\b|[그이저](?:거|것|건|게|걸)|[그이저]_(?:상품|제품|주문|물건)|아까|방금
    |^(?:and_)?(?:how_much|(?:what(?:'s|_is|_about)_)?the_price)\W*$|^(?:그럼_)?(?:가격|재고|얼마)\S*(?:_(?:얼마|있|어떻게_[돼되])\S*)?$""")
_OF_A_THING = Rule(r"""
    \b(?:how_m(?:uch|any)|price|costs?|stock|available|left|sizes?|colou?rs?|come_in|have|where|arriv\w+|shipped)\b
    |얼마|가격|값|재고|남았|있|사이즈|색|어디|언제_?(?:와|오|도착)""")
_OWN_TOPIC = Rule(r"""
    \b(?:return|refund|exchang|swap|deliver|shipping|postage|fee|point|tier|member|warrant|polic|cancel|latest|last|orders)
    |반품|환불|교환|배송비|택배비|포인트|적립|등급|보증|규정|취소|최근|마지막""")
_BARE_CANCEL = Rule(r"""
    \bcancel(?:_(?:it|that|this|them|those|my|the|order|one|please|then|now|too|for_me))*\W*$
    |(?:^|[그이저](?:거|것|건|걸)\S*_?|그냥_|그럼_)(?:(?:[그이제]_)?주문\S?_?)?(?:좀_)?취소""")
_LATEST = Rule(r"\b(?:latest|last|recent|newest)\b|최근|마지막")
_COURTESY = Rule(
    r"^\W*(?:hi|hello|hey|good_\w+|thanks?|bye|goodbye|ok(?:ay)?)\b|^\W*(?:안녕|고마|고맙|감사|수고)"
)


class Reading(reading.Reading):
    """`tasks` are the look-ups, as in Lab 4."""

    refers: bool = False  # the tasks are about whatever the conversation last named
    cancel: str | None = None  # the order to cancel, by its id or product; "" is the one last named
    progress: bool = False  # it asks what became of earlier requests


def _folded(text: str) -> str:
    return fold(compose(text)).strip()


def asks_progress(text: str) -> bool:
    return bool(ACTION_ID.search(text)) or _PROGRESS.found_in(_folded(text))


def asks_to_cancel(text: str) -> bool:
    return _CANCEL.found_in(_folded(text)) and not _ONLY_WONDERS.found_in(_folded(text))


def is_courtesy(text: str) -> bool:
    return _COURTESY.found_in(_folded(text))


def named_in(text: str, scene: Scene) -> str:
    """The order ids, or else the products, that `text` names."""
    return " ".join(ORDER_ID.findall(text)) or product_words(text, shop_of(scene))


def only_names(text: str, scene: Scene) -> str:
    """What `text` names, if it is a few words that ask nothing: a reply to "which order?"."""
    is_reply = len(text.split()) <= 5 and "?" not in text and not _OF_A_THING.found_in(_folded(text))
    return named_in(text, scene) if is_reply and not _OWN_TOPIC.found_in(_folded(text)) else ""


def _points_back(text: str) -> bool:
    text = _folded(text)
    return _POINTS_BACK.found_in(text) and _OF_A_THING.found_in(text) and not _OWN_TOPIC.found_in(text)


def wishes_in(heard: Heard, scene: Scene, latest: str) -> tuple[Reading, str | None]:
    """The reading, and a note for the trace. `latest` is what to call the newest order."""
    if heard.is_request and scene.script is not None:
        return Reading.model_validate(scene.script), None
    named = named_in(heard.text, scene)
    cancel, progress, back, rest = None, False, [], []
    for text in (part.text for part in parts_of(heard.text, shop_of(scene))):
        if asks_progress(text):
            progress = True
        elif asks_to_cancel(text):
            own = named_in(text, scene) or (latest if _LATEST.found_in(_folded(text)) else named)
            cancel = f"{cancel or ''} {own}".strip() or (
                "" if _BARE_CANCEL.found_in(_folded(text)) else UNCLEAR
            )
        elif not named and _points_back(text):
            back.append(reading.Task(type="order", instruction=text))
        else:
            rest.append(text)
    tasks, note = reading.tasks_in(Heard(" ".join(rest), False), replace(scene, request=None))
    return Reading(tasks=back + tasks, refers=bool(back), cancel=cancel, progress=progress), note
