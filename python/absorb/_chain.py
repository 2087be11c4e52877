"""`Chain`, whose methods are the command line's commands."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from absorb import _native, _sources
from absorb._answers import Answer, Classes
from absorb._context import Context
from absorb._grids import flat_index
from absorb._matrix import matrix
from absorb._native import Error, Model
from absorb._notes import warn
from absorb._pages import Page, Path, checked_path, save
from absorb._states import States, is_collection, spelled

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MAX_HORIZONS = 1_000_000

# The keywords of questions that hold states, and those that hold horizons or levels.
_SETS = {"target": "the target", "avoid": "avoid="}
_NUMBERS = frozenset({"within", "at", "quantile", "k"})

Names = str | Iterable[str] | None
Method = Literal["fast", "gauss-jordan"]
Format = Literal["json", "literal", "table", "csv", "edges", "drn", "tra"]


class RowOptions(TypedDict, total=False):
    as_is: bool
    transpose: bool
    normalize: bool
    remainder: Hashable
    literal: bool
    rates: bool
    set: Mapping[str, Any]
    parameter: str | Iterable[str]


class TableOptions(RowOptions, total=False):
    columns: Sequence[Any]
    weight: Any
    drop: Any
    reward_column: Any
    row_names: bool
    where: Mapping[Any, Any]


class FileOptions(TableOptions, total=False):
    input_format: Format
    decimal_comma: bool
    header: bool
    sheet: str
    range: str
    key: str
    states: Path


class Chain:
    """A finite Markov chain with exact weights. It never changes.

    The `source` is a list of rows, a dict of dicts, a numpy array, a scipy sparse matrix, a DataFrame or a networkx
    graph. Whole numbers are counts, and other weights are probabilities. A float is read as its shortest text would
    be, and a string may be an expression such as `"1-p"`. `states` are any hashable values, and name the rows of a
    matrix. The other keywords are the command line's options for reading, such as `normalize=True` and `rates=True`.

    >>> chain = absorb.Chain([[9, 1], [0, 0]], states=["a", "b"])
    >>> chain.solve("a").steps
    Fraction(10, 1)

    A question's `start` is a state, a label, a list of those, or a function that tests a state. Without one it is the
    chain's own start, or else all. `all=True` asks for all in any case, and `initial={state: weight}` for a random
    start. A `payoff` is a state reward that is paid once, where a run stops. `digits` asks for proved decimals in place of fractions, which is often much faster.
    """

    __slots__ = ("__weakref__", "_model", "_states")

    def __init__(self, source: Any, states: Iterable[Hashable] | None = None, **options: Unpack[TableOptions]) -> None:
        self._model, self._states = _sources.build(source, states, options)
        if notes := self._model.notes():
            warn(notes)

    @classmethod
    def open(cls, path: Path, **options: Unpack[FileOptions]) -> Chain:
        """Reads a file of any kind that the command line reads. Its states are strings.

        >>> absorb.Chain.open("examples/chains/dungeon.csv").states
        ('Lobby', 'Cave', 'Boss', 'Dead')
        """
        return newly_read(_native.from_file(checked_path(path), options))

    @classmethod
    def parse(cls, contents: str | bytes, **options: Unpack[FileOptions]) -> Chain:
        r"""Reads a file's contents.

        >>> absorb.Chain.parse("from,to,p\nCave,Boss,70%\nCave,Dead,30%").moves("Cave")
        {'Boss': Fraction(7, 10), 'Dead': Fraction(3, 10)}
        """
        if not isinstance(contents, str | bytes):
            raise Error(f"{type(contents).__name__} is not a file's contents: give a string or bytes")
        data = contents.encode(errors="replace") if isinstance(contents, str) else contents
        return newly_read(_native.from_bytes(data, options))

    @classmethod
    def from_edges(
        cls, edges: Iterable[Sequence[Any]], states: Iterable[Hashable] | None = None, **options: Unpack[RowOptions]
    ) -> Chain:
        """A chain from `(from, to)`, `(from, to, weight)` or `(from, to, weight, {reward: amount})`. Repeats add up.

        >>> absorb.Chain.from_edges([(1, 2), (1, 2), (1, 3)]).moves(1)
        {2: Fraction(2, 3), 3: Fraction(1, 3)}
        """
        return newly_read(*_sources.from_edges(edges, states, options))

    @classmethod
    def explore(
        cls,
        start: Hashable | list[Any],
        step: Callable[[Any], Any],
        *,
        limit: int = 20_000_000,
        **options: Unpack[RowOptions],
    ) -> Chain:
        """The chain of all the states that `start` leads to. A list of starts is a random start, in equal shares.

        `step(state)` gives `{next: weight}`, or `(next, weight)` or `(next, weight, {reward: amount})` items. A state
        with no moves is absorbing. It is an error to find more states than the `limit`.

        >>> def toss(heads):
        ...     return {} if heads == 3 else {heads + 1: 1, 0: 1}
        >>> absorb.Chain.explore(0, toss).solve().steps
        Fraction(14, 1)
        """
        starts = start if isinstance(start, list) else [start]
        return newly_read(*_sources.explore(starts, step, limit, options))

    # What the chain holds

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

    @property
    def continuous(self) -> bool:
        """Whether the weights are rates in continuous time."""
        return self._model.has_rates()

    @property
    def parameters(self) -> dict[str, Fraction | None]:
        """Each parameter, with its value if it has one."""
        return self._model.parameters()

    def moves(self, state: Hashable) -> dict[Any, Any]:
        """The probability of each move out of a state."""
        return {self._states.values[to]: chance for to, chance in self._model.moves(self._states.name(state))}

    def to_numpy(self, *, exact: bool = False) -> Any:
        """The transition matrix, or with rates the generator matrix, in the order of `states`.

        It holds the nearest floats. With `exact`, or if a parameter has no value, it holds the numbers themselves.

        >>> absorb.Chain([[3, 1], [0, 0]]).to_numpy()
        array([[0.75, 0.25],
               [0.  , 1.  ]])
        """
        return matrix(self._model, exact)

    def to_frame(self, *, exact: bool = False) -> Any:
        """`to_numpy` as a DataFrame, whose rows and columns are the states."""
        import pandas

        states = list(self.states)
        return pandas.DataFrame(self.to_numpy(exact=exact), flat_index(states), flat_index(states))

    def __len__(self) -> int:
        return len(self._model)

    def __repr__(self) -> str:
        return f"<absorb.Chain of {len(self)} state{'' if len(self) == 1 else 's'}>"

    def _repr_svg_(self) -> str:
        return self._model.graph(True)[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._model.dump(), self._model.names(), *self._states.pickled())

    # The chain with something more

    def at(self, values: Mapping[str, Any] | None = None, /, **more: Any) -> Chain:
        """The chain with values for some of its parameters, in place of any that they had.

        >>> chain = absorb.Chain({"try": {"try": "1-p", "done": "p"}})
        >>> chain.solve("try").steps, chain.at(p=0.25).solve("try").steps
        (Formula('1 / p'), Fraction(4, 1))
        """
        if not isinstance(values, Mapping | None):
            raise Error(f"{type(values).__name__} holds no values: name each parameter, as in at(p=0.6)")
        model = self._model.with_values({**(values or {}), **more})
        return _assembled(model, self._states.of(model))

    def with_start(self, start: Any = None, *, initial: Any = None) -> Chain:
        """The chain with a start of its own: a state, or weights by state as `initial`."""
        if start is None and initial is None:
            raise Error("there is no start to set: pass a start or initial=")
        return _assembled(self._started(start, initial), self._states)

    def with_label(self, name: str, states: Any) -> Chain:
        """The chain with a name for some states: a list of them, or those that pass a test.

        >>> chain = absorb.Chain({0: {1: 1, 2: 1, 3: 1}}).with_label("odd", lambda state: state % 2)
        >>> chain.reach(0, target="odd").probability
        Fraction(2, 3)
        """
        return _assembled(self._model.with_label(_text(name), self._states.names(states, "states")), self._states)

    def with_reward(self, name: str, amounts: Any) -> Chain:
        """The chain with a reward that is earned on each move out of a state.

        The `amounts` are a mapping by state, a sequence in the order of the states, or a function of the state.

        >>> chain = absorb.Chain({"ill": {"ill": 3, "well": 1}}).with_reward("cost", {"ill": 12.5})
        >>> chain.solve("ill", reward="cost").reward
        Fraction(50, 1)
        """
        return _assembled(
            self._model.with_reward(_text(name), self._states.weighted(amounts, "a reward")), self._states
        )

    def with_transition_reward(self, name: str, amounts: Mapping[Any, Any]) -> Chain:
        """The chain with a reward that is earned on moves, given as `{from: {to: amount}}`."""
        if not isinstance(amounts, Mapping):
            raise Error(f"a transition reward cannot be {type(amounts).__name__}: give {{from: {{to: amount}}}}")
        states = self._states
        rows = ((states.name(source), states.weighted(row, "a row of rewards")) for source, row in amounts.items())
        moves = [(source, to, amount) for source, row in rows for to, amount in row]
        return _assembled(self._model.with_transition_reward(_text(name), moves), states)

    # Questions

    def solve(
        self,
        start: Any = None,
        *,
        variance: bool = False,
        by_outcome: bool = False,
        reward: Names = None,
        payoff: str | None = None,
        by_label: bool = False,
        method: Method | None = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """Where the chain ends (`absorption`), and after how many `steps`.

        >>> answer = absorb.Chain([[1, 1, 2], [0, 0, 0], [0, 0, 0]]).solve(0, variance=True)
        >>> answer.absorption[2], answer.steps, answer.variance
        (Fraction(2, 3), Fraction(4, 3), Fraction(4, 9))
        """
        return self._ask("solve", locals())

    def visits(
        self,
        start: Any = None,
        *,
        within: Any = None,
        by_label: bool = False,
        method: Method | None = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """The mean `visits` to each transient state, or to each state among the first `within`.

        >>> absorb.Chain({"a": {"a": 3, "b": 1}}).visits("a").visits
        {'a': Fraction(4, 1)}
        """
        return self._ask("visits", locals())

    def reach(
        self,
        start: Any = None,
        *,
        target: Any,
        avoid: Any = None,
        steps: bool = False,
        reward: Names = None,
        payoff: str | None = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """The `probability` of reaching a target before any state to `avoid`, and the steps or rewards on the way.

        >>> answer = absorb.Chain({"a": {"a": 2, "b": 1, "c": 1}}).reach("a", target="b", steps=True)
        >>> answer.probability, answer.steps, answer.steps_given_reached
        (Fraction(1, 2), inf, Fraction(2, 1))
        """
        return self._ask("reach", {**locals(), "target": [None] if target is None else target})

    def time(
        self,
        start: Any = None,
        *,
        target: Any = None,
        within: Any = None,
        at: Any = None,
        quantile: Any = None,
        reward: Names = None,
        payoff: str | None = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """The chance of arriving `within` or `at` so many steps, and `quantiles`. Each takes a number or several.

        >>> answer = absorb.Chain([[1, 1], [0, 0]]).time(0, within=range(1, 3), quantile=0.9)
        >>> answer.within, answer.quantiles[0.9]
        ({1: Fraction(1, 2), 2: Fraction(3, 4)}, 4)
        """
        return self._ask("time", locals())

    def step(
        self,
        start: Any = None,
        k: Any = None,
        *,
        by_label: bool = False,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """The `distribution` after `k` steps. For a list of horizons or of starts, it is `distributions[k]`.

        >>> absorb.Chain([[1, 1], [0, 0]]).step(0, 3).distribution
        {0: Fraction(1, 8), 1: Fraction(7, 8)}
        """
        if k is None:
            raise Error("the number of steps is missing: pass k=, or give it after the start")
        return self._ask("step", {**locals(), "is_listed": is_collection(k) or isinstance(start, list)})

    def total(
        self,
        start: Any = None,
        *,
        reward: Names = None,
        payoff: str | None = None,
        within: Any = None,
        discount_rate: Any = None,
        discount_factor: Any = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """The mean total of a reward over the first moves, as `totals[within][reward]`, or over all, under `math.inf`.

        >>> chain = absorb.Chain([[1]]).with_reward("rent", [100])
        >>> chain.total(0, reward="rent", discount_rate="4%").totals
        {inf: {'rent': Fraction(2600, 1)}}
        """
        return self._ask("total", locals())

    def passage(
        self, start: Any = None, *, initial: Any = None, all: bool = False, digits: int | None = None
    ) -> Answer:
        """The mean `steps` to each state. Without a start they are from every state.

        >>> absorb.Chain([[1, 1], [1, 0]]).passage().to_numpy()
        array([[0., 2.],
               [1., 0.]])
        """
        return self._ask("passage", locals())

    def sensitivity(
        self,
        start: Any = None,
        *,
        target: Any = None,
        steps: bool = False,
        reward: str | None = None,
        payoff: str | None = None,
        by: Literal["moves", "states", "labels", "parameters"] = "moves",
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
    ) -> Answer:
        """How the chance of a target, or the mean steps or reward, depends on `moves`, `states`, `labels` or `parameters`.

        >>> answer = absorb.Chain({"a": {"a": 3, "b": 1}}).sensitivity("a", steps=True)
        >>> answer.value, answer.moves["a"]["b"]
        (Fraction(4, 1), Fraction(-16, 1))
        """
        return self._ask("sensitivity", locals())

    def stationary(self, *, reward: Names = None, by_label: bool = False, digits: int | None = None) -> Classes:
        """For each closed class, its `period` and each state's long-run share (`stationary`) and `return_time`.

        >>> absorb.Chain([[1, 1], [1, 0]]).stationary().stationary
        {0: Fraction(2, 3), 1: Fraction(1, 3)}
        """
        records, notes = self._model.ask(
            "stationary", dict(reward=reward, by_label=by_label), None, None, False, digits
        )
        warn(notes)
        return Classes(records, Context(records, self._states, {}))

    def check(self, start: Any = None, *, initial: Any = None, digits: int | None = None) -> Answer:
        """The `classes` and `findings` of a designer's check, and by state, its `run_length` and `share`.

        >>> check = absorb.Chain([[0, 1], [1, 0]]).check()
        >>> check.findings[0].kind, check[0].share
        ('lockstep', Fraction(1, 2))
        """
        records, notes = self._started(start, initial).ask("check", {}, None, None, False, digits)
        warn(notes)
        return Answer(records, Context(records, self._states, {}))

    @overload
    def sample(
        self,
        start: Any = None,
        *,
        runs: None = None,
        length: int | None = None,
        end_in: Any = None,
        first_arrival: bool = False,
        seed: int | None = None,
        initial: Any = None,
    ) -> list[Any]: ...
    @overload
    def sample(
        self,
        start: Any = None,
        *,
        runs: int,
        length: int | None = None,
        end_in: Any = None,
        first_arrival: bool = False,
        seed: int | None = None,
        initial: Any = None,
    ) -> list[list[Any]]: ...
    def sample(
        self,
        start: Any = None,
        *,
        runs: int | None = None,
        length: int | None = None,
        end_in: Any = None,
        first_arrival: bool = False,
        seed: int | None = None,
        initial: Any = None,
    ) -> list[Any]:
        """One run, as a list of states, or a list of so many `runs`. A `seed` gives the command line's runs.

        A run goes on until an absorbing state, unless it has a `length`. Without a seed, one is drawn from `random`.
        Each call makes a table of all the moves, so ask for many runs in one call.

        >>> absorb.Chain([[6, 3, 1], [3, 6, 1], [2, 2, 6]]).sample(0, length=8, seed=42)
        [0, 0, 1, 1, 0, 0, 0, 1]
        """
        import random

        options = dict(
            runs=1 if runs is None else runs,
            length=length,
            end_in=self._states.some_names(end_in, "end_in="),
            first_arrival=first_arrival or False,
            seed=random.getrandbits(32) if seed is None else seed,
        )
        drawn, notes = self._started(start, initial).sample(self._states.symbols, options)
        warn(notes)
        return drawn[0] if runs is None else drawn

    # Pages and files

    def explain(self, format: Literal["text", "markdown", "latex", "html"] = "text") -> Page:
        """A small chain worked step by step, as a textbook would."""
        extensions = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html"}
        return Page("the working", self._model.explain, format, extensions)

    def graph(self, format: Literal["svg", "dot"] = "svg", *, start: Any = None, initial: Any = None) -> Page:
        """The diagram, which a notebook also shows for the chain itself."""
        if format not in ("svg", "dot"):
            raise Error(f'format= cannot be {format!r}: give "svg" or "dot"')
        model = self._started(start, initial)
        return Page("a diagram", lambda own: model.graph(own == "svg"), format, {".svg": "svg", ".dot": "dot"})

    def report(self, start: Any = None, *, initial: Any = None, seed: int = 1, title: str = "Markov chain") -> Page:
        """One web page with the diagram, the answers and some runs."""
        model, options = self._started(start, initial), dict(seed=seed, title=title)
        return Page(title, lambda _: (model.report(options), []), "html", {".html": "html", ".htm": "html"})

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

    def _ask(self, question: str, arguments: dict[str, Any]) -> Answer:
        """The `arguments` are those of a question's method. The library fills its options from them by name."""
        options = {name: value for name, value in arguments.items() if value is not None and name != "self"}
        start, initial, all = options.pop("start", None), options.pop("initial", None), bool(options.pop("all", False))
        digits, states = options.pop("digits", None), self._states
        if (start is not None) + (initial is not None) + all > 1:
            raise Error("the start is given twice: pass just one of a start, initial= and all=True")
        horizons: dict[str, Any] = {}
        for name, value in options.items():
            if name in _SETS:
                options[name] = states.sets(value, _SETS[name], may_be_empty=name == "avoid")
            elif name in _NUMBERS:
                named = _named(name, value)
                options[name] = list(named)
                horizons.update(named)
        weights = None if initial is None else states.weighted(initial, "initial=")
        records, notes = self._model.ask(question, options, states.some_names(start, "the start"), weights, all, digits)
        if notes:
            warn(notes)
        return Answer(records, Context(records, states, horizons))

    def _started(self, start: Any, initial: Any) -> Model:
        """The model, with a start in place of its own if one is given."""
        if start is not None and initial is not None:
            raise Error("the start is given twice: pass a start or initial=, not both")
        if start is not None:
            return self._model.with_start([(self._states.name(start), 1)])
        return self._model if initial is None else self._model.with_start(self._states.weighted(initial, "initial="))


