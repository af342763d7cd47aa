"""A run: loads each model once, and replays all its cells on all their conversations together."""

import asyncio
import socket
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.data.conversation import Conversation
from bench.data.dataset import Dataset, data_key
from bench.errors import UserError
from bench.execute.progress import Display, WorkLeft
from bench.execute.together import Job, Outcome, guarded, queued
from bench.execute.workers import Replayer, forked, replaying, worker_count
from bench.loops import run_to_end
from bench.models.engines.choice import choose_engine
from bench.models.engines.protocol import Request, Response
from bench.models.queue import Dispatcher, EngineFault, Priority
from bench.models.roles import Role
from bench.models.serving import Models
from bench.plan.cells import Cell, grouped
from bench.plan.setup import Setup
from bench.records.tables import Row
from bench.replay.latency import time_cell

MESSAGES_IN_FLIGHT = 60_000  # over all cells: enough to keep a GPU's batch full, and a bound on memory
Queues = dict[str, Dispatcher]  # by the engine key of the roles that each serves


@dataclass(frozen=True)
class Shard:
    """One job's share of the conversations. The first also takes the latency pass."""

    number: int = 0
    of: int = 1

    def share(self, dataset: Dataset) -> range:
        total = dataset.census.conversations
        return range(total * self.number // self.of, total * (self.number + 1) // self.of)


@dataclass(frozen=True)
class Round:
    """Cells to replay on some conversations. All its rows are recorded before the next round is asked for."""

    setups: Sequence[Setup]
    conversations: Callable[[Dataset], Sequence[int]]
    timed: bool = False  # whether these cells then take the latency pass


@dataclass
class Status:
    """What a run finds out about its cells and engines."""

    skipped: dict[Cell, str] = field(default_factory=dict)
    errors: dict[Cell, str] = field(default_factory=dict)
    engines: list[dict[str, Any]] = field(default_factory=list)

    def still_running(self, setups: Iterable[Setup]) -> list[Setup]:
        return [setup for setup in setups if setup.cell not in self.skipped and setup.cell not in self.errors]

    def skip_beyond(self, setups: Iterable[Setup], limit: int | None, whose: str) -> None:
        for setup in self.still_running(setups):
            if setup.is_control and limit and setup.answering.window > limit:
                self.skipped[setup.cell] = f"it needs {setup.answering.window:,} tokens and {whose} holds {limit:,}"


@dataclass
class Run:
    models: Models
    record: Callable[[Iterable[Row]], None]
    display: Display
    folder: Path  # for an engine's log
    shard: Shard = field(default_factory=Shard)
    status: Status = field(default_factory=Status)
    # Given cells whose models are loaded together. By default they make one round, on the shard's conversations.
    schedule: Callable[[list[Setup]], Iterable[Round]] | None = None
    _queues: Queues = field(default_factory=dict, init=False)  # of the models that are loaded now

    def execute(self, setups: Sequence[Setup]) -> Status:
        self.status.skipped |= {setup.cell: setup.left_out for setup in setups if setup.left_out}
        try:
            for group in grouped(setups, lambda setup: setup.answering.config.engine_key):
                with forked(worker_count(group, 1 / self.shard.of), group) as workers:
                    run_to_end(self._with_one_model(group, workers))
        except EngineFault as fault:
            raise UserError(f"the run stopped: {fault}. The same command resumes it") from fault
        return self.status

    async def _with_one_model(self, setups: list[Setup], workers: list[socket.socket]) -> None:
        """The answering model stays loaded, while each model that makes strategies' calls comes and goes."""
        answering = setups[0].answering
        self.status.skip_beyond(setups, answering.model.limit, "the model")
        groups = _by_strategy_model(self.status.still_running(setups))
        work = WorkLeft()
        show = self.display.bar("replay", lambda: (work.done, work.left))

        def advance(cell: str, unit: str, amount: int) -> None:
            work.advance(cell, unit, amount)
            show(False)

        async with (
            replaying(workers, setups, self._send, advance) as replay,
            self._serving(answering, "answer", setups) as queue,
        ):
            self.status.skip_beyond(setups, queue.engine.max_length if queue else None, "the engine's memory")
            for group in groups:
                async with self._serving_strategy_model(group):
                    for stage in self._rounds(group):
                        work.plan(self.status.still_running(stage.setups), stage.conversations)
                        await self._replay_all(stage, self._queues, replay, ahead=4 * len(workers))
                        show(True)
                        if stage.timed and queue:
                            await self._time_all(stage.setups)

    def _rounds(self, setups: list[Setup]) -> Iterable[Round]:
        return self.schedule(setups) if self.schedule else [Round(setups, self.shard.share, not self.shard.number)]

    def _serving_strategy_model(self, setups: list[Setup]) -> AbstractAsyncContextManager[object]:
        users = [setup for setup in setups if _second_engine(setup)]
        return self._serving(users[0].strategy_calls, "strategy", users) if users else nullcontext()

    @asynccontextmanager
    async def _serving(self, role: Role, role_name: str, setups: list[Setup]) -> AsyncIterator[Dispatcher | None]:
        """Keeps the role's model loaded for these cells, unless they need none, and describes it in the status."""
        key, (name, reason) = role.config.engine_key, choose_engine(role.config.engine)
        self.display.say(f"{role.model.name} on engine={name}" + (f" ({reason})" if reason else ""))
        about: dict[str, Any] = {
            "engine": name,
            "role": role_name,
            "model": role.model.name,
            "chosen_because": reason,
            "cells": [setup.cell for setup in setups],
        }
        self.status.engines.append(about)
        lengths = _lengths_wanted(self.status.still_running(setups), key)
        if name == "none" or not lengths:
            yield None
            return
        async with self.models.serving(role.config, role.model, lengths, self.folder) as queue:
            self._queues[key] = queue
            yield queue
            del self._queues[key]
            about.update(queue.engine.identity, requests=dict(queue.tally), caveats=queue.caveats)
            about.update(isolates_cache=queue.engine.isolates_cache)

    async def _send(self, engine: str, request: Request, priority: Priority) -> Response:
        return await self._queues[engine].generate(request, priority)

    async def _replay_all(self, stage: Round, queues: Queues, replay: Replayer, ahead: int) -> None:
        """Conversations overlap, so that the engine is never idle, and are recorded in order.

        `ahead` of them are always started, however long they are, so that every worker has one.
        """
        in_flight: deque[tuple[int, list[Setup], asyncio.Task[list[Outcome]]]] = deque()
        store = self.models.store

        async def replay_one(setups: list[Setup], number: int, conversation: Conversation) -> list[Outcome]:
            embedders = {s.embedder: f"{s.embedder_revision} int8 {conversation.id}" for s in setups if s.embedder}
            known = {(name, text): v for name, scope in embedders.items() for text, v in store.vectors(scope).items()}
            outcomes, new = await replay(Job([s.cell.id for s in setups], number, conversation, set(queues), known))
            for name, scope in embedders.items():
                store.put_vectors(scope, {text: vector for (model, text), vector in new.items() if model == name})
            return outcomes

        async def record_oldest() -> None:
            _, setups, outcomes = in_flight.popleft()
            for setup, outcome in zip(setups, await outcomes, strict=True):
                self._settle(setup, outcome)

        for group in grouped(stage.setups, lambda setup: (data_key(setup.config), repr(setup.config.template))):
            for number in stage.conversations(group[0].dataset):
                if running := self.status.still_running(group):
                    conversation = group[0].dataset[number]
                    (task := asyncio.create_task(replay_one(running, number, conversation))).add_done_callback(_seen)
                    in_flight.append((len(running) * max(len(conversation.messages), 50), running, task))
                while len(in_flight) > ahead and (not queues or sum(n for n, _, _ in in_flight) > MESSAGES_IN_FLIGHT):
                    await record_oldest()
        while in_flight:
            await record_oldest()

    async def _time_all(self, setups: Sequence[Setup]) -> None:
        for queue in self._queues.values():
            await queue.drained()
        timed = [s for s in self.status.still_running(setups) if s.config.latency.turns and not s.is_control]
        step = self.display.task("latency", sum(s.config.latency.turns + s.config.latency.probes for s in timed))
        for setup in timed:
            served = queued(setup, self._queues, self._send, ())
            self._settle(setup, await guarded(time_cell(served, self._queues, step)))

    def _settle(self, setup: Setup, outcome: Outcome) -> None:
        self.record(outcome.rows)
        if outcome.skipped:
            self.status.skipped.setdefault(setup.cell, outcome.skipped)
        if outcome.error:
            self.status.errors.setdefault(setup.cell, outcome.error)


def _second_engine(setup: Setup) -> str | None:
    """The key of the engine that makes the strategy's own calls, unless that is the answering one."""
    key = setup.strategy_calls.config.engine_key
    return None if key == setup.answering.config.engine_key else key


def _by_strategy_model(setups: list[Setup]) -> list[list[Setup]]:
    """Cells without a second model go with the first that has one, so that they share its queue's work."""
    first = min(filter(None, map(_second_engine, setups)), default=None)
    return grouped(setups, lambda setup: _second_engine(setup) or first)


def _lengths_wanted(setups: list[Setup], engine: str) -> list[int]:
    """The longest requests for this engine, in falling order. Only the last must fit: a control can be skipped."""
    roles = [role for setup in setups if not setup.is_control for role in (setup.answering, setup.strategy_calls)]
    needed = [role.window for role in roles if role.config.engine_key == engine]
    optional = [setup.answering.window for setup in setups if setup.is_control]
    shortest = max(needed, default=0)
    return sorted({length for length in (*needed, *optional) if length >= shortest}, reverse=True)


def _seen(future: asyncio.Future[Any]) -> None:
    """When a run stops, only its first error is news, so asyncio needn't log the others."""
    if not future.cancelled():
        future.exception()
