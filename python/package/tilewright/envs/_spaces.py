"""One game's observations, and their space."""

from typing import Any

import numpy as np
from gymnasium import spaces

from .. import blocks, twenty48
from ..blocks._batch import COUNTS

AnyBatch = twenty48.Batch | blocks.Batch

# Scores are exact below 2^53, and no tile, level or combo comes near that.
_BITS = 53


def observation_space(batch: AnyBatch) -> spaces.Space[Any]:
    if isinstance(batch, twenty48.Batch):
        return spaces.Box(0, _BITS, batch.boards.shape[1:], np.uint8)
    pieces = len(batch.piece_names)
    parts: dict[str, spaces.Space[Any]] = {
        "field": spaces.Box(0, 1, batch.fields.shape[1:], np.uint8),
        "piece": spaces.Discrete(pieces),
        "hold": spaces.Discrete(pieces + 1),
        **{name: spaces.Discrete(2) for name in ("can_hold", "back_to_back")},
        **{name: spaces.Box(0, 1 << _BITS, (1,), np.int64) for name in COUNTS},
    }
    if (queue := batch.observation.get("queue")) is not None:
        parts["queue"] = spaces.MultiDiscrete([pieces + 1] * queue.shape[1])
    return spaces.Dict(parts)


def observation_of(batch: AnyBatch, index: int) -> Any:  # noqa: ANN401
    whole = batch.observation
    if isinstance(whole, dict):
        return {name: part[index] for name, part in whole.items()}
    return whole[index]
