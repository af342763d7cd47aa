"""The study's retention figures, on data that no strategy was tuned on. Each test prints its own."""

from types import SimpleNamespace

import pytest

from tests.retention import samples
from tests.support import shared

COLUMNS = ["retention", "retention_low", "retention_high", "recomputed_tokens_per_turn", "recomputed_tokens_per_probe"]
FEW = "strategy=sliding,bm25,selective,hybrid"


@pytest.fixture
def measure(bench, monkeypatch):
    def retention(conversations, *overrides):
        source = SimpleNamespace(conversations=lambda seed: iter(conversations))
        monkeypatch.setattr("bench.data.dataset.instantiate", lambda *arguments: source)
        everything = ["model=HuggingFaceTB/SmolLM3-3B", "dataset.limit=null", "dataset.kinds=null"]
        run = bench("experiment=retention", *everything, *overrides)
        asked = run.probes[run.probes["answerable"]].astype({"retained": float})
        by_kind = asked.pivot_table("retained", "cell", "kind").round(2)
        counts = asked[asked["cell"] == "hybrid"].groupby("kind")["conversation"].agg(["size", "nunique"]).T
        print("", run.summary[COLUMNS].round(3).to_string(), by_kind.to_string(), counts.to_string(), sep="\n")
        return run.summary["retention"]

    return retention


def assert_looking_back_pays(retention):
    assert retention["hybrid"] > retention["sliding"]


@pytest.mark.parametrize("name", ["tau-bench", "swe", "longmemeval"])
def test_public_data(measure, name):
    assert_looking_back_pays(measure(samples.public(name)))


@pytest.mark.parametrize("window", [4096, 16384])
def test_locomo(measure, window):
    assert_looking_back_pays(measure(samples.locomo(), f"window={window}"))


def test_locomo_as_statements(measure):
    assert_looking_back_pays(measure(list(map(samples.as_statements, samples.locomo())), FEW))


def test_beam(measure):
    assert_looking_back_pays(
        measure(samples.read("dataset=beam", f"dataset.path={shared('data/beam')}"), "window=16384")
    )


def test_claude_code(measure):
    logs = samples.read("dataset=chat", f"dataset.path={shared('data/claude-code')}")
    retention = measure(logs, "window=16384")
    assert retention["hybrid"] > retention["noop"]


def test_crosswoz(measure):
    retention = measure(samples.public("crosswoz"), "window=384")
    assert retention["hybrid"] > retention["noop"]


def test_planted(measure):
    assert_looking_back_pays(measure(samples.planted(seed=0)))


@pytest.mark.parametrize(("language", "lower"), [("en", False), ("en", True), ("de", False), ("zh", False)])
def test_talk(measure, language, lower):
    assert_looking_back_pays(measure(list(samples.talk(language, lower)), FEW, "window=1024"))
