"""The matrix unit with no cores."""

import json
from collections.abc import Sequence
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._arrays import from_raw, to_raw
from ._options import Config, Options, machine, start
from .isa import CONSTANTS, GARBAGE_ADDRESS, pack, tile

# Rows and columns. None is a whole block, of `dim` by `dim`.
Sides: TypeAlias = tuple[int, int] | None


class Unit:
    """One matrix unit, just out of reset, and its main memory. Its clock runs only within these methods.

    `issue` gives any command, and the methods from `config_ex` on spell the usual ones.

    Args:
        config: The machine.
        options: See `Options`; a unit has no `check`.

    Attributes:
        config: Every setting.
        dim: The side of the array.
        element: The type of the operands.
        sum: The type of the accumulator.
    """

    def __init__(self, config: Config = None, **options: Unpack[Options]) -> None:
        self._machine = machine(config)
        simulation, watcher = start(self._machine, options)
        with watcher:
            self._unit = _native.Unit(simulation, watcher)
        self.config: dict[str, Any] = json.loads(self._machine.json())
        self.dim: int = self.config["dim"]
        self.element, self.sum = (np.dtype(name) for name in self._machine.types())

    @property
    def cycles(self) -> int:
        """Cycles since reset."""
        return self._unit.cycles()

    def write(self, address: int, values: ArrayLike | bytes) -> None:
        """Stores an array in main memory, row by row and in its own type. That takes no cycle."""
        self._unit.write(address, to_raw(np.frombuffer(values, np.uint8) if isinstance(values, bytes) else values))

    def read(self, address: int, shape: int | Sequence[int], dtype: DTypeLike | None = None) -> NDArray[Any]:
        """Reads main memory as it now is, by default as elements. A store is sure to be there only after a `fence`."""
        kind, sides = self.element if dtype is None else np.dtype(dtype), np.ravel(shape).tolist()
        return from_raw(self._unit.read(address, sides, kind.name)).view(kind)

    def issue(self, command: str | int, rs1: int = 0, rs2: int = 0, **groups: dict[str, int]) -> int:
        """Runs until the unit has taken a command into its queue, and returns its result, which only COUNTER has.

        Args:
            command: Its name, such as `MVIN`, or any number.
            rs1: The first operand.
            rs2: The second.
            groups: Fields to add to those, as in `transfer={"main_address": 0}`. See `isa.pack`.
        """
        operands = pack("operand", rs1=rs1, rs2=rs2)
        for group, fields in groups.items():
            operands |= pack(group, **fields)
        return self._unit.issue(_native.opcode(command) if isinstance(command, str) else command, operands)

    def fence(self) -> None:
        """Runs until every command has had its effect. Raises `RefusedError` for the first that was refused."""
        self._unit.fence()

    def read_register(self, name: str) -> int:
        """Reads a register, such as `BUSY`, which takes a cycle."""
        return self._unit.read_register(name)

    def write_register(self, name: str, value: int) -> None:
        """Writes a register, such as `CISC`."""
        self._unit.write_register(name, value)

    def config_ex(self, **fields: int) -> None:
        """Configures the array: weight-stationary with steps of 1, but for these `config_execute` fields."""
        self._configure("execute", {"weight_stationary": 1, "a_step": 1, "c_step": 1, **fields})

    def config_ld(self, stride: int, **fields: int) -> None:
        """Configures loads, with `stride` bytes between rows and a scale of 1, but for these `config_load` fields."""
        scale = self._machine.identity_load_scale()
        self._configure("load", {"stride": stride, "scale": scale, "block_step": self.dim, **fields})

    def config_st(self, stride: int, **fields: int) -> None:
        """Configures stores likewise, with `config_store` fields."""
        self._configure("store", {"stride": stride, "scale": CONSTANTS["BINARY32_ONE"], **fields})

    def mvin(self, address: int, local: int, shape: Sides = None) -> None:
        """Loads a block from main memory to a local address."""
        self.issue("MVIN", transfer={"main_address": address, "tile": self._tile(local, shape)})

    def mvout(self, address: int, local: int, shape: Sides = None) -> None:
        """Stores a block from a local address to main memory."""
        self.issue("MVOUT", transfer={"main_address": address, "tile": self._tile(local, shape)})

    def preload(self, b: int, c: int, b_shape: Sides = None, c_shape: Sides = None) -> None:
        """Names the local addresses of the next product's stationary block and of its result."""
        self.issue("PRELOAD", self._tile(b, b_shape), self._tile(c, c_shape))

    def compute(
        self, a: int, d: int = GARBAGE_ADDRESS, a_shape: Sides = None, d_shape: Sides = None, *, preloaded: bool = True
    ) -> None:
        """Multiplies the block at `a` by the one just preloaded, or else by that in the array, and adds that at `d`."""
        command = "COMPUTE_PRELOADED" if preloaded else "COMPUTE_ACCUMULATE"
        self.issue(command, self._tile(a, a_shape), self._tile(d, d_shape))

    def _configure(self, kind: str, fields: dict[str, int]) -> None:
        groups: dict[str, Any] = {"config": {"kind": CONSTANTS[f"CONFIG_{kind.upper()}"]}, f"config_{kind}": fields}
        self.issue("CONFIG", **groups)

    def _tile(self, local: int, shape: Sides) -> int:
        return tile(local, *((self.dim, self.dim) if shape is None else shape))
