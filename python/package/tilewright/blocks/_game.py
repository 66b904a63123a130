"""Playing and solving blocks in this process."""

from typing import Any, Unpack

from .. import _native
from .._game import BaseGame
from .._json import decode, encode
from .._model import BaseModel, native_model
from .._types import BotInfo
from ._field import NAME, Field, FieldLike, Rules
from ._types import (
    Analysis,
    Goal,
    Move,
    Placement,
    Position,
    Query,
    Setup,
    Situation,
    State,
    query_fields,
)


class Model(BaseModel):
    """A player's file from `tilewright evolve`."""

    _game = NAME


def bots() -> list[BotInfo]:
    """Every bot, and what its values mean."""
    return decode(_native.bots(NAME), list[BotInfo])


def presets() -> dict[str, dict[str, Any]]:
    """The built-in rule sets in full, by name."""
    return decode(_native.presets(), dict[str, dict[str, Any]])


def position(field: FieldLike | None = None, **situation: Unpack[Situation]) -> State:
    """Reads a position in any form, and gives it as a game's state would show it."""
    return decode(_native.position(NAME, encode(query_fields(field, situation))), State)


def placements(
    field: FieldLike | None = None,
    *,
    piece: str | None = None,
    rules: Rules | None = None,
    page: int | None = None,
) -> list[Placement]:
    """Everywhere that a piece can lock."""
    fields = {"field": field, "piece": piece, "rules": rules, "page": page}
    return decode(_native.placements(encode(fields)), list[Placement])


def best_move(
    field: FieldLike | Position | None = None, *, model: Model | None = None, **query: Unpack[Query]
) -> Analysis:
    """Ranks the legal moves of a state, or of a field with a `piece`.

    The keywords are those of the server's route: `rules`, `piece`, `queue`, `hold` and the rest of
    a position; `bot`; one of `depth`, `nodes` and `time_ms`; and `with_fields`.
    """
    fields = encode(query_fields(field, query))
    return decode(_native.best_move(NAME, fields, native_model(model)), Analysis)


class Game(BaseGame[State, Move]):
    """A game of blocks. With a `seed`, it is the game that a server plays with that seed.

    The other keywords are `rules` and, for a puzzle, `field`, `piece` and the rest of a position.
    """

    _game = NAME
    _state_type = State

    def __init__(self, *, seed: int | str | None = None, **setup: Unpack[Setup]) -> None:
        super().__init__({**setup, "seed": seed})

    @property
    def field(self) -> Field:
        return self.state.field

    @property
    def legal_moves(self) -> tuple[Placement, ...]:
        return self.state.legal_moves

    def best_move(self, *, model: Model | None = None, **goal: Unpack[Goal]) -> Analysis:
        """Ranks the legal moves, as the function `best_move` does."""
        return decode(self._native.best_move(encode(goal), native_model(model)), Analysis)
