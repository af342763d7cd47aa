"""Runs asynchronous work from plain code, also where an event loop is already running, as in a notebook."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from strategies.memory import in_event_loop


def run_to_end[Result](work: Coroutine[Any, Any, Result]) -> Result:
    if not in_event_loop():
        return asyncio.run(work)
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def in_thread() -> Result:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.get_loop().run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(in_thread).result()
        except KeyboardInterrupt:  # only the main thread hears of it
            loop.call_soon_threadsafe(task.cancel)
            raise
