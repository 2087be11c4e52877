"""An answer's rows and columns as numpy's and pandas' own."""

from collections.abc import Hashable
from typing import Any

from absorb._native import Grid


def to_array(grid: Grid, exact: bool) -> Any:
    return as_array(*grid.cells(exact))


def as_array(shape: list[int], cells: bytearray | list[Any]) -> Any:
    import numpy

    return (numpy.frombuffer(cells) if isinstance(cells, bytearray) else numpy.array(cells, object)).reshape(shape)


def index(levels: list[list[Hashable]], names: list[str] | None = None) -> Any:
    """Keys of several parts make levels."""
    import pandas

    indexes = [flat_index(level, names[number] if names else None) for number, level in enumerate(levels)]
    return pandas.MultiIndex.from_arrays(indexes) if len(indexes) > 1 else next(iter(indexes), None)


def flat_index(keys: list[Hashable], name: str | None = None) -> Any:
    """The keys as they are. pandas would make levels of tuples, and floats of integers that stand beside one."""
    import pandas

    dtype = object if len(set(map(type, keys))) > 1 else None
    return pandas.Index(keys, dtype, name=name, tupleize_cols=False)
