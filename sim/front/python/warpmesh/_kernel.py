"""The user's own programs."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Raw, to_raw
from ._options import Config, Options, Path, check_keywords, machine, start
from ._outcome import conclude
from ._results import Run
from ._watcher import Watcher
from .errors import InputError

Inputs: TypeAlias = Mapping[str, ArrayLike | bytes] | None


class BuildOptions(TypedDict, total=False):
    """The keyword arguments of a build.

    Attributes:
        compiler: The toolchain; Clang by default.
        optimization: What follows `-O`; 2 by default.
        target: `rv32`, the default, for the SIMT cluster, or `rv64` for one scalar hart.
        defines: Macros, each as `NAME` or `NAME=VALUE`.
        include_dirs: Folders that are searched for headers, ahead of the bundled ones.
        flags: Further flags for the compiler.
    """

    compiler: Literal["clang", "gcc"]
    optimization: Literal[0, 1, 2, 3, "s"]
    target: Literal["rv32", "rv64"]
    defines: Sequence[str]
    include_dirs: Sequence[Path]
    flags: Sequence[str]


class _AllOptions(BuildOptions, Options):
    pass


class Kernel:
    """A program that is compiled once, for one machine, and can be run many times. Each run starts afresh.

    Args:
        sources: Files of C, C++ or assembly, or one ELF file.
        config: The machine.
        build: See `BuildOptions`. The compiler's warnings become Python's.
    """

    def __init__(self, sources: Path | Sequence[Path], *, config: Config = None, **build: Unpack[BuildOptions]) -> None:
        check_keywords(build, BuildOptions)
        for name, value in build.items():
            if name in ("defines", "include_dirs", "flags") and isinstance(value, str | os.PathLike | Mapping):
                raise TypeError(f"{name} must be a list, not {value!r}")
        paths = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
        self._machine = machine(config)
        self._kernel = _native.Kernel(self._machine, Watcher(), paths, _native.Compilation(**build) if build else None)

    @property
    def elf(self) -> bytes:
        """The linked program."""
        return self._kernel.elf()

    def run(
        self,
        inputs: Inputs = None,
        outputs: str | Sequence[str] = (),
        *,
        a: ArrayLike | None = None,
        b: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> Run:
        """Loads `inputs`, runs the program to its end, and reads `outputs`.

        A place in memory is a global's name or `ADDRESS:BYTES`, and may go on with `:TYPE` or `:TYPE:SHAPE`.

        Args:
            inputs: What to load at each place. An array is converted to the declared type, and `bytes` are not.
            outputs: The places to read. Each comes back in its declared type and shape, or else as uint8.
            a: With `b`, the operands of a kernel that takes a `kernel_arg_t`. Its result is the first output, `C`.
            options: See `Options`.
        """
        simulation, watcher = start(self._machine, options)
        if (a is None) != (b is None):
            raise InputError("give both of a and b, or neither")
        if not isinstance(inputs, Mapping | None):
            raise TypeError(f"inputs must be a dict of arrays by name, not a {type(inputs).__name__}")
        operands = None if a is None or b is None else (to_raw(a), to_raw(b))
        loads = [(name, *_load(values)) for name, values in (inputs or {}).items()]
        saves = [outputs] if isinstance(outputs, str) else list(outputs)
        with watcher:
            outcome = self._kernel.run(simulation, watcher, loads, saves, operands)
        return conclude(outcome, watcher)


def run(
    sources: Path | Sequence[Path],
    inputs: Inputs = None,
    outputs: str | Sequence[str] = (),
    *,
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    config: Config = None,
    **options: Unpack[_AllOptions],
) -> Run:
    """Compiles a `Kernel` and runs it once. It takes both `BuildOptions` and `Options`."""
    check_keywords(options, _AllOptions)
    rest: dict[str, Any] = dict(options)
    build = {name: rest.pop(name) for name in options if name in BuildOptions.__annotations__}
    return Kernel(sources, config=config, **build).run(inputs, outputs, a=a, b=b, **rest)


def _load(values: ArrayLike | bytes) -> tuple[Raw, bool]:
    """The values, and whether they are raw bytes."""
    if isinstance(values, bytes | bytearray):
        return ("uint8", [len(values)], bytes(values)), True
    return to_raw(values), False
