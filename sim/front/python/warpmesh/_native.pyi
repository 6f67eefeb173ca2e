"""The extension module, whose source is in `../src`."""

from collections.abc import Sequence
from os import PathLike
from typing import Self, TypeAlias, final

from ._watcher import Watcher

__all__ = [
    "VERSION",
    "Compilation",
    "Kernel",
    "Machine",
    "Network",
    "Simulation",
    "Unit",
    "attention",
    "constants",
    "gemm",
    "opcode",
    "pack",
]

_Path: TypeAlias = str | PathLike[str]
_Array: TypeAlias = tuple[str, Sequence[int], bytes]
_Named: TypeAlias = Sequence[tuple[str, _Array]]
_Outcome: TypeAlias = tuple[str, str | None, _Named]

VERSION: str

@final
class Machine:
    def __new__(cls, base: _Path | None, assignments: Sequence[str]) -> Self: ...
    def json(self) -> str: ...
    def types(self) -> tuple[str, str]: ...
    def identity_load_scale(self) -> int: ...

@final
class Simulation:
    def __new__(
        cls,
        machine: Machine,
        *,
        engine: str = "rtl",
        max_cycles: int | None = None,
        check: bool = False,
        lockstep: bool = False,
        shuffle: int | None = None,
        threads: int | None = None,
    ) -> Self: ...

@final
class Compilation:
    def __new__(
        cls,
        *,
        compiler: str | None = None,
        optimization: int | str | None = None,
        target: str | None = None,
        defines: Sequence[str] = ...,
        include_dirs: Sequence[_Path] = ...,
        flags: Sequence[str] = ...,
    ) -> Self: ...

@final
class Kernel:
    def __new__(
        cls, machine: Machine, watcher: Watcher, paths: Sequence[_Path], compilation: Compilation | None
    ) -> Self: ...
    def elf(self) -> bytes: ...
    def run(
        self,
        simulation: Simulation,
        watcher: Watcher,
        inputs: Sequence[tuple[str, _Array, bool]],
        outputs: Sequence[str],
        operands: tuple[_Array, _Array] | None,
    ) -> _Outcome: ...

@final
class Network:
    def __new__(
        cls,
        machine: Machine,
        watcher: Watcher,
        path: _Path,
        inputs: _Named,
        shapes: Sequence[tuple[str, Sequence[int]]],
        calibration: _Named,
        seed: int,
    ) -> Self: ...
    def outputs(self) -> list[str]: ...
    def layers(self) -> list[str]: ...
    def run(self, simulation: Simulation, watcher: Watcher, inputs: _Named | None) -> _Outcome: ...

@final
class Unit:
    def __new__(cls, simulation: Simulation, watcher: Watcher) -> Self: ...
    def write(self, address: int, values: _Array) -> None: ...
    def read(self, address: int, shape: Sequence[int], scalar: str) -> _Array: ...
    def issue(self, number: int, operands: int) -> int: ...
    def write_register(self, name: str, value: int) -> None: ...
    def read_register(self, name: str) -> int: ...
    def fence(self) -> None: ...
    def cycles(self) -> int: ...

def gemm(
    simulation: Simulation,
    watcher: Watcher,
    a: _Array,
    b: _Array,
    bias: _Array | None,
    scale: _Array | None,
    activation: str,
    transposed: tuple[bool, bool],
    kernel: str,
) -> _Outcome: ...
def attention(
    simulation: Simulation,
    watcher: Watcher,
    q: _Array,
    k: _Array,
    v: _Array,
    mask: _Array | None,
    causal: bool,
    past: int,
    scale: float | None,
) -> _Outcome: ...
def opcode(name: str) -> int: ...
def pack(group: str, values: Sequence[tuple[str, int]]) -> int: ...
def constants() -> dict[str, int]: ...
