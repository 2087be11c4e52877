"""How a model was made, so that a study can make it again with other constants."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """The states of a model in the PRISM language depend on its constants, and a process keeps no parameters."""

    read: Callable[..., Any]
    arguments: tuple[Any, ...]
    options: Mapping[str, Any]
    changes: tuple[methodcaller, ...] = ()

    @classmethod
    def of(cls, read: Callable[..., Any], *arguments: Any, **options: Any) -> Recipe | None:
        """Only what was given some values can be given others, so no other source is kept."""
        return cls(read, arguments, options) if options.get("set") else None

    def then(self, change: methodcaller) -> Recipe:
        return replace(self, changes=(*self.changes, change))

    def at(self, values: Mapping[str, Any]) -> Any:
        model = self.read(*self.arguments, **{**self.options, "set": {**self.options["set"], **values}})
        for change in self.changes:
            model = change(model)
        return model
