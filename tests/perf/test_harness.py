"""The harness's own speed, and the transformers engine's."""

import asyncio
from contextlib import closing
from itertools import islice
from statistics import fmean
from time import perf_counter

import pytest
import torch
import transformers
from langchain_core.messages import convert_to_messages, trim_messages

from bench.data.conversation import numbered, starts_turn
from bench.data.planted.generator import Planted
from bench.data.public.longmemeval import LongMemEval
from bench.execute.recording import run_cells
from bench.models.engines.embedded import TransformersEngine
from bench.models.engines.protocol import Request
from bench.models.hardware import cpu_dtype
from bench.models.model import describe_model
from bench.plan.compose import compose_cells
from strategies import Completion, Host, Message, SlidingWindow, lift
from strategies.chat.tokens import ChatTokenizer
from tests.support import MODEL, STRATEGIES, built, chat_tokenizer, hashed_words, raw_tokenizer, shared

SYSTEM, WINDOW, BUFFER = Message("system", "You are a helpful assistant."), 4096, 512
LONGMEMEVAL = "data/longmemeval/longmemeval_s_100.json.gz"


def plain_chat(turns):
    """No text repeats, so that nothing is counted from memory that a real chat would have to count."""
    source = next(Planted(tokens=100 * turns).conversations(0)).messages
    said = [m for m in source if m.role != "tool" and not m.tool_calls][: 2 * turns]
    return numbered(Message(m.role, f"{m.content} ({n})") for n, m in enumerate(said))


def turn_times(strategy, messages):
    """With a cold counter, and models that answer at once."""
    tokenizer = ChatTokenizer(raw_tokenizer())

    async def complete(call):
        words = call.messages[-1].content.split()
        return Completion(call.choices[0] if call.choices else f"- The {' '.join(words[2:12])}, {words[3]}")

    async def play():
        state, times, start = strategy.start(), [], perf_counter()
        for message in messages:
            if starts_turn(messages, message.position):
                await strategy.build(state, host)
                times.append(perf_counter() - start)
                start = perf_counter()
            state = await strategy.observe(state, message, host)
        return times

    host = Host(
        SYSTEM,
        WINDOW,
        BUFFER,
        tokenizer.count,
        lambda call: tokenizer.count(call.messages),
        tokenizer.count_text,
        complete,
        embed=hashed_words,
    )
    return asyncio.run(play())


def test_sliding(table, timed, stopwatch):
    messages, roles = plain_chat(345), {"system": "system", "human": "user", "ai": "assistant"}
    theirs = convert_to_messages([m.to_dict() for m in (SYSTEM, *messages)])
    ends = range(2, len(theirs), 20)  # it keeps no state, so every tenth turn gives its mean

    def count(kept):
        chat = [{"role": roles[m.type], "content": m.content} for m in kept]
        return len(raw_tokenizer().apply_chat_template(chat, add_generation_prompt=True)["input_ids"])

    options = {"max_tokens": WINDOW - BUFFER, "token_counter": count, "include_system": True, "start_on": "human"}
    peer = stopwatch(lambda: [trim_messages(theirs[:end], **options) for end in ends]) / len(ends)
    turns = sum(starts_turn(messages, i) for i in range(len(messages)))
    ours = timed(lambda: turn_times(lift(SlidingWindow(BUFFER)), messages)) / turns
    against = f"LangChain `trim_messages`, {1000 * peer:.0f} ms"
    table.append(
        (f"`sliding`, {turns} turns: {1000 * ours:.2f} ms a turn", against, "50x faster", f"{peer / ours:.0f}x")
    )


@pytest.mark.parametrize("name", [name for name in STRATEGIES if name != "count_fit"])
def test_ten_times_the_history(name, table, timed):
    strategy, messages, times = lift(built(name, WINDOW, BUFFER)), plain_chat(3200), []
    timed(lambda: times.extend(turn_times(strategy, messages)))
    early, late = fmean(times[200:300]), fmean(times[2000:3000])
    work = f"`{name}`, turns 2,000 to 3,000: {1000 * late:.3f} ms a turn"
    target = "linear at worst" if name in ("bm25", "hybrid") else "within 1.5x"
    table.append((work, f"turns 200 to 300, {1000 * early:.3f} ms", target, f"{late / early:.2f}x"))


def test_longmemeval_without_a_model(table, timed, stopwatch, tmp_path):
    path, backend = shared(LONGMEMEVAL), raw_tokenizer().backend_tokenizer
    texts = [
        message.text for conversation in LongMemEval(str(path)).conversations(0) for message in conversation.messages
    ]
    once = stopwatch(lambda: [len(backend.encode_batch_fast([text])[0]) for text in texts])
    overrides = ["engine=none", "strategy=sliding", "dataset=longmemeval", f"dataset.path={path}", f"window={WINDOW}"]
    ours = timed(lambda: run_cells(compose_cells([*overrides, f"model={MODEL}", f"out={tmp_path}/run"])))
    work = f"a `sliding` cell over 100 LongMemEval histories, no model: {ours:.0f} s"
    table.append((work, f"tokenizing them once, on one core, {once:.0f} s", "within 3x", f"{ours / once:.2f}x"))


def test_transformers_engine(table, timed, stopwatch):
    requests = [
        Request(chat_tokenizer().prompt([SYSTEM, *conversation.messages, Message("user", probe.question)]).ids, 16)
        for conversation in islice(Planted(tokens=900, facts=7, checkpoints=(1.0,)).conversations(0), 2)
        for probe in conversation.probes
    ]
    plain = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=cpu_dtype())
    loop = stopwatch(
        lambda: [plain.generate(torch.tensor([r.ids]), max_new_tokens=16, do_sample=False) for r in requests]
    )

    async def together(engine):
        await asyncio.gather(*map(engine.generate, requests))

    with closing(TransformersEngine(describe_model(MODEL, None, {}), WINDOW)) as engine:
        ours = timed(lambda: asyncio.run(together(engine)))
    work = f"transformers engine, {len(requests)} probes on 2 contexts: {ours:.1f} s"
    table.append((work, f"a `generate` loop, {loop:.1f} s", "3x faster", f"{loop / ours:.1f}x"))
