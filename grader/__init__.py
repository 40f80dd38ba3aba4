"""What an instructor runs. It imports labkit; labkit never imports it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.pages.report import ClassReport

__all__ = ["ClassReport"]


def __getattr__(name: str) -> object:
    # Only on demand: every worker and the sandbox's template import this package.
    if name == "ClassReport":
        from grader.pages.report import ClassReport

        return ClassReport
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
