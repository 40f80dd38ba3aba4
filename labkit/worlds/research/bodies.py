"""What the threads and runs routes take."""

from typing import Annotated, Any, Literal, Self, TypeVar
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, model_validator

from labkit.base.errors import LabError
from labkit.base.files import to_json
from labkit.base.validation import Strict, validate
from labkit.world.replies import Refused
from labkit.worlds.research import i18n
from labkit.worlds.research.threads import Status

MAX_INPUT = 100_000  # characters; every checkpoint repeats them
MAX_PAGE = 1000
_TEXT_BLOCKS = ("text", "input_text", "output_text")  # the last two are the Responses API's

M = TypeVar("M", bound=BaseModel)


def text_of(content: Any) -> str:
    """What a message says, whether its content is a string or a list of blocks."""
    blocks = content if isinstance(content, list) else [content]
    return "\n".join(text for block in blocks if (text := _text_in(block)) is not None)


def _text_in(block: Any) -> str | None:
    text = block.get("text") if isinstance(block, dict) and block.get("type") in _TEXT_BLOCKS else block
    return text if isinstance(text, str) else None


class Message(BaseModel):
    """Also given as a string, which is the user's, or as [role, content]. Other keys go to the graph as they are."""

    model_config = ConfigDict(extra="allow")
    type: Literal["human", "user", "ai", "assistant", "system", "developer", "tool"]
    content: str | list[str | dict[str, Any]]
    id: str | None = None
    name: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _any_form(cls, given: Any) -> Any:
        match given:
            case str():
                return {"type": "human", "content": given}
            case [role, content]:
                return {"type": role, "content": content}
            case {"lc": 1, "id": [*_, str(name)], "kwargs": dict(fields)}:  # as LangChain serialises one
                return {"type": name.removesuffix("Message").lower()} | fields
            case {"role": role, **rest}:
                return rest | {"type": role, "content": rest.get("content") or ""}
        return given

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        # The lab's graphs read `content` as a string. Only a picture or the like keeps the blocks.
        if all(_text_in(block) is not None for block in self.content):
            self.content = text_of(self.content)
        if self.type in ("human", "user") and isinstance(self.content, str) and not self.content.strip():
            raise ValueError(i18n.text("research.empty_message"))
        return self


class Input(BaseModel):
    """Any other key goes to the graph as it is."""

    model_config = ConfigDict(extra="allow")
    messages: Annotated[
        list[Message],
        Field(min_length=1),
        BeforeValidator(lambda one: one if isinstance(one, list) else [one]),
    ]


class Tick(BaseModel):
    approved: StrictBool = False


class Review(BaseModel):
    """The answer to a proposal."""

    approved: StrictBool
    remarks: str = ""
    sections: dict[str, Tick] = {}

    def ticked(self) -> list[str]:
        return [key for key, tick in self.sections.items() if tick.approved]


class Command(Strict):
    resume: Any


class NewThread(Strict):
    thread_id: UUID | None = None
    metadata: dict[str, Any] | None = None
    if_exists: Literal["raise", "do_nothing"] = "raise"


class ThreadUpdate(Strict):
    metadata: dict[str, Any]


class ThreadSearch(Strict):
    ids: list[str] | None = None
    metadata: dict[str, Any] = {}
    status: Status | None = None
    limit: int = Field(10, ge=1, le=MAX_PAGE)
    offset: int = Field(0, ge=0)
    select: list[str] | None = None


class NewRun(Strict):
    """An option that would change what the graph does, such as `interrupt_before`, is refused, not ignored."""

    assistant_id: str
    input: Input | None = Field(None, description="With no `command` either, a failed run goes on.")
    command: Command | None = None
    metadata: dict[str, Any] | None = None
    config: dict[str, Any] | None = Field(None, max_length=0)
    multitask_strategy: Literal["reject", "enqueue", "interrupt", "rollback"] = Field(
        "reject", description="A busy thread always rejects."
    )
    on_disconnect: Literal["continue"] = "continue"
    if_not_exists: Literal["reject"] = "reject"
    # Without effect: nothing is streamed, and every step is saved before the next.
    stream_mode: str | list[str] | None = None
    stream_subgraphs: bool = False
    stream_resumable: bool = False
    durability: str | None = None

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if self.command and (self.input or self.command.resume is None):
            raise ValueError(i18n.text("research.input_or_resume"))
        return self

    def graph_input(self) -> dict[str, Any] | None:
        return self.input.model_dump(exclude_none=True) if self.input else None


class Page(BaseModel):
    limit: int = Field(10, ge=1, le=MAX_PAGE)
    offset: int = Field(0, ge=0)
    status: str | None = None


def parsed(model: type[M], value: Any, where: str = "body") -> M:
    if len(to_json(value)) > MAX_INPUT:
        raise Refused(413, i18n.text("research.too_long", limit=MAX_INPUT))
    try:
        return validate(model, value, where)
    except LabError as problem:
        raise Refused(422, str(problem)) from None
