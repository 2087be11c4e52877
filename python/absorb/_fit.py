"""Chains from example sequences."""

import itertools
import os
from array import array
from collections.abc import Hashable, Mapping, Sequence
from datetime import timedelta
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from absorb import _native
from absorb._chain import Chain
from absorb._frames import named_cells, own_values
from absorb._native import Error, Model
from absorb._sources import is_instance
from absorb._states import States, by_name, is_collection, spelled

# All the bits of some numbers together make a bound on them, and are negative if any of them is.
_BOUNDS = range(1, 1 << 16)


def fit(
    examples: Any,
    *,
    order: int = 1,
    end: Hashable = None,
    rates: bool = False,
    every: Any = None,
    lag: int = 1,
    prior: Any = None,
    each_step: bool = False,
    keep_na: bool = False,
    as_is: bool = False,
    by: Literal["words", "characters", "cells", "arrows", "lines", "columns"] | None = None,
    state: Hashable = None,
    id: Hashable = None,
    time: Hashable = None,
    paths: Hashable = None,
    count: Hashable = None,
    ends: Sequence[Hashable] | None = None,
    where: Mapping[Any, Any] | None = None,
    sheet: str | None = None,
    range: str | None = None,
) -> Chain:
    """Counts the moves in examples: lists of states, lines of text, a Series, a DataFrame, or the path of a file.

    A state remembers `order` symbols, so above order 1 it is a tuple. `None` and NaN break a sequence. `end` is added
    to each sequence. A table is a log with a `state` column, or has a whole sequence in each cell of `paths`.
    With only an `id`, each row is a sequence. The other keywords are those of the command, such as `rates=True`.

    >>> chain = absorb.fit([["sun", "sun", "rain"], ["rain", "sun", "sun"]])
    >>> chain.moves("sun")
    {'sun': Fraction(2, 3), 'rain': Fraction(1, 3)}
    >>> absorb.fit([[1, 2, 1, 2]], order=2).states
    ((1,), (1, 2), (2, 1))
    """
    texts = dict(end=end, state=state, id=id, time=time, paths=paths, count=count)
    options: dict[str, Any] = {key: spelled(value) for key, value in texts.items() if value is not None}
    options.update(order=order, keep_na=keep_na, as_is=as_is, by=by, ends=ends, where=where, sheet=sheet, range=range)
    options.update(rates=rates, every=_in_days(every), lag=lag, prior=prior, each_step=each_step)
    if end is not None and (_is_missing(end) or not str(end)):
        raise Error(f"end= cannot be {end!r}, which is a missing value: give a symbol")
    if hasattr(examples, "ngroups") and examples.ndim == 1:
        examples = [group for _, group in examples]
    if by is None and _is_one_sequence(examples):
        index = getattr(examples, "index", None)
        if index is not None and (index.dtype.kind == "M" or any(index.names)):
            # The index may hold ids or times, so this is a log.
            state = options["state"] = "state" if examples.name is None else spelled(examples.name)
            examples = examples.to_frame(state)
        else:
            examples = [examples]
    if isinstance(examples, str | os.PathLike):
        model = _native.fit_text(_read(examples), os.fspath(examples), options)
        symbols: Sequence[Hashable] = model.symbols()
    elif is_instance(examples, "pandas", "DataFrame") and ((state, id, paths) != (None, None, None) or by == "columns"):
        model, symbols = _fit_frame(_with_dates(examples, time, every), state, end, options)
    else:
        model, symbols = _fit_sequences(_listed(examples), end, options)
    values = symbols if order in (1, None) else _contexts(model, symbols, order)
    return Chain._newly_read(model, States(model, tuple(values), None, list(symbols)))


def _with_dates(frame: Any, time: Hashable, every: Any) -> Any:
    """The library reads dates, so a period stands for its start, and a duration counts from any day."""
    import pandas

    times = frame.get(time)
    if getattr(times, "ndim", None) != 1:
        return frame
    if times.dtype.kind in "iuf" and _is_a_duration(every):
        raise Error(f"the column {time!r} holds numbers, which have no unit: give every= as a number too")
    if times.dtype.kind == "m" or isinstance(times.dtype, pandas.PeriodDtype):
        frame = frame.copy(deep=False)
        frame[time] = pandas.Timestamp(0) + times if times.dtype.kind == "m" else times.dt.start_time
    return frame


def _is_a_duration(gap: Any) -> bool:
    return isinstance(gap, timedelta) or is_instance(gap, "numpy", "timedelta64")


def _in_days(gap: Any) -> Any:
    if is_instance(gap, "numpy", "timedelta64"):
        gap = gap.astype("m8[us]").item()
    if isinstance(gap, timedelta):
        return Fraction(gap // timedelta(microseconds=1), timedelta(days=1) // timedelta(microseconds=1))
    return gap


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError) as error:
        raise Error(f"cannot read a file ({error}): check the path, or put a text in a list") from error


def _listed(examples: Any) -> list[Any]:
    if is_instance(examples, "pandas", "DataFrame"):
        raise Error(
            'it is not said which columns of the frame to read: pass state=, paths= or by="columns", '
            "or frame.to_numpy() for a sequence a row"
        )
    if not is_collection(examples):
        raise Error(f"{type(examples).__name__} holds no examples: give a list of sequences")
    return list(examples)


