"""The questions that can be asked of one chain, or of a chain in many scenarios."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from absorb._native import Error
from absorb._options import Objective
from absorb._states import is_collection

if TYPE_CHECKING:
    from typing_extensions import Unpack

Names = str | Iterable[str] | None
Method = Literal["fast", "gauss-jordan"]
Found = TypeVar("Found")


class Questions(Generic[Found]):
    """Each method hands its arguments to `_ask` by name."""

    __slots__ = ()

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
        floats: bool = False,
    ) -> Found:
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
        floats: bool = False,
    ) -> Found:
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
        floats: bool = False,
    ) -> Found:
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
        avoid: Any = None,
        if_reached: bool = False,
        within: Any = None,
        at: Any = None,
        quantile: Any = None,
        reward: Names = None,
        payoff: str | None = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
        floats: bool = False,
    ) -> Found:
        """The chance of arriving `within` or `at` so many steps, and `quantiles`. Each takes a number or several.

        A run that enters a state to `avoid` never arrives. With `if_reached`, only the runs that arrive count.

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
        floats: bool = False,
    ) -> Found:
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
        count: Literal["start", "end", "half"] = "start",
        variance: bool = False,
        at_least: Any = None,
        quantile: Any = None,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
        floats: bool = False,
    ) -> Found:
        """The mean total of a reward over the first moves, as `totals[within][reward]`, or over all, under `math.inf`.

        `count="half"` is the half-cycle correction. The spread is in `variances`, and within a horizon also in
        `at_least` and `quantiles`.

        >>> chain = absorb.Chain([[1]]).with_reward("rent", [100])
        >>> chain.total(0, reward="rent", discount_rate="4%").totals
        {inf: {'rent': Fraction(2600, 1)}}
        """
        return self._ask("total", locals())

    def passage(
        self,
        start: Any = None,
        *,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
        floats: bool = False,
    ) -> Found:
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
        by: Literal["moves", "states", "labels", "parameters", "counts"] = "moves",
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
        floats: bool = False,
        **objective: Unpack[Objective],
    ) -> Found:
        """How an objective depends on `moves`, `states`, `labels` or `parameters`, or its error from the `counts`.

        The objective is one of `MDP.maximize`.

        >>> answer = absorb.Chain({"a": {"a": 3, "b": 1}}).sensitivity("a", steps=True)
        >>> answer.value, answer.moves["a"]["b"]
        (Fraction(4, 1), Fraction(-16, 1))
        """
        return self._ask("sensitivity", locals())

    def tune(
        self,
        start: Any = None,
        *,
        find: Mapping[str, tuple[Any, Any]],
        equal: Any,
        initial: Any = None,
        all: bool = False,
        digits: int | None = None,
        floats: bool = False,
        **objective: Unpack[Objective],
    ) -> Found:
        """The `value` of a parameter, between two ends, at which an objective is `equal` to a number.

        The objective is one of `MDP.maximize`. The value has six proved digits, unless it is asked for with others.

        >>> drop = absorb.Chain({"try": {"try": "1-p", "got": "p"}})
        >>> drop.tune("try", find={"p": (0, 1)}, target="got", within=50, equal=0.5).value
        Decimal('0.0137673')
        """
        arguments = dict(locals())
        try:
            [(name, (low, high))] = find.items()
        except (AttributeError, TypeError, ValueError) as error:
            raise Error('find= must hold one parameter and its two ends: give a dict such as {"p": (0, 1)}') from error
        return self._ask("tune", {**arguments, "find": f"{name}={low}..{high}"})

    def _ask(self, question: str, arguments: dict[str, Any]) -> Found:
        raise NotImplementedError
