"""A cell: one resolved configuration. It is a plain value, identified by its content."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bench.plan.settings import Config


@dataclass(frozen=True, eq=False)
class Cell:
    config: Config
    strategy: str  # these two are the names of their YAML files, or the class's name for a strategy without one
    dataset: str
    overrides: tuple[str, ...] = ()  # how it was asked for, which is no part of what it is
    from_preset: bool = False  # the user didn't name its strategy, so it is left out if it can't run
    instance: Any = None  # a strategy object that was given from Python, and that its settings couldn't build again

    @cached_property
    def id(self) -> str:
        """Where a run goes, its workers and how much it may spend don't change what is measured."""
        content = [self.strategy, self.dataset, self.config.model_dump(exclude={"out", "max_spend", "workers"})]
        return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:16]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cell) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)


def grouped[Item](items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
