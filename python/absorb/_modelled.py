"""What a chain and a decision process have in common: states, and what is attached to them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import methodcaller
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from absorb import _native
from absorb._answers import Answer
from absorb._grids import flat_index
from absorb._native import Error, Model
from absorb._notes import warn
from absorb._options import FileOptions, Format
from absorb._pages import Page, Path, checked_path, save
from absorb._recipe import Recipe
from absorb._request import Request
from absorb._scenarios import Scenarios
from absorb._states import States, spelled
from absorb._study import Study
from absorb._verify import Asked, Verification, verified

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Self, Unpack


class Modelled:
    """The base of `Chain` and `MDP`."""

    __slots__ = ("__weakref__", "_model", "_recipe", "_states")

    _HAS_CHOICES: ClassVar[bool]
    _model: Model
    _states: States
    _recipe: Recipe | None

    @classmethod
    def open(cls, path: Path, **options: Unpack[FileOptions]) -> Self:
        """Reads a file of any kind that the command line reads. Its states are strings.

        >>> absorb.Chain.open("examples/chains/dungeon.csv").states
        ('Lobby', 'Cave', 'Boss', 'Dead')
        """
        model = _native.from_file(checked_path(path), cls._HAS_CHOICES, options)
        return cls._newly_read(model)._made_by(Recipe.of(cls.open, path, **options))

    @classmethod
    def parse(cls, contents: str | bytes, **options: Unpack[FileOptions]) -> Self:
        r"""Reads a file's contents.

        >>> absorb.Chain.parse("from,to,p\nCave,Boss,70%\nCave,Dead,30%").moves("Cave")
        {'Boss': Fraction(7, 10), 'Dead': Fraction(3, 10)}
        """
        if not isinstance(contents, str | bytes):
            raise Error(f"{type(contents).__name__} is not a file's contents: give a string or bytes")
        data = contents.encode(errors="replace") if isinstance(contents, str) else contents
        model = _native.from_bytes(data, cls._HAS_CHOICES, options)
        return cls._newly_read(model)._made_by(Recipe.of(cls.parse, data, **options))

    @property
    def states(self) -> Sequence[Any]:
        """Every state, in order."""
        return self._states.listed()

    @property
    def labels(self) -> dict[str, list[Any]]:
        """The states of each label."""
        states = self.states
        return {label: [states[at] for at in self._model.labelled(label)] for label in self._model.labels()}

    @property
    def rewards(self) -> list[str]:
        """The names of the rewards."""
        return self._model.rewards()

    def __len__(self) -> int:
        return len(self._model)

    def __repr__(self) -> str:
        return f"<absorb.{type(self).__name__} of {len(self)} state{'' if len(self) == 1 else 's'}>"

    def _repr_svg_(self) -> str:
        return self._model.graph(True)[0]

    def with_start(self, start: Any = None, *, initial: Any = None) -> Self:
        """The chain with a start of its own: a state, or weights by state as `initial`."""
        if start is None and initial is None:
            raise Error("there is no start to set: pass a start or initial=")
        return self._changed(self._started(start, initial), "with_start", start, initial=initial)

    def with_label(self, name: str, states: Any) -> Self:
        """The chain with a name for some states: a list of them, or those that pass a test.

        >>> chain = absorb.Chain({0: {1: 1, 2: 1, 3: 1}}).with_label("odd", lambda state: state % 2)
        >>> chain.reach(0, target="odd").probability
        Fraction(2, 3)
        """
        model = self._model.with_label(as_name(name), self._states.with_ended(self._states.names(states, "states")))
        return self._changed(model, "with_label", name, states)

    def with_reward(self, name: str, amounts: Any) -> Self:
        """The chain with a reward that is earned on each move out of a state.

        The `amounts` are a mapping by state, a sequence in the order of the states, or a function of the state.

        >>> chain = absorb.Chain({"ill": {"ill": 3, "well": 1}}).with_reward("cost", {"ill": 12.5})
        >>> chain.solve("ill", reward="cost").reward
        Fraction(50, 1)
        """
        model = self._model.with_reward(as_name(name), self._states.weighted(amounts, "a reward"))
        return self._changed(model, "with_reward", name, amounts)

    def sweep(
        self, values: Mapping[str, Any] | None = None, /, *, executor: Executor | None = None, **more: Any
    ) -> Study:
        """The chain at each of some values of a parameter. Several make a grid, in which the last varies fastest.

        The constants that a model or a process was given by `set=` can be swept too. The scenarios use every core, or
        go in batches to an `executor`.

        >>> coin = absorb.Chain({"go": {"go": "1-p", "won": "p"}})
        >>> [answer.steps for answer in coin.sweep(p=[0.5, 0.1]).solve("go")]
        [Fraction(2, 1), Fraction(10, 1)]
        """
        if not isinstance(values, Mapping | None):
            raise Error(f"{type(values).__name__} names no parameter: name each, as in sweep(p=[0.1, 0.2])")
        return Study(self, Scenarios.grid({**(values or {}), **more}), executor)

    def scenarios(self, table: Any, *, executor: Executor | None = None) -> Study:
        """`sweep` for the rows of a DataFrame or of a dict of columns. Its index and any words only name the rows.

        >>> coin = absorb.Chain({"go": {"go": "1-p", "won": "p"}})
        >>> coin.scenarios({"case": ["fair", "rare"], "p": [0.5, 0.1]}).solve("go")[1].steps
        Fraction(10, 1)
        """
        constants = self._recipe.options["set"] if self._recipe else {}
        parameters = {} if self._HAS_CHOICES else self._model.parameters()
        return Study(self, Scenarios.table(table, {*constants, *parameters}), executor)

    def check(
        self, start: Any = None, *, initial: Any = None, digits: int | None = None, floats: bool = False
    ) -> Answer:
        """The `classes` and `findings` of a designer's check, and by state, its `run_length` and `share`.

        >>> check = absorb.Chain([[0, 1], [1, 0]]).check()
        >>> check.findings[0].kind, check[0].share
        ('lockstep', Fraction(1, 2))
        """
        request = Request("check", {"digits": digits, "floats": floats}, self._states)
        return Answer(*request.ask(self._started(start, initial), self._states))

    def verify(
        self,
        properties: Asked = None,
        *,
        file: Path | None = None,
        set: Mapping[str, Any] | None = None,
        start: Any = None,
        digits: int | None = None,
        floats: bool = False,
    ) -> Verification:
        """Checks some properties in PRISM's language, each given as its text or as its name in a `file`.

        With only a file it checks all of that one's, and `set` gives its constants their values.

        >>> absorb.Chain({"a": {"a": 3, "b": 1}}).verify('T=? [ F "b" ]', start="a").value
        Fraction(4, 1)
        """
        starts = self._states.some_names(start, "start=")
        return verified(self._model, properties, file, starts, (digits, floats), {"set": set})

    def variables(self, state: Any = None) -> Any:
        """The variables of a model in the PRISM language: a dict for one state, or else a DataFrame for all.

        >>> absorb.Chain.open("examples/chains/ruin.prism", set={"top": 8}).variables("init")
        {'coins': 3}
        """
        if state is not None:
            return self._model.variables(self._model.position(self._states.name(state)))
        import pandas

        return pandas.DataFrame(list(map(self._model.variables, range(len(self)))), flat_index(list(self.states)))

    def graph(self, format: Literal["svg", "dot"] = "svg", *, start: Any = None, initial: Any = None) -> Page:
        """The diagram, which a notebook also shows for the chain itself."""
        if format not in ("svg", "dot"):
            raise Error(f'format= cannot be {format!r}: give "svg" or "dot"')
        model = self._started(start, initial)
        return Page("a diagram", lambda own: model.graph(own == "svg"), format, {".svg": "svg", ".dot": "dot"})

    def convert(self, to: Format = "json", *, probabilities: bool = False, digits: int | None = None) -> str:
        """The chain as the text of a file.

        >>> print(absorb.Chain({"a": {"b": 2}}).convert("edges"), end="")
        from,to,weight
        a,b,2
        """
        text, notes = self._model.convert(None, dict(to=to, probabilities=probabilities, digits=digits))
        warn(notes)
        return text

    def save(
        self, path: Path, to: Format | None = None, *, probabilities: bool = False, digits: int | None = None
    ) -> None:
        """Writes the chain to a file, by default in the format that its extension names."""
        text, notes = self._model.convert(checked_path(path), dict(to=to, probabilities=probabilities, digits=digits))
        warn(notes)
        save(path, text)

    @classmethod
    def _of(cls, model: Model, states: States) -> Self:
        new = cls.__new__(cls)
        new._model, new._states, new._recipe = model, states, None
        return new

    @classmethod
    def _newly_read(cls, model: Model, states: States | None = None) -> Self:
        warn(model.notes())
        return cls._of(model, states or States(model))

    def _with(self, model: Model) -> Self:
        """The same states in another model."""
        return self._of(model, self._states)

    def _made_by(self, recipe: Recipe | None) -> Self:
        self._recipe = recipe
        return self

    def _then(self, method: str, *arguments: Any, **options: Any) -> Recipe | None:
        """The recipe of what one of its methods makes."""
        return self._recipe and self._recipe.then(methodcaller(method, *arguments, **options))

    def _changed(self, model: Model, method: str, *arguments: Any, **options: Any) -> Self:
        return self._with(model)._made_by(self._then(method, *arguments, **options))

    def _started(self, start: Any, initial: Any) -> Model:
        """The model, with a start in place of its own if one is given."""
        if start is not None and initial is not None:
            raise Error("the start is given twice: pass a start or initial=, not both")
        if start is not None:
            return self._model.with_start([(self._states.name(start), 1)])
        return self._model if initial is None else self._model.with_start(self._states.weighted(initial, "initial="))


def as_name(name: object) -> str:
    if not isinstance(name, str):
        raise Error(f"{name!r} cannot be the name of a label or a reward: give a string")
    return spelled(name)
