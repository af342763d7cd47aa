"""An engine turns token ids into text. It never truncates and never applies a template."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Request:
    ids: tuple[int, ...]
    max_tokens: int
    choices: tuple[str, ...] = ()
    pattern: str = ""
    schema: str = ""


@dataclass(frozen=True, slots=True)
class Response:
    text: str
    output_tokens: int
    cut_off: bool


class Engine(Protocol):
    """Decodes greedily."""

    identity: dict[str, str]  # everything but the model and the request that could change a response
    max_length: int  # the longest request, prompt plus output, that it accepts
    concurrency: int  # requests in flight that keep it busy

    async def generate(self, request: Request) -> Response: ...

    async def reset_cache(self) -> None: ...

    def close(self) -> None: ...
