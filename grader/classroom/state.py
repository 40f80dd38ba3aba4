"""Everything that one class server holds."""

import sqlite3

from starlette.requests import Request

from grader.classroom import tokens
from grader.classroom.budgets import Budgets
from grader.classroom.limits import Limits
from grader.classroom.progress import Progress
from grader.classroom.refusal import Refusal
from grader.classroom.relay import Relay
from grader.classroom.shares import Slots
from grader.classroom.stored_items import StoredItems
from grader.classroom.upstream import Upstream
from grader.course.folder import Course


class Classroom:
    def __init__(
        self, course: Course, db: sqlite3.Connection, upstream: Upstream | None, limits: Limits
    ) -> None:
        self.course, self.db, self.limits = course, db, limits
        self.budgets = Budgets(db, limits.budget, limits.class_budget)
        self.progress = Progress(db)
        self.relay: Relay | None = None
        if upstream:
            slots, stored = Slots(limits.concurrency), StoredItems(db)
            self.relay = Relay(upstream, self.budgets, slots, stored, limits.max_tokens, course.lang)

    def student(self, request: Request) -> str:
        """Whose request this is. The token alone says so, and is looked up each time."""
        holder = tokens.holder(self.db, bearer(request))
        if holder is None or not holder.is_valid:
            raise Refusal(401, "replaced_token" if holder else "unknown_token")
        return holder.student


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
