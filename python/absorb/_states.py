"""The user's own values for a chain's states, which the library knows by name."""

import operator
from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any

from absorb._native import Error, Model, Packed


@dataclass(frozen=True)
class Ended:
    """A state in which an episode has ended, although it has moves of its own. Such copies come last."""

    __module__ = "absorb"

    state: Hashable

    def __str__(self) -> str:
        return f"{self.state} (ended)"


class States:
    """Without `values`, the states are their names. A `range` stands for states that go by number."""

    __slots__ = ("_are_names", "_model", "_positions", "_symbols", "_values")

    def __init__(
        self,
        model: Model,
        values: Sequence[Hashable] | None = None,
        positions: dict[Hashable, int] | None = None,
        symbols: list[Hashable] | None = None,
    ) -> None:
        self._model, self._values, self._positions, self._symbols = model, values, positions, symbols
        self._are_names = values is None

    @property
    def values(self) -> Sequence[Hashable]:
        if self._values is None:
            self._values = tuple(self._model.names())
        return self._values

    def listed(self) -> Sequence[Hashable]:
        """`values` as a whole sequence. `Packed` can only be indexed and iterated."""
        if isinstance(self._values, Packed):
            self._values = tuple(self.values)
        return self.values

    @property
    def symbols(self) -> list[Hashable]:
        """What a sampled run shows for each state."""
        if self._symbols is None:
            self._symbols = list(self._model.symbols() if self._are_names else self.values)
        return self._symbols

    def pickled(self) -> tuple[Sequence[Hashable] | None, list[Hashable] | None]:
        return None if self._are_names else self.listed(), self._symbols

    def of(self, model: Model) -> "States":
        """The same states, in a model whose parameters have other values."""
        return States(model) if self._are_names else self

    def position(self, value: Any) -> int | None:
        try:
            if isinstance(self._values, range):
                return self._values.index(operator.index(value))
            values = self.values
            if self._positions is None:
                # The commonest state to ask about is an explored chain's start, and it should not cost an index.
                if values[0] is value or (hash(values[0]) == hash(value) and values[0] == value):
                    return 0
                self._positions = dict(zip(values, range(len(values)), strict=True))
            return self._positions.get(value)
        except (TypeError, ValueError):
            return None

    def named(self, name: str) -> Hashable:
        return self.values[self._model.position(name)]

    def name(self, value: object) -> str:
        """A value that is no state goes by its `str`, so 3 finds a file's state "3", and a label finds its states."""
        position = None if self._are_names else self.position(value)
        return spelled(value) if position is None else self._model.name(position)

    def names(self, selection: Any, role: str) -> list[str]:
        """The names for a state, a label, several of those, or a test of each state."""
        if isinstance(selection, str):
            return [self.name(selection)]
        if (position := self.position(selection)) is not None:
            return [self._model.name(position)]
        if isinstance(selection, Mapping):
            raise Error(f"{role} cannot be a mapping: list its keys, or pass initial= for a random start")
        if callable(selection):
            return [
                name for name, value in zip(self._model.names(), self._originals(), strict=True) if selection(value)
            ]
        # A tuple may well be a state that the chain lacks, and the error should then name all of it.
        is_whole = isinstance(selection, tuple | frozenset) and not all(map(self._is_known, selection))
        if is_whole or not is_collection(selection):
            return [self.name(selection)]
        items = selection.tolist() if hasattr(selection, "tolist") else list(selection)
        if items and all(map(_is_bool, items)) and not all(map(_is_bool, self.values)):
            mask = self.weighted(selection if hasattr(selection, "items") else items, f"the mask for {role}")
            return [name for name, is_chosen in mask if is_chosen]
        return [self.name(value) for value in items]

    def sets(self, selection: Any, role: str, *, may_be_empty: bool) -> Sequence[str | bytearray]:
        """`names`, where a test is a mask of bytes. One that no state passes is an empty set, and no mistake."""
        if callable(selection) and self.position(selection) is None:
            return [bytearray(map(bool, map(selection, self._originals())))]
        names = self.with_ended(self.names(selection, role))
        if not (names or may_be_empty or (isinstance(selection, Sized) and len(selection) > 0)):
            raise Error(f"{role} holds no state: give at least one")
        return names or [bytearray(len(self.values))]

    def with_ended(self, names: list[str]) -> list[str]:
        """Some states' names, and those of their `Ended` copies."""
        if not self._has_ended():
            return names
        chosen = set(names)
        return names + [
            self.name(own) for own in self.values if isinstance(own, Ended) and self.name(own.state) in chosen
        ]

    def _has_ended(self) -> bool:
        return isinstance(self._values, tuple) and isinstance(self._values[-1], Ended)

    def _originals(self) -> Sequence[Hashable]:
        """What a user's function is called with for each state."""
        if not self._has_ended():
            return self.values
        return [own.state if isinstance(own, Ended) else own for own in self.values]

    def some_names(self, selection: Any, role: str) -> list[str] | None:
        """`names` for an option whose absence means something else than no states."""
        if selection is None:
            return None
        names = self.names(selection, role)
        if not names:
            raise Error(f"{role} holds no state: give at least one")
        return names

    def weighted(self, weights: Any, role: str) -> list[tuple[str, Any]]:
        """Names and numbers, from a mapping, a function of the state, or a sequence in the states' order."""
        if hasattr(weights, "items") and not self._has_only_row_numbers(weights):
            return [(self.name(state), weight) for state, weight in weights.items()]
        if callable(weights):
            return [(name, weights(state)) for name, state in zip(self._model.names(), self._originals(), strict=True)]
        if isinstance(weights, set | frozenset) or not is_collection(weights) or not hasattr(weights, "__len__"):
            raise Error(f"{role} cannot be {type(weights).__name__}: give a mapping from states to numbers")
        if len(weights) != len(self.values):
            raise Error(f"{role} has {len(weights)} numbers: give one for each of the {len(self.values)} states")
        names = self._model.names()
        numbers = list(map(str, range(len(names))))
        if names != numbers and set(names) == set(numbers):
            raise Error(
                f"{role} could go by the states' numbers or by their order, which starts {', '.join(names[:5])}: "
                "give a mapping from states to numbers, or a function of the state"
            )
        return list(zip(names, weights, strict=True))

    def _has_only_row_numbers(self, series: Any) -> bool:
        """Whether a Series has pandas' own index, and that names no state."""
        if type(getattr(series, "index", None)).__name__ != "RangeIndex":
            return False
        return set(self._model.names()).isdisjoint(map(str, series.index))

    def _is_known(self, value: object) -> bool:
        return isinstance(value, str) or self.position(value) is not None


