"""The keywords that several methods take, which are the command line's options."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from absorb._pages import Path

Format = Literal["json", "literal", "table", "csv", "edges", "drn", "tra", "prism"]
Then = Literal["last", "repeat"] | None


class Objective(TypedDict, total=False):
    target: Any
    avoid: Any
    steps: bool
    reward: str | None
    payoff: str | None
    within: Any
    discount_rate: Any
    discount_factor: Any
    long_run: bool


class BestOptions(Objective, total=False):
    opponent: Any
    actions: bool
    initial: Any
    all: bool
    digits: int | None
    floats: bool


class RowOptions(TypedDict, total=False):
    as_is: bool
    transpose: bool
    normalize: bool
    remainder: Hashable
    literal: bool
    rates: bool
    set: Mapping[str, Any]
    parameter: str | Iterable[str]
    schedule: Any
    then: Then


class TableOptions(RowOptions, total=False):
    columns: Sequence[Any]
    weight: Any
    step_column: Any
    action: Any
    policy: Path
    drop: Any
    reward_column: Any
    row_names: bool
    where: Mapping[Any, Any]


class FileOptions(TableOptions, total=False):
    input_format: Format
    decimal_comma: bool
    header: bool
    sheet: str
    range: str
    key: str
    states: Path
    state_limit: int
