"""Writes report.html, plots/, summary.csv and summary.md."""

import base64
import math
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import jinja2
import matplotlib
import pandas as pd
import yaml

from bench.analysis.cost import projection_error
from bench.records.tables import replacing
from bench.report import cost_plots, memory_plots, ranking_plots, tables
from bench.report.provenance import provenance_blocks
from bench.report.section import Section
from bench.report.style import RC, looks
from bench.report.viewer import viewer_data

PLOTS = [
    cost_plots.overview,
    ranking_plots.leaderboard,
    cost_plots.recall_vs_tokens,
    cost_plots.recall_vs_latency,
    ranking_plots.buffer_sweep,
    ranking_plots.context_size,
    memory_plots.causes,
    memory_plots.intact_by_turn,
    memory_plots.recall_by_age,
    memory_plots.recall_by_turns,
    memory_plots.recall_by_compactions,
    memory_plots.recall_by_kind,
    memory_plots.depth_by_length,
]


def write_report(sections: Sequence[Section], folder: Path) -> None:
    (folder / "plots").mkdir(parents=True, exist_ok=True)
    _write(folder / "summary.csv", pd.concat([s.summary for s in sections]).map(_not_a_formula).to_csv(index=False))
    templates = _templates()
    _write(folder / "summary.md", templates.get_template("summary.md").render(sections=sections, tables=tables))
    parts = [
        {
            "section": section,
            "plots": _plots(section, folder / "plots", f"{number}-" if len(sections) > 1 else ""),
            "viewer": viewer_data(section, 1 / len(sections)) if _has_viewer(section) else None,
            "colours": _colours(section),
            "projection_error": _projection_error(section),
            "provenance": provenance_blocks(section),
        }
        for number, section in enumerate(sections, 1)
    ]
    _write(folder / "report.html", templates.get_template("report.html").render(parts=parts, tables=tables))


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("bench.report"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["markdown"] = _escaped_for_markdown
    templates.filters["yaml"] = lambda value: yaml.safe_dump(value, sort_keys=False, allow_unicode=True)
    return templates


def _escaped_for_markdown(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&$@#~]|\b_|_\b)", r"\\\1", " ".join(text.split()))


def _has_viewer(section: Section) -> bool:
    return section.shows_transcripts and not section.results.probes.empty


def _plots(section: Section, folder: Path, prefix: str) -> dict[str, str]:
    """Saves each plot that has data, and returns them as data URLs."""
    urls = {}
    simulated = any("simulated" in cell.run["hardware"] for cell in section.results.cells)
    with matplotlib.rc_context(RC), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the report's SVG uses the browser's fonts
        for plot in PLOTS:
            path = folder / f"{prefix}{plot.__name__}.svg"
            for earlier in (path, path.with_suffix(".png")):  # it would be out of date if it isn't drawn again
                earlier.unlink(missing_ok=True)
            if figure := plot(section):
                if simulated:  # a plot travels without the report's line about hardware
                    figure.text(0.5, 0.5, "SIMULATED", size=48, alpha=0.15, ha="center", va="center")
                figure.savefig(path, metadata={"Date": None})
                figure.set_layout_engine("none")
                figure.savefig(path.with_suffix(".png"), dpi=130)
                urls[plot.__name__] = "data:image/svg+xml;base64," + base64.b64encode(path.read_bytes()).decode()
    return urls


def _colours(section: Section) -> dict[str, str]:
    look = looks(section.summary["strategy"])
    return {str(cell): look[strategy]["color"] for cell, strategy in section.summary["strategy"].items()}


def _projection_error(section: Section) -> float | None:
    """Only turns timed on one set-up share their rates."""
    if section.options.prefill_rate is None:
        return None
    first = section.results.cells[0]
    alike = [
        cell.name
        for cell in section.results.cells
        if cell.folder == first.folder and all(cell.config[key] == first.config[key] for key in ("model", "engine"))
    ]
    error = projection_error(section.results.latency[section.results.latency["cell"].isin(alike)])
    return None if math.isnan(error) else error


def _not_a_formula(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def _write(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
