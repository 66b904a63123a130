"""The environments keep Gymnasium's contract, and play the server's games."""

import copy
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from tilewright import Client, twenty48

OWN_PIECES = {"width": 5, "height": 6, "pieces": [{"name": "V", "shape": ["#.", "##"]}, "I"]}
ENVS = [
    ("tilewright/2048-v0", {}),
    ("tilewright/2048-v0", {"rows": 2, "cols": 3, "four_probability": 0.5}),
    ("tilewright/Blocks-v0", {}),
    ("tilewright/Blocks-v0", {"rules": "research", "actions": "columns"}),
    ("tilewright/Blocks-v0", {"rules": OWN_PIECES}),
]


@pytest.mark.parametrize(("name", "setup"), ENVS)
def test_gymnasiums_checker_passes(name: str, setup: Any) -> None:
    check_env(gymnasium.make(name, **setup).unwrapped)


@pytest.mark.parametrize(("name", "setup"), ENVS)
def test_a_game_stays_in_its_spaces_and_its_frames_keep_their_size(name: str, setup: Any) -> None:
    env = gymnasium.make(name, render_mode="rgb_array", **setup)
    env.action_space.seed(1)
    (_, info), first, points, over = env.reset(seed=1), env.render(), 0, False
    while not over:
        observation, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert observation in env.observation_space
        assert not info["illegal"]
        points += reward
    assert points == env.unwrapped.batch[0].score
    assert first.shape == env.render().shape
    assert not np.array_equal(first, env.render())


def test_a_seed_gives_the_servers_games(client: Client) -> None:
    for name, routes in ("2048", client.twenty48), ("Blocks", client.blocks):
        env, game = (
            gymnasium.make(f"tilewright/{name}-v0", render_mode="ansi"),
            routes.new_game(seed=9),
        )
        env.reset(seed=9)
        batch = env.unwrapped.batch
        for _ in range(20):
            action = batch.label(depth=1).best[0]
            moves = twenty48.DIRECTIONS if name == "2048" else batch.legal_moves(0)
            game.play(moves[action])
            env.step(action)
            assert env.render() == str(game)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(("name", "setup"), [ENVS[1], ENVS[4]])
def test_a_native_vector_matches_gymnasiums_own(name: str, setup: Any, mode: AutoresetMode) -> None:
    setup = {"num_envs": 4, "max_episode_steps": 12, **setup}
    native = gymnasium.make_vec(name, autoreset_mode=mode, **setup)
    plain = gymnasium.make_vec(
        name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **setup
    )
    assert (native.observation_space, native.action_space) == (
        plain.observation_space,
        plain.action_space,
    )
    assert data_equivalence(native.reset(seed=3), plain.reset(seed=3))
    rng, ends = np.random.default_rng(1), np.zeros(2)
    for _ in range(150):
        masks = native.action_masks()
        actions = (masks * rng.random(masks.shape) + 0.02 * rng.random(masks.shape) ** 9).argmax(1)
        actions[0] = rng.choice([actions[0], 1])
        (*ours, our_info), (*theirs, their_info) = native.step(actions), plain.step(actions)
        assert data_equivalence(tuple(ours), tuple(theirs))
        assert ours[0] in native.observation_space
        for key in their_info.keys() - {"final_info"}:
            assert data_equivalence(our_info[key], their_info[key]), key
        for key in their_info.get("final_info", ()):
            ended, ours_at_end = their_info["_final_info"], our_info["final_info"][key]
            assert np.array_equal(ours_at_end[ended], their_info["final_info"][key][ended]), key
        ends += ours[2].sum(), ours[3].sum()
    assert ends.all()


def test_without_autoreset_a_mask_resets() -> None:
    envs = gymnasium.make_vec("tilewright/2048-v0", 2, size=2, autoreset_mode="Disabled")
    envs.reset(seed=1)
    while not envs.batch.over.all():
        envs.step(envs.action_masks().argmax(axis=1))
    envs.reset(options={"reset_mask": np.array([True, False])})
    assert envs.batch.over.tolist() == [False, True]


def test_a_copy_of_an_environment_is_separate() -> None:
    env = gymnasium.make("tilewright/2048-v0", board="2,4/0,0")
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    assert env.step(0)[4]["illegal"]
    assert data_equivalence(env.step(2), twin.step(2))


@pytest.mark.parametrize("action", [4, -1, 1.5, "up", [1, 2], None])
def test_a_bad_action_is_refused(action: Any) -> None:
    env = gymnasium.make("tilewright/2048-v0").unwrapped
    with pytest.raises(ValueError, match="actions"):
        env.step(action)
