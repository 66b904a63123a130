"""A board of 2048."""

import json
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, Final, Literal, Self

from numpy.typing import ArrayLike

from .. import _native
from .._drawing import EMPTY, INK, LIGHT_INK, Box, Drawable, Drawing
from .._json import Rows, encode

NAME: Final = "2048"

Direction = Literal["up", "right", "down", "left"]
DIRECTIONS: Final[tuple[Direction, ...]] = ("up", "right", "down", "left")
"""In a batch or an environment, an action is a place in this list."""

Format = Literal["values", "exponents", "hex", "bitboard"]
BoardLike = ArrayLike | Sequence[Sequence[int | str | None]] | Mapping[str, Any]
"""Rows or a flat list of tiles, an array, text, or the original game's saved `gameState`."""

_TILE, _GAP = 60, 6
# From 2 upwards. Larger tiles keep the last.
_FILLS = [
    *("#f6ecd9", "#f1dfb5", "#eebd7c", "#e89c5c", "#dd7a50", "#c9553f", "#a9456b"),
    *("#84489a", "#5f58b5", "#3f76c0", "#2b90a8", "#2a9474", "#5c8a35", "#3a3f4a"),
]


def board_fields(board: object, fields: Mapping[str, object]) -> dict[str, object]:
    # JSON cannot be trusted with 64 bits, so a request has them as hex digits.
    if fields.get("format") == "bitboard" and isinstance(board, Integral):
        board = f"{int(board):016x}"
    return {"board": board, **fields}


class Board(Rows[tuple[int, ...]], Drawable):
    """Rows of tile values, top first, with 0 for an empty cell. It reads any form of board.

    >>> Board("2,2/0,4").slide("left")
    (Board([[4, 0], [4, 0]]), 4)
    """

    __slots__ = ()

    def __new__(
        cls,
        board: BoardLike,
        format: Format | None = None,
        *,
        rows: int | None = None,
        cols: int | None = None,
    ) -> Self:
        fields = board_fields(board, {"format": format, "rows": rows, "cols": cols})
        return cls._from_json(json.loads(_native.position(NAME, encode(fields)))["board"])

    @classmethod
    def _from_json(cls, rows: Iterable[Iterable[int]]) -> Self:
        return tuple.__new__(cls, map(tuple, rows))

    @property
    def largest_tile(self) -> int:
        return max(map(max, self))

    def slide(self, move: str) -> tuple["Board", int] | None:
        """The board after a move and before its new tile, with the points. None if illegal."""
        slid = _native.slide(self, encode({"move": move}))
        return None if slid is None else (self._from_json(slid[0]), slid[1])

    def _drawing(self) -> Drawing:
        boxes, pitch = [], _TILE + _GAP
        for y, row in enumerate(self):
            for x, tile in enumerate(row):
                fill = _FILLS[min(tile.bit_length() - 2, len(_FILLS) - 1)] if tile else EMPTY
                place = _GAP + x * pitch, _GAP + y * pitch, _TILE, _TILE
                boxes.append(Box(*place, fill, str(tile or ""), INK if tile < 32 else LIGHT_INK))
        return Drawing(_GAP + len(self[0]) * pitch, _GAP + len(self) * pitch, boxes)

    def __str__(self) -> str:
        return _native.picture(self).rstrip()

    def __repr__(self) -> str:
        return f"Board({[list(row) for row in self]})"
