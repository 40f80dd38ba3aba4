"""The `labkit` command."""

from labkit.cli import calling, checking, doctor, serving, starting
from labkit.cli.console import make_app, run

app = make_app("Labs on multi-agent orchestration: open them, test your webhooks, hand in.")
app.command("lab")(starting.lab)
app.command("test")(calling.test)
app.command("call")(calling.call)
app.command("serve")(serving.serve)
app.command("check")(checking.check)
app.command("submit")(checking.submit)
app.command("scorecard")(checking.scorecard)
app.command("doctor")(doctor.doctor)


def main() -> None:
    run(app, "labkit")
