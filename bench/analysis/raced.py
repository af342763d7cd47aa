"""The verdict of a race. Its winner was chosen before the confirming conversations, which only judge it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from bench.analysis import recorded, sentences
from bench.analysis.cell_info import CellInfo
from bench.analysis.choice import CLOSE
from bench.analysis.measures import leads
from bench.analysis.results import Results
from bench.analysis.statistics import Estimate
from bench.analysis.verdict import Verdict, ranking_measure
from bench.plan.settings import ReportConfig

Record = Mapping[str, Any]  # the race's entry in run.json
MERGED = (
    "These are the finalists of several races, and the choice among them was made on the conversations "
    "that also give its interval, which may flatter it."
)


def race_of(results: Results) -> Record | None:
    race: Record | None = results.cells[0].run.get("race")
    return race if len({cell.folder for cell in results.cells}) == 1 else None


def with_race(verdict: Verdict, results: Results, summary: pd.DataFrame, options: ReportConfig) -> Verdict:
    """Recommends the race's first finalist that meets the limits. Choosing by these scores would flatter the choice."""
    races = [cell.run["race"] for cell in results.cells if "race" in cell.run]
    if races and (roomy := recorded.roomy_cells(results, options)):
        return _fitting(verdict, results, roomy, max(race["longest_tokens"] for race in races))
    if not (race := race_of(results)):
        return replace(verdict, warnings=[*verdict.warnings, MERGED]) if races else verdict
    if verdict.best is None:
        only = "That is of the finalists only: the race's table says why the other cells were dropped."
        return replace(verdict, sentences=[*verdict.sentences, only])
    places = {entry["cell"]: place for place, entry in enumerate(race["cells"])}
    qualifying = [cell for cell in results.cells if cell.name not in verdict.excluded]
    best, *others = sorted(qualifying, key=lambda cell: places[cell.recorded["name"]])
    measure, won = verdict.measure, race["cells"][places[best.recorded["name"]]]
    gaps = leads(measure.paired(results.probes)[[cell.name for cell in (best, *others)]], best.name)
    said = [
        sentences.decision(best, results.cells),
        *sentences.figures(summary.loc[best.name], measure),
        _how_it_won(best.name, won, race),
        f"These figures are from {race['confirming']:,} other conversations, which took no part in the race.",
        *(_against(name, gap) for name, gap in gaps.items()),
        *recorded.about_the_log(results, summary, best.name),
        *ranking_measure(results, summary, options)[1],
        *sentences.terms(results, options),
    ]
    unbeaten = {name: gap for name, gap in gaps.items() if not gap.clearly_positive}
    tied = [name for name, gap in unbeaten.items() if round(abs(gap.value), 9) <= CLOSE and not gap.clearly_negative]
    return replace(verdict, sentences=said, best=best, tied=tied, unsettled=[n for n in unbeaten if n not in tied])


def about_the_race(race: Record) -> str:
    whole = len(race["cells"]) * (race["racing"] + race["confirming"])
    tokens = "" if race["token_share"] is None else f", and about {race['token_share']:.0%} of its prompt tokens"
    return (
        f"The race of {len(race['cells']):,} cells took {race['replays']:,} of the grid's {whole:,} replays "
        f"({race['replays'] / whole:.0%}){tokens}, leaving aside controls, timing and the screen, which calls no "
        "model. Scores of different rounds are on different conversations, and those of the survivors flatter them."
    )


def _how_it_won(name: str, entry: Record, race: Record) -> str:
    finalists, cells = race["finalists"], len(race["cells"])
    if not finalists:
        return f"No cell met the limits in the race. {name} meets them here, so it is near a limit."
    if finalists == [entry["cell"]]:
        return f"{name} was the only one of {cells:,} cells left in the race, so it had none to beat."
    if finalists[0] == entry["cell"]:
        return (
            f"{name} won a race of {cells:,} cells, by {entry['measure']} on {entry['conversations']:,} conversations."
        )
    return f"{finalists[0]} won the race, but failed or broke a limit here. {name} is next in line."


def _against(name: str, gap: Estimate) -> str:
    side = f"{100 * abs(gap.value):.1f} points {'behind' if gap.value > 0 else 'ahead'}" if gap.value else "level"
    if gap.clearly_negative:
        return f"Here {name} is {side}, by more than chance: the race may have erred, so run the two on more data."
    return f"Here {name} is {side}, {'by more than' if gap.clearly_positive else 'within'} chance."


def _fitting(verdict: Verdict, results: Results, roomy: list[CellInfo], longest: int) -> Verdict:
    """That the confirming conversations fit a window says nothing of the racing ones, nor of a smaller window."""
    window = min(cell.config["window"] for cell in roomy)
    if longest <= window:
        said = [
            recorded.no_strategy_needed(results, roomy)[0],
            f"One would be needed below {max(longest, recorded.longest(results)):,.0f} tokens.",
            "To choose a strategy for a smaller window, tune at that window alone.",
        ]
    else:
        said = [
            f"Can't tell: the confirming conversations all fit a window of {window:,} tokens, and test no strategy.",
            f"A racing conversation took {longest:,} tokens. With so few that long, use run.",
        ]
    return Verdict(verdict.measure, {}, said, verdict.warnings)
