"""Reads the run folders of format 1 as if they were of the current format. The files themselves stay as they are."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset
import pyarrow.parquet as pq

from bench.data.public.longmemeval import JUDGE_NOTES
from bench.plan.settings import looks_like_a_variable

_MOVED_DATASETS = {
    "bench.data.planted.Planted": "bench.data.planted.generator.Planted",
    "bench.data.chat.Chat": "bench.data.logs.chat.Chat",
    "bench.data.beam.Beam": "bench.data.public.beam.Beam",
    "bench.data.locomo.Locomo": "bench.data.public.locomo.Locomo",
    "bench.data.longmemeval.LongMemEval": "bench.data.public.longmemeval.LongMemEval",
    "bench.data.mrcr.Mrcr": "bench.data.public.mrcr.Mrcr",
}
# Settings that came later, at the values that give the conversations of format 1.
_AS_IT_WAS: dict[str, dict[str, object]] = {
    "bench.data.planted.Planted": {"edition": 1},
    "bench.data.chat.Chat": {"edition": 1, "rows": "conversations", "names": False, "dates": False},
}

_Recipe = tuple[tuple[str, ...], Callable[..., object]]  # the old columns that a new one is made from, and how


def _always(value: object) -> _Recipe:
    return ("cell",), lambda cell: value


def _resumes_offset(prompt: str, resumes_at: str) -> int | None:
    """Format 1 kept the text at which the history resumes. Where that text occurs twice, the place is unknown."""
    text = resumes_at.strip()
    return prompt.find(text) if text and prompt.count(text) == 1 else None


def _new_columns(folder: Path) -> dict[str, _Recipe]:
    """The columns that format 1 lacks. Any that is not listed here is null."""

    @cache
    def reused_by_answers() -> dict[tuple[str, str, int], int]:
        key = ["cell", "conversation", "probe"]
        calls = pq.read_table(
            folder / "calls.parquet", columns=[*key, "reusable_tokens"], filters=[("purpose", "=", "answer")]
        )
        return {(c["cell"], c["conversation"], c["probe"]): c["reusable_tokens"] for c in calls.to_pylist()}

    def reusable_tokens(cell: str, conversation: str, probe: int, status: str) -> int | None:
        return reused_by_answers().get((cell, conversation, probe)) if status == "ok" else 0

    return {
        "resumes_offset": (("prompt", "resumes_at"), _resumes_offset),
        "reusable_tokens": (("cell", "conversation", "probe", "status"), reusable_tokens),
        "judge_note": (("kind",), lambda kind: JUDGE_NOTES.get(kind, "")),
        "scorer": _always(""),
        "repeated": _always(False),
        "thought": _always(""),
        "fault": _always(""),
        "thinking_tokens": _always(0),
        "probe": _always(False),  # of the latency table, which timed only recorded turns
    }


def current_batches(path: Path, wanted: pa.Schema, where: pc.Expression | None) -> Iterator[pa.RecordBatch]:
    """The rows of a table of any format, with the columns that are wanted."""
    stored, new_columns = pyarrow.dataset.dataset(path), _new_columns(path.parent)
    made = {name: new_columns.get(name, _always(None)) for name in wanted.names if name not in stored.schema.names}
    needed = {*wanted.names, *(source for sources, _ in made.values() for source in sources)} - made.keys()
    for batch in stored.to_batches(columns=sorted(needed), filter=where, batch_readahead=1):
        columns = {name: batch[name] for name in needed}
        for name, (sources, make) in made.items():
            values = map(make, *(batch[source].to_pylist() for source in sources), strict=True)
            columns[name] = pa.array(values, wanted.field(name).type)
        yield pa.RecordBatch.from_pydict(columns, wanted)


def current_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format_version"] == 1:
        for cell in manifest.get("cells", ()):
            dataset, engine = cell["config"]["dataset"], cell["config"]["engine"]
            dataset |= _AS_IT_WAS.get(dataset["_target_"], {})
            dataset["_target_"] = _MOVED_DATASETS.get(dataset["_target_"], dataset["_target_"])
            # It wasn't always recorded, and a key that was given there by mistake must not reach a report.
            if engine["name"] == "server" and not looks_like_a_variable(engine.get("api_key_variable", "")):
                engine["api_key_variable"] = "CTXBENCH_API_KEY"
            cell["overrides"] = [override for override in cell["overrides"] if "api_key_variable=" not in override]
    return manifest
