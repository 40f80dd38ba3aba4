"""The `grader` command. A command imports nbgrader only when it needs it: that takes seconds."""

import atexit
import gc
import sys

from grader.cli import (
    classroom,
    demo,
    due_dates,
    feedback,
    gradescope,
    grading,
    platforms,
    proving,
    report,
    setting_up,
    status,
)
from labkit.cli.console import make_app, run

app = make_app("Set up a course, release its labs, and grade a class to pass ratios.")
app.command("init")(setting_up.init)
app.command("new")(setting_up.new)
app.command("release")(setting_up.release)
app.command("roster")(platforms.roster)
app.command("tokens")(classroom.tokens)
app.command("serve")(classroom.serve)
app.command("status")(status.status)
app.command("due")(due_dates.due)
app.command("penalty")(due_dates.penalty)
app.command("extend")(due_dates.extend)
app.command("received")(due_dates.received)
app.command("collect")(platforms.collect)
app.command("grade")(grading.grade)
app.command("feedback")(feedback.feedback)
app.command("report")(report.report)
app.command("export")(platforms.export)
app.command("gradescope")(gradescope.gradescope)
app.command("demo")(demo.demo)
app.command("ladder")(proving.ladder)
app.command("prove")(proving.prove)


def main() -> None:
    # nbgrader imports jsonschema, which spends 2 s on this optional grammar for IRIs. Notebooks have none.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    atexit.register(gc.freeze)  # or Python spends 0.4 s collecting nbgrader's modules on its way out
    run(app, "grader")
