"""Answer by the first rule that fits, in the shape asked for."""

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.schema.rules import Rule, Script
from labkit.server.context import Scene
from labkit.standin.prompts import prompt_contains
from labkit.standin.shapes import prose, structured


def follow(chat: ModelRequest, scene: Scene) -> ModelReply:
    rules = Script.model_validate(scene.script or {}).rules
    misses = []
    for number, rule in enumerate(rules, 1):
        lacks = [text for text in rule.when if not _has(chat, text)]
        lacks += [rule.tool] if rule.tool and rule.tool not in chat.functions else []
        has = [text for text in rule.unless if _has(chat, text)]
        if not lacks and not has:
            return _answer(chat, rule, rules)
        note = i18n.text("rules.lacks" if lacks else "rules.has", scene.lang, texts=lacks or has)
        misses.append((len(lacks) + len(has), number, note))
    note = min(misses)[2] if misses else i18n.text("rules.no_rules", scene.lang)
    return prose(chat, i18n.text("rules.no_answer", scene.lang), note)


def _has(chat: ModelRequest, text: str) -> bool:
    """A JSON key counts as told when it is in the schema that the answer must fit."""
    return prompt_contains(chat, text) or (
        chat.output_schema is not None and f'"{text}"' in to_json(chat.output_schema)
    )


def _answer(chat: ModelRequest, rule: Rule, rules: list[Rule]) -> ModelReply:
    if rule.tool:
        return ModelReply(calls=(calling(rule.tool, rule.arguments),))
    if rule.text is not None:
        return prose(chat, rule.text)
    # A lone tool usually stands for structured output, but not one that the rules call.
    if (
        chat.output_tool
        and not chat.wants_json
        and any(chat.output_tool.name == other.tool for other in rules)
    ):
        return ModelReply(to_json(rule.json_))
    # A rule may leave out one of the exercise's keys on purpose.
    return structured(chat, rule.json_, fixed=[text for one in rules for text in one.when])
