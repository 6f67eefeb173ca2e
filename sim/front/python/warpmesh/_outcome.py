"""From what the extension returns to a `Run` or a `RunError`."""

import json
from collections.abc import Sequence

from ._arrays import Raw, from_raw
from ._results import Run
from ._watcher import Watcher
from .errors import RunError


def conclude(outcome: tuple[str, str | None, Sequence[tuple[str, Raw]]], watcher: Watcher) -> Run:
    report, failure, results = outcome
    run = Run({name: from_raw(raw) for name, raw in results}, json.loads(report), watcher.printed)
    if failure is not None:
        raise RunError(failure, run)
    return run
