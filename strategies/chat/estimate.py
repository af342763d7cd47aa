import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from strategies.chat.rendering import Chat, thought_in
from strategies.core.messages import Message, latest_request


@dataclass(frozen=True)
class Estimator:
    """What an application without the tokenizer can count: the text, but not the template."""

    chars_per_token: float = 4
    template_options: dict[str, Any] = field(default_factory=dict)

    def count(self, messages: Sequence[Message], tools: str = "") -> int:
        # Servers drop the reasoning of earlier turns, but read that of the current tool loop.
        reasoning = [thought_in(m.to_dict()) for m in messages[latest_request(messages) :] if m.extra]
        return math.ceil(sum(map(len, [tools, *reasoning, *(m.text for m in messages)])) / self.chars_per_token)

    def count_text(self, text: str) -> int:
        return math.ceil(len(text) / self.chars_per_token)

    def chat(self, messages: Sequence[Message], tools: str = "") -> Chat:
        said = [message.to_dict() for message in messages if message.content or message.role != "system"]
        return Chat(said, json.loads(tools) if tools else None)
