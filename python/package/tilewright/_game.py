"""A game that is played in this process."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, Self

from . import _native
from ._drawing import Drawable, Drawing
from ._json import decode, encode
from ._types import MoveT, StateT

Replay = Mapping[str, Any] | str | bytes | Path
"""A replay, the contents of its file, or that file's `Path`."""


def replay_file(replay: Replay) -> bytes:
    if isinstance(replay, Path):
        return replay.read_bytes()
    if isinstance(replay, bytes):
        return replay
    return (replay if isinstance(replay, str) else encode(replay)).encode()


class Playable(Drawable, Generic[StateT]):
    """A game, here or on a server."""

    @property
    @abstractmethod
    def state(self) -> StateT:
        """The game as it stands. Later moves do not change a state."""

    @property
    def score(self) -> int:
        return self.state.score

    @property
    def move_count(self) -> int:
        return self.state.move_count

    @property
    def over(self) -> bool:
        return self.state.over

    def _drawing(self) -> Drawing:
        return self.state._drawing()

    def __str__(self) -> str:
        return str(self.state)


class BaseGame(Playable[StateT], Generic[StateT, MoveT]):
    _game: ClassVar[str]
    _state_type: type[StateT]

    def __init__(self, fields: Mapping[str, object]) -> None:
        self._native = _native.Game(self._game, encode(fields))
        self._state: StateT | None = None

    @classmethod
    def _of(cls, native: _native.Game) -> Self:
        game = cls.__new__(cls)
        game._native, game._state = native, None
        return game

    @classmethod
    def from_replay(cls, replay: Replay) -> Self:
        """Checks a replay, and gives the game at its end."""
        return cls._restore(replay_file(replay), None)

    @classmethod
    def _restore(cls, file: bytes, key: bytes | None) -> Self:
        return cls._of(_native.Game.from_replay(cls._game, file, key))

    @property
    def state(self) -> StateT:
        if self._state is None:
            self._state = decode(self._native.state(), self._state_type)
        return self._state

    def play(self, move: MoveT) -> StateT:
        """Makes a move. An illegal one raises ValueError, and changes nothing."""
        self._state = None
        self._native.play(encode({"move": move}))
        return self.state

    def undo(self) -> StateT:
        """Takes back the latest move. Making it again meets the same chance."""
        self._state = None
        self._native.undo()
        return self.state

    def replay(self) -> dict[str, Any]:
        """The whole game, as JSON that a server can import."""
        return decode(self._native.replay(), dict[str, Any])

    def copy(self) -> Self:
        """A separate game with the same history and seed, and so the same chance to come."""
        return self._of(self._native.copy())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._restore, (self._native.replay(), self._native.key())

    def __repr__(self) -> str:
        return f"<Game of {self._game}: {self.state._caption()}>"
