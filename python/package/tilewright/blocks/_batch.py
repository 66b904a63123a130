"""Many games of blocks that step together."""

from typing import Any, Literal, NamedTuple, Self, SupportsIndex, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _native
from .._batch import BaseBatch, Labels
from .._json import decode
from .._types import Search
from ._field import NAME
from ._game import Model
from ._types import Placement, Rules, Setup, State

ActionSet = Literal["placements", "columns"]

# In the order in which the native module writes them. The queue comes after.
FEATURES = ("piece", "hold", "can_hold", "level", "combo", "back_to_back", "incoming")
# These are quantities, so each has an axis of its own, as a Gymnasium `Box` needs.
COUNTS = ("level", "combo", "incoming")


class Afterstates(NamedTuple):
    """A row for each legal placement of a batch, by game and then by action."""

    game: NDArray[np.int64]
    action: NDArray[np.int64]
    reward: NDArray[np.int64]
    field: NDArray[np.uint8]
    """After full rows are cleared, and before any garbage rises."""
    lines: NDArray[np.int64]
    attack: NDArray[np.int64]


class Batch(BaseBatch[State, dict[str, NDArray[Any]]]):
    """`count` games under the same rules, which are given as to `Game`.

    An action is an index into `action_shape`. With `actions="columns"`, only the highest placement
    of each facing in each column has one. Game i has the seed `seed + i`. With `autoreset`, a game
    that is over starts afresh at the next step. `threads` defaults to one for each core.
    """

    _game = NAME
    _state_type = State

    def __init__(
        self,
        count: int,
        *,
        actions: ActionSet = "placements",
        seed: _arrays.Seeds = None,
        autoreset: bool = True,
        threads: int | None = None,
        **setup: Unpack[Setup],
    ) -> None:
        self._allocate(count, {**setup, "actions": actions, "threads": threads}, autoreset)
        self.reset(_arrays.seeds(seed, count))

    @classmethod
    def from_fields(
        cls,
        fields: ArrayLike,
        piece: ArrayLike,
        *,
        queue: ArrayLike | None = None,
        hold: ArrayLike | None = None,
        rules: Rules | None = None,
        actions: ActionSet = "placements",
        seed: _arrays.Seeds = None,
        threads: int | None = None,
    ) -> Self:
        """A game from each position, given as in `observation`. They stay as they end.

        A field may leave out empty rows above, and any cell that is not 0 is filled.
        """
        array = _arrays.shaped("fields", fields, ("games", "rows", "width"))
        batch, count = cls.__new__(cls), len(array)
        batch._allocate(count, {"rules": rules, "actions": actions, "threads": threads}, False)
        (most_rows, width), none = batch._layout.cells, np.full(count, len(batch.piece_names))
        if array.shape[1] > most_rows or array.shape[2] != width:
            raise ValueError(
                f"fields: expected up to {most_rows} rows of {width}, not {array.shape}"
            )

        def numbers(name: str, values: ArrayLike, *rest: str) -> NDArray[np.int64]:
            given = _arrays.shaped(name, values, (count, *rest))
            _native.limit_values(given[0].size)
            return _arrays.integers(name, given)

        pieces = [numbers("piece", piece), numbers("hold", none if hold is None else hold)]
        pieces += [] if queue is None else [numbers("queue", queue, "pieces")]
        cells = _arrays.integers("fields", array, kinds="biuf")
        return batch._load(cells, np.ascontiguousarray(np.column_stack(pieces)), seed)

    @property
    def piece_names(self) -> tuple[str, ...]:
        """A piece is its place in this list, and the length of the list stands for no piece."""
        return self._layout.pieces

    @property
    def action_shape(self) -> tuple[int, ...]:
        """By hold, clockwise turns, leftmost column and lowest row, for `numpy.unravel_index`."""
        return self._layout.actions

    @property
    def fields(self) -> NDArray[np.uint8]:
        """By game, row from the top and column, 1 for a filled cell and 0 for an empty one."""
        return self._cells

    @property
    def observation(self) -> dict[str, NDArray[Any]]:
        parts = {"field": self._cells, **dict(zip(FEATURES, self._features.T, strict=False))}
        parts |= {name: parts[name][:, np.newaxis] for name in COUNTS}
        queue = self._features[:, len(FEATURES) :]
        return {**parts, "queue": queue} if queue.size else parts

    def afterstates(self) -> Afterstates:
        """Every legal placement of every game, with the field that it leaves."""
        games, fields, (actions, rewards, lines, attack) = self._afterstates()
        return Afterstates(games, actions, rewards, fields, lines, attack)

    def legal_moves(self, index: SupportsIndex) -> dict[int, Placement]:
        """The legal actions of one game, each with its move, as `Game` or a server takes it."""
        actions, moves = self._native.legal_moves(self._index(index))
        return dict(zip(actions, decode(moves, list[Placement]), strict=True))

    def label(self, *, model: Model | None = None, **search: Unpack[Search]) -> Labels:
        """Asks a bot about every position. The budget is for each, as in `best_move`."""
        return self._label(search, model, with_chances=False)
