"""Sweeps. Each point is a process of the `warpmesh` command, so this starts that, and reads what it leaves."""

import contextlib
import csv
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._grid import to_toml
from ._options import whole
from ._results import SweepTable
from ._watcher import ShowProgress, Watcher
from .errors import InputError, SweepError, ToolError

# The columns that are text even where they look like numbers, or are empty.
TEXTS = {"config", "workload", "status", "message", "command", "folder", "area_source", "D", "I"}

# The command's exit statuses.
SUCCESS, FAILURE, REFUSAL = range(3)


def sweep(
    grid: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    *,
    engine: Literal["rtl", "model"] | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    max_cycles: float | None = None,
    slurm: bool = False,
    sbatch: Sequence[str] = (),
    allow_failures: bool = False,
    progress: ShowProgress = None,
) -> SweepTable:
    """Runs every configuration of a grid with every workload.

    Args:
        grid: A TOML file, or a dict with the same keys, whose paths start from the working folder. In a dict, an array
            may stand for a `.npy` file.
        out: The folder for the table and the page of plots. Points that are finished there are not run again. By
            default nothing is kept.
        engine: Replaces what the grid says, as `seed` and `max_cycles` do.
        jobs: How many points run at a time; by default one on each core.
        slurm: Runs the points as a Slurm job array, with the options in `sbatch`. It needs `out`.
        allow_failures: Returns the table even if points failed, instead of raising `SweepError`.
        progress: See `Options`.
    """
    if slurm and out is None:
        raise InputError("a sweep on Slurm needs `out`, a folder that the nodes share")
    valued = {"engine": engine, "jobs": jobs, "seed": seed, "max-cycles": whole(max_cycles)}
    options = [f"--{name}={value}" for name, value in valued.items() if value is not None]
    options += ["--slurm"] * slurm + [f"--sbatch={it}" for it in sbatch]
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()) if out is None else out).absolute()
        file = stack.enter_context(_written(grid, folder)) if isinstance(grid, Mapping) else grid
        with Watcher(progress) as watcher:
            status, said = _execute(["sweep", f"--out={folder}", *options, "--", os.fspath(file)], watcher)
        if status == REFUSAL:
            raise InputError(said.partition("error: ")[2].partition("\n\nFor more information")[0] or said)
        if status not in (SUCCESS, FAILURE):
            raise ToolError(f"`warpmesh sweep` ended with status {status}\n{said}")
        table = _read(folder, is_kept=out is not None)
    if status == FAILURE and not allow_failures:
        failures = re.findall(r"^failed: (.*)", said, re.MULTILINE)
        count = np.count_nonzero(table["status"] != "ok")
        raise SweepError("\n  ".join([f"{count} of {len(table)} points failed:", *failures]), table)
    return table


@contextlib.contextmanager
def _written(grid: Mapping[str, Any], folder: Path) -> Iterator[str]:
    """The grid's file is in the working folder, from which its paths then start, unless that is read-only."""
    text, place = to_toml(grid, folder / "arrays"), "." if os.access(".", os.W_OK) else None
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=place, prefix=".grid-", suffix=".toml") as file:
        file.write(text)
        file.flush()
        try:
            yield file.name
        except InputError as error:
            raise InputError(str(error).replace(file.name, "the grid")) from None


def _command() -> str:
    """The one that was installed with this package, whose folder need not be on the PATH."""
    installed = importlib.metadata.distributions(name="warpmesh", path=[str(Path(__file__).parents[1])])
    beside = [str(file.locate()) for it in installed for file in it.files or () if file.name == "warpmesh"]
    for found in filter(None, map(shutil.which, [*beside, "warpmesh"])):
        return found
    raise ToolError("cannot find the `warpmesh` command, which is installed with this package; put it on the PATH")


def _execute(arguments: list[str], watcher: Watcher) -> tuple[int, str]:
    """Returns the exit status, and what was said besides progress."""
    said = []
    watcher.progress("sweeping", None, None)
    command = [_command(), *arguments]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace") as process:
        try:
            for line in process.stderr or ():
                if step := re.match(r"\[\d+ s\] ((\d+) of (\d+) .*)", line):
                    watcher.progress(step[1], None, int(step[2]) / int(step[3]))
                else:
                    said.append(line)
        except BaseException:
            # It then ends every process and Slurm job that it has started.
            process.terminate()
            process.wait()
            raise
    return process.returncode, "".join(said).strip()


def _read(folder: Path, is_kept: bool) -> SweepTable:
    with open(folder / "results.csv", encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    columns = {name: _column(name, cells) for name, cells in zip(names, zip(*rows, strict=True), strict=True)}
    files = [folder / it / "report.json" for it in columns["folder"]]
    reports = [json.loads(it.read_bytes()) if it.is_file() else None for it in files]
    return SweepTable(columns, reports, folder if is_kept else None)


def _column(name: str, cells: Sequence[str]) -> NDArray[Any]:
    # The file has an apostrophe before whatever a spreadsheet would take for a formula.
    cells = [re.sub(r"^'(?='*\s*[-=+@])", "", it) for it in cells]
    if name not in TEXTS:
        if name == "pareto" or (any(cells) and set(cells) <= {"true", "false", ""}):
            return np.array([it == "true" for it in cells])
        with contextlib.suppress(ValueError, OverflowError):
            return np.array([int(it) for it in cells], np.int64)
        with contextlib.suppress(ValueError):
            return np.array([float(it or "nan") for it in cells])
    return np.array(cells)
