"""An environment of many games, which step in one call and on all cores."""

from typing import Any, Generic

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .. import _arrays, blocks, twenty48
from ._rendering import METADATA, checked_mode, render
from ._single import BatchT
from ._spaces import observation_of, observation_space

Flags = NDArray[np.bool_]


class _VectorEnv(VectorEnv[Any, ArrayLike, NDArray[Any]], Generic[BatchT]):
    """It resets and steps as Gymnasium's `SyncVectorEnv` would, over single environments."""

    _batch_type: type[BatchT]

    def __init__(
        self,
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **setup: Any,  # noqa: ANN401
    ) -> None:
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"max_episode_steps: {max_episode_steps} is not positive")
        self.batch: BatchT = self._batch_type(num_envs, autoreset=False, **setup)
        """The games: for their states, their afterstates and the bots' advice."""
        self.num_envs, self.render_mode = num_envs, checked_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space = observation_space(self.batch)
        self.single_action_space = Discrete(self.batch.action_mask.shape[1])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._max_steps = max_episode_steps
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)

    def reset(
        self, *, seed: _arrays.Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Game i has the seed `seed + i`. The option `reset_mask` chooses which games to reset."""
        if set(options or {}) - {"reset_mask"}:
            raise ValueError("options: the only one is `reset_mask`")
        where = (options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_))
        self.batch.reset(seed, where=where)
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        self._steps[where], self._ended[where] = 0, False
        return self._observe(), self._mask_info(np.array(where))

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """An illegal action changes nothing and earns nothing, and `info["illegal"]` says so."""
        batch, restart = self.batch, self._ended
        rewards = batch.step(actions, restart=restart)
        terminated, truncated = batch.over, np.zeros(self.num_envs, np.bool_)
        if self._max_steps is not None:
            self._steps += 1
            self._steps[restart] = 0
            truncated = self._steps >= self._max_steps
        info: dict[str, Any] = {"illegal": ~(batch.moved | restart), "_illegal": ~restart}
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            self._ended = terminated | truncated
        elif self.autoreset_mode == AutoresetMode.SAME_STEP:
            info = self._reset_at_once(terminated | truncated, info)
        info |= self._mask_info(np.ones(self.num_envs, np.bool_))
        return self._observe(), rewards, terminated, truncated, info

    def _reset_at_once(self, ended: Flags, info: dict[str, Any]) -> dict[str, Any]:
        if not ended.any():
            return info
        last = np.full(self.num_envs, None)
        for index in np.flatnonzero(ended).tolist():
            last[index] = observation_of(self.batch, index)
        illegal = info["illegal"]
        final = {**self._mask_info(ended), "illegal": illegal & ended, "_illegal": ended}
        self.batch.reset(where=ended)
        self._steps[ended] = 0
        return {
            **{"final_obs": last, "_final_obs": ended, "final_info": final, "_final_info": ended},
            **{"illegal": illegal & ~ended, "_illegal": ~ended},
        }

    def _mask_info(self, where: Flags) -> dict[str, Any]:
        return {"action_mask": self.batch.action_mask.view(np.int8), "_action_mask": where}

    def _observe(self) -> Any:  # noqa: ANN401
        if self.render_mode == "human":
            self.render()
        return self.batch.observation

    def action_masks(self) -> Flags:
        """By game and action, whether the action is legal."""
        return self.batch.action_mask

    def render(self) -> tuple[Any, ...]:
        return tuple(render(self.batch[index], self.render_mode) for index in range(self.num_envs))


class Twenty48VectorEnv(_VectorEnv[twenty48.Batch]):
    """What `gymnasium.make_vec("tilewright/2048-v0", num_envs)` makes."""

    _batch_type = twenty48.Batch


class BlocksVectorEnv(_VectorEnv[blocks.Batch]):
    """What `gymnasium.make_vec("tilewright/Blocks-v0", num_envs)` makes."""

    _batch_type = blocks.Batch
