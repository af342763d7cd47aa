"""Responses on disk, addressed by content: a repeated or resumed run asks the engine only for what is new."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from bench.errors import UserError
from strategies import ToolCall
from strategies.chat.response import Response

FORMAT_VERSION = 2
_COLUMNS = ("text", "output_tokens", "cut_off")
# Each step takes the store from the format of its own number to the next. A new store is at 0.
_MIGRATIONS = (
    """CREATE TABLE IF NOT EXISTS responses
        (key BLOB PRIMARY KEY, text TEXT, output_tokens INTEGER, cut_off INTEGER) WITHOUT ROWID;""",
    """ALTER TABLE responses ADD COLUMN details TEXT;
    CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
    CREATE TABLE vectors (scope TEXT, text BLOB, vector BLOB, PRIMARY KEY (scope, text));""",
)


def cache_folder() -> Path:
    return Path(os.environ.get("CTXBENCH_CACHE") or user_cache_path("ctxbench"))


def open_store(persistent: bool) -> Store:
    return Store(cache_folder() / "responses.sqlite" if persistent else None)


def is_storable(response: Response) -> bool:
    """An empty or filtered reply may be a passing fault of the server, so the next run asks again."""
    return bool(response.said.strip() or response.thinking_tokens or response.cut_off) and (
        not response.fault or response.cut_off
    )


class Store(AbstractContextManager["Store"]):
    def __init__(self, path: Path | None) -> None:
        """Without a path, responses last as long as the run."""
        self._path = path
        if path is None:
            self._open("")  # SQLite's name for a private temporary file
            return
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(path.with_suffix(".lock")):  # switching to WAL or migrating fails if another run does it too
            path.touch(mode=0o600)
            for file in path.parent.glob(f"{path.name}*"):
                if file.stat().st_mode & 0o077:
                    file.chmod(0o600)  # responses quote users' conversations
            self._open(str(path))

    def get(self, key: bytes) -> Response | None:
        row = self._run("SELECT text, output_tokens, cut_off, details FROM responses WHERE key = ?", key)
        if row is None:
            return None
        details = json.loads(row[3] or "{}")
        calls = tuple(ToolCall(**call) for call in details.pop("tool_calls", ()))
        response = Response(row[0], row[1], bool(row[2]), calls, **details)
        return response if is_storable(response) else None

    def put(self, key: bytes, response: Response) -> Response:
        """Returns the stored response, which is another run's if that got there first."""
        if not is_storable(response):
            return response
        fields = {**asdict(response), "seconds_lost": None}
        row = [fields.pop(name) for name in _COLUMNS]
        details = json.dumps({name: value for name, value in fields.items() if value not in (None, "", ())})
        self._run("DELETE FROM responses WHERE key = ? AND details IS NULL AND trim(text, ' \n') = ''", key)
        self._run("INSERT OR IGNORE INTO responses VALUES (?, ?, ?, ?, ?)", key, *row, details)
        return self.get(key) or response

    def recall(self, key: str) -> Any:
        """What an earlier run learnt of a model or server, or None."""
        row = self._run("SELECT value FROM notes WHERE key = ?", key)
        return row and json.loads(row[0])

    def remember(self, key: str, value: Any) -> None:
        self._run("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, json.dumps(value))

    def vectors(self, scope: str) -> dict[bytes, bytes]:
        """One model's embeddings of one conversation's texts, by each text's hash."""
        with self._explaining():
            return dict(self._db.execute("SELECT text, vector FROM vectors WHERE scope = ?", [scope]))

    def put_vectors(self, scope: str, vectors: Mapping[bytes, bytes]) -> None:
        with self._explaining(), self._db:
            self._db.execute("BEGIN")
            self._db.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", [(scope, *v) for v in vectors.items()]
            )

    def __exit__(self, *error: object) -> None:
        self._db.close()

    def _open(self, path: str) -> None:
        with self._explaining():
            self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise UserError(
                    f"{path} was written by a newer ctxbench (format {version}): upgrade, or set store=false"
                )
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            for reached, step in enumerate(_MIGRATIONS[version:], version + 1):
                self._db.executescript(f"BEGIN; {step} PRAGMA user_version = {reached}; COMMIT;")

    def _run(self, statement: str, *values: object) -> Sequence[Any] | None:
        with self._explaining():
            row: Sequence[Any] | None = self._db.execute(statement, values).fetchone()
        return row

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            damaged = error.sqlite_errorname.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))
            advice = "delete it, and its responses will be asked for again" if damaged else "check its disk"
            raise UserError(
                f"can't use the response store {self._path}: {error}; {advice}, or set store=false"
            ) from error
