"""Strategies outside the harness, through the real openai client."""

import asyncio

import openai
import pytest

from strategies import Estimator, Hierarchical, Memory, Noop, SlidingWindow, Summarization, WindowOverflowError
from tests.mock_server import mock_server
from tests.support import MODEL, STRATEGIES, Reader, built, chat_tokenizer, chatter, doc_example, history

TALK = history("The walrus is number 48213.", ("It sleeps " * 30,), "Fine.", *chatter(16), "Which walrus?")
LIMITS = {"window": 480, "buffer_tokens": 60}


@pytest.fixture(scope="module")
def running():
    with mock_server() as server:
        yield server, openai.OpenAI(base_url=server.url, api_key="none", max_retries=0)


@pytest.fixture
def server(running):
    server, server.client = running[0], running[1]
    server.dialect, server.bodies, server.refuse, server.reader = "vllm", [], lambda handler: None, Reader()
    return server


def memory_for(strategy, server, messages=(), counter=None):
    memory = Memory(
        strategy, counter or chat_tokenizer(), **LIMITS, system_prompt="Be brief.", client=server.client, model=MODEL
    )
    for message in messages:
        memory.add(message.to_dict())
    return memory


def test_the_example_in_the_docs(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    example = {}
    exec(doc_example("application.md", "def reply"), example)
    server.reader.rule = lambda text, request: None if "Which walrus" in text else "Round and round."
    for text in ["The walrus is number 48213.", *chatter(50)[::2]]:
        example["reply"](text)
    assert {"role": "user", "content": "The walrus is number 48213."} not in server.bodies[-1]["messages"]
    assert example["reply"]("Which walrus?") == "48213"


@pytest.mark.parametrize("name", [*STRATEGIES, "selective strategy@strategy.overflow=hierarchical"])
def test_a_restored_state_goes_on_as_the_saved_one_does(name, server):
    lockers = [text for n in range(40) for text in (f"I decided that my locker is L{n:03}.", "Fine.")]
    talk = history(*lockers, "Which locker?") if "overflow" in name else TALK
    talk = talk[:9] if name == "noop" else talk
    unbroken = memory_for(built(name), server, talk[:-4])
    unbroken.build()
    unbroken.add(talk[-4].to_dict())
    restored = memory_for(built(name), server)
    calls = len(server.bodies)
    restored.restore(unbroken.save())
    assert len(server.bodies) == calls
    for memory in (unbroken, restored):
        for message in talk[-3:]:
            memory.add(message.to_dict())
    assert restored.build() == unbroken.build()


@pytest.mark.parametrize("name", ["sliding", "summarization", "hierarchical", "hybrid", "inspect_summary"])
def test_an_application_sends_the_prompt_that_the_harness_measures(name, server, bench, labelled):
    settings = [f"{key}={value}" for key, value in LIMITS.items()]
    data = labelled()[:2]
    served = ["engine=server", f"engine.url={server.url}", "system_prompt='Be brief.'", "fetch_sample=1"]
    measured = bench(f"strategy={name}", *data, *settings, *served, "dataset.instruction='{question}'").probes
    talk = history("The walrus is number 48213.", "Fine.", *chatter(30), "Which walrus?")
    sent = memory_for(built(name), server, talk).build()
    assert chat_tokenizer().template.render(chat_tokenizer().chat([])._replace(messages=sent)) == measured["prompt"][0]


def test_a_failed_call_loses_nothing(server):
    expected = memory_for(Summarization(), server, TALK).build()
    memory, server.refuse = memory_for(Summarization(), server, TALK), lambda handler: 503
    with pytest.raises(openai.InternalServerError):
        memory.build()
    server.refuse = lambda handler: None
    assert memory.build() == expected and "48213" in expected[1]["content"]


def test_an_async_client_and_a_server_with_only_response_format(server):
    async def build():
        async with openai.AsyncOpenAI(base_url=server.url, api_key="none") as server.client:
            return await memory_for(Hierarchical(), server, TALK, Estimator(2)).abuild()

    server.dialect, server.reader.rule = "other", lambda text, request: "walrus" if "Subjects?" in text else None
    assert "48213" in asyncio.run(build())[-3]["content"]
    assert not any("structured_outputs" in body for body in server.bodies)


def test_overlapping_builds_are_refused(server):
    async def twice():
        async with openai.AsyncOpenAI(base_url=server.url, api_key="none") as server.client:
            memory = memory_for(Summarization(), server, TALK)
            return await asyncio.gather(memory.abuild(), memory.abuild(), return_exceptions=True)

    first, second = asyncio.run(twice())
    assert first[-1]["content"] == "Which walrus?" and isinstance(second, RuntimeError)


def test_half_an_emoji_can_be_saved(server):
    memory = memory_for(Noop(), server, history("hello \ud83d"))
    assert "hello ?" in memory.save() and memory.build()[-1]["content"] == "hello ?"


def test_after_a_real_overflow_summarization_cuts_earlier(server):
    memory = memory_for(Summarization(), server, TALK[:17], Estimator(6))
    assert len(memory.build()) > len(memory.build(overflowed=True)) == 4  # system, summary, "OK.", request


def test_mistakes_are_named(server):
    with pytest.raises(ValueError, match="give client and model"):
        Memory(Summarization(), Estimator(), **LIMITS)
    with pytest.raises(ValueError, match="another buffer_tokens"):
        memory_for(SlidingWindow(10), server)
    with pytest.raises(ValueError, match="saved by Noop"):
        memory_for(SlidingWindow(60), server).restore(memory_for(Noop(), server).save())
    with pytest.raises(WindowOverflowError, match="window of 480"):
        memory_for(Noop(), server, TALK).build()
    with pytest.raises(WindowOverflowError, match="can't make"):
        memory_for(SlidingWindow(60), server, TALK).build(overflowed=True)
    with pytest.raises(ValueError, match="must be text"):
        memory_for(Noop(), server).add({"role": "user", "content": 7})


@pytest.mark.parametrize("name", ["FirstAndLast", "Titled"])
def test_the_strategies_in_the_docs(name, bench, reader, server, tmp_path, monkeypatch):
    (tmp_path / f"{name.lower()}.py").write_text(doc_example("strategies.md", f"class {name}"))
    monkeypatch.syspath_prepend(tmp_path)
    run = bench(f"strategy._target_={name.lower()}.{name}", "+strategy.recent=5", "dataset.limit=1")
    assert (run.turns["status"] == "ok").mean() > 0.9 and run.probes["retained"].any()
    strategy = getattr(__import__(name.lower()), name)(recent=5)
    memory, restored = memory_for(strategy, server, TALK), memory_for(strategy, server)
    sent = memory.build()
    restored.restore(memory.save())
    assert restored.build() == sent and "48213" in str(sent) and len(sent) < 10
