"""2048 in NumPy alone, as it is usually written: arrays of exponents, and a table of slid rows."""

import numpy as np
from numpy.typing import NDArray
from numpy_bitboards import LEFT, LEFT_POINTS, NIBBLES

GRID = np.arange(16).reshape(4, 4)
# For each action, the order of the cells that makes it a slide to the left.
ORDERS = np.array([GRID.T, GRID[:, ::-1], GRID.T[:, ::-1], GRID]).reshape(4, 16)
INVERSES = ORDERS.argsort(axis=1)
SLID, CAN_SLIDE = NIBBLES[LEFT], np.arange(1 << 16) != LEFT


def keys_of(rows: NDArray[np.uint8]) -> NDArray[np.uint16]:
    wide = rows.astype(np.uint16)
    return wide[..., 0] | wide[..., 1] << 4 | wide[..., 2] << 8 | wide[..., 3] << 12


class Batch:
    def __init__(self, count: int) -> None:
        self.rng, self.games = np.random.default_rng(1), np.arange(count)
        self.cells = np.zeros((count, 16), np.uint8)
        self.restart(self.games)

    def spawn(self, games: NDArray[np.int64]) -> None:
        counts = (self.cells[games] == 0).cumsum(axis=1, dtype=np.uint8)
        nth = (self.rng.random(len(games)) * counts[:, -1]).astype(np.uint8)
        places = (counts > nth[:, np.newaxis]).argmax(axis=1)
        self.cells[games, places] = 1 + (self.rng.random(len(games)) < 0.1)

    def restart(self, games: NDArray[np.int64]) -> None:
        self.cells[games] = 0
        self.spawn(games)
        self.spawn(games)
        self.keys = keys_of(self.cells.take(ORDERS, axis=1).reshape(-1, 4, 4, 4))
        self.action_mask = CAN_SLIDE.take(self.keys).view(np.uint32)[..., 0] != 0
        self.over, self.boards = ~self.action_mask.any(axis=1), self.cells.reshape(-1, 4, 4)

    def step(self, actions: NDArray[np.int64]) -> NDArray[np.int64]:
        keys = self.keys[self.games, actions]
        slid = SLID.take(keys, axis=0).reshape(-1, 16)
        self.cells = np.take_along_axis(slid, INVERSES[actions], axis=1)
        self.spawn(np.flatnonzero(self.action_mask[self.games, actions]))
        self.restart(np.flatnonzero(self.over))
        return LEFT_POINTS.take(keys).sum(axis=1)
