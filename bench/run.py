"""A run: loads each model once, replays all its cells together, and writes one folder."""

import asyncio
import traceback
from collections import deque
from collections.abc import Awaitable, Sequence
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Any

from bench.cells import Cell, grouped, plan
from bench.config import Job
from bench.data.conversation import Conversation
from bench.engines.choice import choose_engine, start_engine
from bench.engines.dispatch import Dispatcher, EngineFault
from bench.engines.protocol import Request, Response
from bench.engines.store import Store, open_store
from bench.errors import UserError
from bench.manifest import describe_run
from bench.progress import Display
from bench.records import Recorder, Row, claiming, new_folder, write_manifest
from bench.replay.conversation import Replay
from bench.replay.latency import time_cell
from bench.replay.session import Session
from bench.replay.timeline import Timeline

MESSAGES_IN_FLIGHT = 60_000  # over all cells: enough to keep a GPU's batch full, and a bound on memory


def run(jobs: Sequence[Job]) -> Path:
    """Returns the run's folder, with its records written."""
    started, cells = perf_counter(), plan(jobs)
    config = jobs[0].config
    folder = Path(config.out).expanduser() if config.out else new_folder()
    engines: list[dict[str, Any]] = []
    with claiming(folder):
        write_manifest(folder, {"status": "running"})
        with open_store(config.store) as store, Recorder(folder) as recorder, Display() as display:
            for group in grouped(cells, lambda cell: (cell.model.name, cell.model.revision, repr(cell.config.engine))):
                try:
                    engines.append(asyncio.run(_run_model(group, store, recorder, display, folder)))
                except EngineFault as fault:
                    raise UserError(f"the run stopped: {fault}. The same command resumes it") from fault
        write_manifest(folder, describe_run(cells, engines, perf_counter() - started))
    return folder


async def _run_model(
    cells: list[Cell], store: Store, recorder: Recorder, display: Display, folder: Path
) -> dict[str, Any]:
    model, settings = cells[0].model, cells[0].config.engine
    name, reason = choose_engine(settings)
    display.say(f"{model.name} on engine={name}" + (f" ({reason})" if reason else ""))
    about = {"engine": name, "chosen_because": reason, "model": model.name}
    wanted = [cell for cell in cells if not cell.skipped]
    if name == "none" or not wanted:
        await _replay_all(wanted, None, recorder, display)
        return about

    window = max((cell.window for cell in wanted if not cell.is_control), default=min(c.window for c in wanted))
    longest = max(cell.window for cell in wanted)
    with closing(start_engine(name, settings, model, window, longest, folder)) as engine:
        for cell in wanted:
            cell.skip_beyond(engine.max_length, "the engine's memory")
        wanted = [cell for cell in wanted if not cell.skipped]
        dispatcher = Dispatcher(engine, model, store)
        await _replay_all(wanted, dispatcher, recorder, display)
        requests = dict(dispatcher.tally)
        await dispatcher.drained()
        timed = [cell for cell in wanted if cell.config.latency.turns and not cell.is_control and not cell.error]
        step = display.task("latency", sum(cell.config.latency.turns for cell in timed))
        for cell in timed:
            recorder.add(await _guarded(cell, time_cell(cell, dispatcher, step)))
        return {**about, **engine.identity, "requests": requests}


async def _replay_all(cells: list[Cell], dispatcher: Dispatcher | None, recorder: Recorder, display: Display) -> None:
    """Conversations overlap, so that the engine is never idle, and are recorded in order."""
    in_flight: deque[tuple[int, asyncio.Future[list[list[Row]]]]] = deque()
    progress = display.replay(cells)

    def start(
        cell: Cell, conversation: Conversation, timeline: Timeline, place: tuple[int, int]
    ) -> Awaitable[list[Row]]:
        async def generate(request: Request, priority: tuple[int, ...]) -> Response:
            assert dispatcher
            return await dispatcher.generate(request, (*priority, *place))

        async def replay() -> list[Row]:
            session = Session(cell, conversation, generate if dispatcher else None)
            return await Replay(session, timeline).run(progress)

        return _guarded(cell, replay())

    async def record_oldest() -> None:
        for rows in await in_flight.popleft()[1]:
            recorder.add(rows)

    for group in grouped(cells, lambda cell: (id(cell.dataset), id(cell.model))):
        for number, conversation in enumerate(group[0].dataset):
            timeline = Timeline(conversation, group[0].model.tokenizer)
            replays = [
                start(cell, conversation, timeline, (number, i)) for i, cell in enumerate(group) if not cell.error
            ]
            in_flight.append((len(replays) * max(len(conversation.messages), 50), asyncio.gather(*replays)))
            while in_flight and (not dispatcher or sum(size for size, _ in in_flight) > MESSAGES_IN_FLIGHT):
                await record_oldest()
    while in_flight:
        await record_oldest()


async def _guarded(cell: Cell, work: Awaitable[Sequence[Row]]) -> list[Row]:
    """A strategy that raises costs its own cell, and no other."""
    try:
        return list(await work)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cell.error = cell.error or f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"
        return []
