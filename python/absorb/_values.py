"""The mappings in an answer."""

import itertools
from collections.abc import Container, Hashable, Iterator, Mapping
from typing import Any

from absorb._context import Context
from absorb._grids import index, to_array
from absorb._native import Entries

_SHOWN = 20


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
        if (own := _spelling(key, self._places)) in self._places:
            return self._at(self._places[own])
        if (zero := self._entries.omitted_zero()) is not None:
            domain = self._context.domain(self._field, self._entries)
            if _spelling(key, domain) in domain:
                return zero
        raise KeyError(key)

    def __contains__(self, key: object) -> bool:
        return _spelling(key, self._places) in self._places

    def __iter__(self) -> Iterator[Any]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return preview(self)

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
        cells = to_array(self._entries.grid(), exact)
        return cells if self._entries.is_nested() else cells[0]

    def to_frame(self, *, exact: bool = False) -> Any:
        """`to_numpy` as a DataFrame, with a row for each key."""
        import pandas

        grid, terms = self._entries.grid(), self._context.terms
        cells, (_, rows), columns = to_array(grid, exact), grid.rows(terms), grid.columns(terms)
        if not rows:
            cells, rows, columns = cells.T, columns, [[self._field]]
        return pandas.DataFrame(cells, index(rows), index(columns))

    def _at(self, place: int) -> Any:
        if place in self._maps:
            return self._maps[place]
        value = self._entries.value(place)
        if isinstance(value, Entries):
            value = self._maps[place] = Values(value, self._context, self._field)
        return value


def preview(mapping: Mapping[Any, Any]) -> str:
    """The first items, as a dict would show them."""
    shown = [f"{key!r}: {_shown(mapping[key])}" for key in itertools.islice(mapping, _SHOWN)]
    more = [f"and {len(mapping) - _SHOWN} more"] if len(mapping) > _SHOWN else []
    return "{" + ", ".join(shown + more) + "}"


def _spelling(key: Any, known: Container[Hashable]) -> Any:
    """As in a question, 3 finds a file's state "3"."""
    return key if key in known else str(key)


def _shown(value: object) -> str:
    try:
        return repr(value)
    except ValueError:
        # Python refuses to print an integer of over 4,300 digits.
        return f"<a long {type(value).__name__}>"
