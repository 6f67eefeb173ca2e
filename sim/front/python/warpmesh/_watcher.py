"""What a call shows while it lasts: the program's console, and its progress."""

import codecs
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

# A call that ends sooner shows no progress of its own accord.
PATIENCE_SECONDS = 1.0
REDRAW_SECONDS = 0.2


@dataclass(frozen=True)
class Progress:
    """How far a call has come.

    Attributes:
        text: What it is busy with, in words.
        cycles: The cycles so far, while it simulates.
        done: The share of the work that is done, from 0 to 1, if the whole is known.
    """

    text: str
    cycles: int | None = None
    done: float | None = None


ShowProgress: TypeAlias = bool | Callable[[Progress], object] | None


class Watcher:
    """The extension calls these methods, on the thread that called it. Leaving the `with` erases the progress."""

    def __init__(self, progress: ShowProgress = None, echo: bool = True) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress must be True, False, None or a function, not {progress!r}")
        self._callback = progress if callable(progress) else None
        self._draws = progress is True or (progress is None and _is_watched())
        self._echo = echo
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._printed: list[str] = []
        self._start = time.monotonic()
        self._next_draw = self._start + (0 if progress is True else PATIENCE_SECONDS)
        self._text = self._line = ""
        self._is_mid_line = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._erase()

    @property
    def printed(self) -> str:
        """The whole console, once the run has ended."""
        return "".join(self._printed) + self._decoder.decode(b"", final=True)

    def console(self, data: bytes) -> None:
        text = self._decoder.decode(data)
        self._printed.append(text)
        if self._echo and text:
            self._erase()
            print(text, end="", flush=True)
            self._is_mid_line = not text.endswith("\n")

    def note(self, text: str) -> None:
        self._erase()
        warnings.warn(text, stacklevel=_callers_level())

    def progress(self, text: str, cycles: int | None, done: float | None) -> None:
        self._text = text
        if self._callback:
            self._callback(Progress(text, cycles, done))
        self.tick()

    def tick(self) -> None:
        now = time.monotonic()
        if self._draws and self._text and now >= self._next_draw and not self._is_mid_line:
            self._next_draw = now + REDRAW_SECONDS
            self._line = f"[{now - self._start:.0f} s] {self._text}".ljust(len(self._line))
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)

    def _erase(self) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
            self._line = ""


def _is_watched() -> bool:
    """Whether standard error is a notebook's cell or a terminal."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _callers_level() -> int:
    """The `stacklevel` of the first caller outside this package."""
    level = 1
    while Path(sys._getframe(level).f_code.co_filename).parent == Path(__file__).parent:
        level += 1
    return level
