"""The folder where a server keeps what its users give it."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hybrid_mt.errors import InputError, argument
from hybrid_mt.runtime.manifest import read_manifest
from hybrid_mt.runtime.output import new_file

_MANIFEST, _FORMAT, _VERSION = "server.json", "hybrid-mt server folder", 1
_SUFFIX = ".server"
_WAIT_SECONDS = 60


def usual_folder(owners: Sequence[Path]) -> Path:
    """Beside the first of these folders, unless a later one has had a server already."""
    beside = [Path(f"{owner.resolve()}{_SUFFIX}") for owner in owners]
    return next(filter(Path.exists, beside), beside[0])


class Database:
    """An SQLite file that threads and processes may share. A finished write is on the disk."""

    def __init__(self, path: Path, schema: str) -> None:
        self._lock = threading.RLock()
        try:
            self._db = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                f"PRAGMA secure_delete = ON; {schema}"
            )
        except sqlite3.Error as error:
            raise InputError.at(path, None, str(error)) from None

    @property
    def state(self) -> tuple[int, int]:
        """It changes with every write, by any process."""
        with self._lock:
            return self.rows("PRAGMA data_version")[0][0], self._db.total_changes

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def close(self) -> None:
        with self._lock:
            self._db.close()


class StateFolder:
    """Its one version covers the tables of all its databases."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._databases: list[Database] = []
        if (path / _MANIFEST).exists():
            with read_manifest(path / _MANIFEST, _FORMAT, _VERSION):
                return
        advice = f"name another folder for the server's files with {argument('data')}"
        try:
            path.mkdir(0o700, parents=True, exist_ok=True)
            if any(path.iterdir()):
                raise InputError.at(path, None, f"this folder holds other files; {advice}")
            path.chmod(0o700)  # The user may have made it already.
            with new_file(path / _MANIFEST, overwrite=True) as staged:
                staged.write_text(json.dumps({"format": _FORMAT, "version": _VERSION}) + "\n")
        except OSError as error:
            raise InputError.at(path, None, f"{error.strerror}; {advice}") from None

    def database(self, name: str, schema: str) -> Database:
        """The schema runs at each opening, so it creates its tables only if they do not exist."""
        self._databases.append(Database(self.path / f"{name}.sqlite", schema))
        return self._databases[-1]

    def close(self) -> None:
        for database in self._databases:
            database.close()
