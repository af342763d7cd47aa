from collections.abc import Sequence
from dataclasses import dataclass

from strategies.plain import ChatMessage, TokenCounter, system_message
from strategies.trimming import Tails, pick

CHARS_PER_TOKEN = 4  # only a first guess: the exact count decides


@dataclass(frozen=True)
class SlidingWindow:
    """Drops the oldest messages until the rest fit, as react-native-executorch's strategy does."""

    buffer_tokens: int
    allow_orphaned_assistant_messages: bool = False
    accepts_sequence = True

    def __post_init__(self) -> None:
        if self.buffer_tokens < 0:
            raise ValueError(f"buffer_tokens must not be negative, not {self.buffer_tokens}")

    def build_context(
        self, system_prompt: str, history: Sequence[ChatMessage], max_context_length: int, get_token_count: TokenCounter
    ) -> list[ChatMessage]:
        system, budget = system_message(system_prompt), max_context_length - self.buffer_tokens
        tails = Tails(len(history), lambda i: history[i]["role"], self.allow_orphaned_assistant_messages)
        kept = tails.longest(
            lambda positions: get_token_count([system, *pick(history, positions)]) <= budget,
            guess=_messages_within(history, budget * CHARS_PER_TOKEN - len(system_prompt)),
        )
        return [system, *pick(history, kept)]


def _messages_within(history: Sequence[ChatMessage], chars: int) -> int:
    for count, message in enumerate(reversed(history)):
        chars -= len(message.get("content") or "") + CHARS_PER_TOKEN
        if chars < 0:
            return count
    return len(history)
