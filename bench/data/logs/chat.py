"""A user's own conversations. Those without questions are probed by their own turns, or get facts planted in them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

from pydantic import NonNegativeInt

from bench.data.conversation import Conversation, numbered, rough_tokens
from bench.data.files import SUFFIXES, Complain, files_in, located, read_records, refuse
from bench.data.hub import hub_records
from bench.data.logs.convert import to_conversation
from bench.data.logs.fields import Columns
from bench.data.logs.formats import Formats
from bench.data.logs.log import Log
from bench.data.logs.threads import Rows, whole_conversations
from bench.data.planted.planting import Planting
from bench.data.planted.values import Values
from bench.errors import UserError
from bench.probes.dependencies import with_turn_probes
from bench.probes.tool_result import derive_probes

NO_SCHEMAS = "tool calls without schemas, so real prompts were longer and a model isn't told of the tools"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True)
class Chat(Planting):
    path: str | None = None
    split: str = "train"
    subset: str | None = None
    revision: str | None = None
    columns: Columns = field(default_factory=Columns)
    rows: Rows = "auto"
    day_first: bool | None = None
    dates: bool | None = None
    names: bool = True
    tokens: NonNegativeInt = 0
    facts: int = 0
    derived: NonNegativeInt = 0
    keeps_unprobed = True  # a conversation in which no turn looks back still has a cost, and may overflow

    def __post_init__(self) -> None:
        if self.facts:
            super().__post_init__()

    def conversations(self, seed: int) -> Iterator[Conversation]:
        logged = (conversation for _, conversation in self.read(refuse))
        short: list[Conversation] = []
        length = 0
        for conversation in logged if self.facts else with_turn_probes(logged):
            if any(not probe.recorded for probe in conversation.probes):  # the user labelled it, so it stays as it is
                yield conversation
                continue
            short.append(conversation)
            length += rough_tokens(conversation.messages)
            if length >= self.tokens:
                yield self._probed(short, seed)
                short, length = [], 0
        if short:
            yield self._probed(short, seed)

    def read(self, complain: Complain, tally: Counter[str] | None = None) -> Iterator[tuple[str, Conversation]]:
        """The conversations as they were logged, each with its place in the file. `tally` counts what was read."""
        formats = Formats(self.columns, self.day_first, complain, Counter() if tally is None else tally)
        for number, log in enumerate(whole_conversations(self._logs(formats), self.rows, formats.tally), 1):
            log.id = log.id or f"#{number}"
            log.flaws += formats.skipped if number == 1 else []
            with located(log.where, complain):
                yield log.where, to_conversation(log, dates=self.dates, names=self.names)

    def _logs(self, formats: Formats) -> Iterator[Log]:
        if not self.path:
            raise UserError("dataset=chat needs dataset.path: a file, a folder, or the id of a Hub dataset")
        path = Path(self.path).expanduser()
        if path.is_dir():
            for file in files_in(path):
                yield from formats.read(read_records(file, formats.complain), file, in_folder=True)
        elif not path.exists() and _HUB_ID.fullmatch(self.path) and path.suffix.lower() not in (*SUFFIXES, ".gz"):
            yield from formats.read(hub_records(self.path, self.split, self.subset, self.revision), path)
        else:
            yield from formats.read(read_records(path, formats.complain), path)

    def _probed(self, parts: Sequence[Conversation], seed: int) -> Conversation:
        conversation, random = _joined(parts), Random(f"chat {seed} {parts[0].id}")
        if self.facts:
            conversation = self._planted(conversation, random)
        elif not conversation.tools and any(message.tool_calls for message in conversation.messages):
            conversation = replace(conversation, flaws=(*conversation.flaws, NO_SCHEMAS))
        return replace(conversation, probes=conversation.probes + derive_probes(conversation, self.derived, random))

    def _planted(self, conversation: Conversation, random: Random) -> Conversation:
        messages = conversation.messages
        values = Values(random, avoid="\n".join([conversation.system, *(message.text for message in messages)]))
        # A fact goes only where the user is about to speak, never into a tool loop.
        gaps = [i for i in range(1, len(messages)) if messages[i].role == "user" != messages[i - 1].role]
        blocks = [messages[start:end] for start, end in pairwise([0, *gaps, len(messages)])]
        planted, probes = self.draw(random, values, tools=False).plant(blocks)
        return replace(conversation, messages=planted, probes=probes, dates=())


def _joined(parts: Sequence[Conversation]) -> Conversation:
    first = parts[0]
    if len(parts) == 1:
        return first
    messages = numbered(message for part in parts for message in part.messages)
    starts = accumulate((len(part.messages) for part in parts), initial=0)
    probes = tuple(probe.moved(start) for part, start in zip(parts, starts, strict=False) for probe in part.probes)
    tools = {json.dumps(tool, ensure_ascii=False): None for part in parts for tool in json.loads(part.tools or "[]")}
    flaws = [flaw for part in parts for flaw in part.flaws]
    flaws += ["conversations joined under another's system prompt" for p in parts if p.system != first.system]
    name, schemas = f"{first.id} +{len(parts) - 1}", f"[{', '.join(tools)}]" if tools else ""
    return Conversation(name, messages, probes, first.system, schemas, tuple(flaws))
