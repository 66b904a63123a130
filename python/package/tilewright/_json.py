"""Requests and answers as JSON, which is the same for the native module and for a server."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self, TypeVar

import msgspec
import numpy as np

from . import _native

T = TypeVar("T")


class Writable(ABC):
    """A value that can stand in a request."""

    @abstractmethod
    def _as_json(self) -> object: ...


class Rows(tuple[T, ...], ABC):
    """A tuple of rows. An engine's answer makes one without the checks of its constructor."""

    __slots__ = ()

    @classmethod
    @abstractmethod
    def _from_json(cls, rows: Any) -> Self: ...  # noqa: ANN401

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_json, (tuple(self),)


def _plain(value: object) -> object:
    if isinstance(value, Writable):
        return value._as_json()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        # An array that is empty can still have any number of rows.
        _native.limit_values(max([array.size, *array.shape]))
        if array.dtype.kind == "f":
            array = array.astype(np.float64)
        if array.dtype.kind in "biufUO":
            return array.tolist()
        raise ValueError(f"expected an array of numbers or text, not of {array.dtype}")
    raise ValueError(
        f"expected numbers, text or lists of them, not the type {type(value).__name__}"
    )


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False, separators=(",", ":"))


def encode(value: object) -> str:
    try:
        return _ENCODER.encode(value)
    except (RecursionError, TypeError) as error:
        raise ValueError(f"this cannot be written as JSON: {error}") from None


def _build(kind: type[Rows[Any]], rows: object) -> object:
    return kind._from_json(rows)


def decode(text: str | bytes, kind: type[T]) -> T:
    """Ignores unknown fields, which a later server may send."""
    return msgspec.json.decode(text, type=kind, dec_hook=_build)


def convert(value: object, kind: type[T]) -> T:
    """The same for JSON that has been parsed already."""
    return msgspec.convert(value, kind, dec_hook=_build)
