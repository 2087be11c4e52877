"""Chains from the things that hold one in Python. No other package is imported unless the user has done so."""

import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from absorb import _native
from absorb._frames import from_frame, from_graph
from absorb._native import Error, Model
from absorb._states import States, distinct, is_collection

Built = tuple[Model, States]
Options = Mapping[str, Any]

# For a process, a dict that gets the user's actions by their names.
Actions = dict[str, Hashable] | None


def is_instance(value: object, module: str, *classes: str) -> bool:
    package = sys.modules.get(module)
    return package is not None and isinstance(value, tuple(getattr(package, name) for name in classes))


def build(source: Any, states: Any, options: Options) -> Built:
    if isinstance(source, (list, tuple)):
        return _from_matrix(source, states, options)
    if isinstance(source, str | bytes | os.PathLike):
        raise Error("text is not a chain yet: use Chain.open() for a file, or Chain.parse() for its contents")
    if is_instance(source, "pandas", "DataFrame", "Series"):
        if states is not None:
            raise Error("a frame names its own states: leave out states=, or pass frame.to_numpy()")
        return from_frame(source, options)
    if is_instance(source, "networkx", "Graph"):
        return from_graph(source, list(source.nodes if states is None else distinct(states)), options)
    if isinstance(source, Mapping) and not is_sparse(source):
        return from_rows(source.items(), source.keys(), states, options)
    if is_sparse(source) or hasattr(source, "__array__"):
        return _from_matrix(source, states, options)
    if hasattr(source, "tolist"):
        return _from_matrix(list(source.tolist()), states, options)
    raise Error(
        f"{type(source).__name__} is not a chain: give a list of rows, a dict of dicts, an array, a DataFrame "
        "or a networkx graph"
    )


def from_edges(edges: Any, states: Any, options: Options) -> Built:
    def rows() -> Iterator[tuple[Any, Any]]:
        for edge in edges:
            if not isinstance(edge, tuple | list) or not 2 <= len(edge) <= 4:
                raise Error(f"{edge!r} is not an edge: give (from, to), perhaps with a weight and a dict of rewards")
            yield edge[0], [edge[1:] if len(edge) > 2 else (edge[1], 1)]

    if not is_collection(edges):
        raise Error(f"{type(edges).__name__} holds no edges: give a list of (from, to, weight)")
    return from_rows(rows(), (), states, options)


def explore(starts: Sequence[Hashable], step: Any, limit: int, options: Options, actions: Actions = None) -> Built:
    if not callable(step):
        raise Error("the step is not a function: give one that takes a state and returns its moves")
    # A rule has no slips of the pen to doubt.
    model, values = _native.explore(starts, step, limit, actions, {"as_is": True, **options})
    return model, States(model, with_remainder(values, model, options))


def from_rows(
    rows: Iterable[tuple[Any, Any]], first: Iterable[Hashable], states: Any, options: Options, actions: Actions = None
) -> Built:
    listed = None if states is None else distinct(states)
    model, values = _native.from_moves(first if listed is None else listed, rows, actions, options)
    if listed is not None and len(values) > len(listed):
        raise Error(f"{values[len(listed)]!r} is not among the states: add it to states=")
    return model, States(model, with_remainder(values, model, options))


def with_remainder(values: Sequence[Hashable], model: Model, options: Options) -> Sequence[Hashable]:
    return values if len(values) == len(model) else (*values, options["remainder"])


def _from_matrix(matrix: Any, states: Any, options: Options) -> Built:
    positions = None if states is None else distinct(states)
    values = None if positions is None else tuple(positions)
    if isinstance(matrix, (list, tuple)):
        model = _native.from_rows(matrix, values, options)
    else:
        model = _from_array(matrix, values, options)
    if options.get("remainder") is not None:
        return model, States(model, with_remainder(values or range(_height(matrix)), model, options))
    return model, States(model, range(len(model)) if values is None else values, positions)


def _height(matrix: Any) -> int:
    return int(matrix.shape[0]) if hasattr(matrix, "shape") else len(matrix)


def is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def _from_array(matrix: Any, states: Sequence[Hashable] | None, options: Options) -> Model:
    matrix = as_array(matrix)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise Error(f"the array has the shape {matrix.shape}: give it a row and a column for each state")
    if is_sparse(matrix):
        entries = summed_entries(matrix)
        places = as_places(entries.row, entries.col)
        return _native.from_array(matrix.shape[0], as_entries(entries.data), places, states, options)
    return _native.from_array(matrix.shape[0], as_entries(matrix), None, states, options)


def as_array(matrix: Any) -> Any:
    """A sparse array stays one."""
    import numpy

    if is_instance(matrix, "numpy.ma", "MaskedArray") and numpy.ma.is_masked(matrix):
        raise Error("some entries of the array are masked: fill them, as with filled(0)")
    return matrix if is_sparse(matrix) else numpy.asarray(matrix)


def summed_entries(matrix: Any) -> Any:
    """A sparse matrix as coordinates, where the repeats of an entry are added up in the matrix's own type."""
    entries = matrix.tocoo()
    if not getattr(matrix, "has_canonical_format", True):
        # By rows, that takes no sort of them all.
        entries = entries.tocsr().tocoo() if matrix.shape[0] <= entries.nnz else entries.copy()
        entries.sum_duplicates()
    return entries


def as_places(*coordinates: Any) -> list[bytes]:
    return [positions.astype("uint32").tobytes() for positions in coordinates]


def as_entries(array: Any) -> tuple[str, bytes] | list[Any]:
    dtype = {"b": "int64", "i": "int64", "u": "uint64"}.get(array.dtype.kind, array.dtype.name)
    if dtype in ("int64", "uint64", "float32", "float64"):
        return dtype, array.astype(dtype, copy=False).tobytes()
    if array.dtype.kind in "fOUT":
        return list(array.flat)
    raise Error(f"an array of {array.dtype} cannot hold weights: convert it with astype(float)")
