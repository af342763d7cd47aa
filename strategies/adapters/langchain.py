"""LangChain's trim_messages and SummarizationMiddleware."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import unescape

from langchain.agents.middleware.summarization import DEFAULT_SUMMARY_PROMPT, SummarizationMiddleware
from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, ToolMessage, trim_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.runtime import Runtime

from strategies.adapters.base import Adapter, GaveUpError, Summarizer, check_prompt, own_prompt, summary_message
from strategies.core.messages import Message, Messages, as_object
from strategies.core.protocol import Host, WindowOverflowError, check_shares


@dataclass(frozen=True)
class LangChainTrim(Adapter):
    """LangChain's trim_messages: the newest messages that fit the budget, starting on a user message.

    Our counter adds the system prompt itself. With include_system=True, LangChain would count it separately, and
    so count the template's own tokens twice.
    """

    needs_model = False

    def trigger(self, host: Host) -> int:
        return host.budget

    async def compact(self, history: Messages, host: Host) -> Messages:
        counter = _counter(history, host)
        kept = trim_messages(_theirs(history), max_tokens=host.budget, token_counter=counter, start_on="human")
        return _ours(kept, history)


@dataclass(frozen=True)
class LangChainSummary(Adapter):
    """LangChain's SummarizationMiddleware: at a threshold, the model summarizes all but the newest messages.

    Args:
        threshold: The share of the budget at which it compacts.
        keep_share: The share of the room for the newest messages, which stay word for word.
        summary_share: The summary's length limit, as a share of the room.
        prompt: "library" for LangChain's own, "auto" for that where it fits the window, or the path of yours.
    """

    threshold: float = 0.7
    keep_share: float = 0.25
    summary_share: float = 0.25
    prompt: str = "auto"
    needs_model = True

    def __post_init__(self) -> None:
        check_shares(threshold=self.threshold, keep_share=self.keep_share, summary_share=self.summary_share)
        check_prompt(self.prompt)

    def trigger(self, host: Host) -> int:
        return max(int(self.threshold * host.budget), 1)

    async def compact(self, history: Messages, host: Host) -> Messages:
        summarizer = Summarizer(host, max(int(self.summary_share * host.room), 1))
        own = own_prompt(self.prompt, DEFAULT_SUMMARY_PROMPT, summarizer.max_tokens, host)
        prompt = f"<messages>\n{{messages}}\n</messages>\n\n{own}" if own else DEFAULT_SUMMARY_PROMPT
        middleware: Any = SummarizationMiddleware(
            _Model(summarizer=summarizer),
            trigger=("tokens", self.trigger(host)),
            keep=("tokens", max(host.limit(self.keep_share), 1)),
            token_counter=_counter(history, host),
            summary_prompt=prompt,
            # Trimming would cut the last summary first. Without it, a call that overflows loses only its middle.
            trim_tokens_to_summarize=None,
        )
        try:
            update = await middleware.abefore_model({"messages": _theirs(history)}, Runtime())
        except ContextOverflowError as error:
            raise GaveUpError from error
        summarizer.check()
        if update is None:
            return history
        _, summary, *kept = update["messages"]
        host.record("compaction")
        shown, older = unescape("".join(summarizer.shown)), history[: len(history) - len(kept)]
        behind = tuple(message for message in older if message.notes or message.content in shown)
        if len(behind) < len(older):
            host.record("dropped")
        return (summary_message(summary.text, behind), *_ours(kept, history))


class _Model(BaseChatModel):
    summarizer: Any

    @property
    def _llm_type(self) -> str:
        return "ctxbench"

    def _generate(self, *arguments: Any, **options: Any) -> ChatResult:
        raise NotImplementedError("the host's model is asynchronous")

    async def _agenerate(self, messages: list[BaseMessage], *arguments: Any, **options: Any) -> ChatResult:
        prompt = _ours(messages, ())
        try:
            if not self.summarizer.fits(prompt):
                raise WindowOverflowError
            return ChatResult(generations=[ChatGeneration(message=AIMessage(await self.summarizer.write(prompt)))])
        except WindowOverflowError as error:
            self.summarizer.host.record("retry")
            raise ContextOverflowError("the summary call is beyond the window") from error


def _counter(history: Messages, host: Host) -> Callable[[Iterable[Any]], int]:
    """Counts LangChain's messages in the history's order, since trim_messages passes them newest first."""
    return lambda messages: host.size(_ours(sorted(messages, key=_place), history))


def _place(message: BaseMessage) -> int:
    return int(message.id) if message.id and message.id.isdigit() else -1


def _theirs(history: Messages) -> list[AnyMessage]:
    """Each message's id is its place in the history."""

    def converted(message: Message, number: str) -> AnyMessage:
        if message.role == "user":
            return HumanMessage(message.content, id=number)
        if message.role == "tool":
            return ToolMessage(message.content, id=number, tool_call_id=message.tool_call_id)
        calls = [{"id": call.id, "name": call.name, "args": as_object(call.arguments)} for call in message.tool_calls]
        return AIMessage(message.content, id=number, tool_calls=calls)

    return [converted(message, str(number)) for number, message in enumerate(history)]


def _ours(messages: Iterable[BaseMessage], history: Messages) -> Messages:
    """The original of each message. One that LangChain wrote itself becomes a user message."""

    def restored(message: BaseMessage) -> Message:
        original = history[_place(message)] if _place(message) >= 0 else None
        return original if original and original.content == message.content else Message("user", message.text)

    return tuple(map(restored, messages))
