"""From a dict to the TOML of a grid."""

import hashlib
import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from .errors import InputError


def to_toml(grid: Mapping[str, Any], arrays: Path) -> str:
    """Each array among a workload's values is saved in the folder `arrays`. Those of a configuration are axes."""
    tables = {key: _plain(value, None if key == "config" else arrays) for key, value in grid.items()}
    for key in tables.keys() & {"config", "workload"}:
        given = tables[key]
        listed = given if isinstance(given, list) else [given]
        tables[key] = [{"base": it} if key == "config" and isinstance(it, str) else it for it in listed]
    try:
        return tomli_w.dumps({"name": "Sweep", **tables})
    except TypeError as error:
        raise InputError(f"cannot use the grid: {error}") from None


def _plain(value: object, arrays: Path | None) -> object:
    if isinstance(value, Mapping):
        return {key: _plain(it, arrays) for key, it in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(it, arrays) for it in value]
    if isinstance(value, np.ndarray) and arrays:
        return str(_save(value, arrays))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _save(array: np.ndarray[Any, Any], folder: Path) -> Path:
    """The file is named after its contents, so a sweep that is given the same array again resumes."""
    if array.dtype.hasobject:
        raise InputError("cannot use the grid: an array in it holds objects, and not numbers")
    data = io.BytesIO()
    # A .npy file has no name for bfloat16.
    np.save(data, array.astype(np.float32) if array.dtype.name == "bfloat16" else array)
    path = folder / f"{hashlib.sha256(data.getbuffer()).hexdigest()[:16]}.npy"
    if not path.is_file() or path.read_bytes() != data.getbuffer():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.getbuffer())
    return path
