"""The answer of `MDP.maximize` and `MDP.minimize`, and its policy."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from absorb._answers import Answer
from absorb._chain import Chain
from absorb._context import Context
from absorb._grids import flat_index
from absorb._native import Error, Plan, Records
from absorb._pages import Path, checked_path, save
from absorb._request import Request
from absorb._values import preview

if TYPE_CHECKING:
    from absorb._process import MDP


class Policy(Mapping[Any, Any]):
    """The best action of each state that has any. Under a horizon, it is the one with all the steps left.

    >>> game = absorb.MDP({"go": {"safe": {"won": 1, "lost": 1}, "bold": {"won": 2, "lost": 1}}})
    >>> game.maximize("go", target="won").policy
    {'go': 'bold'}
    """

    def __init__(self, process: MDP, request: Request, plan: Plan | None = None) -> None:
        self._process, self._request = process, request
        if plan is not None:
            self._plan = plan

    @cached_property
    def _plan(self) -> Plan:
        """Under a horizon the whole policy is large, so it is found only if it is wanted."""
        request = copy.copy(self._request)
        request.options = {**request.options, "whole_policy": True}
        plan = request.ask(self._process._model, self._process._states)[0].plan()
        assert plan is not None
        return plan

    @property
    def horizon(self) -> int | None:
        """The most steps that can be left, if the policy is under a horizon."""
        return self._plan.horizon()

    @cached_property
    def chain(self) -> Chain:
        """The chain in which each state takes its action. Under a horizon it changes with time."""
        return self._process._as_chain(self._plan.chain())

    def to_frame(self) -> Any:
        """A row for each state that has a choice, with its `action`, and under a horizon for each `steps_left`."""
        import pandas

        (positions, names, steps_left), states = self._plan.decisions(), self._process._states.values
        actions = [self._process._action(name) for name in names]
        columns = {"state": flat_index([states[at] for at in positions]), "action": flat_index(actions)}
        return pandas.DataFrame(columns if self.horizon is None else {**columns, "steps_left": steps_left})

    def save(self, path: Path) -> None:
        """Writes `to_frame` as the CSV that `policy=` and the command line's `--policy` read."""
        save(checked_path(path), self._plan.csv())

    def __getitem__(self, state: Any) -> Any:
        try:
            name = self._plan.action(self._process._states.name(state))
        except Error:
            raise KeyError(state) from None
        if name is None:
            raise KeyError(state)
        return self._process._action(name)

    def __iter__(self) -> Iterator[Any]:
        states = zip(self._process._states.values, self._process._model.names(), strict=True)
        return (state for state, name in states if self._plan.action(name) is not None)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return preview(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self._process, self._request)


class Best(Answer):
    """An `Answer` whose attributes are the best `value` and the `action` to take first.

    With `actions=True`, `actions` has the value of taking each one first. A value that has no limit is `math.inf` or
    `-math.inf`. The `policy` and its `chain` are the same for all starts.
    """

    policy: Policy

    @classmethod
    def _of(cls, records: Records, context: Context, policy: Policy) -> Best:
        best = cls(records, context)
        best.policy = policy
        return best

    @property
    def chain(self) -> Chain:
        """The chain that the policy makes, of which any other question can be asked."""
        return self.policy.chain

    def to_numpy(self, key: str | None = None, *, exact: bool = False) -> Any:
        """The values as a column, or with the `key` "actions", those of each action."""
        return self.to_frame(key, exact=exact).to_numpy() if key else super().to_numpy("value", exact=exact)

    def to_frame(self, key: str | None = None, *, exact: bool = False) -> Any:
        """A DataFrame with a row for each start: its `value`, its `action` and the values of any `actions`."""
        import pandas

        if key not in (None, "action", "actions"):
            return super().to_frame(key, exact=exact)
        values = super().to_frame("value", exact=exact)
        parts = [] if key else [values]
        if key != "actions":
            own = map(self.policy._process._action, super().to_numpy("action", exact=True)[:, 0])
            parts.append(pandas.DataFrame({"action": flat_index(list(own))}, values.index))
        if key == "actions" or (key is None and self.policy._request.options["actions"]):
            rows = [getattr(self._only(number), "actions", {}) for number in range(len(values))]
            parts.append(pandas.DataFrame(rows, values.index, dtype=object if exact else float))
        return pandas.concat(parts, axis=1)

    def _look_up(self, name: str) -> Any:
        found, own = super()._look_up(name), self.policy._process._action
        if name == "actions":
            return {own(action): value for action, value in found.items()}
        return own(found) if name == "action" else found

    def _only(self, number: int) -> Best:
        return self._of(self._records.only(number), self._context, self.policy)

    def __reduce__(self) -> tuple[Any, ...]:
        """Unlike other answers, it takes its process along, for the policy."""
        return (*super().__reduce__(), {"policy": self.policy})
