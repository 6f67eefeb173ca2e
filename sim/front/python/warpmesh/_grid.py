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

# The options that take `NAME=FILE`, and those that take a number.
NAMED_FILES = {"input", "calibrate"}
NUMBERS = {"seed", "shuffle", "max_cycles", "max-cycles"}


def to_toml(grid: Mapping[str, Any], arrays: Path) -> str:
    """Each array among a workload's values is saved in the folder `arrays`. Those of a configuration are axes."""
    try:
        tables = {key: _plain(key, value, None if key == "config" else arrays) for key, value in grid.items()}
        for key in tables.keys() & {"config", "workload"}:
            given = tables[key]
            listed = given if isinstance(given, list) else [given]
            tables[key] = [table for it in listed for table in _tables(key, it, arrays)]
        return tomli_w.dumps({"name": "Sweep", **tables})
    except (OSError, TypeError) as error:
        raise InputError(f"cannot use the grid: {error}") from None


def _tables(kind: str, table: object, arrays: Path) -> list[object]:
    """A configuration may be just its base. Workloads are numbered, and not named after the files of their arrays."""
    if kind == "config" and isinstance(table, str):
        return [{"base": table}]
    if isinstance(table, dict):
        for command in table.keys() & {"gemm", "attention"}:
            name, choices = table.get("name", f"{command} of arrays"), table[command]
            if isinstance(choices, list) and _is_saved(choices, arrays):
                names = [f"{name} {number + 1}" for number in range(len(choices))] if choices[1:] else [name]
                return [{**table, "name": name, command: [it]} for name, it in zip(names, choices, strict=True)]
    return [table]


def _is_saved(value: object, arrays: Path) -> bool:
    return any(_is_saved(it, arrays) for it in value) if isinstance(value, list) else Path(str(value)).parent == arrays


def _plain(key: str, value: object, arrays: Path | None) -> object:
    if key in NAMED_FILES and isinstance(value, Mapping):
        return [[_named(name, it, arrays) for name, it in value.items()]]
    if isinstance(value, Mapping):
        return {name: _plain(name, it, arrays) for name, it in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(key, it, arrays) for it in value]
    if isinstance(value, np.ndarray) and arrays and key not in NUMBERS:
        return _named("", value, arrays) if key in NAMED_FILES else str(_save(value, arrays))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _named(name: str, value: object, arrays: Path | None) -> str:
    return f"{name}={_plain('', value, arrays)}"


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
