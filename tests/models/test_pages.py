"""The example that opens a page of the docs prints what the page says."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["models.md", "research.md", "hr.md"])
def test_the_opening_example(page, tmp_path):
    code, printed = re.findall(r"```\w+\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.S)[:2]
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ran.stdout.endswith(printed), ran.stdout + ran.stderr
