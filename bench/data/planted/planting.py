"""Chooses facts, plants them between the exchanges of any conversation, and asks for them at checkpoints."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from random import Random
from typing import Literal

from bench.data.conversation import Probe, numbered, rough_tokens
from bench.data.planted.facts import TASKS, WITH_TOOLS, Entry, Fact, make_fact
from bench.data.planted.values import Values, bank
from strategies import Messages

# Kinds whose questions stand alone and have one answer, so that they can be asked of a fact that was never told.
UNANSWERABLE_FROM = ("name", "number", "preference", "decision", "update", "assistant", "distractor", "plain")
# Edition 1 is the data of releases before 0.3.0. Editing the entries of these kinds, or the filler, would change it.
FIRST_KINDS = ("name", "number", "preference", "decision", "update", "assistant", "tool", "distractor")

Dealt = list[tuple[str, Entry]]


@dataclass(frozen=True)
class Planting:
    facts: int = 12
    checkpoints: tuple[float, ...] = (0.2, 0.6, 1.0)
    unanswerable: int = 1  # at each checkpoint
    kinds: tuple[str, ...] = ()  # dataset.kinds
    edition: Literal[1, 2] = 2

    def __post_init__(self) -> None:
        most = sum(map(len, entries_of(self.edition).values())) - self.unanswerable
        if self.edition == 1:
            most -= len(bank("facts")["tool"])
        if not 1 <= self.facts <= most:
            raise ValueError(f"facts must be from 1 to {most}")
        if not 0 <= self.unanswerable <= len(_questions()):
            raise ValueError(f"unanswerable must be from 0 to {len(_questions())}")
        if not self.checkpoints or not all(0 < share <= 1 for share in self.checkpoints):
            raise ValueError("checkpoints are shares of the conversation, above 0 and up to 1")

    def draw(self, random: Random, values: Values, tools: bool, result_tokens: int = 0) -> Plan:
        """Deals the kinds in turn, so that each conversation has an even mix, then shuffles their order."""
        chosen, spare = self._first_edition(random, tools) if self.edition == 1 else self._choose(random, values, tools)
        # A twin has to come before its fact, and nothing comes before the first turn.
        if first := next((i for i, (_, entry) in enumerate(chosen) if "twin" not in entry), 0):
            chosen.insert(0, chosen.pop(first))
        facts = [make_fact(kind, entry, random, values, result_tokens) for kind, entry in chosen]
        return Plan(self, facts, [entry["ask"] for _, entry in spare], random, values)

    def _choose(self, random: Random, values: Values, tools: bool) -> tuple[Dealt, Dealt]:
        """The facts to tell, and those that may be asked as unanswerable."""
        kinds, questions = self._kinds(tools), _questions()
        random.shuffle(questions)
        questions.sort(key=lambda question: question[0] in kinds)
        withheld = [entry for _, entry in questions[: self.unanswerable]]
        chosen = _deal(kinds, random, lambda entry: entry not in withheld and values.can_draw(entry["value"]))
        chosen = chosen[: self.facts]
        random.shuffle(chosen)
        return chosen, [question for question in questions if question not in chosen]

    def _first_edition(self, random: Random, tools: bool) -> tuple[Dealt, Dealt]:
        dealt = _deal([kind for kind in FIRST_KINDS if tools or kind not in WITH_TOOLS], random, lambda entry: True)
        return random.sample(dealt[: self.facts], self.facts), dealt[self.facts :]

    def _kinds(self, tools: bool) -> list[str]:
        """A user's log lacks our tool. It gets tasks only on request, since its system prompt may forbid them."""
        possible = [kind for kind in bank("facts") if tools or kind not in WITH_TOOLS]
        named = [kind for kind in possible if kind in self.kinds]
        return named or [kind for kind in possible if tools or kind not in TASKS]


def entries_of(edition: int) -> dict[str, list[Entry]]:
    return {kind: entries for kind, entries in bank("facts").items() if edition > 1 or kind in FIRST_KINDS}


def _deal(kinds: Sequence[str], random: Random, usable: Callable[[Entry], bool]) -> Dealt:
    shuffled = {kind: random.sample(bank("facts")[kind], len(bank("facts")[kind])) for kind in kinds}
    piles = [[(kind, entry) for entry in entries if usable(entry)] for kind, entries in shuffled.items()]
    random.shuffle(piles)
    return [pile[i] for i in range(max(map(len, piles))) for pile in piles if i < len(pile)]


def _questions() -> Dealt:
    return [(kind, entry) for kind in UNANSWERABLE_FROM for entry in bank("facts")[kind]]


@dataclass(frozen=True)
class Plan:
    """The facts of one conversation, in order, and the questions that it never answers."""

    planting: Planting
    facts: list[Fact]
    unasked: list[str]
    random: Random = field(repr=False)
    values: Values = field(repr=False)

    @property
    def tokens(self) -> int:
        return sum(rough_tokens(fact.twin + fact.told) for fact in self.facts)

    def plant(self, blocks: Sequence[Messages]) -> tuple[Messages, tuple[Probe, ...]]:
        """Spreads the facts evenly between `blocks`, from before the first to after the last."""
        starts = [0, *accumulate(map(rough_tokens, blocks))]
        rows: list[tuple[float, Messages, Fact | None]] = [(i, block, None) for i, block in enumerate(blocks)]
        for number, fact in enumerate(self.facts):
            gap = _nearest(starts, starts[-1] * number / max(len(self.facts) - 1, 1))
            if fact.twin:
                rows.append((self.random.randint(0, gap) - 0.5, fact.twin, None))
            rows.append((gap - 0.5, fact.told, fact))
        rows.sort(key=lambda row: row[0])

        ends = list(accumulate(len(block) for _, block, _ in rows))
        lengths = list(accumulate(rough_tokens(block) for _, block, _ in rows))
        messages = numbered(message for _, block, _ in rows for message in block)
        planted = [
            fact.probe(messages, end - 1, self.values) for (_, _, fact), end in zip(rows, ends, strict=True) if fact
        ]
        probes = []
        for after in sorted({ends[_nearest(lengths, lengths[-1] * at)] - 1 for at in self.planting.checkpoints}):
            probes += [replace(probe, after=after) for probe in planted if probe.after <= after]
            for question in self.random.sample(self.unasked, self.planting.unanswerable):
                probes.append(Probe(question, (), (), after, "unanswerable"))
        return messages, tuple(probes)


def _nearest(ascending: Sequence[int], target: float) -> int:
    above = min(bisect_left(ascending, target), len(ascending) - 1)
    return above - 1 if above and target - ascending[above - 1] < ascending[above] - target else above
