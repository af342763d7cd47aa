"""The Python interface, as a notebook or a test suite would use it."""

import asyncio
import shlex
from concurrent.futures import ThreadPoolExecutor

import hydra
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench import UserError, evaluate, load
from bench.cli.commands import main
from bench.evaluation import _saved
from bench.plan.arguments import cells_for
from strategies import BM25, Block, Selective, SlidingWindow
from tests.support import MODEL, ROOT, chatter, doc_example, history, json_lines

QUICK = {"engine": "none", "model": MODEL, "window": 512}
SMALL = {"name": "planted", "limit": 2, "tokens": 1200}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("bench.report.writing.PLOTS", [])
    monkeypatch.chdir(tmp_path)


def test_objects_and_names_give_the_command_lines_records():
    ours = evaluate([BM25(), "sliding", Selective()], dataset=SMALL, out="python", **QUICK)
    command = (
        f"run strategy=bm25,sliding,selective engine=none model={MODEL} window=512 dataset.limit=2 dataset.tokens=1200"
    )
    assert main([*command.split(), "out=command"]) == 0
    theirs = load("command")
    for table in ("summary", "probes", "turns"):
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(theirs, table))
    assert list(ours.summary.columns) == list(pd.read_csv("python/summary.csv").columns)
    assert ours.verdict.sentences == theirs.verdict.sentences and ours.verdict.sentences[0] in repr(ours)


def test_objects_are_named_by_what_sets_them_apart():
    class Last:
        def __init__(self, count):
            self._count = count

        def build_context(self, system_prompt, history, max_context_length, get_token_count):
            return [{"role": "system", "content": system_prompt}, *history[-self._count :]]

    given = [
        Block(0.3),
        Block(),
        SlidingWindow(32),
        SlidingWindow(96),
        Last(1),
        Last(5),
        "count strategy.window_length=3",
    ]
    summary = evaluate(given, dataset=SMALL, **QUICK).summary
    assert list(summary["cell"]) == [
        *("block strategy.keep_share=0.3", "block strategy.keep_share=0.5"),
        *("sliding buffer_tokens=32", "sliding buffer_tokens=96"),
        *("Last", "Last strategy.instance=2", "count"),
    ]
    assert summary["tokens_per_turn"].is_unique


def test_conversations_in_memory_and_at_a_path(tmp_path):
    messages = [m.to_dict() for m in history("The <b>walrus</b> is 48213.", "Fine.", *chatter(30))]
    talks = [{"messages": messages, "probes": [{"question": "Which walrus?", "answer": "48213", "evidence": [0]}]}]
    in_memory = evaluate(["sliding", "bm25"], dataset=talks, system_prompt="Say ${x}, 'a' or \"b\".", **QUICK)
    assert list(in_memory.summary["retention"]) == [0, 1] and "Say ${x}, 'a' or \"b\"." in in_memory.probes["prompt"][0]
    (path,) = in_memory.folder.glob("*.jsonl")
    for dataset in (path, str(path)):
        assert list(evaluate("bm25", dataset=dataset, **QUICK).summary["retention"]) == [1]


@settings(max_examples=25)
@given(st.text("a ,'\"\\${}[]=\n猫", min_size=1))
def test_text_stays_text(text):
    assert cells_for(["noop"], {"system_prompt": text}, [])[0].config.system_prompt == text


def test_it_works_in_a_running_loop_in_threads_and_in_a_hydra_application(reader):
    def run():
        return evaluate("summarization", dataset=SMALL, model=MODEL, window=512, latency={"turns": 0})

    async def notebook():
        return run()

    with hydra.initialize_config_dir(str(ROOT / "conf/engine"), version_base="1.3"):
        first = asyncio.run(notebook())
        assert hydra.compose("none").name == "none"
    with ThreadPoolExecutor(2) as threads:
        others = list(threads.map(lambda _: run(), range(2)))
    assert len({results.folder for results in [first, *others]}) == 3
    assert all(results.calls.equals(first.calls) for results in others)


def test_a_notebook_gets_the_verdict_and_leaderboard_as_text():
    results = evaluate("sliding", dataset=SMALL, system_prompt=["<script>", "b"], **QUICK)
    shown = results._repr_html_()
    assert "<table" in shown and "&lt;script&gt;" in shown and "<script>" not in shown


def test_mistakes_are_named():
    for arguments, reason in [
        ({"strategies": [BM25]}, "not its class"),
        ({"strategies": [object()]}, "no strategy"),
        ({"strategies": "sliding", "windwo": 1}, "windwo"),
        ({"strategies": "sliding", "dataset": {"limt": 1}}, "limt"),
        ({"strategies": "sliding", "dataset": "absent.jsonl"}, "no such file"),
        ({"strategies": SlidingWindow(10), "buffer_tokens": 20}, "buffer_tokens"),
    ]:
        with pytest.raises(UserError, match=reason):
            evaluate(**arguments, **QUICK)


def test_the_examples_in_the_docs(server, capsys):
    example = {}
    exec(doc_example("python.md", "BM25("), example)
    assert len(example["results"].summary) == 3
    exec(doc_example("python.md", "def test_"), example)
    example["test_the_room_number_survives"](example["results"].folder / "own")
    server.dialect = "lmstudio"
    page = (ROOT / "docs/hosted.md").read_text().replace("\\\n", " ").replace("https://api.openai.com/v1", server.url)
    commands = [shlex.split(line, comments=True)[1:] for line in page.splitlines() if line.startswith("ctxbench ")]
    for command in commands:
        assert main([*command, "dataset.limit=1", "dataset.tokens=1600", "window=768", "latency.turns=0"]) == 0
    assert len(commands) == 3 and len({body["model"] for body in server.bodies}) == 2


@pytest.mark.parametrize("given", [{"out": "file"}, {"out": "file/run", "dataset": [{}]}, {"dataset": 5}])
def test_a_wrong_kind_of_out_or_dataset_is_a_user_error(given, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="must be a"):
        evaluate("sliding", **given, **QUICK)


def test_a_frame_from_parquet_gives_the_conversations_that_were_written(tmp_path):
    asked = [{"role": "user", "content": "Room 204.", "name": "ann"}, {"role": "assistant", "content": "Noted."}]
    probes = [{"question": "Where?", "answer": "204", "evidence": [0]}, {"question": "Who?", "answer": "Ann"}]
    written = [{"id": "a", "messages": asked, "probes": probes}, {"messages": asked}]
    pd.DataFrame(written).to_parquet("log.parquet")
    assert json_lines(_saved(pd.read_parquet("log.parquet"), tmp_path)) == written
