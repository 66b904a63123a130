"""Gymnasium environments. Each takes its game's rules as keywords, such as `size` or `rules`."""

import gymnasium

from ._single import BlocksEnv, Twenty48Env
from ._vector import BlocksVectorEnv, Twenty48VectorEnv

__all__ = ["BlocksEnv", "BlocksVectorEnv", "Twenty48Env", "Twenty48VectorEnv"]

gymnasium.register(
    "tilewright/2048-v0",
    entry_point=f"{__name__}:Twenty48Env",
    vector_entry_point=f"{__name__}:Twenty48VectorEnv",
)
gymnasium.register(
    "tilewright/Blocks-v0",
    entry_point=f"{__name__}:BlocksEnv",
    vector_entry_point=f"{__name__}:BlocksVectorEnv",
)
