"""The options that a report is written with, whatever the order of its runs."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bench.errors import UserError
from bench.plan.settings import ReportConfig, explaining
from bench.records.tables import read_manifest, replacing

STRICTEST_FIRST = ("none", "planted", "all")
SHARING = "sharing.json"  # in a run's folder: the strictest transcripts setting that a report of it was given
_LIMITS = ("max_tokens_per_turn", "max_ttft_p95_ms", "max_replies_cut")
_OF_A_MODEL = {
    "prices": ("model", "input_price", "output_price", "cached_input_price"),
    "strategy model prices": (
        "strategy_model",
        "strategy_input_price",
        "strategy_output_price",
        "strategy_cached_input_price",
    ),
    "device rates": ("model", "prefill_rate", "decode_rate"),
}


def report_options(runs: Sequence[Path], given: Mapping[str, Any]) -> tuple[ReportConfig, list[str]]:
    """`given` over the runs' own options, and a note on each thing that the runs disagree on."""
    configs = [cell["config"] for folder in runs for cell in read_manifest(folder)["cells"]]
    reports, notes = [config["report"] for config in configs], []
    transcripts = [*(report.get("transcripts", "all") for report in reports), *map(_remembered, runs)]
    options: dict[str, Any] = {"transcripts": min(transcripts, key=STRICTEST_FIRST.index)}
    for key in _LIMITS:
        options[key] = min((report[key] for report in reports if report[key] is not None), default=None)
    if len({report["metric"] for report in reports}) == 1:
        options["metric"] = reports[0]["metric"]
    elif "metric" not in given:
        notes.append("The runs rank by different measures, so the default is used: choose with --metric.")
    for what, (role, *keys) in _OF_A_MODEL.items():
        having = [config for config in configs if config["report"].get(keys[0]) is not None]
        values = {tuple(config["report"][key] for key in keys) for config in having}
        # One model's prices or speed say nothing of another's.
        uncovered = {config.get(role) for config in configs} - {None, *(config[role] for config in having)}
        if len(values) == 1 and not uncovered:
            options |= zip(keys, values.pop(), strict=True)
        elif values and keys[0] not in given:
            flags = " and ".join(f"--{key.replace('_', '-')}" for key in keys[:2])
            notes.append(f"The runs have different {what}, so none are used: give {flags}.")
    with explaining("report"):
        return ReportConfig.model_validate({**options, **given}), notes


def remember_transcripts(folder: Path, transcripts: str) -> None:
    """Keeps a later report of the run from putting back what this one withholds. It never loosens the setting."""
    stricter = STRICTEST_FIRST.index(transcripts) < STRICTEST_FIRST.index(_remembered(folder))
    if stricter and os.access(folder, os.W_OK):  # a read-only run can still be reported to another folder
        with replacing(folder / SHARING) as path:
            path.write_text(json.dumps({"transcripts": transcripts}) + "\n")


def _remembered(folder: Path) -> str:
    if not (path := folder / SHARING).exists():
        return "all"
    try:
        return ReportConfig(transcripts=json.loads(path.read_bytes())["transcripts"]).transcripts
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f'{path} should hold {{"transcripts": "none"}}, or "planted" or "all"') from error
