"""Does Lab 2's concurrent router answer three tasks in the time of the split plus its slowest agent?

The offline model is paced, so the times are simulated; the overlap and the kit's overhead are real.
`--charts DIR` also draws the two waterfalls. The exit status is 1 if a run misses the target.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from grader.authoring.trials import Trials
from labkit import Exchange, charts
from labkit.base.i18n import LANGS, Lang
from labkit.cli.hosting import hosted
from labkit.runner.load import load_body
from labkit.schema import catalog
from labkit.schema.options import RequestOptions

TARGET = 1.1
ROUTERS = {"route": "in turn", "fanout": "concurrent"}


def runs(lang: Lang, until: str, rounds: int) -> list[Exchange]:
    body = load_body("requests/composite.json", [catalog.shipped().cases(lang)])
    with tempfile.TemporaryDirectory() as folder:
        notebook = Path(folder) / "lab02.ipynb"
        notebook.write_bytes(Trials.shipped("lab02", lang).hand_in())
        with hosted(notebook, until, None, None) as target:
            return [target.send("my-assistant", body, RequestOptions(paced=True)) for _ in range(rounds)]


def ideal(exchange: Exchange) -> float:
    """The split plus the slowest agent, as the kit timed them in this very request."""
    own = [call for call in exchange.trace or [] if call.parent is None]
    split, *agents = own
    if exchange.status != 200 or [call.kind for call in own] != ["model", "agent", "agent", "agent"]:
        sys.exit(f"Expected one split and three agent calls, but got:\n{exchange}")
    return (split.seconds or 0) + max(call.seconds or 0 for call in agents)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--charts", type=Path, metavar="DIR")
    options = parser.parse_args()
    print(f"Simulated timings; medians of {options.rounds} runs, and the worst ratio (target {TARGET}).")
    print("edition  router       total  split + slowest  ratio  worst")
    missed = False
    for lang in LANGS:
        for until, router in ROUTERS.items():
            exchanges = runs(lang, until, options.rounds)
            ratios = [exchange.seconds / ideal(exchange) for exchange in exchanges]
            total = statistics.median(exchange.seconds for exchange in exchanges)
            least = statistics.median(map(ideal, exchanges))
            figures = f"{total:5.2f} s {least:14.2f} s {statistics.median(ratios):6.3f} {max(ratios):6.3f}"
            print(f"{lang:8} {router:10} {figures}")
            missed |= until == "fanout" and max(ratios) > TARGET
            if options.charts:
                options.charts.mkdir(parents=True, exist_ok=True)
                charts.waterfall(exchanges[-1]).savefig(options.charts / f"waterfall-{until}-{lang}.png")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
