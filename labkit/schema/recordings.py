"""A recording on disk: JSON Lines, a heading and then one line for each model call, added as it ends."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from labkit.base import files, keys
from labkit.base.errors import error
from labkit.base.validation import check_version, validate
from labkit.schema.model import ModelReply, ModelRequest

VERSION = 1
MAX_SIZE = 50 * files.MB

Seconds = Annotated[float, Field(ge=0, le=3600)]


class Heading(BaseModel):
    format: Literal["labkit-recording"] = "labkit-recording"
    version: int = VERSION
    model: str


class Entry(BaseModel):
    sitting: str  # one opening of the file
    take: str  # one request to a webhook or an agent
    occasion: str  # a digest of that request and its faults
    request: ModelRequest
    seconds: Seconds
    pieces: list[tuple[Seconds, dict[str, str]]] = []  # streamed text, with the time of each piece
    answer: ModelReply | None = None
    refusal: tuple[int, str] | None = None  # the server found fault with the request
    refusal_fields: dict[str, Any] = {}  # what its error held besides the message
    # With neither an answer nor a refusal, the service failed, and the take never reached its end.


def load(path: Path) -> tuple[Heading, list[Entry]]:
    heading, *rest = _records(path)
    entries = [validate(Entry, record, f"{path}:{number}") for number, record in enumerate(rest, 2)]
    return validate(Heading, heading, str(path)), entries


def _records(path: Path) -> Iterator[Any]:
    data = files.read_bytes(path, MAX_SIZE)
    # Leniently, because a crash can cut the last line inside a character.
    lines = data.decode(files.encoding_of(data), "replace").strip().split("\n")
    heading = files.json_or_text(lines[0])
    if not isinstance(heading, dict) or heading.get("format") != "labkit-recording":
        raise error("live.not_recording", path=path)
    check_version(heading, VERSION, str(path))
    yield heading
    for number, line in enumerate(lines[1:], 2):
        record = files.json_or_text(line)
        if isinstance(record, dict):
            yield record
        elif line.strip() and number < len(lines):
            raise error("live.damaged", path=path, line=number)


def begin(path: Path, model: str) -> None:
    """Make the file ready for more lines. What it holds is kept, but for a line that a crash cut short."""
    records = [Heading(model=model).model_dump()]
    if os.path.exists(path) and files.read_bytes(path, MAX_SIZE):  # noqa: PTH110  (pathlib may raise)
        records = list(_records(path))
        if records[0].get("model") != model:
            raise error("live.other_model", path=path, recorded=records[0].get("model"), model=model)
    files.write(path, "".join(map(_line, records)))


def append(path: Path, entry: Entry) -> None:
    record = entry.model_dump(mode="json", exclude={"request"}, exclude_defaults=True)
    data = _line(record | {"request": entry.request.wire()}).encode("utf-8", "replace")
    try:
        # Never created here: a file that was deleted meanwhile would come back without its heading.
        with path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) + len(data) > MAX_SIZE:
                raise error("live.recording_full", path=path, limit=MAX_SIZE // files.MB)
            file.write(data)
    except OSError as problem:
        raise error("files.unwritable", path=path, cause=problem.strerror) from None


def _line(record: Any) -> str:
    return json.dumps(keys.hide(record), ensure_ascii=False) + "\n"
