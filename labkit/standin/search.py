"""Text search on SQLite's FTS5, ranked by BM25.

FTS5 stems English. Korean glues particles and endings to its words, so it is indexed as pairs of syllables.
"""

import re
import sqlite3
from collections import Counter
from functools import lru_cache

from labkit.base.files import nfc
from labkit.standin.text import fold

MAX_TERMS = 80

_WORD = re.compile(r"[가-힣]+|[^\W_가-힣]{2,}")
_ENDING = re.compile(
    r"(?<=.)(?:인가요|인데요?|인지|이에요|예요|[하되]나요|[합됩입습]니다|해요|나요|어요|하면|해도|하고|하려는데|하려고|할|에서|으로|[은는이가을를도에로의요])$"
)
_STOP_WORDS = """
    about all also am an and any are as at be been but by can could did do does for from get had has have how if
    in is it its just know let like ll many me much my need no not of on one or order our please so tell than
    that the their them then there these they this to too us ve want was we what when where which who why will
    with would you your
    제 저 내 나 좀 수 것 거 그 이 때 안 더 몇 뭐 왜 있 되 하 할 해 싶
    알려 려주 주세 어떻 떻게 주문 상품 가능 있어 있나"""
_STOP = frozenset(_STOP_WORDS.split())


def terms(text: str) -> list[str]:
    found: list[str] = []
    for word in _WORD.findall(fold(nfc(text))):
        if "가" <= word[0] <= "힣":
            stem = _ENDING.sub("", word)
            # 골드, 요가: what looks like a particle may be half of a short word.
            found += [stem[at : at + 2] for at in range(len(stem) - 1)] or {stem: 0, word[:2]: 0}
        else:
            found.append(word)
    return [term for term in found if term not in _STOP]


@lru_cache(maxsize=512)
def _indexed(text: str) -> str:
    return " ".join(terms(text))


class Index:
    """One searchable table: each row has an id, a heading that says what it is about, and a body."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db, self._name = db, name

    def create(self) -> None:
        self._db.execute(
            f"CREATE VIRTUAL TABLE {self._name} USING fts5(id UNINDEXED, heading, body, tokenize='porter')"
        )

    def put(self, key: str, heading: str, body: str = "") -> None:
        self._db.execute(f"DELETE FROM {self._name} WHERE id = ?", [key])
        row = [key, _indexed(heading), _indexed(body)]
        self._db.execute(f"INSERT INTO {self._name} VALUES (?, ?, ?)", row)

    def find(self, query: str) -> dict[str, float]:
        """Ids with their scores, best first. A row counts if its heading has a term, or its body most of them."""
        # Quoted, a term is never FTS5 syntax.
        wanted = [f'"{term}"' for term in dict.fromkeys(terms(query))][:MAX_TERMS]
        if not wanted:
            return {}
        anything = " OR ".join(wanted)
        about = set(self._match(f"heading: ({anything})"))
        if not about:
            shared = Counter(key for term in wanted for key in self._match(term))
            about = {key for key, count in shared.items() if 2 * count > len(wanted)}
        return {key: score for key, score in self._match(anything).items() if key in about}

    def _match(self, expression: str) -> dict[str, float]:
        name = self._name
        sql = f"SELECT id, -bm25({name}, 0, 3, 1) AS score FROM {name} WHERE {name} MATCH ? ORDER BY score DESC, id"
        return {row[0]: row[1] for row in self._db.execute(sql, [expression])}
