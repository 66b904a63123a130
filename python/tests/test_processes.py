"""Searches share the process: with other threads, with signals and with forks."""

import subprocess
import sys

import pytest
from harness import Server

# None of these would end by itself. The batch's first game is over, so the calling thread is left
# to wait for another.
ENDLESS = [
    "twenty48.best_move(BOARD, depth=64)",
    "twenty48.Game(seed=1).best_move(time_ms=3_600_000, threads=2)",
    "blocks.Game(seed=1).best_move(depth=64)",
    "blocks.Batch(4, seed=1).label(depth=64)",
    "twenty48.Batch.from_boards([FINISHED, BOARD], 'values', threads=2).label(depth=64)",
]
PRELUDE = """
import os, signal, threading
import numpy as np
from tilewright import blocks, twenty48
BOARD = twenty48.Board("2,2,0,0/0,4,0,0/0,0,0,0/0,0,0,8")
FINISHED = [[2, 4] * 2, [4, 2] * 2] * 2
twenty48.best_move(BOARD)
"""


def output_of(program: str) -> str:
    command = [sys.executable, "-c", PRELUDE + program]
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, timeout=120
    ).stdout


@pytest.mark.parametrize("search", ENDLESS)
def test_another_thread_runs_during_a_search_and_its_ctrl_c_stops_it(search: str) -> None:
    program = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    {search}
except KeyboardInterrupt:
    print(twenty48.best_move(BOARD, depth=1).depth)
"""
    assert output_of(program) == "1\n"


@pytest.mark.parametrize("change", ["batch.reset()", "batch.step(batch.action_mask.argmax(1))"])
def test_an_interrupted_batch_shows_its_games_as_they_are(change: str) -> None:
    program = f"""
batch = blocks.Batch(30_000, seed=1, actions="columns", threads=1)
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    while True:
        {change}
except ZeroDivisionError:
    print(np.array_equal(batch.observation["piece"], batch.copy().observation["piece"]))
"""
    assert output_of(program) == "True\n"


def test_a_signal_handler_cannot_search_within_a_search() -> None:
    program = """
signal.signal(signal.SIGALRM, lambda *_: twenty48.best_move(BOARD))
signal.setitimer(signal.ITIMER_REAL, 0.3, 0.3)
try:
    twenty48.best_move(BOARD, depth=64)
except RuntimeError as error:
    signal.setitimer(signal.ITIMER_REAL, 0)
    print(error)
"""
    assert "cannot search" in output_of(program)


def test_a_batch_works_in_a_fork_of_its_process() -> None:
    program = """
batch, actions = twenty48.Batch(10_000, seed=1, threads=2), np.ones(10_000, int)
batch.step(actions)
if child := os.fork():
    os.waitpid(child, 0)
print(batch.step(actions + 1).sum(), batch.label(depth=1).best.sum(), flush=True)
del batch
"""
    child, parent = output_of(program).splitlines()
    assert child == parent


def test_a_fork_does_not_share_a_clients_connections(server: Server) -> None:
    program = f"""
from tilewright import Client
client = Client("{server.url}", retry_seconds=0, timeout=10)
client.twenty48.bots()
child = os.fork()
bot = "snake" if child else "random"
answers = {{client.twenty48.best_move(BOARD, bot=bot, depth=1).bot for _ in range(100)}}
if child:
    os.waitpid(child, 0)
print(*answers, flush=True)
"""
    assert output_of(program).split() == ["random", "snake"]
