"""Give a stand-in's answer the shape that the request asked for.

A schema or a JSON example fixes the shape. Prose does not: the answer then has each shape that a real model
might give, and `ShapeSearch` finds the one that the student's code reads.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from labkit.base.files import json_or_text, to_json
from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.standin.examples import examples, parts
from labkit.standin.prompts import data_in, flat, missing_names
from labkit.standin.schemas import choices, fit, text_fields

_TEXT_KEYS = ("answer", "reply")
_QUOTED = 16  # an example that shares this many characters with the answer is data
_PLACEHOLDER = re.compile(r"""["']?(?:.*(?:\.\.\.|…)|<.*>|str|string)["']?""")
_ABOUT_JSON = re.compile(r"[^.\n]{0,200}json[^.\n]{0,300}[.\n]*[^.\n]{0,200}", re.IGNORECASE)
_NAME = re.compile(r"""[A-Za-z_][A-Za-z0-9_]*|(?<=["'`])\w+(?=["'`])""")
_EMPTY_TAG = re.compile(r"<(\w+)>[^<>]{0,20}</\1>")


@dataclass(frozen=True)
class OpenReply(ModelReply):
    """One answer in several shapes. The offline model picks one."""

    name: str = ""
    options: Mapping[str, ModelReply] = field(default_factory=dict)
    first_is_shown: bool = False  # an example in the prompt has the first shape, so that one is no guess


def either(name: str, options: Mapping[str, ModelReply], *, first_is_shown: bool = False) -> ModelReply:
    """The shapes that a prompt leaves open, the likeliest first. Calls with one `name` get the same shape."""
    first, *others = options.values()
    if not others:
        return first
    return OpenReply(
        first.content, first.calls, note=first.note, name=name, options=options, first_is_shown=first_is_shown
    )


def structured(
    request: ModelRequest, value: Any, note: str | None = None, fixed: Collection[str] = ()
) -> ModelReply:
    """`value` as JSON text, or as the arguments of the tool that stands for structured output.

    Keys that an example adds to the value's own get the example's values, unless they are `fixed`.
    """
    if request.output_schema or not isinstance(value, dict):
        return _exactly(request, value, note)
    placed = (_placed(value, example, fixed) for example in _examples(request, to_json(value)))
    shown = [one for one in placed if one is not None and (isinstance(one, dict) or not request.wants_json)]
    shapes = list(shown)
    # An example of a list may show only the value of the key that the prose asks for.
    if not any(isinstance(one, dict) for one in shown):
        items = _only_list(value)
        if items is None or request.wants_json:
            shapes.append(value)
        else:
            items = shown[0] if shown else items
            shapes += [items] if missing_names(request.text, value) else [dict.fromkeys(value, items), items]
    options: dict[str, ModelReply] = {}
    for shape in shapes:
        options.setdefault(_label(shape), _exactly(request, shape, note))
    return either(_name(options), options, first_is_shown=bool(shown))


def prose(request: ModelRequest, text: str, note: str | None = None, key: str = "reply") -> ModelReply:
    """`text` as it is, or inside the JSON that the request asks for. `key` is the contract's name for it."""
    if request.output_schema and (request.wants_json or request.tool_choice not in (None, "auto")):
        fitted = fit(_in_fields(text, text_fields(request.output_schema), key), request.output_schema)
        flagged = {
            label: _exactly(request, one, note)
            for label, one in _flagged(fitted, request.output_schema).items()
        }
        return either(_name(flagged), flagged, first_is_shown=True)
    told = "\n".join(_instructions(request))
    about_json = " ".join(_ABOUT_JSON.findall(told)) if "json" in told.lower() else ""
    shown: dict[str, str] = {}
    possible = {"object": to_json({key: text})} if about_json else {}
    for example in _examples(request, text):
        filled = _holding(text, example, key) if isinstance(example, dict) else None
        if filled and (about_json or _is_template(example, key)):
            for label, one in _flagged(filled).items():
                (shown if _is_template(example, key) else possible).setdefault(label, to_json(one))
    if about_json:
        # Prose may have named any key, and code that looks one up minds no others.
        possible["any key"] = to_json(dict.fromkeys([key, *_NAME.findall(about_json)], text))
    # An example may be of the input, so plain text stays possible.
    contents = shown | ({} if request.wants_json else {"prose": text}) | possible or {
        "": to_json({key: text})
    }
    if not request.wants_json and (tags := _empty_tags(told)):
        contents["tags"] = "\n".join(f"<{tag}>{text}</{tag}>" for tag in tags)
    options = {label: ModelReply(content, note=note) for label, content in contents.items()}
    if (
        request.output_tool
        and not request.wants_json
        and not request.exchanges()
        and (fields := text_fields(request.output_schema))
    ):
        called = {"tool": _exactly(request, _in_fields(text, fields, key), note)}
        options = called | options if {key, *_TEXT_KEYS} & set(fields) else options | called
    return either(_name(options), options, first_is_shown=bool(shown) or not about_json)


def _exactly(request: ModelRequest, value: Any, note: str | None) -> ModelReply:
    value = fit(value, request.output_schema)
    if request.output_tool and not request.wants_json:
        return ModelReply(calls=(calling(request.output_tool.name, value),), note=note)
    return ModelReply(to_json(value), note=note)


def _instructions(request: ModelRequest) -> Iterator[str]:
    for message in request.messages:
        is_data = message.role == "user" and not isinstance(data_in(message.text), str)
        if message.role in ("system", "developer", "user") and not is_data:
            yield message.text


def _examples(request: ModelRequest, answer: str) -> Iterator[Any]:
    """The prompt's JSON, but for the data that the answer is made from."""
    for text in _instructions(request):
        for example in examples(text):
            leaves = [flat(part.strip("\"'")) for part in parts(example) if isinstance(part, str)]
            openings = [leaf[:_QUOTED] for leaf in leaves if len(leaf) >= _QUOTED]
            if not openings or not any(map(flat(answer).__contains__, openings)):
                yield example


def _placed(value: dict[str, Any], example: Any, fixed: Collection[str]) -> Any:
    """The example with `value` in the place that has its keys; None if it has no such place."""
    items = _only_list(value)
    if isinstance(example, list):
        keys = {key for item in items or [] if isinstance(item, dict) for key in item}
        fits = example and isinstance(example[0], dict) and (len(keys & example[0].keys()) > 1 or not items)
        return _extended(items, example, fixed) if fits and items is not None else None
    if not isinstance(example, dict):
        return None
    if example.keys() >= value.keys():
        return _extended(value, example, fixed)
    for key, part in example.items():
        if (placed := _placed(value, part, fixed)) is not None:
            return _extended({key: placed}, example | {key: ""}, fixed)
    return None


def _extended(value: Any, example: Any, fixed: Collection[str] = ()) -> Any:
    if isinstance(value, list) and isinstance(example, list) and example:
        return [_extended(item, example[0], fixed) for item in value]
    if isinstance(value, dict) and isinstance(example, dict) and value.keys() & example.keys():
        added = {key: _sample(part) for key, part in example.items() if key not in value and key not in fixed}
        return {key: _extended(part, example.get(key), fixed) for key, part in value.items()} | added
    return value


def _sample(example: Any) -> Any:
    if isinstance(example, dict):
        return {key: _sample(part) for key, part in example.items()}
    if isinstance(example, list):
        return []
    if _PLACEHOLDER.fullmatch(example):
        return ""
    return json_or_text(example.lower() if example in ("True", "False") else example.strip("'"))


def _holding(text: str, example: dict[str, Any], key: str) -> dict[str, Any] | None:
    """The example with `text` in it, if it has room for a text."""
    if fields := [name for name, part in example.items() if isinstance(_sample(part), str)]:
        return dict(_extended(_in_fields(text, fields, key), example))
    for name, part in example.items():
        if isinstance(part, dict) and (inner := _holding(text, part, key)):
            return dict(_extended({name: inner}, example))
    return None


def _flagged(value: Any, schema: Any = None) -> dict[str, Any]:
    """`value`, then the same with each flag changed: only prose says what `"done": true` is to mean."""
    found = {_label(value): value}
    for name, part in value.items() if isinstance(value, dict) else ():
        others = [not part] if isinstance(part, bool) else choices(schema, name)
        found |= {f"{name}={other}": value | {name: other} for other in others if other != part}
    return found


def _in_fields(text: str, fields: list[str], key: str) -> dict[str, str]:
    """Under the usual name; failing that in every field, since any of them may be the one that is read."""
    usual = [name for name in (key, *_TEXT_KEYS) if name in fields]
    return dict.fromkeys(usual[:1] or fields or [key], text)


def _is_template(example: dict[str, Any], key: str) -> bool:
    leaves = (part for part in parts(example) if isinstance(part, str))
    return bool({key, *_TEXT_KEYS} & example.keys()) or any(map(_PLACEHOLDER.fullmatch, leaves))


def _empty_tags(told: str) -> list[str]:
    """Tags such as <answer>...</answer>. Those around the prompt's own material ask for nothing."""
    return list(dict.fromkeys(_EMPTY_TAG.findall(told)))


def _only_list(value: dict[str, Any]) -> list[Any] | None:
    first = next(iter(value.values()), None)
    return first if len(value) == 1 and isinstance(first, list) else None


def _label(shape: Any) -> str:
    return "{" + ", ".join(shape) + "}" if isinstance(shape, dict) else "list"


def _name(options: Mapping[str, ModelReply]) -> str:
    return " or ".join(options)
