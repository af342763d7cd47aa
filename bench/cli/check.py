"""`ctxbench check`: what a file holds, and what is wrong with it, without any weights."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median_low

from bench.data.conversation import Conversation, Source
from bench.data.logs.chat import Chat
from bench.errors import UserError
from bench.models.model import describe_model
from bench.models.roles import Role, role_for
from bench.plan.cells import Cell
from bench.plan.settings import Config, instantiate
from bench.plan.setup import LEAST_ROOM
from bench.scoring.matching import states
from bench.scoring.words import words
from strategies import Message


@dataclass
class _Survey:
    """What the conversations that have been read hold."""

    config: Config
    answering: Role
    lengths: list[int] = field(default_factory=list)
    overhead: int = 0  # the most tokens that a system prompt and tools take
    totals: Counter[str] = field(default_factory=Counter)
    flaws: Counter[str] = field(default_factory=Counter)

    @property
    def budget(self) -> int:
        return max(self.answering.visible_window - self.config.buffer_tokens, 0)

    def add(self, conversation: Conversation) -> None:
        tokenizer, given, messages = self.answering.model.tokenizer, self.config.system_prompt, conversation.messages
        system = Message("system", conversation.system if given is None else given)
        overhead = tokenizer.count([system, Message("user", "")], conversation.tools)
        self.overhead = max(self.overhead, overhead)
        self.lengths.append(tokenizer.count([system, *messages], conversation.tools))
        self.totals.update(
            messages=len(messages),
            probes=len(conversation.probes),
            unlabelled=not conversation.probes,
            oversized=sum(tokenizer.message_size(message) + overhead > self.budget for message in messages),
        )
        self.flaws.update(conversation.flaws)

    def lines(self) -> Iterator[str]:
        lengths, totals, window = self.lengths, self.totals, self.config.window
        yield f"{len(lengths):,} conversations, {totals['messages']:,} messages, {totals['probes']:,} probes"
        spread = f"shortest {min(lengths):,}, median {median_low(lengths):,}, longest {max(lengths):,}"
        yield f"Tokens ({self.config.model}): {spread}"
        yield f"Longer than the {window:,}-token window: {sum(n > window for n in lengths):,} conversations"
        left = max(self.budget - self.overhead, 0)
        yield (
            f"The system prompt and tools take up to {self.overhead:,} of the {self.budget:,}-token budget, "
            f"leaving {left:,}"
        )
        if left < LEAST_ROOM:
            yield "A run would be refused at this window: pass a larger window=, here and to run"
        elif totals["oversized"]:
            yield f"Messages too long for the budget on their own: {totals['oversized']:,}"
        if totals["unlabelled"]:
            yield f"Without probes: {totals['unlabelled']:,} conversations, which a run probes by their own turns"
        for flaw, count in self.flaws.items():
            yield f"Flaw: {flaw}: {count:,}"


def check(cell: Cell, path: str) -> int:
    """Prints the findings, and returns the number of problems that would stop a run."""
    config = cell.config
    source: Source = instantiate({**(config.dataset.model_extra or {}), "path": path}, "dataset")
    model = describe_model(config.model, config.revision, config.template)
    survey = _Survey(config, role_for(config.answering, replace(model, limit=None)))  # any window may be tried
    problems, read = 0, Counter[str]()

    def complain(problem: str) -> None:
        nonlocal problems
        problems += 1
        print("Problem:", *problem.split())

    try:
        found = (
            source.read(complain, read) if isinstance(source, Chat) else ((path, c) for c in source.conversations(0))
        )
        for where, conversation in found:
            survey.add(conversation)
            for doubt in _doubts(conversation):
                print(f"Doubt: {where}: conversation {conversation.id}:", *doubt.split())
    except UserError as error:
        complain(str(error))
    for what, count in (+read).items():
        print(f"Read: {count:,} {what}")
    if not survey.lengths:
        print("No conversations could be read.")
        return max(problems, 1)
    print(*survey.lines(), f"Problems: {problems:,}", sep="\n")
    return problems


def _doubts(conversation: Conversation) -> Iterator[str]:
    """Probes that can be asked, but may not measure what they were meant to."""
    texts = [message.text for message in conversation.messages]
    vocabularies = [set(words(text)) for text in texts] if conversation.probes else []
    for probe in conversation.probes:
        if not probe.answers:
            continue
        needed = [(answer, set(words(answer)), "".join(words(answer))) for answer in probe.answers]
        holding = [
            i
            for i, has in enumerate(vocabularies[: probe.after + 1])
            if any((each <= has or joined in has) and states(texts[i], answer) for answer, each, joined in needed)
        ]
        name = f"the answer to {probe.question[:80]!r}"
        if not probe.evidence:
            yield f"{name} has no evidence, so its retention and age are unknown"
        elif not set(holding) & set(probe.evidence):
            yield f"{name} is missing from its evidence"
        if probe.evidence and (elsewhere := [i for i in holding if i not in probe.evidence]):
            yield f"{name} appears again outside its evidence: {texts[elsewhere[0]][:80]!r}"
        if any(states(conversation.system, answer) for answer in probe.answers):
            yield f"{name} appears in the system prompt"
