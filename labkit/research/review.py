"""Review a thread's proposal by hand. Each click is a run of its own, so no cell ever waits for one."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any, Protocol

import ipywidgets
from pydantic import BaseModel, ValidationError

from labkit.base.errors import LabError
from labkit.base.json_paths import resolve
from labkit.display.json_lines import clip
from labkit.display.widgets.panel import Panel, checkbox, dropdown, row
from labkit.research.turn import Turn
from labkit.worlds.research import i18n
from labkit.worlds.research.run_state import Section

DRAFT_KEY = "labkit_draft_v1"  # in a thread's metadata; another format takes another key


class Reviewed(Protocol):
    """What the widget needs of a thread."""

    id: str

    def send(self, message: str) -> Turn: ...

    def resume(self, answer: Any) -> Turn: ...

    def retry(self) -> Turn: ...

    def state(self) -> Turn: ...


class Draft(BaseModel):
    """What has been typed or ticked, and has not taken effect yet."""

    text: str = ""
    ticked: list[Section] = []

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Draft":
        with suppress(ValidationError):
            return cls.model_validate(record["metadata"].get(DRAFT_KEY))
        return cls()

    def ticks(self, sections: list[Section]) -> set[str]:
        """A revision numbers the sections anew, so a tick follows the one section that resembles its own."""
        found = set()
        for old in self.ticked:
            titled = [one for one in sections if one.title == old.title]
            described = [one for one in titled or sections if old.description == one.description != ""]
            for candidates in ([one for one in sections if one == old], titled, described):
                if len(candidates) == 1:
                    found.add(candidates[0].id)
                    break
        return found


class Review(Panel):
    def __init__(
        self,
        thread: Reviewed,
        *,
        listed: Callable[[], list[dict[str, Any]]],
        reopen: Callable[[str], Reviewed],
        annotate: Callable[[str, dict[str, Any]], object],
    ) -> None:
        self._turn = thread.state()
        super().__init__(self._turn.lang)
        self._thread, self._listed, self._reopen, self._annotate = thread, listed, reopen, annotate
        self._draft, self._is_loading = Draft(), False
        self.ticks: dict[str, ipywidgets.Checkbox] = {}
        self._notice = ipywidgets.HTML()
        self.threads = dropdown(i18n.text("research.thread", self.lang))
        self.threads.observe(self._switch, "value")
        # One box for remarks and messages, so that no step hides what was typed.
        self.text = ipywidgets.Textarea(layout={"width": "auto"})
        self.text.observe(self._edited, "value")
        self.approve = self._button("approve", lambda: self._answer(approved=True), "primary")
        self.revise = self._button("revise", lambda: self._answer(approved=False))
        self.submit = self._button("send", self._ask, "primary")
        self.retry = self._button("retry", lambda: self._run(self._thread.retry))
        self._list, self._buttons = ipywidgets.VBox(), row([])
        self.arrange(row([self.threads]), self._list, self.text, self._buttons, self._notice)
        self._load(self._turn, is_opening=True)

    def _button(self, name: str, action: Callable[[], None], style: str = "") -> ipywidgets.Button:
        label = i18n.text(f"research.{name}", self.lang)
        button = ipywidgets.Button(description=label, button_style=style, layout={"width": "auto"})
        button.on_click(lambda _: self._attempt(action))
        return button

    def _attempt(self, action: Callable[[], None]) -> None:
        """What a widget's callback raises is shown nowhere."""
        try:
            action()
        except LabError as problem:
            self._notice.value = self.message(str(problem), wrong=True)

    def _load(self, turn: Turn, *, is_opening: bool = False) -> None:
        records = {record["thread_id"]: record for record in self._listed()}
        self._turn, self._notice.value, self._is_loading = turn, "", True
        if is_opening:
            self._draft = Draft.of(records[self._thread.id]) if self._thread.id in records else Draft()
        labels = {self._thread.id: self._thread.id} | {id: self._label(one) for id, one in records.items()}
        self.threads.options = [(label, id) for id, label in labels.items()]
        self.threads.value, self.text.value = self._thread.id, self._draft.text
        self._is_loading = False
        sections = turn.waiting_for()
        ticked = self._draft.ticks(sections)
        self.ticks = {one.id: checkbox(clip(one.title, 200), one.id in ticked) for one in sections}
        for box in self.ticks.values():
            box.observe(self._edited, "value")
        self._list.children = list(self.ticks.values())
        example = "remarks" if sections else "change" if turn.values.get("sections") else "message"
        self.text.description = i18n.text("research.remarks" if sections else "research.message", self.lang)
        self.text.placeholder = i18n.text(f"research.{example}_example", self.lang)
        self.retry.layout.display = None if turn.next and not turn.interrupts else "none"
        self._buttons.children = [self.approve, self.revise] if sections else [self.submit, self.retry]
        self.show(turn.html(), repr(turn))

    def _label(self, record: dict[str, Any]) -> str:
        changed = datetime.fromisoformat(record["updated_at"]).astimezone()
        status = i18n.text(f"research.status_{record['status']}", self.lang)
        mark = "" if Draft.of(record) == Draft() else "✎ "
        request = clip(" ".join(record["request"].split()), 60)
        return f"{mark}{changed:%m-%d %H:%M} · {status} · {request} · {record['thread_id'][:8]}"

    def _switch(self, change: dict[str, Any]) -> None:
        def switch() -> None:
            self._thread = self._reopen(change["new"])
            self._load(self._thread.state(), is_opening=True)

        if not self._is_loading:
            self._attempt(switch)

    def _edited(self, _: object) -> None:
        if not self._is_loading:
            # After a failed run no box is shown, and the ticks wait for the proposal to come back.
            shown = [one for one in self._turn.waiting_for() if self.ticks[one.id].value]
            draft = Draft(text=self.text.value, ticked=shown if self.ticks else self._draft.ticked)
            self._attempt(lambda: self._keep(draft))

    def _keep(self, draft: Draft) -> None:
        self._draft = draft
        self._annotate(self._thread.id, {DRAFT_KEY: draft.model_dump(exclude_defaults=True)})

    def _say(self, key: str, *, wrong: bool = True) -> None:
        self._notice.value = self.message(i18n.text(f"research.{key}", self.lang), wrong=wrong)

    def _answer(self, *, approved: bool) -> None:
        if not self.ticks:
            return  # the second half of a double click
        remarks = self.text.value.strip()
        if approved and not any(box.value for box in self.ticks.values()):
            self._say("tick_first")
        elif not approved and not remarks:
            self._say("remarks_first")
        else:
            proposed = resolve(self._turn.interrupts, "0.value.sections")
            sections = {key: proposed[key] | {"approved": box.value} for key, box in self.ticks.items()}
            answer = {"approved": approved, "remarks": remarks, "sections": sections}
            self._run(lambda: self._thread.resume(answer), sends_text=not approved)
            if remarks and approved and self._turn.values.get("sections") and not self._notice.value:
                self._say("remarks_kept", wrong=False)

    def _ask(self) -> None:
        if self.text.value.strip():
            self._run(lambda: self._thread.send(self.text.value), sends_text=True)
        else:
            self._say("message_first")

    def _run(self, run: Callable[[], Turn], *, sends_text: bool = False) -> None:
        before = self._thread.state()
        if before.status == 200 and before.interrupts != self._turn.interrupts:
            # Ticks made on one proposal must never approve another, nor a message discard one unseen.
            self._load(before)
            self._say("moved_on")
            return
        self._say("working", wrong=False)
        # What is typed or ticked during a run would be overwritten by its result.
        controls = [self.threads, self.text, *self.ticks.values(), *self._buttons.children]
        for control in controls:
            control.disabled = True
        try:
            turn = run()
        finally:
            for control in controls:
                control.disabled = False
        took_effect = not turn.crash and _work(turn) not in (_work(before), ([], []))
        self._keep(
            Draft(
                text="" if sends_text and took_effect else self.text.value,
                ticked=[] if turn.values.get("sections") else self._draft.ticked,
            )
        )
        self._load(turn)


def _work(turn: Turn) -> tuple[list[Section], Any]:
    return turn.waiting_for(), turn.values.get("sections") or []
