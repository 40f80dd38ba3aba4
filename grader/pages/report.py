"""The class report: one page, or its parts in a notebook."""

import base64
from functools import cached_property
from pathlib import Path

from IPython.display import HTML
from markupsafe import Markup

from grader.course.folder import Course
from grader.pages import charts
from grader.pages.feedback import TEMPLATES
from grader.pages.similar import SimilarView
from grader.pages.tally import Tally
from grader.similarity.course import compare_class
from labkit.base import files
from labkit.base.errors import LabError, suggest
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

    def designs(self) -> Chart:
        """Each design's pass ratio, against its model calls and its simulated time. For a lab with a timed suite."""
        return charts.draw_designs(self._tally)

    def failures(self) -> HTML:
        """What to teach again: the errors that kept code from running, then the cases failed most."""
        return HTML(self._part("failures"))

    def attention(self) -> HTML:
        """Who needs attention, and why."""
        return HTML(self._part("attention"))

    def similar(self) -> HTML:
        """The hand-ins that are unusually alike, side by side."""
        return HTML(self._render("similar_part.html", view=self._similar, pair=None))

    def side_by_side(self, first: str, second: str) -> HTML:
        """Any two students' hand-ins, by their ids, with what they share marked."""
        known = {files.tidy(student): student for student in self._labels}
        ids = [files.tidy(str(student)) for student in (first, second)]
        for student in ids:
            if student not in known:
                raise LabError(f'"{student}" has no graded {self._tally.lab}. {suggest(student, known)}')
        return HTML(self._render("similar_part.html", pair=self._similar.pair(known[ids[0]], known[ids[1]])))

    def save(self, path: str | Path | None = None) -> Path:
        """Write all of it as one self-contained page, by default reports/LAB.html in the course."""
        drawn = [self.scores, self.exercises, self.cases, self.timings] if self._tally.scores else []
        drawn += [self.designs] if drawn and self._tally.is_timed else []
        pictures = {draw.__name__: _picture(draw()) for draw in drawn}
        path = Path(path or self._course.root / "reports" / f"{self._tally.lab}.html")
        files.write(path, self._render("class.html", pictures=pictures, view=self._similar))
        return path

    def _repr_html_(self) -> str:
        return self._part("summary")

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {student.total.summary.id: student.label for student in self._tally.graded}

    @cached_property
    def _similar(self) -> SimilarView:
        return SimilarView(compare_class(self._course, self._tally.lab, self._labels), self._labels)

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