def _is_one_sequence(examples: Any) -> bool:
    """Whether a Series or an array of one dimension holds states, and not whole sequences."""
    if getattr(examples, "ndim", None) != 1:
        return False
    if _holds_integers(examples):
        return True
    items = examples.tolist()
    texts = [item for item in items if isinstance(item, str)]
    if any(is_collection(item) and not isinstance(item, tuple) for item in items):
        return False
    if texts and len(texts) == len(items) and any(arrow in text for text in texts for arrow in (" > ", "->", "→")):
        return False
    if len(texts) > 2 and len(set(texts)) == len(items):
        raise Error(
            'no text comes twice, so each may be a sequence: pass by=, such as by="characters", or give [series]'
        )
    return True


def _fit_frame(frame: Any, state: Hashable, end: Hashable, options: dict[str, Any]) -> tuple[Model, Sequence[Hashable]]:
    if options["sheet"] or options["range"]:
        raise Error("a frame has no sheets or ranges: leave out sheet= and range=")
    if options["by"] == "columns":
        columns = [frame.iloc[:, number].reset_index(drop=True) for number in range(frame.shape[1])]
        # Missing values at the end of a column only pad it.
        sequences = [column.loc[: column.last_valid_index()] for column in columns if column.notna().any()]
        return _fit_sequences(sequences, end, {**options, "by": None})
    if frame.index.dtype.kind == "M" and frame.index.name is None:
        frame = frame.rename_axis("index")
    used = {options.get(key) for key in ("state", "id", "time")} - {None}
    if len(used) == 3 and not options["where"]:
        # Handing over the other columns of a log could be most of the time.
        frame = frame.loc[:, [str(label) in used for label in frame.columns]] if used <= set(map(str, frame)) else frame
    levels = range(frame.index.nlevels) if any(name is not None for name in frame.index.names) else ()
    model = _native.fit_frame(named_cells(frame, [*map(frame.index.get_level_values, levels)]), options)
    holding = (
        [state] if options.get("state") or options.get("paths") else frame.columns.drop(options["id"], errors="ignore")
    )
    symbols = own_values(model.symbols(), [frame[label] for label in holding if label in frame.columns])
    return model, [end if end is not None and symbol == str(end) else symbol for symbol in symbols]


def _fit_sequences(examples: list[Any], end: Hashable, options: dict[str, Any]) -> tuple[Model, Sequence[Hashable]]:
    if examples and all(isinstance(example, str) for example in examples):
        model = _native.fit_text("\n".join(examples).encode(errors="replace"), None, options)
        return model, model.symbols()
    symbols, numbers, lengths = (_own_numbers(examples) if end is None else None) or _numbered(examples, end)
    own = by_name(symbol for symbol in symbols if not _is_missing(symbol))
    names = ["" if _is_missing(symbol) else spelled(symbol) for symbol in symbols]
    model = _native.fit_sequences(names, numbers.tobytes(), numbers.itemsize, lengths, options)
    return model, [own[name] for name in model.symbols()]


class _Numbered(NamedTuple):
    symbols: Sequence[Hashable]
    # An array of positions among those, for all the sequences end to end.
    numbers: Any
    lengths: list[int]


def _numbered(examples: list[Any], end: Hashable) -> _Numbered:
    try:
        positions: dict[Hashable, int] = {} if end is None else {end: 0}
        each = [[positions.setdefault(symbol, len(positions)) for symbol in _items(example)] for example in examples]
    except TypeError as error:
        remedy = "give a list of sequences of hashable states, such as [sequence] for just one"
        raise Error(f"the examples cannot be read ({error}): {remedy}") from error
    return _Numbered(list(positions), array("I", itertools.chain.from_iterable(each)), list(map(len, each)))


def _own_numbers(examples: list[Any]) -> _Numbered | None:
    """Arrays of small whole numbers need no Python object for each item."""
    if not examples or not all(map(_holds_integers, examples)):
        return None
    import numpy

    whole = numpy.asarray(examples[0]) if len(examples) == 1 else numpy.concatenate(examples)
    if not whole.size or whole.dtype.kind == "f" or (bound := int(numpy.bitwise_or.reduce(whole)) + 1) not in _BOUNDS:
        return None
    return _Numbered(range(bound), whole.astype("u1" if bound <= 256 else "u4"), list(map(len, examples)))


def _holds_integers(example: Any) -> bool:
    dtype = getattr(example, "dtype", None)
    is_plain = is_instance(dtype, "numpy", "dtype") and not hasattr(example, "filled")
    return is_plain and example.dtype.kind in "iu" and bool(example.ndim == 1)


def _items(example: Any) -> Any:
    """An array's own items are numpy's scalars, which make awkward states."""
    return example.tolist() if hasattr(example, "tolist") else example


def _is_missing(symbol: Hashable) -> bool:
    return symbol is None or (not isinstance(symbol, str) and str(symbol) in ("nan", "<NA>", "NaT"))


def _contexts(model: Model, symbols: Sequence[Hashable], order: int) -> list[tuple[Hashable, ...]]:
    """The symbols that each state remembers. A state begins a sequence, or is first entered from an earlier one."""
    contexts: list[tuple[Hashable, ...]] = [(symbol,) for symbol in symbols]
    for source, successors in enumerate(model.successors()):
        for target in successors:
            contexts[target] = (*contexts[source], symbols[target])[-order:]
    return contexts
