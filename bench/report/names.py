"""The names under which a run's cells are shown and recorded."""

from collections.abc import Sequence
from typing import Any

from bench.plan.cells import Cell
from bench.plan.compose import key_of
from bench.records.secrets import is_secret


def display_names(cells: Sequence[Cell]) -> dict[Cell, str]:
    """The strategy, and each swept setting that sets the cell apart from another of that strategy."""
    keys = dict.fromkeys(key_of(override) for cell in cells for override in cell.overrides)
    values = {cell: {key: _value(cell, key) for key in keys if not is_secret(key)} for cell in cells}
    names: list[str] = []
    for cell in cells:
        namesakes = [other for other in cells if other.strategy == cell.strategy]
        # A dataset brings settings of its own, which don't need to be named beside it.
        on_its_data = [other for other in namesakes if other.dataset == cell.dataset]
        shown = [
            f"{key}={value}"
            for key, value in values[cell].items()
            if key != "strategy" and value is not None
            if any(
                values[other][key] != value for other in (cells if key in ("dataset", "experiment") else on_its_data)
            )
        ]
        names.append(" ".join([cell.strategy, *shown]))
    numbered = (f"{name} ({n})" if (n := names[: i + 1].count(name)) > 1 else name for i, name in enumerate(names))
    return dict(zip(cells, numbered, strict=True))


def _value(cell: Cell, key: str) -> str | None:
    """As the cell has it, whether it was given or is the default. None where the cell has no such setting."""
    if key == "dataset":
        return cell.dataset
    value: Any = cell.config.model_dump()
    for part in key.split("."):
        value = value.get(part, {}) if isinstance(value, dict) else {}
    if isinstance(value, dict):  # the choice from a config group
        given = (override.partition("=")[2] for override in cell.overrides if key_of(override) == key)
        return next(given, value.get("name"))
    text = "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return repr(text) if isinstance(value, str) and " " in text else text.replace(" ", "")
