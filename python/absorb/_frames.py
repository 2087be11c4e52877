"""Chains from pandas and networkx. Their columns reach the library whole, and are read just as a file's would be."""

import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from absorb import _native
from absorb._native import Error, Model
from absorb._states import States, by_name, spelled

Cells = list[str] | tuple[str | list[str], bytes]

# From this many rows on, it pays to spell each distinct value of a column only once.
_LONG = 1000


def from_frame(frame: Any, options: Mapping[str, Any], *, has_choices: bool = False) -> tuple[Model, States]:
    if frame.ndim == 1:
        if frame.index.nlevels < 2:
            raise Error("this Series is not a chain: give it an index of (from, to), or use fit() for a sequence")
        # The values of a Series are its weights, whatever else its name may say.
        is_named = isinstance(frame.name, str) and frame.name not in ("", *frame.index.names, "from", "to")
        frame = frame.to_frame(frame.name if is_named else "weight")
    elif frame.columns.nlevels > 1 and len(frame.columns.unique(0)) == 1 and frame.index.nlevels == 1:
        # `pivot_table` and `unstack` put the name of their values above the states.
        frame = frame.droplevel(0, axis=1)
    levels = _index_levels(frame, options)
    cells = named_cells(frame, levels)
    model = _native.from_frame(cells, len(levels), _heading(frame.columns.name), [], has_choices, options)
    headings = [heading for heading, _ in cells]
    # The states keep the type of the index, although `read_csv` makes strings of the headings.
    names = model.names()
    kind = {"i": int, "u": int, "f": float}.get(levels[0].dtype.kind) if len(levels) == 1 else None
    if kind and set(levels[0].tolist()) & set(map(_as_float, headings[1:])) & set(map(_as_float, names)):
        return model, States(model, tuple(_as_number(name, kind) for name in names))
    # A column of numbers may hold weights or row numbers that are spelled like states.
    labels = [level for level in levels if level.name is not None or level.dtype.kind not in "iu" or len(levels) > 1]
    if len(labels) == 1 and labels[0].tolist() == names:
        return model, States(model, tuple(labels[0].tolist()))
    columns = sorted((column for _, column in frame.items()), key=lambda column: column.dtype.kind in "iuf")
    return model, States(model, own_values(names, [*labels, frame.columns, *columns]))


def named_cells(frame: Any, levels: list[Any]) -> list[tuple[str, Cells]]:
    """The headings and cells of some levels of a frame's index, and then of its columns."""
    headings = [_heading(level.name) for level in levels] + _texts(frame.columns)
    # Taking the columns of a small table one by one would be most of its time.
    values = frame.to_numpy() if len(frame) < _LONG and frame.shape[1] > 1 else None
    # A view, and not a copy, shows that all the columns have one type.
    if values is not None and values.dtype in ("f8", "i8") and not values.flags.writeable:
        cells: list[Cells] = [(values.dtype.kind, column.tobytes()) for column in values.T]
    else:
        cells = [_cells(column) for _, column in frame.items()]
    return list(zip(headings, [*map(_cells, levels), *cells], strict=True))


def from_graph(graph: Any, states: Sequence[Hashable], options: Mapping[str, Any]) -> tuple[Model, States]:
    """A graph is read as its edge list, with a column for each attribute that holds plain values."""
    edges = list(graph.edges(data=True))
    if not graph.is_directed():
        edges += [(target, source, data) for source, target, data in edges if source != target]
    named = by_name(states)
    if stranger := [node for node in graph.nodes if spelled(node) not in named]:
        raise Error(f"{stranger[0]!r} is not among the states: add it to states=")
    if not edges:
        edges = [(state, state, {"weight": 0}) for state in states]
    columns: list[tuple[str, Cells]] = [("from", [spelled(edge[0]) for edge in edges])]
    columns.append(("to", [spelled(edge[1]) for edge in edges]))
    for name in dict.fromkeys(name for *_, data in edges for name in data):
        cells = [data.get(name) for *_, data in edges]
        if name == options.get("weight", "weight") and None in cells:
            source, target, _ = edges[cells.index(None)]
            if not options.get("as_is"):
                raise Error(
                    f"the edge from {source!r} to {target!r} has no {name!r}: give it one, "
                    "or pass as_is=True to count such an edge once"
                )
            cells = [1 if cell is None else cell for cell in cells]
        if name not in ("from", "to", "source", "target") and not isinstance(cells[0], list | tuple | dict | set):
            columns.append((spelled(name), ["" if cell is None else _text(cell) for cell in cells]))
    model = _native.from_frame(columns, 0, "", list(named), False, options)
    own = {_tidied(name): state for name, state in named.items()}
    if len(own) < len(named):
        raise Error("two nodes differ only in their spaces or accents: rename one")
    return model, States(model, tuple(own.get(name, name) for name in model.names()))


