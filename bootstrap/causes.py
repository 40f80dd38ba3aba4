"""Turn a failed installation's output into its cause and fix."""

import platform
import re

from bootstrap import StartError
from bootstrap.paths import LOG, WHEELS

# The first that fits counts: pip ends with "No matching distribution" whatever went wrong before.
_CONNECTION = {
    r"CERTIFICATE_VERIFY_FAILED|certificate verify failed|SSLError|SSL (?:verification|error)|TLS CA certificate": (
        "the package server's certificate is not trusted, as on a network that inspects its traffic.",
        "Set PIP_CERT to your school's certificate file, or use another network. Check the computer's date too.",
    ),
    r"ProxyError|connect to (?:the )?proxy|proxy[- ](?:connection|authentication)": (
        "the proxy does not answer, or refuses you.",
        "Correct HTTPS_PROXY or pip's `proxy` setting. If this network has no proxy, remove them.",
    ),
    r"\b40[13] (?:Client )?Error|HTTP error 40[13]": (
        "the package server wants a login, or refuses yours.",
        "Put your name and token in the address that PIP_INDEX_URL or `pip config list` gives.",
    ),
    r"NewConnectionError|NameResolutionError|Timeout(?:Error)?\b|timed out|IncompleteRead|incomplete-download"
    r"|Connection (?:refused|reset|aborted|broken)|Failed to (?:connect|resolve)|Network is unreachable": (
        "the package server cannot be reached.",
        "Connect to the internet. Behind a mirror or a proxy, set PIP_INDEX_URL or HTTPS_PROXY.\n"
        "With no internet at all, ask your instructor for the zip that holds the packages.",
    ),
}
_COMPUTER = {
    r"No space left|Disk quota exceeded|not enough space|WinError 112": (
        "the disk is full.",
        "Free about 1 GB.",
    ),
    r"Long Path|WinError 206|File name too long": (
        "this folder's path is too long.",
        "Move the folder to a short path, such as C:\\labs.",
    ),
    r"Permission denied|Read-only file system|WinError (?:5|32)\]": (
        "a file cannot be replaced, or is in use.",
        "Close JupyterLab, and keep this folder out of OneDrive and other synced or read-only places.",
    ),
    r"ERROR: ResolutionImpossible|conflicting dependencies": (
        "the packages that are asked for need different versions of one package.",
        "Send the log to your instructor, who can correct the course's requirements.txt.",
    ),
    r"Failed (?:to build|building)|subprocess-exited-with-error|metadata-generation-failed": (
        "a package has no ready-made build for Python {python} on this computer.",
        "Run start.py with Python 3.13, after deleting the .venv folder.",
    ),
    r"No matching distribution found for (?P<package>\S+)": (
        "the package server has no {package} for Python {python} on this computer.",
        "If `pip config list` names a mirror, it may be behind or misspelt: try without it.\n"
        "If your Python is very new, delete the .venv folder and run start.py with Python 3.13.",
    ),
}
_OTHER_WHEELS = (
    "The packages in wheels/ were tried first, and are not all that Python {python} on {system} needs.\n"
    "Ask your instructor for this lab's zip for that system."
)


def is_about_connection(output: str) -> bool:
    return any(re.search(pattern, output) for pattern in _CONNECTION)


def failure(output: str) -> StartError:
    last = [line.strip() for line in output.splitlines() if line.strip()][-1:]
    lines, values = ["pip stopped, for a reason that start.py does not know.", *last], {}
    facts = {"python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"}
    for pattern, advice in (
        _COMPUTER | _CONNECTION if _is_local(output) else _CONNECTION | _COMPUTER
    ).items():
        if found := re.search(pattern, output):
            values = facts | found.groupdict()
            lines = [line.format(**values) for line in advice]
            break
    if WHEELS.is_dir() and not _is_local(output):
        lines.append(_OTHER_WHEELS.format(**facts))
    return StartError(
        "\n".join([f"setting up failed: {lines[0]}", *lines[1:], f"Then start again. The log is {LOG}"])
    )


def _is_local(output: str) -> bool:
    """A connection that failed once and was retried is then not the cause."""
    return "due to an OSError: [" in output
