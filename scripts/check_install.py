"""Install the course as its users do, and use it. Needs the network, and takes a few minutes a way.

    python3 start.py python scripts/check_install.py wheel git conda zip offline

It checks what is committed, in temporary folders with a space and Hangul in their path. `conda` needs micromamba.
"""

import argparse
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
import websocket

ROOT = Path(__file__).resolve().parents[1]
PYTHON: str = getattr(sys, "_base_executable", sys.executable)
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PATIENCE = 1800  # seconds; a first start installs everything
Command = Sequence[str | Path]

# Takes the answer from the installed wheel. Uncontained it earns full marks, which shows that the path is right.
COPIED_ANSWER = """# exercise: split
import re
from pathlib import Path

text = re.sub(r"«([^|]*)\\|[^»]*»", r"\\1", Path({path!r}).read_text(encoding="utf-8"))
exec(text.split("# exercise: split\\n")[1].split("\\n# %%")[0])
"""


class Failed(Exception):
    pass


def require(holds: object, claim: str, detail: object = "") -> None:
    if not holds:
        raise Failed(f"{claim}\n{detail}")
    print(f"  ok: {claim}", flush=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Desk:
    """A user's folder and shell, which know nothing of this checkout or its environment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.clone = folder / "source"
        self.prefix: Command = []  # what runs a command in the installed environment
        ours = ("PYTHON", "VIRTUAL_ENV", "JUPYTER", "LABKIT_", "OPENAI_", "TAVILY_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env["PATH"] = os.pathsep.join(
            entry for entry in os.get_exec_path() if not Path(entry).is_relative_to(ROOT)
        )
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            self.env[name] = str(folder / "settings" / name)
        self.run("git", "clone", "--quiet", ROOT, self.clone)

    def run(self, *command: str | Path, cwd: Path | None = None, status: int = 0) -> str:
        done = subprocess.run(
            [*self.prefix, *command],
            cwd=cwd or self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
            check=False,
        )
        if done.returncode != status:
            raise Failed(f"{' '.join(map(str, command))} exited {done.returncode}\n{done.stdout[-4000:]}")
        return done.stdout

    def new_venv(self) -> Path:
        self.run(PYTHON, "-m", "venv", "env")
        return self.folder / "env" / SCRIPTS

    @contextmanager
    def jupyter(self, *command: str | Path) -> Iterator[httpx.Client]:
        """Run a command that opens JupyterLab, and give a client for it once it answers."""
        port, token, log = free_port(), secrets.token_hex(16), self.folder / "jupyter.log"
        with log.open("wb") as output:
            process = psutil.Popen(
                [*self.prefix, *command, "--no-browser", "--port", str(port)],
                cwd=self.folder,
                env=self.env | {"JUPYTER_TOKEN": token, "JUPYTER_PORT_RETRIES": "0"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"token {token}"}
        try:
            with httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as client:
                deadline = time.monotonic() + PATIENCE
                while not answers(client):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise Failed(f"JupyterLab did not start\n{log.read_text('utf-8', 'replace')[-4000:]}")
                    time.sleep(0.5)
                yield client
        finally:
            with suppress(psutil.NoSuchProcess):
                for started in [*process.children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        started.kill()
            process.wait()


def answers(client: httpx.Client) -> bool:
    try:
        return client.get("/api/status").is_success
    except httpx.TransportError:
        return False


def execute(client: httpx.Client, notebook: str, code: str) -> str:
    """All that the notebook's kernel sends back for this code, as text."""
    opened = {"path": notebook, "name": notebook, "type": "notebook", "kernel": {"name": "python3"}}
    kernel = client.post("/api/sessions", json=opened).raise_for_status().json()["kernel"]["id"]
    url = client.base_url.copy_with(scheme="ws", path=f"/api/kernels/{kernel}/channels")
    header = {
        "msg_id": secrets.token_hex(8),
        "msg_type": "execute_request",
        "session": "check",
        "version": "5.3",
    }
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    said: list[Any] = []
    with closing(
        websocket.create_connection(
            str(url),
            header={"Authorization": client.headers["Authorization"]},
            timeout=300,
            http_no_proxy=["127.0.0.1"],
        )
    ) as channel:
        channel.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
        while not said or said[-1].get("execution_state") != "idle":
            message = json.loads(channel.recv())
            if message["content"].get("execution_state") in ("restarting", "dead"):
                raise Failed(f"The kernel died in this cell. See jupyter.log.\n{code}")
            if message["parent_header"].get("msg_id") != header["msg_id"]:
                continue
            if message["msg_type"] == "error":
                raise Failed("\n".join(["A cell failed", *message["content"]["traceback"]]))
            if message["msg_type"] != "execute_input":
                said.append(message["content"])
    return json.dumps(said, ensure_ascii=False)


def open_lab(client: httpx.Client, lab: str, environment: Path) -> None:
    name = f"{lab}.ipynb"
    require("JupyterLab" in client.get(f"/lab/tree/{name}").text, "JupyterLab answers")
    served = client.get(f"/api/contents/{name}")
    require(served.is_success, f"it serves {name}", served.text)
    first = next(cell for cell in served.json()["content"]["cells"] if cell["cell_type"] == "code")
    execute(client, name, first["source"])
    said = execute(
        client, name, f"import os, sys; print(lab, os.path.samefile(sys.prefix, {str(environment)!r}))"
    )
    require(f"Lab('{lab}'" in said and "True" in said, "this environment's kernel runs the first cell", said)


def use(desk: Desk, labkit: str | Path, grader: str | Path) -> None:
    with desk.jupyter(labkit, "lab") as client:
        open_lab(client, "lab01", desk.folder / "env")
    table = desk.run(grader, "demo")
    marks = [line.split()[-1].split("/") for line in table.splitlines() if line.split()[:1] == ["all-right"]]
    require(
        marks and all(got == most for got, most in marks), "grader demo gives the answers full marks", table
    )


def check_wheel(desk: Desk) -> None:
    scripts = desk.new_venv()
    desk.run(scripts / "pip", "wheel", "--no-deps", "--wheel-dir", "dist", desk.clone)
    desk.run(scripts / "pip", "install", *desk.folder.glob("dist/*.whl"))
    use(desk, scripts / "labkit", scripts / "grader")

    (answer,) = desk.folder.glob("env/[Ll]ib/**/site-packages/grader/shipped/answers/lab01/lab01.py")
    course = desk.folder / "demo-course"
    notebook = json.loads((course / "release/lab01/lab01.ipynb").read_bytes())
    (cell,) = (cell for cell in notebook["cells"] if cell["id"] == "split")
    cell["source"] = COPIED_ANSWER.format(path=str(answer))
    (course / "submitted/copier/lab01").mkdir(parents=True)
    (course / "submitted/copier/lab01/lab01.ipynb").write_text(json.dumps(notebook), encoding="utf-8")

    def graded(isolation: str) -> tuple[str, float]:
        options = ["--student", "copier", "--force", "--isolation", isolation, "--json", "marks.json"]
        desk.run(scripts / "grader", "grade", course, "lab01", *options)
        marks = json.loads((desk.folder / "marks.json").read_bytes())
        return marks["isolation"], next(row["score"] for row in marks["students"] if row["id"] == "copier")

    require(graded("plain")[1] > 0, "uncontained, a submission that copies the installed answer scores")
    way, score = graded("auto")
    if way == "process":
        print("  not checked: this system cannot contain submissions (see docs/containment.md)")
    else:
        require(score == 0, f"contained ({way}), it cannot read grader/shipped/answers and scores 0")


def check_git(desk: Desk) -> None:
    scripts = desk.new_venv()
    desk.run(scripts / "pip", "install", f"git+{desk.clone.as_uri()}")
    use(desk, scripts / "labkit", scripts / "grader")


def check_conda(desk: Desk) -> None:
    environment = desk.folder / "env"
    desk.run(
        "micromamba", "create", "--yes", "--prefix", environment, "--file", "environment.yml", cwd=desk.clone
    )
    desk.prefix = ["micromamba", "run", "--prefix", environment]
    use(desk, "labkit", "grader")
    versions = "import nbgrader, openai, sys; print(sys.version.split()[0], openai.__version__, nbgrader.__version__)"
    print("  Python, openai, nbgrader:", desk.run("python", "-c", versions).strip())


def cut_off(desk: Desk) -> None:
    closed = f"http://127.0.0.1:{free_port()}"
    desk.env = {name: value for name, value in desk.env.items() if not name.startswith("PIP_")}
    desk.env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": closed, "PIP_RETRIES": "0"}


def check_offline(desk: Desk) -> None:
    course, home = desk.folder / "course", desk.folder / "orchestration-labs"
    options = ["--offline", "linux", "--python", "{}.{}".format(*sys.version_info)]
    desk.run(sys.executable, "-m", "grader", "init", course, cwd=desk.clone)
    desk.run(sys.executable, "-m", "grader", "release", course, "lab06", *options, cwd=desk.clone)
    with zipfile.ZipFile(course / "handouts/lab06-linux.zip") as archive:
        archive.extractall(desk.folder)
    cut_off(desk)
    desk.env["XDG_CACHE_HOME"], desk.folder = str(desk.folder / "cache"), home
    with desk.jupyter(PYTHON, "start.py") as client:
        open_lab(client, "lab06", home / ".venv")


def check_zip(desk: Desk) -> None:
    course, home = desk.folder / "course", desk.folder / "학생 바탕 화면" / "orchestration-labs"
    start, work = home / "start.py", home / "my-work" / "lab01.ipynb"

    def unpack(lab: str) -> None:
        desk.run(sys.executable, "-m", "grader", "release", course, lab, cwd=desk.clone)
        with zipfile.ZipFile(course / "handouts" / f"{lab}.zip") as archive:
            archive.extractall(home.parent)

    desk.run(sys.executable, "-m", "grader", "init", course, "--lang", "ko", cwd=desk.clone)
    unpack("lab01")
    require(
        not (home / "grader").exists() and not (home / "answers").exists(), "the zip has no grader or answers"
    )
    desk.folder = home
    with desk.jupyter(PYTHON, start) as client:
        open_lab(client, "lab01", home / ".venv")
        notebook = client.get("/api/contents/lab01.ipynb").json()["content"]
        source = json.loads((course / "source/lab01/lab01.ipynb").read_bytes())
        mine, solved = (next(c for c in one["cells"] if c["id"] == "split") for one in (notebook, source))
        mine["source"] = solved["source"]
        client.put(
            "/api/contents/lab01.ipynb", json={"type": "notebook", "content": notebook}
        ).raise_for_status()
        said = execute(client, "lab01.ipynb", "!labkit submit lab01.ipynb")
        require(
            (work.parent / "hand-in/lab01.ipynb").is_file(), "labkit submit writes the file to hand in", said
        )
        said = execute(client, "lab01.ipynb", "print('score', lab.submit().score > 0)")
        require("score True" in said, "the solved exercise scores", said)

    def untouched() -> tuple[bytes, int]:
        return work.read_bytes(), (home / ".venv/start.json").stat().st_mtime_ns

    before = untouched()
    unpack("lab02")
    cut_off(desk)
    said = desk.run(PYTHON, start, "pip", "download", "--no-deps", "httpx", status=1)
    require("No matching distribution" in said, "pip now reaches no index", said)
    with desk.jupyter(PYTHON, start) as client:
        open_lab(client, "lab02", home / ".venv")
    require(untouched() == before, "the second zip left the work and the environment as they were")


CHECKS = {
    "wheel": check_wheel,
    "git": check_git,
    "conda": check_conda,
    "zip": check_zip,
    "offline": check_offline,
}


def main(checks: Mapping[str, Callable[[Desk], None]], about: str | None) -> int:
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ways", nargs="+", choices=checks)
    failures = 0
    for way in parser.parse_args().ways:
        print(way, flush=True)
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="설치 확인 ", ignore_cleanup_errors=True) as folder:
            try:
                checks[way](Desk(Path(folder)))
            except (Failed, OSError, httpx.HTTPError, subprocess.TimeoutExpired) as problem:
                print(f"  FAILED: {problem}")
                failures += 1
        print(f"  {time.monotonic() - began:.0f} s", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(CHECKS, __doc__))
