"""Talk to the student's service, and see each event as it is sent."""

import queue
import secrets
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import ipywidgets

from labkit.base import keys
from labkit.display.widgets.drafts import drafts_of
from labkit.display.widgets.panel import Panel, checkbox, row
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.service.turn import Arrival, Turn, send, talk_html
from labkit.worlds.shop import i18n

MAX_TURNS_SHOWN = 8


class ChatBox(Panel):
    def __init__(self, target: KitTarget, samples: Sequence[str], paced: bool) -> None:
        super().__init__(target.lang)
        lang, self._target = self.lang, target
        self._samples, self._drafts = samples, drafts_of(target.server)
        self.text = ipywidgets.Combobox(
            self._drafts.message,
            placeholder=i18n.text("service.message", lang),
            options=self._suggestions(),
            layout={"flex": "1 1 21em"},
        )
        self.submit = ipywidgets.Button(description=i18n.text("service.send", lang), button_style="primary")
        self.new = ipywidgets.Button(description=i18n.text("service.new_chat", lang))
        self.pace = checkbox(i18n.text("widgets.pace", lang), paced and target.environment.model.stand_in)
        self.pace.disabled = not target.environment.model.stand_in
        self.arrange(row([self.text, self.submit, self.new]), self.pace)
        self.submit.on_click(lambda _: self._start())
        self.new.on_click(lambda _: self._begin())
        self.text.on_msg(lambda _, content, __: self._start() if content.get("event") == "submit" else None)
        self.text.observe(lambda change: setattr(self._drafts, "message", change.new), "value")
        self._begin()

    def _suggestions(self) -> list[str]:
        return list(dict.fromkeys([*self._drafts.sent, *self._samples]))

    def _begin(self) -> None:
        self._session_id = f"box-{secrets.token_hex(3)}"
        self._turns: list[Turn] = []
        self._draw()

    def _draw(self) -> None:
        text = "\n".join(map(repr, self._turns)) or i18n.text("service.chat_idle", self.lang)
        self.show(talk_html(self.lang, self._session_id, self._turns), text)

    def _start(self) -> None:
        message = self.text.value.strip()
        if message and not self.submit.disabled:
            self._drafts.sent.insert(0, message)
            self.text.options = self._suggestions()
            self.text.value, self.submit.disabled, self.new.disabled = "", True, True
            threading.Thread(target=self._talk, args=[message], name="labkit-chat", daemon=True).start()

    def _talk(self, message: str) -> None:
        body, options = (
            {"session_id": self._session_id, "message": message},
            RequestOptions(paced=self.pace.value),
        )
        # The server's loop only hands the events over: drawing them there would hold it up.
        news: queue.SimpleQueue[list[Arrival] | None] = queue.SimpleQueue()
        news.put([])
        try:
            with ThreadPoolExecutor(1) as pool:
                sending = pool.submit(send, self._target, body, options, news.put)
                sending.add_done_callback(lambda _: news.put(None))
                for so_far in iter(news.get, None):
                    shown = [(seconds, keys.hide(event)) for seconds, event in so_far]
                    self.view.value = talk_html(self.lang, self._session_id, self._turns, (message, shown))
            self._turns = [*self._turns, sending.result()][-MAX_TURNS_SHOWN:]
            if self._turns[-1].status != 200 or self._turns[-1].crash:
                self.text.value = self.text.value or message
            self._draw()
        except Exception as problem:  # no cell is running, so nothing else would show it
            self.text.value = self.text.value or message
            failure = self.message(f"{type(problem).__name__}: {problem}", wrong=True)
            self.view.value = talk_html(self.lang, self._session_id, self._turns) + failure
        finally:
            self.submit.disabled = self.new.disabled = False
