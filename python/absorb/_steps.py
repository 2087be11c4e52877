"""A chain that changes with time, from a source for each step."""

from collections.abc import Hashable, Mapping
from typing import Any

from absorb import _sources
from absorb._modelled import Modelled
from absorb._native import Error, Model
from absorb._notes import warn
from absorb._states import States, is_collection


def from_steps(sources: Any, states: Any, options: _sources.Options) -> _sources.Built:
    if not is_collection(sources) or isinstance(sources, Mapping) or getattr(sources, "ndim", 3) == 2:
        raise Error(f"{type(sources).__name__} holds no steps: give a list, or an array of three dimensions")
    if is_collection(states) and not hasattr(states, "__len__"):
        states = list(states)
    row_options = {name: value for name, value in options.items() if name != "then"}
    steps = [_step(number, source, states, row_options) for number, source in enumerate(sources, 1)]
    model = Model.from_steps([step for step, _ in steps])
    if options.get("then") is not None:
        model = model.then(options["then"])
    warn(dict.fromkeys(note for step, _ in steps for note in step.notes()))
    if len(steps[0][0]) == len(model):
        return model, steps[0][1].of(model)
    own: dict[str, Hashable] = {}
    for step, step_states in reversed(steps):
        own.update(zip(step.names(), step_states.values, strict=True))
    return model, States(model, tuple(own[name] for name in model.names()))


def _step(number: int, source: Any, states: Any, options: _sources.Options) -> _sources.Built:
    if isinstance(source, Modelled):
        if states is not None or options:
            raise Error(f"step {number} is a chain already: leave out states= and the keywords for reading")
        return source._model, source._states
    try:
        return _sources.build(source, states, options)
    except Error as error:
        raise Error(f"at step {number}, {error}") from None
