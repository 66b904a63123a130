"""The examples run, and so does the Python in the manual."""

import itertools
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from harness import CHECKOUT, Server
from tilewright import Client, twenty48


def output_of(example: str, *flags: str) -> str:
    command = [sys.executable, CHECKOUT / "examples" / example, *flags]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("game", ["2048", "blocks"])
def test_the_example_client_plays(server: Server, client: Client, game: str) -> None:
    output = output_of("play.py", game, "--server", server.url, "--max-moves", "30")
    id, score = re.fullmatch(r"game (\S+): (\d+) points in 30 moves\n", output).groups()
    assert (client.twenty48 if game == "2048" else client.blocks).game(id).score == int(score)


def test_the_example_agent_is_compared_with_the_bots() -> None:
    output = output_of("train.py", "--seconds", "0.5", "--games", "2")
    rows = re.findall(r"^(\D+?) +([\d,]+) ±", output, re.MULTILINE)
    scores = {name: int(score.replace(",", "")) for name, score in rows}
    assert scores["learned"] > scores["random"]
    assert "this agent" in scores


def test_the_example_agent_learns(monkeypatch: pytest.MonkeyPatch) -> None:
    agent = runpy.run_path(str(CHECKOUT / "examples/train.py"))["Agent"]()
    # A second for each step, so that it trains as long on any machine.
    monkeypatch.setattr("time.monotonic", itertools.count().__next__)
    agent.train(1500)
    batch = twenty48.Batch(50, seed=0, autoreset=False)
    while not batch.over.all():
        batch.step(agent.choose(batch)[0])
    # Untrained, it averages about 3,000.
    assert batch.scores.mean() > 6000


@pytest.mark.parametrize("page", ["README.md", "docs/reference/python.md"])
def test_the_manuals_python_runs(server: Server, tmp_path: Path, page: str) -> None:
    text = (CHECKOUT / page).read_text().replace("http://localhost:2048", server.url)
    program = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    assert "tilewright" in program
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True, cwd=tmp_path)
