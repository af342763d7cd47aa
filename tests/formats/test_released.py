"""Each folder here was written by a release, and must open whole in every later one."""

import asyncio
import shutil
from pathlib import Path

import pandas as pd
import pytest

from bench.cli import main
from bench.engines.dispatch import Dispatcher
from bench.engines.protocol import Request, Response
from bench.engines.store import Store
from bench.model import Model
from tests.support import Reader


@pytest.fixture(params=sorted(Path(__file__).parent.glob("v*")), ids=lambda path: path.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "released")


def test_a_run_gives_the_same_figures(released, monkeypatch):
    monkeypatch.setattr("bench.report.writing.PLOTS", [])
    run = released / "run"
    before = pd.read_csv(run / "summary.csv")
    for command in ("report", "rescore", "export"):
        assert main([command, str(run)]) == 0
        pd.testing.assert_frame_equal(pd.read_csv(run / "summary.csv")[before.columns], before)
    assert main(["compare", str(run), str(run)]) == 0


def test_a_store_still_answers(released):
    requests = [Request((5, 6, 7), 4), Request((5, 6, 7), 4, ("a", "b"), "a+", "{}")]
    with Store(released / "responses.sqlite") as store:
        dispatcher = Dispatcher(Reader(), Model("m", "r1", None, None), store)
        responses = [asyncio.run(dispatcher.generate(request)) for request in requests]
    assert responses == [Response("Zürich", 3, False), Response("a", 4, True)]
