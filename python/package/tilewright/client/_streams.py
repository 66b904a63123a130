"""WebSocket streams, which reconnect."""

import json
import logging
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import Any

from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.sync.client import reconnect

from ._errors import error_of, refusal
from ._retries import may_pass
from ._transport import Transport

# The server sends a heartbeat every 15 s.
_LONGEST_SILENCE = 45.0
_GAME_DELETED = 4404
# A race's snapshot has up to 250 games.
_LARGEST_FRAME = 16 << 20

# At the level of debugging, the library would log the headers, and so the token.
_LOGGER = logging.getLogger("tilewright.streams")
_LOGGER.setLevel(logging.INFO)


class _Socket(reconnect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Follows none, since the API key would go with it."""
        return exc


def frames(
    transport: Transport, path: str, query: Mapping[str, object], token: str | None = None
) -> Generator[dict[str, Any], None, None]:
    """Every frame, for ever. Each connection starts with a snapshot, which makes up for any gap."""
    address, backoff = transport.address(path, query), transport.backoff()
    url = str(address.copy_with(scheme="wss" if address.scheme == "https" else "ws"))
    while True:
        connection = _Socket(
            url,
            additional_headers=transport.headers(token),
            open_timeout=transport.timeout,
            close_timeout=1,
            max_size=_LARGEST_FRAME,
            logger=_LOGGER,
        )
        try:
            with connection as socket:
                transport.has_answered = True
                while True:
                    frame = json.loads(socket.recv(_LONGEST_SILENCE))
                    backoff.reset()
                    yield frame
        except InvalidStatus as cause:
            answer = cause.response
            error = refusal(answer.status_code, answer.body, answer.headers.get("Retry-After"))
            if not may_pass(error):
                raise error from None
            backoff.wait(error)
        except (ConnectionClosed, InvalidHandshake, OSError) as cause:
            close = cause.rcvd if isinstance(cause, ConnectionClosed) else None
            if close and close.code == _GAME_DELETED:
                problem = {"status": 404, "code": "not_found", "detail": close.reason}
                raise error_of(problem) from None
            if not transport.has_answered:
                raise transport.unreachable(cause) from cause
            backoff.wait(transport.unreachable(cause))


def game_states(
    transport: Transport, path: str, query: Mapping[str, object], token: str | None = None
) -> Generator[dict[str, Any], None, None]:
    """Each state once, though an `over` frame or a new connection's snapshot repeats the latest."""
    latest = None
    with closing(frames(transport, path, query, token)) as stream:
        for frame in stream:
            if (game := frame.get("game")) and (game["id"], game["seq"]) != latest:
                latest = game["id"], game["seq"]
                yield game
