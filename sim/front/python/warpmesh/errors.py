"""The exceptions. Each survives pickling, so it can come back from another process."""

from ._results import Finding, Run, SweepTable


class Error(Exception):
    """The base of warpmesh's exceptions."""


class InputError(Error, ValueError):
    """An array, a setting, an option or a file cannot be used."""


class CompileError(InputError):
    """A program does not compile or link. The message has the compiler's words."""


class ToolError(Error):
    """A compiler or Verilator is missing, is too old or has failed; or the cache cannot be used."""


class RunError(Error):
    """A program failed, hung, gave a wrong result or drew a finding.

    `run` has the report, the console and any wrong result; `findings` and `report` are its own.
    """

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message, run)
        self.run, self.findings, self.report = run, run.findings, run.report

    def __str__(self) -> str:
        return str(self.args[0])


class SweepError(Error):
    """Some points of a sweep failed. `table` has every point, and `findings` those of all their runs."""

    def __init__(self, message: str, table: SweepTable) -> None:
        super().__init__(message, table)
        self.table = table
        self.findings: list[Finding] = [it for report in table.reports if report for it in report["findings"]]

    def __str__(self) -> str:
        return str(self.args[0])


class UnitError(Error):
    """A `Unit` has used up its cycles, or differs from the model in lockstep."""


class RefusedError(UnitError):
    """A `Unit` refused a command, and can go on.

    `cause` names the rule, as `ComputeWithoutPreload` does. `index` is how many commands came before the one at fault,
    which is not known after an error of main memory.
    """

    def __init__(self, message: str, cause: str, index: int | None) -> None:
        super().__init__(message, cause, index)
        self.cause, self.index = cause, index

    def __str__(self) -> str:
        return str(self.args[0])
