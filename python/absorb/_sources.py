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
    if isinstance(source, Mapping) and not _is_sparse(source):
        return _from_rows(source.items(), source.keys(), states, options)
    if _is_sparse(source) or hasattr(source, "__array__"):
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
    return _from_rows(rows(), (), states, options)


def explore(starts: Sequence[Hashable], step: Any, limit: int, options: Options) -> Built:
    if not callable(step):
        raise Error("the step is not a function: give one that takes a state and returns its moves")
    # A rule has no slips of the pen to doubt.
    model, values = _native.explore(starts, step, limit, {"as_is": True, **options})
    return model, States(model, _with_remainder(values, model, options))


def _from_rows(rows: Iterable[tuple[Any, Any]], first: Iterable[Hashable], states: Any, options: Options) -> Built:
    listed = None if states is None else distinct(states)
    model, values = _native.from_moves(first if listed is None else listed, rows, options)
    if listed is not None and len(values) > len(listed):
        raise Error(f"{values[len(listed)]!r} is not among the states: add it to states=")
    return model, States(model, _with_remainder(values, model, options))


def _with_remainder(values: Sequence[Hashable], model: Model, options: Options) -> Sequence[Hashable]:
    return values if len(values) == len(model) else (*values, options["remainder"])


def _from_matrix(matrix: Any, states: Any, options: Options) -> Built:
    positions = None if states is None else distinct(states)
    values = None if positions is None else tuple(positions)
    if isinstance(matrix, (list, tuple)):
        model = _native.from_rows(matrix, values, options)
    else:
        model = _from_array(matrix, values, options)
    if options.get("remainder") is not None:
        return model, States(model, _with_remainder(values or range(_height(matrix)), model, options))
    return model, States(model, range(len(model)) if values is None else values, positions)


def _height(matrix: Any) -> int:
    return int(matrix.shape[0]) if hasattr(matrix, "shape") else len(matrix)


def _is_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def _from_array(matrix: Any, states: Sequence[Hashable] | None, options: Options) -> Model:
    import numpy

    if is_instance(matrix, "numpy.ma", "MaskedArray") and numpy.ma.is_masked(matrix):
        raise Error("some entries of the array are masked: fill them, as with filled(0)")
    matrix = matrix if _is_sparse(matrix) else numpy.asarray(matrix)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise Error(f"the array has the shape {matrix.shape}: give it a row and a column for each state")
    size, weights, places = matrix.shape[0], matrix, None
    if _is_sparse(matrix):
        entries = matrix.tocoo()
        if not getattr(matrix, "has_canonical_format", True):
            # Repeats of an entry add up in the matrix's own type. By rows, that takes no sort of them all.
            entries = entries.tocsr().tocoo() if size <= entries.nnz else entries.copy()
            entries.sum_duplicates()
        weights, places = entries.data, (entries.row.astype("uint32").tobytes(), entries.col.astype("uint32").tobytes())
    dtype = {"b": "int64", "i": "int64", "u": "uint64"}.get(weights.dtype.kind, weights.dtype.name)
    if dtype in ("int64", "uint64", "float32", "float64"):
        return _native.from_array(size, dtype, weights.astype(dtype, copy=False).tobytes(), places, states, options)
    if places is None and weights.dtype.kind in "fOUT":
        return _native.from_rows(weights, states, options)
    raise Error(f"an array of {weights.dtype} cannot hold weights: convert it with astype(float)")
