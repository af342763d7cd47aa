"""Retention on data that no strategy was tuned on. Each test prints its figures."""

from types import SimpleNamespace

import pytest

from tests.retention import samples

COLUMNS = ["retention", "retention_low", "retention_high", "recomputed_tokens_per_turn", "recomputed_tokens_per_probe"]


@pytest.fixture
def check(bench, monkeypatch):
    def measure(conversations, window=4096):
        source = SimpleNamespace(conversations=lambda seed: iter(conversations))
        monkeypatch.setattr("bench.data.dataset.instantiate", lambda *arguments: source)
        cells = [
            "strategy=sliding,selective,bm25,hybrid",
            f"window={window}",
            "dataset.limit=null",
            "dataset.kinds=null",
        ]
        run = bench("engine=none", "model=HuggingFaceTB/SmolLM3-3B", *cells)
        asked = run.probes[run.probes["answerable"]].astype({"retained": float})
        by_kind = asked.pivot_table("retained", "kind", "cell").round(2).assign(probes=asked.value_counts("kind") // 4)
        print("", run.summary[COLUMNS].round(3).to_string(), by_kind, sep="\n")
        retention = run.summary["retention"]
        assert retention["hybrid"] > retention["sliding"]

    return measure


def test_locomo(check):
    check(samples.locomo())


def test_locomo_as_statements(check):
    check(list(map(samples.as_statements, samples.locomo())))


@pytest.mark.parametrize("name", ["longmemeval", "tau-bench", "swe"])
def test_public_data(check, name):
    check(samples.public(name))


def test_planted(check):
    check(samples.planted(seed=0))


@pytest.mark.parametrize(("language", "lower"), [("en", False), ("en", True), ("de", False), ("zh", False)])
def test_talk(check, language, lower):
    check(list(samples.talk(language, lower)), window=1024)
