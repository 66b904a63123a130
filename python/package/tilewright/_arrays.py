"""Checks users' arrays, and lays them out as the native module reads them."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Seeds = int | np.integer[Any] | Sequence[int] | NDArray[np.integer[Any]] | None

_SEED_COUNT = 1 << 64


def shaped(name: str, values: ArrayLike, shape: tuple[int | str, ...]) -> NDArray[Any]:
    """Checks the shape before anything is copied. A side that is named may have any length."""
    array = np.asarray(values)
    if array.shape == shape:
        return array
    sides = zip(array.shape, shape, strict=False)
    if array.ndim != len(shape) or any(isinstance(b, int) and a != b for a, b in sides):
        expected = str(shape).replace("'", "")
        raise ValueError(f"{name}: expected the shape {expected}, not {array.shape}")
    return array


def integers(name: str, array: NDArray[Any], *, kinds: str = "iu") -> NDArray[np.int64]:
    """`kinds` has NumPy's letters for the types to take. Floats must be whole."""
    if array.dtype.kind not in kinds:
        raise ValueError(f"{name}: expected integers, not {array.dtype}")
    if array.dtype == np.int64 and array.flags.c_contiguous and array.flags.aligned:
        return array
    if np.can_cast(array.dtype, np.int64):
        return array.astype(np.int64, order="C")
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int64, order="C")
    if (wrong := array[(whole != array) | ((whole < 0) != (array < 0))]).size:
        raise ValueError(f"{name}: {wrong[0]} is not a whole number below 2^63")
    return whole


def flags(name: str, values: ArrayLike, count: int) -> NDArray[np.uint8]:
    array = shaped(name, values, (count,))
    if array.dtype != np.bool_:
        raise ValueError(f"{name}: expected booleans, not {array.dtype}")
    return np.ascontiguousarray(array).view(np.uint8)


def seeds(seed: Seeds, count: int) -> NDArray[np.uint64]:
    """One seed for each game. A single number is the first of a run, and None is a random one."""
    if seed is None:
        seed = secrets.randbelow(_SEED_COUNT)
    if isinstance(seed, np.ndarray) and seed.dtype == np.uint64:
        return np.require(shaped("seed", seed, (count,)), np.uint64, ("C", "A"))
    if isinstance(seed, str) or not isinstance(seed, Sequence | np.ndarray):
        return np.arange(count, dtype=np.uint64) + np.uint64(_checked_seed(seed))
    # As objects, since NumPy makes floats of a list that has both small and large numbers.
    each = shaped(
        "seed", seed if isinstance(seed, np.ndarray) else np.array(seed, object), (count,)
    )
    return np.array([_checked_seed(own) for own in each.tolist()], np.uint64)


def _checked_seed(seed: object) -> int:
    if isinstance(seed, int | np.integer) and 0 <= int(seed) < _SEED_COUNT:
        return int(seed)
    raise ValueError("seed: expected a whole number from 0 to 2^64 - 1")
