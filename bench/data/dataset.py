"""A source with the settings that every dataset takes."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from bench.config import Config, instantiate
from bench.data.conversation import Conversation, Source
from bench.errors import UserError


@dataclass
class Census:
    """What one pass over the data found."""

    conversations: int = 0
    messages: int = 0
    probes: int = 0
    sha256: str = ""
    flaws: Counter[str] = field(default_factory=Counter)


class Dataset:
    """Iterating streams the same conversations every time."""

    def __init__(self, name: str, config: Config) -> None:
        self.name, self.settings = name, config.dataset
        self._seed, self._system_prompt = config.seed, config.system_prompt
        self._source: Source = instantiate(config.dataset.model_extra or {}, "dataset")
        self.census = Census()

    def __iter__(self) -> Iterator[Conversation]:
        kinds, seen_kinds, ids = self.settings.kinds, set[str](), Counter[str]()
        for conversation in self._source.conversations(self._seed, self.settings.limit, kinds):
            seen_kinds.update(probe.kind for probe in conversation.probes)
            probes = [probe for probe in conversation.probes if kinds is None or probe.kind in kinds]
            cap = self.settings.max_probes
            if cap and cap < len(probes):
                chosen = Random(f"probes {self._seed} {conversation.id}").sample(range(len(probes)), cap)
                probes = [probes[i] for i in sorted(chosen)]
            system = conversation.system if self._system_prompt is None else self._system_prompt
            # The id is the sampling unit, so two conversations can't share one.
            ids[conversation.id] += 1
            name = (
                conversation.id if ids[conversation.id] == 1 else f"{conversation.id} #{ids[conversation.id]}"
            )
            yield replace(conversation, id=name, probes=tuple(probes), system=system)
        if kinds and seen_kinds and (unknown := set(kinds) - seen_kinds) == set(kinds):
            raise UserError(
                f"dataset.kinds: no question is of kind {min(unknown)}; there are {sorted(seen_kinds)}"
            )

    def survey(self) -> Iterator[Conversation]:
        """One pass that also takes the census, so that a broken file is refused before any weights load."""
        census, digest = Census(), hashlib.sha256()
        for conversation in self:
            census.conversations += 1
            census.messages += len(conversation.messages)
            census.probes += len(conversation.probes)
            census.flaws.update(conversation.flaws)
            digest.update(conversation.fingerprint())
            yield conversation
        if not census.probes:
            raise UserError(f"dataset={self.name} has no questions to ask")
        self.census = replace(census, sha256=digest.hexdigest())
