"""inspect_ai's trim and summary compaction, under its own compaction handler."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inspect_ai import model as inspect
from inspect_ai.tool import ToolCall

from strategies.adapters.base import Adapter, GaveUpError, Summarizer, check_prompt, own_prompt, summary_message
from strategies.core.messages import Message, Messages, as_object
from strategies.core.protocol import Host, WindowOverflowError, check_shares
from strategies.toolkit.trimming import most_that_fit, without


@dataclass(frozen=True)
class InspectTrim(Adapter):
    """inspect_ai's CompactionTrim: at a threshold, drops the oldest messages but the first.

    Args:
        threshold: The share of the budget at which it trims.
        preserve: The share of the messages that it keeps.
    """

    threshold: float = 0.9
    preserve: float = 0.8
    needs_model, pins_first = False, True

    def __post_init__(self) -> None:
        check_shares(threshold=self.threshold, preserve=self.preserve)

    def trigger(self, host: Host) -> int:
        return int(self.threshold * host.budget)

    async def compact(self, history: Messages, host: Host) -> Messages:
        strategy = inspect.CompactionTrim(threshold=self.trigger(host), preserve=self.preserve)
        return await _compacted(strategy, history, Summarizer(host, 1))


@dataclass(frozen=True)
class InspectSummary(Adapter):
    """inspect_ai's CompactionSummary: at a threshold, the model summarizes the history but its first message.

    Args:
        threshold: The share of the budget at which it compacts.
        summary_share: The summary's length limit, as a share of the room.
        prompt: "library" for inspect_ai's own, "auto" for that where it fits the window, or the path of yours.
    """

    threshold: float = 0.9
    summary_share: float = 0.25
    prompt: str = "auto"
    needs_model, pins_first = True, True

    def __post_init__(self) -> None:
        check_shares(threshold=self.threshold, summary_share=self.summary_share)
        check_prompt(self.prompt)

    def trigger(self, host: Host) -> int:
        return int(self.threshold * host.budget)

    async def compact(self, history: Messages, host: Host) -> Messages:
        """The whole history and the prompt wouldn't fit one call, so it gets the oldest exchanges that do."""
        summarizer = Summarizer(host, max(int(self.summary_share * host.room), 1))
        own = own_prompt(self.prompt, inspect.CompactionSummary.DEFAULT_SUMMARY_PROMPT, summarizer.max_tokens, host)
        strategy = inspect.CompactionSummary(threshold=self.trigger(host), prompt=own)
        ends = [i for i in range(1, len(history)) if history[i].role != "tool" and history[i - 1].role != "user"]
        if not ends:
            return history
        request = Message("user", strategy.prompt)
        fitting = most_that_fit(len(ends), lambda n: summarizer.fits((host.system, *history[: ends[n - 1]], request)))
        end = ends[max(fitting, 1) - 1]
        return (*await _compacted(strategy, history[:end], summarizer), *history[end:])


async def _compacted(strategy: inspect.CompactionStrategy, history: Messages, summarizer: Summarizer) -> Messages:
    host = summarizer.host
    whole = (host.system, *history)
    handler = inspect.compaction(strategy, prefix=[], model=_Model(summarizer, whole))
    try:
        compacted, _ = await handler.compact_input(_theirs(whole), force=True)
    except WindowOverflowError as error:
        raise GaveUpError from error
    except RuntimeError as error:
        raise (GaveUpError() if "Compaction insufficient" in str(error) else error) from None
    summarizer.check()
    host.record("compaction")
    kept = _ours(compacted, whole)[1:]
    originals, behind = set(map(id, history)), without(history, kept)
    return tuple(m if id(m) in originals else summary_message(m.content, behind) for m in kept)


class _Model(inspect.Model):
    """Only what compaction uses. The real one would retry, log and limit connections, which is the host's job."""

    def __init__(self, summarizer: Summarizer, history: Messages) -> None:
        # Model.__init__ isn't called, since it changes the process: in a notebook, it patches asyncio.
        self._summarizer, self._history = summarizer, history
        self.api, self.config = _Api("model"), inspect.GenerateConfig(max_tokens=summarizer.max_tokens)
        inspect.set_model_info(str(self), inspect.ModelInfo(context_length=summarizer.host.call_limit))

    @property
    def role(self) -> None:
        return None

    def __str__(self) -> str:
        return f"ctxbench/window-{self._summarizer.host.call_limit}"

    async def count_tokens(self, input: Any, *arguments: Any, **options: Any) -> int:
        return self._summarizer.host.count(_ours(input, self._history))

    async def count_tool_tokens(self, *arguments: Any, **options: Any) -> int:
        return 0  # the host's count includes them

    async def generate(self, input: Any, *arguments: Any, **options: Any) -> inspect.ModelOutput:
        prompt = _ours(input, self._history)
        if not self._summarizer.fits(prompt):
            raise WindowOverflowError
        return inspect.ModelOutput.from_content(str(self), await self._summarizer.write(prompt))


class _Api(inspect.ModelAPI):
    async def generate(self, *arguments: Any, **options: Any) -> inspect.ModelOutput:
        raise NotImplementedError("_Model answers")


def _theirs(history: Messages) -> list[inspect.ChatMessage]:
    def converted(message: Message, number: str) -> inspect.ChatMessage:
        fields: dict[str, Any] = {"id": number, "content": message.content}
        if message.role == "system":
            return inspect.ChatMessageSystem(**fields)
        if message.role == "user":
            return inspect.ChatMessageUser(**fields, metadata={"summary": bool(message.notes)})
        if message.role == "tool":
            return inspect.ChatMessageTool(**fields, tool_call_id=message.tool_call_id)
        calls = [ToolCall(call.id, call.name, as_object(call.arguments)) for call in message.tool_calls]
        return inspect.ChatMessageAssistant(**fields, tool_calls=calls or None)

    return [converted(message, f"#{number}") for number, message in enumerate(history)]


def _ours(messages: Sequence[inspect.ChatMessage], history: Messages) -> Messages:
    def restored(message: inspect.ChatMessage) -> Message:
        original = history[int(message.id[1:])] if message.id and message.id.startswith("#") else None
        if original and original.content == message.text:
            return original
        return Message(message.role, message.text, tool_call_id=getattr(message, "tool_call_id", None) or "")

    return tuple(map(restored, messages))
