"""Engines, bots and environments for 2048 and blocks, and a client for a Tilewright server.

    from tilewright import twenty48

    game = twenty48.Game(seed=1)
    game.play(game.best_move(time_ms=10))

Importing the package registers `tilewright/2048-v0` and `tilewright/Blocks-v0` with Gymnasium.
"""

from . import blocks, envs, twenty48
from ._batch import Labels
from ._native import VERSION
from ._types import BotInfo
from .client import Client, InvalidRequest, ServerError

__version__ = VERSION
__all__ = [
    "BotInfo",
    "Client",
    "InvalidRequest",
    "Labels",
    "ServerError",
    "blocks",
    "envs",
    "twenty48",
]