def doomsday(counts: Any) -> list[int]:
    """Solves "Doomsday Fuel": the numerators of the absorbing states from state 0, and then their denominator.

    >>> absorb.doomsday([[0, 2, 1], [0, 0, 0], [0, 0, 0]])
    [2, 1, 3]
    """
    options = {"as_is": True, "literal": True}
    if isinstance(counts, list):
        return _native.from_rows(counts, None, options).doomsday()
    return _sources.build(counts, None, options)[0].doomsday()


def newly_read(model: Model, states: States | None = None) -> Chain:
    warn(model.notes())
    return _assembled(model, states or States(model))


def _assembled(model: Model, states: States) -> Chain:
    chain = Chain.__new__(Chain)
    chain._model, chain._states = model, states
    return chain


def _restore(file: bytes, names: list[str], values: Sequence[Hashable] | None, symbols: list[Hashable] | None) -> Chain:
    model = Model.restore(file, names)
    return _assembled(model, States(model, values, None, symbols))


def _named(keyword: str, numbers: Any) -> dict[str, Any]:
    """The user's own horizons or levels, by the names that tables show for them."""
    listed = list(itertools.islice(numbers, _MAX_HORIZONS + 1)) if is_collection(numbers) else [numbers]
    if not 1 <= len(listed) <= _MAX_HORIZONS:
        raise Error(f"{keyword}= must hold from 1 to {_MAX_HORIZONS} numbers")
    try:
        return {str(number): number for number in dict.fromkeys(listed)}
    except (TypeError, ValueError) as error:
        raise Error(f"{keyword}= cannot be read ({error}): give a number, or a list of numbers") from error


def _text(name: object) -> str:
    if not isinstance(name, str):
        raise Error(f"{name!r} cannot be the name of a label or a reward: give a string")
    return spelled(name)
