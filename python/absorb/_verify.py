"""Checking properties in PRISM's language."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from absorb import _native
from absorb._native import Error, Model
from absorb._notes import warn
from absorb._options import FileOptions
from absorb._pages import Path, checked_path
from absorb._states import is_collection, spelled

if TYPE_CHECKING:
    from typing_extensions import Unpack

Asked = str | Iterable[str] | None


@dataclass(frozen=True)
class Verdict:
    """A property with its `value`. If the initial states disagree on a number, that is `None`, and `min` and `max` differ."""

    name: str | None
    property: str
    value: Any
    min: Any
    max: Any


class Verification(Sequence[Verdict]):
    """A `Verdict` for each property, by its position or its name. If there is just one, `value` is its value."""

    def __init__(self, results: list[Verdict], text: str, json: str) -> None:
        self.results, self._text, self._json = results, text, json

    @property
    def value(self) -> Any:
        """A number, `True` or `False`."""
        if len(self) > 1:
            raise Error(f"there are {len(self)} properties: pick one, as in answer[0].value")
        if self.results[0].value is None:
            raise Error("the initial states disagree: use answer[0].min and answer[0].max, or pass start=")
        return self.results[0].value

    def to_frame(self) -> Any:
        """A DataFrame with a row for each property."""
        import pandas

        return pandas.DataFrame(list(map(vars, self.results)))

    def to_json(self) -> str:
        """The JSON that the command line prints."""
        return self._json

    def __getitem__(self, key: Any) -> Any:
        return {own.name: own for own in self.results}[key] if isinstance(key, str) else self.results[key]

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return self._text.rstrip()


def verify(
    model: Path,
    properties: Asked = None,
    *,
    file: Path | None = None,
    start: str | None = None,
    digits: int | None = None,
    floats: bool = False,
    **options: Unpack[FileOptions],
) -> Verification:
    """`Chain.verify` for a file of any kind. Of a model in the PRISM language, it builds only what the properties need.

    >>> absorb.verify("examples/chains/ruin.prism", 'P=? [ F "rich" ]', set={"top": 8}).value
    Fraction(608, 6305)
    """
    return verified(
        checked_path(model), properties, file, None if start is None else [start], (digits, floats), options
    )


def verified(
    subject: Model | str,
    asked: Asked,
    file: Path | None,
    start: list[str] | None,
    precision: tuple[int | None, bool],
    options: Mapping[str, Any],
) -> Verification:
    listed: Any = asked
    listed = listed if is_collection(asked) else [listed]
    texts = [] if asked is None else list(map(spelled, listed))
    path = None if file is None else checked_path(file)
    found, (text, json), notes = _native.verify(subject, path, texts, start, precision, options)
    warn(notes)
    results = [Verdict(name, own, ends[0] if len(ends) == 1 else None, ends[0], ends[-1]) for name, own, ends in found]
    return Verification(results, text, json)
