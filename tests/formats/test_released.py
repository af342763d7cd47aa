"""Each folder here was written by a release, and must open whole in every later one."""

import asyncio
import json
import shutil
from pathlib import Path

import openai
import pandas as pd
import pytest

from bench.cli.commands import main
from bench.models.engines.protocol import Request, Response
from bench.models.model import Model
from bench.models.queue import Dispatcher
from bench.models.store import Store
from strategies import Memory
from strategies.memory import SAVED_FORMAT
from tests.mock_server import mock_server
from tests.support import MODEL, Reader, built, chat_tokenizer

HERE = Path(__file__).parent


@pytest.mark.parametrize(("release", "summarized"), [("0.1.0", 4 / 6), ("0.2.0", 1 / 2)])
def test_a_run_gives_the_same_figures(release, summarized, tmp_path, monkeypatch):
    monkeypatch.setattr("bench.report.writing.PLOTS", [])
    run = shutil.copytree(HERE / release / "run", tmp_path / "run")
    # These releases also counted as early the facts that were asked while still in the window.
    before = pd.read_csv(run / "summary.csv").drop(columns=["early_recall", "early_recall_low", "early_recall_high"])
    for command in ("report", "rescore", "export"):
        if (release, command) == ("0.2.0", "rescore"):  # one reply declines and then guesses, which is now `wrong`
            before.loc[before["cell"] == "sliding", ["wrong_rate", "abstained_rate"]] += [0.1, -0.1]
        assert main([command, str(run)]) == 0
        after = pd.read_csv(run / "summary.csv")
        pd.testing.assert_frame_equal(after[before.columns], before)
    cells = after.set_index("cell")
    assert list(cells.loc[["noop", "sliding", "summarization"], "early_recall"]) == pytest.approx([0, 0, summarized])
    answers = pd.read_parquet(run / "calls.parquet").query("cell == 'sliding'")
    recomputed = (answers["prompt_tokens"] - answers["reusable_tokens"]).mean()
    assert cells.loc["sliding", "recomputed_tokens_per_probe"] == pytest.approx(recomputed)
    assert main(["compare", str(run), str(run)]) == 0


def stored(release, tmp_path, engine, model, requests):
    with Store(Path(shutil.copy(HERE / release / "responses.sqlite", tmp_path))) as store:
        dispatcher = Dispatcher(engine, model, store)
        responses = [asyncio.run(dispatcher.generate(request)) for request in requests]
    assert not engine.requests
    return responses


def test_a_store_still_answers_constrained_requests(tmp_path):
    requests = [Request((5, 6, 7), 4), Request((5, 6, 7), 4, ("a", "b"), "a+", "{}")]
    responses = stored("0.1.0", tmp_path, Reader(), Model("m", "r1", None, None), requests)
    assert responses == [Response("Zürich", 3, False), Response("a", 4, True)]


def test_a_store_still_holds_the_answers_of_its_run(tmp_path):
    manifest = json.loads((HERE / "0.2.0/run/run.json").read_text())
    probes = pd.read_parquet(HERE / "0.2.0/run/probes.parquet").query("cell == 'sliding'")
    engine = Reader()
    engine.identity = {key: manifest["engines"][0][key] for key in ("engine", "version", "torch", "device", "dtype")}
    model = Model(MODEL, manifest["cells"][0]["model_revision"], None, None)
    requests = [Request(chat_tokenizer().tokenize(prompt).ids, 32) for prompt in probes["prompt"]]
    assert [r.text for r in stored("0.2.0", tmp_path, engine, model, requests)] == list(probes["response"])


@pytest.mark.parametrize("path", sorted(HERE.glob("*/memory/*.json")), ids=lambda path: str(path.relative_to(HERE)))
def test_a_saved_state_opens_whole_and_goes_on(path):
    released = json.loads(path.read_text())
    with mock_server() as server:
        client = openai.OpenAI(base_url=server.url, api_key="none")
        options = {"window": 480, "buffer_tokens": 60, "system_prompt": "Be brief.", "client": client, "model": MODEL}
        memory = Memory(built(released["strategy"]), chat_tokenizer(), **options)
        memory.restore(released["saved"])
        assert_holds(json.loads(memory.save()), json.loads(released["saved"]) | {"format": SAVED_FORMAT})
        sent, expected = memory.build(), with_notes_moved(released["built"])
    if path.stem in ("hierarchical", "hybrid", "selective_handed_over"):
        # These choose what to fetch as they build, and now choose differently. What they had stored is still found.
        told = {"hierarchical": "walrus, number", "hybrid": "The walrus is number 48213."}.get(
            path.stem, "my locker is"
        )
        assert (sent[0], sent[-1]) == (expected[0], expected[-1]) and told in json.dumps(sent)
    else:
        assert sent == expected


def assert_holds(new, old):
    """Every value of the old state is in the new one, which may have more fields."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(*((sorted(new[key]), sorted(value)) if key == "sources" else (new[key], value)))
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def with_notes_moved(messages):
    """Release 0.2.0 sent a summary or an index after the system prompt. It is now an exchange of its own."""
    system, _, notes = messages[0]["content"].partition("\n\n")
    moved = [{"role": "user", "content": notes}, {"role": "assistant", "content": "OK."}] if notes else []
    return [{"role": "system", "content": system}, *moved, *messages[1:]]
