"""Any number of queries, through the route that takes a batch."""

from collections.abc import Sequence
from typing import Any

from .._json import convert, decode
from .._types import AnalysisT
from ._errors import error_of
from ._games import Endpoint
from ._retries import changed_nothing

# The server's limits on one request, less room for the punctuation.
_MOST_QUERIES, _MOST_BYTES = 1000, 1_000_000


def best_moves(endpoint: Endpoint[Any, AnalysisT, Any], queries: Sequence[str]) -> list[AnalysisT]:
    """A query that the server had no time for is sent again, so no answer is cut short."""
    answers: dict[int, AnalysisT] = {}
    waiting, backoff = list(range(len(queries))), endpoint.transport.backoff()
    size = most = min(_MOST_QUERIES, max(1, _MOST_BYTES // max(map(len, queries), default=1)))
    while waiting:
        asked, unfinished = waiting[:size], {}
        body = f'{{"queries":[{",".join(queries[index] for index in asked)}]}}'
        answer = endpoint.transport.send("POST", f"{endpoint.name}/best-moves", body)
        for index, result in zip(asked, decode(answer, dict[str, Any])["results"], strict=True):
            if "code" not in result:
                answers[index] = convert(result, endpoint.analysis)
                continue
            unfinished[index] = error = error_of(result)
            error.add_note(f"The position at fault has the index {index}.")
            if not changed_nothing(error):
                raise error
        waiting[:size] = unfinished
        if len(unfinished) < len(asked):
            size = min(2 * size, most)
            backoff.reset()
        else:
            # They were all cut short together, and one alone has all the time.
            size = 1
            backoff.wait(unfinished[asked[0]])
    return [answers[index] for index in range(len(queries))]
