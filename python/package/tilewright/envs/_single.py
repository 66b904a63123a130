"""An environment of one game."""

from typing import Any, Generic, SupportsIndex, TypeVar, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import blocks, twenty48
from ..blocks._batch import ActionSet
from ..blocks._types import Setup as BlocksSetup
from ..twenty48._types import Setup as Twenty48Setup
from ._rendering import METADATA, checked_mode, render
from ._spaces import observation_of, observation_space

BatchT = TypeVar("BatchT", twenty48.Batch, blocks.Batch)


class _Env(gymnasium.Env[Any, SupportsIndex], Generic[BatchT]):
    metadata = METADATA

    def __init__(self, batch: BatchT, render_mode: str | None) -> None:
        self.batch: BatchT = batch
        """The game, as a batch of one: for its state, its afterstates and the bots' advice."""
        self.render_mode = checked_mode(render_mode)
        self.observation_space = observation_space(batch)
        self.action_space = gymnasium.spaces.Discrete(batch.action_mask.shape[1])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts the game that a server plays with `seed`, or with none the next of a run."""
        if options:
            raise ValueError("options: there are none; give the rules when the environment is made")
        self.batch.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """An illegal action changes nothing and earns nothing, and `info["illegal"]` says so."""
        reward = self.batch.step(np.atleast_1d(np.asarray(action)))
        observation, info = self._observe()
        info["illegal"] = not self.batch.moved[0]
        return observation, float(reward[0]), bool(self.batch.over[0]), False, info

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return observation_of(self.batch, 0), {"action_mask": self.action_masks().view(np.int8)}

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal, under the name that Stable-Baselines3 looks for."""
        mask: NDArray[np.bool_] = self.batch.action_mask[0]
        return mask

    def render(self) -> Any:  # noqa: ANN401
        return render(self.batch[0], self.render_mode)


class Twenty48Env(_Env[twenty48.Batch]):
    """`tilewright/2048-v0`"""

    def __init__(self, *, render_mode: str | None = None, **setup: Unpack[Twenty48Setup]) -> None:
        super().__init__(twenty48.Batch(1, autoreset=False, **setup), render_mode)


class BlocksEnv(_Env[blocks.Batch]):
    """`tilewright/Blocks-v0`"""

    def __init__(
        self,
        *,
        actions: ActionSet = "placements",
        render_mode: str | None = None,
        **setup: Unpack[BlocksSetup],
    ) -> None:
        super().__init__(blocks.Batch(1, actions=actions, autoreset=False, **setup), render_mode)
