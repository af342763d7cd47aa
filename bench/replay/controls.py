"""The controls: what the model can do with everything, with only the evidence, and with nothing.

They read evidence marks and ignore the window, so they stand outside the strategies' contract.
"""

from dataclasses import dataclass, replace

from bench.data.conversation import Conversation, Probe, with_tool_traffic
from bench.probes.kinds import kind_of
from strategies import Message, Messages


@dataclass(frozen=True)
class Full:
    def context(self, conversation: Conversation, probe: Probe) -> Messages:
        request = kind_of(probe).request(probe)
        return (*conversation.messages[: probe.after + 1], *([request] if request else []))


@dataclass(frozen=True)
class Blind:
    def context(self, conversation: Conversation, probe: Probe) -> Messages:
        return kind_of(probe).answered(conversation, probe)


@dataclass(frozen=True)
class Oracle:
    def context(self, conversation: Conversation, probe: Probe) -> Messages:
        """The evidence, dated, with a stand-in for each missing side of an exchange."""
        positions = {i for position in probe.evidence for i in with_tool_traffic(conversation.messages, position)}
        shown = {position: _dated(conversation, position) for position in positions}
        shown |= {message.position or 0: message for message in kind_of(probe).answered(conversation, probe)}
        context: list[Message] = []
        for _, message in sorted(shown.items()):
            last = context[-1].role if context else "assistant"
            if message.role == "assistant" == last:
                context.append(Message("user", "Go on."))
            elif message.role == "user" and last != "assistant":
                context.append(Message("assistant", "I see."))
            context.append(message)
        return tuple(context)


Control = Full | Blind | Oracle


def control_context(control: Control, conversation: Conversation, probe: Probe) -> Messages:
    return (Message("system", conversation.system), *control.context(conversation, probe))


def _dated(conversation: Conversation, position: int) -> Message:
    message, heading = conversation.messages[position], conversation.heading(position)
    return message if message.content.startswith(heading) else replace(message, content=f"{heading}\n{message.content}")
