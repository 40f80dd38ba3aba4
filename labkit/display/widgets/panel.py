"""Controls above a view, and a copy of that view which outlives the kernel.

A saved widget is only a reference to an object in the kernel. So a panel shows two outputs: the widget, and
plain HTML that is updated along with it. The stylesheet in kept.html shows one of them at a time.
"""

from collections.abc import Sequence

import ipywidgets
from IPython.display import DisplayHandle
from markupsafe import Markup

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.display.html import render


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, lang: Lang) -> None:
        super().__init__(layout={"max_width": "79em"})
        self.add_class("lk-widget")
        self.lang: Lang = lang
        self.view = ipywidgets.HTML()
        self._sheet = ipywidgets.HTML(render("controls.html", lang), layout={"display": "none"})
        self._copy: dict[str, str] = {}
        self._handles: list[DisplayHandle] = []

    def arrange(self, *controls: ipywidgets.Widget) -> None:
        self.children = [*controls, self.view, self._sheet]

    def show(self, html: str, text: str) -> None:
        """Put this in the view, and in the copy that is saved with the notebook."""
        self.view.value = html
        self._copy = {"text/html": render("kept.html", self.lang, view=Markup(html)), "text/plain": text}
        for handle in self._handles:
            handle.update(self._copy, raw=True)

    def tell(self, text: str, *, wrong: bool = False) -> None:
        self.show(self.message(text, wrong=wrong), text)

    def message(self, text: str, *, wrong: bool = False) -> str:
        return render("message.html", self.lang, text=text, wrong=wrong)

    def _ipython_display_(self) -> None:
        # Written out, because Colab's ipywidgets 7 has no method that gives it.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        gone = i18n.text("widgets.controls_gone", self.lang)
        controls = {"application/vnd.jupyter.widget-view+json": view, "text/plain": gone}
        DisplayHandle().display(controls, raw=True)
        self._handles.append(DisplayHandle())
        self._handles[-1].display(self._copy, raw=True)


def dropdown(label: str, grow: int = 1, **traits: object) -> ipywidgets.Dropdown:
    """A menu with its label above it (see controls.html), which shares a row's width with others."""
    return ipywidgets.Dropdown(
        description=label, layout={"flex": f"{grow} 1 10em", "width": "auto"}, **traits
    )


def offer(menu: ipywidgets.Dropdown, options: Sequence[tuple[str, object]], chosen: object) -> None:
    with menu.hold_sync():
        if tuple(menu.options) != tuple(options):
            menu.options = options
        menu.value = chosen


def checkbox(label: str, value: bool = False) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(value, description=label, indent=False, layout={"width": "auto"})


def row(controls: Sequence[ipywidgets.Widget]) -> ipywidgets.HBox:
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap", "align_items": "flex-end"})
