"""A formula at the values in some arrays."""

from typing import Any

from absorb._native import Error, Formula


def on_arrays(formula: Formula, values: dict[str, Any]) -> Any:
    """The arrays are broadcast against each other, as numpy's own functions have them."""
    import numpy

    try:
        arrays = numpy.broadcast_arrays(*map(numpy.asarray, values.values()))
    except ValueError as error:
        raise Error(f"the arrays do not fit together ({error}): give them one shape") from error
    columns = {name: array.ravel() for name, array in zip(values, arrays, strict=True)}
    return numpy.frombuffer(formula._at_each(columns) if arrays[0].size else b"").reshape(arrays[0].shape)
