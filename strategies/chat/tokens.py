"""Exact token counts without tokenizing the same message twice.

A tokenizer splits its input at control tokens before anything else, so the stretches between them
can be tokenized apart and remembered. A prompt is then a row of stretches, most of them seen before.
"""

import re
from array import array
from collections import deque
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, Self

from strategies.chat.template import Chat, ChatTemplate, any_of
from strategies.core.messages import Message

type Tokens = array[int] | memoryview
# Long stretches have a smaller cache of their own, since a strategy may write a new one on every turn.
REMEMBERED_SHORT, REMEMBERED_LONG, LONG_CHARS = 32_768, 1024, 4000
# A retrieving strategy quotes the same messages in ever new combinations, so its transcripts are split between lines.
_BEFORE_A_SPEAKER, SHORTEST_TRANSCRIPT = re.compile(r"\n(?<=\S\n)(?=[A-Z][a-z]+: )"), 400
_EMPTY = Message("user", "")


@dataclass(frozen=True, slots=True)
class Prompt:
    stretches: list[str]
    tokens: list[Tokens]  # of each stretch
    size: int
    chat: Chat | None = None  # what it was rendered from

    @property
    def text(self) -> str:
        return "".join(self.stretches)

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(chain.from_iterable(self.tokens))


class ChatTokenizer:
    """Counts exactly: a model's tokenizer on its rendered chat template.

    A template that inserts the date gets today's, as it does on a server. `on` gives it another.
    """

    def __init__(self, tokenizer: Any, **template_options: Any) -> None:
        self.template_options = template_options
        self.template = ChatTemplate(tokenizer, template_options)
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        self._recent: deque[Prompt] = deque(maxlen=4)
        self._encode_short = lru_cache(REMEMBERED_SHORT)(self._encode_text)
        self._encode_long = lru_cache(REMEMBERED_LONG)(self._encode_text)
        sample = self.template.render(self.template.prepare([_EMPTY, Message("assistant", "a"), _EMPTY]))
        # A token with one of these flags matches or not by the text before it, so a prompt can't be split there.
        self._boundary = any_of(
            [
                token.content
                for token in tokenizer.added_tokens_decoder.values()
                if token.special
                and token.content in sample
                and not (token.lstrip or token.single_word or token.normalized)
            ]
        )
        self._splits_lines = all(map(self._splits_after, ["a", "a.", "7", "é)", "中。", "/"]))
        self._empty_message = self.count([_EMPTY])
        padding = self.count_text(self.template.least_reply)
        self._empty_reply = self.count([_EMPTY, Message("assistant", ""), _EMPTY]) - padding

    def on(self, day: date | None) -> Self:
        """The same counter, whose template is told that today is `day`. It is cheap: the two share their caches.

        `on(None)` follows the real date again. Use that to match a server that renders the template itself.
        """
        dated = copy(self)
        dated.template, dated._recent = self.template.on(day), deque(maxlen=self._recent.maxlen)
        dated._empty_message = dated.count([_EMPTY])
        dated._empty_reply += dated._empty_message - self._empty_message
        return dated

    def chat(self, messages: Sequence[Message], tools: str = "") -> Chat:
        return self.template.prepare(messages, tools)

    def prompt(self, messages: Sequence[Message], tools: str = "", *, lenient: bool = False) -> Prompt:
        chat = self.template.prepare(messages, tools, lenient=lenient)
        # A strategy's last few counts usually include the context that it returns.
        recent = () if self.template.follows_the_clock else tuple(self._recent)
        prompt = next((prompt for prompt in recent if prompt.chat == chat), None)
        if prompt is None:
            self._recent.appendleft(prompt := self.tokenize(self.template.render(chat), chat))
        return prompt

    def tokenize(self, text: str, chat: Chat | None = None) -> Prompt:
        cuts = [0, *[match.start() for match in self._boundary.finditer(text, 1)], len(text)]
        if self._splits_lines and len(text) > SHORTEST_TRANSCRIPT:
            cuts = sorted([*cuts, *(match.end() for match in _BEFORE_A_SPEAKER.finditer(text))])
        stretches = [text[start:end] for start, end in pairwise(cuts)]
        tokens: list[Tokens] = list(map(self._encode, stretches))
        return Prompt(stretches, tokens, sum(map(len, tokens)), chat)

    def continued(self, prompt: Prompt, output: str) -> Prompt:
        """The prompt with the model's output after it."""
        end = self.tokenize(prompt.stretches[-1] + self.template.escape_reply(output))
        size = prompt.size - len(prompt.tokens[-1]) + end.size
        return Prompt(prompt.stretches[:-1] + end.stretches, prompt.tokens[:-1] + end.tokens, size)

    def message_size(self, message: Message) -> int:
        """The tokens that a message's own text adds to a prompt; for a reply, with the one that ends it."""
        if message.role == "assistant":
            return self.count([_EMPTY, message, _EMPTY]) - self._empty_reply + 1
        return self.count([Message("user", message.content)]) - self._empty_message

    def count(self, messages: Sequence[Message], tools: str = "") -> int:
        return self.prompt(messages, tools, lenient=True).size

    def count_text(self, text: str) -> int:
        return len(self._encode(text))

    def _splits_after(self, end: str) -> bool:
        """Whether the tokenizer itself parts a line that ends so from the next, and encodes each as it would alone."""
        line, rest = f"x {end}\n", "User: a"
        words = self._backend.pre_tokenizer.pre_tokenize_str(line + rest) if self._backend.pre_tokenizer else []
        is_parted = any(start == len(line) for _, (start, _) in words)
        return is_parted and self._encode_text(line) + self._encode_text(rest) == self._encode_text(line + rest)

    def _encode(self, text: str) -> array[int]:
        return self._encode_short(text) if len(text) < LONG_CHARS else self._encode_long(text)

    def _encode_text(self, text: str) -> array[int]:
        return array("i", self._backend.encode_batch_fast([text], add_special_tokens=False)[0].ids)
