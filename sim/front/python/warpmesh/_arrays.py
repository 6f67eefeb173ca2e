"""NumPy's arrays, to and from the extension's: a type's name, a shape and little-endian bytes."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import ml_dtypes  # noqa: F401  It gives NumPy the type that is named bfloat16.
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Raw: TypeAlias = tuple[str, Sequence[int], bytes]


def to_raw(values: ArrayLike) -> Raw:
    """Takes any layout and byte order."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(str(error)) from None
    if array.dtype.hasobject:
        raise InputError(f"expected an array of numbers, but NumPy finds objects in this {type(values).__name__}")
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder())
    return array.dtype.name, array.shape, array.tobytes()


def to_optional_raw(values: ArrayLike | None) -> Raw | None:
    return None if values is None else to_raw(values)


def from_raw(raw: Raw) -> NDArray[Any]:
    """An array that can be written to."""
    name, shape, data = raw
    return np.frombuffer(data, name).reshape(shape).copy()
