"""What the routes ask of the process that holds the graph."""

from typing import Any, Literal

from pydantic import Field

from labkit.base.validation import Strict

HOST = "research-graph"  # the name under which a notebook offers its graph to the kit
FILE_SUFFIX = ".threads.sqlite"


class GraphCommand(Strict):
    op: Literal["run", "state", "restart"]
    world: str = Field(pattern=r"^[0-9a-f]{16}$")
    is_case: bool
    # A name alone: the file lies in the notebook's folder. None: a temporary one.
    file: str | None = Field(None, pattern=r"^[^/\\]+\.threads\.sqlite$")
    thread_id: str = ""
    input: dict[str, Any] | None = None
    resume: Any = None
