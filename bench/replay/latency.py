"""The latency pass: one request at a time, with nothing stored and no cache shared between cells."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from time import perf_counter

from bench.data.conversation import Conversation, turn_starts
from bench.models.engines.protocol import Request, Response
from bench.models.queue import Dispatcher, Priority
from bench.models.roles import Role
from bench.plan.setup import Setup
from bench.records.tables import LatencyRow
from bench.replay.account import Account
from bench.replay.asking import build_for
from bench.replay.prefixes import Prefixes
from bench.replay.session import Built, Session
from bench.replay.timeline import Timeline
from bench.replay.turns import Replay
from strategies.chat.response import FILTERED, TOO_LONG
from strategies.toolkit.embedding import embed

PROBES_IN_A_CONVERSATION = 4


async def time_cell(setup: Setup, queues: Mapping[str, Dispatcher], progress: Callable[[], None]) -> list[LatencyRow]:
    """Recorded turns, and then probes, since a strategy may work harder when it is asked to remember."""
    rows: list[LatencyRow | None] = []
    for wanted, time in ((setup.config.latency.turns, _Timer.turns), (setup.config.latency.probes, _Timer.probes)):
        for conversation in setup.dataset:
            if not wanted:
                break
            timed = await time(_Timer(setup, conversation, queues, progress), wanted)
            rows, wanted = rows + timed, wanted - len(timed)
    return [row for row in rows if row]


class _Timer:
    """Times one conversation. In its results, None stands for a turn that couldn't be sent."""

    def __init__(
        self, setup: Setup, conversation: Conversation, queues: Mapping[str, Dispatcher], progress: Callable[[], None]
    ) -> None:
        self._setup, self._messages, self._queues, self._progress = setup, conversation.messages, queues, progress
        self._timeline = Timeline(conversation, setup.answering.model.tokenizer)
        # An application counts by rendering in full, so the timed turns do too.
        self._session = Session(setup, conversation, self._timeline, assembles=False)
        self._replay = Replay(self._session)
        self._turns = turn_starts(conversation.messages)
        self._observed, self._seconds_lost, self._stored_embed = 0, 0.0, self._session.embed

    async def turns(self, wanted: int) -> list[LatencyRow | None]:
        """Consecutive turns from where the history fills the window, or as late as there are enough of them."""
        turns, tokens = self._turns, self._timeline.tokens
        if len(turns) < 2:
            return []
        full = next((n for n, position in enumerate(turns) if tokens[position] >= self._session.window), None)
        warm_up = max(len(turns) - wanted - 1, 0) if full is None else min(full, len(turns) - 2)
        await self._warm_up(warm_up)
        return [self._counted(await self._turn(turn)) for turn in range(warm_up + 1, len(turns))[:wanted]]

    async def probes(self, wanted: int) -> list[LatencyRow | None]:
        """Each is asked in its own place, with only the turn before it in the cache."""
        probes = [p for p in self._session.conversation.probes if self._timeline.turns[p.after + 1] and not p.recorded]
        last = max((probe.after for probe in probes), default=0)
        probes = [probe for probe in probes if probe.after == last]
        count = min(wanted, PROBES_IN_A_CONVERSATION, len(probes))
        turn, rows = self._timeline.turns[last + 1] - 1, []
        if count:
            await self._skip_to(self._turns[turn] - 1)
        state, observed = self._replay.state, self._observed
        for probe in (probes[n * len(probes) // count] for n in range(count)):
            self._replay.state, self._observed = state, observed
            await self._warm_up(turn)
            await self._observe_to(last + 1)
            account = Account(turn + 1, probe=0, moment=self._session.prefixes.now)
            building = build_for(self._session, probe, self._replay.state, account)
            rows.append(self._counted(await self._timed(building, account, reply="")))
        return rows

    async def _skip_to(self, position: int) -> None:
        """What comes before the timed turns may use the store."""
        self._session.setup, self._session.embed = self._setup, self._stored_embed
        await self._observe_to(position)

    async def _warm_up(self, turn: int) -> None:
        await self._skip_to(self._turns[turn] - 1)
        for queue in self._queues.values():
            await queue.engine.reset_cache()
        answering, strategy_calls = self._unstored(self._setup.answering), self._unstored(self._setup.strategy_calls)
        self._session.setup = replace(self._setup, answering=answering, strategy_calls=strategy_calls)
        self._session.embed = embed
        self._session.prefixes = Prefixes()
        await self._turn(turn)

    async def _turn(self, turn: int) -> LatencyRow | None:
        position = self._turns[turn]
        # The clock starts at the user's message, or at the first tool result.
        clock_starts = next(i for i in range(self._observed, position) if self._messages[i].role != "assistant")
        await self._observe_to(clock_starts)
        self._replay.account = account = Account(turn)

        async def build() -> Built:
            await self._observe_to(position)
            return await self._replay.build()

        return await self._timed(build(), account, self._messages[position].text)

    async def _timed(self, building: Awaitable[Built], account: Account, reply: str) -> LatencyRow | None:
        session, role = self._session, self._session.setup.answering
        assert role.generate
        self._seconds_lost, start = 0, perf_counter()
        built = await building
        if built.status != "ok" or built.prompt is None:
            return None
        response = await role.generate(role.request(built.prompt, 1, "timing", session.conversation.id), ())
        elapsed = perf_counter() - start - self._seconds_lost
        if response.fault in (FILTERED, TOO_LONG):
            return None
        computed = built.prompt.size - session.charge(built.prompt, reply, account)
        computed += sum(call.prompt_tokens - call.reusable_tokens for call in account.calls)
        # Had the model written the reply, it would be in the cache for the next turn.
        answered = session.tokenizer.continued(built.prompt, reply)
        if reply and role.config.engine.takes_ids and answered.size < session.window:
            await role.generate(role.request(answered, 1, "timing", session.conversation.id), ())
        return LatencyRow(
            cell=session.setup.cell.id,
            conversation=session.conversation.id,
            turn=account.turn,
            probe=account.probe is not None,
            ttft_ms=1000 * elapsed,
            compacted="compaction" in account.events,
            computed_tokens=computed,
            output_tokens=sum(call.output_tokens for call in account.calls),
        )

    async def _observe_to(self, position: int) -> None:
        while self._observed < position:
            await self._replay.observe(self._messages[self._observed])
            self._observed += 1

    def _unstored(self, role: Role) -> Role:
        async def generate(request: Request, priority: Priority) -> Response:
            response = await self._queues[role.config.engine_key].generate_now(request)
            self._seconds_lost += response.seconds_lost  # a rate limit is not the strategy's latency
            return response

        return replace(role, generate=generate)

    def _counted(self, row: LatencyRow | None) -> LatencyRow | None:
        self._progress()
        return row
