"""The transcript viewer's data: a seeded sample of probes, each under every cell, within a size limit."""

import json
import re
from collections import defaultdict
from itertools import zip_longest
from random import Random
from typing import Any

import pyarrow.compute as pc

from bench.analysis.cell_info import names_by_folder
from bench.analysis.measures import Measure, early
from bench.records.tables import read_probes
from bench.report.causes import cause_counts, general_cause
from bench.report.marking import marked, pieces
from bench.report.section import Section

MOST_CONVERSATIONS, MOST_PROMPTS, MOST_BYTES = 8, 4000, 7_000_000
_OF_PROBE = ["conversation", "probe", "question", "kind", "answers"]
_OF_RESULT = ["response", "thought", "cause", "retained", "prompt_tokens", "left_out"]
_TO_MARK = [
    "prompt",
    "status",
    "planted",
    "scorer",
    "turn",
    "evidence",
    "evidence_retained",
    "notes",
    "note_kinds",
    "resumes_offset",
]
Key = tuple[str, int]


class Lines:
    """Prompts overlap heavily, so each distinct line is stored once and referred to by its number."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.size = 0  # in the page, in bytes

    def numbered(self, text: str) -> list[int]:
        lines = text.splitlines(keepends=True)
        for line in lines:
            if line not in self.numbers:
                self.numbers[line] = len(self.numbers)
                self.size += _size(line)
        return [self.numbers[line] for line in lines]


def viewer_data(section: Section, share: float = 1.0) -> dict[str, Any]:
    """`share` is this section's part of the size limit."""
    cells = list(section.ranked.index)
    keys, total = _sample(section, max(int(MOST_PROMPTS * share) // len(cells), 1))
    rows = _rows(section, keys)
    plotted, of_early_facts = _keys(section, section.measure), _keys(section, early(section.results))
    lines, size = Lines(), 0
    shown: dict[Key, dict[str, Any]] = {}
    for key in keys:
        if size + lines.size > MOST_BYTES * share:
            break
        first = rows[key][cells[0]]
        shown[key] = {
            **{name: first[name] for name in _OF_PROBE},
            "evidence": [lines.numbered(text) for text in pieces(first)],
            "plotted": key in plotted,
            "early": key in of_early_facts,
            "cells": [_result(rows[key][cell], lines) for cell in cells],
        }
        size += _size(shown[key])
    rival = section.leaders.index[1] if len(section.leaders) > 1 else cells[min(1, len(cells) - 1)]
    return {
        "cells": cells,
        "opens_with": [cells[0], rival],
        "lines": list(lines.numbers),
        "probes": [shown[key] for key in sorted(shown)],
        "total": total,
        "plotted": len(plotted),
        "unplotted": "no answer" if section.results.has_model else "no evidence",
        "causes": cause_counts(section).to_dict("index"),
    }


def _result(row: dict[str, Any], lines: Lines) -> dict[str, Any]:
    return {
        **{name: row[name] for name in _OF_RESULT},
        "general_cause": row["cause"] and general_cause(row["cause"]),
        "outcome": row["outcome"] or {True: "retained", False: "lost", None: "unknown"}[row["retained"]],
        "present": row["marked"].present,
        "parts": [[classes, lines.numbered(text)] for classes, text in row["marked"].parts],
    }


def _size(value: Any) -> int:
    """As JSON inside a page, where each character of markup takes six."""
    text = json.dumps(value)
    return len(text) + 5 * len(re.findall("[<>&']", text)) + 2


def _keys(section: Section, measure: Measure) -> set[Key]:
    probes = measure.select(section.results.probes)
    return set(zip(probes["conversation"], probes["probe"], strict=True))


def _sample(section: Section, limit: int) -> tuple[list[Key], int]:
    """Takes from a few conversations in turn, so that stopping early still leaves some of each."""
    probes = section.results.probes.drop_duplicates(["conversation", "probe"])
    random = Random(0)
    groups = [list(zip(g["conversation"], g["probe"], strict=True)) for _, g in probes.groupby("conversation")]
    count = max(MOST_CONVERSATIONS, limit * len(groups) // len(probes) // 2)
    chosen = [random.sample(group, len(group)) for group in random.sample(groups, min(count, len(groups)))]
    return [key for keys in zip_longest(*chosen) for key in keys if key][:limit], len(probes)


def _rows(section: Section, keys: list[Key]) -> dict[Key, dict[str, Any]]:
    rows: dict[Key, dict[str, Any]] = defaultdict(dict)
    wanted = set(keys)
    chosen = pc.field("conversation").isin({c for c, _ in keys}) & pc.field("probe").isin({p for _, p in keys})
    for folder, names in names_by_folder(section.results.cells).items():
        for row in read_probes(folder, ["cell", "outcome", *_OF_PROBE, *_OF_RESULT, *_TO_MARK], chosen):
            if (key := (row["conversation"], row["probe"])) in wanted and row["cell"] in names:
                row["marked"] = marked(row)
                del row["prompt"]  # its marked parts hold what is shown of it
                rows[key][names[row["cell"]]] = row
    return rows
