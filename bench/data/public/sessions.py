"""What the public datasets share: dated sessions, and evidence that names messages by id."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from bench.data.conversation import Conversation, Fields, Probe
from strategies import Message
from strategies.core.messages import Role


class Turn(Fields):
    role: Literal["user", "assistant"]
    content: str


@dataclass
class Sessions:
    """Builds a conversation. The ids stay here, out of every strategy's reach."""

    messages: list[Message] = field(default_factory=list)
    flaws: list[str] = field(default_factory=list)
    _dates: list[tuple[int, str]] = field(default_factory=list)
    _positions: dict[Hashable, int] = field(default_factory=dict)

    @property
    def end(self) -> int:
        return len(self.messages) - 1

    def add(self, role: Role, text: str, source_id: Hashable, date: str | None = None) -> None:
        if date:
            self._dates.append((len(self.messages), f"[{date}]"))
            text = f"[{date}]\n{text}"
        self._positions[source_id] = len(self.messages)
        self.messages.append(Message(role, text, position=len(self.messages)))

    def evidence(self, source_ids: Iterable[Hashable], answerable: bool) -> tuple[int, ...]:
        found = [self._positions.get(source_id) for source_id in source_ids]
        self.flaws += ["evidence that names no turn"] * found.count(None)
        positions = sorted({position for position in found if position is not None})
        if answerable and not positions:
            self.flaws.append("answerable questions without evidence, which have no retention or age")
        return tuple(positions) if answerable else ()

    def conversation(self, name: str, probes: Iterable[Probe]) -> Conversation:
        if not self.messages:
            raise ValueError("the conversation has no messages")
        asked = tuple(probes)  # finding their evidence adds to the flaws
        return Conversation(name, tuple(self.messages), asked, flaws=tuple(self.flaws), dates=tuple(self._dates))
