"""A game that a server hosts."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, Unpack

from .. import blocks, twenty48
from .._game import Playable
from .._json import convert, decode, encode
from .._types import AnalysisT, MoveT, Search, StateT
from ._errors import ServerError
from ._streams import game_states
from ._transport import Transport, segment

PositionT = TypeVar("PositionT")


@dataclass(frozen=True)
class Endpoint(Generic[StateT, AnalysisT, PositionT]):
    """One game's routes on a server, and the types of their answers."""

    transport: Transport
    name: str
    state: type[StateT]
    analysis: type[AnalysisT]
    position: type[PositionT]


class Entrant(Search, total=False):
    """Who plays a game: a person with a name, or a `bot` that moves every `pace_ms`."""

    player: str | None
    model: str | None
    pace_ms: int | None


class Changes(Entrant, total=False):
    title: str | None


class Hint(Search, total=False):
    """`target` is for 2048, and `with_fields` for blocks."""

    model: str | None
    target: int | None
    with_fields: bool


class RemoteGame(Playable[StateT], Generic[StateT, AnalysisT, MoveT]):
    """A game on a server. A move names the state that it is for, so no retry repeats it."""

    def __init__(
        self, endpoint: Endpoint[StateT, AnalysisT, Any], answer: bytes, token: str | None = None
    ) -> None:
        fields = decode(answer, dict[str, Any])
        self.id: str = fields["id"]
        self.token: str | None = fields.get("token", token)
        """It controls the game, and the server does not show it again."""
        self._endpoint, self._transport = endpoint, endpoint.transport
        self._path = f"{endpoint.name}/games/{segment(self.id)}"
        self._state = convert(fields, endpoint.state)

    @property
    def state(self) -> StateT:
        """The latest state that this object has been sent."""
        return self._state

    @property
    def board(self: "RemoteGame[twenty48.State, Any, Any]") -> twenty48.Board:
        return self._state.board

    @property
    def field(self: "RemoteGame[blocks.State, Any, Any]") -> blocks.Field:
        return self._state.field

    @property
    def legal_moves(self: "RemoteGame[Any, Any, MoveT]") -> tuple[MoveT, ...]:
        return tuple(self._state.legal_moves)

    def _keep(self, state: StateT) -> StateT:
        # A stream's frames can lag behind the answers to moves.
        if (state.seq or 0) >= (self._state.seq or 0):
            self._state = state
        return state

    def _send(self, method: str, route: str, body: Mapping[str, object]) -> StateT:
        try:
            answer = self._transport.send(
                method,
                self._path + route,
                encode(body),
                token=self.token,
                is_repeatable="seq" in body,
            )
        except ServerError as error:
            if game := error.problem.get("game"):
                self._keep(convert(game, self._endpoint.state))
            raise
        return self._keep(decode(answer, self._endpoint.state))

    def _get(self, route: str, **query: object) -> bytes:
        return self._transport.get(self._path + route, query, self.token)

    def refresh(self) -> StateT:
        """Asks the server for the state, which a bot or another client may have changed."""
        return self._keep(decode(self._get(""), self._endpoint.state))

    def play(self, move: MoveT) -> StateT:
        """Makes a move. If the game has moved on, `stale_seq` is raised and `state` catches up."""
        return self._send("POST", "/moves", {"move": move, "seq": self._state.seq})

    def undo(self) -> StateT:
        return self._send("POST", "/undo", {"seq": self._state.seq})

    def update(self, **changes: Unpack[Changes]) -> StateT:
        """Names the game, or hands it to a `bot`. `bot=None` takes it back."""
        return self._send("PATCH", "", changes)

    def best_move(self, **hint: Unpack[Hint]) -> AnalysisT:
        """Asks the server for a hint, which makes the game unranked."""
        answer = self._get("/hint", **hint)
        if self._state.ranked:
            self.refresh()
        return decode(answer, self._endpoint.analysis)

    def replay(self) -> dict[str, Any]:
        """The whole game, as JSON that `Game.from_replay` reads."""
        return decode(self._get("/replay"), dict[str, Any])

    def delete(self) -> None:
        """Deletes the game, unless it is gone already."""
        try:
            self._transport.send("DELETE", self._path, token=self.token)
        except ServerError as error:
            if error.code != "not_found":
                raise

    def watch(self, *, max_fps: int | None = None) -> Generator[StateT, None, None]:
        """Yields the state, and each later one until the game is over. It reconnects if it must.

        States are skipped while it is disconnected, or if you fall behind.
        """
        path, query = f"{self._path}/stream", {"max_fps": max_fps}
        with closing(game_states(self._transport, path, query, self.token)) as games:
            for game in games:
                yield self._keep(convert(game, self._endpoint.state))
                if game["over"]:
                    return

    def __repr__(self) -> str:
        return f"<RemoteGame {self.id} of {self._endpoint.name}: {self._state._caption()}>"
