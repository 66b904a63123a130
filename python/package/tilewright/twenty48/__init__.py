"""2048 on boards from 2×2 to 16×16, and its bots."""

from ._batch import Afterstates, Batch
from ._board import DIRECTIONS, Board, BoardLike, Direction, Format
from ._game import Game, Model, best_move, bots
from ._types import Analysis, Choice, LastMove, Move, Position, Rules, Spawn, State

__all__ = [
    "DIRECTIONS",
    "Afterstates",
    "Analysis",
    "Batch",
    "Board",
    "BoardLike",
    "Choice",
    "Direction",
    "Format",
    "Game",
    "LastMove",
    "Model",
    "Move",
    "Position",
    "Rules",
    "Spawn",
    "State",
    "best_move",
    "bots",
]
