"""A recorded turn as its own probe: did its context hold the values that it took from earlier messages?"""

from bench.data.conversation import Conversation, Probe, with_tool_traffic
from bench.models.model import Counter
from bench.plan.settings import DatasetConfig
from bench.replay.provenance import Trace, Trail, trace
from bench.scoring.calls import command_in
from bench.scoring.turns import makes_call
from strategies import Messages

NEXT_CALL, NEXT_REPLY = "next call", "next reply"


class NextTurn:
    def request(self, probe: Probe) -> None:
        return None

    def answered(self, conversation: Conversation, probe: Probe) -> Messages:
        return answered_by(conversation.messages, probe.after)

    def instructed(self, probe: Probe, settings: DatasetConfig, context: Messages) -> Messages:
        return context

    def answer_limit(self, probe: Probe, settings: DatasetConfig, counter: Counter) -> int:
        """Another model may be wordier than the one that was recorded."""
        return 2 * counter.count_text(probe.answers[0]) + settings.answer_tokens

    def shortest_answer(self, probe: Probe, counter: Counter) -> int:
        return 1  # whether the recorded reply would fit is counted with the turn

    def tokens_beyond_history(self, probe: Probe, settings: DatasetConfig, counter: Counter) -> int:
        return self.answer_limit(probe, settings, counter)

    def evidence(self, conversation: Conversation, probe: Probe) -> list[str]:
        return list(probe.parts)

    def trace(self, conversation: Conversation, probe: Probe, context: Messages, trail: Trail) -> Trace:
        return trace(conversation, probe, context, trail)

    def repeats(self, conversation: Conversation, probe: Probe, response: str) -> bool:
        """Not where the recorded turn made the same call again, as when it runs the tests once more."""
        earlier, recorded = conversation.messages[: probe.after + 1], conversation.messages[probe.after + 1]
        if probe.scorer == "same_command":
            commands = {command_in(message.content) for message in earlier if message.role == "assistant"}
            return command_in(response) in commands - {"", command_in(recorded.content)}
        answered = {message.tool_call_id for message in earlier if message.role == "tool"}
        calls = {(call.name, call.arguments) for m in earlier for call in m.tool_calls if call.id in answered}
        return any(makes_call(response, *call) and not makes_call(recorded.text, *call) for call in calls)


def answered_by(messages: Messages, after: int) -> Messages:
    """What the turn after this position answers: the latest user message, and any call that just got its results."""
    start = with_tool_traffic(messages, after).start
    request = next((i for i in range(start, -1, -1) if messages[i].role == "user"), start)
    return (*([messages[request]] if request < start else []), *messages[start : after + 1])
