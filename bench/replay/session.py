"""One cell on one conversation: the host that its strategy sees, and the account of what it spends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bench.data.conversation import Conversation
from bench.errors import UserError
from bench.models.queue import EngineFault
from bench.models.roles import Role
from bench.plan.setup import Setup
from bench.records.tables import CallRow
from bench.replay.account import Account
from bench.replay.assembly import same_tokens
from bench.replay.prefixes import Prefixes
from bench.replay.timeline import Timeline
from strategies import Call, Completion, Host, Message, Messages, Recovering, Strategy, WindowOverflowError
from strategies.chat.client import constraint_of
from strategies.chat.estimate import Estimator
from strategies.chat.response import TOO_LONG, Response
from strategies.chat.servers import Constraint
from strategies.chat.template import InvalidContextError
from strategies.chat.tokens import Prompt
from strategies.toolkit.results import paired, sendable

MOST_RECOVERIES = 2
NEARLY_FULL = 0.95  # of a hosted model's window: beyond it, the error of our estimate can explain a refusal
CHECKED_MESSAGES = 2  # for each turn, on average, so that checking assembled prompts takes a fixed share of the time


class BeyondTheServerError(Exception):
    """A control's prompt is longer than the server takes, so the control is skipped."""


class NotAdditiveError(BaseException):
    """A context's pieces didn't give its real tokens. It isn't an Exception, so that no strategy can swallow it."""


@dataclass(frozen=True)
class Built:
    status: str  # ok, overflow or invalid
    context: Messages = ()
    prompt: Prompt | None = None  # only an outline, unless it was asked for in full
    size: int | None = None


