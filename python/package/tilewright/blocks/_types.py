"""The states, answers and requests of blocks, which are the same in process and on a server."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from .. import _native
from .._drawing import BACKGROUND, EMPTY, Box, Drawable, Drawing
from .._json import Writable, decode, encode
from .._types import BaseAnalysis, BaseState, Search
from ._field import CELL, MARGIN, Field, FieldLike, Rules, draw_rows, fill_of

_SHOWN_PREVIEWS = 5
_SIDEBAR_WIDTH, _SIDEBAR_PITCH = 4 * CELL, 28


@dataclass(frozen=True, kw_only=True)
class Placement(Writable):
    """A place where a piece can lock. A game's `play` takes it as a move."""

    piece: str
    cells: tuple[tuple[int, int], ...]
    """Each is (x, y), counted from 0 at the bottom left."""
    use_hold: bool = False
    lines: int
    """The rows that it clears."""
    attack: int
    spin: Literal["none", "mini", "full"]
    inputs: tuple[str, ...] = dataclasses.field(repr=False)
    """The fewest keys that make it, after hold if that is used."""

    def _as_json(self) -> object:
        return {"cells": self.cells, "use_hold": self.use_hold, "spin": self.spin}


@dataclass(frozen=True, kw_only=True)
class Choice(Placement):
    """A legal move and what a bot thinks of it."""

    value: float
    field: Field | None = dataclasses.field(default=None, repr=False)
    """The field that it leaves, if `with_fields` was given."""


@dataclass(frozen=True, kw_only=True)
class LastMove(Placement):
    cleared_rows: tuple[int, ...]
    gained: int
    risen: int
    """The rows of garbage that rose after it."""


@dataclass(frozen=True, kw_only=True)
class Position(Drawable):
    """What a player can see."""

    field: Field
    piece: str
    queue: tuple[str, ...]
    hold: str | None
    can_hold: bool
    level: int
    combo: int
    back_to_back: bool
    incoming: int
    """The rows of garbage that wait to rise."""

    def _drawing(self) -> Drawing:
        return self._beside_pieces(self.field)

    def _beside_pieces(self, rows: Sequence[str]) -> Drawing:
        stack, queue = draw_rows(rows), self.queue[:_SHOWN_PREVIEWS]
        entries = [
            *[("piece", BACKGROUND), (self.piece, fill_of(self.piece)), ("hold", BACKGROUND)],
            (self.hold, fill_of(self.hold)) if self.hold else ("", EMPTY),
            ("next" if queue else "", BACKGROUND),
            *[(name, fill_of(name)) for name in queue],
        ]
        sidebar = [
            Box(
                stack.width,
                MARGIN + y * _SIDEBAR_PITCH,
                _SIDEBAR_WIDTH,
                _SIDEBAR_PITCH - 2,
                fill,
                text,
            )
            for y, (text, fill) in enumerate(entries)
        ]
        # Room for every preview, so that all the frames of a game have one size.
        height = 2 * MARGIN + (len(entries) - len(queue) + _SHOWN_PREVIEWS) * _SIDEBAR_PITCH
        width = stack.width + _SIDEBAR_WIDTH + MARGIN
        return Drawing(width, max(stack.height, height), [*stack.boxes, *sidebar])


@dataclass(frozen=True, kw_only=True)
class State(Position, BaseState):
    """A game of blocks as it stands."""

    lines: int
    attack: int
    fumen: str | None = dataclasses.field(repr=False)
    rules: dict[str, Any] = dataclasses.field(repr=False, hash=False)
    last: LastMove | None

    @property
    def legal_moves(self) -> tuple[Placement, ...]:
        """Those without hold, and then those with it."""
        if self.over:
            return ()
        moves = _native.legal_placements(encode(query_fields(self, {})))
        return decode(moves, tuple[Placement, ...])

    def _rows(self) -> list[str]:
        return self.field._padded(self.rules["width"], self.rules["height"])

    def _drawing(self) -> Drawing:
        return self._beside_pieces(self._rows()).captioned(self._caption())

    def _frame(self) -> Drawing:
        return self._beside_pieces(self._rows()[-self.rules["height"] :]).captioned(self._caption())

    def __str__(self) -> str:
        pieces = f"piece {self.piece}, hold {self.hold or '-'}, next {' '.join(self.queue) or '-'}"
        return "\n".join([*self._rows(), pieces, self._caption()])


@dataclass(frozen=True, kw_only=True)
class Analysis(BaseAnalysis[Choice, Choice]):
    """A bot's ranking of the legal moves. A game's `play` takes it as its best move."""

    field: Field


Move = Placement | Analysis | Mapping[str, Any]
"""A placement or a bot's choice; or `{"cells": …, "use_hold": …}`, or `{"touch": (x, y)}`."""


class Situation(TypedDict, total=False):
    """The rules, and all of a position but its field."""

    rules: Rules | None
    piece: str | None
    queue: str | Sequence[str] | None
    hold: str | None
    can_hold: bool | None
    level: int | None
    combo: int | None
    back_to_back: bool | None
    incoming: int | None
    page: int | None


class Setup(Situation, total=False):
    """How a game starts. The default is an empty field under the `modern` rules."""

    field: FieldLike | None
    assist: Mapping[str, Any] | None


class Goal(Search, total=False):
    """A search, whose moves have the `field` that each leaves if `with_fields` is true."""

    with_fields: bool


class Query(Goal, Situation, total=False):
    """A position, and how to search it."""


def query_fields(
    field: FieldLike | Position | None, fields: Mapping[str, object]
) -> dict[str, object]:
    if not isinstance(field, Position):
        return {"field": field, **fields}
    own = {part.name: getattr(field, part.name) for part in dataclasses.fields(Position)}
    return {**own, "rules": field.rules if isinstance(field, State) else None, **fields}
