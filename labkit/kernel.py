"""The IPython shell that this code runs in, if any."""

import sys
from typing import Any


def running_shell() -> Any:
    """None outside one. It never imports IPython, which a command has no use for."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