def _is_bool(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")


def is_collection(value: object) -> bool:
    """Text is not one, and neither is an array of no dimensions."""
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def spelled(value: object) -> str:
    """A value's `str`, without any lone surrogate, which Rust's text cannot hold."""
    return str(value).encode(errors="replace").decode()


def distinct(states: Any) -> dict[Hashable, int]:
    """The position of each of the states that a user listed."""
    if isinstance(states, set | frozenset) or not (isinstance(states, str) or is_collection(states)):
        raise Error(f"states= cannot be {type(states).__name__}: give a list, in the order of the rows")
    positions: dict[Hashable, int] = {}
    for position, state in enumerate(states):
        try:
            is_new = positions.setdefault(state, position) == position
        except TypeError as error:
            raise Error(f"{state!r} cannot be a state, since it is not hashable: use a tuple") from error
        if not is_new:
            raise Error(f"two states are {state!r}: rename one")
    return positions


def by_name(values: Iterable[Hashable]) -> dict[str, Hashable]:
    """The values that reach the library only as text, so that its names can be turned back."""
    named: dict[str, Hashable] = {}
    for value in values:
        other = named.setdefault(spelled(value), value)
        if other is not value and other != value:
            raise Error(f"{other!r} and {value!r} would be taken for one state: spell them alike, or rename one")
    return named
