"""Answer by the first rule that fits, in the shape asked for."""

from typing import Any

from labkit.base.files import json_or_text, to_json
from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.schema.rules import Rule, Script
from labkit.standin.prompts import prompt_contains
from labkit.standin.shapes import prose, structured
from labkit.world import Context


def follow(request: ModelRequest, ctx: Context[Any]) -> ModelReply:
    """A case's rules replace the world's for the student's calls. For an agent's they only come first."""
    world, is_agent = ctx.world.definition, ctx.call is not None
    rules = Script.model_validate(ctx.script or {}).rules if world.script is Script else []
    rules = [*rules, *world.default_rules[ctx.lang]] if is_agent or not rules else rules
    made = [(call.name, json_or_text(call.arguments)) for call, _ in request.exchanges()]
    misses = []
    for number, rule in enumerate(rules, 1):
        if (rule.once or is_agent) and (rule.tool, rule.arguments) in made:
            continue
        lacks = [text for text in rule.when if not _has(request, text)]
        lacks += [rule.tool] if rule.tool and not (rule.unoffered or rule.tool in request.functions) else []
        has = [text for text in rule.unless if _has(request, text)]
        if not lacks and not has:
            return _answer(request, rule, rules)
        note = ctx.text("rules.lacks" if lacks else "rules.has", texts=lacks or has)
        # A rule of which the prompt has nothing is for some other job.
        is_unrelated = all(text in lacks for text in rule.when) and bool(rule.when)
        misses.append((is_unrelated, len(lacks) + len(has), number, note))
    if is_agent and made:
        return prose(request, ctx.text("rules.results", results=_results(request)))
    return prose(
        request, ctx.text("rules.no_answer"), min(misses)[-1] if misses else ctx.text("rules.no_rules")
    )


def _results(request: ModelRequest) -> str:
    return "\n".join(result for _, result in request.exchanges())


def _has(request: ModelRequest, text: str) -> bool:
    """A JSON key counts as told when it is in the schema that the answer must fit."""
    return prompt_contains(request, text) or (
        request.output_schema is not None and f'"{text}"' in to_json(request.output_schema)
    )


def _answer(request: ModelRequest, rule: Rule, rules: list[Rule]) -> ModelReply:
    if rule.tool:
        return ModelReply(calls=(calling(rule.tool, rule.arguments),))
    if rule.text is not None:
        return prose(request, f"{rule.text}\n{_results(request)}".strip() if rule.results else rule.text)
    # A lone tool usually stands for structured output, but not one that the rules call.
    if (
        request.output_tool
        and not request.wants_json
        and any(request.output_tool.name == other.tool for other in rules)
    ):
        return ModelReply(to_json(rule.json_))
    # A rule may leave out one of the exercise's keys on purpose.
    return structured(request, rule.json_, fixed=[text for one in rules for text in one.when])
