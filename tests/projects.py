"""Solved labs as scripts and as projects."""

from grader.authoring.stubs import to_bytes

KEY = "sk-proj-Zq81hVn4Tw7Lk20pXc93MbRd55Yf"
HELPERS = b"""from pathlib import Path

WORD = (Path(__file__).parent / "data" / "word.txt").read_text()
"""


def as_script(lab):
    """The given code and the answers, as a student would copy them into one file."""
    cells = [cell for cell in lab.notebook().cells if cell.cell_type == "code"]
    shown = [cell for cell in cells if {"demo", "explore"} & set(cell.metadata.get("tags", []))]
    return "\n\n".join(cell.source for cell in cells if cell not in shown).encode()


def with_helpers(lab, module="helpers"):
    """Its first answer defines nothing unless the module and the data file are there."""
    name, answer = next(iter(lab.solved.items()))
    guarded = f"# exercise: {name}\nfrom {module} import WORD\nassert WORD == 'here'\n{answer}"
    notebook = to_bytes(lab.notebook(own={name: guarded}))
    return {f"{lab.lab}.ipynb": notebook, f"{module}.py": HELPERS, "data/word.txt": b"here"}
