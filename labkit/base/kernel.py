"""The IPython shell that this code runs in, if any."""

import os
import sys
from pathlib import Path
from typing import Any


def running_shell() -> Any:
    """None outside one. It never imports IPython, which a command has no use for."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def own_notebook(lab: str) -> Path:
    """The notebook that this kernel belongs to. Where Jupyter doesn't say, the one named after the lab."""
    in_vs_code = getattr(running_shell(), "user_ns", {}).get("__vsc_ipynb_file__")
    named = Path(in_vs_code or os.environ.get("JPY_SESSION_NAME", ""))
    found = (path for path in (Path(named.name), named) if path.suffix == ".ipynb" and path.is_file())
    return next(found, Path(f"{lab}.ipynb"))
