"""The limits that an instructor can set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    budget: int = 200_000  # tokens for a student and a day
    class_budget: int | None = None
    max_tokens: int = 4096  # of one answer
    concurrency: int = 400  # the class's calls at the provider
    rate: int = 300  # a student's calls in a minute
