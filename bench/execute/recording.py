"""Runs cells into a run folder."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

from bench.errors import UserError
from bench.execute.progress import Display
from bench.execute.run import Run, Shard
from bench.execute.shards import record_in_shards
from bench.execute.tuner import Tuner, check_raceable
from bench.models.serving import Models
from bench.models.spending import Meter
from bench.models.store import open_store
from bench.plan.cells import Cell
from bench.plan.setup import Setup, set_up
from bench.records.manifest import describe_cell, describe_run
from bench.records.tables import Recorder, claiming, finished_manifest, new_folder, write_manifest
from bench.report.names import display_names
from bench.scoring.rescore import rescore


def run_cells(cells: Sequence[Cell], launcher: Sequence[str] = (), racing: bool = False) -> Path:
    """Returns the run's folder, with its records written and judged. However it ends, it says what it spent."""
    config = cells[0].config
    folder = Path(config.out).expanduser() if config.out else new_folder()
    finished, meter = finished_manifest(folder), Meter(config.max_spend)
    refusal = UserError(f"{folder} already holds a finished run: choose another out")
    if finished and (folder / "report.html").exists() and (finished["judge"] or not config.judge):
        raise refusal
    try:
        with open_store(config.store) as store:
            models = Models(store, meter)
            setups = set_up(cells, models)
            if racing:
                check_raceable(setups, launcher)
            if finished and not _is_same_run(finished, setups, racing):
                raise refusal
            if not finished:
                with claiming(folder):
                    if racing:
                        record_race(setups, models, folder)
                    elif launcher or config.shards > 1:
                        record_in_shards(setups, launcher, folder, models)
                    else:
                        record(setups, models, folder, Shard())
        if config.judge:
            rescore(folder, judge_model=config.judge, meter=meter)
    finally:
        meter.tell()
    return folder


def record(setups: Sequence[Setup], models: Models, folder: Path, shard: Shard) -> None:
    started, names = perf_counter(), display_names([setup.cell for setup in setups])
    with _recording(names, models, folder, shard) as run:
        status = run.execute(setups)
    write_manifest(folder, describe_run(setups, names, status, models.meter, perf_counter() - started))


def record_race(setups: Sequence[Setup], models: Models, folder: Path) -> None:
    """The tables and the cells in run.json are those of an ordinary run of the finalists on the confirming data."""
    started, names = perf_counter(), display_names([setup.cell for setup in setups])
    with _recording(names, models, folder, Shard()) as run:
        tuner = Tuner(setups, names, run)
        status = tuner.execute()
    manifest = describe_run(tuner.reported, names, status, models.meter, perf_counter() - started)
    # With a hash of its own, it can't be merged or compared with a run on all of the conversations.
    census = vars(setups[0].dataset.census_of(tuner.confirming))
    for cell in manifest["cells"]:
        cell["data"] |= census
    write_manifest(folder, manifest | {"race": tuner.describe() | {"grid": _identities(map(describe_cell, setups))}})


@contextmanager
def _recording(names: Mapping[Cell, str], models: Models, folder: Path, shard: Shard) -> Iterator[Run]:
    write_manifest(folder, {"status": "running"})
    with Recorder(folder, {cell.id: name for cell, name in names.items()}) as recorder, Display() as display:
        yield Run(models, recorder.add, display, folder, shard)


def _is_same_run(manifest: dict[str, Any], setups: Sequence[Setup], racing: bool) -> bool:
    """A run that was stopped before its report or its judge may be taken up, but only with the same data and models."""
    recorded = manifest.get("race", {}).get("grid") if racing else _identities(manifest["cells"])
    return recorded == _identities(map(describe_cell, setups))


def _identities(cells: Iterable[dict[str, Any]]) -> str:
    keys = ("id", "model_revision", "strategy_model_revision", "embedder_revision")
    return hashlib.sha256(repr([(cell["data"]["sha256"], *map(cell.get, keys)) for cell in cells]).encode()).hexdigest()
