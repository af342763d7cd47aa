"""One cell's pass through one conversation."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from random import Random
from typing import Any

from bench.data.conversation import Conversation, Probe, starts_turn
from bench.plan.setup import Setup
from bench.records.tables import CallRow, Row, TurnRow
from bench.replay.account import Account
from bench.replay.asking import answer, ask
from bench.replay.controls import Control, Full
from bench.replay.provenance import Trail
from bench.replay.session import Built, NotAdditiveError, Session
from bench.replay.timeline import Timeline
from strategies import Message, Noop, Strategy, WindowOverflowError, lift
from strategies.chat.response import Response
from strategies.chat.servers import Constraint

OUTPUT_WORK = 8  # writing a token takes about as long as computing this many of a prompt
Progress = Callable[[str, int], None]  # "messages" or "probes", and what that one took of the models' work
_Asking = Callable[[Session, Probe, Any, Trail, Account], Awaitable[list[Row]]]  # `ask` or `answer`


async def replay(
    setup: Setup, conversation: Conversation, timeline: Timeline, progress: Progress = lambda unit, work: None
) -> list[Row]:
    """The unit of work. Its rows depend on nothing but the cell, the conversation and what the models say."""
    try:
        return await Replay(Session(setup, conversation, timeline)).run(progress)
    except NotAdditiveError:  # earlier counts may have been wrong too, so it starts again
        return await Replay(Session(setup, conversation, timeline, assembles=False)).run(progress)


class Replay:
    def __init__(self, session: Session) -> None:
        self.session, self.timeline = session, session.timeline
        self.messages, self.config = session.conversation.messages, session.setup.config
        chosen = session.setup.strategy
        self.strategy: Strategy[Any] = lift(Noop()) if isinstance(chosen, Control) else chosen
        self.state = self.strategy.start()
        self.account = Account(turn=0)
        self._has_turns = isinstance(chosen, Full) or not isinstance(chosen, Control)
        self._trail = Trail()
        self._sampled_fetches: list[Response] = []
        self._evidence = {position for probe in session.conversation.probes for position in probe.evidence}

    async def run(self, progress: Progress) -> list[Row]:
        rows: list[Row] = []
        asking: list[asyncio.Task[list[Row]]] = []
        last_turn = None

        def start(how: _Asking, number: int, probe: Probe, context_or_state: Any, trail: Trail) -> None:
            fork = Account(self.account.turn, number, self.session.prefixes.now)

            async def ask_and_report() -> list[Row]:
                asked = await how(self.session, probe, context_or_state, trail, fork)
                progress("probes", _work(asked))
                return asked

            asking.append(asyncio.create_task(ask_and_report()))

        try:
            for position, message in enumerate(self.messages):
                reported = len(rows)
                if self._has_turns and starts_turn(self.messages, position):
                    account, built = self.account, await self._build_turn(position)
                    for number, probe in self._probes(position - 1, with_turn=True):
                        start(answer, number, probe, built, self._trail)
                    last_turn, message = await self._take_turn(position, built)
                    rows += [last_turn, *account.calls]
                    await asyncio.sleep(0)  # lets the engine's queue be fed
                if self._has_turns:
                    await self.observe(message)
                for number, probe in self._probes(position, with_turn=False):
                    start(ask, number, probe, self.state, self._trail.after(self.account, (), position))
                progress("messages", _work(rows[reported:]))
            if last_turn:
                last_turn.events += self.account.events
            return [*rows, *self.account.calls, *(row for asked in await asyncio.gather(*asking) for row in asked)]
        finally:
            for task in asking:
                task.cancel()

    async def observe(self, message: Message) -> None:
        self.state = await self.strategy.observe(self.state, message, self.session.host(self.account))

    async def build(self, in_full: bool = True) -> Built:
        host = self.session.host(self.account)
        self.state, built = await self.session.build(self.strategy, self.state, host, in_full=in_full)
        return built

    def _probes(self, after: int, with_turn: bool) -> list[tuple[int, Probe]]:
        """Those that get a replayed turn's context, or else those that need one of their own."""
        probes = self.timeline.probes_after.get(after, ())
        return [(number, probe) for number, probe in probes if (probe.recorded and self._has_turns) == with_turn]

    def _is_live(self, position: int) -> bool:
        """Recorded tool calls and replies that hold evidence stay, or what follows would make no sense."""
        live = self.config.replay == "live" and not self.session.setup.is_control
        return live and not self.messages[position].tool_calls and position not in self._evidence

    async def _build_turn(self, position: int) -> Built:
        account, is_sent = self.account, self._is_live(position) or bool(self._probes(position - 1, with_turn=True))
        if not is_sent and not self._is_sampled(account.turn):
            account.borrowed_fetches = list(self._sampled_fetches)
        built = await self.build(in_full=is_sent)
        if fetches := [call for call in account.calls if call.purpose == "fetch"]:
            self._sampled_fetches = [
                Response(c.output, c.output_tokens, c.cut_off, thinking_tokens=c.thinking_tokens) for c in fetches
            ]
        self._trail = self._trail.after(account, built.context, position - 1)
        return built

    async def _take_turn(self, position: int, built: Built) -> tuple[TurnRow, Message]:
        """Returns the turn's record, and the reply that enters the history."""
        account, reply = self.account, self.messages[position]
        left = self.session.window - (built.size or 0)
        size, reusable = self.timeline.reply_size(position), 0
        cut = built.status != "ok" or size > left
        if built.status == "ok" and built.prompt and self._is_live(position):
            try:
                role = self.session.setup.answering
                response = await self.session.call(role, "reply", built.prompt, left, account, Constraint())
            except WindowOverflowError:
                built, cut = replace(built, status="overflow"), True
            else:
                reply = replace(reply, content=response.said) if response.said else reply
                size, cut, reusable = response.output_tokens, response.cut_off, account.calls[-1].reusable_tokens
        elif built.status == "ok" and built.prompt:
            reusable = self.session.charge(built.prompt, reply.text, account)
        self.account = Account(account.turn + 1)
        row = TurnRow(
            cell=self.session.setup.cell.id,
            conversation=self.session.conversation.id,
            turn=account.turn,
            status=built.status,
            history_tokens=self.timeline.tokens[position],
            prompt_tokens=built.size,
            reusable_tokens=reusable,
            estimated_tokens=self.session.estimate(built.context),
            reply_tokens=size,
            reply_cut=cut,
            whole_tokens=self.timeline.whole_tokens + self.session.setup.answering.thinking_tokens,
            events=account.events,
        )
        return row, reply

    def _is_sampled(self, turn: int) -> bool:
        """Whether the model is really asked what to fetch, as it must be until there is an answer to borrow."""
        seed = f"fetch {self.config.seed} {self.session.conversation.id} {turn}"
        return not self._sampled_fetches or Random(seed).random() < self.config.fetch_sample


def _work(rows: Iterable[Row]) -> int:
    sent = (row for row in rows if isinstance(row, CallRow) and not row.estimated)
    return sum(call.prompt_tokens - call.reusable_tokens + OUTPUT_WORK * call.output_tokens for call in sent)
