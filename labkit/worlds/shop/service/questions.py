"""The twelve standard questions. They are data and not a suite: writing their checks is an exercise."""

from labkit.base.i18n import Lang
from labkit.worlds.shop import i18n

COUNT = 12


def questions(lang: Lang) -> dict[int, str]:
    return {number: i18n.text(f"service.question_{number}", lang) for number in range(1, COUNT + 1)}
