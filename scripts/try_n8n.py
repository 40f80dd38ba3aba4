"""Grade the n8n workflows in answers/servers/n8n/ on a real n8n, and fail unless they get full marks.

    python scripts/try_n8n.py --install FOLDER      # once; needs Node 22, a C++ compiler and the npm registry
    python scripts/try_n8n.py FOLDER [--lang L] [--lab LAB]

n8n calls home unless it is told not to. So it runs, with the kit, in a network of its own that has only loopback.
That needs Linux, `unshare` and `ip`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

WORKFLOWS = Path(__file__).parents[1] / "answers" / "servers" / "n8n"
N8N_URL, KIT_PORT = "http://127.0.0.1:5678", 8765
# n8n's own pin of xlsx is not in the npm registry, and it needs one zod throughout.
PACKAGE = {"dependencies": {"n8n": "1.123.81"}, "overrides": {"xlsx": "0.18.5", "zod": "3.25.67"}}
PUBLISHED_BEFORE = "2026-12-15"  # so that its other dependencies are the same each time
CREDENTIAL = {
    "id": "labkit",
    "name": "labkit",
    "type": "openAiApi",
    "data": {"apiKey": "none", "url": f"http://127.0.0.1:{KIT_PORT}/v1"},
}
QUIET = dict.fromkeys(
    ["N8N_DIAGNOSTICS_ENABLED", "N8N_VERSION_NOTIFICATIONS_ENABLED", "N8N_TEMPLATES_ENABLED"], "false"
)
START_SECONDS = 600


def install(folder):
    node = Path(shutil.which("node") or sys.exit("Put Node 22 on PATH first.")).resolve().parents[1]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text(json.dumps(PACKAGE), encoding="utf-8")
    fetch = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--before", PUBLISHED_BEFORE]
    build = ["rebuild", "sqlite3", "--build-from-source", f"--nodedir={node}"]
    for step in (fetch, build):
        headers = {"CPLUS_INCLUDE_PATH": str(node / "include")}
        subprocess.run(["npm", *step], cwd=folder, env=os.environ | headers, check=True)


@contextmanager
def n8n_running(folder, scratch):
    n8n = str(folder.resolve() / "node_modules" / ".bin" / "n8n")
    settings = QUIET | {"N8N_LISTEN_ADDRESS": "127.0.0.1", "PATH": os.environ["PATH"], "HOME": str(scratch)}
    credentials, log_file = scratch / "credentials.json", scratch / "n8n.log"
    credentials.write_text(json.dumps([CREDENTIAL]), encoding="utf-8")
    with log_file.open("w", encoding="utf-8") as log:
        options = {"env": settings, "stdout": log, "stderr": log, "cwd": scratch}
        for step in (
            ["import:credentials", f"--input={credentials}"],
            ["import:workflow", "--separate", f"--input={WORKFLOWS}"],
            ["update:workflow", "--all", "--active=true"],
        ):
            if subprocess.run([n8n, *step], **options).returncode:
                sys.exit(log_file.read_text(encoding="utf-8"))
        with subprocess.Popen([n8n, "start"], **options) as process:
            try:
                deadline = time.monotonic() + START_SECONDS
                while not all(map(is_active, WORKFLOWS.glob("*.json"))):
                    if process.poll() is not None or time.monotonic() > deadline:
                        sys.exit(log_file.read_text(encoding="utf-8"))
                    time.sleep(1)
                yield
            finally:
                process.terminate()


def is_active(workflow):
    """n8n answers a GET of an active webhook by asking for a POST."""
    with suppress(httpx.HTTPError):
        return "POST" in httpx.get(f"{N8N_URL}/webhook/{workflow.stem}", trust_env=False).text
    return False


def grade(scratch, lang, labs):
    """Whether every lab has full marks."""
    course, results, grader = scratch / lang, scratch / "results.json", [sys.executable, "-m", "grader"]
    subprocess.run([*grader, "init", course, "--lang", lang], check=True, stdout=subprocess.DEVNULL)
    full = []
    for lab in labs:
        target = ["--student", "n8n", "--url", N8N_URL, "--port", str(KIT_PORT), "--json", results]
        subprocess.run([*grader, "grade", course, lab, *target], check=True)
        [row] = json.loads(results.read_text(encoding="utf-8"))["students"]
        full.append(row["score"] == row["max_score"])
        record = json.loads((course / "results" / lab / "n8n.json").read_text(encoding="utf-8"))
        for failed in (one for exercise in record["marks"]["exercises"] for one in exercise["visible"]):
            print(f"{failed['case']}: {failed['problems']}\n  {failed['response']}", flush=True)
    return all(full)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--install", action="store_true")
    parser.add_argument("--lang", action="append", choices=["en", "ko"])
    parser.add_argument("--lab", action="append")
    given = parser.parse_args()
    if given.install:
        return install(given.folder)
    if not (given.folder / "node_modules" / ".bin" / "n8n").exists():
        sys.exit(f"{given.folder} has no n8n. Run this with --install first.")
    if "IN_OWN_NETWORK" not in os.environ:
        command = ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv]
        os.execvpe(command[0], command, os.environ | {"IN_OWN_NETWORK": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory() as scratch, n8n_running(given.folder, Path(scratch)):
        labs = given.lab or ["lab01", "lab02", "lab03"]
        verdicts = [grade(Path(scratch), lang, labs) for lang in given.lang or ["en", "ko"]]
    sys.exit(0 if all(verdicts) else "Not every lab has full marks.")


if __name__ == "__main__":
    main()
