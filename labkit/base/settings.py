"""The settings, from the environment or a .env file. Nothing is ever put into `os.environ`."""

import copy
import io
import ipaddress
import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

import httpx
from dotenv.parser import parse_stream

from labkit.base import files, i18n, keys
from labkit.base.errors import error
from labkit.base.i18n import Lang

NAMES = (
    "LABKIT_CLASS",
    "LABKIT_MODEL",
    "LABKIT_RECORD",
    "LABKIT_REPLAY",
    "LABKIT_TIMEOUT",
    "LABKIT_REQUEST_CALLS",
    "LABKIT_REQUEST_TOKENS",
    "LABKIT_PROCESS_CALLS",
    "LABKIT_PROCESS_TOKENS",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
)
# Each key, the setting that names its server, and the server that is meant where that setting is left out.
Servers = Mapping[str, tuple[str, str]]
SERVERS: Servers = {"OPENAI_API_KEY": ("OPENAI_BASE_URL", "https://api.openai.com/v1")}
# A key is kept out of all output, also before the world that uses it is loaded.
_ANY_KEY = "_API_KEY"
# Notepad adds .txt, and Windows then hides it.
FILE_NAMES = (".env", ".env.txt")

# A word processor's quotes, and backslashes, which would turn "C:\new" into two lines.
_RETYPED = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\\": "/"})
_SHELL_PREFIX = re.compile(r"^[ \t]*(?:set[ \t]+|\$env:)", re.IGNORECASE | re.MULTILINE)


class Settings:
    """The environment wins over the file. An empty value counts as not set.

    A key belongs to the server that is set in the same place. For any other server it counts as not set.
    """

    def __init__(self, file: Path | None = None, servers: Servers | None = None) -> None:
        """`servers` are a world's, beside the model's."""
        self._file = file
        self._servers = {**SERVERS, **(servers or {})}
        names = (*NAMES, *self._servers, *(address for address, _ in self._servers.values()))
        self._environment = _cleaned(os.environ, names)
        self._places = (self._environment, _cleaned(_read(file, names), names) if file else {})
        for place in self._places:
            for name, value in place.items():
                if name in self._servers or name.endswith(_ANY_KEY):
                    keys.remember(value)
            keys.remember(place.get("LABKIT_CLASS", "").partition("#")[2])

    def with_server(self, address: str, key: str) -> "Settings":
        """The same settings, for another model server."""
        other = copy.copy(self)
        other._places = (
            self._places[0] | {"OPENAI_BASE_URL": address, "OPENAI_API_KEY": key},
            self._places[1],
        )
        return other

    def get(self, name: str) -> str | None:
        return self._place_of(name).get(name)

    def server(self, key: str) -> str:
        """The address that the setting `key` is for."""
        name, default = self._servers[key]
        return self.get(name) or default

    def source(self, name: str) -> str:
        """Where a value came from: an old variable that shadows the file is hard to find otherwise."""
        return str(self._file) if self._is_from_file(name) else i18n.text("live.environment")

    def withheld(self, key: str, lang: Lang | None = None) -> str | None:
        """If a key is set, but for another server alone, what to do about it."""
        if self.get(key) or not any(key in place for place in self._places):
            return None
        name = self._servers[key][0]
        return i18n.text("live.key_withheld", lang, key=key, name=name, source=self.source(name))

    def path(self, name: str) -> Path | None:
        """A path in the file is relative to the file, so it means the same from either folder."""
        if not (value := self.get(name)):
            return None
        folder = self._file.parent if self._file and self._is_from_file(name) else Path()
        return folder / os.path.expanduser(value)  # noqa: PTH111  (pathlib raises on an unknown ~user)

    def number(self, name: str, default: float, most: float = 1e12) -> float:
        try:
            number = float((self.get(name) or str(default)).replace(",", ""))
        except ValueError:
            number = math.nan
        if not 0 < number <= most:
            raise error("live.bad_number", name=name, source=self.source(name), most=most, default=default)
        return number

    def _is_from_file(self, name: str) -> bool:
        return self._place_of(name) is self._places[1]

    def _place_of(self, name: str) -> dict[str, str]:
        places = [place for place in self._places if name in place]
        if name in self._servers:
            wanted = _canonical(self.server(name))
            places = [place for place in places if _canonical(place.get(*self._servers[name])) == wanted]
        return places[0] if places else {}


def _canonical(address: str) -> str:
    """With its path, since one host may stand in front of several providers."""
    with suppress(httpx.InvalidURL):
        address = str(httpx.URL(address))
    return address.rstrip("/").removesuffix("/chat/completions")


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def read_settings(servers: Servers | None = None) -> Settings:
    """With the nearest file alone, so that one file's key never goes to another file's server."""
    here = Path.cwd()
    places = (folder / name for folder in (here, here.parent) for name in FILE_NAMES)
    # A folder named .env is somebody's virtual environment.
    return Settings(next(filter(os.path.isfile, places), None), servers)


def _cleaned(values: Mapping[str, str], names: tuple[str, ...]) -> dict[str, str]:
    # cmd.exe keeps the quotes of `set NAME="value"`.
    found = {
        name: value.strip().strip("\"'").strip()
        for name, value in values.items()
        if name in names or name.endswith(_ANY_KEY)
    }
    return {name: value for name, value in found.items() if value}


def _read(file: Path, names: tuple[str, ...]) -> dict[str, str]:
    text = _SHELL_PREFIX.sub("", files.read_text(file, files.MB).translate(_RETYPED))
    values = {}
    for line in parse_stream(io.StringIO(text)):
        name, typed = (line.key or "").upper(), line.original.string
        number = line.original.line + typed[: len(typed) - len(typed.lstrip())].count("\n")
        # Another program's lines are none of our business. Ours are never quoted back: they may hold a key.
        if (line.error or line.value is None) and typed.strip().upper().startswith(names):
            raise error("live.bad_line", path=file, line=number)
        if "#sk-class-" in typed and name != "LABKIT_CLASS" and (name or line.error):
            raise error("classroom.unnamed_line", path=file, line=number)
        if name.startswith("LABKIT_") and name not in NAMES:
            nearest = get_close_matches(name, NAMES, n=1, cutoff=0)[0]
            raise error("live.unknown_setting", path=file, line=number, name=nearest)
        values[name] = line.value or ""
    return values
