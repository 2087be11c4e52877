"""The answers to questions. Their attributes are the keys of the command line's JSON."""

import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, overload

from absorb._native import Entries, Records
from absorb._values import Context, Values, flat_index

_FACTS = ("outcomes", "classes", "absorbing", "findings")


class _Field:
    """An attribute that is worked out when it is first read. A `__getattr__` would slow every other attribute down."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, answer: Any, owner: type | None = None) -> Any:
        if answer is None:
            return self
        value = answer._look_up(self._name)
        setattr(answer, self._name, value)
        return value


def _field() -> Any:
    return _Field()


class _Table:
    """What every answer can be shown or saved as."""

    def __init__(self, records: Records, context: Context) -> None:
        self._records, self._context = records, context

    def __repr__(self) -> str:
        return self._records.preview(False)

    def _repr_html_(self) -> str:
        return self._records.preview(True)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """Without this, numpy would make an array of the starts."""
        return self.to_numpy()

    @property
    def continuous(self) -> bool:
        """Whether the chain has rates, so that steps measure time."""
        return bool(self._facts().get("continuous"))

    def to_numpy(self, key: str | None = None, *, exact: bool = False) -> Any:
        """The numbers of `to_frame` as a two-dimensional array."""
        rows, (_, _, _, cells) = self._records.grid(key, exact, None)
        return _as_array(cells, rows)

    def to_frame(self, key: str | None = None, *, exact: bool = False) -> Any:
        """A DataFrame with a row for each start, and a column for each state, outcome or horizon.

        `key` keeps just one attribute's columns. The cells are the nearest floats, or with `exact`, the numbers.
        An answer that has formulas always keeps its numbers.

        >>> absorb.Chain({"a": {"a": 2, "b": 1, "c": 1}}).solve().to_frame()
              steps    b    c
        from...
        a       2.0  0.5  0.5
        """
        import pandas

        count, (headings, rows, columns, cells) = self._records.grid(key, exact, self._context.terms)
        return pandas.DataFrame(_as_array(cells, count), _index(rows, headings), _index(columns, []))

    def to_json(self) -> str:
        """The JSON that the command line prints."""
        return self._records.write({"format": "json"})

    def to_csv(self, *, wide: bool = False) -> str:
        """The CSV that the command line prints."""
        return self._records.write({"format": "csv", "wide": wide})

    def to_text(self, *, wide: bool = False) -> str:
        """The whole table, of which `repr` shows the first rows."""
        return self._records.write({"format": "text", "wide": wide})

    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = json.loads(self._context.records.facts())
        return facts


class Answer(_Table, Mapping[Any, "Answer"]):
    """The answer to a question: a mapping from each start to the answer from there.

    If there is just one start, or a random one, its numbers are attributes. An attribute exists if its option asked
    for it. A mean that is infinite is `math.inf`, and one that is undefined is `None`.

    >>> chain = absorb.Chain({"a": {"a": 1, "b": 1}, "b": {"c": 1}})
    >>> chain.solve("a").steps
    Fraction(3, 1)
    >>> {start: answer.steps for start, answer in chain.solve().items()}
    {'a': Fraction(3, 1), 'b': Fraction(1, 1)}
    """

    # A number is a Fraction, a Decimal or a Formula. With several rewards, a reward's figure is `Values` by name.
    start: Any = _field()
    steps: Any = _field()
    absorption: Values = _field()
    variance: Any = _field()
    steps_given: Values = _field()
    reward: Any = _field()
    reward_variance: Any = _field()
    reward_given: Values = _field()
    outcomes: list[Any] = _field()
    visits: Values = _field()
    probability: Any = _field()
    steps_given_reached: Any = _field()
    reward_given_reached: Any = _field()
    within: Values = _field()
    at: Values = _field()
    quantiles: Values = _field()
    distribution: Values = _field()
    distributions: Values = _field()
    totals: Values = _field()
    value: Any = _field()
    moves: Values = _field()
    parameters: Values = _field()
    class_: Any = _field()
    period: int = _field()
    stationary: Values = _field()
    return_time: Values = _field()
    state: Any = _field()
    run_length: Any = _field()
    share: Any = _field()
    states: Any = _field()
    classes: list[Any] = _field()
    absorbing: list[Any] = _field()
    findings: list[Any] = _field()

    _known_numbers: dict[Hashable, int] | None = None
    _known_fields: dict[str, Any] | None = None

    def __init__(self, records: Records, context: Context, subject: str) -> None:
        """`subject` is the attribute for what a record is about."""
        self._records, self._context, self._subject = records, context, subject
        self._positions = records.subjects()

    @property
    def results(self) -> list["Answer"]:
        """The answer from each start, in order."""
        return [self._only(number) for number, position in enumerate(self._positions) if position is not None]

    @property
    def overall(self) -> "Answer | None":
        """The answer for the mixture, if the start is random."""
        return self._only(len(self._positions) - 1) if self._is_mixture() else None

    def to_dict(self) -> dict[Any, Any]:
        """Plain dicts with every number converted: the attributes if there are any, and otherwise those by start."""
        if not self._fields:
            return {start: answer.to_dict() for start, answer in self.items()}
        values = ((key, getattr(self, key)) for key in self._fields)
        return {key: value.to_dict() if isinstance(value, Values) else value for key, value in values}

    def _look_up(self, name: str) -> Any:
        fields = self._fields
        if name in fields:
            value = fields[name]
            return Values(value, self._context, name) if type(value) is Entries else value
        if name == "states" and self._subject == "state":
            return self.results
        if name in _FACTS and name in (facts := self._facts()):
            return [self._with_own_states(item) for item in facts[name]]
        if fields:
            raise AttributeError(f"this answer has no {name!r}, only {', '.join(fields)}: ask for it with a keyword")
        subject, count = self._subject, len(self)
        raise AttributeError(f"this answer is for {count} {subject}s: pick one, as in answer[{subject}].{name}")

    def __getitem__(self, start: Any) -> "Answer":
        number = self._numbers.get(start)
        number = self._numbers.get(str(start)) if number is None else number
        if number is None and not self._numbers and self._fields:
            raise KeyError(f"{start!r}: this answer has no starts, and its numbers are in .{', .'.join(self._fields)}")
        if number is None:
            raise KeyError(start)
        return self._only(number)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __bool__(self) -> bool:
        return bool(self._positions)

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Answer) else NotImplemented

    def __dir__(self) -> list[str]:
        own = (name for name in super().__dir__() if not isinstance(getattr(Answer, name, None), _Field))
        return [*{*own, *self._fields}]

    def __reduce__(self) -> tuple[Any, ...]:
        """An answer travels between processes as plain data, with the same attributes or keys."""
        if self._fields:
            return SimpleNamespace, (), self.to_dict()
        return dict, (dict(self.items()),)

    @property
    def _numbers(self) -> dict[Hashable, int]:
        """The number of each start's record."""
        if self._known_numbers is None:
            states = self._context.states.values
            self._known_numbers = {states[at]: number for number, at in enumerate(self._positions) if at is not None}
        return self._known_numbers

    @property
    def _fields(self) -> dict[str, Any]:
        """The fields of the only record, or of the mixture's."""
        if self._known_fields is None:
            fields: dict[str, Any] = {}
            if len(self._positions) == 1 or self._is_mixture():
                if (position := self._positions[-1]) is not None:
                    fields[self._subject] = self._context.states.values[position]
                fields |= self._records.fields(len(self._positions) - 1)
            self._known_fields = fields
        return self._known_fields

    def _is_mixture(self) -> bool:
        return len(self._positions) > 1 and self._positions[-1] is None

    def _only(self, number: int) -> "Answer":
        return Answer(self._records.only(number), self._context, self._subject)

    def _with_own_states(self, item: str | dict[str, Any]) -> Any:
        own = self._context.states.named
        if isinstance(item, str):
            return own(item)
        item["states"] = [own(name) for name in item["states"]]
        if "name" in item:
            item["name"] = own(item["name"])
        return SimpleNamespace(**item)


