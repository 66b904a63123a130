"""What a server offers for each game."""

from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Unpack

from .._game import Replay, replay_file
from .._json import convert, decode, encode
from .._types import AnalysisT, BotInfo, MoveT, StateT
from ..blocks import FieldLike
from ..blocks import _types as blocks
from ..twenty48 import BoardLike
from ..twenty48 import _types as twenty48
from ._best_moves import best_moves
from ._challenges import RemoteChallenge
from ._games import Endpoint, Entrant, PositionT, RemoteGame
from ._streams import game_states
from ._transport import segment


class GameRoutes(Generic[StateT, AnalysisT, MoveT, PositionT]):
    def __init__(self, endpoint: Endpoint[StateT, AnalysisT, PositionT]) -> None:
        self._endpoint, self._transport, self._name = endpoint, endpoint.transport, endpoint.name

    def bots(self) -> list[BotInfo]:
        """Every bot, and what its values mean."""
        answer = decode(self._transport.get(f"{self._name}/bots"), dict[str, Any])
        return convert(answer["bots"], list[BotInfo])

    def upload_model(self, path: str | PathLike[str]) -> str:
        """Uploads a model's file, and returns the hash to give as `model`."""
        answer = self._transport.send("POST", f"{self._name}/models", Path(path).read_bytes())
        return str(decode(answer, dict[str, Any])["model"])

    def game(self, id: str, token: str | None = None) -> RemoteGame[StateT, AnalysisT, MoveT]:
        """A game that exists. To change it takes its `token`, or a client with its player's."""
        answer = self._transport.get(f"{self._name}/games/{segment(id)}", token=token)
        return RemoteGame(self._endpoint, answer, token)

    def import_replay(self, replay: Replay) -> RemoteGame[StateT, AnalysisT, MoveT]:
        """Stores a replay as an unranked game."""
        answer = self._transport.create(f"{self._name}/replays", replay_file(replay))
        return RemoteGame(self._endpoint, answer)

    def challenge(
        self, id: str | date = "daily"
    ) -> RemoteChallenge[StateT, AnalysisT, MoveT, PositionT]:
        """A challenge by its id, today's daily one, or an earlier day's by a date."""
        answer = self._transport.get(f"{self._name}/challenges/{segment(str(id))}", {"limit": 1})
        return RemoteChallenge(self._endpoint, answer)

    def watch(
        self,
        *,
        bot: str | None = None,
        model: str | None = None,
        pace_ms: int | None = None,
        max_fps: int | None = None,
    ) -> Generator[StateT, None, None]:
        """Yields the states of one house game after another. It reconnects if it must."""
        query = {"bot": bot, "model": model, "pace_ms": pace_ms, "max_fps": max_fps}
        with closing(game_states(self._transport, f"{self._name}/watch", query)) as games:
            for game in games:
                yield convert(game, self._endpoint.state)

    def _best_move(self, fields: Mapping[str, object]) -> AnalysisT:
        answer = self._transport.send(
            "POST", f"{self._name}/best-move", encode(fields), time_ms=fields.get("time_ms")
        )
        return decode(answer, self._endpoint.analysis)

    def _new_game(self, fields: Mapping[str, object]) -> RemoteGame[StateT, AnalysisT, MoveT]:
        return RemoteGame(
            self._endpoint, self._transport.create(f"{self._name}/games", encode(fields))
        )

    def _new_challenge(
        self, setup: Mapping[str, object], seats: int | None, closes_at: datetime | str | None
    ) -> RemoteChallenge[StateT, AnalysisT, MoveT, PositionT]:
        if isinstance(closes_at, datetime):
            closes_at = closes_at.astimezone().isoformat()
        body = encode({**setup, "seats": seats, "closes_at": closes_at})
        answer = self._transport.send("POST", f"{self._name}/challenges", body, is_repeatable=False)
        return RemoteChallenge(self._endpoint, answer)


class _NewTwenty48(twenty48.Setup, Entrant, total=False):
    seed: int | str | None


class _NewBlocks(blocks.Setup, Entrant, total=False):
    seed: int | str | None


class Twenty48Routes(
    GameRoutes[twenty48.State, twenty48.Analysis, twenty48.Move, twenty48.Position]
):
    def best_move(
        self,
        board: BoardLike | twenty48.Position,
        *,
        model: str | None = None,
        **query: Unpack[twenty48.Query],
    ) -> twenty48.Analysis:
        """As `twenty48.best_move`, but on the server."""
        return self._best_move(twenty48.query_fields(board, {**query, "model": model}))

    def best_moves(
        self,
        boards: Iterable[BoardLike | twenty48.Position],
        *,
        model: str | None = None,
        **query: Unpack[twenty48.Query],
    ) -> list[twenty48.Analysis]:
        """The same for any number of boards, in few requests."""
        queries = [encode(twenty48.query_fields(own, {**query, "model": model})) for own in boards]
        return best_moves(self._endpoint, queries)

    def new_game(
        self, **setup: Unpack[_NewTwenty48]
    ) -> RemoteGame[twenty48.State, twenty48.Analysis, twenty48.Move]:
        """Takes the keywords of `twenty48.Game`, and a `player`'s name or a `bot`."""
        return self._new_game(twenty48.setup_fields(setup))

    def new_challenge(
        self,
        *,
        seats: int | None = None,
        closes_at: datetime | str | None = None,
        **setup: Unpack[twenty48.Setup],
    ) -> RemoteChallenge[twenty48.State, twenty48.Analysis, twenty48.Move, twenty48.Position]:
        """Sets a challenge, whose games start as `setup` says."""
        return self._new_challenge(twenty48.setup_fields(setup), seats, closes_at)


class BlocksRoutes(GameRoutes[blocks.State, blocks.Analysis, blocks.Move, blocks.Position]):
    def best_move(
        self,
        field: FieldLike | blocks.Position | None = None,
        *,
        model: str | None = None,
        **query: Unpack[blocks.Query],
    ) -> blocks.Analysis:
        """As `blocks.best_move`, but on the server."""
        return self._best_move(blocks.query_fields(field, {**query, "model": model}))

    def best_moves(
        self,
        fields: Iterable[FieldLike | blocks.Position],
        *,
        model: str | None = None,
        **query: Unpack[blocks.Query],
    ) -> list[blocks.Analysis]:
        """The same for any number of positions, in few requests."""
        queries = [encode(blocks.query_fields(own, {**query, "model": model})) for own in fields]
        return best_moves(self._endpoint, queries)

    def new_game(
        self, **setup: Unpack[_NewBlocks]
    ) -> RemoteGame[blocks.State, blocks.Analysis, blocks.Move]:
        """Takes the keywords of `blocks.Game`, and a `player`'s name or a `bot`."""
        return self._new_game(setup)

    def new_challenge(
        self,
        *,
        seats: int | None = None,
        closes_at: datetime | str | None = None,
        **setup: Unpack[blocks.Setup],
    ) -> RemoteChallenge[blocks.State, blocks.Analysis, blocks.Move, blocks.Position]:
        """Sets a challenge, whose games start as `setup` says."""
        return self._new_challenge(setup, seats, closes_at)
