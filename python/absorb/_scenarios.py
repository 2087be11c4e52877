"""The values that a study gives to some names."""

from __future__ import annotations

import itertools
import math
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from absorb._native import Error
from absorb._states import is_collection, spelled

_MAX_SCENARIOS = 10_000_000


@dataclass(frozen=True)
class Scenarios:
    """A row for each scenario. The first few of the `columns` are `labels`, which only tell the rows apart."""

    columns: dict[str, list[Any]]
    labels: int = 0

    @classmethod
    def grid(cls, values: Mapping[str, Any]) -> Scenarios:
        if not values:
            raise Error("nothing is swept: name a parameter, as in sweep(p=[0.1, 0.2])")
        lists = [_listed(name, own) for name, own in values.items()]
        if math.prod(map(len, lists)) > _MAX_SCENARIOS:
            raise Error(f"there would be over the limit of {_MAX_SCENARIOS} scenarios: take fewer values")
        columns = lists if len(lists) == 1 else map(list, zip(*itertools.product(*lists), strict=True))
        return cls(dict(zip(map(spelled, values), columns, strict=True)))

    @classmethod
    def table(cls, frame: Any, parameters: Container[str]) -> Scenarios:
        """A frame's index and its columns of words are labels, unless they are named after a parameter."""
        if isinstance(frame, list) and frame and all(isinstance(row, Mapping) for row in frame):
            frame = {name: [row.get(name) for row in frame] for name in {name: 0 for row in frame for name in row}}
        if not hasattr(frame, "items") or getattr(frame, "ndim", 2) != 2:
            raise Error(f"{type(frame).__name__} is no table of scenarios: give a DataFrame, or a dict of columns")
        index = dict(_levels(frame))
        columns = _by_name([*index.items(), *frame.items()])
        labels = {
            name: column
            for name, column in columns.items()
            if name not in parameters and (name in index or all(map(_is_a_word, column)))
        }
        return cls(labels | columns, len(labels))

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def names(self) -> list[str]:
        """Those that are given values."""
        return list(self.columns)[self.labels :]

    def values(self, number: int) -> dict[str, Any]:
        return {name: self.columns[name][number] for name in self.names}

    def describe(self, number: int) -> str:
        return ", ".join(f"{name}={column[number]}" for name, column in self.columns.items())

    def batches(self, size: int) -> list[Scenarios]:
        return [
            Scenarios({name: column[first : first + size] for name, column in self.columns.items()}, self.labels)
            for first in range(0, len(self), size)
        ]


def schedule(table: Any) -> dict[str, list[Any]]:
    """The columns of a schedule. An index with a name is one, as it would be in the frame's file."""
    if not hasattr(table, "items") or getattr(table, "ndim", 2) != 2:
        raise Error(f"{type(table).__name__} is no table: give a DataFrame, or a dict of columns")
    if any(getattr(getattr(table, "index", None), "names", ())):
        table = table.reset_index()
    return _by_name([*table.items()])


def _by_name(named: list[tuple[Any, Any]]) -> dict[str, list[Any]]:
    columns = {spelled(name).strip(): _listed(name, column) for name, column in named}
    if len(columns) < len(named):
        raise Error("two columns have one name: keep one of them")
    if len(set(map(len, columns.values()))) != 1:
        raise Error("the columns differ in length: give each name a value in every row")
    return columns


def _listed(name: object, values: Any) -> list[Any]:
    if not is_collection(values) or isinstance(values, Mapping) or getattr(values, "ndim", 1) > 1:
        raise Error(f"{name} cannot take its values from this {type(values).__name__}: give a list of them")
    if str(getattr(values, "dtype", "")).lower() == "float32":
        # As a Python float, it would have a longer shortest decimal.
        values = [float(text) if (text := str(own)) != "<NA>" else None for own in getattr(values, "array", values)]
    listed = values.tolist() if hasattr(values, "tolist") else list(itertools.islice(values, _MAX_SCENARIOS + 1))
    if not listed:
        raise Error(f"{name} has no values: give at least one")
    return list(listed)


def _levels(frame: Any) -> Iterator[tuple[str, Any]]:
    """The numbers that pandas gives to rows say nothing."""
    index = getattr(frame, "index", None)
    if index is None or (index.names == [None] and index.dtype.kind == "i"):
        return
    for number, name in enumerate(index.names):
        usual = "scenario" if index.nlevels == 1 else f"level_{number}"
        yield usual if name is None else spelled(name), index.get_level_values(number)


def _is_a_word(cell: object) -> bool:
    return isinstance(cell, str) and any(map(str.isalpha, cell[:1]))
