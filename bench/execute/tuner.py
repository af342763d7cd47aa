"""Runs a race: the screen that needs no model, the rounds, and then the finalists on fresh conversations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from bench.analysis.cell_info import CellInfo
from bench.analysis.measures import EARLY_RECALL, EARLY_RETENTION, RECALL
from bench.data.dataset import data_key
from bench.errors import UserError
from bench.execute.ledger import Ledger
from bench.execute.racing import FEWEST_CONVERSATIONS, FINALISTS, Race, Standings, split
from bench.execute.run import Round, Run, Status
from bench.execute.scoreboard import Scoreboard
from bench.plan.cells import Cell, grouped
from bench.plan.settings import EngineConfig
from bench.plan.setup import Setup
from bench.records.manifest import describe_cell
from bench.records.tables import Row, TurnRow

SCREENED = 12  # conversations: enough to show a broken limit, and little of the harness's time


def check_raceable(setups: Sequence[Setup], launcher: Sequence[str]) -> None:
    answering = {setup.answering.config.engine_key for setup in setups}
    conversations = setups[0].dataset.census.conversations
    if launcher or setups[0].config.shards > 1:
        raise UserError("tune takes no shards or launcher, since each round waits for the last: use workers")
    if len({data_key(setup.config) for setup in setups}) > 1:
        raise UserError("tune races cells on the same conversations: give one dataset, seed and system_prompt")
    if len(answering) > 1 or len({setup.strategy_calls.config.engine_key for setup in setups} - answering) > 1:
        raise UserError("tune keeps its models loaded: give one model, one engine and at most one strategy_model")
    if sum(not (setup.is_control or setup.left_out) for setup in setups) < 2:
        raise UserError("tune needs at least two cells that aren't controls: for one, use run")
    if setups[0].config.report.max_ttft_p95_ms and setups[0].config.engine.name == "none":
        raise UserError("report.max_ttft_p95_ms needs a model to time, and engine=none has none")
    if conversations < FEWEST_CONVERSATIONS:
        raise UserError(
            f"tune needs {FEWEST_CONVERSATIONS} conversations, to race on some and confirm on others, "
            f"and has {conversations}: raise dataset.limit, or use run"
        )


class Tuner:
    """It is the race's `Track`. Only the confirming rows reach the run's own `record`."""

    def __init__(self, setups: Sequence[Setup], names: Mapping[Cell, str], run: Run) -> None:
        self._setups, self._run = {names[setup.cell]: setup for setup in setups}, run
        self._names = {cell.id: name for cell, name in names.items()}
        self._dataset, self._options = setups[0].dataset, setups[0].config.report
        self._racing, self.confirming = split(self._dataset.census.conversations, setups[0].config.seed)
        racing = (self._dataset[number] for number in self._racing)
        self._ids, self._probes = zip(*((each.id, len(each.probes)) for each in racing), strict=True)
        contenders = [name for name, setup in self._setups.items() if not (setup.is_control or setup.left_out)]
        self._race = Race(contenders, len(self._racing), len(self.confirming), self)
        cells = [CellInfo(name, run.folder, describe_cell(self._setups[name]), {}) for name in contenders]
        self._has_model, self._ledger = cells[0].has_model, Ledger()
        self._scored = Scoreboard(cells, self._options)
        unanswered = [replace(cell, recorded={**cell.recorded, "engine": "none"}) for cell in cells]
        self._screened = Scoreboard(unanswered, self._options.model_copy(update={"max_ttft_p95_ms": None}), ranks=False)
        self._screened_on = min(max(SCREENED, self._race.stops[0]), len(self._racing))
        self._seen = dict.fromkeys(contenders, 0)
        self._longest = 0  # the window that would hold every racing conversation that was seen
        self._confirmed: list[str] = []

    def execute(self) -> Status:
        retention = self._screen()
        run = replace(self._run, record=self._record, schedule=lambda _: self._schedule(retention))
        return run.execute(list(self._setups.values()))

    @property
    def reported(self) -> list[Setup]:
        """The cells that were confirmed, and those that the report must say were skipped or failed."""
        return [setup for name, setup in self._setups.items() if name in self._confirmed or not self._running([name])]

    def describe(self) -> dict[str, Any]:
        race, grid = self._race, self._race.grid_cost
        confirmations = sum(name in self._seen for name in self._confirmed) * len(self.confirming)
        return {
            "racing": len(self._racing),
            "confirming": len(self.confirming),
            "replays": sum(self._seen.values()) + confirmations,
            "token_share": self._ledger.spent / grid if grid and self._has_model else None,
            "longest_tokens": self._longest,
            "finalists": [finalist.cell for finalist in race.finalists],
            "cells": [asdict(left) for left in (*race.finalists, *reversed(race.dropped.values()))],
        }

    def standings(self, cells: Sequence[str], seen: int) -> Standings:
        return self._standings(self._scored, cells, seen)

    def costs(self, cells: Sequence[str], seen: int) -> list[float]:
        """Conversations differ in length, so those seen are scaled to the average one by their probes."""
        census, probes = self._dataset.census, sum(self._probes[:seen])
        scale = census.probes / census.conversations / probes if probes else 1 / seen
        return [scale * tokens for tokens in self._ledger.costs(cells, self._ids[:seen])]

    def spent(self) -> float:
        return self._ledger.spent

    def _screen(self) -> Standings | None:
        """Replays the cells that make no calls without a model. Returns their retention."""
        free = [name for name in self._race.cells if not _calls_a_model(self._setups[name])]
        if not (free and self._has_model):
            return None

        def record(rows: Iterable[Row]) -> None:
            self._screened.add(rows := list(rows))
            self._ledger.add(rows, self._names, sent=False)

        seen = self._screened_on
        self._run.display.say(f"screen: {len(free)} cells on {seen} conversations, without the model")
        run = replace(self._run, record=record, status=Status(), schedule=lambda s: [self._round(s, 0, seen)])
        self._run.status.errors |= run.execute([_without_a_model(self._setups[name]) for name in free]).errors
        standings = self._standings(self._screened, free, seen)
        self._race.screen(standings, seen)
        return standings

    def _schedule(self, retention: Standings | None) -> Iterator[Round]:
        is_timed, timed = self._options.max_ttft_p95_ms is not None, set[str]()
        if retention and not is_timed:  # a leader that proves too slow would set no standard
            yield from self._pilot(retention)
        for cells, seen in self._race.rounds():
            self._run.display.say(f"round {self._race.round}: {len(cells)} cells on {seen} conversations")
            yield from self._up_to(cells, seen)
            if is_timed and (new := [name for name in cells if name not in timed]):
                timed.update(new)
                yield Round(self._running(new), lambda _: (), timed=True)
        # If none is within the limits, the last to go are confirmed, so that the report can say what to change.
        last = [name for name in reversed(self._race.dropped) if self._running([name])][:FINALISTS]
        finalists = [finalist.cell for finalist in self._race.finalists] or last
        self._confirmed = [*finalists, *(name for name, setup in self._setups.items() if setup.is_control)]
        self._run.display.say(f"confirming {len(finalists)} finalists on {len(self.confirming)} other conversations")
        yield Round(self._running(self._confirmed), lambda _: self.confirming, timed=True)

    def _pilot(self, retention: Standings) -> Iterator[Round]:
        """The model answers for the cell that retains most, which sets a standard for the others' retention."""
        seen, doubted = self._screened_on, retention.unfit | retention.doubtful
        fit = [name for name in retention.hits if name not in doubted]
        if len(fit) <= FINALISTS:
            return
        leader = fit[0]
        # Only a planted fact can't be guessed, or found outside its evidence.
        if not RECALL.select(self._screened.results([leader], self._ids[:seen]).probes)["planted"].all():
            return
        yield from self._up_to([leader], seen)
        recall = self.standings([leader], seen)
        # The two are paired only if they are of the same probes: a server may have left some unanswered.
        same_facts = (recall.measure == EARLY_RECALL.label) == (retention.measure == EARLY_RETENTION.label)
        same_probes = same_facts and len(recall.conversations) == len(retention.conversations) > 0
        if same_probes and not (recall.unfit or recall.doubtful):
            self._race.drop_below(leader, recall.hits[leader], retention, seen)

    def _up_to(self, cells: Sequence[str], seen: int) -> Iterator[Round]:
        for alike in grouped([name for name in cells if self._seen[name] < seen], self._seen.__getitem__):
            yield self._round(self._running(alike), self._seen[alike[0]], seen)
            self._seen |= dict.fromkeys(alike, seen)

    def _round(self, setups: Sequence[Setup], start: int, end: int) -> Round:
        return Round(setups, lambda _: self._racing[start:end])

    def _record(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        self._ledger.add((row for row in rows if self._names[row.cell] in self._seen), self._names, sent=True)
        if self._confirmed:
            self._run.record(rows)
        else:
            self._scored.add(rows)
            self._longest = max([self._longest, *(row.whole_tokens or 0 for row in rows if isinstance(row, TurnRow))])

    def _standings(self, board: Scoreboard, cells: Sequence[str], seen: int) -> Standings:
        # An error's text may quote a conversation, so it stays with the cell's own record.
        stopped = {name: "failed, or was skipped" for name in cells if not self._running([name])}
        if not (running := [name for name in cells if name not in stopped]):
            return Standings({}, np.empty(0), unfit=stopped)
        standings = board.standings(board.results(running, self._ids[:seen]))
        return replace(standings, unfit=standings.unfit | stopped)

    def _running(self, cells: Iterable[str]) -> list[Setup]:
        return self._run.status.still_running(self._setups[name] for name in cells)


def _calls_a_model(setup: Setup) -> bool:
    return getattr(setup.strategy, "needs_model", False) or setup.config.replay == "live"


def _without_a_model(setup: Setup) -> Setup:
    config = setup.answering.config.model_copy(update={"engine": EngineConfig(name="none")})
    role = replace(setup.answering, config=config)
    return replace(setup, answering=role, strategy_calls=role)
