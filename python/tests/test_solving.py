"""The engines in process answer and refuse as the server does."""

from dataclasses import replace
from typing import Any

import numpy as np
import pytest
from harness import CHECKOUT
from tilewright import Client, blocks, twenty48

BOARD = [[2, 2, 0, 0], [0, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 8]]
EXPONENTS = [[1, 1, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 3]]
FIELD = ["##........", "#...######", "##.#######"]
CELLS = [[int(mark == "#") for mark in row] for row in FIELD]


def untimed(analysis: Any) -> Any:
    return replace(analysis, elapsed_ms=0)


@pytest.mark.parametrize(
    ("written", "format"),
    [
        (BOARD, None),
        (sum(BOARD, []), None),
        ("2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8", None),
        (np.array(BOARD, np.float32), None),
        (np.array(BOARD, np.longdouble), None),
        (np.array(BOARD, ">u2").T.copy().T, None),
        (list(np.array(BOARD)), None),
        (str(np.array(BOARD)), None),
        (str(twenty48.Board(BOARD)), None),
        (
            {
                "grid": {
                    "cells": [[{"value": tile} for tile in col] for col in zip(*BOARD, strict=True)]
                }
            },
            None,
        ),
        (np.array(EXPONENTS, np.uint8), "exponents"),
        ("1100020000000003", "hex"),
        (0x3000000000200011, "bitboard"),
        (np.uint64(0x3000000000200011), "bitboard"),
        ("0x3000000000200011", "bitboard"),
    ],
)
def test_every_form_of_a_board_reads(written: Any, format: Any) -> None:
    assert np.array_equal(twenty48.Board(written, format), BOARD)
    expected = untimed(twenty48.best_move(BOARD, depth=1))
    assert untimed(twenty48.best_move(written, format=format, depth=1)) == expected


@pytest.mark.parametrize(
    "written", [FIELD, "/".join(FIELD), CELLS, np.array(CELLS, bool), str(np.array(CELLS))]
)
def test_every_form_of_a_field_reads(written: Any) -> None:
    position = blocks.position(written, piece="T")
    assert list(position.field) == list(blocks.Field(written)) == FIELD
    assert blocks.position(position.fumen, piece="T").field == position.field


def test_a_board_slides() -> None:
    board = twenty48.Board("2,2/0,4")
    assert board.slide("left") == (((4, 0), (4, 0)), 4)
    assert (board.slide("up"), board.largest_tile) == (None, 4)


def test_every_2048_bot_answers_as_on_the_server(client: Client) -> None:
    assert twenty48.bots() == client.twenty48.bots()
    for bot in twenty48.bots():
        board = "2,4/0,2" if bot.name == "exact" else BOARD
        for budget in ({"depth": 2}, {"nodes": 500, "target": 16}):
            here = twenty48.best_move(board, bot=bot.name, **budget)
            assert untimed(here) == untimed(
                client.twenty48.best_move(board, bot=bot.name, **budget)
            )
            assert all(0 <= choice.chance <= 1 for choice in here.moves)


def test_every_blocks_bot_answers_as_on_the_server(client: Client) -> None:
    assert blocks.bots() == client.blocks.bots()
    for bot in blocks.bots():
        query = {"piece": "T", "queue": "IO", "bot": bot.name, "nodes": 500, "with_fields": True}
        here = blocks.best_move(FIELD, **query)
        assert untimed(here) == untimed(client.blocks.best_move(FIELD, **query))
        assert here.move == here.moves[0]


def test_time_and_threads_give_a_legal_move() -> None:
    assert twenty48.best_move(BOARD, time_ms=20, threads=2).move in twenty48.DIRECTIONS
    assert twenty48.best_move("2,4/4,2").move is None


def test_placements_have_their_spins_and_keys() -> None:
    (spin,) = (own for own in blocks.placements(FIELD, piece="T") if own.lines == 2)
    assert (spin.spin, spin.inputs[-1]) == ("full", "drop")
    assert blocks.presets()["classic"]["previews"] == 1


def test_a_model_plays_as_on_the_server(client: Client) -> None:
    for game, routes, file, query in [
        (twenty48, client.twenty48, "network-v1.bin", {"board": BOARD, "depth": 1}),
        (blocks, client.blocks, "player-v1.txt", {"field": FIELD, "piece": "T"}),
    ]:
        path = CHECKOUT / "tests/data" / file
        here = game.best_move(model=game.Model(path), **query)
        assert untimed(here) == untimed(routes.best_move(model=routes.upload_model(path), **query))
        assert here.moves != game.best_move(bot=here.bot, **query).moves


def test_a_wrong_model_is_refused() -> None:
    player = CHECKOUT / "tests/data/player-v1.txt"
    with pytest.raises(ValueError, match="not for 2048"):
        twenty48.best_move(BOARD, model=blocks.Model(player))
    with pytest.raises(ValueError, match="expected a Model"):
        twenty48.best_move(BOARD, model=str(player))
    with pytest.raises(ValueError, match="."):
        twenty48.Model(player)


@pytest.mark.parametrize(
    ("game", "query"),
    [
        ("twenty48", {"board": "2,6/0,0"}),
        ("twenty48", {"board": [[2, 2], [2]]}),
        ("twenty48", {"board": np.full((4, 4), -2)}),
        ("twenty48", {"board": np.zeros((17, 17))}),
        ("twenty48", {"board": np.zeros((2, 2, 2))}),
        ("twenty48", {"board": None}),
        ("twenty48", {"board": BOARD, "depth": 0}),
        ("twenty48", {"board": BOARD, "depth": 2, "time_ms": 5}),
        ("twenty48", {"board": BOARD, "nodes": 1 << 70}),
        ("twenty48", {"board": BOARD, "bot": "nobody"}),
        ("twenty48", {"board": BOARD, "bot": "exact"}),
        ("twenty48", {"board": BOARD, "target": 100}),
        ("twenty48", {"board": BOARD, "four_probability": 2}),
        ("blocks", {"field": FIELD}),
        ("blocks", {"field": ["##"], "piece": "T"}),
        ("blocks", {"piece": "Q"}),
        ("blocks", {"piece": "T", "rules": {"width": 99}}),
    ],
)
def test_bad_input_gets_the_servers_message(client: Client, game: str, query: Any) -> None:
    with pytest.raises(ValueError, match=".") as here:
        globals()[game].best_move(**query)
    with pytest.raises(ValueError, match=".") as there:
        getattr(client, game).best_move(**query)
    assert str(here.value) == str(there.value)


def nested(depth: int) -> list[Any]:
    rows: list[Any] = []
    for _ in range(depth):
        rows = [rows]
    return rows


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"board": object()}, "type object"),
        ({"board": np.zeros((4, 4), complex)}, "complex128"),
        ({"board": np.broadcast_to(0, (10**6, 10**6))}, "more than 10000 values"),
        ({"board": [0] * 20_000}, "more than 10000 values"),
        ({"board": np.zeros((10**12, 0))}, "more than 10000 values"),
        ({"board": nested(5000)}, "cannot be written as JSON"),
        ({"board": BOARD, "time_ms": float("inf")}, "Out of range"),
        ({"board": BOARD, "deph": 2}, 'unknown field "deph"'),
        ({"board": BOARD, "threads": 0}, "threads"),
    ],
)
def test_what_only_python_can_write_is_refused(query: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        twenty48.best_move(**query)
