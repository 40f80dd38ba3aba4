"""What the board makes of the reports, and who may see it."""

import pytest

from grader.classroom import database
from grader.classroom.outlines import outline
from grader.classroom.progress import Progress
from labkit.schema.classroom import Check


@pytest.mark.parametrize(
    ("reports", "exercise", "minutes"),
    [
        ("", "a", 0),
        ("5:a- 12:a-", "a", 12),
        ("5:a+ 12:b-", "b", 7),
        ("5:a+ 6:b+ 7:c+", None, 0),
        ("9:b-", "b", 0),  # skips the first without trying it
        ("5:a- 9:b-", "b", 0),  # gives up on the first
        ("5:a- 6:b- 7:b-", "b", 0),
        ("5:a- 20:a- 21:b- 22:c-", "a", 22),  # Run All, on a slow model
        ("1:a- 5:b- 20:a- 20:b- 20:c-", "b", 15),  # Run All, after skipping one
        ("1:a+ 5:b- 20:join 20:a+ 20:b- 20:c-", "b", 19),  # a restart
        ("1:a- 5:b+ 6:c+", "a", 6),
        ("5:a- 1440:a- 1443:a-", "a", 3),  # the next day
    ],
)
def test_where_a_student_is_and_for_how_long(reports, exercise, minutes, course):
    now = 0
    with database.open_database(course) as db:
        progress = Progress(db, lambda: now)
        progress.join("ada", "lab", [*"abc"])
        for minute, what in (report.split(":") for report in reports.split()):
            now, ok = int(minute) * 60, what.endswith("+")
            if what == "join":
                progress.join("ada", "lab", [*"abc"])
            else:
                check = Check(lab="lab", exercise=what[0], passed=int(ok), total=1, ok=ok)
                progress.report("ada", check, [*"abc"])
        position = progress.positions("lab")["ada"]
    assert (position.exercise, (now - position.since) / 60) == (exercise, minutes)


def test_the_board_opens_with_its_own_key_alone(serve):
    served = serve()
    others = ["", served.tokens["ada"], served.links["projector"].partition("#")[2]]
    assert [served.view("board", key).status_code for key in others] == [401] * 3
    assert served.view("projector", served.tokens["ada"]).status_code == 401
    assert "Ada" in served.view().text
    assert "Ada" not in served.http.get("/board").text
    assert served.chat(served.links["board"].partition("#")[2]).status_code == 401


def test_the_projected_view_has_no_name_not_even_one_that_a_student_sent(serve, course):
    served, lab = serve(), outline(course, "lab02")
    case = min(name for name in lab.cases if name.replace(" ", "").isalnum())
    served.report(
        "ada", lab.exercises[0], 1, failed=[case, "Cy Young copies"], errors=["KeyError", "AdasError"]
    )
    projected = served.view("projector").text
    assert case in projected and "KeyError" in projected
    assert [name for name in ("Ada", "ada", "Cy Young", "김보라") if name in projected] == []
    assert "Cy Young copies" in served.view().text


def test_a_report_is_its_tokens_and_keeps_nothing_that_was_not_asked_for(serve, course):
    served, first = serve(), outline(course, "lab02").exercises[0]
    assert served.report("ada", first, 4, student_id="bo", code="print('mine')").status_code == 204
    assert [student for student, checks in served.room.progress.checks("lab02").items() if checks] == ["ada"]
    assert "mine" not in "".join(served.room.db.iterdump())


def test_a_report_that_makes_no_sense_is_refused(serve, course):
    served, first = serve(), outline(course, "lab02").exercises[0]
    answers = [
        served.report("ada", "no-such", 1),
        served.report("ada", first, 1, lab="../lab02"),
        served.report("ada", first, 5),
        served.report("ada", first, 1, ok=True),
        served.report("ada", first, 1, failed=["x" * 201]),
        served.report("ada", first, 1, failed=["x"] * 51),
        served.post("/class/checks", b"{"),
        served.post("/class/checks", b" " * 100_000),
        served.report("nobody", first, 1),
    ]
    assert [answer.status_code for answer in answers] == [400] * 7 + [413, 401]
    assert served.room.progress.labs() == []


def test_reports_are_limited_in_rate(serve):
    served = serve()
    assert any(served.post("/class/join", {}).status_code == 429 for _ in range(1000))
    assert served.chat().status_code == 200


def test_the_board_outlives_the_server(serve, course):
    served = serve(None)
    served.report("bo", outline(course, "lab02").exercises[0], 3)
    served.stop()
    assert "3/4" in serve(None).view().text
