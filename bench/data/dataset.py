"""A source with the settings that every dataset takes, read once and then streamed from a temporary file."""

import hashlib
import heapq
import pickle
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random

from bench.data.conversation import Conversation, Probe, Source
from bench.data.planted.planting import Planting
from bench.errors import UserError
from bench.plan.settings import Config, instantiate


@dataclass
class Census:
    conversations: int = 0
    messages: int = 0
    probes: int = 0
    sha256: str = ""
    flaws: Counter[str] = field(default_factory=Counter)


def data_key(config: Config) -> str:
    """Cells with the same key share one Dataset."""
    return repr((config.dataset, config.seed, config.system_prompt))


class Dataset:
    """Reads the whole source when made, so that a broken file is refused before any weights load."""

    def __init__(self, name: str, config: Config) -> None:
        self.name, self._settings, self._config = name, config.dataset, config
        self.source = config.dataset.model_extra  # its reader's settings, which a sample's size is not among
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        # The sample is the conversations with the highest random keys, so a larger limit only adds to it.
        random, chosen = Random(f"sample {config.seed}"), list[tuple[float, int, Census]]()
        for conversation in self._prepared(instantiate(config.dataset.model_extra or {}, "dataset")):
            key, full = random.random(), len(chosen) == config.dataset.limit
            if not full or key > chosen[0][0]:
                entry = (key, self._spool.tell(), _census(conversation))
                (heapq.heapreplace if full else heapq.heappush)(chosen, entry)
                pickle.dump(conversation, self._spool)
        chosen.sort(key=lambda entry: entry[1])
        self._offsets = [offset for _, offset, _ in chosen]
        self.census = _total([census for _, _, census in chosen])

    def __getitem__(self, number: int) -> Conversation:
        self._spool.seek(self._offsets[number])
        conversation: Conversation = pickle.load(self._spool)
        return conversation

    def __iter__(self) -> Iterator[Conversation]:
        return map(self.__getitem__, range(len(self._offsets)))

    def census_of(self, numbers: Iterable[int]) -> Census:
        return _total([_census(self[number]) for number in numbers])

    def _prepared(self, source: Source) -> Iterator[Conversation]:
        settings, kinds, names = self._settings, set[str](getattr(source, "known_kinds", ())), Counter[str]()
        if settings.kinds and isinstance(source, Planting):
            source = replace(source, kinds=tuple(settings.kinds))
        conversations = source.conversations(self._config.seed)
        if getattr(source, "endless", False):
            if settings.limit is None:
                raise UserError(f"{self.name} conversations never run out: set dataset.limit to a number")
            conversations = islice(conversations, settings.limit)
        keeps_unprobed = getattr(source, "keeps_unprobed", False) and settings.kinds is None
        for conversation in conversations:
            kinds.update(probe.kind for probe in conversation.probes)
            probes, name = self._asked(conversation), _unused_name(conversation.id, names)
            system = conversation.system if self._config.system_prompt is None else self._config.system_prompt
            if probes or keeps_unprobed:
                yield replace(conversation, id=name, probes=probes, system=system)
        if not (kinds or (names and keeps_unprobed)):
            raise UserError(f"{getattr(source, 'path', None) or self.name} holds no conversations with probes")
        if unknown := set(settings.kinds or ()) - kinds:
            raise UserError(
                f"dataset.kinds: no question is of kind {min(unknown)}; there are {', '.join(sorted(kinds))}"
            )

    def _asked(self, conversation: Conversation) -> tuple[Probe, ...]:
        kinds, most = self._settings.kinds, self._settings.max_probes
        probes = tuple(probe for probe in conversation.probes if kinds is None or probe.kind in kinds)
        if not most or most >= len(probes):
            return probes
        random = Random(f"probes {self._config.seed} {conversation.id}")
        return tuple(probes[i] for i in sorted(random.sample(range(len(probes)), most)))


def _unused_name(given: str, uses: Counter[str]) -> str:
    """The id is the sampling unit, so two conversations can't share one."""
    name = given
    while uses[name]:
        uses[given] += 1
        name = f"{given} ({uses[given]})"
    uses[name] += 1
    return name


def _census(conversation: Conversation) -> Census:
    flaws = Counter(conversation.flaws)
    return Census(1, len(conversation.messages), len(conversation.probes), conversation.fingerprint(), flaws)


def _total(parts: list[Census]) -> Census:
    digest = hashlib.sha256("".join(part.sha256 for part in parts).encode()).hexdigest()
    flaws = sum((part.flaws for part in parts), Counter[str]())
    return Census(len(parts), sum(p.messages for p in parts), sum(p.probes for p in parts), digest, flaws)
