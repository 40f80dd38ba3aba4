"""The look of every chart: large type, colours safe for colour-blind readers, and a font with Hangul."""

import base64
import io
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
import pylopdf_fonts_ko
from markupsafe import Markup
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

INK, DIM, GRID = "#1f2328", "#59636e", "#e3e6ea"
BLUE, PURPLE, TEAL, ORANGE, GREY = "#1a7fc4", "#b9a0e8", "#1d6b62", "#d9560b", "#8c959f"
PALE_BLUE, YELLOW = "#bcdcf3", "#d4a72c"
FAILED: dict[str, Any] = {"facecolor": "#fde3d2", "edgecolor": ORANGE, "hatch": "///"}

WIDTH = 10.0  # inches
SHOWN_DPI = 84  # as laid out on the page; the picture holds twice that, for projectors and sharp screens
# A PNG output has a width in pixels. This one's follows JupyterLab's font size, which is 14px unless changed.
IMAGE = Markup(
    '<img class="lk-chart" alt="{title}" src="data:image/png;base64,{data}" width="{width}"'
    ' style="width:calc(var(--jp-content-font-size1,14px)*{width}/14);max-width:100%;margin:0">'
)


@cache
def font() -> str:
    """The name of a font with Hangul, which comes with the kit: the machine may have none."""
    path = str(pylopdf_fonts_ko.sans_path())
    font_manager.fontManager.addfont(path)
    return font_manager.FontProperties(fname=path).get_name()


@contextmanager
def styled() -> Iterator[None]:
    """Draw inside this. The user's own matplotlib settings neither reach a chart nor are changed by it."""
    settings: dict[Any, Any] = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key.startswith(_OWN_SETTINGS)
    }
    settings |= {
        "font.family": [font(), "DejaVu Sans"],
        "font.size": 13,
        "figure.constrained_layout.h_pad": 0.07,
        "figure.constrained_layout.w_pad": 0.1,
        "text.parse_math": False,
        "text.color": INK,
        "axes.labelcolor": DIM,
        "axes.edgecolor": GREY,
        "axes.titlesize": 13,
        "axes.titlelocation": "left",
        "axes.axisbelow": True,
        "axes.unicode_minus": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": GRID,
        "xtick.color": DIM,
        "ytick.major.size": 0,
        "legend.frameon": False,
        "legend.fontsize": 12,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


_OWN_SETTINGS = (
    "axes.",
    "figure.",
    "font.",
    "grid.",
    "hatch.",
    "legend.",
    "lines.",
    "patch.",
    "text.",
    "xtick.",
    "ytick.",
)


class Chart(Figure):
    """A figure that shows itself as a cell's value. pyplot never hears of it, so it is not shown twice."""

    def draw(self, renderer: RendererBase) -> None:
        with styled():  # tick labels are made only now
            super().draw(renderer)

    def png(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=2 * SHOWN_DPI, facecolor="white", transparent=False)
        return picture.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data, title = base64.b64encode(self.png()).decode("ascii"), self.get_suptitle()
        width = round(self.get_figwidth() * SHOWN_DPI)
        page = str(IMAGE.format(title=title, data=data, width=width))
        return {"text/html": page, "image/png": data, "text/plain": title}, {"image/png": {"width": width}}


def chart(title: str, height: float, note: str = "") -> Chart:
    """An empty chart with its title, and under it a note such as "simulated timings". Call it in `styled`."""
    figure = Chart(figsize=(WIDTH, height), layout="constrained", facecolor="white")
    FigureCanvasAgg(figure)
    figure.suptitle(fit(title, 92, lines=2), x=0.01, ha="left", fontsize=15)
    if note:
        figure.supxlabel(fit(note, 124, lines=2), x=0.01, ha="left", fontsize=11, color=DIM)
    return figure


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """A row for each name, from the top down."""
    axes.set_yticks(range(len(names)), names, linespacing=1.05)
    axes.set_ylim(len(names) - 0.45, -0.55)


def fit(text: object, columns: int, lines: int = 1) -> str:
    """A label wrapped and cut to a width, in which Hangul counts double."""
    head = unicodedata.normalize("NFC", str(text)[: 4 * columns * lines])
    printable = "".join(char if char.isprintable() else " " for char in head)
    # textwrap counts characters, so each wide one is given a filler while it works.
    padded = "".join(
        f"\0{char}" if unicodedata.east_asian_width(char) in "WF" else char for char in printable
    )
    rows = textwrap.wrap(padded, columns)
    if len(rows) > lines:
        rows[lines - 1 :] = [" ".join(rows[lines - 1 :])[: columns - 1].rstrip() + "…"]
    return "\n".join(rows).replace("\0", "")
