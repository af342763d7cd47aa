import itertools
import json
from contextlib import nullcontext
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from bench.analysis.results import load
from bench.analysis.summary import summarize
from bench.execute.recording import run_cells
from bench.plan.compose import compose_cells
from bench.plan.settings import ReportConfig
from tests.mock_server import mock_server
from tests.support import MODEL, Reader, chatter, history, write_lines

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_machine(monkeypatch, tmp_path):
    """Each test has its own response store, and the defaults of a machine without a GPU."""
    monkeypatch.setenv("CTXBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def reader(monkeypatch):
    engine = Reader()

    def start(*arguments):
        engine.starts += 1
        return nullcontext(engine)

    monkeypatch.setattr("bench.models.serving.start_engine", start)
    return engine


@pytest.fixture
def server():
    with mock_server() as server:
        yield server


@pytest.fixture
def bench(tmp_path):
    """Runs overrides as far as the records, and returns the tables."""
    numbers = itertools.count()

    def run_with(*overrides):
        given = {override.split("=")[0] for override in overrides}
        defaults = [f"model={MODEL}", "latency.turns=0", f"out={tmp_path}/run{next(numbers)}"]
        folder = run_cells(compose_cells(["-m", *(d for d in defaults if d.split("=")[0] not in given), *overrides]))
        tables = {name: pd.read_parquet(folder / f"{name}.parquet") for name in ("probes", "turns", "calls", "latency")}
        manifest = json.loads((folder / "run.json").read_text())
        assert "Failing" in str(overrides) or not any(cell["error"] for cell in manifest["cells"]), manifest["cells"]
        return SimpleNamespace(
            folder=folder, manifest=manifest, summary=summarize(load([folder]), ReportConfig()), **tables
        )

    return run_with


@pytest.fixture
def labelled(tmp_path):
    """Overrides for one conversation that opens on a fact, and is asked for it at the end."""

    def overrides(fact="The walrus is number 48213.", filler=None, between=()):
        messages = history(fact, *between, "Fine.", *(chatter(30) if filler is None else filler))
        probe = {"question": "Which walrus?", "answer": "48213", "evidence": [2 if between else 0]}
        path = write_lines(
            tmp_path / "labelled.jsonl", {"messages": [m.to_dict() for m in messages], "probes": [probe]}
        )
        return ["dataset=chat", f"dataset.path={path}", "window=512"]

    return overrides
