"""2048 in NumPy alone, as fast as we could make it, to measure batches against.

A board is a 64-bit word, and a row slides by one lookup. A step does what a batch's does: it moves,
scores, spawns, restarts finished games, and gives exponents and an action mask.
"""

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]

NIBBLES = (np.arange(1 << 16)[:, np.newaxis] >> np.arange(0, 16, 4) & 15).astype(np.uint8)


def slide_left(row: list[int]) -> tuple[int, int]:
    tiles, slid, points = [tile for tile in row if tile], [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile < 15:
            tile = tiles.pop(0) + 1
            points += 1 << tile
        slid.append(tile)
    return sum(tile << 4 * place for place, tile in enumerate(slid)), points


LEFT, LEFT_POINTS = np.array([slide_left(row) for row in NIBBLES.tolist()]).T
MIRROR = NIBBLES[:, ::-1].astype(int) @ 16 ** np.arange(4)
RIGHT, ROWS = MIRROR[LEFT[MIRROR]], np.arange(1 << 16)
# A slid row in the low 16 bits and a quarter of its points above, leftwards and then rightwards.
SLIDES = np.concatenate([LEFT | LEFT_POINTS << 14, RIGHT | LEFT_POINTS[MIRROR] << 14])
SLIDES = SLIDES.astype(np.uint32)
CAN_SLIDE = ((LEFT != ROWS) | (RIGHT != ROWS) << 1).astype(np.uint8)
# By the bits for left, right, up and down: the four booleans of a mask, in one word.
MASKS = (
    (np.arange(16)[:, np.newaxis] >> np.array([2, 1, 3, 0]) & 1).astype(np.uint8).view(np.uint32)
)
EXPONENTS = NIBBLES.view(np.uint32).ravel()
IS_BACKWARD = np.array([0, 1, 1, 0], np.uint64) * np.uint64(0x0000_0001_0000_0001)
CELL_BITS = np.uint64(0x1111_1111_1111_1111)


def transposed(boards: Words) -> Words:
    for mask, distance in ((0x0000_F0F0_0000_F0F0, 12), (0x0000_0000_FF00_FF00, 24)):
        differing = (boards ^ boards >> distance) & mask
        boards = boards ^ differing ^ differing << distance
    return boards


def empty_cells(boards: Words) -> Words:
    pairs = boards | boards >> 2
    return ~(pairs | pairs >> 1) & CELL_BITS


def can_slide(boards: Words) -> NDArray[np.uint32]:
    rows = CAN_SLIDE.take(boards.view(np.uint16)).view(np.uint32)
    rows |= rows >> 16
    return (rows | rows >> 8) & 3


class Batch:
    def __init__(self, count: int) -> None:
        self.rng = np.random.Generator(np.random.SFC64(1))
        self.words = self.openings(count)
        self.observe()

    def openings(self, count: int) -> Words:
        boards = np.zeros(count, np.uint64)
        boards |= np.uint64(1) << self.rng.integers(0, 16, count, np.uint64) * np.uint64(4)
        return (boards << (self.rng.random(count) < 0.1)) | self.spawns(boards)

    def spawns(self, boards: Words) -> Words:
        empty, bits = empty_cells(boards), self.rng.bit_generator.random_raw(len(boards))
        nth = (bits >> 32) * np.bitwise_count(empty) >> 32
        cell = empty_cells(empty * (CELL_BITS << 4) ^ nth * CELL_BITS) & empty
        return cell << (bits.astype(np.uint32) < 429_496_730)

    def observe(self) -> None:
        self.turned = transposed(self.words)
        legal = can_slide(self.words) | can_slide(self.turned) << 2
        self.action_mask, self.over = MASKS.take(legal).view(np.bool_).reshape(-1, 4), legal == 0
        self.boards = EXPONENTS.take(self.words.view(np.uint16)).view(np.uint8).reshape(-1, 4, 4)

    def step(self, actions: NDArray[np.int64]) -> NDArray[np.uint32]:
        # Arithmetic masks are several times quicker than `np.where`.
        is_vertical = (actions & 1).view(np.uint64) - np.uint64(1)
        rows = (self.words ^ (self.words ^ self.turned) & is_vertical).view(np.uint16)
        index = rows.astype(np.uint32)
        index.view(np.uint64)[:] |= np.repeat(IS_BACKWARD.take(actions) << 16, 2)
        found = SLIDES.take(index)
        slid, points = found.astype(np.uint16).view(np.uint64), found >> 16 << 2
        slid ^= (slid ^ transposed(slid)) & is_vertical
        self.words = slid | self.spawns(slid) * (slid != self.words)
        ended = np.flatnonzero(self.over)
        self.words[ended] = self.openings(len(ended))
        self.observe()
        return points[0::4] + points[1::4] + points[2::4] + points[3::4]
