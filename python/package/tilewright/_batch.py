"""Many games that step together, from and to NumPy arrays."""

import math
import operator
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, Self, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._json import decode, encode
from ._model import native_model
from ._types import StateT

ObservationT = TypeVar("ObservationT")
# The cells, the features, the action mask and whether each game is over.
_Arrays = tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.uint8], NDArray[np.uint8]]


class Labels(NamedTuple):
    """What a bot thinks of each position of a batch."""

    values: NDArray[np.float64]
    """By game and action, in the bot's unit. An illegal action has NaN."""
    best: NDArray[np.int64]
    """Each game's best action, or 0 if it is over."""
    chances: NDArray[np.float64] | None
    """If they were asked for, in 2048: by game and action, with NaN where there is none."""


@dataclass(frozen=True)
class Layout:
    cells: tuple[int, int]
    actions: tuple[int, ...]
    features: int
    pieces: tuple[str, ...]


class BaseBatch(ABC, Generic[StateT, ObservationT]):
    """Each step and reset makes new arrays, so those that you keep do not change."""

    _game: ClassVar[str]
    _state_type: type[StateT]

    action_mask: NDArray[np.bool_]
    """By game and action, whether the action is legal."""
    over: NDArray[np.bool_]
    """Whether each game has ended."""
    moved: NDArray[np.bool_]
    """Whether each game made a move in the latest step."""

    def _allocate(self, count: int, fields: Mapping[str, object], autoreset: bool) -> None:
        if not isinstance(count, SupportsIndex):
            raise ValueError(f"the number of games must be an integer, not {type(count).__name__}")
        self._count, self.autoreset = int(count), autoreset
        # The native module refuses either extreme, in words that name the limits.
        count = min(max(self._count, 0), sys.maxsize)
        self._native = _native.Batch(self._game, count, encode(fields))
        self._layout = decode(self._native.layout(), Layout)
        self._action_count = math.prod(self._layout.actions)
        self._none = np.zeros(count, np.uint8)

    def _load(
        self, cells: NDArray[np.int64], features: NDArray[np.int64], seed: _arrays.Seeds
    ) -> Self:
        self._native.load(_arrays.seeds(seed, self._count), cells, features)
        self._observe()
        return self

    def _new_arrays(self) -> _Arrays:
        count, layout = self._count, self._layout
        cells = np.empty((count, *layout.cells), np.uint8)
        features = np.empty((count, layout.features), np.int64)
        mask, over = np.empty((count, self._action_count), np.uint8), np.empty(count, np.uint8)
        return cells, features, mask, over

    def _show(self, arrays: _Arrays, moved: NDArray[np.uint8]) -> None:
        self._cells, self._features, mask, over = arrays
        # The user has a copy, so that changing it restarts no game.
        self.action_mask, self._over, self.over = mask.view(np.bool_), over, over.astype(np.bool_)
        self.moved = moved.view(np.bool_)

    def _observe(self) -> None:
        arrays = self._new_arrays()
        self._native.observe(arrays)
        self._show(arrays, self._none.copy())

    def __len__(self) -> int:
        return self._count

    @property
    @abstractmethod
    def observation(self) -> ObservationT:
        """Every position, as the game's Gymnasium environment shows it."""

    def reset(self, seed: _arrays.Seeds = None, *, where: ArrayLike | None = None) -> None:
        """Starts new games: all of them, or those for which `where` is true.

        `seed` is a seed for each game, or a number from which they count up. With none, each
        game's seed follows from the one before it.
        """
        chosen = (
            np.ones_like(self._none)
            if where is None
            else _arrays.flags("where", where, self._count)
        )
        seeds = None if seed is None else _arrays.seeds(seed, self._count)
        try:
            self._native.reset(chosen, seeds)
        finally:
            self._observe()

    def step(self, actions: ArrayLike, *, restart: ArrayLike | None = None) -> NDArray[np.float64]:
        """Makes a move in each game, and returns the points that each earned.

        An illegal action changes nothing. A game for which `restart` is true starts afresh in
        place of its move. With `autoreset`, the default is to restart those that are over.
        """
        numbers = _arrays.integers("actions", _arrays.shaped("actions", actions, (self._count,)))
        if restart is None:
            chosen = self._over if self.autoreset else self._none
        else:
            chosen = _arrays.flags("restart", restart, self._count)
        rewards, moved = np.empty(self._count), np.empty(self._count, np.uint8)
        arrays = self._new_arrays()
        try:
            self._native.step(numbers, chosen, rewards, moved, arrays)
            self._show(arrays, moved)
        except BaseException:
            # A signal's handler may raise anything, and a step that has begun is finished.
            self._observe()
            raise
        return rewards

    def _afterstates(self) -> tuple[NDArray[np.int64], NDArray[np.uint8], NDArray[np.int64]]:
        """Each legal move's game and cells, and by column its action, points, lines and attack."""
        counts = np.empty(self._count, np.int64)
        self._native.count_moves(counts)
        games = np.repeat(np.arange(self._count, dtype=np.int64), counts)
        cells = np.empty((len(games), *self._layout.cells), np.uint8)
        rows = np.empty((len(games), 4), np.int64)
        self._native.afterstates(counts, cells, rows)
        return games, cells, rows.T

    def _label(self, fields: Mapping[str, object], model: object, with_chances: bool) -> Labels:
        values = np.empty((self._count, self._action_count))
        best = np.empty(self._count, np.int64)
        chances = np.empty_like(values) if with_chances else None
        self._native.label(encode(fields), native_model(model), values, chances, best)
        return Labels(values, best, chances)

    def _records(self) -> NDArray[np.uint64]:
        records = np.empty((self._count, 3), np.uint64)
        self._native.records(records)
        return records

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """The seed of each game, with which `Game` or a server plays the same one."""
        return self._records()[:, 0].copy()

    @property
    def move_counts(self) -> NDArray[np.int64]:
        return self._records()[:, 1].astype(np.int64)

    @property
    def scores(self) -> NDArray[np.int64]:
        return self._records()[:, 2].astype(np.int64)

    def _index(self, index: SupportsIndex) -> int:
        if not -self._count <= operator.index(index) < self._count:
            raise IndexError(f"the batch has {self._count} games, so none is number {index}")
        return range(self._count)[index]

    def __getitem__(self, index: SupportsIndex) -> StateT:
        """The state of one game."""
        return decode(self._native.state(self._index(index)), self._state_type)

    def copy(self) -> Self:
        """A separate batch of the same games, with the same chance to come."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _native=self._native.copy())
        twin._observe()
        twin.moved = self.moved.copy()
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"<Batch of {self._count:,} games of {self._game}>"
