"""Trains a 2048 agent for a minute, and compares it with the built-in bots.

The agent is an n-tuple network, which learns by TD(0) what each afterstate is worth.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from tilewright import twenty48

Integers = NDArray[np.int64]

# Each tuple is some cells, whose tiles together pick one weight from the tuple's table.
TUPLES = np.array([[0, 1, 2, 3, 4], [4, 5, 6, 7, 8], [0, 1, 2, 4, 5], [4, 5, 6, 8, 9]])
GRID = np.arange(16).reshape(4, 4)
SYMMETRIES = [np.rot90(side, turns).ravel() for side in (GRID, GRID.T) for turns in range(4)]
CELLS = np.concatenate([symmetry[TUPLES] for symmetry in SYMMETRIES])
PLACE_VALUES = (np.eye(16)[:, CELLS] @ 16 ** np.arange(5)).astype(np.float32)
TABLES = np.tile(np.arange(len(TUPLES)), len(SYMMETRIES)) * 16**5
LEARNING_RATE = 0.25 / len(CELLS)


class Agent:
    def __init__(self) -> None:
        self.weights = np.zeros(len(TUPLES) * 16**5, np.float32)

    def choose(self, batch: twenty48.Batch) -> tuple[Integers, NDArray[np.float64], Integers]:
        """Each game's best action, its worth, and the weights that its afterstate picks."""
        after = batch.afterstates()
        picks = (after.board.reshape(-1, 16).clip(max=15) @ PLACE_VALUES).astype(int) + TABLES
        worth = np.full((len(batch), 4), -np.inf)
        worth[after.game, after.action] = after.reward + self.weights.take(picks).sum(axis=1)
        best = worth.argmax(axis=1)
        chosen = picks[after.action == best[after.game]]
        return best, np.where(batch.over, 0, worth.max(axis=1)), chosen

    def train(self, seconds: float) -> int:
        batch, moves, end = twenty48.Batch(512, seed=1_000_000), 0, time.monotonic() + seconds
        actions, _, picks = self.choose(batch)
        while time.monotonic() < end:
            batch.step(actions)
            actions, worth, next_picks = self.choose(batch)
            weights = self.weights.take(picks)
            errors = worth[batch.moved] - weights.sum(axis=1)
            self.weights[picks] = weights + LEARNING_RATE * errors[:, np.newaxis]
            picks, moves = next_picks, moves + len(picks)
        return moves


def report(name: str, policy: Callable[[twenty48.Batch], Integers], games: int) -> None:
    batch = twenty48.Batch(games, seed=0, autoreset=False)
    while not batch.over.all():
        batch.step(policy(batch))
    mean, interval = batch.scores.mean(), 1.96 * batch.scores.std(ddof=1) / games**0.5
    wins = (batch.boards.max(axis=(1, 2)) >= 11).mean()
    print(f"{name:10} {mean:9,.0f} ± {interval:6,.0f} points, 2048 in {wins:4.0%} of {games} games")


def bot(name: str) -> Callable[[twenty48.Batch], Integers]:
    """It looks one move ahead, as the agent does."""
    return lambda batch: batch.label(bot=name, depth=1).best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--games", type=int, default=200)
    arguments, agent = parser.parse_args(), Agent()
    print(f"trained on {agent.train(arguments.seconds):,} moves")
    report("this agent", lambda batch: agent.choose(batch)[0], arguments.games)
    for name in ("random", "snake", "heuristic", "learned"):
        report(name, bot(name), arguments.games)


if __name__ == "__main__":
    main()
