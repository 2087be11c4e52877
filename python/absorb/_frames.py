"""Chains from pandas. A frame reaches the library as its `split` JSON, so that it is read just as a file would be."""

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from absorb import _native
from absorb._native import Error, Model
from absorb._states import States, by_name


def from_frame(frame: Any, options: Mapping[str, Any]) -> tuple[Model, States]:
    frame = _flat(frame)
    columns = [frame.iloc[:, number] for number in range(frame.shape[1])]
    document = {
        "columns": [str(label) for label in frame.columns],
        "data": list(zip(*map(_cells, columns), strict=True)),
    }
    labels = frame.columns.tolist()
    if _names_its_rows(frame):
        document["index"] = [str(label) for label in frame.index.tolist()]
        labels += frame.index.tolist()
    model = _native.from_bytes(json.dumps(document).encode(), False, _with_headings(options))
    return model, States(model, own_values(model.names(), labels, columns))


def own_values(names: list[str], labels: list[Hashable], columns: Iterable[Any]) -> tuple[Hashable, ...]:
    """The values that the names were made from. A name that the library has tidied stays a string."""
    missing = set(names)
    found = {name: label for name, label in by_name(labels).items() if name in missing}
    if len(found) < len(missing):
        # The states stand in some of the columns, and a column of numbers may hold weights that are spelled alike.
        for column in sorted(columns, key=lambda column: column.dtype.kind in "iuf"):
            if missing:
                values = column.dropna().drop_duplicates().tolist()
                # pandas makes floats of a column of integers that had a gap, and the library reads 3.0 as 3.
                values += [int(value) for value in values if isinstance(value, float) and value.is_integer()]
                own = by_name(value for value in values if str(value) in missing)
                found.update(own)
                missing -= own.keys()
    return tuple(found.get(name, name) for name in names)


def _flat(frame: Any) -> Any:
    """The result of `groupby` or `value_counts` is an edge list whose ends stand in its index."""
    if frame.ndim == 1:
        if frame.index.nlevels != 2:
            raise Error("this Series is not a chain: give it an index of (from, to), or use fit() for a sequence")
        return frame.rename_axis(["from", "to"]).reset_index(name="weight")
    if frame.index.nlevels > 1 and frame.columns.nlevels == 1 and not frame.columns.isin(frame.index).any():
        return frame.reset_index(allow_duplicates=True)
    return frame


def _names_its_rows(frame: Any) -> bool:
    """The numbers that pandas gives to rows name nothing, unless the columns go by them too."""
    index = frame.index
    is_default = index.name is None and index.dtype.kind == "i" and index.tolist() == list(range(len(index)))
    return not is_default or bool(frame.columns.isin(index).any())


def _cells(column: Any) -> list[Any]:
    """JSON has the shortest text of a 64-bit float. Anything else but an integer goes by its `str`."""
    kind, is_missing = column.dtype.kind, column.isna()
    if kind in "iu" or (kind == "f" and getattr(column.dtype, "itemsize", 8) == 8):
        cells: list[Any] = column.tolist()
        if kind == "f" and column.abs().eq(float("inf")).any():
            raise Error(f"the column {column.name!r} holds an infinite number: correct it")
    else:
        cells = list(map(str, column.array if kind == "f" else column.tolist()))
    for row in is_missing.to_numpy().nonzero()[0]:
        cells[row] = None
    return cells


def _with_headings(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with a frame's labels of any type as the text that they became."""
    spelled = dict(options)
    for key in ("columns", "drop", "reward_column", "weight"):
        value = options.get(key)
        if value is not None:
            spelled[key] = [str(label) for label in value] if isinstance(value, list | tuple | set) else str(value)
    return spelled
