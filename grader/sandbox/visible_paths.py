"""What a submission may see of the machine's files: Python, its libraries and labkit."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

GRADER = Path(__file__).parents[1]
LABKIT = GRADER.with_name("labkit")
DEVICES = [Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom")]

# Never a whole prefix: conda keeps other environments in its own, and a venv may be a project's folder.
_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "share", "ssl", "pyvenv.cfg")
_OF_ETC = ("alternatives", "fonts", "ld.so.cache", "localtime", "matplotlibrc", "mime.types", "ssl/certs")


@dataclass(frozen=True)
class VisiblePaths:
    """Of the paths above a file, the nearest one decides."""

    shown: list[Path]  # as Python names them, which may be through links
    hidden: list[Path]

    def layers(self) -> list[tuple[Path, bool]]:
        """Each real path at which the answer changes, outermost first, and whether it is shown."""
        wanted = {path.resolve(): True for path in self.shown} | dict.fromkeys(self.hidden, False)
        layers: dict[Path, bool] = {}
        for path in sorted(wanted):
            around = next((layers[parent] for parent in path.parents if parent in layers), False)
            if wanted[path] != around:
                layers[path] = wanted[path]
        return list(layers.items())

    def pieces(self) -> Iterator[Path]:
        """What is shown, cut up so that no piece holds anything hidden."""
        for path, is_shown in self.layers():
            if is_shown:
                yield from self._around_hidden(path)

    def hides_within(self, folder: Path) -> bool:
        return any(path.is_relative_to(folder) for path in self.hidden)

    def _around_hidden(self, path: Path) -> Iterator[Path]:
        if not self.hides_within(path):
            yield path
        elif path not in self.hidden:
            for entry in path.iterdir():
                if not entry.is_symlink():
                    yield from self._around_hidden(entry)


def libraries() -> list[Path]:
    """The folders that a notebook imports from."""
    # Not all of sys.path: an editable install puts a whole project there.
    folders = [sysconfig.get_path("stdlib"), *(entry for entry in sys.path if entry.endswith("-packages"))]
    return _existing([*map(Path, folders), LABKIT])


def survey(hide: Iterable[Path]) -> VisiblePaths:
    pythons = (sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix)
    prefixes = [Path(prefix) for prefix in ("/", "/usr", "/usr/local", *pythons)]
    shown = [prefix / name for prefix in prefixes for name in _OF_A_PREFIX]
    shown += [Path("/etc", name) for name in _OF_ETC]
    shown += [
        Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(":") if folder[:1] == "/"
    ]
    shown += [Path(sys.executable), *libraries()]
    # Another Python on this machine may have the grader, and so the answers, installed too.
    hidden = [copy for prefix in prefixes for copy in prefix.glob("lib*/python*/*-packages/grader")]
    hidden += [*hide, GRADER, *(folder / "grader" for folder in libraries())]
    if (GRADER.parent / "answers").is_dir():
        hidden.append(GRADER.parent)
        shown.append(GRADER.parent / "cases")
    return VisiblePaths(_existing(shown), [path.resolve() for path in _existing(hidden)])


def _existing(paths: Iterable[Path]) -> list[Path]:
    return [path for path in dict.fromkeys(paths) if os.access(path, os.F_OK)]
