"""The class report: one page, or its parts in a notebook."""

import base64
from pathlib import Path

from IPython.display import HTML
from markupsafe import Markup

from grader.course.folder import Course
from grader.pages import charts
from grader.pages.feedback import TEMPLATES
from grader.pages.tally import Tally
from labkit.base import files
from labkit.charts.style import Chart
from labkit.display.html import environment


class ClassReport:
    """How a class did on a lab, as last graded. Each chart is a matplotlib figure; each table shows itself."""

    def __init__(self, course: str | Path, lab: str) -> None:
        self._course = Course.open(Path(course))
        self._tally = Tally(self._course, lab)

    @property
    def ungraded(self) -> list[str]:
        """The students who handed in, or changed their hand-in, since the last grading."""
        return self._tally.ungraded

    def scores(self) -> Chart:
        """The distribution of the autograded scores."""
        return charts.draw_scores(self._tally)

    def exercises(self) -> Chart:
        """The mean pass ratio of each exercise."""
        return charts.draw_exercises(self._tally)

    def cases(self) -> Chart:
        """A row for each student and a column for each case. It names the students of a small class."""
        return charts.draw_cases(self._tally)

    def timings(self) -> Chart:
        """How long each attempt took, offline on the stand-in model."""
        return charts.draw_timings(self._tally)

    def failures(self) -> HTML:
        """What to teach again: the errors that kept code from running, then the cases failed most."""
        return HTML(self._part("failures"))

    def attention(self) -> HTML:
        """Who needs attention, and why."""
        return HTML(self._part("attention"))

    def save(self, path: str | Path | None = None) -> Path:
        """Write all of it as one self-contained page, by default reports/LAB.html in the course."""
        drawn = (self.scores, self.exercises, self.cases, self.timings) if self._tally.scores else ()
        pictures = {draw.__name__: _picture(draw()) for draw in drawn}
        path = Path(path or self._course.root / "reports" / f"{self._tally.lab}.html")
        files.write(path, self._render("class.html", pictures=pictures))
        return path

    def _repr_html_(self) -> str:
        return self._part("summary")

    def _part(self, name: str) -> str:
        return self._render("class_part.html", part=name)

    def _render(self, template: str, **values: object) -> str:
        return (
            environment(self._course.lang, TEMPLATES)
            .get_template(template)
            .render(tally=self._tally, **values)
        )


def _picture(figure: Chart) -> Markup:
    data = base64.b64encode(figure.png()).decode("ascii")
    return Markup('<img alt="{}" src="data:image/png;base64,{}">').format(figure.get_suptitle(), data)
