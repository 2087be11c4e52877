"""`MDP`, a Markov decision process."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from absorb import _process_sources, _sources
from absorb._best import Best, Policy
from absorb._chain import Chain
from absorb._modelled import Modelled
from absorb._native import Error, Model
from absorb._notes import warn
from absorb._options import BestOptions, RowOptions, TableOptions
from absorb._recipe import Recipe
from absorb._request import Request
from absorb._states import Ended, States, is_collection, spelled

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class MDP(Modelled):
    """A Markov decision process: in each state a player picks an action, and chance picks one of its moves.

    The `source` is `{state: {action: moves}}`, where the moves are a chain's row, or a DataFrame with a column of
    actions. States and actions are any hashable values. The other keywords are those of `Chain`. It never changes.

    >>> game = absorb.MDP({"go": {"safe": {"won": 1, "lost": 1}, "bold": {"won": 2, "go": 1, "lost": 1}}})
    >>> best = game.maximize("go", target="won")
    >>> best.value, best.action, best.chain.solve("go").steps
    (Fraction(2, 3), 'bold', Fraction(4, 3))
    """

    __slots__ = ("_actions",)

    _HAS_CHOICES = True

    def __init__(self, source: Any, states: Iterable[Hashable] | None = None, **options: Unpack[TableOptions]) -> None:
        self._model, self._states, self._actions = _process_sources.build(source, states, options)
        self._recipe = Recipe.of(type(self), source, states, **options)
        warn(self._model.notes())

    @classmethod
    def explore(
        cls,
        start: Hashable | list[Any],
        step: Callable[[Any], Any],
        *,
        limit: int = 20_000_000,
        **options: Unpack[RowOptions],
    ) -> MDP:
        """`Chain.explore` for a `step(state)` that gives `{action: moves}`. A state with no action is absorbing.

        >>> def die(state):
        ...     rolls, face = state
        ...     roll = {"roll": {(rolls - 1, new): 1 for new in range(1, 7)}} if rolls else {}
        ...     return roll | ({"keep": [((0, 0), 1, {"points": face})]} if face else {})
        >>> absorb.MDP.explore((3, 0), die).maximize(reward="points").value
        Fraction(14, 3)
        """
        actions: dict[str, Hashable] = {}
        starts = start if isinstance(start, list) else [start]
        recipe = Recipe.of(cls.explore, start, step, limit=limit, **options)
        return cls._built(*_sources.explore(starts, step, limit, options, actions), actions)._made_by(recipe)

    @classmethod
    def from_arrays(
        cls,
        P: Any,
        R: Any,
        *,
        action_axis: int,
        states: Iterable[Hashable] | None = None,
        actions: Iterable[Hashable] | None = None,
        **options: Unpack[RowOptions],
    ) -> MDP:
        """A process from `P[action, from, to]` with `action_axis=0`, or from `P[from, action, to]` with 1.

        `P` may also be a list of sparse matrices. `R` is `R[state, action]` or is shaped like `P`, and becomes the
        reward "reward". An amount of `-inf` forbids its action.

        >>> wait, cut = [[0.1, 0.9], [0.1, 0.9]], [[1, 0], [1, 0]]
        >>> forest = absorb.MDP.from_arrays([wait, cut], [[0, 0], [1, 3]], action_axis=0)
        >>> forest.maximize(0, reward="reward", long_run=True).policy
        {0: 0, 1: 1}
        """
        return cls._built(*_process_sources.from_arrays(P, R, action_axis, states, actions, options))

    @classmethod
    def from_gymnasium(cls, table: Any, **options: Unpack[RowOptions]) -> MDP:
        """A process from `env.unwrapped.P`, with the reward "reward". A move that is done ends the run.

        If such a move enters a state that could go on, it enters `Ended(state)` instead. A target or a label that
        holds the state holds that copy too.

        >>> walk = {0: {0: [(0.5, 1, -1, True), (0.5, 0, -1, False)]}, 1: {0: [(1.0, 0, -1, False)]}}
        >>> absorb.MDP.from_gymnasium(walk).maximize(0, reward="reward").value
        Fraction(-2, 1)
        """
        return cls._built(*_process_sources.from_gymnasium(table, options))

    def actions(self, state: Hashable) -> list[Any]:
        """A state's actions."""
        return [self._action(name) for name in self._model.actions(self._states.name(state))]

    def maximize(self, start: Any = None, **options: Unpack[BestOptions]) -> Best:
        """The policy that makes an objective as large as possible, and its value.

        The objective is the chance of a `target` before any state to `avoid`, or the `steps` or a `reward` until the
        target. A reward may instead be `within` a horizon, with a `discount_rate` or `discount_factor`, for ever or in
        the `long_run`, and a `payoff` adds to it. In the states of an `opponent`, a second player wants the opposite.

        >>> shop = absorb.MDP({"idle": {"rest": [("idle", 1, {"gold": 1})], "sell": [("gone", 1, {"gold": 8})]}})
        >>> shop.maximize("idle", reward="gold", discount_factor=0.9, actions=True).actions
        {'rest': Fraction(10, 1), 'sell': Fraction(8, 1)}
        """
        return self._best("max", start, options)

    def minimize(self, start: Any = None, **options: Unpack[BestOptions]) -> Best:
        """`maximize` for an objective that is to be as small as possible.

        >>> absorb.MDP({"a": {"walk": {"a": 2, "b": 1}, "run": {"a": 1, "b": 1}}}).minimize("a", steps=True).value
        Fraction(2, 1)
        """
        return self._best("min", start, options)

    def under(self, policy: Any) -> Chain:
        """The chain that a policy makes. Each state that has a choice needs an action.

        The policy is a mapping by state, a function of the state, a sequence in the order of the states, or a frame
        with the columns `state` and `action`. With "uniform", each state picks at random.
        A policy under a horizon, or a frame that also has `steps_left`, makes a chain that changes with time.

        >>> absorb.MDP({"a": {"walk": {"a": 2, "b": 1}, "run": {"b": 1}}}).under({"a": "walk"}).solve("a").steps
        Fraction(3, 1)
        """
        return self._as_chain(self._following(policy))._made_by(self._then("under", policy))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._model.dump(), self._model.names(), self._states.pickled()[0], self._actions)

    def _following(self, policy: Any) -> Model:
        if isinstance(policy, str) and policy == "uniform":
            return self._model.under(None)
        if isinstance(policy, Policy) and policy.horizon is not None:
            policy = policy.to_frame()
        names = {action: name for name, action in self._actions.items()}
        decisions = list(self._decisions(policy))
        if mixed := [state for state, own in decisions if not isinstance(own, Hashable)]:
            raise Error(f"the policy has no single action for {mixed[0]!r}: give one, or the .policy of an answer")
        pairs = [(self._states.name(state), names.get(own) or spelled(own)) for state, own in decisions]
        if "steps_left" not in getattr(policy, "columns", ()):
            return self._model.under(pairs)
        steps_left = policy["steps_left"].tolist()
        if not all(isinstance(steps, int) and steps > 0 for steps in steps_left):
            raise Error("some steps_left of the policy are not counts: give whole numbers from 1")
        return self._model.under_horizon([(*pair, steps) for pair, steps in zip(pairs, steps_left, strict=True)])

    def _decisions(self, policy: Any) -> Iterable[tuple[Any, Any]]:
        states = self._states.values
        if hasattr(policy, "columns"):
            if not {"state", "action"} <= set(policy.columns):
                raise Error("this frame is not a policy: give it the columns state and action")
            return zip(policy["state"].tolist(), policy["action"].tolist(), strict=True)
        if hasattr(policy, "items"):
            return ((state, action) for state, action in policy.items() if action is not None)
        if callable(policy):
            return ((states[at], policy(states[at])) for at in self._model.deciding())
        count = sum(not isinstance(state, Ended) for state in states)
        if not is_collection(policy) or len(actions := list(policy)) != count:
            raise Error(f'this is not a policy: give {{state: action}}, a function, {count} actions or "uniform"')
        return ((states[at], actions[at]) for at in self._model.deciding())

    def _best(self, aim: str, start: Any, options: Mapping[str, Any]) -> Best:
        if unknown := options.keys() - BestOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        fixed = {aim: True, "start": start, "whole_policy": options.get("within") is None}
        request = Request("best", {**options, "actions": options.get("actions") or False, **fixed}, self._states)
        records, context = request.ask(self._model, self._states)
        return Best._of(records, context, Policy(self, request, records.plan()))

    def _action(self, name: str) -> Any:
        """The actions of a file are their names."""
        return self._actions.get(name, name)

    def _as_chain(self, model: Model) -> Chain:
        return Chain._of(model, self._states.of(model))

    @classmethod
    def _of(cls, model: Model, states: States, actions: dict[str, Hashable] | None = None) -> Self:
        new = super()._of(model, states)
        new._actions = actions or {}
        return new

    @classmethod
    def _built(cls, model: Model, states: States, actions: dict[str, Hashable]) -> Self:
        warn(model.notes())
        return cls._of(model, states, actions)

    def _with(self, model: Model) -> Self:
        return self._of(model, self._states, self._actions)


def _restore(file: bytes, names: list[str], values: Sequence[Hashable] | None, actions: dict[str, Hashable]) -> MDP:
    model = Model.restore(file, names, True)
    return MDP._of(model, States(model, values), actions)