def own_values(names: list[str], columns: Iterable[Any]) -> tuple[Hashable, ...]:
    """The values that the names were made from, as the first column that has each spells it."""
    missing, found = set(names), dict[str, Hashable]()
    for column in columns:
        if not missing:
            break
        values = column.dropna().drop_duplicates()
        own = dict(zip(map(_tidied, _texts(values)), values.tolist(), strict=True))
        # pandas makes floats of a column of integers that had a gap, and the library reads 3.0 as 3.
        floats = (value for name, value in own.items() if isinstance(value, float) and name[-2:] == ".0")
        whole = {str(int(value)): int(value) for value in floats}
        by_name(value for value in values.tolist() if str(value) in missing)
        for name in missing & {*own, *whole}:
            found[name] = own[name] if name in own else whole[name]
        missing -= found.keys()
    return tuple(found.get(name, name) for name in names)


def _index_levels(frame: Any, options: Mapping[str, Any]) -> list[Any]:
    """The parts of the index that a CSV file of the frame would need."""
    index = frame.index
    if index.nlevels > 1:
        are_tuples_states = frame.columns.nlevels > 1 or frame.columns.isin(index).any()
        return [index.to_flat_index()] if are_tuples_states else [*map(index.get_level_values, range(index.nlevels))]
    if options.get("row_names") is False:
        return []
    if index.name is None and index.dtype.kind == "i" and index.tolist() == list(range(len(index))):
        # The numbers that pandas gives to rows name nothing, unless the columns go by numbers too.
        headings = list(map(_as_float, _texts(frame.columns)))
        starts_with_names = len(headings) > len(index) and isinstance(headings[0], str)
        return [index] if not starts_with_names and not set(headings).isdisjoint(index.tolist()) else []
    return [index]


def _as_number(name: str, kind: type) -> Any:
    try:
        return kind(name)
    except ValueError:
        return name


def _as_float(name: str) -> Any:
    return _as_number(name, float)


def _heading(name: Hashable) -> str:
    return "" if name is None else spelled(name)


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _text(cell: object) -> str:
    return spelled(int(cell) if isinstance(cell, bool) else cell)


def _texts(column: Any) -> list[str]:
    """As `to_csv` writes them: a short float has its own shortest digits, and a day has no time."""
    if column.dtype.kind == "M":
        return list(map(str, column.astype(str)))
    return list(map(spelled, column.array if column.dtype.kind == "f" else column.tolist()))


def _cells(column: Any) -> Cells:
    import numpy
    import pandas

    if column.dtype == numpy.float64 or (isinstance(column.dtype, numpy.dtype) and column.dtype.kind == "i"):
        kind = column.dtype.kind
        return kind, column.to_numpy(f"{kind}8").tobytes()
    is_long = len(column) >= _LONG and (column.dtype != object or pandas.api.types.infer_dtype(column) == "string")
    # Beside a gap, pandas would give the categories themselves another type.
    if is_long or column.dtype.name == "category":
        numbers, values = pandas.factorize(column)
        return _texts(values), numbers.astype("u4").tobytes()
    cells = _texts(column)
    for row in numpy.asarray(column.isna()).nonzero()[0]:
        cells[row] = ""
    return cells
