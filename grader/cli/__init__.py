"""The `grader` command."""

from grader.cli import proving
from labkit.cli.console import make_app, run

app = make_app("Set up a course, release its labs, and grade a class to pass ratios.")
app.command("prove")(proving.prove)


@app.callback()
def _commands() -> None:
    pass


def main() -> None:
    run(app, "grader")
