"""Playing and solving 2048 in this process."""

from typing import Unpack

from .. import _native
from .._game import BaseGame
from .._json import decode, encode
from .._model import BaseModel, native_model
from .._types import BotInfo
from ._board import NAME, Board, BoardLike, Direction
from ._types import Analysis, Goal, Move, Position, Query, Setup, State, query_fields, setup_fields


class Model(BaseModel):
    """A file from `tilewright train` or `tilewright solve`."""

    _game = NAME


def bots() -> list[BotInfo]:
    """Every bot, and what its values mean."""
    return decode(_native.bots(NAME), list[BotInfo])


def best_move(
    board: BoardLike | Position,
    *,
    model: Model | None = None,
    threads: int = 1,
    **query: Unpack[Query],
) -> Analysis:
    """Ranks the legal moves of a board, each with its chance of making a tile.

    The keywords are those of the server's route: `bot`; one of `depth`, `nodes` and `time_ms`;
    `target`; `four_probability`; and `format`, `rows` and `cols`, which say how to read the board.
    """
    fields = encode(query_fields(board, {**query, "threads": threads}))
    return decode(_native.best_move(NAME, fields, native_model(model)), Analysis)


class Game(BaseGame[State, Move]):
    """A game of 2048. With a `seed`, it is the game that a server plays with that seed.

    The other keywords are `size`, or `rows` and `cols`; `four_probability`; `target`; and a
    `board` to start from, with its `format`.
    """

    _game = NAME
    _state_type = State

    def __init__(self, *, seed: int | str | None = None, **setup: Unpack[Setup]) -> None:
        super().__init__({**setup_fields(setup), "seed": seed})

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def legal_moves(self) -> tuple[Direction, ...]:
        return self.state.legal_moves

    def best_move(
        self, *, model: Model | None = None, threads: int = 1, **goal: Unpack[Goal]
    ) -> Analysis:
        """Ranks the legal moves, as the function `best_move` does."""
        fields = encode({**goal, "threads": threads})
        return decode(self._native.best_move(fields, native_model(model)), Analysis)
