"""The mappings in an answer."""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from absorb._native import Entries, Records
from absorb._states import States

_ZEROS_LEFT_OUT = frozenset({"absorption", "visits", "distribution", "distributions", "stationary"})
_SHOWN = 20


class Context:
    """What all the parts of one answer share."""

    __slots__ = ("_domains", "horizons", "records", "states")

    def __init__(self, records: Records, states: States, horizons: dict[str, Any]) -> None:
        self.records, self.states, self.horizons = records, states, horizons
        self._domains: dict[str, dict[Hashable, int]] = {}

    @property
    def terms(self) -> tuple[Any, dict[str, Any]]:
        return self.states.values, self.horizons

    def domain(self, field: str) -> dict[Hashable, int]:
        """The keys of a field that leaves its zeros out, with those, each with its place in a wide table."""
        if field not in self._domains:
            _, (_, _, columns, _) = self.records.only(0).grid(field, False, self.terms)
            self._domains[field] = {column[-1]: place for place, column in enumerate(columns)}
        return self._domains[field]


class Values(Mapping[Any, Any]):
    """Numbers by state, horizon or name. Each becomes a Python number only when it is asked for.

    Zeros are left out of the keys, as they are in JSON, but looking one up gives 0.

    >>> chain = absorb.Chain({"a": {"b": 1, "c": 3}, "z": {"y": 1}})
    >>> ends = chain.solve("a").absorption
    >>> ends
    {'b': Fraction(1, 4), 'c': Fraction(3, 4)}
    >>> ends["y"]
    Fraction(0, 1)
    >>> ends.to_numpy()
    array([0.25, 0.75, 0.  ])
    """

    __slots__ = ("_context", "_entries", "_field", "_known_places", "_maps")

    def __init__(self, entries: Entries, context: Context, field: str) -> None:
        self._entries, self._context, self._field = entries, context, field
        self._known_places: dict[Hashable, int] | None = None
        self._maps: dict[int, Values] = {}

    @property
    def _places(self) -> dict[Hashable, int]:
        if self._known_places is None:
            self._known_places = self._entries.places(self._context.terms)
        return self._known_places

    def __getitem__(self, key: Any) -> Any:
        place = self._find(key, self._places)
        if place is not None:
            return self._at(place)
        if self._leaves_zeros_out() and self._find(key, self._context.domain(self._field)) is not None:
            return self._zero()
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        return self._find(key, self._places) is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        shown = [f"{key!r}: {_shown(self[key])}" for key in itertools.islice(self, _SHOWN)]
        more = [f"and {len(self) - _SHOWN} more"] if len(self) > _SHOWN else []
        return "{" + ", ".join(shown + more) + "}"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Without this, numpy would make an array of the keys."""
        return self.to_numpy()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.to_dict(),)

    def to_dict(self) -> dict[Any, Any]:
        """Plain dicts, with every number converted."""
        return self._entries.to_dict(self._context.terms)

    def to_numpy(self, *, exact: bool = False) -> Any:
        """An array of the nearest floats, zeros included. With `exact`, it holds the numbers themselves."""
        return self._rows(exact)[0] if self._is_nested() else self._row(self._all_keys(), exact)

    def to_frame(self, *, exact: bool = False) -> Any:
        """`to_numpy` as a DataFrame, with a row for each key."""
        import pandas

        cells, columns = self._rows(exact) if self._is_nested() else (self.to_numpy(exact=exact), [self._field])
        return pandas.DataFrame(cells, flat_index(self._all_keys()), flat_index(columns))

    def _rows(self, exact: bool) -> tuple[Any, list[Hashable]]:
        """A row for each inner mapping, and the keys of the columns."""
        import numpy

        columns = list(dict.fromkeys(key for inner in self.values() for key in inner._all_keys()))
        return numpy.array([inner._row(columns, exact) for inner in self.values()]), columns

    def _row(self, keys: list[Hashable], exact: bool) -> Any:
        """A key that has no number gets 0 if zeros are left out, and otherwise NaN or `None`."""
        import numpy

        floats = None if exact else self._entries.floats()
        if floats is None:
            numbers = numpy.array(self._entries.values(), object)
            row = numpy.full(len(keys), self._zero() if self._leaves_zeros_out() else None)
        else:
            numbers, row = (
                numpy.frombuffer(floats),
                numpy.full(len(keys), 0.0 if self._leaves_zeros_out() else math.nan),
            )
        places = dict(zip(keys, range(len(keys)), strict=True))
        row[[places[key] for key in self]] = numbers
        return row

    def _all_keys(self) -> list[Hashable]:
        return list(self._context.domain(self._field) if self._leaves_zeros_out() else self)

    def _is_nested(self) -> bool:
        return self._entries.is_nested()

    def _leaves_zeros_out(self) -> bool:
        return self._field in _ZEROS_LEFT_OUT and not self._is_nested()

    def _zero(self) -> Fraction | Decimal:
        return Decimal(0) if self._context.records.is_rounded() else Fraction(0)

    def _at(self, place: int) -> Any:
        if place in self._maps:
            return self._maps[place]
        value = self._entries.value(place)
        if isinstance(value, Entries):
            value = self._maps[place] = Values(value, self._context, self._field)
        return value

    @staticmethod
    def _find(key: Any, places: dict[Hashable, int]) -> int | None:
        """As in a question, 3 finds a file's state "3"."""
        place = places.get(key)
        return places.get(str(key)) if place is None else place


def flat_index(keys: list[Hashable], name: str | None = None) -> Any:
    """The keys as they are. pandas would make levels of tuples, and floats of integers that stand beside one."""
    import pandas

    dtype = object if len(set(map(type, keys))) > 1 else None
    return pandas.Index(keys, dtype, name=name, tupleize_cols=False)


def _shown(value: object) -> str:
    try:
        return repr(value)
    except ValueError:
        # Python refuses to print an integer of over 4,300 digits.
        return f"<a long {type(value).__name__}>"
