"""Which of a question's words the practice model knows, so that it can own up to the others."""

import re

from labkit.files import nfc
from labkit.language.search import terms
from labkit.language.text import Rule, fold
from labkit.worlds.shop.store import ORDER_ID, Shop

MAX_WORDS = 200

_WORD = Rule(r"[\w'-]+")
# Words that any question to a shop may have, whatever it is about.
_EVERYDAY = Rule(r"""
    (?:\w+n't|i|im|it|that|what|where|there|who|let|you|we|they|hi|hello|hey|thank|pls|plz|ok|okay|yes|sorry|dear
    |actually|again|ago|already|always|anymore|currently|ever|exactly|here|maybe|normally|now|only|quickly|rather
    |really|right|correct|soon|still|sure|usually|very|yet|today|tomorrow|yesterday|week|year|far|else|instead
    |after|along|against|before|because|between|into|off|out|over|per|plus|since|through|toward|under|until|up|upon
    |whether|while|within|without|may|might|must|shall|should|were|being|doing|does|got|gotten|having|those|mine
    |another|any(?:thing|one|body)|some(?:thing|one|body)?|every(?:thing)?|each|both|more|most|other|same|such|enough
    |ask|check|confirm|explain|find|give|go|gone|happen|help|idea|keep|list|look|make|mean|offer|put|say|see|seen|show
    |take|think|try|understand|wonder|work|allow|accept|able|possible|apply|follow|com(?:e|ing)|came|change|mind|set|settle
    |item|product|thing|stuff|good|model|purchase|order|parcel|package|customer|account|number|detail|info|information
    |polic(?:y|ies)|rule|status|state|update|news|track|whereabouts|way|arriv(?:e|al)|receive|deliver|dispatch|sent|placed
    |buy|bought|sell|sold|carry|stock|available|availability|left|remain|option|size|colou?r|pair|range|catalog(?:ue)?
    |price|cost|charge|bill|cover|expensive|amount|balance|timing|latest|last|recent|newest|new|past|previous|history
    |small|smaller|big|bigger|large|larger|medium|fit|replace(?:ment)?|alternative|similar|want|need|like)
    (?:s|e?d|ing|ly|'\w+)?
    |(?:저|제|전|나|내|난|우리|저희|그|이|거|것|건|게|걸|수|때|시|곳|중|안|못|잘|좀|다|더|또|뭐|뭘|몇|왜|꼭|한|개|값|색|총|큰|새)
        (?:[은는이가을를도의만요에야로]|에[서요]|[예에]요|인[데지가]요?|으?로|랑|이랑)?
    |(?:해|할|돼|줄|낼|와|올|써|쓸|산|살|알|봐|둬)(?:[요야도서주줘줄까게래수지]\w*)?
    |(?:안녕|감사|고맙|고마|죄송|혹시|그냥|그럼|그러|그런|그래|그리고|근데|[그이저][거것건게걸]|지금|현재|아직|이미|벌써|오늘|내일|어제|엊그제|방금|아까
    |이번|지난|다시|정말|제일|가장|모두|모든|전부|전체|같이|함께|누가|누구|무슨|무엇|뭔|뭐[예에야였가라]|어떤|어떻|어때|어느|어디|언제|얼마|며칠|여부
    |알려|알고|알아|보여|보고|확인|조회|궁금|문의|안내|설명|부탁|찾|가능|필요|있|없|싶|맞|아니|아닌|않|같은|대해|대한|관련|경우
    |하[고나는려면세죠지]|했|합니|되|됐|될|된|됩|주[고나는면세시실죠]|줘|받|말고|빼고|그대로|드[나는려리립]|들[어고었]|듭니|내[고나는도려면야]|냅|나[와오왔]
    |오[고나는죠]|왔|가[고나는져진]|갔|남[아았은는]|보[내낼유]|걸[려리립]|쓰[고는면]|사[고는려]|샀|시[킨켰]|팔[아고]|파[나는세]|판매|취급
    |상품|제품|물건|물품|모델|주문|구매|구입|고객|회원|계정|번호|정보|내역|목록|규정|정책|상태|상황|현황|진행|처리|신청|접수|위치|송장|소요|시작
    |출발|출고|발송|도착|재고|품절|재?입고|수량|옵션|사이즈|색상|가격|금액|요금|비용|부담|청구|충당|잔액|공짜|최근|최신|마지막
    |작[아은]|커[요서]|마음|별로|단순|대체|대신|후속|비슷|다른)\w*""")
_SYNONYMS = {
    "검정": "블랙",
    "검은": "블랙",
    "까만": "블랙",
    "흰": "화이트",
    "하얀": "화이트",
    "회색": "그레이",
    "남색": "네이비",
    "gray": "grey",
    "medium": " m ",
    "large": " l ",
}
_PARTICLE = Rule("(?<=[가-힣]{2})(?:이?랑|하고|으로|[은는이가을를도와과])$")


def folded(text: str) -> str:
    return fold(nfc(text)).strip()


def words_of(text: str) -> list[str]:
    """Those that a search would look for, once each."""
    found = _WORD.pattern.findall(nfc(text).replace("’", "'"))
    return list(filter(terms, dict.fromkeys(found)))[:MAX_WORDS]


def product_words(text: str, shop: Shop) -> str:
    """The words of `text` that name something in the catalogue."""
    words = (word for word in words_of(text) if shop.catalogue.find(word))
    return " ".join(dict.fromkeys(_PARTICLE.pattern.sub("", word) for word in words))


def named_in(text: str, shop: Shop) -> str:
    """The order ids, or else the products, that `text` names."""
    return " ".join(ORDER_ID.findall(text)) or product_words(text, shop)


def topic_words(text: str, shop: Shop) -> list[str]:
    """What is left of `text` without its everyday words, numbers, products and their options."""
    options = shop.option_words()
    return [
        word
        for word in words_of(text)
        if not _EVERYDAY.pattern.fullmatch(fold(word))
        and not any(map(str.isdigit, word))
        and not any(mentions(word, option) for option in options)
        and not shop.catalogue.find(word)
    ]


def unknown_words(text: str, shop: Shop) -> list[str]:
    """The topic words that the policy does not have either."""
    return [_PARTICLE.pattern.sub("", word) for word in topic_words(text, shop) if not shop.policy.find(word)]


def mentions(text: str, word: str) -> bool:
    """Whether `text` has this colour, size, tier or status as a word of its own."""
    text = folded(text)
    for everyday, listed in _SYNONYMS.items():
        text = text.replace(everyday, listed)
    return bool(word) and bool(re.search(rf"(?<![a-z0-9']){re.escape(folded(word))}(?![a-z0-9'])", text))
