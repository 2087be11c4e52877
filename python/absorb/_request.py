"""A question with its options, as the library takes it."""

import itertools
from typing import Any

from absorb._context import Context
from absorb._native import Error, Model, Records
from absorb._notes import warn
from absorb._states import States, is_collection

_MAX_HORIZONS = 1_000_000

# The keywords of questions that hold states, and those that hold horizons or levels.
_SETS = {"target": "the target", "avoid": "avoid=", "opponent": "opponent="}
_NUMBERS = frozenset({"within", "at", "at_least", "quantile", "k"})
_WITH_OBJECTIVES = ("best", "sensitivity", "tune")


class Request:
    """The `arguments` are those of a question's method. The library fills its options from them by name."""

    __slots__ = ("all", "digits", "floats", "horizons", "initial", "options", "question", "start")

    def __init__(self, question: str, arguments: dict[str, Any], states: States) -> None:
        arguments = {**arguments, **arguments.get("objective", {}), "objective": None}
        options = {name: value for name, value in arguments.items() if value is not None and name != "self"}
        start, initial = options.pop("start", None), options.pop("initial", None)
        self.all, self.digits = bool(options.pop("all", False)), options.pop("digits", None)
        self.floats = options.pop("floats", False)
        if (start is not None) + (initial is not None) + self.all > 1:
            raise Error("the start is given twice: pass just one of a start, initial= and all=True")
        self.horizons: dict[str, Any] = {}
        for name, value in options.items():
            if name in _SETS:
                options[name] = states.sets(value, _SETS[name], may_be_empty=name != "target")
            elif name in _NUMBERS and question not in _WITH_OBJECTIVES:
                named = _named(name, value)
                options[name] = list(named)
                self.horizons.update(named)
        self.question, self.options, self.start = question, options, states.some_names(start, "the start")
        self.initial = None if initial is None else states.weighted(initial, "initial=")

    def ask(self, model: Model, states: States) -> tuple[Records, Context]:
        records, notes = model.ask(self)
        if notes:
            warn(notes)
        return records, Context(records, states, self.horizons)


def _named(keyword: str, numbers: Any) -> dict[str, Any]:
    """The user's own horizons or levels, by the names that tables show for them."""
    listed = list(itertools.islice(numbers, _MAX_HORIZONS + 1)) if is_collection(numbers) else [numbers]
    if not 1 <= len(listed) <= _MAX_HORIZONS:
        raise Error(f"{keyword}= must hold from 1 to {_MAX_HORIZONS} numbers")
    try:
        distinct = listed if isinstance(numbers, range) else dict.fromkeys(listed)
        return dict(zip(map(str, distinct), distinct, strict=True))
    except (TypeError, ValueError) as error:
        raise Error(f"{keyword}= cannot be read ({error}): give a number, or a list of numbers") from error
