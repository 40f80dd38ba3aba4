"""Cuts a message wherever a new task could begin. It cuts too often on purpose: tasks.py joins again."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from labkit.standin.text import Rule, closes_bracket


class Link(IntEnum):
    """How a clause is tied to the one before it, from the tightest tie to the loosest."""

    DEPENDENT = 0  # "but", "so", -는데, -서
    NOUNS = 1  # -랑, -와, 및
    AND = 2  # "and", a comma, -고
    SENTENCE = 3
    ALSO = 4  # "also", 그리고: the writer says that this is something else
    ITEM = 5  # in a numbered or bulleted list


class Clause(NamedTuple):
    start: int
    end: int
    link: Link


# Each alternative starts at a fixed point and looks a bounded way around it, so the scan is linear.
_CUT = Rule(r"""
    (?!(?<=[a-z가-힣])[a-z가-힣])(?:  # most positions are inside a word: leave them at once
    (?P<item>(?<!\S)(?:\(?\d{1,2}\)|\d{1,2}\.(?!\d)(?=_?[^\s\d])|[①-⑳•]|[a-d]\)|[첫둘셋넷]째[,_])
        |(?<![^\n])_{0,8}[-*·](?=_))
  | (?P<sentence>(?<=[!?;…~\n])(?![!?;…~.]|dr\b)|(?<=\.)(?<!\b[ap]\.m\.)(?<!\be\.g\.)(?<!\b[md][rs]\.)
        (?=\s|[가-힣])
      |(?<=[ㅠㅜㅋㅎ^])(?=_|[가-힣])|(?<=_)[/|](?=_))
  | (?P<also>(?<![\w'])(?:
        (?:oh,?_)?(?:and_)?(?:(?<!\bi_)(?<!\bis_)(?<!\byou_)(?<!'[sm]_)(?<!\bare_)(?<!\bit_)(?<!\bwe_)
        (?<!\bu_)
            (?<!please_)(?<!\bam_)(?<!'ve_)(?<!'d_)(?<!\bhas_)also
            (?!_(?:won'?t|doesn'?t|isn'?t|keeps|seems|needs|stopped|says|shows|crashes|broke|died)\b)
          |plus|btw|by_the_way|additionally|separately|in_addition|on_top_of_that|besides_that|lastly
          |(?:on_)?(?:an?_)?(?:unrelated|separate|different|side|another)_(?:note|question|topic|issue)
        |unrelated(?:ly)?
          |(?:one_more|another|one_other|one_last|second|last|other)_thing|secondly|thirdly|p\.?s
          |while_(?:you're|you_are|i'm|we're)_(?:at_it|here)|while_i_have_you|(?:finally|second
        |third)(?=[,:]))
        |oh,?_and|as_well_as
        |(?:아,?_?)?(?:참,?_)?(?:그리고요?|그리구요?|글고|글구|또한|추가로(?=,)|아울러|그나저나|게다가
        |더불어|덧붙여|참고로_또
          |마지막으로|끝으로|별개로|별건으로|그_?외에도?|(?:하나|한_?가지)_더(?=[,.:요])|겸사겸사|그건_그렇고)
        |아_?참|아_맞다|또(?=,)|(?<=[.!?,요고]_)(?:또|추가로)
      )(?![\w']))
  | (?P<conjunction>(?<=,)(?!\d{3})|(?<![\w'])(?:and_then|and(?!_(?:found|drop|white|on|off|forth)\b)|then
        |n)(?![\w'])|(?<=_)[&+](?=_)|(?<=고_)나서_
        |(?:(?<=[한준본은된]_)(?:다음|뒤|후)에?는?|(?<=[가-힣]_)데다가?|(?<=[가-힣])데다가?|그_?다음에?)(?![가-힣])|(?<=[가-힣])[+·/](?=[가-힣a-z]))
  | (?P<dependent>(?<![\w'])(?=(?:but|so(?=_(?:i|we|it|my|the|now|can|could|please|this|that|no|if|what
        |how|any)\b)|because|cuz|since|though|although|which|근데|그런데|그래서|하지만)_)|(?<=:)(?=\s)
      |(?<=_)[-–](?=_)|—)
  | (?P<nouns>(?<=_)및(?=_))
  | (?P<korean>(?<=[가-힣])(?=_)|(?<=[데만서])(?=,)))
""")

# What the last syllables of a Korean word say about the words after it.
_ENDING = Rule(r"""
    (?P<none>(?:[다라려냐자]고|^(?:보|참|광|재|창|사|경|신|공|최|중|입|출|금|원|회|말)고|냉장고
        |[필중주개소수]요|마다|보다|[결효성경사초통학부]과
        |^(?![거것법건폰줌])[가-힣][와과랑]|아까|다음|처음|마음|소음|잡음|녹음|[일지관물]함|[포명]함|모임|게임|책임|타임|가운데
        |군데)$)
  | (?P<conjunction>(?:[고구]요|고|며|[되하주있없]구|면서도)$)
  | (?P<dependent>(?:[는은인한된린운픈른큰던런건]데[요도]?|지만|니까|더니
        |[아어여해돼져려워라가와나겨쳐]서요?|거든요)$)
  | (?P<sentence>(?:요|[니었았했됐한된있없갔났겼찼렸졌]다|니까|[죠줘돼됨욤]
        |[어아해돼세나려네데겨져워][용여염]|[었았했됐없있겼찼렸졌갔났]+[어음네]|안?함|[끊잠생]김
        |[느걸열]림|[꺼켜깨]짐
        |멈춤|나옴|안옴|안뜸|끊겨|느려|바람|부탁|줄래|[뭐디제]야|먹통임?|고장남)$)
  | (?P<nouns>(?:랑|[와과])$)
""")
_AUXILIARY = Rule(
    """_(?:싶|있|계[시세신셔]|나[서니면]|난_|말|보니|해서|하[는던니셔]|같이|함께|연결|연동|동기화|호환|관련
        |주[세시실]|줘)"""
)
_LINKS = {
    "item": Link.ITEM,
    "also": Link.ALSO,
    "sentence": Link.SENTENCE,
    "conjunction": Link.AND,
    "nouns": Link.NOUNS,
    "dependent": Link.DEPENDENT,
}


def _cuts(text: str) -> Iterator[tuple[int, int, Link]]:
    """Where a clause ends, where the next starts, and their link. What lies between is a connector."""
    for match in _CUT.pattern.finditer(text):
        start, end = match.span()
        kind = match.lastgroup
        if kind == "korean":
            word = text[max(0, start - 8) : start].rpartition(" ")[2]
            ending = _ENDING.pattern.search(word)
            kind = ending.lastgroup if ending else None
            if kind in ("conjunction", "nouns", "dependent") and _AUXILIARY.pattern.match(text, start):
                continue
        elif kind == "item" and closes_bracket(text, start, end):
            continue
        if kind in _LINKS:
            yield start, end, _LINKS[kind]


def split_clauses(text: str) -> list[Clause]:
    """The clauses of a folded text, as offsets. Connectors and list markers belong to none."""
    clauses: list[Clause] = []
    position, links = 0, [Link.SENTENCE]
    for end, following, link in (*_cuts(text), (len(text), len(text), Link.SENTENCE)):
        piece = text[position:end]
        if any(map(str.isalnum, piece)):
            start = end - len(piece.lstrip(" \n,.:;-"))
            clauses.append(Clause(start, position + len(piece.rstrip()), _combine(links)))
            links = []
        elif clauses and piece.strip() and clauses[-1].end >= position - 1:
            clauses[-1] = clauses[-1]._replace(end=position + len(piece.rstrip()))  # a trailing emoji
        links.append(link)
        position = following
    return clauses


def _combine(links: list[Link]) -> Link:
    """Several cuts in a row: ", so" stays dependent, and ". And" announces something else."""
    loosest = max(links)
    if loosest == Link.SENTENCE and links[-1] == Link.AND and len(links) > 1:
        return Link.ALSO
    if loosest == Link.AND and Link.DEPENDENT in links:
        return Link.DEPENDENT
    return loosest
