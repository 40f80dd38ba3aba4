"""Where `labkit serve` leaves its token for the same user's commands. A command line can be read by every user."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir, secure_write

HEADER = "Authorization: Bearer "


def _path(port: int) -> Path:
    return Path(jupyter_runtime_dir(), f"labkit-{port}.txt")


@contextmanager
def published(port: int, token: str) -> Iterator[Path | None]:
    """A private file with the header, as `curl -H @FILE` reads it. None where it cannot be written."""
    path: Path | None = _path(port)
    try:
        _path(port).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with secure_write(str(path)) as file:
            file.write(HEADER + token)
    except (OSError, RuntimeError):
        path = None
    try:
        yield path
    finally:
        with suppress(OSError):
            _path(port).unlink()


def token_at(port: int) -> str | None:
    """The token of this user's `labkit serve` on that port of this machine."""
    try:
        return _path(port).read_text(encoding="ascii").removeprefix(HEADER)
    except (OSError, ValueError):
        return None
