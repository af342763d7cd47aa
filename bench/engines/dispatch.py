"""The one queue between every cell and the engine."""

import asyncio
import hashlib
import heapq
import itertools
import json
from array import array
from collections import Counter

from bench.engines.protocol import Engine, Request, Response
from bench.engines.store import Store
from bench.model import Model

Priority = tuple[int, ...]


class EngineFault(BaseException):
    """The engine or the store failed. It isn't an Exception, so that no strategy can swallow it."""


class Dispatcher:
    """Runs each distinct request once, in priority order, which keeps those that share a prefix together."""

    def __init__(self, engine: Engine, model: Model, store: Store) -> None:
        self.engine, self._store = engine, store
        self._scope = json.dumps([model.name, model.revision, engine.identity], sort_keys=True)
        self._in_flight: dict[bytes, asyncio.Future[Response]] = {}
        self._waiting: list[tuple[Priority, int, bytes, Request]] = []
        self._running: set[asyncio.Task[None]] = set()
        self._order = itertools.count()
        self.tally: Counter[str] = Counter(asked=0, generated=0)

    async def generate(self, request: Request, priority: Priority = ()) -> Response:
        self.tally["asked"] += 1
        key = self._key(request)
        if key not in self._in_flight:
            if stored := self._store.get(key):
                return stored
            self._in_flight[key] = asyncio.get_running_loop().create_future()
            heapq.heappush(self._waiting, (priority, next(self._order), key, request))
            self._start_waiting()
        return await asyncio.shield(self._in_flight[key])

    async def drained(self) -> None:
        """Waits for requests whose cell has failed, which would disturb the timing of others."""
        while self._running:
            await asyncio.wait(self._running)

    def _key(self, request: Request) -> bytes:
        settings = json.dumps([self._scope, request.max_tokens, request.choices, request.pattern, request.schema])
        return hashlib.sha256(settings.encode() + array("i", request.ids).tobytes()).digest()

    def _start_waiting(self) -> None:
        while self._waiting and len(self._running) < self.engine.concurrency:
            _, _, key, request = heapq.heappop(self._waiting)
            self._running.add(task := asyncio.create_task(self._run(key, request)))
            task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled():
            self._start_waiting()

    async def _run(self, key: bytes, request: Request) -> None:
        try:
            response = self._store.put(key, await self.engine.generate(request))
        except Exception as error:
            self._waiting.clear()
            self._in_flight[key].set_exception(EngineFault(error))
            self._in_flight[key].exception()  # marks it as seen: the run stops at the first
        else:
            self.tally["generated"] += 1
            self._in_flight.pop(key).set_result(response)
