"""What all the parts of one answer share."""

import json
from collections.abc import Hashable
from types import SimpleNamespace
from typing import Any

from absorb._native import Entries, Records
from absorb._states import States


class Context:
    """The `horizons` are the user's own, by the names that tables show. The `states` of an answer that was
    pickled are just those that it speaks of, by position, and it brings its `facts`."""

    __slots__ = ("_domains", "_facts", "_records", "_states", "horizons")

    def __init__(
        self,
        records: Records,
        states: States | dict[int, Hashable],
        horizons: dict[str, Any],
        facts: dict[str, Any] | None = None,
    ) -> None:
        self._records, self._states, self.horizons, self._facts = records, states, horizons, facts
        self._domains: dict[str, set[Hashable]] = {}

    @property
    def states(self) -> Any:
        return self._states if isinstance(self._states, dict) else self._states.values

    @property
    def terms(self) -> tuple[Any, dict[str, Any]]:
        return self.states, self.horizons

    @property
    def facts(self) -> dict[str, Any]:
        """What JSON says before the records, in the user's own states."""
        if self._facts is None:
            facts = json.loads(self._records.facts())
            lists = {key: list(map(self._own, items)) for key, items in facts.items() if isinstance(items, list)}
            self._facts = facts | lists
        return self._facts

    def domain(self, field: str, entries: Entries) -> set[Hashable]:
        """The keys of a field that leaves its zeros out, with those."""
        if field not in self._domains:
            self._domains[field] = set(entries.grid().columns(self.terms)[-1])
        return self._domains[field]

    def _own(self, item: str | dict[str, Any]) -> Any:
        assert isinstance(self._states, States)
        own = self._states.named
        if isinstance(item, str):
            return own(item)
        item["states"] = [own(name) for name in item["states"]]
        if "name" in item:
            item["name"] = own(item["name"])
        return SimpleNamespace(**item)
