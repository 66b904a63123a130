"""A state as a Gymnasium frame."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._types import BaseState

Frame = str | NDArray[np.uint8] | None

METADATA: dict[str, Any] = {"render_modes": ["human", "ansi", "rgb_array"], "render_fps": 8}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise ValueError(f"render_mode: {mode!r} is not one of {METADATA['render_modes']}")
    return mode


def render(state: BaseState, mode: str | None) -> Frame:
    if mode == "human":
        print(state, end="\n\n")
    if mode == "ansi":
        return str(state)
    return state._frame().pixels() if mode == "rgb_array" else None
