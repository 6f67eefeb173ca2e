"""Running other programs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

QUOTED_LINES = 12


class Failure(Exception):
    """What is wrong, in words for the user."""


def find(name: str, variable: str = "") -> str:
    """The program that the environment `variable` gives, or else YoWASP's build of `name`, or else `name` itself."""
    chosen = os.environ.get(variable)
    if path := shutil.which(chosen) if chosen else shutil.which(f"yowasp-{name}") or shutil.which(name):
        return os.path.abspath(path)
    raise Failure(f"cannot find {chosen or name}")


@contextmanager
def logged(name: str, log: Path) -> Iterator[None]:
    """Sends all that is printed meanwhile to `log`, and quotes its end if a program fails."""
    print(f"running {name}; its log is {log}", flush=True)
    log.parent.mkdir(parents=True, exist_ok=True)
    streams = [(stream, os.dup(stream.fileno())) for stream in (sys.stdout, sys.stderr)]
    try:
        with log.open("w") as file:
            for stream, _ in streams:
                os.dup2(file.fileno(), stream.fileno())
            yield
    except subprocess.CalledProcessError:
        last = log.read_text(errors="replace").splitlines()[-QUOTED_LINES:]
        raise Failure("\n".join([f"{name} failed:", *last])) from None
    finally:
        for stream, saved in streams:
            stream.flush()
            os.dup2(saved, stream.fileno())
            os.close(saved)


def run(command: Sequence[str | Path], log: Path) -> None:
    """Runs a program in the folder of `log`."""
    with logged(log.stem, log):
        subprocess.run(command, cwd=log.parent, stdin=subprocess.DEVNULL, check=True)
