"""`Chain`, whose methods are the command line's commands."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, overload

from absorb import _native, _sources
from absorb._answers import Answer, Classes
from absorb._grids import flat_index
from absorb._matrix import matrix
from absorb._modelled import Modelled, as_name
from absorb._native import Error, Model
from absorb._notes import warn
from absorb._options import RowOptions, TableOptions
from absorb._pages import Page
from absorb._questions import Names, Questions
from absorb._request import Request
from absorb._states import States
from absorb._steps import from_steps

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Chain(Modelled, Questions[Answer]):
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
    start. A `payoff` is a state reward that is paid once, where a run stops. `digits` asks for proved decimals in
    place of fractions, which is often much faster, and `floats=True` for floats within a relative 1e-10.
    """

    __slots__ = ()

    _HAS_CHOICES = False

    def __init__(self, source: Any, states: Iterable[Hashable] | None = None, **options: Unpack[TableOptions]) -> None:
        self._model, self._states = _sources.build(source, states, options)
        self._recipe = None
        if notes := self._model.notes():
            warn(notes)

    @classmethod
    def from_edges(
        cls, edges: Iterable[Sequence[Any]], states: Iterable[Hashable] | None = None, **options: Unpack[RowOptions]
    ) -> Chain:
        """A chain from `(from, to)`, `(from, to, weight)` or `(from, to, weight, {reward: amount})`. Repeats add up.

        >>> absorb.Chain.from_edges([(1, 2), (1, 2), (1, 3)]).moves(1)
        {2: Fraction(2, 3), 3: Fraction(1, 3)}
        """
        return cls._newly_read(*_sources.from_edges(edges, states, options))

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
        return cls._newly_read(*_sources.explore(starts, step, limit, options))

    @classmethod
    def from_steps(
        cls, matrices: Any, states: Iterable[Hashable] | None = None, **options: Unpack[TableOptions]
    ) -> Chain:
        """A chain that changes with time, from an array of three dimensions or a list of anything that `Chain` takes.

        After the last step, `then="last"` keeps that one for ever, and `then="repeat"` starts again.

        >>> ageing = [[[1 - deaths, deaths], [0, 1]] for deaths in (0.1, 0.2, 0.5)]
        >>> absorb.Chain.from_steps(ageing, ["alive", "dead"], then="last").solve("alive").steps
        Fraction(167, 50)
        """
        return cls._newly_read(*from_steps(matrices, states, options))

    def then(self, way: Literal["last", "repeat"]) -> Chain:
        """A chain that changes with time, told to keep its last step for ever or to start again.

        >>> absorb.Chain.from_steps([[[3, 1], [0, 1]], [[1, 1], [0, 1]]]).then("last").solve(0).steps
        Fraction(5, 2)
        """
        return self._changed(self._model.then(way), "then", way)

    # What the chain holds

    @property
    def continuous(self) -> bool:
        """Whether the weights are rates in continuous time."""
        return self._model.has_rates()

    @property
    def parameters(self) -> dict[str, Fraction | None]:
        """Each parameter, with its value if it has one."""
        return self._model.parameters()

    @property
    def steps(self) -> list[Chain]:
        """Each step as a chain of its own. A chain that does not change with time has none."""
        return [self._with(step) for step in self._model.steps()]

    def moves(self, state: Hashable) -> dict[Any, Any]:
        """The probability of each move out of a state."""
        self._check_unchanging()
        return {self._states.values[to]: chance for to, chance in self._model.moves(self._states.name(state))}

    def to_numpy(self, *, exact: bool = False) -> Any:
        """The transition matrix, or with rates the generator matrix, in the order of `states`.

        It holds the nearest floats. With `exact`, or if a parameter has no value, it holds the numbers themselves.
        A chain that changes with time has a matrix for each step.

        >>> absorb.Chain([[3, 1], [0, 0]]).to_numpy()
        array([[0.75, 0.25],
               [0.  , 1.  ]])
        """
        import numpy

        steps = [matrix(step, exact) for step in self._model.steps()]
        return numpy.stack(steps) if steps else matrix(self._model, exact)

    def to_frame(self, *, exact: bool = False) -> Any:
        """`to_numpy` as a DataFrame, whose rows and columns are the states."""
        import pandas

        self._check_unchanging()
        states = list(self.states)
        return pandas.DataFrame(self.to_numpy(exact=exact), flat_index(states), flat_index(states))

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
        return Chain._of(model, self._states.of(model))

    def with_transition_reward(self, name: str, amounts: Mapping[Any, Any]) -> Chain:
        """The chain with a reward that is earned on moves, given as `{from: {to: amount}}`."""
        if not isinstance(amounts, Mapping):
            raise Error(f"a transition reward cannot be {type(amounts).__name__}: give {{from: {{to: amount}}}}")
        states = self._states
        rows = ((states.name(source), states.weighted(row, "a row of rewards")) for source, row in amounts.items())
        moves = [(source, to, amount) for source, row in rows for to, amount in row]
        return self._changed(
            self._model.with_transition_reward(as_name(name), moves), "with_transition_reward", name, amounts
        )

    # Questions that a study does not share

    def stationary(
        self, *, reward: Names = None, by_label: bool = False, digits: int | None = None, floats: bool = False
    ) -> Classes:
        """For each closed class, its `period` and each state's long-run share (`stationary`) and `return_time`.

        >>> absorb.Chain([[1, 1], [1, 0]]).stationary().stationary
        {0: Fraction(2, 3), 1: Fraction(1, 3)}
        """
        return Classes(*Request("stationary", locals(), self._states).ask(self._model, self._states))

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

    def report(self, start: Any = None, *, initial: Any = None, seed: int = 1, title: str = "Markov chain") -> Page:
        """One web page with the diagram, the answers and some runs."""
        model, options = self._started(start, initial), dict(seed=seed, title=title)
        return Page(title, lambda _: (model.report(options), []), "html", {".html": "html", ".htm": "html"})

    def _check_unchanging(self) -> None:
        if self._model.step_count():
            raise Error("this chain changes with time, so its moves depend on the step: take one, as in chain.steps[0]")

    def _ask(self, question: str, arguments: dict[str, Any]) -> Answer:
        return Answer(*Request(question, arguments, self._states).ask(self._model, self._states))


def doomsday(counts: Any) -> list[int]:
    """Solves "Doomsday Fuel": the numerators of the absorbing states from state 0, and then their denominator.

    >>> absorb.doomsday([[0, 2, 1], [0, 0, 0], [0, 0, 0]])
    [2, 1, 3]
    """
    options = {"as_is": True, "literal": True}
    if isinstance(counts, list):
        return _native.from_rows(counts, None, options).doomsday()
    return _sources.build(counts, None, options)[0].doomsday()


def _restore(file: bytes, names: list[str], values: Sequence[Hashable] | None, symbols: list[Hashable] | None) -> Chain:
    model = Model.restore(file, names, False)
    return Chain._of(model, States(model, values, None, symbols))
