"""When a failed call to a provider is made again."""

from collections.abc import Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from labkit.models.failures import BAD_OUTPUT, Failure

# Seconds before each further try, when a busy server does not say how long to wait.
BACKOFF = (1.0, 3.0)
MAX_WAIT = 10.0


def policy(patience: float, is_possible: Callable[[], bool]) -> AsyncRetrying:
    """`patience` is the seconds that all the waits together may take."""
    return AsyncRetrying(
        retry=retry_if_exception(lambda one: isinstance(one, Failure) and one.may_pass and is_possible()),
        wait=_wait,
        stop=lambda state: (
            state.attempt_number > len(BACKOFF)
            or state.upcoming_sleep > min(MAX_WAIT, patience - state.idle_for)
        ),
        reraise=True,
    )


def _wait(state: RetryCallState) -> float:
    failure = state.outcome.exception() if state.outcome else None
    assert isinstance(failure, Failure)
    if failure.wait is not None:
        return max(0, failure.wait)
    return 0 if failure.kind == BAD_OUTPUT else BACKOFF[min(state.attempt_number, len(BACKOFF)) - 1]
