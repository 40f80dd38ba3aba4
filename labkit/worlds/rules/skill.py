"""Answer by the first rule that fits, in the shape asked for."""

from labkit.editions import say
from labkit.files import to_json
from labkit.models.chat import Answer, Chat, calling
from labkit.models.prompts import holds
from labkit.models.shapes import prose, structured
from labkit.server.scene import Scene
from labkit.worlds.rules.reading import Reading, Rule


def follow(chat: Chat, scene: Scene) -> Answer:
    rules = Reading.model_validate(scene.script or {}).rules
    misses = []
    for number, rule in enumerate(rules, 1):
        lacks = [text for text in rule.when if not _has(chat, text)]
        lacks += [rule.tool] if rule.tool and rule.tool not in chat.functions else []
        has = [text for text in rule.unless if _has(chat, text)]
        if not lacks and not has:
            return _answer(chat, rule, rules)
        note = say("rules.lacks" if lacks else "rules.has", scene.lang, texts=lacks or has)
        misses.append((len(lacks) + len(has), number, note))
    note = min(misses)[2] if misses else say("rules.no_rules", scene.lang)
    return prose(chat, say("rules.no_answer", scene.lang), note)


def _has(chat: Chat, text: str) -> bool:
    """A JSON key counts as told when it is in the schema that the answer must fit."""
    return holds(chat, text) or (chat.shape is not None and f'"{text}"' in to_json(chat.shape))


def _answer(chat: Chat, rule: Rule, rules: list[Rule]) -> Answer:
    if rule.tool:
        return Answer(calls=(calling(rule.tool, rule.arguments),))
    if rule.text is not None:
        return prose(chat, rule.text)
    # A lone tool usually stands for structured output, but not one that the rules call.
    if chat.form and not chat.wants_json and any(chat.form.name == other.tool for other in rules):
        return Answer(to_json(rule.json_))
    # A rule may leave out one of the exercise's keys on purpose.
    return structured(chat, rule.json_, fixed=[text for one in rules for text in one.when])
