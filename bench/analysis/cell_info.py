"""A cell as its run recorded it, and what sets it apart from others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bench.errors import UserError
from bench.plan.cells import grouped
from bench.plan.settings import flattened

# The starts of the keys that say how a run was carried out or reported, or which data it had.
_NOT_SETTINGS = (
    "out",
    "store",
    "scale",
    "conversation_tokens",
    "shards",
    "workers",
    "judge",
    "max_spend",
    "report.",
    "latency.",
    "engine.",
    "dataset.",
    "seed",
    "system_prompt",
)


@dataclass(frozen=True)
class CellInfo:
    name: str
    folder: Path
    recorded: Mapping[str, Any]  # its entry in run.json
    run: Mapping[str, Any]

    @property
    def strategy(self) -> str:
        return str(self.recorded["strategy"])

    @property
    def config(self) -> Any:
        return self.recorded["config"]

    @property
    def has_model(self) -> bool:
        return bool(self.recorded["engine"] != "none")

    @property
    def engines(self) -> list[Any]:
        """Its engines' entries in run.json: the answering model's, and then any strategy_model's."""
        return [engine for engine in self.run["engines"] if self.recorded["name"] in engine["cells"]]

    @property
    def engine(self) -> Any:
        return self.engines[0]

    @property
    def is_control(self) -> bool:
        return bool(self.recorded["control"])

    @property
    def is_generated(self) -> bool:
        """Whether its conversations are ctxbench's own, and so nobody's private text."""
        return str(self.config["dataset"].get("_target_")).startswith("bench.data.planted.")

    @property
    def is_log(self) -> bool:
        return str(self.config["dataset"].get("_target_")).startswith("bench.data.logs.")

    def problem(self, quote_error: bool) -> str:
        """Why it has no results, if it has none. An error's text may quote a conversation."""
        if error := self.recorded["error"]:
            return f"{self.name} failed: {error if quote_error else 'the error is in run.json'}"
        return f"{self.name} was skipped: {self.recorded['skipped']}" if self.recorded["skipped"] else ""

    @property
    def basis(self) -> tuple[Any, ...]:
        """Cells can be compared when these are the same."""
        return (self.recorded["data"]["sha256"], self.config["dataset"]["scorer"], self.recorded["scoring_version"])

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What makes this cell the cell that it is, given its data."""
        flat = {key: value for key, value in flattened(self.config) if not key.startswith(_NOT_SETTINGS)}
        asking = {f"dataset.{key}": self.config["dataset"][key] for key in ("instruction", "answer_tokens")}
        engine = {f"engine.{key}": value for key, value in self.config["engine"].items() if key != "name"}
        settings = {"strategy": self.strategy, **flat, **asking, "engine": self.recorded["engine"], **engine}
        return {key: value for key, value in settings.items() if value is not None}


def windows(cells: Sequence[CellInfo]) -> list[int]:
    """A control has no window of its own, so its setting counts only where there are no other cells."""
    strategies = [cell for cell in cells if not cell.is_control]
    return [cell.config["window"] for cell in strategies or cells]


def names_by_folder(cells: Sequence[CellInfo]) -> dict[Path, dict[str, str]]:
    """For each run, from the names in its tables to the names shown, which differ where runs are merged."""
    runs = grouped(cells, lambda cell: cell.folder)
    return {run[0].folder: {cell.recorded["name"]: cell.name for cell in run} for run in runs}


def distinctive_settings(cell: CellInfo, cells: Sequence[CellInfo]) -> dict[str, Any]:
    """The cell's settings that another cell sets differently. A strategy's own are compared within that strategy."""
    everyone = [other.settings for other in cells]
    namesakes = [settings for settings in everyone if settings["strategy"] == cell.strategy]
    distinctive = {
        key: value
        for key, value in cell.settings.items()
        if key != "strategy" and not key.endswith(".buffer_tokens")  # a strategy's copy of the top-level key
        if any(other.get(key) != value for other in (namesakes if key.startswith("strategy.") else everyone))
    }
    revisions = {other.recorded["model_revision"] for other in cells if other.config["model"] == cell.config["model"]}
    distinctive.pop("revision", None)  # what was asked for; what matters is the commit that it named
    return distinctive | ({"revision": cell.recorded["model_revision"][:12]} if len(revisions) > 1 else {})


def require_same_basis(cells: Sequence[CellInfo]) -> None:
    bases = {cell.folder: {other.basis for other in cells if other.folder == cell.folder} for cell in cells}
    first, *others = bases
    for other in others:
        if bases[other] != bases[first]:
            same_data = {basis[0] for basis in bases[other]} == {basis[0] for basis in bases[first]}
            difference = "were scored differently: rescore one" if same_data else "hold different data"
            raise UserError(f"the runs in {first} and {other} {difference}")
