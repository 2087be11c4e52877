"""Notes, which are warnings."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType


class Note(UserWarning):
    """Says what was rounded, assumed or left out, although nothing failed."""

    __module__ = "absorb"


_gathering: ContextVar[list[str] | None] = ContextVar("gathering", default=None)


@contextmanager
def gathered() -> Iterator[list[str]]:
    """Within it, this thread's notes go into a list. Python's own filters would be shared by all threads."""
    notes: list[str] = []
    token = _gathering.set(notes)
    try:
        yield notes
    finally:
        _gathering.reset(token)


def warn(notes: Iterable[str]) -> None:
    """Each warning points at the user's own line."""
    if (gathering := _gathering.get()) is not None:
        gathering.extend(notes)
        return
    for note in notes:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(note, Note, stacklevel=level)
