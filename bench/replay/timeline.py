"""Where things are in a conversation, worked out once for all its cells."""

import hashlib
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from bench.data.conversation import Conversation, Probe, starts_turn
from bench.models.model import Counter
from bench.replay.assembly import assembler_for
from strategies import Message, Messages
from strategies.toolkit.embedding import embed

Vectors = dict[tuple[str, bytes], bytes]  # by the embedding model's name and the text's hash


class Timeline:
    def __init__(self, conversation: Conversation, tokenizer: Counter, vectors: Vectors | None = None) -> None:
        self.vectors, self.assembler = vectors or {}, assembler_for(conversation, tokenizer)
        self._conversation, self._tokenizer, messages = conversation, tokenizer, conversation.messages
        # Each of these is the total before a position.
        self.tokens = [0, *accumulate(map(tokenizer.message_size, messages))]
        self.turns = [0, *accumulate(starts_turn(messages, i) for i in range(len(messages)))]
        self._chars = [0, *accumulate(len(message.text) for message in messages)]
        self._sizes: dict[int, int] = {}
        self.probes_after: dict[int, list[tuple[int, Probe]]] = defaultdict(list)
        for number, probe in enumerate(conversation.probes):
            self.probes_after[probe.after].append((number, probe))

    def embed(self, model: str, text: str) -> bytes:
        key = model, hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]
        if key not in self.vectors:
            self.vectors[key] = embed(model, text)
        return self.vectors[key]

    def reply_size(self, position: int) -> int:
        return self.tokens[position + 1] - self.tokens[position]

    @cached_property
    def whole_tokens(self) -> int:
        """The window that holds the last turn and its reply, with nothing left out."""
        last_turn = bisect_left(self.turns, self.turns[-1]) - 1
        return self._size(self._conversation.messages[:last_turn]) + self.reply_size(last_turn)

    def before_question(self, after: int) -> int:
        """The size of the whole history up to this position, with an empty question."""
        if after not in self._sizes:
            self._sizes[after] = self._size((*self._conversation.messages[: after + 1], Message("user", "")))
        return self._sizes[after]

    def depth(self, probe: Probe) -> float | None:
        """In characters, so that the same facts are early under every tokenizer."""
        return None if probe.source is None else self._chars[probe.source] / max(self._chars[-1], 1)

    def _size(self, history: Messages) -> int:
        context = (Message("system", self._conversation.system), *history)
        outline = self.assembler and self.assembler.outline(context)
        return outline.size if outline else self._tokenizer.count(context, self._conversation.tools)
