"""The run folder: what its tables hold, and how they are written and read."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from threading import Lock
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from bench.errors import UserError
from bench.records.migrations import current_batches, current_manifest

FORMAT_VERSION = 2
ROW_GROUP_CHARS = 16_000_000  # a prompt that overflows can hold a whole conversation
_HANDED_OUT, _HANDING_OUT = set[Path](), Lock()


@dataclass
class ProbeRow:
    cell: str
    strategy: str
    conversation: str
    probe: int  # its number within the conversation; the same in every cell
    source_id: str
    question: str
    kind: str
    answers: list[str]
    stale: list[str]
    rivals: list[str]
    rubric: list[str]
    judge_note: str  # how a judge should treat this question, where its dataset says
    answerable: bool
    planted: bool
    evidence: list[str]  # the texts to look for in the prompt: a planted value, or the evidence messages
    evidence_retained: list[bool]  # for each of those, whether it is in the prompt
    depth: float | None  # where the last evidence starts, as a share of the conversation's text
    conversation_tokens: int  # up to the question
    age_tokens: int | None
    age_turns: int | None
    age_compactions: int | None
    status: str  # ok, overflow or invalid
    prompt: str
    prompt_tokens: int | None
    reusable_tokens: int | None  # of the prompt, which earlier calls in the conversation had computed
    notes: list[str]  # the derived texts in the prompt: summaries, indexes, records and digests
    note_kinds: list[str]
    left_out: int  # messages of the history that are not in the prompt as they were
    resumes_offset: int | None  # where in the prompt the history goes on after the first messages left out
    call_tokens: int  # the strategy's own calls for this probe, prompt and output
    retained: bool | None
    loss: str  # what became of the evidence
    scorer: str = ""  # the probe's own, which overrides the dataset's
    whole_tokens: int | None = None  # the window that would hold a question and its answer with nothing left out
    turn: int | None = None  # where the probe is a recorded turn, that turn's number
    response: str | None = None
    thought: str = ""  # what a reasoning model wrote before its response
    fault: str = ""  # why there is no response, though the model was asked
    squeezed: bool = False  # the window, not the answer limit, ended the response
    repeated: bool = False  # the response makes a call whose result the conversation already had
    score: float | None = None
    outcome: str | None = None
    cause: str | None = None
    judge_score: float | None = None


@dataclass
class TurnRow:
    cell: str
    conversation: str
    turn: int
    status: str
    history_tokens: int
    prompt_tokens: int | None
    reusable_tokens: int
    estimated_tokens: int | None  # the estimator's count of the same prompt
    reply_tokens: int
    reply_cut: bool
    whole_tokens: int | None  # the window that would hold every turn of the conversation with nothing left out
    events: list[str]


@dataclass
class CallRow:
    cell: str
    conversation: str
    turn: int
    probe: int | None  # set for the calls of a probe's turn
    purpose: str  # answer, reply, or the strategy's name for it
    prompt_tokens: int
    reusable_tokens: int
    output_tokens: int  # the thought included
    thinking_tokens: int
    cached_tokens: int | None  # as a hosted model's server reported them
    cut_off: bool
    estimated: bool  # not sent: its output is borrowed from a sampled turn
    output: str
    fault: str  # why there is no output, if there is none


@dataclass
class LatencyRow:
    cell: str
    conversation: str
    turn: int
    probe: bool  # a probe was timed, not a recorded turn
    ttft_ms: float
    compacted: bool
    computed_tokens: int  # prompt tokens that no earlier call had computed, over the turn's calls
    output_tokens: int  # decoded before the reply's first token


Row = ProbeRow | TurnRow | CallRow | LatencyRow
TABLES: dict[type, str] = {ProbeRow: "probes", TurnRow: "turns", CallRow: "calls", LatencyRow: "latency"}
_ARROW = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def schema_of(row: type, columns: Sequence[str] | None = None) -> pa.Schema:
    def arrow_type(hint: Any) -> pa.DataType:
        if get_origin(hint) is list:
            return pa.list_(_ARROW[get_args(hint)[0]])
        return _ARROW[next((kind for kind in get_args(hint) if kind is not NoneType), hint)]

    hints = get_type_hints(row)
    return pa.schema([(name, arrow_type(hints[name])) for name in columns or hints])


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file gets its name only once it is whole."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@dataclass
class TableWriter:
    _writer: pq.ParquetWriter
    _rows: list[dict[str, Any]] = field(default_factory=list)
    _chars: int = 0

    def add(self, row: Row) -> None:
        self._rows.append(vars(row))
        self._chars += 1000 + len(getattr(row, "prompt", ""))
        if self._chars >= ROW_GROUP_CHARS:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._writer.schema))
        self._rows, self._chars = [], 0


@contextmanager
def table_writer(folder: Path, row: type) -> Iterator[TableWriter]:
    with (
        replacing(folder / f"{TABLES[row]}.parquet") as path,
        pq.ParquetWriter(path, schema_of(row), compression="zstd") as parquet,
    ):
        yield (writer := TableWriter(parquet))
        writer.flush()


class Recorder(ExitStack):
    """Streams rows to the run's tables. A row comes with its cell's id, and is written with the cell's name."""

    def __init__(self, folder: Path, names: Mapping[str, str]) -> None:
        super().__init__()
        self._names = names
        self._writers = {row: self.enter_context(table_writer(folder, row)) for row in TABLES}

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            row.cell = self._names[row.cell]
            self._writers[type(row)].add(row)


