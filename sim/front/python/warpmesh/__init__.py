"""A Gemmini-compatible systolic matrix unit, cosimulated with a RISC-V SIMT cluster.

    run = warpmesh.gemm(a, b, config="gemmini-int8", engine="model")
    run.output, run.report["kernel_cycles"]

`gemm`, `attention`, `infer`, `run` and `sweep` do what the commands of those names do, on NumPy arrays. A `Network` or
a `Kernel` is compiled once and run many times, and a `Unit` takes the hardware's commands one by one.
"""

from . import isa
from ._bundled import attention, gemm
from ._kernel import BuildOptions, Kernel, run
from ._native import VERSION as __version__
from ._network import Network, infer
from ._options import Config, Options, settings
from ._results import Finding, Run, SweepTable
from ._sweep import sweep
from ._unit import Unit
from ._watcher import Progress
from .errors import CompileError, Error, InputError, RefusedError, RunError, SweepError, ToolError, UnitError

__all__ = [
    "BuildOptions",
    "CompileError",
    "Config",
    "Error",
    "Finding",
    "InputError",
    "Kernel",
    "Network",
    "Options",
    "Progress",
    "RefusedError",
    "Run",
    "RunError",
    "SweepError",
    "SweepTable",
    "ToolError",
    "Unit",
    "UnitError",
    "__version__",
    "attention",
    "gemm",
    "infer",
    "isa",
    "run",
    "settings",
    "sweep",
]
