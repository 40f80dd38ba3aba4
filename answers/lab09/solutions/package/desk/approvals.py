"""The bookings that wait for a manager."""

import threading
import uuid


class Approvals:
    def __init__(self, clients):
        self.clients, self.waiting, self.lock = clients, {}, threading.Lock()

    def hold(self, manager, user, offer):
        approval = str(uuid.uuid4())
        self.waiting[approval] = (manager, user, offer)
        return {"status": "waiting", "approval": approval}

    def decide(self, approval, decider, is_approved):
        with self.lock:
            if approval not in self.waiting:
                return {"error": "no such approval"}, 404
            if decider != self.waiting[approval][0]:
                return {"error": "not this traveller's manager"}, 403
            _, user, offer = self.waiting.pop(approval)
        result = self.clients.book(user, offer) if is_approved else {"status": "declined"}
        return {"status": result["status"], "reference": result.get("reference")}
