"""The answers to questions. Their attributes are the keys of the command line's JSON."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, overload

from absorb._context import Context
from absorb._grids import index, to_array
from absorb._native import Entries, Records
from absorb._values import Values

_FACTS = ("outcomes", "classes", "absorbing", "findings", "state_count", "action_count")

# Python keeps the words `from` and `class` for itself.
_SUBJECTS = {"from": "start", "class": "class_", "state": "state", None: "start"}


class _Table:
    """What every answer can be shown or saved as."""

    def __init__(self, records: Records, context: Context) -> None:
        self._records, self._context = records, context

    def __getattr__(self, name: str) -> Any:
        """An attribute is worked out when it is first read."""
        if name.startswith("_"):
            raise AttributeError(name)
        value = self.__dict__[name] = self._look_up(name)
        return value

    def _look_up(self, name: str) -> Any:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        """An answer travels between processes without its chain."""
        (records, positions), context = self._records.dump(), self._context
        states = context.states
        return _restore, (type(self), records, {at: states[at] for at in positions}, context.horizons, context.facts)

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
        return bool(self._context.facts.get("continuous"))

    def to_numpy(self, key: str | None = None, *, exact: bool = False) -> Any:
        """The numbers of `to_frame` as a two-dimensional array."""
        return to_array(self._records.grid(key), exact)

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

        grid, terms = self._records.grid(key), self._context.terms
        headings, rows = grid.rows(terms)
        return pandas.DataFrame(to_array(grid, exact), index(rows, headings), index(grid.columns(terms)))

    def to_json(self) -> str:
        """The JSON that the command line prints."""
        return self._records.write("json", False)

    def to_csv(self, *, wide: bool = False) -> str:
        """The CSV that the command line prints."""
        return self._records.write("csv", wide)

    def to_text(self, *, wide: bool = False) -> str:
        """The whole table, of which `repr` shows the first rows."""
        return self._records.write("text", wide)


class Answer(_Table, Mapping[Any, "Answer"]):
    """The answer to a question: a mapping from each start to the answer from there.

    If there is just one start, or a random one, its numbers are attributes. An attribute exists if its option asked
    for it. A number is a `Fraction`, a `Decimal` or a `Formula`. A mean that is infinite is `math.inf`, and one that is
    undefined is `None`. With several rewards, a reward's figure is `Values` by name.

    >>> chain = absorb.Chain({"a": {"a": 1, "b": 1}, "b": {"c": 1}})
    >>> chain.solve("a").steps
    Fraction(3, 1)
    >>> {start: answer.steps for start, answer in chain.solve().items()}
    {'a': Fraction(3, 1), 'b': Fraction(1, 1)}
    """

    _known_numbers: dict[Hashable, int] | None = None
    _known_fields: dict[str, Any] | None = None

    def __init__(self, records: Records, context: Context) -> None:
        self._records, self._context, self._positions = records, context, records.subjects()

    @property
    def _subject(self) -> str:
        """The attribute for what a record is about."""
        return _SUBJECTS[self._records.subject()]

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
        if name in _FACTS and name in self._context.facts:
            return self._context.facts[name]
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
        return [*{*super().__dir__(), *self._fields}]

    @property
    def _numbers(self) -> dict[Hashable, int]:
        """The number of each start's record."""
        if self._known_numbers is None:
            states = self._context.states
            self._known_numbers = {states[at]: number for number, at in enumerate(self._positions) if at is not None}
        return self._known_numbers

    @property
    def _fields(self) -> dict[str, Any]:
        """The fields of the only record, or of the mixture's."""
        if self._known_fields is None:
            fields: dict[str, Any] = {}
            if len(self._positions) == 1 or self._is_mixture():
                if (position := self._positions[-1]) is not None:
                    fields[self._subject] = self._context.states[position]
                fields |= self._records.fields(len(self._positions) - 1)
            self._known_fields = fields
        return self._known_fields

    def _is_mixture(self) -> bool:
        return len(self._positions) > 1 and self._positions[-1] is None

    def _only(self, number: int) -> "Answer":
        return Answer(self._records.only(number), self._context)


class Classes(_Table, Sequence[Answer]):
    """The answer of `Chain.stationary`: an `Answer` for each closed class, whose `class_` is its first state.

    If there is just one class, its numbers are attributes.
    """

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
    def __getitem__(self, at: int) -> Answer: ...
    @overload
    def __getitem__(self, at: slice) -> list[Answer]: ...
    def __getitem__(self, at: int | slice) -> Answer | list[Answer]:
        if isinstance(at, slice):
            return [self[number] for number in range(self._count)[at]]
        return Answer(self._records.only(range(self._count)[at]), self._context)


def _restore(
    kind: type[_Table], saved: bytes, states: dict[int, Hashable], horizons: dict[str, Any], facts: dict[str, Any]
) -> _Table:
    records = Records.restore(saved)
    return kind(records, Context(records, states, horizons, facts))
