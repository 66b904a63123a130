"""Challenges, in which everyone meets the same chance."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Generic, Literal, Unpack

from .._json import convert, decode, encode
from .._types import AnalysisT, MoveT, StateT
from ._games import Endpoint, Entrant, PositionT, RemoteGame
from ._streams import frames
from ._transport import segment


@dataclass(frozen=True, kw_only=True)
class Standing:
    id: str
    """That of the entrant's game."""
    seat: int
    player: str | None
    bot: str | None
    score: int
    move_count: int
    over: bool
    rank: int | None = None
    """Given only for a challenge's `own`."""


@dataclass(frozen=True, kw_only=True)
class Challenge:
    """A challenge as it stands."""

    id: str
    date: str | None
    rules: dict[str, Any]
    created_at: datetime
    closes_at: datetime | None
    seats: int | None
    entrants: int
    joinable: bool
    open: bool
    standings: tuple[Standing, ...]
    """Best first."""
    own: Standing | None = None
    """The entry of the client's player."""


@dataclass(frozen=True, kw_only=True)
class RaceGame(Generic[PositionT]):
    """An entrant's game, as far as it may be shown."""

    id: str
    score: int
    move_count: int
    over: bool
    position: PositionT


@dataclass(frozen=True)
class Race(Generic[PositionT]):
    challenge: Challenge
    games: dict[str, RaceGame[PositionT]]
    """By id. There are none until every seat is taken."""


class RemoteChallenge(Generic[StateT, AnalysisT, MoveT, PositionT]):
    """A challenge on a server."""

    def __init__(self, endpoint: Endpoint[StateT, AnalysisT, PositionT], answer: bytes) -> None:
        self.id = decode(answer, Challenge).id
        """Give it to those who may join."""
        self._endpoint, self._transport = endpoint, endpoint.transport
        self._path = f"{endpoint.name}/challenges/{segment(self.id)}"

    def join(self, **entrant: Unpack[Entrant]) -> RemoteGame[StateT, AnalysisT, MoveT]:
        """Takes a seat, as a `player` or for a `bot`. A retry never takes a second."""
        body = encode({**entrant, "challenge": self.id})
        return RemoteGame(
            self._endpoint, self._transport.create(f"{self._endpoint.name}/games", body)
        )

    def read(
        self, *, players: Literal["people", "bots"] | None = None, limit: int | None = None
    ) -> Challenge:
        """The challenge as it stands, with its standings."""
        answer = self._transport.get(self._path, {"players": players, "limit": limit})
        return decode(answer, Challenge)

    def watch(self) -> Generator[Race[PositionT], None, None]:
        """Yields the whole race at each change, until it is over. It reconnects if it must."""
        race: Race[PositionT] | None = None
        with closing(frames(self._transport, f"{self._path}/stream", {})) as stream:
            for frame in stream:
                if frame["type"] in ("snapshot", "over"):
                    race = Race(convert(frame["challenge"], Challenge), self._games_in(frame))
                elif frame["type"] == "update" and race:
                    challenge = _updated(
                        race.challenge, convert(frame["standings"], list[Standing])
                    )
                    race = Race(challenge, race.games | self._games_in(frame))
                else:
                    continue
                yield race
                if frame["type"] == "over":
                    return

    def _games_in(self, frame: dict[str, Any]) -> dict[str, RaceGame[PositionT]]:
        games = convert(frame["games"], list[RaceGame[Any]])
        kind = self._endpoint.position
        return {game.id: replace(game, position=convert(game.position, kind)) for game in games}

    def __repr__(self) -> str:
        return f"<RemoteChallenge {self.id} of {self._endpoint.name}>"


def _updated(challenge: Challenge, changed: list[Standing]) -> Challenge:
    rows = {row.id: row for row in [*challenge.standings, *changed]}
    standings = sorted(rows.values(), key=lambda row: (-row.score, row.seat))
    return replace(challenge, standings=tuple(standings))
