"""Review a thread's proposal by hand. Each click is a run of its own, so no cell ever waits for one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import ipywidgets

from labkit.cases.match import resolve
from labkit.editions import say
from labkit.views.json_lines import clip
from labkit.widgets.panel import Panel, checkbox, row
from labkit.worlds.research.turn import Turn

if TYPE_CHECKING:
    from labkit.research import Thread


class Review(Panel):
    def __init__(self, thread: "Thread") -> None:
        self._turn = thread.state()
        super().__init__(self._turn.lang)
        self._thread = thread
        self.ticks: dict[str, ipywidgets.Checkbox] = {}
        self._list, self._notice = ipywidgets.VBox(), ipywidgets.HTML()
        self.remarks, self.request = self._field("remarks"), self._field("message")
        self.approve = self._button("approve", lambda: self._answer(approved=True), "primary")
        self.revise = self._button("revise", lambda: self._answer(approved=False))
        self.submit = self._button("send", self._ask, "primary")
        self.retry = self._button("retry", lambda: self._run(thread.retry))
        self._reviewing = ipywidgets.VBox([self._list, self.remarks, row([self.approve, self.revise])])
        self._asking = ipywidgets.VBox([self.request, row([self.submit, self.retry])])
        self._load(self._turn)

    def _field(self, name: str) -> ipywidgets.Textarea:
        return ipywidgets.Textarea(
            description=say(f"research.{name}", self.lang),
            placeholder=say(f"research.{name}_example", self.lang),
            layout={"width": "auto"},
        )

    def _button(self, name: str, action: Callable[[], None], style: str = "") -> ipywidgets.Button:
        label = say(f"research.{name}", self.lang)
        button = ipywidgets.Button(description=label, button_style=style, layout={"width": "auto"})
        button.on_click(lambda _: action())
        return button

    def _load(self, turn: Turn) -> None:
        # A tick follows its title, because a revision numbers the sections anew.
        ticked = {box.description for box in self.ticks.values() if box.value and self._turn.interrupts}
        self._turn, self._notice.value = turn, ""
        titles = {section.id: clip(section.title, 200) for section in turn.waiting_for()}
        self.ticks = {key: checkbox(title, title in ticked) for key, title in titles.items()}
        self._list.children = list(self.ticks.values())
        example = "research.change_example" if turn.values.get("sections") else "research.message_example"
        self.request.placeholder = say(example, self.lang)
        self.retry.layout.display = None if turn.next and not turn.interrupts else "none"
        self.arrange(self._reviewing if self.ticks else self._asking, self._notice)
        self.show(turn.html(), repr(turn))

    def _say(self, key: str, *, wrong: bool = True) -> None:
        self._notice.value = self.message(say(f"research.{key}", self.lang), wrong=wrong)

    def _answer(self, *, approved: bool) -> None:
        if not self.ticks:
            return  # the second half of a double click
        if approved and not any(box.value for box in self.ticks.values()):
            self._say("tick_first")
        elif not approved and not self.remarks.value.strip():
            self._say("remarks_first")
        elif (now := self._thread.state()).interrupts != self._turn.interrupts:
            # Ticks made on one proposal must never approve another.
            self._load(now)
            self._say("moved_on")
        else:
            proposed = resolve(now.interrupts, "0.value.sections")
            sections = {key: proposed[key] | {"approved": box.value} for key, box in self.ticks.items()}
            answer = {"approved": approved, "remarks": self.remarks.value.strip(), "sections": sections}
            self._run(lambda: self._thread.resume(answer), self.remarks)

    def _ask(self) -> None:
        if self.request.value.strip():
            self._run(lambda: self._thread.send(self.request.value), self.request)
        else:
            self._say("message_first")

    def _run(self, run: Callable[[], Turn], typed: ipywidgets.Textarea | None = None) -> None:
        self._say("working", wrong=False)
        turn = run()
        if typed and turn.status == 200 and not turn.crash:
            typed.value = ""
        self._load(turn)
