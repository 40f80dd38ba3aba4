"""python -m benchmarks.stand_in [WORLD...] [--messages DIR] [--show]

Never tune the rules on the published messages: their figures would then mean nothing.
"""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.stand_in.measure import PUBLISHED, measure


def main(
    worlds: Annotated[list[str] | None, typer.Argument(help="By default, all that have messages.")] = None,
    messages: Annotated[Path, typer.Option(help="A folder with WORLD.jsonl files.")] = PUBLISHED,
    show: Annotated[bool, typer.Option(help="Print each message that was not answered rightly.")] = False,
) -> None:
    paths = [messages / f"{world}.jsonl" for world in worlds] if worlds else sorted(messages.glob("*.jsonl"))
    if absent := [str(path) for path in paths if not path.is_file()] or ([] if paths else [str(messages)]):
        raise typer.BadParameter(f"there are no messages in {', '.join(absent)}")
    groups: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for path in paths:
        for row, outcome in measure(path):
            for world in (path.stem, "all") if len(paths) > 1 else (path.stem,):
                for part in ("all", row["lang"], row["kind"]):
                    groups[world, part][outcome.verdict] += 1
            if show and outcome.verdict != "right":
                print(
                    f"{outcome.verdict} ({row['id']}, {row['kind']}): {row['message']}\n    {outcome.shown}"
                )
    print("| World | Messages | Count | Right | Declined | Wrong | Unasked actions |\n" + "|---" * 7 + "|")
    for world in [*(path.stem for path in paths), "all"]:
        for part in ("all", "en", "ko", "plain", "awkward"):
            if counts := groups.get((world, part)):
                print(f"| {world} | {part} | {_cells(counts)} |")


def _cells(counts: Counter[str]) -> str:
    total = counts.total()
    shares = (counts["right"], counts["declined"], counts["wrong"] + counts["unasked"])
    return " | ".join([str(total), *(f"{n} ({n / total:.1%})" for n in shares), str(counts["unasked"])])


if __name__ == "__main__":
    typer.run(main)
