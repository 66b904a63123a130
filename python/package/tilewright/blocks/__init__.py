"""A falling-block game that is played one placement at a time, and its bots."""

from ._batch import Afterstates, Batch
from ._field import Field, FieldLike, Rules
from ._game import Game, Model, best_move, bots, placements, position, presets
from ._types import Analysis, Choice, LastMove, Move, Placement, Position, State

__all__ = [
    "Afterstates",
    "Analysis",
    "Batch",
    "Choice",
    "Field",
    "FieldLike",
    "Game",
    "LastMove",
    "Model",
    "Move",
    "Placement",
    "Position",
    "Rules",
    "State",
    "best_move",
    "bots",
    "placements",
    "position",
    "presets",
]
