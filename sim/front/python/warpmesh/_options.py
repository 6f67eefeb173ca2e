"""The configuration, and the options of every simulation."""

import json
import os
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from . import _native
from ._watcher import ShowProgress, Watcher

Path: TypeAlias = str | os.PathLike[str]

Config: TypeAlias = Path | Mapping[str, Any] | None
"""A preset's name, a TOML file, or settings such as `{"base": "fpga-tiny", "dim": 4}`. None is the default preset."""


class Options(TypedDict, total=False):
    """The keyword arguments of everything that simulates.

    Attributes:
        engine: `rtl`, the default, is the Verilog under Verilator. `model` gives the same results and estimated cycles.
        max_cycles: A run that is still going after this many cycles fails.
        check: Finds races, out-of-bounds accesses, uninitialised reads and inconsistent commands.
        lockstep: Checks every write of the RTL against the model.
        shuffle: A seed that makes the order of the warps and the delays of memory random.
        threads: The most host threads to use. No result depends on it.
        progress: True draws a line on standard error, False draws none, and a function is given each `Progress`. By
            default the line appears after a second, in a notebook or a terminal.
        echo: Whether what the program prints also goes to standard output, as it does by default.
    """

    engine: Literal["rtl", "model"]
    max_cycles: int | float
    check: bool
    lockstep: bool
    shuffle: int | None
    threads: int | None
    progress: ShowProgress
    echo: bool


def settings(config: Config = None, **changes: object) -> dict[str, Any]:
    """Every setting of `config` with these changes, derived and checked. The result can serve as a `config`.

    A result holds the derived settings too, so make all changes in one call.
    """
    return dict(json.loads(machine(config, **changes).json()))


def machine(config: Config, /, **changes: object) -> _native.Machine:
    given = {**(config if isinstance(config, Mapping) else {"base": config}), **changes}
    base = given.pop("base", None)
    return _native.Machine(base, [f"{key}={np.asarray(value).tolist()}" for key, value in given.items()])


def start(machine: _native.Machine, options: Options) -> tuple[_native.Simulation, Watcher]:
    """The two things that options describe."""
    check_keywords(options, Options)
    rest: dict[str, Any] = dict(options)
    watcher = Watcher(rest.pop("progress", None), rest.pop("echo", True))
    rest["max_cycles"] = whole(rest.get("max_cycles"))
    if rest.get("shuffle") is False:
        rest["shuffle"] = None
    return _native.Simulation(machine, **rest), watcher


def whole(number: object) -> object:
    """Makes an int of a float such as `1e6`."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def check_keywords(given: Mapping[str, object], known: type) -> None:
    """Refuses a keyword argument that the TypedDict `known` lacks."""
    for name in given.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}; the options are {', '.join(known.__annotations__)}")