def new_folder() -> Path:
    """It isn't made yet, since a run that is refused leaves nothing behind. No two threads get the same one."""
    stem = Path("reports") / f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    paths = (Path(f"{stem}_{n}" if n > 1 else stem) for n in count(1))
    with _HANDING_OUT:
        folder = next(path for path in paths if not path.exists() and path not in _HANDED_OUT)
        _HANDED_OUT.add(folder)
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / ".lock", blocking=False):
            yield
    except Timeout:
        raise UserError(f"another ctxbench is writing to {folder}") from None


@contextmanager
def claiming(folder: Path) -> Iterator[None]:
    """Holds a folder for a new run. An unfinished run's may be taken over; nothing else is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    ours = ["report.html", "summary.csv", "summary.md", "plots", *(f"{name}.parquet" for name in TABLES.values())]
    with locked(folder):
        if finished_manifest(folder):
            raise UserError(f"{folder} already holds a finished run: choose another out")
        if not (folder / "run.json").exists() and (taken := [name for name in ours if (folder / name).exists()]):
            raise UserError(f"{folder} already holds {taken[0]}: choose another out")
        yield


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    with replacing(folder / "run.json") as path:
        path.write_text(json.dumps({**manifest, "format_version": FORMAT_VERSION}, indent=1) + "\n")


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest = _load_manifest(folder)
    if manifest["status"] != "finished":
        raise UserError(f"the run in {folder} is unfinished: repeat its command to resume it")
    return manifest


def finished_manifest(folder: Path) -> dict[str, Any] | None:
    manifest = _load_manifest(folder) if (folder / "run.json").exists() else None
    return manifest if manifest and manifest["status"] == "finished" else None


def read_table(folder: Path, row: type, columns: Sequence[str] | None = None) -> pa.Table:
    return pa.Table.from_batches(_batches(folder, row, columns, None), schema_of(row, columns))


def read_probes(
    folder: Path, columns: Sequence[str] | None = None, where: pc.Expression | None = None
) -> Iterator[dict[str, Any]]:
    """Streams the rows, since a run's prompts may not fit in memory together."""
    for batch in _batches(folder, ProbeRow, columns, where):
        yield from batch.to_pylist()


def _batches(
    folder: Path, row: type, columns: Sequence[str] | None, where: pc.Expression | None
) -> Iterator[pa.RecordBatch]:
    path, wanted = folder / f"{TABLES[row]}.parquet", schema_of(row, columns)
    try:
        yield from current_batches(path, wanted, where)
    except (OSError, ValueError) as error:
        raise UserError(f"can't read {path}: {error}") from error


def _load_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / "run.json").read_bytes())
        version, _ = manifest["format_version"], manifest["status"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder} is not a run folder: it has no run.json that ctxbench wrote") from error
    if version > FORMAT_VERSION:
        raise UserError(f"{folder} was written by a newer ctxbench (format {version}): upgrade to read it")
    return current_manifest(manifest)
