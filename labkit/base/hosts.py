"""Services that run the kernel on another machine than the student's browser: JupyterHub and Colab."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from labkit.base import files
from labkit.base.errors import error
from labkit.base.kernel import running_shell


def in_colab() -> bool:
    return type(running_shell()).__module__.startswith("google.colab.")


def is_hosted() -> bool:
    return in_colab() or "JUPYTERHUB_SERVICE_PREFIX" in os.environ


def proxy_path(port: int) -> str | None:
    """Where a hub's jupyter-server-proxy shows this user a port of the kernel's machine."""
    prefix = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    return f"{prefix.rstrip('/')}/proxy/{port}" if prefix and find_spec("jupyter_server_proxy") else None


def colab_notebook() -> str:
    """Colab keeps no file of the notebook, but its page gives what is on the screen."""
    reply = import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=60)
    if not isinstance(reply, dict) or "ipynb" not in reply:
        raise error("notebook.colab_silent")
    return files.to_json(reply["ipynb"], indent=1)


def colab_download(path: Path) -> None:
    import_module("google.colab.files").download(str(path))
