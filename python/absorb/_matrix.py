"""A chain's own matrix."""

from fractions import Fraction
from typing import Any

from absorb._native import Error, Model

_MAX_STATES = 5000


def matrix(model: Model, exact: bool) -> Any:
    import numpy

    size, has_rates = len(model), model.has_rates()
    if size > _MAX_STATES:
        raise Error(f"the chain has {size} states, and the limit for a matrix is {_MAX_STATES}: use moves() for a row")
    exact = exact or None in model.parameters().values()
    if not (exact or has_rates):
        return numpy.frombuffer(model.float_matrix()).reshape(size, size)
    cells = numpy.full((size, size), Fraction(0) if exact else 0.0)
    for source in range(size):
        row = dict(model.matrix_row(source))
        if has_rates:
            row[source] = Fraction(0) - sum(rate for to, rate in row.items() if to != source)
        try:
            for to, entry in (row or {source: Fraction(1)}).items():
                cells[source, to] = entry
        except OverflowError as error:
            raise Error("a rate is too large for a float: pass exact=True") from error
    return cells
