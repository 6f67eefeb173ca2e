"""What runs and sweeps give back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from numpy.typing import NDArray


class Finding(TypedDict):
    """Something that went wrong in a running program, as a report has it."""

    kind: str
    message: str
    locations: list[dict[str, Any]]
    cycle: NotRequired[int]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What a run leaves.

    Attributes:
        outputs: The results by name, in the types and shapes that the device has them in.
        report: The figures, as the command's `--report` writes them.
        console: What the program printed.
    """

    outputs: dict[str, NDArray[Any]]
    report: dict[str, Any]
    console: str

    @property
    def output(self) -> NDArray[Any]:
        """The first of `outputs`."""
        for array in self.outputs.values():
            return array
        raise AttributeError("this run has no output")

    @property
    def findings(self) -> list[Finding]:
        """What went wrong. Only the run of a `RunError` has any."""
        return list(self.report["findings"])

    def __repr__(self) -> str:
        arrays = "".join(f", {name}: {it.dtype}{list(it.shape)}" for name, it in self.outputs.items())
        return f"<Run of {self.report['kernel_cycles']:,} kernel cycles on the {self.report['engine']} engine{arrays}>"


@dataclass(frozen=True, eq=False, repr=False)
class SweepTable:
    """The results of a sweep. `table["cycles"]` is a column, and `len(table)` the number of points.

    Attributes:
        columns: Those of `results.csv`, as `pandas.DataFrame` takes them. A number that is missing is NaN.
        reports: The report of each point's run, if it left one.
        folder: Where the table and the page of plots are, if they were kept.
    """

    columns: dict[str, NDArray[Any]]
    reports: list[dict[str, Any] | None]
    folder: Path | None

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.reports)

    def __repr__(self) -> str:
        return f"<SweepTable of {len(self)} points: {', '.join(self.columns)}>"
