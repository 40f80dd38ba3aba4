"""A case template becomes a suite: the visible one with the public seed, its hidden twin with a course's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import TemplateError

from grader.authoring.answers import Answers, read_yaml
from grader.authoring.draws import Draws, joined
from labkit.base.errors import LabError
from labkit.base.i18n import Lang
from labkit.base.validation import check_version, located
from labkit.runner.load import parse_suite
from labkit.schema.cases import DEFAULT_WORLD, VERSION, Suite

PUBLIC_SEED = "public"


def instantiate(answers: Answers, path: Path, lang: Lang, seed: str = PUBLIC_SEED) -> dict[str, Any]:
    """The content of a case file."""
    template = read_yaml(path)
    if not isinstance(template, dict) or not isinstance(template.get("cases"), list):
        raise LabError(f"{path}: a template has a list under `cases`. Add one.")
    check_version(template, VERSION, str(path))
    for key in ("pools", "defaults"):
        if not isinstance(template.get(key, {}), dict):
            raise located(str(path), [key], "write `name: value` lines under it, or leave it out.")
    pools = answers.pools(template.get("world", DEFAULT_WORLD)) | template.pop("pools", {})
    defaults = template.pop("defaults", {})
    cases = []
    for at, written in enumerate(template["cases"]):
        if not isinstance(written, dict):
            raise located(str(path), ["cases", at], "a case has keys, such as `- name: ...`. Correct it.")
        case = _merged(defaults, written)
        try:
            # Seeded by name, so that adding a case changes no other.
            label = f"{path.stem}/{Draws({}, 'en', '').fill(case.get('name', at))}"
            draws = Draws(pools, lang, f"{PUBLIC_SEED}/{label}")
            filled = _fill(case, draws)
            if seed != PUBLIC_SEED:
                filled = _fill(case, Draws(pools, lang, f"{seed}/{label}", avoid=draws))
        except (
            TemplateError,
            ValueError,
            TypeError,
            AttributeError,
            LookupError,
            ArithmeticError,
        ) as problem:
            raise located(
                str(path), ["cases", at], f"{str(problem).rstrip('.')}. Correct the template."
            ) from None
        cases.append(filled)
    return {"version": VERSION, **template, "cases": cases}


def suite_from(
    answers: Answers, path: Path, lang: Lang, seed: str = PUBLIC_SEED, folders: Sequence[Path] = ()
) -> Suite:
    return parse_suite(instantiate(answers, path, lang, seed), str(path), folders, answers.registry)


def _fill(case: dict[str, Any], draws: Draws) -> dict[str, Any]:
    draws.define(case.get("let", {}))
    filled: dict[str, Any] = draws.fill({key: value for key, value in case.items() if key != "let"})
    for table, rows in draws.data.items():
        data = filled.setdefault("data", {})
        data[table] = joined(rows, data[table]) if table in data else rows
    return {"name": filled.get("name", ""), **filled}


def _merged(defaults: Any, own: Any) -> Any:
    """`own` over `defaults`, key by key. A null in `own` takes a default away."""
    if not isinstance(defaults, dict) or not isinstance(own, dict):
        return own
    merged = defaults | {key: _merged(defaults.get(key), value) for key, value in own.items()}
    return {key: value for key, value in merged.items() if not (key in defaults and own.get(key, 0) is None)}
