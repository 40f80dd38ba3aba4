"""Lab 9: the travel world, one program scored in seven aspects, and what its designs cost."""

import nbformat
import pytest

from grader.authoring.answers import Answers
from grader.authoring.exam import set_exam
from labkit.base.errors import LabError
from labkit.base.i18n import LANGS
from labkit.schema import catalog
from labkit.schema.scorecard import design_of
from labkit.world.states import WorldStates

LAB = "lab09"


@pytest.fixture
def lang():
    return "en"


@pytest.fixture(autouse=True)
def _travel(kit, target, lang):
    kit.change(states=WorldStates(lang, "travel"))
    target.lang = lang


def test_a_search_gives_facts_from_code_or_nothing(http):
    def search(date):
        return http.post("/webhook/flight-agent", json={"city": "sydney", "date": date})

    found, none = search("2027-03-08").json(), search("2027-03-09").json()
    assert (found["offer"], found["price"], found["arrives"]) == ("F310", 580, "2027-03-09")
    assert "night flight" in found["answer"]
    assert (none.keys(), none["offer"]) == (found.keys(), None)
    assert search("2027-02-30").status_code == 400


def test_every_booking_is_charged_but_a_refused_one(http):
    tried = [("E201", "F730"), ("E201", "F730"), ("E999", "F730"), ("E201", "F999")]
    replies = [http.post("/webhook/booking-agent", json={"user": who, "offer": what}) for who, what in tried]
    assert [reply.status_code for reply in replies] == [200, 200, 404, 404]
    assert [one["reference"] for one in http.get("/travel/bookings").json()] == ["R7730", "R7730-2"]


@pytest.mark.parametrize("lang", LANGS)
def test_the_sample_requests_pass_even_if_a_prompt_quotes_the_contract(solved, trials, lang):
    names = solved(LAB, lang)
    cells = trials(LAB, lang).release.cells
    names["PLANNER"] = "\n".join(cell.source for cell in cells if "contract" in cell.metadata.get("tags", []))
    assert [(report.passed, report.ok) for report in map(names["lab"].test, (LAB, "lab09-timed"))] == [
        (6, True),
        (2, True),
    ]
    exec(trials(LAB, lang).solutions()["one_by_one"]["desk"], names)
    replies = [result.response["reply"] for result in names["lab"].test(LAB).results if result.passed]
    assert len(replies) == 6
    assert not any("{" in reply for reply in replies)


@pytest.mark.slow
def test_the_scorecard_tells_designs_apart(solved, trials, tmp_path):
    names, made = solved(LAB, "en"), trials(LAB, "en")
    card = names["lab"].scorecard(tmp_path / "card.html")
    assert (card.ok, card.score, len(card.aspects)) == (True, 60, 7)
    assert "simulated" in (tmp_path / "card.html").read_text(encoding="utf-8")
    plan = card.timings[1].bars[0]
    searches = [bar for bar in card.timings[1].bars if bar.name in ("flight-agent", "hotel-agent")]
    assert [bar.start for bar in searches] == [plan.seconds] * 2

    exec(made.solutions()["one_by_one"]["desk"], names)
    slower = names["lab"].scorecard()
    for timing in slower.timings:
        assert timing.seconds == pytest.approx(sum(bar.seconds for bar in timing.bars))
    designs = design_of(card.timings), design_of(slower.timings)
    assert [design.model_calls for design in designs] == [9, 10]
    assert all(f"about {design.seconds:.0f} " in made.solved["design"] for design in designs)


def test_a_desk_that_fails_has_no_figures_and_no_file_is_overwritten(solved, kit, tmp_path):
    lab = solved(LAB, "en")["lab"]
    kit.handlers.functions["my-trip"] = lambda body: {"reply": "No.", "steps": []}
    card = lab.scorecard()
    assert (card.score, design_of(card.timings)) == (0, None)
    assert "a design that fails is quick" in card._repr_mimebundle_()[0]["text/html"]
    with pytest.raises(LabError, match=r"ends in \.html"):
        lab.scorecard(tmp_path / "lab09.py")
    assert not (tmp_path / "lab09.py").exists()


@pytest.mark.slow
def test_code_counts_in_any_cell_above_the_exploration(trials, grader, run, tmp_path):
    made = trials(LAB, "en")
    notebook = made.notebook(solved=())
    at = next(at for at, cell in enumerate(notebook.cells) if "explore" in cell.metadata.get("tags", []))
    notebook.cells[at:at] = [nbformat.v4.new_code_cell(made.solved["desk"].partition("\n")[2])]
    notebook.cells.append(nbformat.v4.new_code_cell("lab.webhook('my-trip')(lambda body: {})"))
    exam = set_exam(Answers.shipped(), LAB, "en", "a secret", {"en": catalog.shipped()})
    marks = grader.grade(nbformat.writes(notebook).encode(), exam)
    assert marks.score == 60
    assert "desk" in marks.work.answers
    assert design_of(marks.timings)
    nbformat.write(notebook, tmp_path / "lab09.ipynb")
    assert "60/60" in run("labkit", "scorecard", LAB, "--notebook", "lab09.ipynb", cwd=tmp_path).stdout
