"""Measures steps a second, beside whichever other environments are installed.

Every engine makes random legal moves, restarts its finished games, and gives observations, rewards
and action masks. Only its step is timed, and not the choice of actions.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np
import numpy_arrays
import numpy_bitboards
from tilewright import blocks, twenty48

# Given the actions, or None for the first call, it steps and returns the action masks.
Step = Callable[[Any], Any]
Engine = tuple[str, int, Callable[[int], Step]]

RNG = np.random.default_rng(1)


def of_batch(batch: Any, *, afterstates: bool = False) -> Step:
    def step(actions: Any) -> Any:
        if actions is not None:
            batch.step(actions)
        if afterstates:
            batch.afterstates()
        return batch.action_mask

    return step


def of_env(env: Any) -> Step:
    """For one environment, or for a vector of them."""
    is_vector = isinstance(env, gymnasium.vector.VectorEnv)

    def step(actions: Any) -> Any:
        if actions is None:
            info = env.reset(seed=1)[1]
        else:
            _, _, over, _, info = env.step(actions if is_vector else actions[0])
            if not is_vector and over:
                info = env.reset()[1]
        return info["action_mask"] if is_vector else info["action_mask"][np.newaxis]

    return step


def of_jax(start: Any, advance: Any, mask_of: Any, count: int) -> Step:
    """Without their wrappers for restarts, which slow them: all games go back to the start."""
    import jax

    state, advance = (
        jax.jit(jax.vmap(start))(jax.random.split(jax.random.PRNGKey(1), count)),
        jax.jit(jax.vmap(advance)),
    )
    first, keys, steps = state, jax.random.split(jax.random.PRNGKey(2), count), 0

    def step(actions: Any) -> Any:
        nonlocal state, steps
        if actions is not None:
            steps += 1
            # Few random games end within so many moves.
            state = jax.block_until_ready(advance(state if steps % 60 else first, actions, keys))
        return mask_of(state)

    return step


def jumanji(count: int) -> Step:
    from jumanji.environments import Game2048

    env = Game2048()
    return of_jax(env.reset, lambda s, a, _: env.step(s[0], a), lambda s: s[0].action_mask, count)


def pgx(count: int) -> Step:
    from pgx import make

    env = make("2048")
    return of_jax(env.init, env.step, lambda state: state.legal_action_mask, count)


def tetris_gymnasium(_: int) -> Step:
    from tetris_gymnasium.envs import Tetris
    from tetris_gymnasium.wrappers.grouped import GroupedActionsObservations

    return of_env(GroupedActionsObservations(Tetris(gravity=False)))


def engines_of_2048() -> Iterator[Engine]:
    name = "tilewright/2048-v0"
    yield "Env", 1, lambda _: of_env(gymnasium.make(name))
    for count in (1024, 16384, 131072):
        yield "Batch", count, lambda n: of_batch(twenty48.Batch(n, seed=1))
        yield "Batch, one thread", count, lambda n: of_batch(twenty48.Batch(n, seed=1, threads=1))
        yield "vector Env", count, lambda n: of_env(gymnasium.make_vec(name, n))
        yield "NumPy, arrays", count, lambda n: of_batch(numpy_arrays.Batch(n))
        yield "NumPy, bitboards", count, lambda n: of_batch(numpy_bitboards.Batch(n))
        for peer in (jumanji, pgx):
            if find_spec(peer.__name__):
                yield peer.__name__, count, peer


def engines_of_blocks() -> Iterator[Engine]:
    name = "tilewright/Blocks-v0"
    yield "Env", 1, lambda _: of_env(gymnasium.make(name))
    yield "Batch, afterstates", 1, lambda n: of_batch(blocks.Batch(n, seed=1), afterstates=True)
    yield "Batch", 1024, lambda n: of_batch(blocks.Batch(n, seed=1))
    yield "Batch, columns", 1024, lambda n: of_batch(blocks.Batch(n, seed=1, actions="columns"))
    yield "Batch, afterstates", 1024, lambda n: of_batch(blocks.Batch(n, seed=1), afterstates=True)
    if find_spec("tetris_gymnasium"):
        yield "Tetris-Gymnasium", 1, tetris_gymnasium


def random_legal(masks: Any) -> Any:
    masks = np.asarray(masks) != 0
    return (masks * RNG.integers(1, 1 << 15, masks.shape, np.int16)).argmax(axis=1)


class Runner:
    def __init__(self, step: Step) -> None:
        self.step, self.masks, self.rates = step, step(None), list[float]()
        for _ in range(3):
            self.masks = step(random_legal(self.masks))

    def measure(self, seconds: float) -> None:
        steps, spent, end = 0, 0.0, time.perf_counter() + seconds
        while time.perf_counter() < end:
            actions = random_legal(self.masks)
            start = time.perf_counter()
            self.masks = self.step(actions)
            steps, spent = steps + len(actions), spent + time.perf_counter() - start
        self.rates.append(steps / spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["2048", "blocks"])
    parser.add_argument("--seconds", type=float, default=0.4, help="for each engine in each round")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    engines = engines_of_2048() if arguments.game == "2048" else engines_of_blocks()
    runners = {(name, count): Runner(make(count)) for name, count, make in engines}
    for _ in range(arguments.rounds):
        for runner in runners.values():
            runner.measure(arguments.seconds)
    print(f"{'engine':20} {'games':>6} {'median steps/s':>15}  slowest and fastest round")
    for (name, count), runner in runners.items():
        median, low, high = statistics.median(runner.rates), min(runner.rates), max(runner.rates)
        print(f"{name:20} {count:6} {median:15,.0f}  {low:,.0f} to {high:,.0f}")


if __name__ == "__main__":
    main()
