"""The practice model plans everyday questions, and its workers then find the facts."""

import json
import tomllib
from pathlib import Path

import pytest

from labkit.base.i18n import LANGS
from labkit.schema.model import ModelRequest
from labkit.schema.options import RequestOptions
from labkit.server.environment import Environment
from labkit.world import Context
from labkit.world.states import WorldStates
from labkit.worlds.shop import i18n
from labkit.worlds.shop.plan_skills import plan


def planned(lang):
    """Each question in the file, with what it should give and the workers and instructions that it gave."""
    workers = {i18n.text(f"shop.{kind}", lang): kind for kind in ("order", "policy")}
    prompt = {"role": "system", "content": f"tasks, type, instruction, {', '.join(workers)}"}
    states = WorldStates(lang, "shop")
    with Environment(states).open(RequestOptions(), states) as request:
        ctx = Context(request, states.main)
    for wanted in tomllib.loads(
        Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8")
    ).values():
        for question in wanted[lang]:
            chat = ModelRequest(model="practice", messages=[prompt, {"role": "user", "content": question}])
            tasks = json.loads(plan(chat, ctx).content)["tasks"]
            yield question, wanted, [(workers[task["type"]], task["instruction"]) for task in tasks]


@pytest.mark.parametrize("lang", LANGS)
def test_each_kind_of_question_gets_its_tasks_and_its_facts(lang, open_shop, ask):
    open_shop(lang)
    missed = {}
    for question, wanted, tasks in planned(lang):
        reports = []
        for worker, instruction in tasks:
            reports.append(ask(worker, instruction, context=reports)["answer"])
        found = all(fact in "\n".join(reports) for fact in wanted["facts"][lang])
        if [worker for worker, _ in tasks] != wanted["tasks"] or not found:
            missed[question] = (tasks, reports)
    assert not missed
