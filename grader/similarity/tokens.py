"""Reduce code and prose to what a copy keeps: the tokens that are compared."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from keyword import iskeyword
from typing import NamedTuple


class Token(NamedTuple):
    value: int  # not a string, whose hash differs from run to run
    start: int
    end: int


# No fingerprint spans two passages, so their order does not matter.
Passage = list[Token]

# Python's own tokenizer stops at a syntax error, and Pygments takes half a minute for a large class.
_CODE = re.compile(
    r"""\#[^\n]*
    | (?P<prefix>[rbfuRBFU]{0,2}) (?P<quote>(?P<long>\"{3}|'{3})|"|')
      (?P<string>(?:\\.|[^\\])*?) (?:(?P=quote) | \\?\Z | (?(long)(?!)|(?=\n)))
    | (?P<name>[^\W\d]\w*)
    | (?P<other>\w+ | [^\w\s,\\()\[\]{}]= | [^\s,\\])""",
    re.VERBOSE | re.DOTALL,
)
_WORD = re.compile(r"\\.|(\w+)")
_FIELD = re.compile(r"(?P<field>\{[^{}]*\})|\{?[^{]*")  # of an f-string
_DEPTH = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_TABLE_CELL = re.compile(r"[^|]+")


def code_passages(text: str) -> Iterator[Passage]:
    """Each function and top-level statement. All names are equal; comments, docstrings and layout are dropped."""
    passage: Passage = []
    depth = end = 0
    for found in _CODE.finditer(text):
        gap, end = text[end : found.start()], found.end()
        begins_line = not depth and (not found.start() or "\n" in gap) and "\\" not in gap
        if found[0] == "def" or (begins_line and gap.endswith("\n") and found.lastgroup):
            yield passage
            passage, depth = [], 0
        if not (begins_line and found["quote"]):
            passage += _tokens(text, found)
        depth = max(0, depth + _DEPTH.get(found[0], 0))
    yield passage


def _tokens(text: str, found: re.Match[str]) -> Iterator[Token]:
    if not found["quote"]:
        if found.lastgroup:
            yield _token("" if found["name"] and not iskeyword(found[0]) else found[0], *found.span())
    elif "f" not in found["prefix"].lower():
        yield from words(found["string"], found.start("string"))
    else:
        for piece in _FIELD.finditer(text, *found.span("string")):
            if piece["field"]:
                for inner in _CODE.finditer(text, piece.start() + 1, piece.end() - 1):
                    yield from _tokens(text, inner)
            else:
                yield from words(piece[0], piece.start())


def words(text: str, offset: int = 0) -> Passage:
    """The words of a string in code, such as a prompt."""
    found = (word for word in _WORD.finditer(text) if word[1])
    return [_token(word[0].casefold(), offset + word.start(), offset + word.end()) for word in found]


def prose_passages(text: str) -> Iterator[Passage]:
    """Letters and digits alone. Hangul is spelt out in its letters, so a count means as much as in English.

    Each cell of a table stands alone: short ones hold facts, which all right answers have in common.
    """
    for cell in _TABLE_CELL.finditer(text):
        yield [
            Token(ord(letter), at, at + 1)
            for at, character in enumerate(cell[0], cell.start())
            for letter in unicodedata.normalize("NFKD", character).casefold()
            if letter.isalnum()
        ]


def _token(value: str, start: int, end: int) -> Token:
    return Token(zlib.crc32(value.encode("utf-8")), start, end)
