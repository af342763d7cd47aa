"""Test doubles and builders that the tests share."""

import asyncio
import json
import re
import zlib
from collections import Counter
from copy import copy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from transformers import AutoTokenizer

from bench.models.engines.protocol import Response
from bench.models.model import describe_model
from bench.models.tokenizers import saved_tokenizer
from bench.plan.compose import compose_cells
from bench.plan.settings import instantiate
from strategies import Completion, Host, Message, ToolCall
from strategies.chat.tokens import ChatTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROOT = Path(__file__).parents[1]
TEMPLATES = ["smollm2", "qwen3", "llama3_1", "gemma3"]
CONTROL_TOKENS = "<|start_header_id|> <|end_header_id|> <|eot_id|> <start_of_turn> <end_of_turn>".split()


STRATEGIES = sorted(path.stem for path in ROOT.glob("conf/strategy/*.yaml") if "controls." not in path.read_text())


@cache
def built(overrides, window=480, buffer=60):
    (job,) = compose_cells(f"strategy={overrides} window={window} buffer_tokens={buffer}".split())
    return instantiate({key: 7 if value == "fit" else value for key, value in job.config.strategy.items()}, "strategy")


def doc_example(page, containing):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text())
    return next(block for block in blocks if containing in block)


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    return path


def json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@cache
def raw_tokenizer(template=None):
    """A small model's tokenizer, under one of the real chat templates that trl ships."""
    return under_template(template, *CONTROL_TOKENS) if template else AutoTokenizer.from_pretrained(MODEL)


def with_saved_tokenizer(model):
    """Puts its tokenizer in this test's cache folder, as any earlier run with the model would have."""
    saved_tokenizer.cache_clear()
    describe_model(model, None, {})


def trl_templates():
    return Path(find_spec("trl").origin).parent / "chat_templates"


def every_template():
    """Files with the same text need only one test."""
    return sorted({path.read_text(): path.stem for path in sorted(trl_templates().glob("*.jinja"))}.values())


def under_template(template, *control_tokens):
    tokenizer = copy(_with_control_tokens(control_tokens))
    tokenizer.chat_template = (trl_templates() / f"{template}.jinja").read_text()
    return tokenizer


@cache
def _with_control_tokens(tokens):
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.add_special_tokens({"additional_special_tokens": list(tokens)})
    return tokenizer


@cache
def chat_tokenizer(template=None):
    return ChatTokenizer(raw_tokenizer(template), enable_thinking=False)


def history(*turns):
    """A string is an exchange's user message or reply, in turn; a tuple is a call with these results."""
    messages, role = [], "user"
    for turn in turns:
        if isinstance(turn, tuple):
            calls = tuple(ToolCall(f"call0000{n}", "search", f'{{"page": {n}}}') for n in range(len(turn)))
            messages.append(("assistant", "", calls, ""))
            messages += [("tool", result, (), call.id) for call, result in zip(calls, turn, strict=True)]
        else:
            messages.append((role, turn, (), ""))
            role = "assistant" if role == "user" else "user"
    return tuple(Message(*fields, position=position) for position, fields in enumerate(messages))


def chatter(exchanges, start=0):
    pair = ("how does thing {} work then, if it works at all?", "it turns round and round until it stops, thing {}.")
    return [text.format(chr(97 + n % 26) * (1 + n // 26 % 3)) for n in range(start, start + exchanges) for text in pair]


def hashed_words(model, text):
    """A deterministic stand-in for the default embedding model, with vectors of the same size."""
    counts = np.bincount([zlib.crc32(word.encode()) % 384 for word in text.split(" ")], minlength=384)
    return (counts / np.linalg.norm(counts)).astype("float32").tobytes()


class Stage:
    """Plays a history through a strategy, with `model` (a function from a call to text) in place of an engine."""

    def __init__(self, strategy, window=512, buffer=64, model=None, template=None, system="Be brief."):
        self.strategy, self.tokenizer, self.model = strategy, chat_tokenizer(template), model
        self.calls, self.events, self.state = [], Counter(), strategy.start()
        self.host = Host(
            Message("system", system),
            window,
            buffer,
            self.tokenizer.count,
            lambda call: self.tokenizer.count(call.messages, call.tools),
            self.tokenizer.count_text,
            self._complete,
            lambda event: self.events.update([event]),
            embed=hashed_words,
        )

    async def _complete(self, call):
        self.calls.append(call)
        if isinstance(reply := self.model(call), Completion):
            return reply
        ids = raw_tokenizer().encode(reply, add_special_tokens=False)
        return Completion(raw_tokenizer().decode(ids[: call.max_tokens]), len(ids) > call.max_tokens)

    def observe(self, messages):
        async def play():
            for message in messages:
                self.state = await self.strategy.observe(self.state, message, self.host)

        asyncio.run(play())
        return self

    def build(self):
        return asyncio.run(self.strategy.build(self.state, self.host))


class Reader:
    """A deterministic engine. It answers with the last long number in its prompt, and notes each number it sees."""

    max_length, concurrency, replicas = 8192, 8, 1
    caveats, isolates_cache = (), True

    def __init__(self):
        self.identity = {"engine": "transformers", "version": "test"}
        self.requests, self.resets, self.starts, self.rule = [], [], 0, lambda text, request: None

    async def generate(self, request, replica=0):
        self.requests.append(request)
        await asyncio.sleep(0)
        text = raw_tokenizer().decode(request.ids)
        reply = self.rule(text, request)
        ids = raw_tokenizer().encode(self._reply(text, request) if reply is None else reply, add_special_tokens=False)
        kept = ids[: request.max_tokens]
        return Response(raw_tokenizer().decode(kept), max(len(kept), 1), len(ids) > len(kept))

    def _reply(self, text, request):
        numbers = re.findall(r"\d{5}", text)
        if request.choices:
            return request.choices[zlib.crc32(text.encode()) % len(request.choices)]
        if request.pattern:
            return "\n".join(f"- The number {number} came up" for number in numbers) or "- The chat went on"
        if "Subjects?" in text:
            return ", ".join(re.findall(r"[a-z]{4,}", text.rsplit("<|im_start|>user", 1)[1])[:2])
        return numbers[-1] if numbers else "I don't know."

    async def reset_cache(self):
        self.resets.append(len(self.requests))
