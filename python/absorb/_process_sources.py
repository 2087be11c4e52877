"""Decision processes from the things that hold one in Python."""

import os
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from absorb import _native, _sources
from absorb._frames import from_frame, own_values
from absorb._native import Error, Model
from absorb._sources import Options, as_array, as_entries, as_places, is_sparse
from absorb._states import Ended, States, distinct, is_collection, spelled


class Built(NamedTuple):
    model: Model
    states: States
    # The user's own, by their names.
    actions: dict[str, Hashable]


def build(source: Any, states: Any, options: Options) -> Built:
    if isinstance(source, str | bytes | os.PathLike):
        raise Error("text is not a process yet: use MDP.open() for a file, or MDP.parse() for its contents")
    if _sources.is_instance(source, "pandas", "DataFrame", "Series"):
        if states is not None:
            raise Error("a frame names its own states: leave out states=")
        model, own_states = from_frame(source, options, has_choices=True)
        names = sorted(model.action_names())
        return Built(model, own_states, dict(zip(names, own_values(names, _holding(names, source)), strict=True)))
    if not isinstance(source, Mapping):
        raise Error(
            f"{type(source).__name__} is not a process: give {{state: {{action: moves}}}} or a DataFrame, "
            "or use MDP.from_arrays()"
        )
    actions: dict[str, Hashable] = {}
    return Built(*_sources.from_rows(source.items(), source.keys(), states, options, actions), actions)


