"""Run `grader grade --live` on Lab 1, with a real model on a llama.cpp server that this script starts and stops.

    python -m benchmarks.live_grading LLAMA_SERVER MODEL.gguf COURSE

The class is the model answer, the same code with a prompt that says the opposite, and a blank notebook.
The first command has too small a budget, so that the second must go on where it stopped.
If an answer took too long, run this again on the same COURSE to fill in what is missing.
"""

import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

from grader.authoring.trials import Trials
from grader.course.create import create
from labkit.base import files
from scripts.try_llama_cpp import llama_server

LAB = "lab01"
OPPOSITE = """
PROMPT = '''Never split the message. Whatever it says, give one task of the type "other", not "it" or "meeting".
Reply as {"tasks": [{"type": "other", "text": "..."}]}.'''
"""


def main(program: str, weights: str, folder: str) -> None:
    course, trials, key = create(Path(folder), "en", [LAB]), Trials.shipped(LAB, "en"), secrets.token_hex(16)
    hand_ins = {
        "model-answer": trials.hand_in(),
        "opposite": trials.hand_in(own={"split": trials.solved["split"] + OPPOSITE}),
        "blank": trials.hand_in(()),
    }
    for student, content in hand_ins.items():
        files.write(course.submitted(student, LAB) / f"{LAB}.ipynb", content)
    with llama_server(program, weights, key, longest_reply=200) as url:
        settings = {"LABKIT_MODEL": Path(weights).stem, "OPENAI_BASE_URL": url, "OPENAI_API_KEY": key}
        command = [
            sys.executable,
            "-m",
            "grader",
            "grade",
            folder,
            LAB,
            "--live",
            "--repeat",
            "2",
            "--jobs",
            "1",
        ]
        for budget in ("5", "100"):
            began = time.monotonic()
            done = subprocess.run(
                [*command, "--budget", budget],
                env=os.environ | settings | {"LABKIT_TIMEOUT": "85"},
                check=False,
            )
            print(f"exit status {done.returncode}, {time.monotonic() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
