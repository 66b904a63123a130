"""A game in process goes as the server's does."""

import copy
import json
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from tilewright import Client, blocks, twenty48

GAMES = [
    (twenty48, {"seed": 7}),
    (twenty48, {"seed": "any text", "rows": 2, "cols": 3, "four_probability": 0.5}),
    (blocks, {"seed": 7}),
    (blocks, {"seed": 2**64 - 1, "rules": {"preset": "versus", "garbage": {"chance": 0.5}}}),
    (blocks, {"seed": 1, "field": "###...####", "piece": "T", "queue": "IO"}),
]


def routes_of(client: Client, module: Any) -> Any:
    return client.twenty48 if module is twenty48 else client.blocks


@pytest.mark.parametrize(("module", "setup"), GAMES)
def test_a_seed_gives_the_servers_game(client: Client, module: Any, setup: Any) -> None:
    here, there = module.Game(**setup), routes_of(client, module).new_game(**setup)
    while not here.over and here.move_count < 25:
        advice, cells = here.best_move(nodes=50), "board" if module is twenty48 else "field"
        assert (getattr(here, cells), here.legal_moves) == (
            getattr(there, cells),
            there.legal_moves,
        )
        assert advice.moves == module.best_move(here.state, nodes=50).moves
        assert here.play(advice) == replace(there.play(advice), id=None, seq=None, ranked=None)
    assert here.undo() == replace(there.undo(), id=None, seq=None, ranked=None)
    assert here.replay() == there.replay()


@pytest.mark.parametrize(("module", "setup"), GAMES)
def test_a_copy_meets_the_same_chance(module: Any, setup: Any) -> None:
    game = module.Game(**setup)
    game.play(game.legal_moves[0])
    twins = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    assert module.Game.from_replay(game.replay()).state == game.state
    move = game.legal_moves[-1]
    after = game.play(move)
    assert [(twin.move_count, twin.play(move)) for twin in twins] == [(1, after)] * 3
    assert pickle.loads(pickle.dumps(after)) in {after}


def test_legal_moves_are_those_that_a_bot_ranks() -> None:
    game = blocks.Game(seed=1)
    listed = {(move.cells, move.use_hold) for move in game.legal_moves}
    assert listed == {(move.cells, move.use_hold) for move in game.best_move().moves}


def test_a_touch_is_a_move() -> None:
    assert (0, 0) in blocks.Game(piece="O").play({"touch": (0, 0)}).last.cells


@pytest.mark.parametrize(
    ("module", "setup", "act"),
    [
        (twenty48, {"board": "2,4/0,0"}, lambda game: game.play("up")),
        (twenty48, {"board": "2,4/4,2"}, lambda game: game.play("up")),
        (twenty48, {"seed": 1}, lambda game: game.play(2)),
        (twenty48, {"seed": 1}, lambda game: game.undo()),
        (blocks, {"seed": 1}, lambda game: game.play({"cells": [[0, 0]]})),
        (blocks, {"seed": 1}, lambda game: game.play({"touch": [200, 200]})),
    ],
)
def test_an_illegal_action_gets_the_servers_message(
    client: Client, module: Any, setup: Any, act: Any
) -> None:
    messages = set()
    for game in module.Game(**setup), routes_of(client, module).new_game(**setup):
        before = game.state
        with pytest.raises(ValueError, match=".") as refusal:
            act(game)
        assert game.state == before
        messages.add(str(refusal.value))
    assert len(messages) == 1


def test_a_replay_is_read_from_its_file(tmp_path: Path) -> None:
    game, file = twenty48.Game(seed=1), tmp_path / "replay.json"
    game.play(game.legal_moves[0])
    file.write_text(json.dumps(game.replay()), "utf-8-sig")
    assert twenty48.Game.from_replay(file).state == game.state


def test_a_false_replay_is_refused() -> None:
    game = twenty48.Game(seed=1)
    game.play(game.legal_moves[0])
    replay = game.replay()
    replay["steps"][0]["spawn"]["value"] = 8
    with pytest.raises(ValueError, match="step 1"):
        twenty48.Game.from_replay(replay)


def labels_in(drawable: Any) -> list[str]:
    return [part.text for part in ElementTree.fromstring(drawable._repr_svg_()) if part.text]


def test_boards_and_games_draw_themselves() -> None:
    assert labels_in(twenty48.Board([[2, 0], [0, 1 << 40]])) == ["2", str(1 << 40)]
    assert labels_in(twenty48.Game(board="2,0/0,4")) == ["2", "4", "score 0, move 0"]
    position = blocks.position("TTT.......", piece="I", queue="OS")
    assert labels_in(position)[:6] == ["piece", "I", "hold", "next", "O", "S"]
    assert position.field._repr_svg_().count("<rect") == 11


def test_a_pieces_name_is_drawn_as_text() -> None:
    assert "<script>&" in labels_in(replace(blocks.Game().state, piece="<script>&"))
