"""The transformers engine: continuous batching and prefix reuse on a CPU, CUDA or MPS device."""

import asyncio
import json
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import llguidance
import llguidance.hf
import torch
import transformers

from bench.models.engines import packed
from bench.models.engines.packed import Track
from bench.models.engines.protocol import Request, Response
from bench.models.engines.weights import bytes_per_token, explained, load_weights
from bench.models.hardware import cpu_dtype
from bench.models.model import Model

# Tokens in a forward pass: enough to keep the device busy. More would only stall the sequences that decode.
STEP_TOKENS = {"cpu": 96, "accelerator": 2048}
LONGEST_MARKER = 24  # tokens in the text that ends a thought
WORTH_WAITING = 24  # a request waits for another's prefill if that would save it this many tokens


@dataclass(eq=False)
class _Job:
    request: Request
    track: Track
    done: asyncio.Future[Response]
    matcher: llguidance.LLMatcher | None = None
    response: Response | None = None


class TransformersEngine:
    isolates_cache, replicas = True, 1
    caveats: Sequence[str] = ()

    def __init__(
        self,
        model: Model,
        max_length: int,
        *,
        device: str | None = None,
        dtype: str | None = None,
        batch_size: int = 24,
        cache_gb: float = 4.0,
    ) -> None:
        device = device or str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(
            model.name, revision=model.hub_revision, mistral_format=False
        )
        self._model = load_weights(model, device, dtype or (cpu_dtype() if device == "cpu" else "auto"))
        stops = self._model.generation_config.eos_token_id
        self._stops = sorted({*(stops if isinstance(stops, list) else [stops]), self._tokenizer.eos_token_id} - {None})
        self._cache_tokens = int(cache_gb * 2**30 / bytes_per_token(self._model))
        self._batch_size, self._step_tokens = batch_size, STEP_TOKENS.get(device, STEP_TOKENS["accelerator"])
        self._waiting: deque[_Job] = deque()
        self._running: list[_Job] = []
        self._cached: list[Track] = []  # least recently used first
        self._thread = ThreadPoolExecutor(1)
        self._loop: asyncio.Task[None] | None = None
        self.max_length, self.concurrency = max_length, 2 * batch_size
        self.identity = {
            "engine": "transformers",
            "version": transformers.__version__,
            "torch": torch.__version__,
            "device": device,
            "dtype": str(self._model.dtype),
        }

    async def generate(self, request: Request, replica: int = 0) -> Response:
        track = Track(list(request.ids), len(request.ids) + request.max_tokens)
        job = _Job(request, track, asyncio.get_running_loop().create_future(), self._matcher(request))
        self._waiting.append(job)
        if self._loop is None or self._loop.done():
            self._loop = asyncio.create_task(self._serve())
        return await job.done

    async def reset_cache(self) -> None:
        self._cached.clear()

    def close(self) -> None:
        self._thread.shutdown()
        self._cached.clear()
        del self._model
        torch.cuda.empty_cache()

    async def _serve(self) -> None:
        try:
            while self._waiting or self._running:
                waiting = list(self._waiting)
                admitted = await asyncio.get_running_loop().run_in_executor(self._thread, self._step, waiting)
                self._waiting = deque(job for job in self._waiting if job not in admitted)
                for job in self._running:
                    if job.response and not job.done.done():
                        job.done.set_result(job.response)
                self._running = [job for job in self._running if not job.done.done()]
        except Exception as error:
            for job in {*self._running, *self._waiting}:
                if not job.done.done():
                    job.done.set_exception(explained(error))
            self._running, self._waiting = [], deque()

    @torch.inference_mode()
    def _step(self, waiting: list[_Job]) -> list[_Job]:
        admitted = self._admit(waiting)
        work, left = [], self._step_tokens
        for job in self._running:
            size = min(len(job.track.ids) - job.track.computed, max(left, 1))
            work.append((job.track, size))
            left -= size
        for job, logits in zip(self._running, packed.forward(self._model, work), strict=True):
            if job.track.computed == len(job.track.ids):
                self._decode(job, logits)
        return admitted

    def _admit(self, waiting: list[_Job]) -> list[_Job]:
        admitted = []
        for job in waiting:
            running = [other.track for other in self._running]
            held = sum(track.capacity for track in running) + job.track.capacity
            if running and (
                len(running) >= self._batch_size
                or held > self._cache_tokens
                or sum(len(track.ids) - track.computed for track in running) >= self._step_tokens
            ):
                break
            # The last prompt token is always computed, for its logits.
            shared = {track: track.shared_with(job.track.ids[:-1]) for track in self._cached + running}
            ready = {track: min(size, track.computed) for track, size in shared.items()}
            if max(shared.values(), default=0) > max(ready.values(), default=0) + WORTH_WAITING:
                continue
            if ready:
                donor = max(reversed(ready), key=ready.__getitem__)
                job.track.borrow(donor, ready[donor])
            while self._cached and held + sum(track.capacity for track in self._cached) > self._cache_tokens:
                self._cached.pop(0)
            self._running.append(job)
            admitted.append(job)
        return admitted

    def _decode(self, job: _Job, logits: torch.Tensor) -> None:
        if job.matcher:
            allowed = torch.frombuffer(bytearray(job.matcher.compute_logit_bias()), dtype=torch.uint8)
            logits = logits[: len(allowed)].masked_fill(allowed.to(logits.device) == 0, -torch.inf)
        token = int(logits.argmax())
        stopped = token in self._stops
        if not stopped:
            job.track.ids.append(token)
            if job.matcher and not job.matcher.consume_token(token):
                raise RuntimeError(f"constrained decoding failed: {job.matcher.get_error()}")
        output = job.track.ids[len(job.request.ids) :]
        markers = job.request.thought_markers
        thought_ended = bool(
            markers and markers.before_answer in self._text(output[-LONGEST_MARKER:], with_controls=True)
        )
        if stopped or thought_ended or len(output) == job.request.max_tokens:
            text = self._text(output, with_controls=bool(markers))
            job.response = Response(text, len(output) + stopped, cut_off=not (stopped or thought_ended))
            self._remember(job.track)

    def _text(self, ids: list[int], with_controls: bool) -> str:
        return str(
            self._tokenizer.decode(ids, skip_special_tokens=not with_controls, clean_up_tokenization_spaces=False)
        )

    def _remember(self, track: Track) -> None:
        """Caches a finished sequence, and drops the cached ones that are hardly more than a prefix of it."""
        self._cached = [t for t in self._cached if t.computed - t.shared_with(track.ids) > 2 * WORTH_WAITING]
        self._cached.append(track)

    def _matcher(self, request: Request) -> llguidance.LLMatcher | None:
        if request.choices:
            grammar = llguidance.grammar_from("choice", json.dumps(request.choices, ensure_ascii=False))
        elif request.pattern:
            grammar = llguidance.LLMatcher.grammar_from_regex(request.pattern)
        elif request.schema:
            grammar = llguidance.LLMatcher.grammar_from_json_schema(
                request.schema, {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
            )
        else:
            return None
        return llguidance.LLMatcher(self._grammar_tokenizer, grammar)

    @cached_property
    def _grammar_tokenizer(self) -> llguidance.LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer, eos_token=self._stops)