class Classes(_Table, Sequence[Answer]):
    """The answer of `Chain.stationary`: an `Answer` for each closed class, whose `class_` is its first state.

    If there is just one class, its numbers are attributes.
    """

    class_: Any = _field()
    period: int = _field()
    stationary: Values = _field()
    return_time: Values = _field()
    reward: Any = _field()

    def __init__(self, records: Records, context: Context) -> None:
        super().__init__(records, context)
        self._count = len(records.subjects())

    @property
    def classes(self) -> list[Answer]:
        """The same answers, under their key in JSON."""
        return list(self)

    def to_dict(self) -> dict[Any, Any]:
        """Plain dicts with every number converted: the attributes if there are any, and otherwise those by class."""
        return self[0].to_dict() if self._count == 1 else {answer.class_: answer.to_dict() for answer in self}

    def _look_up(self, name: str) -> Any:
        if self._count != 1:
            raise AttributeError(f"this answer is for {self._count} classes: pick one, as in answer[0].{name}")
        return getattr(self[0], name)

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Answer: ...
    @overload
    def __getitem__(self, index: slice) -> list[Answer]: ...
    def __getitem__(self, index: int | slice) -> Answer | list[Answer]:
        if isinstance(index, slice):
            return [self[number] for number in range(self._count)[index]]
        return Answer(self._records.only(range(self._count)[index]), self._context, "class_")

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.classes,)


def _as_array(cells: bytearray | list[Any], rows: int) -> Any:
    import numpy

    array = numpy.frombuffer(cells) if isinstance(cells, bytearray) else numpy.array(cells, object)
    return array.reshape(rows, len(array) // max(rows, 1))


def _index(keys: list[list[Hashable]], names: list[str]) -> Any:
    """Keys of several parts make levels, and shorter ones are padded as pandas pads them."""
    import pandas

    depth = max(map(len, keys), default=1)
    if depth == 0:
        return None
    levels = [[parts[level] if level < len(parts) else "" for parts in keys] for level in range(depth)]
    indexes = [flat_index(level, names[number] if names else None) for number, level in enumerate(levels)]
    return indexes[0] if depth == 1 else pandas.MultiIndex.from_arrays(indexes)
