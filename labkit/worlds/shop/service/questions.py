"""The twelve standard questions. They are data and not a suite: writing their checks is an exercise."""

from labkit.editions import Lang, say

COUNT = 12


def questions(lang: Lang) -> dict[int, str]:
    return {number: say(f"service.question_{number}", lang) for number in range(1, COUNT + 1)}