class Session:
    def __init__(self, setup: Setup, conversation: Conversation, timeline: Timeline, assembles: bool = True) -> None:
        self.setup, self.conversation, self.timeline = setup, conversation, timeline
        self.tokenizer, self.window = setup.answering.model.tokenizer, setup.answering.visible_window
        ratio = setup.config.estimator.chars_per_token
        self._counter = Estimator(ratio) if ratio else self.tokenizer  # what the strategy counts with
        self._call_counter = Estimator(ratio) if ratio else setup.strategy_calls.model.tokenizer
        self.system = Message("system", conversation.system)
        self.prefixes = Prefixes()
        self.embed: Callable[[str, str], bytes] = timeline.embed
        self._assembler = timeline.assembler if assembles else None
        self._count_short = lru_cache(8)(self._count)  # strategies keep asking what the system prompt takes
        self._unchecked = 0  # messages, which the turns since the latest check have yet to make up for

    def host(self, account: Account, question: Message | None = None, reserved: int = 0) -> Host:
        """`reserved` tokens are added to any context that ends on `question`, for its instruction."""

        def count(messages: Sequence[Message]) -> int:
            size = self._count_short(tuple(messages)) if len(messages) <= 2 else self._count(messages)
            return size + reserved if messages and messages[-1] == question else size

        return Host(
            system=self.system,
            window=self.window,
            buffer_tokens=self.setup.config.buffer_tokens,
            count=count,
            count_call=lambda call: self._call_counter.count(call.messages, call.tools),
            count_text=self._counter.count_text,
            complete=lambda call: self._complete(call, account),
            record=account.events.append,
            discard=account.discarded.update,
            embed=self.embed,
            call_window=self.setup.strategy_calls.visible_window,
            tools=self.conversation.tools,
        )

    def estimate(self, messages: Sequence[Message]) -> int | None:
        return None if self._counter is self.tokenizer else self._counter.count(messages, self.conversation.tools)

    async def build(
        self,
        strategy: Strategy[Any],
        state: Any,
        host: Host,
        instruct: Callable[[Messages], Messages] = lambda context: context,
        in_full: bool = True,
    ) -> tuple[Any, Built]:
        """The turn's prompt. A strategy with a `recover` step may try again after an overflow."""
        for attempt in range(MOST_RECOVERIES + 1):
            try:
                built = self.render(instruct(sendable(await strategy.build(state, host), host)), in_full)
            except WindowOverflowError:
                built = Built("overflow")
            except InvalidContextError:
                built = Built("invalid")
            if built.status != "overflow" or attempt == MOST_RECOVERIES or not isinstance(strategy, Recovering):
                break
            if (recovered := await strategy.recover(state, host)) is state:
                break
            host.record("retry")
            state = recovered
        return state, built

    def render(self, context: Messages, in_full: bool = True) -> Built:
        """What is probed or sent is rendered in full, as is a sample of the rest, to check the outlines."""
        prompt = outline = self._outline(context)
        self._unchecked -= CHECKED_MESSAGES
        if in_full or outline is None or self._unchecked <= 0:
            self._unchecked = len(context)
            try:
                prompt = self.tokenizer.prompt(context, self.conversation.tools)
            except InvalidContextError:
                prompt = None
            if outline and not (prompt and same_tokens(outline, prompt)):
                raise NotAdditiveError
        if prompt is None:
            return Built("invalid", context, None, self.tokenizer.count(context, self.conversation.tools))
        return Built("ok" if prompt.size < self.window else "overflow", context, prompt, prompt.size)

    async def call(
        self, role: Role, purpose: str, prompt: Prompt, max_tokens: int, account: Account, constraint: Constraint
    ) -> Response:
        """Asks a model and charges the account. Raises WindowOverflowError where a hosted prompt proves too long."""
        borrowed = account.borrowed_fetches.pop(0) if purpose == "fetch" and account.borrowed_fetches else None
        if borrowed and constraint.choices and borrowed.text not in constraint.choices:
            borrowed = None
        request = role.request(prompt, max_tokens, purpose, self.conversation.id)
        # A strategy's own calls go first: the rest of their conversation waits for them.
        response = borrowed or await role.answer(request, constraint, (account.probe is not None,))
        if response.fault == TOO_LONG:
            raise self._too_long(role, prompt.size + max_tokens, response)
        size = (role.model.hosted and response.prompt_tokens) or prompt.size
        account.calls.append(
            CallRow(
                cell=self.setup.cell.id,
                conversation=self.conversation.id,
                turn=account.turn,
                probe=account.probe,
                purpose=purpose,
                prompt_tokens=size,
                reusable_tokens=self.charge(prompt, response.said, account, role) * size // prompt.size,
                output_tokens=response.output_tokens,
                thinking_tokens=response.thinking_tokens,
                cached_tokens=response.cached_tokens if role.model.hosted else None,
                cut_off=response.cut_off,
                estimated=borrowed is not None,
                output=response.said,
                fault=response.fault,
            )
        )
        return response

    def charge(self, prompt: Prompt, output: str, account: Account, role: Role | None = None) -> int:
        """The prompt's reusable tokens. It then enters its model's cache, with the output that followed it."""
        role = role or self.setup.answering
        moment = self.prefixes.now if account.moment is None else account.moment
        reusable = self.prefixes.reusable(role.model.name, prompt, moment)
        if account.moment is None:
            self.prefixes.add(role.model.name, role.model.tokenizer.continued(prompt, output))
        return reusable

    async def _complete(self, call: Call, account: Account) -> Completion:
        role = self.setup.strategy_calls
        prompt = role.model.tokenizer.prompt(call.messages, call.tools)
        if prompt.size + call.max_tokens > role.visible_window:
            raise WindowOverflowError(
                f"a {call.purpose} call needs {prompt.size + call.max_tokens} tokens, beyond the window"
            )
        response = await self.call(role, call.purpose, prompt, call.max_tokens, account, constraint_of(call))
        return response.as_completion()

    def _too_long(self, role: Role, size: int, response: Response) -> BaseException:
        did = f"truncated a prompt to {response.prompt_tokens:,} tokens in" if response.prompt_tokens else "refused"
        problem = f"the server {did} a request of {size:,} tokens"
        if self.setup.is_control:
            return BeyondTheServerError(problem)
        if role.model.hosted and size >= NEARLY_FULL * role.visible_window:
            return WindowOverflowError(problem)
        return EngineFault(UserError(f"{problem}: give the server a longer context, or lower window"))

    def _count(self, messages: Sequence[Message]) -> int:
        outline = self._outline(messages) if self._counter is self.tokenizer else None
        return outline.size if outline else self._counter.count(paired(messages), self.conversation.tools)

    def _outline(self, messages: Sequence[Message]) -> Prompt | None:
        return self._assembler.outline(messages) if self._assembler else None
