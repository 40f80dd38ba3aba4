"""The `--live` part of `grader grade`: what it says before and after."""

from grader.batch.live_run import Forecast, LiveRun
from grader.cli.options import progress_bar
from labkit.cli.console import show, warn


def run_and_tell(run: LiveRun) -> None:
    with progress_bar("Live") as bar:
        task = bar.add_task("live", total=None)

        def announce(forecast: Forecast) -> None:
            bar.update(task, total=forecast.runs)
            show(
                f"Live on {forecast.model} at {forecast.address}: {forecast.runs} case run(s) of "
                f"{forecast.notebooks} notebook(s) are still to do. This makes at most {forecast.most_calls} model "
                "call(s); --budget sets that. Ctrl-C stops it, and the same command goes on from there."
            )

        outcome = run.run(announce, lambda: bar.advance(task))
    show(f"Made {outcome.calls} model call(s), of {outcome.tokens:,} tokens.")
    if outcome.is_over_budget:
        warn("The budget is spent. Run this again to go on, or give a larger --budget.")
    if outcome.trouble:
        warn(f"Some runs have no verdict, and are tried again next time: {outcome.trouble}")
