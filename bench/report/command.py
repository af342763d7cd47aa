"""The command line that runs a recorded cell again."""

import re
import shlex
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

from bench.analysis.cell_info import CellInfo
from bench.plan.arguments import literal
from bench.plan.compose import unresolved_defaults

# `scale` only picks defaults, and every setting that depends on it is written out.
_NOT_OF_THE_CELL = ("out", "shards", "workers", "scale", "max_spend")
LINE_WIDTH = 100


def command(cell: CellInfo) -> str:
    """Names each setting that differs from its default, or whose default depends on the machine."""
    config = {key: value for key, value in cell.config.items() if key not in _NOT_OF_THE_CELL}
    config["revision"] = hub_revision(cell) or config["revision"]
    groups = [
        _group("strategy", cell.strategy, otherwise="noop"),
        _group("dataset", cell.recorded["data"]["name"], otherwise="planted"),
        *(f"{key}={value['name']}" for key, value in config.items() if key.endswith("engine") and value),
    ]
    defaults = unresolved_defaults(groups)
    config = {key: value for key, value in config.items() if value is not None or key in defaults}
    lines = ["ctxbench run"]
    for word in map(shlex.quote, [*groups, *_overrides(config, defaults, config)]):
        if len(lines[-1]) + len(word) > LINE_WIDTH:
            lines.append(" ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)


def hub_revision(cell: CellInfo) -> str | None:
    """The commit that the model's name stood for when the cell ran. A local folder has none."""
    revision = str(cell.recorded["model_revision"])
    return revision if re.fullmatch("[0-9a-f]{40}", revision) else None


def _group(group: str, name: str, otherwise: str) -> str:
    """A user's own class has no file in conf/, so it replaces the settings of one that has."""
    known = f"{name}.yaml" in (path.name for path in (files("conf") / group).iterdir())
    return f"{group}={name if known else otherwise}"


def _overrides(wanted: Mapping[str, Any], defaults: Mapping[str, Any], config: Any, prefix: str = "") -> Iterator[str]:
    # Elsewhere, a key that wasn't recorded is a secret or came with a later release, and keeps its default.
    if wanted.get("_target_") != defaults.get("_target_") or prefix == "template.":
        yield from (f"~{prefix}{key}" for key in defaults if key not in wanted)
    for key, value in wanted.items():
        default = defaults.get(key)
        if isinstance(value, dict) and isinstance(default, dict):
            yield from _overrides(value, default, config, f"{prefix}{key}.")
        elif key not in defaults:
            yield f"+{prefix}{key}={literal(value)}"
        elif value != _followed(default, config):
            yield f"{prefix}{key}={literal(value)}"


def _followed(default: Any, config: Mapping[str, Any]) -> Any:
    """A default such as ${buffer_tokens} follows that key of the config."""
    reference = re.fullmatch(r"\$\{(\w+)\}", default) if isinstance(default, str) else None
    return config.get(reference[1], default) if reference else default
