"""Everything that the report says about one set of comparable cells."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.analysis.choice import best_first
from bench.analysis.measures import Measure, overall
from bench.analysis.raced import Record, about_the_race, race_of, with_race
from bench.analysis.results import Results
from bench.analysis.summary import summarize
from bench.analysis.verdict import Verdict, decide
from bench.models.spending import statement
from bench.plan.settings import ReportConfig
from bench.report.snippets import snippets

SHARED_CACHE = (
    "This server's cache can't be cleared between cells, so one cell's latency may gain from another's prompts."
)


@dataclass(frozen=True)
class Section:
    results: Results
    options: ReportConfig

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarize(self.results, self.options)

    @cached_property
    def verdict(self) -> Verdict:
        return with_race(decide(self.results, self.summary, self.options), self.results, self.summary, self.options)

    @property
    def race(self) -> Record | None:
        return race_of(self.results)

    @property
    def about_the_race(self) -> str:
        return about_the_race(self.race) if self.race else ""

    @property
    def measure(self) -> Measure:
        """For breakdowns, which need facts of every age."""
        return overall(self.results)

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """The recommended cell, the others that qualify, those that can't win, and the controls: each best first."""
        order = best_first(self.summary, self.verdict.measure)
        recommended = [self.verdict.best.name] if self.verdict.best else []
        group = order["control"].astype(int) + order.index.isin(list(self.verdict.excluded))
        return order.loc[(group - order.index.isin(recommended)).sort_values(kind="stable").index]

    @property
    def leaders(self) -> pd.DataFrame:
        """Each strategy's best cell, for plots that can't hold a line for every cell."""
        return self.ranked.drop_duplicates("strategy")

    @property
    def title(self) -> str:
        data = self.results.cells[0].recorded["data"]
        kind = "confirming " if all("race" in cell.run for cell in self.results.cells) else ""
        return f"{data['name']}: {data['conversations']:,} {kind}conversations, {data['probes']:,} probes"

    @property
    def setup(self) -> list[str]:
        """Model, engine and hardware, a line for each combination."""
        lines = []
        for cell in self.results.cells:
            model, name = cell.config["model"], cell.recorded["engine"]
            engine = cell.engine
            reason = f" (auto: {engine['chosen_because']})" if engine["chosen_because"] else ""
            where = f"at {engine['url']}" if "url" in engine else f"on {cell.run['hardware']}"
            thinking = f" ({tokens:,} for thinking)" if (tokens := cell.config.get("thinking_tokens")) else ""
            lines.append(f"{model}, window {cell.config['window']:,}{thinking}, engine {name}{reason}, {where}")
            lines += [f"Strategies' own calls: {own['model']}, engine {own['engine']}" for own in cell.engines[1:]]
            lines += statement(cell.run.get("spent", {}))
            if judge := cell.run["judge"]:
                lines.append(
                    f"Judge: {judge}, with ctxbench's own prompt. Its score is not the dataset's official one."
                )
        return list(dict.fromkeys(lines))

    @property
    def about_probes(self) -> str:
        if self.results.by_recorded_turns:
            return (
                "A probe turn is one of the log's own that took a value from an earlier message; "
                '"turn" is any recorded turn. A conversation is intact if no turn of it lacked such a value.'
            )
        return 'Recall is measured on probe turns, which ask for a fact; "turn" is a recorded turn.'

    @property
    def shows_transcripts(self) -> bool:
        return all(self.options.may_quote(cell.is_generated) for cell in self.results.cells)

    @property
    def latency_caveat(self) -> str:
        shared = any(not cell.engine.get("isolates_cache", True) for cell in self.results.cells)
        return SHARED_CACHE if shared and len(self.results.latency) else ""

    @cached_property
    def snippets(self) -> list[tuple[str, str]]:
        """Code to copy for the recommended cell, each piece with its title."""
        return snippets(self.verdict.best, self.results) if self.verdict.best else []
