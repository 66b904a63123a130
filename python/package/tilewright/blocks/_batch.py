"""Many games of blocks that step together."""

from typing import Any, Literal, NamedTuple, Self, SupportsIndex, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, _native
from .._batch import BaseBatch, Labels
from .._json import decode
from .._types import Search
from ._field import NAME, Rules
from ._game import Model
from ._types import Placement, Setup, State

ActionSet = Literal["placements", "columns"]

# In the order in which the native module writes them. The queue comes after.
FEATURES = ("piece", "hold", "can_hold", "level", "combo", "back_to_back", "incoming")
# These are quantities, so each has an axis of its own, as a Gymnasium `Box` needs.
COUNTS = ("level", "combo", "incoming")


class Features(TypedDict, total=False):
    """The rest of an observation, beside `field` and `piece`."""

    hold: ArrayLike
    queue: ArrayLike
    can_hold: ArrayLike
    level: ArrayLike
    combo: ArrayLike
    back_to_back: ArrayLike
    incoming: ArrayLike


def _columns(name: str, values: ArrayLike, count: int) -> NDArray[np.int64]:
    """A row for each game, which has one number unless it is the queue."""
    array = np.asarray(values)
    array = array[:, np.newaxis] if array.shape == (count,) else array
    array = _arrays.shaped(name, array, (count, "pieces" if name == "queue" else 1))
    _native.limit_values(array.shape[1])
    return _arrays.integers(name, array, kinds="biu")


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
        field: ArrayLike,
        piece: ArrayLike,
        *,
        rules: Rules | None = None,
        actions: ActionSet = "placements",
        seed: _arrays.Seeds = None,
        threads: int | None = None,
        **others: Unpack[Features],
    ) -> Self:
        """A game from each position, as in `from_fields(**observation)`. They stay as they end.

        A field may leave out empty rows above, and any cell that is not 0 is filled.
        """
        if unknown := others.keys() - {*FEATURES, "queue"}:
            raise ValueError(f"{min(unknown)}: an observation has no such key")
        array = _arrays.shaped("field", field, ("games", "rows", "width"))
        batch, count = cls.__new__(cls), len(array)
        batch._allocate(count, {"rules": rules, "actions": actions, "threads": threads}, False)
        most_rows, width = batch._layout.cells
        if array.shape[1] > most_rows or array.shape[2] != width:
            raise ValueError(
                f"field: expected up to {most_rows} rows of {width}, not {array.shape}"
            )
        # What is left out is as at the start of a game, with hold allowed if the rules have it.
        usual = dict(zip(FEATURES, cls(1, rules=rules)._features[0], strict=False), can_hold=1)
        given: dict[str, Any] = {"piece": piece, **others}
        columns = [
            _columns(name, given.get(name, np.full(count, usual[name])), count) for name in FEATURES
        ]
        columns += [_columns("queue", others["queue"], count)] if "queue" in others else []
        cells = _arrays.integers("field", array, kinds="biuf")
        return batch._load(cells, np.ascontiguousarray(np.hstack(columns)), seed)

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
