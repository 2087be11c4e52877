"""`Study`: a chain or a process in many scenarios."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any, TypeVar

from absorb._answers import Answer, Classes
from absorb._context import Context
from absorb._native import Error, Records, Swept
from absorb._notes import gathered, warn
from absorb._options import BestOptions, Objective
from absorb._pages import Page
from absorb._questions import Questions
from absorb._request import Request
from absorb._scenarios import Scenarios
from absorb._sweep import Sweep

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

    from absorb._modelled import Modelled

# An executor gets about so many batches. Each carries the chain, and a cluster spends a millisecond on sending one.
_BATCHES = 64

Item = TypeVar("Item")


class Study(Questions[Sweep]):
    """What `sweep` and `scenarios` give. It takes the questions of its chain or process, and each gives a `Sweep`."""

    def __init__(self, subject: Modelled, scenarios: Scenarios, executor: Executor | None) -> None:
        self._subject, self._scenarios, self._executor = subject, scenarios, executor
        has_them = not subject._HAS_CHOICES and set(scenarios.names) <= subject._model.parameters().keys()
        # Without a recipe, the library refuses a name that is no parameter.
        self._recipe = None if has_them else subject._recipe
        if subject._HAS_CHOICES and self._recipe is None:
            raise Error("this process was given no values, so it has none to vary: read it with set=")

    def stationary(self, **options: Any) -> Sweep:
        """`Chain.stationary` in each scenario."""
        return self._ask("stationary", options)

    def check(self, start: Any = None, **options: Any) -> Sweep:
        """`Chain.check` in each scenario."""
        return self._call(methodcaller("check", start, **options))

    def maximize(self, start: Any = None, **options: Unpack[BestOptions]) -> Sweep:
        """`MDP.maximize` in each scenario."""
        return self._choose("maximize", start, options)

    def minimize(self, start: Any = None, **options: Unpack[BestOptions]) -> Sweep:
        """`MDP.minimize` in each scenario."""
        return self._choose("minimize", start, options)

    def verify(self, properties: Any = None, **options: Any) -> Sweep:
        """`Chain.verify` in each scenario."""
        return self._call(methodcaller("verify", properties, **options))

    def report(
        self, start: Any = None, *, initial: Any = None, title: str = "Markov chain", **objective: Unpack[Objective]
    ) -> Page:
        """A web page that draws an objective of `MDP.maximize` against the one swept parameter."""
        subject, columns = self._subject, {name: self._scenarios.columns[name] for name in self._scenarios.names}
        options = Request("sensitivity", dict(objective), subject._states).options
        page = Swept.report(subject._started(start, initial), columns, options, title)
        return Page(title, lambda _: (page, []), "html", {".html": "html", ".htm": "html"})

    def __repr__(self) -> str:
        return f"<absorb.Study of {', '.join(self._scenarios.names)} in {len(self._scenarios)} scenarios>"

    def _choose(self, aim: str, start: Any, options: BestOptions) -> Sweep:
        if not self._subject._HAS_CHOICES:
            raise Error("a chain has no actions to choose from: use absorb.MDP")
        return self._call(methodcaller(aim, start, **options))

    def _ask(self, question: str, arguments: dict[str, Any]) -> Sweep:
        subject, scenarios, states = self._subject, self._scenarios, self._subject._states
        arguments = {name: value for name, value in arguments.items() if name != "self"}
        if subject._HAS_CHOICES:
            raise Error("this is a decision process: use maximize() or minimize(), or sweep the chain from under()")
        if self._recipe and question == "stationary":
            return self._call(methodcaller(question, **arguments))
        if self._recipe:
            return self._call(methodcaller("_ask", question, arguments))
        request = Request(question, arguments, states)
        if self._executor is None:
            swept = Swept.run(subject._model, scenarios.columns, scenarios.labels, request)
            warn(swept.notes())
        else:
            saved = self._in_batches(partial(_ask_each, subject, request))
            swept = Swept.of(scenarios.columns, scenarios.labels, list(map(Records.restore, saved)))

        def answer(number: int) -> Answer | Classes:
            records = swept.records(number)
            kind = Classes if question == "stationary" else Answer
            return kind(records, Context(records, states, request.horizons))

        return Sweep(scenarios, answer, swept, (states.values, request.horizons))

    def _call(self, method: methodcaller) -> Sweep:
        """Makes the model of each scenario, and calls one of its methods."""
        return Sweep(
            self._scenarios, self._in_batches(partial(_call_each, self._recipe or self._subject, method)).__getitem__
        )

    def _in_batches(self, job: Callable[[Scenarios], list[Item]]) -> list[Item]:
        if self._executor is None:
            return job(self._scenarios)
        batches = self._scenarios.batches(math.ceil(len(self._scenarios) / _BATCHES))
        futures = [self._executor.submit(_with_notes, job, batch) for batch in batches]
        try:
            done = [future.result() for future in futures]
        except BaseException:
            for future in futures:
                future.cancel()
            raise
        warn(dict.fromkeys(note for _, notes in done for note in notes))
        return [item for items, _ in done for item in items]


def _ask_each(chain: Modelled, request: Request, scenarios: Scenarios) -> list[bytes]:
    swept = Swept.run(chain._model, scenarios.columns, scenarios.labels, request)
    warn(swept.notes())
    return swept.dump()


def _call_each(source: Any, method: methodcaller, scenarios: Scenarios) -> list[Any]:
    """The `source` is a chain or a recipe, either of which has `at`."""
    answers = []
    for number in range(len(scenarios)):
        try:
            answers.append(method(source.at(scenarios.values(number))))
        except Error as error:
            raise Error(f"with {scenarios.describe(number)}, {error}") from None
    return answers


def _with_notes(job: Callable[[Scenarios], list[Item]], batch: Scenarios) -> tuple[list[Item], list[str]]:
    """A worker's notes are for the user, who would not see its warnings."""
    with gathered() as notes:
        return job(batch), notes
