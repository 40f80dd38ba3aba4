"""Where everything is, in a checkout and in a student's folder."""

import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"
ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "requirements"
WHEELS = ROOT / "wheels"  # only in a zip for a room with no internet
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = SCRIPTS / ("python.exe" if WINDOWS else "python")
STAMP = VENV / "start.json"
MUTEX = VENV / "start.lock"
LOG = VENV / "start.log"

# Not sys.executable, which may be in the very .venv that is about to be rebuilt.
BASE_PYTHON: str = getattr(sys, "_base_executable", sys.executable)
