"""The states, answers and requests of 2048, which are the same in process and on a server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

from .._drawing import Drawable, Drawing
from .._json import Writable
from .._types import BaseAnalysis, BaseState, Search
from ._board import Board, BoardLike, Direction, Format, board_fields


@dataclass(frozen=True, kw_only=True)
class Rules:
    rows: int
    cols: int
    four_probability: float
    target: int
    """The tile that sets `won`. Play goes on after it."""


@dataclass(frozen=True, kw_only=True)
class Spawn:
    """A new tile, at a place counted from 0 at the top left."""

    row: int
    col: int
    value: int


@dataclass(frozen=True, kw_only=True)
class LastMove:
    move: Direction
    gained: int
    spawn: Spawn


@dataclass(frozen=True, kw_only=True)
class Position(Drawable):
    """What a player can see."""

    board: Board

    def _drawing(self) -> Drawing:
        return self.board._drawing()


@dataclass(frozen=True, kw_only=True)
class State(Position, BaseState):
    """A game of 2048 as it stands."""

    legal_moves: tuple[Direction, ...]
    won: bool
    rules: Rules
    last: LastMove | None

    def _drawing(self) -> Drawing:
        return super()._drawing().captioned(self._caption())

    def __str__(self) -> str:
        return f"{self.board}\n{self._caption()}"


@dataclass(frozen=True, kw_only=True)
class Choice(Writable):
    """A legal move and what a bot thinks of it."""

    move: Direction
    value: float
    chance: float | None
    """That the default bot goes on from this move to make the target, where that is known."""
    gained: int
    board: Board
    """After the slide, and before the new tile."""

    def _as_json(self) -> object:
        return self.move


@dataclass(frozen=True, kw_only=True)
class Analysis(BaseAnalysis[Direction, Choice]):
    """A bot's ranking of the legal moves. A game's `play` takes it as its best move."""

    target: int
    """The tile that each `chance` is of making."""


Move = str | Choice | Analysis
"""A direction in any case, or its first letter; or a bot's choice."""


class _Notation(TypedDict, total=False):
    format: Format | None
    rows: int | None
    cols: int | None
    four_probability: float | None


class Setup(_Notation, total=False):
    """How a game starts. The default is 4×4, with two random tiles."""

    size: int | None
    target: int | None
    board: BoardLike | None


class Goal(Search, total=False):
    """A search, which plays for the tile `target` if one is given."""

    target: int | None


class Query(Goal, _Notation, total=False):
    """How to read a board, and how to search it."""


def setup_fields(fields: Mapping[str, object]) -> dict[str, object]:
    others = dict(fields)
    return board_fields(others.pop("board"), others) if "board" in others else others


def query_fields(board: BoardLike | Position, fields: Mapping[str, object]) -> dict[str, object]:
    if isinstance(board, State):
        fields = {"four_probability": board.rules.four_probability, **fields}
    return board_fields(board.board if isinstance(board, Position) else board, fields)
