"""The answers to one question in many scenarios."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, overload

from absorb._answers import Answer, Classes
from absorb._grids import as_array, flat_index, index
from absorb._native import Error, Swept
from absorb._scenarios import Scenarios


class Sweep(Sequence[Any]):
    """The answer in each scenario of a `Study`, in order.

    >>> coin = absorb.Chain({"go": {"go": "1-p", "won": "p"}})
    >>> means = coin.sweep(p=[0.5, 0.25]).solve("go")
    >>> [answer.steps for answer in means]
    [Fraction(2, 1), Fraction(4, 1)]
    >>> means.to_frame("steps")
          steps
    p...
    0.50    2.0
    0.25    4.0
    """

    def __init__(
        self, scenarios: Scenarios, answer: Callable[[int], Any], swept: Swept | None = None, terms: Any = None
    ) -> None:
        """If the library has all the answers as `swept`, they share their `terms`: the states and horizons."""
        self._scenarios, self._answer, self._terms = scenarios, answer, terms
        if swept is not None:
            self._swept = swept

    @cached_property
    def _swept(self) -> Swept:
        if not isinstance(self[0], Answer | Classes):
            raise Error("these are the verdicts of properties: use to_frame(), or take one scenario's")
        return Swept.of(self._scenarios.columns, self._scenarios.labels, [answer._records for answer in self])

    @property
    def scenarios(self) -> list[dict[str, Any]]:
        """The values in each scenario, by name."""
        return [self._scenarios.values(number) for number in range(len(self))]

    def to_numpy(self, key: str | None = None, *, exact: bool = False) -> Any:
        """The numbers of `to_frame` as a two-dimensional array."""
        if self._has_own_frames:
            return self.to_frame(key, exact=exact).to_numpy()
        return as_array(*self._swept.cells(key, exact))

    def to_frame(self, key: str | None = None, *, exact: bool = False) -> Any:
        """The answers' frames, one below another, with the scenarios' values first in the index.

        A level that is the same in every row is left out, so a sweep of one name from one start is ready to `plot()`.
        """
        import pandas

        if self._has_own_frames:
            frames = [own.to_frame(key, exact=exact) if isinstance(own, Answer) else own.to_frame() for own in self]
            whole = pandas.concat(frames)
            numbers = [number for number, frame in enumerate(frames) for _ in range(len(frame))]
            headings, rows = [whole.index.name], [list(whole.index)] if whole.index.name else []
            return whole.set_axis(self._index(numbers, headings, rows))
        keys = self._swept.keys(key, [self._terms] if self._terms else [answer._context.terms for answer in self])
        rows = self._index(keys["scenarios"], keys["headings"], keys["rows"])
        return pandas.DataFrame(self.to_numpy(key, exact=exact), rows, index(keys["columns"]))

    def to_json(self) -> str:
        """The JSON that the command line prints."""
        return self._swept.write("json", False)

    def to_csv(self, *, wide: bool = False) -> str:
        """The CSV that the command line prints."""
        return self._swept.write("csv", wide)

    def to_text(self, *, wide: bool = False) -> str:
        """The whole table, of which `repr` shows the first rows."""
        return self._swept.write("text", wide)

    def __len__(self) -> int:
        return len(self._scenarios)

    @overload
    def __getitem__(self, at: int) -> Any: ...
    @overload
    def __getitem__(self, at: slice) -> list[Any]: ...
    def __getitem__(self, at: int | slice) -> Any:
        numbers = range(len(self))
        return list(map(self._answer, numbers[at])) if isinstance(at, slice) else self._answer(numbers[at])

    def __repr__(self) -> str:
        if isinstance(self[0], Answer | Classes):
            return self._swept.preview(False)
        return f"<absorb.Sweep of {len(self)} verification{'' if len(self) == 1 else 's'}>"

    def _repr_html_(self) -> str | None:
        return self._swept.preview(True) if isinstance(self[0], Answer | Classes) else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Sweep, (self._scenarios, list(self).__getitem__)

    @property
    def _has_own_frames(self) -> bool:
        """Whether the frames hold more than numbers, as those of `Best` and `Verification` do."""
        return not self._terms and type(self[0]) not in (Answer, Classes)

    def _index(self, numbers: list[int], headings: list[Any], levels: list[list[Any]]) -> Any:
        """Each row has the number of its scenario, and a key in each of the `levels`."""
        import pandas

        values = [
            pandas.Index(column, name=name, tupleize_cols=False) for name, column in self._scenarios.columns.items()
        ]
        if len(numbers) != len(self) or numbers != list(range(len(self))):
            values = [column.take(numbers) for column in values]
        varied = (pair for pair in zip(levels, headings, strict=False) if len(set(pair[0])) > 1)
        indexes = values + [flat_index(level, heading) for level, heading in varied]
        return pandas.MultiIndex.from_arrays(indexes) if len(indexes) > 1 else indexes[0]
