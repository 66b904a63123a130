"""Many games of 2048 that step together."""

from typing import Literal, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays
from .._batch import BaseBatch, Labels
from ._board import NAME
from ._game import Model
from ._types import Goal, Setup, State, setup_fields


class Afterstates(NamedTuple):
    """A row for each legal move of a batch, by game and then by action."""

    game: NDArray[np.int64]
    action: NDArray[np.int64]
    reward: NDArray[np.int64]
    board: NDArray[np.uint8]
    """The exponents after the slide, and before the new tile."""


class Batch(BaseBatch[State, NDArray[np.uint8]]):
    """`count` games under the same rules, which are given as to `Game`.

    An action is a place in `DIRECTIONS`. Game i has the seed `seed + i`. With `autoreset`, a game
    that is over starts afresh at the next step. `threads` defaults to one for each core.
    """

    _game = NAME
    _state_type = State

    def __init__(
        self,
        count: int,
        *,
        seed: _arrays.Seeds = None,
        autoreset: bool = True,
        threads: int | None = None,
        **setup: Unpack[Setup],
    ) -> None:
        self._allocate(count, {**setup_fields(setup), "threads": threads}, autoreset)
        self.reset(_arrays.seeds(seed, count))

    @classmethod
    def from_boards(
        cls,
        boards: ArrayLike,
        format: Literal["values", "exponents"],
        *,
        four_probability: float | None = None,
        seed: _arrays.Seeds = None,
        threads: int | None = None,
    ) -> Self:
        """A game from each board of an array. They stay as they end, until they are reset.

        `format` has no default, since a board such as [[2, 4], [0, 8]] can be read either way.
        """
        array = _arrays.shaped("boards", boards, ("games", "rows", "cols"))
        count, rows, cols = array.shape
        fields = {"rows": rows, "cols": cols, "four_probability": four_probability}
        batch = cls.__new__(cls)
        batch._allocate(count, {**fields, "format": format, "threads": threads}, autoreset=False)
        cells = _arrays.integers("boards", array, kinds="iuf")
        return batch._load(cells, np.empty(0, np.int64), seed)

    @property
    def boards(self) -> NDArray[np.uint8]:
        """By game, row and column, each tile's exponent: 1 for a 2, 2 for a 4, and 0 for none."""
        return self._cells

    @property
    def observation(self) -> NDArray[np.uint8]:
        return self._cells

    def afterstates(self) -> Afterstates:
        """Every legal move of every game, with the board that it leaves."""
        games, boards, (actions, rewards, *_) = self._afterstates()
        return Afterstates(games, actions, rewards, boards)

    def label(
        self, *, chances: bool = False, model: Model | None = None, **goal: Unpack[Goal]
    ) -> Labels:
        """Asks a bot about every position. The budget is for each, as in `best_move`."""
        return self._label(goal, model, chances)
