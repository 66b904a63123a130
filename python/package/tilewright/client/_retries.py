"""When to try a request again."""

import random
import time

from ._errors import ServerError

_FIRST_DELAY, _LONGEST_DELAY = 0.05, 4.0

# It has no state, so it neither follows nor disturbs a user's `random.seed`.
_JITTER = random.SystemRandom()


def changed_nothing(error: ServerError) -> bool:
    """Whether the server was only too busy."""
    return error.status == 429 or error.code == "overloaded"


def may_pass(error: ServerError) -> bool:
    """Whether another try may succeed. The first may have had its effect."""
    return error.status in (408, 429, 502, 503, 504)


class Backoff:
    """Waits longer after each failure in a row, for up to `seconds` from the first."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        self._deadline: float | None = None
        self._delay = _FIRST_DELAY

    def wait(self, error: Exception) -> None:
        """Raises the error if there is no time for another try."""
        now = time.monotonic()
        if self._deadline is None:
            self._deadline = now + self._seconds
        asked = error.retry_after if isinstance(error, ServerError) else None
        delay = (asked or 0) + self._delay * _JITTER.uniform(0.5, 1)
        if now + delay > self._deadline:
            raise error
        time.sleep(delay)
        self._delay = min(2 * self._delay, _LONGEST_DELAY)
