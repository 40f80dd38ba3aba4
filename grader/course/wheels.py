"""Download the wheels that a lab needs on another system, for a room with no internet."""

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from labkit.base.errors import LabError

PYTHONS = ("3.11", "3.12", "3.13", "3.14")


@dataclass(frozen=True)
class Platform:
    tags: Sequence[str]  # pip adds a Mac's older versions itself, but not Linux's
    sys_platform: str
    system: str
    machine: str

    def markers(self, python: str) -> dict[str, str]:
        return {
            "os_name": "nt" if self.sys_platform == "win32" else "posix",
            "sys_platform": self.sys_platform,
            "platform_system": self.system,
            "platform_machine": self.machine,
            "python_version": python.rpartition(".")[0],
            "python_full_version": python,
            "implementation_name": "cpython",
            "implementation_version": python,
            "platform_python_implementation": "CPython",
        }


def _linux(machine: str) -> Platform:
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(28, 16, -1)]
    return Platform([*tags, f"manylinux2014_{machine}"], "linux", "Linux", machine)


PLATFORMS = {
    "windows": Platform(["win_amd64"], "win32", "Windows", "AMD64"),
    "macos": Platform(["macosx_13_0_arm64"], "darwin", "Darwin", "arm64"),
    "macos-intel": Platform(["macosx_13_0_x86_64"], "darwin", "Darwin", "x86_64"),
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
}


@dataclass(frozen=True)
class Target:
    """The computers that a zip is for."""

    platform: str
    pythons: Sequence[str] = PYTHONS

    def __post_init__(self) -> None:
        if self.platform not in PLATFORMS:
            raise LabError(f'There is no platform "{self.platform}". Use one of: {", ".join(PLATFORMS)}.')
        for python in self.pythons:
            if python not in PYTHONS:
                raise LabError(
                    f'There are no wheels for Python "{python}". Use one of: {", ".join(PYTHONS)}.'
                )


def wheels_for(
    target: Target, pins: Sequence[Requirement], added: Sequence[Requirement], tell: Callable[[str], None]
) -> Iterator[tuple[str, bytes]]:
    """Each wheel's name and content. `pins` list all that they depend on, and `added` do not."""
    for requirement in added:
        if requirement.url:
            raise LabError(
                f"{requirement.name} comes from an address, which needs the internet. Name a version of it."
            )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for python in sorted(set(target.pythons)):
            tell(f"Downloading the packages for Python {python} on {target.platform}")
            download = _Download(folder, target.platform)
            # Some pins differ between a Python's first release and its last.
            for version in (f"{python}.99", f"{python}.0"):
                download.fetch(pins, version)
            download.fetch_with_dependencies(added, f"{python}.99")
        for path in sorted(folder.glob("*.whl")):
            yield path.name, path.read_bytes()


class _Download:
    """For one version of Python. pip would follow dependencies by this machine's markers, so they are followed here."""

    def __init__(self, folder: Path, platform: str) -> None:
        self._folder, self._name, self._platform = folder, platform, PLATFORMS[platform]
        self._wheels = set(folder.glob("*py3-none-any.whl"))  # an earlier Python's serve this one too

    def _applies(self, requirement: Requirement, python: str, extra: str = "") -> bool:
        markers = self._platform.markers(python) | {"extra": extra}
        return not requirement.marker or requirement.marker.evaluate(markers)

    def _wheel(self, requirement: Requirement) -> Path | None:
        for path in sorted(self._wheels):
            name, version, _, _ = parse_wheel_filename(path.name)
            if name == canonicalize_name(requirement.name) and requirement.specifier.contains(version, True):
                return path
        return None

    def fetch(self, requirements: Sequence[Requirement], python: str) -> None:
        wanted = [one for one in requirements if self._applies(one, python) and not self._wheel(one)]
        if not wanted:
            return
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            command = [
                sys.executable,
                "-m",
                "pip",
                "download",
                "--no-deps",
                "--only-binary=:all:",
                "--no-input",
            ]
            command += [f"--platform={tag}" for tag in self._platform.tags]
            command += ["--python-version", python, "--implementation", "cp", "--dest", scratch]
            command += [f"{one.name}{one.specifier}" for one in wanted]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if done.returncode:
                said = "\n".join(line[:300] for line in done.stderr.strip().splitlines()[-3:])
                raise LabError(
                    f"pip cannot download the packages for Python {python.rpartition('.')[0]} on {self._name}:\n"
                    f"{said}\nCheck the network. If a package has no wheel there, name other Pythons with --python."
                )
            self._wheels |= {path.replace(self._folder / path.name) for path in Path(scratch).glob("*.whl")}

    def fetch_with_dependencies(self, requirements: Sequence[Requirement], python: str) -> None:
        pending, seen = [one for one in requirements if self._applies(one, python)], set()
        while pending:
            requirement = pending.pop()
            requirement = Requirement(
                f"{requirement.name}[{','.join(requirement.extras)}]{requirement.specifier}"
            )
            if requirement in seen:
                continue
            seen.add(requirement)
            self.fetch([requirement], python)
            wheel = self._wheel(requirement)
            assert wheel
            extras = ("", *requirement.extras)
            pending += [
                one for one in _needs(wheel) if any(self._applies(one, python, extra) for extra in extras)
            ]


def _needs(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        (info,) = (path for path in zipfile.Path(archive).iterdir() if path.name.endswith(".dist-info"))
        return list(map(Requirement, metadata.PathDistribution(info).requires or []))
