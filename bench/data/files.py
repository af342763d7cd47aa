"""Streams the records of a JSON, JSON Lines, CSV or Parquet file, each with its place in the file."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import ijson
import pyarrow
import pyarrow.parquet
from pydantic import ValidationError
from pydantic_core import from_json

from bench.errors import UserError

MOST_NESTING = 200  # also the limit of pydantic's JSON parser
MOST_MESSAGE_CHARS = 10_000_000
MOST_LINE_CHARS = 200_000_000
_CHUNK = 65_536
_OPENING_LINES = 30  # of a table, in which its separator and header are looked for
SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".parquet")
# Cutting a message short can leave half an emoji, and masking an address after "\n" leaves a stray backslash.
_ESCAPES = re.compile(
    r'(?P<whole>\\\\|(?i:\\ud[89ab]..\\ud[c-f]..))|(?P<half>(?i:\\ud[89a-f]..))|\\(?!["/bfnrt]|u[0-9a-fA-F]{4})'
)

Record = tuple[str, Any]  # where it is, and its value
Complain = Callable[[str], None]


def refuse(problem: str) -> None:
    raise UserError(problem)


def files_in(folder: Path) -> list[Path]:
    """The files that we can read, at any depth, less those that are hidden within the folder."""
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if _suffix(path) in SUFFIXES and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not files:
        raise UserError(f"{folder}: no file in this folder ends in {', '.join(SUFFIXES)}")
    return files


def read_records(path: Path, complain: Complain = refuse) -> Iterator[Record]:
    """`complain` hears of each problem that reading can go on after."""
    suffix = _suffix(path)
    readers = {".json": _json, ".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _csv, ".tsv": _csv}
    if not path.is_file():
        raise UserError(f"{path}: there is no such file")
    try:
        if suffix == ".parquet":
            yield from _parquet(path)
        elif suffix in readers:
            opener = gzip.open if path.suffix.lower() == ".gz" else open
            with opener(path, "rt", encoding="utf-8-sig", newline="") as text:
                yield from readers[suffix](text, path, complain)
        else:
            raise UserError(f"{path}: the name must end in .json, .jsonl, .csv, .tsv (each may add .gz) or .parquet")
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: this is not UTF-8 text; save it as UTF-8") from error
    except (OSError, EOFError, zlib.error, pyarrow.ArrowException) as error:
        raise UserError(f"{path}: {error}") from error


@contextmanager
def located(where: str, complain: Complain = refuse) -> Iterator[None]:
    """Reports a malformed record by its place and cause."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        complain(_describe_problem(where, problem["loc"], problem["msg"]))
    except ValueError as error:
        complain(f"{where}: {error}")


def _describe_problem(where: str, path: Sequence[int | str], message: str) -> str:
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    return ": ".join(filter(None, [where, field, message.removeprefix("Value error, ")]))


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _mended(escape: re.Match[str]) -> str:
    """Half an emoji becomes a question mark, as it does in ijson, and a stray backslash stands for itself."""
    return escape["whole"] or ("?" if escape["half"] else "\\\\")


def _json_lines(text: IO[str], path: Path, complain: Complain) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: text.readline(MOST_LINE_CHARS + 1), ""), 1):
        where = f"{path}, line {number}"
        if len(line) > MOST_LINE_CHARS:
            raise UserError(f"{where}: longer than the limit of {MOST_LINE_CHARS:,} characters")
        if not line.strip():
            continue
        try:
            yield where, from_json(_ESCAPES.sub(_mended, line.strip()))
        except ValueError as error:
            cause = str(error).replace("line 1 ", "").replace("recursion limit", f"nesting limit of {MOST_NESTING}")
            complain(f"{where}: not valid JSON: {cause}")


def _json(text: IO[str], path: Path, complain: Complain) -> Iterator[Record]:
    """The items of a top-level list, or else each top-level value."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, use_float=True, multiple_values=True)
    builder, depth, item_depth, line, start, items = None, 0, 0, 1, 1, 0
    for chunk in chain(iter(lambda: text.readline(_CHUNK), ""), [""]):
        try:
            parser.send(chunk.encode()) if chunk else parser.close()
        except (ijson.JSONError, UnicodeDecodeError) as error:
            cause = str(error).removeprefix("b'").replace("\\n", "\n").splitlines()[0]
            raise UserError(f"{path}, line {line}: not valid JSON: {cause}") from error
        for event, value in events:
            if builder is None and (event, depth) in (("start_array", 0), ("end_array", 1)):
                depth = item_depth = 1 - depth
                continue
            if builder is None:
                builder, start, items = ijson.ObjectBuilder(), line, items + 1
            builder.event(event, value)
            depth += event.startswith("start_") - event.startswith("end_")
            if depth > MOST_NESTING:
                raise UserError(f"{path}, line {line}: nested beyond the limit of {MOST_NESTING}")
            if depth == item_depth:
                yield f"{path}, line {start} (item {items})", builder.value
                builder = None
        events.clear()
        line += chunk.endswith(("\n", "\r"))


def _csv(text: IO[str], path: Path, complain: Complain) -> Iterator[Record]:
    csv.field_size_limit(MOST_LINE_CHARS)
    opening = list(islice(text, _OPENING_LINES))
    separator = max(",;\t|", key=lambda separator: _shape(opening, separator))
    width = _shape(opening, separator)[1]
    first = opening[0] if opening else ""
    spaced = first.count(f"{separator} ") == first.count(separator) >= width - 1  # as in "role, content"
    reader = csv.reader(chain(opening, text), delimiter=separator, skipinitialspace=spaced, strict=True)
    header: list[str] = []
    start = 1
    try:
        for row in reader:
            where, start = f"{path}, line {start}", reader.line_num + 1
            if not any(map(str.strip, row)) or row == header or (not header and _is_title(row, width)):
                continue
            if not header:
                header = row
            elif any(row[len(header) :]) or len(row) < len(header):
                complain(f"{where}: {len(row)} fields, where the header names {len(header)}")
            else:
                yield where, dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise UserError(f"{path}, line {start}: not valid CSV: {error}") from error


def _shape(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows this separator splits evenly, and into how many fields. Many countries save with semicolons."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
    return count, width


def _is_title(row: list[str], width: int) -> bool:
    """A line above the header, such as a report's name or Excel's "sep=;", leaves most columns empty."""
    filled = sum(bool(cell.strip()) for cell in row)
    return filled <= width / 2 or row[0].startswith("sep=")


def _parquet(path: Path) -> Iterator[Record]:
    with pyarrow.parquet.ParquetFile(path) as table:
        rows = (row for batch in table.iter_batches(16) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"{path}, row {number}", row
