"""What one conversation said before each of its turns, and how it is written."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from string import punctuation

from bench.data.conversation import Conversation
from bench.probes.mentions import names
from bench.scoring.calls import command_in
from bench.scoring.values import holds, searchable
from bench.scoring.words import UNSPACED
from strategies import Message

MANY_CAPITALS = 0.2  # of distinct words: beyond it the language capitalises its nouns, so one capital marks no name
_WORD = re.compile(rf"[^\W{UNSPACED}]+")


class History:
    """The messages are indexed on first use, so that finding a value doesn't mean reading them all."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation, self.messages = conversation, conversation.messages

    def first_holder(self, value: str, before: int) -> Message | None:
        """The message that brought the value up, if one did before this position."""
        return next((self.messages[i] for i in self._holders(value, before)), None)

    def last_position(self, value: str, before: int) -> int:
        return next(self._holders(value, before, newest_first=True))

    @cached_property
    def names(self) -> set[str]:
        return {name for text in self._spoken() for name in names(text)}

    @cached_property
    def lower_case_words(self) -> set[str]:
        words = {word.strip(punctuation) for message in self.messages for word in message.text.split()}
        return set(filter(str.islower, words))

    @cached_property
    def capitalises_nouns(self) -> bool:
        capitalised = {word for name in self.names for word in name.split()}
        vocabulary = {word for text in self._spoken() for word in _WORD.findall(text.casefold())}
        return len(capitalised) > MANY_CAPITALS * len(vocabulary)

    @cached_property
    def commands_in_text(self) -> bool:
        """Whether the assistant makes no tool calls, and ends most of its replies on a command instead."""
        replies = [message for message in self.messages if message.role == "assistant"]
        if any(reply.tool_calls for reply in replies):
            return False
        return sum(_ends_on_command(reply.content) for reply in replies) > max(len(replies) / 2, 1)

    def _spoken(self) -> Iterator[str]:
        return (message.content for message in self.messages if message.role != "tool")

    def _holders(self, value: str, before: int, newest_first: bool = False) -> Iterator[int]:
        rarest = min((self._index.get(key, []) for key in _keys(value)), key=len, default=[])
        ordered = reversed(rarest) if newest_first else rarest
        return (i for i in ordered if i < before and holds(self.messages[i].text, value))

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, message in enumerate(self.messages):
            for key in _keys(message.text):
                positions[key].append(position)
        return positions


def _keys(text: str) -> set[str]:
    """Any text that holds a value has all of that value's keys."""
    text = searchable(text)
    return {*_WORD.findall(text), *re.findall(f"[{UNSPACED}]", text)}


def _ends_on_command(reply: str) -> bool:
    return reply.rstrip().endswith(("```", ">")) and bool(command_in(reply))
