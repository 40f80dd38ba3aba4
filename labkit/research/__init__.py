"""Lab 6: have the kit serve your LangGraph graph, and talk to it from a notebook."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from labkit.base.errors import LabError
from labkit.lab import Lab, options_for, session_of
from labkit.programs import session
from labkit.research.turn import Turn
from labkit.runner.load import given_body
from labkit.schema.results import Exchange
from labkit.worlds.research import i18n
from labkit.worlds.research.bodies import MAX_PAGE
from labkit.worlds.research.commands import HOST
from labkit.worlds.research.threads import GRAPH_ID, Status

if TYPE_CHECKING:
    import ipywidgets

__all__ = ["Thread", "graph", "restart", "threads"]

F = TypeVar("F", bound=Callable[..., Any])
Faults = Mapping[str, str] | None


def graph(lab: Lab) -> Callable[[F], F]:
    """Serve what the decorated `build(checkpointer)` compiles, as the assistant "agent"."""
    from labkit.research.host import Host

    local = session_of(_require(lab)).local

    def register(build: F) -> F:
        host = session.webhooks.functions.get(HOST)
        if isinstance(host, Host):
            host.build = build  # the threads so far stay
        else:
            lab.webhook(HOST)(Host(build, lambda: local.environment.notebook if local else None))
        return build

    return register


def restart(lab: Lab) -> Exchange:
    """Act out a restart of the server: drop the graph, and call `build` again on the same checkpoint file."""
    return _send(_require(lab), f"/assistants/{GRAPH_ID}/restart", {})


def threads(lab: Lab, status: Status | None = None) -> list[dict[str, Any]]:
    """This notebook's threads, also from before a restart. The one that changed last comes first."""
    return _search(_require(lab), ["thread_id", "status", "updated_at", "request"], status=status)


class Thread:
    """One conversation with your graph: a new one, or with an `id` one that `threads` lists.

    `faults` and `pace` are as in `lab.call`.
    """

    def __init__(self, lab: Lab, id: str | None = None) -> None:
        self._lab = _require(lab)
        self.id: str = _answer(_send(lab, "/threads", {}))["thread_id"] if id is None else str(id)
        if id is not None and not _search(lab, ["thread_id"], ids=[self.id]):
            raise LabError(i18n.text("research.not_kept", id=self.id[:80]))

    def send(self, message: str, *, faults: Faults = None, pace: bool | None = None) -> Turn:
        """Start a run with a message from the user."""
        return self._run({"input": {"messages": [{"type": "human", "content": message}]}}, faults, pace)

    def resume(self, answer: Any, *, faults: Faults = None, pace: bool | None = None) -> Turn:
        """Go on from an interrupt, which returns `answer`."""
        return self._run({"command": {"resume": answer}}, faults, pace)

    def retry(self, *, faults: Faults = None, pace: bool | None = None) -> Turn:
        """Go on from the last checkpoint, after a run that failed."""
        return self._run({}, faults, pace)

    def state(self) -> Turn:
        """Where the thread stands. Runs nothing."""
        read = _send(self._lab, f"/threads/{self.id}/state", None)
        return Turn.of(read, read)

    def review(self) -> "ipywidgets.Widget | None":
        """Controls to tick sections, add remarks, resume and send messages. The cell never waits for them."""
        if session_of(self._lab).is_being_graded:
            return None
        from labkit.research.review import Review

        lab = self._lab
        return Review(
            self,
            listed=lambda: _search(lab, ["thread_id", "status", "updated_at", "request", "metadata"]),
            reopen=lambda id: Thread(lab, id),
            annotate=lambda id, metadata: _answer(
                _send(lab, f"/threads/{id}", {"metadata": metadata}, method="PATCH")
            ),
        )

    def _run(self, body: dict[str, Any], faults: Faults, pace: bool | None) -> Turn:
        path = f"/threads/{self.id}/runs/wait"
        ran = _send(self._lab, path, {"assistant_id": GRAPH_ID, **body}, faults, pace)
        return Turn.of(ran, self.state())

    def __repr__(self) -> str:
        return f"Thread({self.id!r})"


def _search(lab: Lab, select: list[str], **wanted: Any) -> list[dict[str, Any]]:
    body = {"select": select, "limit": MAX_PAGE, **wanted}
    return list(_answer(_send(lab, "/threads/search", body)))


def _answer(exchange: Exchange) -> Any:
    if exchange.status != 200:
        raise LabError(exchange.failure or exchange.response["error"])
    return exchange.response


def _send(
    lab: Lab, path: str, body: Any, faults: Faults = None, pace: bool | None = None, method: str = "POST"
) -> Exchange:
    target, method = session_of(lab).target, "GET" if body is None else method
    return target.send(GRAPH_ID, given_body(body), options_for(lab, faults, pace), path=path, method=method)


def _require(lab: Lab) -> Lab:
    if not isinstance(lab, Lab):
        raise LabError(i18n.text("research.not_a_lab"))
    return lab
