"""The one retry policy. Each connector turns its SDK's own retries off and calls through this."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import tenacity

from connectors.source import SourceError

T = TypeVar("T")


class Transient(Exception):  # noqa: N818 - it reads as an adjective at the call site
    """A call may work if it is made again: a 429, a 5xx, a time-out or a dropped connection."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class GaveUpError(SourceError):
    """A call kept failing. A connector may catch this to fail one item rather than the source."""


def retry_after(header: str | None) -> float | None:
    """The seconds that a `Retry-After` header asks for, in either of its forms."""
    if not header:
        return None
    try:
        return max(0.0, float(header))
    except ValueError:
        pass
    try:
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


@dataclass(frozen=True)
class RetryPolicy:
    timeout: float = 60
    attempts: int = 6
    ceiling: float = 900
    """The longest single wait. When a server asks for more, the work is left for the next run."""
    sleep: Callable[[float], None] = time.sleep

    def call(self, attempt: Callable[[], T]) -> T:
        """Call `attempt` until it stops raising `Transient`."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Transient),
            wait=_wait,
            stop=tenacity.stop_after_attempt(self.attempts) | _StopPast(self.ceiling),
            sleep=self.sleep,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except Transient as error:
            asked = error.retry_after or 0
            detail = f"asked to wait {asked:.0f} s" if asked > self.ceiling else f"tried {self.attempts} times"
            raise GaveUpError(f"{error} ({detail})") from None


_back_off = tenacity.wait_exponential_jitter(max=60)


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, Transient) and error.retry_after is not None:
        return error.retry_after
    return _back_off(state)


@dataclass(frozen=True)
class _StopPast(tenacity.stop.stop_base):
    ceiling: float

    def __call__(self, retry_state: tenacity.RetryCallState) -> bool:
        return retry_state.upcoming_sleep > self.ceiling