def _holding(names: list[str], frame: Any) -> list[Any]:
    """The levels and columns of a frame that have one value for each of some names."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns = [] if frame.ndim == 1 else [frame.iloc[:, number] for number in range(frame.shape[1])]
    return [column for column in (*columns, *levels) if column.nunique() == len(names)]


def from_gymnasium(table: Any, options: Options) -> Built:
    outcomes = {state: dict(_numbered(actions)) for state, actions in _numbered(table)}

    def end_of(state: Hashable) -> Hashable:
        """A run that is done must stay where it is, and earn no more."""
        moves = (_checked(move, state) for row in outcomes.get(state, {}).values() for move in row)
        return state if all(to == state and reward == 0 for _, to, reward, _ in moves) else Ended(state)

    ends: dict[Hashable, Hashable] = {}

    def row(state: Hashable, moves: Any) -> Iterator[tuple[Hashable, Any, dict[str, Any]]]:
        for move in moves:
            chance, to, reward, is_done = _checked(move, state)
            if is_done and to not in ends:
                ends[to] = end_of(to)
            yield ends[to] if is_done else to, chance, {"reward": reward}

    rows = {
        state: {action: list(row(state, moves)) for action, moves in own.items()} for state, own in outcomes.items()
    }
    met = dict.fromkeys(to for own in rows.values() for moves in own.values() for to, *_ in moves if to not in rows)
    return build(rows, [*rows, *sorted(met, key=lambda state: isinstance(state, Ended))], {"as_is": True, **options})


def _numbered(items: Any) -> Any:
    if not is_collection(items):
        raise Error(f"{type(items).__name__} is not Gymnasium's table: give env.unwrapped.P")
    return items.items() if isinstance(items, Mapping) else enumerate(items)


def _checked(move: Any, state: Hashable) -> Any:
    if not isinstance(move, tuple | list) or len(move) != 4:
        raise Error(f"{move!r} is not a move out of {state!r}: give (probability, next state, reward, done)")
    return move


def from_arrays(moves: Any, rewards: Any, action_axis: int, states: Any, actions: Any, options: Options) -> Built:
    import numpy

    if action_axis not in (0, 1):
        raise Error(
            f"action_axis= cannot be {action_axis!r}: give 0 for P[action, from, to], or 1 for P[from, action, to]"
        )
    matrices = _by_action(moves, action_axis, "P")
    size, count = matrices[0].shape[0], len(matrices)
    amounts, is_allowed = _rewards(rewards, action_axis, size, count)
    positions = None if states is None else distinct(states)
    own_actions = list(range(count) if actions is None else actions)
    names = {spelled(action): action for action in own_actions}
    if not len(names) == len(own_actions) == count:
        raise Error(f"actions= must name each of the {count} actions once")
    values = None if positions is None else tuple(positions)
    if not (has_one := is_allowed.any(axis=1)).all():
        state = (values or range(size))[has_one.argmin()]
        raise Error(f"every action of the state {state!r} is forbidden: give one a finite reward")

    parts = []
    for action, matrix in enumerate(matrices):
        rows, columns, weights = _entries(matrix, is_allowed[:, action])
        own = amounts[action]
        earned = own[rows] if own.ndim == 1 else numpy.asarray(own[rows, columns]).ravel()
        parts.append((rows, numpy.full(len(rows), action), columns, weights, earned))
    rows, taken, columns, weights, earned = map(numpy.concatenate, zip(*parts, strict=True))
    order = numpy.argsort(rows, kind="stable")
    places = as_places(rows[order], taken[order], columns[order])
    model = _native.from_choices(
        size, as_entries(weights[order]), as_entries(earned[order]), places, values, list(names), options
    )
    return Built(model, States(model, _sources.with_remainder(values or range(size), model, options), positions), names)


def _by_action(array: Any, action_axis: int, name: str) -> list[Any]:
    """A square matrix for each action."""
    if _holds_sparse(array):
        if action_axis != 0:
            raise Error(f"{name} is a list of sparse matrices: give one for each action, and pass action_axis=0")
        matrices = list(map(as_array, array))
    else:
        whole = _dense(array, name)
        if whole.ndim != 3:
            raise Error(f"{name} has the shape {whole.shape}: give it an axis of actions, and two of states")
        matrices = list(whole.swapaxes(0, action_axis))
    if not matrices or {own.shape for own in matrices} != {(matrices[0].shape[0],) * 2}:
        shapes = ", ".join(dict.fromkeys(str(own.shape) for own in matrices)) or "nothing"
        raise Error(f"with action_axis={action_axis}, {name} holds {shapes} for an action: give a square matrix")
    return matrices


def _holds_sparse(array: Any) -> bool:
    is_list = isinstance(array, list | tuple) or (getattr(array, "dtype", None) == "O" and array.ndim == 1)
    return is_list and any(map(is_sparse, array))


def _dense(array: Any, name: str) -> Any:
    try:
        return as_array(array.toarray() if is_sparse(array) else array)
    except Error:
        raise
    except ValueError as error:
        raise Error(f"the rows of {name} differ in length: give each the same number of entries") from error


def _rewards(rewards: Any, action_axis: int, size: int, count: int) -> tuple[list[Any], Any]:
    """For each action its amounts, by state or by move. Also whether each state allows each action."""
    import numpy

    if not _holds_sparse(rewards) and (table := _dense(rewards, "R")).ndim != 3:
        if table.shape != (size, count):
            raise Error(f"R has the shape {table.shape}: give it {size} rows of {count} actions, or the shape of P")
        return list(table.T), table != -numpy.inf
    matrices = [own.tocsr() if is_sparse(own) else own for own in _by_action(rewards, action_axis, "R")]
    if (len(matrices), matrices[0].shape[0]) != (count, size):
        raise Error(f"R and P differ in shape: give R that of P, or {size} rows of {count} actions")
    forbidding = [numpy.asarray((own == -numpy.inf).sum(axis=1)).ravel() for own in matrices]
    return matrices, numpy.array(forbidding).T == 0


def _entries(matrix: Any, is_allowed: Any) -> tuple[Any, Any, Any]:
    """The rows, columns and weights of the allowed rows. One of zeros gets a 0, so that it is refused by name."""
    import numpy

    if is_sparse(matrix):
        entries = _sources.summed_entries(matrix)
        rows, columns, weights = entries.row, entries.col, entries.data
    else:
        rows, columns = matrix.nonzero()
        weights = matrix[rows, columns]
    empty = numpy.flatnonzero(numpy.bincount(rows, minlength=len(is_allowed)) == 0)
    rows, columns = numpy.append(rows, empty), numpy.append(columns, empty)
    kept = is_allowed[rows]
    return rows[kept], columns[kept], numpy.append(weights, numpy.zeros(len(empty), weights.dtype))[kept]
