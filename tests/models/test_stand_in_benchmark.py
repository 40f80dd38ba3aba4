import json

import pytest

from benchmarks.stand_in.measure import measure

pytestmark = pytest.mark.slow

ROWS = [
    ("right", "The printer won't print. Book a taxi.", [("it", "FAQ-004"), ("other", None)]),
    ("declined", "If the printer won't print, book a taxi.", [("other", None)]),
    ("declined", "The printer won't print. Zorp the flibber.", [("it", "FAQ-004"), ("other", None)]),
    ("wrong", "The printer won't print.", [("it", "FAQ-001")]),
    ("wrong", "The printer won't print.", [("it", "FAQ-004"), ("meeting", None)]),
    ("wrong", "The printer won't print. Zorp the flibber.", [("other", None)]),
]


def test_the_helpdesks_replies_are_judged_against_their_labels(tmp_path):
    rows = [
        {"lang": "en", "user": "A", "message": text, "tasks": [{"type": t, "source": s} for t, s in tasks]}
        for _, text, tasks in ROWS
    ]
    path = tmp_path / "helpdesk.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    assert [outcome.verdict for _, outcome in measure(path)] == [verdict for verdict, *_ in ROWS]
