"""A student's folder whose packages are tiny local wheels, so that no test needs a network."""

import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from uv import find_uv_bin

from bootstrap.paths import BASE_PYTHON, ROOT

CLI = "import json, sys\ndef main():\n    print(json.dumps(sys.argv[1:]))\n"
VERSION = ("python", "-c", "import tiny; print(tiny.VERSION)")


def write_wheel(folder, name, version, tag="py3-none-any", needs=(), files=None):
    info = f"{name}-{version}.dist-info"
    about = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {line}" for line in needs)]
    files = {
        **(files or {f"{name}.py": f"VERSION = {version}\n"}),
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *about, ""]),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))
    with zipfile.ZipFile(Path(folder, f"{name}-{version}-{tag}.whl"), "w") as wheel:
        for path, text in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100755 << 16
            wheel.writestr(entry, text)


def without_settings(cache):
    """The environment, with none of this machine's mirrors, proxies, certificates or caches."""
    ours = ("PIP_", "PYTHON", "SSL_", "REQUESTS_", "CURL_")
    kept = {k: v for k, v in os.environ.items() if not (k.startswith(ours) or k.upper().endswith("_PROXY"))}
    return kept | {"PIP_CONFIG_FILE": os.devnull, "PIP_RETRIES": "0", "XDG_CACHE_HOME": str(cache / "cache")}


class Folder:
    """A student's folder with a stand-in labkit, in an awkward path and an ASCII locale."""

    def __init__(self, parent):
        self.path = parent / "내 실습 folder"
        self.wheels = parent / "wheels"
        self.wheels.mkdir()
        for name, version in [("tiny", "1"), ("tiny", "2"), ("spare", "1")]:
            write_wheel(self.wheels, name, version)
        self.write("labkit/__init__.py", "")
        self.write("labkit/cli.py", CLI)
        self.write("requirements/student.txt", "# pins\ntiny==1\nabsent==1 ; python_version < '3'\n")
        shutil.copy(ROOT / "start.py", self.path)
        shutil.copytree(ROOT / "bootstrap", self.path / "bootstrap")
        self.env = without_settings(parent)
        self.env.update(LC_ALL="C", PYTHONUTF8="0", PIP_NO_INDEX="1")
        self.env.update(PIP_FIND_LINKS=self.wheels.as_uri(), PIP_USER="1", PIP_COMPILE="0")

    def with_uv(self):
        """Pins a wheel whose `uv` runs this environment's."""
        script = f'#!/bin/sh\nexec {shlex.quote(find_uv_bin())} "$@"\n'
        write_wheel(self.wheels, "uv", "1", files={"uv-1.data/scripts/uv": script})
        self.write("requirements/installer.txt", "uv==1\n")

    def installer_of(self, name):
        (path,) = self.path.glob(f".venv/**/{name}-*.dist-info/INSTALLER")
        return path.read_text(encoding="ascii").strip()

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def make_venv(self):
        subprocess.run([BASE_PYTHON, "-m", "venv", "--without-pip", self.path / ".venv"], check=True)

    def spawn(self, *arguments):
        return subprocess.Popen(
            [sys.executable, self.path / "start.py", *arguments],
            cwd=self.wheels,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, status=0):
        with self.spawn(*arguments) as process:
            out, err = process.communicate(timeout=180)
        assert process.returncode == status, err
        return out.strip(), err
