"""Files that bots play by."""

from os import PathLike
from pathlib import Path
from typing import ClassVar

from . import _native


class BaseModel:
    _game: ClassVar[str]

    def __init__(self, path: str | PathLike[str]) -> None:
        self._native = _native.Model(self._game, Path(path).read_bytes())

    @property
    def bot(self) -> str:
        """The bot that plays by it."""
        return self._native.bot

    def __repr__(self) -> str:
        return f"<Model for the {self.bot} bot of {self._game}>"


def native_model(model: object) -> _native.Model | None:
    if model is None:
        return None
    if isinstance(model, BaseModel):
        return model._native
    raise ValueError("model: expected a Model, such as Model(path)")
