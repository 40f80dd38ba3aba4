"""One model call, from a student to the provider and back."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import aiohttp
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Send

from grader.classroom import meter, upstream
from grader.classroom.budgets import Budgets, Reservation
from grader.classroom.meter import Meter
from grader.classroom.refusal import Refusal
from grader.classroom.shares import Slots
from grader.classroom.stored_items import StoredItems
from grader.classroom.upstream import Declined, Upstream
from grader.classroom.vetting import CHAT, Call, vet
from labkit.base import keys
from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.models.failures import BAD_OUTPUT, BAD_REQUEST

MAX_WAIT = 45.0  # for a slot and for room in the budget: less than the kit waits for an answer
MAX_CALL = 300.0
# Of the provider's headers only these go on. The rest name the account, or set its cookies.
_HEADERS = ("content-type", "retry-after", "retry-after-ms", "x-request-id")
# Failures that are the instructor's to mend, and that the provider words for the account's owner.
_ACCOUNT_FAULTS = ("wrong_key", "no_credit", "forbidden", "proxy_login", "moved")


@dataclass(frozen=True)
class Trouble:
    text: str  # for the instructor
    at: float


@dataclass
class Relay:
    upstream: Upstream
    budgets: Budgets
    slots: Slots
    stored: StoredItems
    longest: int
    lang: Lang
    trouble: Trouble | None = None  # the provider's last failure, until a call succeeds

    async def serve(self, student: str, api: str, sent: bytes, request: Request, send: Send) -> None:
        """Raises `Refusal` while nothing has been sent. A hang-up cancels the call wherever it is."""
        call = vet(api, sent, self.upstream.model, self.longest, partial(self.stored.size, student))
        work = asyncio.create_task(self._relay(student, call, send))
        # With the body read, the only message still to come is that the student has gone.
        hang_up = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, hang_up], return_when=asyncio.FIRST_COMPLETED)
        finally:
            hang_up.cancel()
            if work.cancel():
                await asyncio.wait([work])
        if work.cancelled():
            return
        # The end is sent only now, so that whoever has the whole reply finds it counted.
        if isinstance(last := work.result(), bytes):
            await send({"type": "http.response.body", "body": last})
        else:
            await last(request.scope, request.receive, send)

    async def _relay(self, student: str, call: Call, send: Send) -> Response | bytes:
        reservation = await self._admit(student, call)
        gauge = Meter(call, reservation, self.upstream.key, partial(self.stored.add, student))
        with ExitStack() as held:
            held.callback(self.slots.release, student)
            held.callback(lambda: self.budgets.settle(reservation, *gauge.cost()))

            async def counted(message: Message) -> None:
                if gauge.is_over:  # a client stops at a stream's last event, before the stream ends
                    held.close()
                await send(message)

            return await self._exchange(call, reservation, gauge, counted)

    async def _admit(self, student: str, call: Call) -> Reservation:
        self.budgets.offer(student, call.need)  # whoever has run out need not queue to hear it
        try:
            async with asyncio.timeout(MAX_WAIT):
                await self.slots.acquire(student)
                try:
                    return await self.budgets.reserve(student, call.need)
                except BaseException:
                    self.slots.release(student)
                    raise
        except TimeoutError:
            raise Refusal(429, "busy", wait=5, seconds=MAX_WAIT) from None

    async def _exchange(
        self, call: Call, reservation: Reservation, gauge: Meter, send: Send
    ) -> Response | bytes:
        """Gives the whole response, or the last bytes of a stream that is under way."""
        is_streaming = gauge.is_free = False
        try:
            async with asyncio.timeout(MAX_CALL), self.upstream.ask(call, reservation.answer) as response:
                self.trouble = None
                headers = _passed_on(response.headers)
                if not headers.get("content-type", "").startswith("text/event-stream"):
                    return Response(gauge.whole(await upstream.whole(response)), response.status, headers)
                headers["x-accel-buffering"] = "no"  # or nginx holds the stream back
                raw = [(name.encode(), value.encode()) for name, value in headers.items()]
                await send({"type": "http.response.start", "status": response.status, "headers": raw})
                is_streaming = True
                async for events in meter.events(upstream.chunks(response)):
                    if body := b"".join(map(gauge.event, events)):
                        await send({"type": "http.response.body", "body": body, "more_body": True})
                gauge.is_over = True
                return b""
        except Declined as declined:
            gauge.is_free = True
            return self._declined(declined)
        except aiohttp.ClientError as problem:
            gauge.is_free = isinstance(problem, upstream.UNSENT)
            # Until a stream begins, the provider may have done any part of the work.
            gauge.is_over |= is_streaming
            self._note(self.upstream.provider.trouble("dead", self.lang, type(problem).__name__))
            refusal = Refusal(502, "provider_down")
        except TimeoutError:
            refusal = Refusal(504, "provider_slow", seconds=MAX_CALL)
        except Refusal as too_big:
            refusal = too_big
        return _error_event(call, refusal, self.lang) if is_streaming else refusal.response(self.lang)

    def _declined(self, declined: Declined) -> Response:
        response, failure = declined.response, declined.failure
        if failure.kind not in (BAD_REQUEST, BAD_OUTPUT):
            self._note(self.upstream.provider.explained(failure, self.lang))
        if failure.kind in _ACCOUNT_FAULTS:
            return Refusal(502, "provider_refuses").response(self.lang)
        return Response(meter.without_key(declined.body), response.status, _passed_on(response.headers))

    def _note(self, problem: Exception) -> None:
        self.trouble = Trouble(str(problem), time.time())


def _passed_on(headers: Mapping[str, str]) -> dict[str, str]:
    found = {name: keys.hide(headers[name]) for name in _HEADERS if name in headers}
    return {name: value for name, value in found.items() if value.isascii()}


def _error_event(call: Call, refusal: Refusal, lang: Lang) -> bytes:
    """The status has been sent, so this is what tells a client that the answer is not whole."""
    error = refusal.error(lang)
    if call.api == CHAT:
        return f"data: {to_json({'error': error})}\n\n".encode()
    return f"event: error\ndata: {to_json(error | {'type': 'error', 'error': error})}\n\n".encode()
