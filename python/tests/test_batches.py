"""A batch plays the games that `Game` would, one by one."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from tilewright import blocks, twenty48

SMALL_FIELD = {"preset": "modern", "width": 6, "height": 8}
BATCHES = [
    (twenty48, {}, {}),
    (twenty48, {"rows": 2, "cols": 3, "four_probability": 0.3}, {}),
    (twenty48, {"board": "32768,32768,0/0,2,0/0,0,0"}, {}),
    (blocks, {"rules": SMALL_FIELD}, {}),
    (blocks, {"rules": "research"}, {"actions": "columns"}),
    (blocks, {"rules": {"preset": "versus", "garbage": {"chance": 0.5}}, "piece": "T"}, {}),
]


def random_actions(batch: Any, rng: np.random.Generator) -> Any:
    return (batch.action_mask * rng.integers(1, 999, batch.action_mask.shape, np.int16)).argmax(1)


def move_of(batch: Any, index: int, action: int) -> Any:
    is_blocks = isinstance(batch, blocks.Batch)
    return batch.legal_moves(index)[action] if is_blocks else twenty48.DIRECTIONS[action]


def cells_of(state: Any, shape: tuple[int, int]) -> Any:
    if isinstance(state, twenty48.State):
        return np.log2(np.maximum(state.board, 1))
    rows = ["." * shape[1]] * (shape[0] - len(state.field)) + list(state.field)
    return [[mark != "." for mark in row] for row in rows]


@pytest.mark.parametrize(("module", "setup", "options"), BATCHES)
def test_a_batch_plays_as_single_games(module: Any, setup: Any, options: Any) -> None:
    count, steps = (35, 150) if module is twenty48 else (3, 60)
    batch, rng = module.Batch(count, seed=5, **setup, **options), np.random.default_rng(1)
    games, restarts = [module.Game(seed=5 + index, **setup) for index in range(count)], 0
    for _ in range(steps):
        actions, ended = random_actions(batch, rng), batch.over
        moves = [None if ended[i] else move_of(batch, i, actions[i]) for i in range(count)]
        rewards = batch.step(actions)
        assert np.array_equal(batch.moved, ~ended)
        cells = batch.boards if module is twenty48 else batch.fields
        for index, move in enumerate(moves):
            if move is None:
                games[index], restarts = module.Game(seed=batch.seeds[index], **setup), restarts + 1
            before = games[index].score
            state = games[index].play(move) if move else games[index].state
            assert replace(batch[index], last=None) == replace(state, last=None)
            assert (rewards[index], batch.over[index]) == (state.score - before, state.over)
            assert np.array_equal(cells[index], cells_of(state, cells.shape[1:]))
    assert restarts > 0
    assert batch.scores.tolist() == [game.score for game in games]
    assert batch.move_counts.tolist() == [game.move_count for game in games]


@pytest.mark.parametrize(("module", "count"), [(twenty48, 9001), (blocks, 201)])
def test_threads_change_nothing(module: Any, count: int) -> None:
    alone, shared = (module.Batch(count, seed=1, threads=threads) for threads in (1, 3))
    rng = np.random.default_rng(1)
    for _ in range(30):
        actions = random_actions(alone, rng)
        assert np.array_equal(alone.step(actions), shared.step(actions))
    np.testing.assert_equal(alone.observation, shared.observation)
    np.testing.assert_equal(alone.afterstates(), shared.afterstates())
    np.testing.assert_equal(alone.label(depth=1), shared.label(depth=1))
    assert alone[-1] == module.Batch.copy(shared)[count - 1]


@pytest.mark.parametrize(("module", "setup", "options"), BATCHES)
def test_afterstates_and_labels_cover_the_legal_moves(
    module: Any, setup: Any, options: Any
) -> None:
    batch, rng = module.Batch(5, seed=1, **setup, **options), np.random.default_rng(1)
    for _ in range(4):
        batch.step(random_actions(batch, rng))
    after, labels = batch.afterstates(), batch.label(nodes=100)
    assert np.array_equal([after.game, after.action], np.nonzero(batch.action_mask))
    assert np.array_equal(~np.isnan(labels.values), batch.action_mask)
    for index in range(len(batch)):
        extra = {"with_fields": True} if module is blocks else {}
        choices = module.best_move(batch[index], nodes=100, **extra).moves
        for row in np.flatnonzero(after.game == index):
            move = move_of(batch, index, after.action[row])
            if module is blocks:
                (own,) = (
                    c for c in choices if (c.cells, c.use_hold) == (move.cells, move.use_hold)
                )
                assert (after.lines[row], after.attack[row]) == (own.lines, own.attack)
                assert np.array_equal(after.field[row], cells_of(own, after.field.shape[1:]))
            else:
                (own,) = (choice for choice in choices if choice.move == move)
                assert after.reward[row] == own.gained
                assert np.array_equal(after.board[row], np.log2(np.maximum(own.board, 1)))
            assert labels.values[index, after.action[row]] == own.value
        if not batch.over[index]:
            assert labels.values[index, labels.best[index]] == np.nanmax(labels.values[index])


def test_a_blocks_action_names_its_place() -> None:
    batch = blocks.Batch(1, piece="I", queue="O")
    assert batch.action_shape == (2, 4, 10, 40)
    moves = batch.legal_moves(0)
    assert moves[np.ravel_multi_index((0, 1, 9, 0), batch.action_shape)].cells[-1] == (9, 3)
    assert moves[np.ravel_multi_index((1, 0, 0, 0), batch.action_shape)].piece == "O"


def test_boards_in_an_array_are_labelled_with_chances() -> None:
    boards = np.array([[[8, 4], [2, 0]], [[2, 4], [4, 2]]])
    for array, format in [(boards, "values"), (np.log2(np.maximum(boards, 1)), "exponents")]:
        batch = twenty48.Batch.from_boards(np.asfortranarray(array), format)
        labels = batch.label(chances=True, target=16)
        analysis = twenty48.best_move(boards[0], target=16)
        assert twenty48.DIRECTIONS[labels.best[0]] == analysis.move
        for choice in analysis.moves:
            assert labels.chances[0, twenty48.DIRECTIONS.index(choice.move)] == choice.chance
        assert np.isnan(labels.chances[1]).all()
        assert batch.over.tolist() == [False, True]


@pytest.mark.parametrize(
    "rules",
    [
        {"scoring": {"rows_per_level": 2}},
        {"preset": "versus", "garbage": {"chance": 0.3}},
        {"previews": 0},
        "research",
    ],
)
def test_an_observation_loads_again(rules: Any) -> None:
    batch = blocks.Batch(70, seed=1, rules=rules)
    for _ in range(15):
        batch.step(batch.label(nodes=300).best)
    loaded = blocks.Batch.from_fields(**batch.observation, rules=rules)
    assert data_equivalence(loaded.observation, batch.observation)
    assert data_equivalence(loaded.afterstates(), batch.afterstates())
    assert np.array_equal(loaded.label(depth=1).best, batch.label(depth=1).best)


def test_what_a_position_leaves_out_is_as_at_the_start() -> None:
    batch = blocks.Batch.from_fields(
        np.zeros((1, 2, 10), bool), [2], hold=[0], rules={"start_level": 4}
    )
    assert (batch[0].level, batch[0].combo, batch[0].can_hold) == (4, 0, True)


def test_a_position_with_no_queue_plays_on() -> None:
    batch = blocks.Batch.from_fields(np.zeros((1, 0, 10)), [2], seed=1)
    assert (batch[0].piece, batch[0].queue) == ("T", ())
    for _ in range(20):
        batch.step(batch.label(nodes=100).best)
    assert (batch[0].move_count, len(batch[0].queue)) == (20, 5)


@pytest.mark.parametrize("module", [twenty48, blocks])
def test_an_illegal_action_changes_nothing(module: Any) -> None:
    batch = module.Batch(1, **({"board": "2,4/0,0"} if module is twenty48 else {}))
    before = batch[0]
    assert batch.step(batch.action_mask.argmin(axis=1)).tolist() == [0]
    assert (batch[0], batch.moved.tolist()) == (before, [False])


def test_resets_and_copies() -> None:
    batch = twenty48.Batch(3, seed=[1, 2**64 - 1, 1])
    twin, boards = copy.deepcopy(batch), batch.boards
    kept = boards.copy()
    batch.reset(10, where=[False, True, False])
    assert (batch.seeds.tolist(), twin.seeds.tolist()) == ([1, 11, 1], [1, 2**64 - 1, 1])
    batch.reset()
    assert batch.seeds[0] == batch.seeds[2] != 1
    assert np.array_equal(boards, kept)
    assert twenty48.Batch(1).seeds != twenty48.Batch(1).seeds


@pytest.mark.parametrize(
    "actions",
    [
        [0, 1, 2, 3],
        np.arange(4, dtype=np.uint8),
        np.arange(4, dtype=np.uint64),
        np.arange(4, dtype=">i8"),
        (np.arange(8) // 2)[::2],
        np.frombuffer(b"\0" + np.arange(4).tobytes(), np.int64, offset=1),
    ],
)
def test_actions_may_be_any_integers(actions: Any) -> None:
    batch, plain = twenty48.Batch(4, seed=1), twenty48.Batch(4, seed=1)
    batch.step(actions)
    plain.step(np.arange(4))
    assert np.array_equal(batch.boards, plain.boards)


HUGE = np.broadcast_to(0, (10**9, 4, 4))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda batch: batch.step([0, 4]), r"actions\[1\]: 4 is not from 0 to 3"),
        (lambda batch: batch.step([-(2**63), 0]), r"actions\[0\]"),
        (lambda batch: batch.step(np.array([0, 2**63], np.uint64)), "below 2"),
        (lambda batch: batch.step([0, 2**70]), "expected integers"),
        (lambda batch: batch.step([0.0, 1.0]), "expected integers"),
        (lambda batch: batch.step(["up", "up"]), "expected integers"),
        (lambda batch: batch.step([[0, 1]]), "shape"),
        (lambda batch: batch.step(HUGE), "shape"),
        (lambda batch: batch.reset(where=[0, 1]), "booleans"),
        (lambda batch: batch.reset(-1), "seed"),
        (lambda batch: batch.reset("text"), "seed"),
        (lambda batch: batch.reset([1, 2, 3]), "shape"),
        (lambda batch: batch.label(bot="exact"), "exact"),
        (lambda batch: batch.label(depth=1, nodes=1), "one budget"),
        (lambda _: twenty48.Batch(0), "from 1 to"),
        (lambda _: twenty48.Batch(10**30), "from 1 to"),
        (lambda _: twenty48.Batch(2.5), "integer"),
        (lambda _: twenty48.Batch(1, size=17), "size"),
        (lambda _: twenty48.Batch(1, threads=10**6), "threads"),
        (lambda _: twenty48.Batch.from_boards(HUGE, "values"), "from 1 to"),
        (lambda _: twenty48.Batch.from_boards(np.zeros((4, 4)), "values"), "shape"),
        (lambda _: twenty48.Batch.from_boards(np.zeros((1, 0, 4)), "values"), "rows"),
        (lambda _: twenty48.Batch.from_boards([[[2, 6], [0, 0]]], "values"), "position 0: row 1"),
        (lambda _: twenty48.Batch.from_boards([[[2, 99], [0, 0]]], "exponents"), "largest"),
        (lambda _: twenty48.Batch.from_boards([[[2, np.nan], [0, 0]]], "values"), "whole"),
        (lambda _: blocks.Batch(1 << 19), "from 1 to"),
        (lambda _: blocks.Batch(1, actions="keys"), "actions"),
        (lambda _: blocks.Batch(1, rules={"height": 1}), "rules"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 4, 9)), [0]), "rows of 10"),
        (lambda _: blocks.Batch.from_fields(np.ones((1, 1, 10)), [0]), "is full"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 1, 10)), [8]), "not a piece"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 1, 10)), [7]), "missing"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 1, 10)), [0], queue=[[0] * 33]), "32"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 1, 10)), [0], queue=[[7, 3]]), "follows"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 1, 10)), [0], level=[0]), "level: 0"),
        (lambda _: blocks.Batch.from_fields(np.zeros((1, 1, 10)), [0], lines=[0]), "no such key"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(act: Any, message: str) -> None:
    batch = twenty48.Batch(2, seed=1)
    with pytest.raises(ValueError, match=message):
        act(batch)
    assert list(batch) == list(twenty48.Batch(2, seed=1))
    assert np.array_equal(batch.boards, twenty48.Batch(2, seed=1).boards)


def test_changing_an_array_restarts_no_game() -> None:
    batch = twenty48.Batch(2, seed=1)
    batch.over[:] = True
    batch.step(batch.action_mask.argmax(axis=1))
    assert batch.move_counts.tolist() == [1, 1]
