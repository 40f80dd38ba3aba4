"""Lab 9 as a project: this script, a package and a prompt file. A thread runs each step."""

from pathlib import Path

from desk.approvals import Approvals
from desk.clients import Clients
from desk.trip import Trip

from labkit import Lab

lab = Lab("lab09", lang="«en|ko»")
clients = Clients(lab, Path("planner.txt").read_text(encoding="utf-8"))
approvals = Approvals(clients)


@lab.webhook("my-trip")
def trip(body):
    return Trip(body, clients, approvals).answer()


@lab.webhook("my-approval")
def approval(body):
    return approvals.decide(body["approval"], body["user"], body["approve"])
