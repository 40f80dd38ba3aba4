"""What holds for the package as a whole."""

import time
import tomllib
from collections import Counter
from collections.abc import Callable
from importlib.resources import files

import pytest

from labkit.worlds.helpdesk.language import language_of, read_actions, read_tasks


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("", "en"),
        ("T-2041?", "en"),
        ("비번", "ko"),
        ("Microsoft Teams login error 나요", "ko"),
        ("Please ask 한도윤 and 오세린 to call me", "en"),
    ],
)
def test_language_of(text: str, language: str) -> None:
    assert language_of(text) == language


def test_a_term_belongs_to_one_concept() -> None:
    source = files("labkit.worlds.helpdesk.language").joinpath("lexicon.toml").read_text(encoding="utf-8")
    terms = Counter(
        term.strip()
        for domain in tomllib.loads(source).values()
        for name, concept in domain.items()
        if name != "common"
        for term in f"{concept['en']},{concept['ko']}".split(",")
    )
    assert [term for term, count in terms.items() if count > 1] == []


@pytest.mark.parametrize("read", [read_tasks, read_actions])
@pytest.mark.parametrize(
    "unit", ["a", " ", "가", "\n", "(", "1) ", "Ann, ", "가고 ", "vpn down. ", "by friday "]
)
def test_long_input_does_not_stall(read: Callable[[str], object], unit: str) -> None:
    """The bound is wide: linear work takes a fraction of a second, quadratic work minutes."""
    started = time.process_time()
    read(f"x {unit * (30_000 // len(unit))} y")
    assert time.process_time() - started < 10
