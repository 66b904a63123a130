"""A server's refusals, as exceptions."""

import json
from collections.abc import Mapping
from typing import Any

_ILLEGAL_ACTIONS = {"illegal_move", "game_over", "nothing_to_undo"}


class ServerError(Exception):
    """A server refused a request. The message is the server's, and `code` is meant for programs."""

    def __init__(self, problem: Mapping[str, Any], retry_after: float | None = None) -> None:
        super().__init__(problem, retry_after)
        self.problem = problem
        self.status: int = problem["status"]
        self.code: str | None = problem.get("code")
        """None if the answer was not the server's own, but a proxy's."""
        self.retry_after = retry_after
        """The seconds that the server asked the client to wait, if it did."""

    def __str__(self) -> str:
        return str(self.problem["detail"])


class InvalidRequest(ServerError, ValueError):
    """Bad input or an illegal move, for which an engine in process raises ValueError too."""


def error_of(problem: Mapping[str, Any], retry_after: float | None = None) -> ServerError:
    is_invalid = problem["status"] in (400, 413, 422) or problem.get("code") in _ILLEGAL_ACTIONS
    return (InvalidRequest if is_invalid else ServerError)(problem, retry_after)


def refusal(status: int, body: bytes | bytearray, retry_after: str | None) -> ServerError:
    try:
        problem = json.loads(body)
    except ValueError:
        problem = None
    if not isinstance(problem, dict) or "detail" not in problem:
        problem = {
            "detail": f"the answer has HTTP status {status}, and is not a Tilewright server's"
        }
    seconds = float(retry_after) if retry_after and retry_after.isdecimal() else None
    return error_of({**problem, "status": status}, seconds)
