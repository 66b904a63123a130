"""Engines, bots and environments for 2048 and blocks, and a client for a Tilewright server.

    from tilewright import twenty48

    game = twenty48.Game(seed=1)
    game.play(game.best_move(time_ms=10))

"""

from . import blocks, twenty48
from ._batch import Labels
from ._native import VERSION
from ._types import BotInfo

__version__ = VERSION
__all__ = [
    "BotInfo",
    "Labels",
    "blocks",
    "twenty48",
]
