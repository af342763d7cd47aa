"""Generated conversations: model-written filler with facts planted at known depths."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random
from string import Template
from typing import Literal

from bench.data.conversation import Conversation, rough_tokens
from bench.data.planted.facts import TOOL, exchange
from bench.data.planted.planting import Planting, entries_of
from bench.data.planted.values import Values, bank
from strategies import Messages

FILLER = {"prose": ("home", "leisure", "work"), "code": ("code",), "emoji": ("emoji",), "cjk": ("cjk",)}
LONGEST_EXCHANGE = 0.15  # of a conversation, so that one reply can't swallow several facts' depths
LONG_RESULT = 0.05  # of a conversation: the tool result in which a fact is buried
LONGEST_RESULT = 1000  # tokens
MOST_TOKENS = 2_000_000  # beyond this, filler would use up the invented values

_PARAMETERS = {"type": "object", "properties": {"query": {"type": "string", "description": "Keywords"}}}
_FUNCTION = {"name": TOOL, "description": "Search records.", "parameters": _PARAMETERS}
TOOLS = json.dumps([{"type": "function", "function": _FUNCTION}])


@dataclass(frozen=True)
class Planted(Planting):
    tokens: int = 4000
    filler: Literal["prose", "code", "emoji", "cjk"] = "prose"
    endless = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 100 * self.facts <= self.tokens <= MOST_TOKENS:
            raise ValueError(
                f"tokens must be from 100 for each of the {self.facts} facts to {MOST_TOKENS:,}, not {self.tokens}"
            )

    @property
    def known_kinds(self) -> set[str]:
        """A small sample may lack some of these."""
        return {*entries_of(self.edition), "unanswerable"}

    def conversations(self, seed: int) -> Iterator[Conversation]:
        for number in count():
            random = Random(f"planted {seed} {number}")
            values = Values(random, avoid=_bank_text(self.filler, self.edition))
            result_tokens = min(int(LONG_RESULT * self.tokens), LONGEST_RESULT)
            plan = self.draw(random, values, tools=True, result_tokens=result_tokens)
            messages, probes = plan.plant(self._filler(self.tokens - plan.tokens, random, values))
            yield Conversation(f"planted-{seed}-{number}", messages, probes, tools=TOOLS)

    def _filler(self, tokens: int, random: Random, values: Values) -> list[Messages]:
        """Whole threads, none repeated until the bank is spent."""
        threads = [thread for name in FILLER[self.filler] for thread in bank(f"filler_{name}")]
        blocks: list[Messages] = []
        while True:
            for thread in random.sample(threads, len(threads)):
                exchanges = _filled(thread, values)
                if max(map(rough_tokens, exchanges)) > max(LONGEST_EXCHANGE * self.tokens, 100):
                    continue
                for block in exchanges:
                    blocks.append(block)
                    tokens -= rough_tokens(block)
                    if tokens <= 0:
                        return blocks


def _filled(thread: list[dict[str, str]], values: Values) -> list[Messages]:
    """Filler draws its names and numbers as facts do, so that nothing marks a fact out."""
    slots: dict[str, str] = {}

    def fill(text: str) -> str:
        template = Template(text)
        for slot in template.get_identifiers():
            if slot not in slots:
                slots[slot] = values.draw(slot if slot in ("code", "number") else "name")
        return template.substitute(slots)

    keys = ("user", "assistant", "tool_query", "tool_result")
    return [exchange(*(fill(fields.get(key, "")) for key in keys)) for fields in thread]


@cache
def _bank_text(filler: str, edition: int) -> str:
    return repr([entries_of(edition), *(bank(f"filler_{name}") for name in FILLER[filler])])
