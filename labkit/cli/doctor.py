"""`labkit doctor`."""

import locale
import os
import platform
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import metadata
from pathlib import Path

from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.base.i18n import Lang
from labkit.cli import hosting
from labkit.cli.console import finish, show
from labkit.display.labels import duration, mark
from labkit.models.choose import choose_model
from labkit.models.membership import Membership, membership
from labkit.models.replay import RecordedModel
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.spawn import Spawned
from labkit.runner.targets import served
from labkit.schema import catalog
from labkit.schema.notebook import Cell
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.server import clients
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

PROBE = "probe"
PACKAGES = ("jupyterlab", "ipywidgets", "openai", "httpx", "matplotlib")


def doctor(
    lang: hosting.Language = None, record: hosting.Record = None, replay: hosting.Replay = None
) -> None:
    """Say what works and what doesn't, fit to paste to a teaching assistant."""
    edition = hosting.edition(lang)
    proxies = [
        name
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
        if os.environ.get(name) or os.environ.get(name.lower())
    ]
    show(
        f"Python {platform.python_version()} · {platform.platform()} · {locale.getencoding()} · {sys.executable}"
    )
    if proxies:
        show(i18n.text("cli.doctor_proxy", names=", ".join(proxies)))
    checks: dict[str, Callable[[Lang], str]] = {
        "cli.doctor_packages": _packages,
        "cli.doctor_labs": _labs,
        "cli.doctor_folder": _folder,
        "cli.doctor_kernel": _kernel,
        "cli.doctor_server": _server,
        "cli.doctor_submit": _child,
        "live.doctor_model": partial(_model, record=record, replay=replay),
    }
    if member := membership():
        checks["classroom.doctor"] = partial(_class, member)
    failures = 0
    for key, check in checks.items():
        try:
            show(f"{mark(True)} {i18n.text(key)}: {check(edition)}")
        except Exception as problem:  # whatever is broken, the rest of the list is still wanted
            cause = (
                problem
                if isinstance(problem, LabError)
                else i18n.text("cli.doctor_broken", cause=repr(problem))
            )
            show(f"{mark(False)} {i18n.text(key)}: {cause}")
            failures += 1
    finish(not failures)


def _packages(lang: Lang) -> str:
    return ", ".join(f"{name} {metadata.version(name)}" for name in PACKAGES)


def _labs(lang: Lang) -> str:
    shipped = catalog.shipped()
    if not shipped.labs(lang):
        raise error("cli.no_labs", lang=lang, root=shipped.root)
    return f"{', '.join(shipped.manifest(lab, lang).lab for lab in shipped.labs(lang))} ({lang})"


def _folder(lang: Lang) -> str:
    try:
        tempfile.TemporaryFile(dir=Path.cwd()).close()
    except OSError as problem:
        raise error("files.unwritable", path=Path.cwd(), cause=problem.strerror) from None
    return str(Path.cwd())


def _kernel(lang: Lang) -> str:
    from jupyter_client.kernelspec import KernelSpecManager

    spec = KernelSpecManager().get_kernel_spec("python3")
    python = Path(spec.argv[0])
    if python.is_absolute() and python.parent != Path(sys.executable).parent:
        raise error("cli.doctor_other_kernel", python=python, folder=spec.resource_dir)
    return "python3"


def _environment(lang: Lang) -> Environment:
    return Environment(WorldStates(lang, PROBE, registry=Registry(Path(__file__).with_name(PROBE))))


def _probe(environment: Environment) -> Exchange:
    with served(environment) as target, clients.llm(target.server.url, target.token) as llm:
        llm.models.list()
        return target.send(PROBE, {}, RequestOptions())


def _server(lang: Lang) -> str:
    exchange = _probe(_environment(lang))
    if exchange.status != 200:
        raise error("cli.doctor_no_loopback", cause=exchange.failure or exchange.response)
    return f"{duration(exchange.seconds)} · {i18n.text('views.stand_in', model=exchange.model)}"


def _model(lang: Lang, record: Path | None, replay: Path | None) -> str:
    """A live model gets one real question, which takes it two or three short calls."""
    model = choose_model(None, record, replay, membership())
    if model.stand_in:
        return i18n.text("live.doctor_offline", model=i18n.text("views.stand_in", model=model.name))
    if isinstance(model, RecordedModel):
        if not model.entries:
            raise error("live.doctor_empty", path=model.path)
        return i18n.text("live.doctor_recorded", model=model.name, count=len(model.entries), path=model.path)
    exchange = _probe(replace(_environment(lang), model=model))
    if exchange.status != 200:
        raise LabError(exchange.trouble or exchange.failure or " ".join(exchange.notes()))
    if not exchange.response["tools_used"]:
        raise error("live.doctor_no_tools", model=model.name)
    tokens = sum(call.tokens or 0 for call in exchange.trace or [])
    return i18n.text("live.doctor_live", model=model.name, seconds=duration(exchange.seconds), tokens=tokens)


def _class(member: Membership, lang: Lang) -> str:
    if (welcome := member.welcome) is None:
        raise LabError(member.problem)
    joined = i18n.text("classroom.joined", student=welcome.student, url=member.url)
    left = i18n.text("classroom.left", left=welcome.left, budget=welcome.budget)
    return f"{joined} {left}" if welcome.model else joined


def _child(lang: Lang) -> str:
    with Server() as server, NotebookRun(server, _environment(lang), Spawned) as notebook_run:
        notebook_run.run(Cell(1, "code", "import labkit"))
    if notebook_run.crashes:
        raise error("cli.doctor_broken", cause=notebook_run.crashes[0].crash.error)
    return i18n.text("cli.doctor_fresh")
