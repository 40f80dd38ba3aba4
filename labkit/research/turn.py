"""A request to a thread together with where it left the thread, as a notebook shows it."""

from typing import Any, Self

from labkit.base.json_paths import resolve
from labkit.research.html import render
from labkit.schema.results import Exchange
from labkit.worlds.research import i18n
from labkit.worlds.research.run_state import Section, keyed_sections


class Turn(Exchange):
    """An `Exchange`, and the thread's `values`, `next` and `interrupts` after it."""

    values: dict[str, Any] = {}
    next: list[str] = []
    interrupts: list[dict[str, Any]] = []

    @classmethod
    def of(cls, exchange: Exchange, read: Exchange) -> Self:
        state = read.response if read.status == 200 else {}
        return cls(**dict(exchange), **{key: state[key] for key in ("values", "next", "interrupts") if state})

    def waiting_for(self) -> list[Section]:
        """The sections of the proposal that is under review, if one is."""
        return keyed_sections(resolve(self.interrupts, "0.value.sections"))

    def _facts(self) -> dict[str, Any]:
        failed = resolve(self.response, "__error__") is not None
        is_fine = self.status == 200 and not failed
        key = (
            "failed" if failed else "refused" if not is_fine else "waiting" if self.interrupts else "finished"
        )
        written = self.values.get("sections")
        return {
            "headline": i18n.text(f"research.{key}", self.lang, status=self.status or "✘"),
            "is_fine": is_fine,
            "refusal": None if self.status == 200 else self.failure or str(resolve(self.response, "error")),
            "written": [
                [str(resolve(one, key) or "") for key in ("id", "title", "content", "footer")]
                for one in (written if isinstance(written, list) else [])
            ],
            "declined": resolve(self.response, "__declined__") or [],
            "last": str(resolve(self.values, "messages.-1.content") or ""),
        }

    def html(self) -> str:
        return render("turn.html", self.lang, shown=self, **self._facts())

    def __repr__(self) -> str:
        facts = self._facts()
        lines = [
            *self.stale,
            f"{facts['headline']} · next = {self.next}",
            self.crash.text() if self.crash else facts["refusal"],
            *(f"[ ] {section.id}: {section.title}" for section in self.waiting_for()),
            *(f"{key}: {title}\n    {content}" for key, title, content, _ in facts["written"]),
            *facts["declined"],
            facts["last"],
        ]
        return "\n".join(filter(None, lines))

    __str__ = __repr__

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/html": self.html(), "text/plain": repr(self)}, {}
