"""A field of blocks."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Self

from numpy.typing import ArrayLike

from .. import _native
from .._drawing import EMPTY, Box, Drawable, Drawing
from .._json import Rows, encode

NAME: Final = "blocks"

Rules = str | Mapping[str, Any]
"""A preset's name, or changes to one, such as `{"preset": "research", "height": 10}`."""

FieldLike = ArrayLike | Sequence[str]
"""Rows of text or of cells, top first; one string with rows parted by `/`; an array; or a fumen."""

CELL, MARGIN = 18, 6
_FILLS = ["#dd6b5a", "#5b8fd9", "#3fa98f", "#a583d6", "#d9ad3f", "#d77fae", "#8bab4e"]
_STANDARD, _RUBBLE = "IOTSZJL", "#9b9a96"


def fill_of(name: str) -> str:
    """The colour of a piece, or of a cell that has its first letter."""
    letter = name[:1]
    if not letter.isalpha():
        return _RUBBLE
    return _FILLS[_STANDARD.index(letter) if letter in _STANDARD else ord(letter) % len(_FILLS)]


class Field(Rows[str], Drawable):
    """Rows, top first, without the empty ones above. `.` is empty, and any other mark filled.

    It reads any form of field, whose width must be that of the `rules`.
    """

    __slots__ = ()

    def __new__(
        cls, field: FieldLike, rules: Rules | None = None, *, page: int | None = None
    ) -> Self:
        game = _native.Game(NAME, encode({"field": field, "rules": rules, "page": page}))
        return cls._from_json(json.loads(game.state())["field"])

    @classmethod
    def _from_json(cls, rows: Iterable[str]) -> Self:
        return tuple.__new__(cls, rows)

    def _padded(self, width: int, height: int) -> list[str]:
        return ["." * width] * (height - len(self)) + list(self)

    def _drawing(self) -> Drawing:
        return draw_rows(self)

    def __str__(self) -> str:
        return "\n".join(self)


def draw_rows(rows: Sequence[str]) -> Drawing:
    boxes = [
        Box(MARGIN + x * CELL, MARGIN + y * CELL, CELL - 1, CELL - 1, fill)
        for y, row in enumerate(rows)
        for x, fill in enumerate(EMPTY if mark == "." else fill_of(mark) for mark in row)
    ]
    width = max(map(len, rows), default=0)
    return Drawing(2 * MARGIN + width * CELL, 2 * MARGIN + len(rows) * CELL, boxes)
