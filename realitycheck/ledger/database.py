"""Opens the SQLite file: privately, migrated, and never if a newer release wrote it."""

from __future__ import annotations

import os
import sqlite3
import time

from realitycheck.errors import BadInput
from realitycheck.ledger.migrations import MIGRATIONS, VERSION

FILE_NAME = "ledger.db"
BUSY_SECONDS = 15


class Transaction:
    """Takes the write lock at once, so that what is read inside still holds at the commit. Nests."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._outermost = not connection.in_transaction

    def __enter__(self) -> None:
        if self._outermost:
            self._connection.execute("BEGIN IMMEDIATE")

    def __exit__(self, failure: object, *_: object) -> None:
        if self._outermost and self._connection.in_transaction:
            self._connection.execute("ROLLBACK" if failure else "COMMIT")


def connect(folder: str) -> sqlite3.Connection:
    path = os.path.join(folder, FILE_NAME)
    if not os.path.exists(path):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        version = _version(connection)
        if version > VERSION:
            raise BadInput(
                f"{path} was written by a newer realitycheck (format {version}; this one reads up to "
                f"{VERSION}). It is untouched: upgrade realitycheck."
            )
        if version < VERSION:
            _migrate(connection)
        connection.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        connection.close()
        raise
    return connection


def is_corruption(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damage(folder: str) -> str:
    """What is wrong with the file, or "" if it is sound. Reads all of it."""
    connection = sqlite3.connect(os.path.join(folder, FILE_NAME), timeout=BUSY_SECONDS)
    try:
        verdict = str(connection.execute("PRAGMA quick_check(1)").fetchone()[0])
    except sqlite3.DatabaseError as error:
        verdict = str(error) if is_corruption(error) else "ok"
    finally:
        connection.close()
    return "" if verdict == "ok" else verdict


def set_aside(folder: str) -> str:
    """Rename a corrupt ledger, so that a new one can start. Returns its new path, or "" if it is sound."""
    path = os.path.join(folder, FILE_NAME)
    # Hooks overlap: the second to arrive must not set the first one's new ledger aside.
    lock = sqlite3.connect(os.path.join(folder, "repair.lock"), timeout=BUSY_SECONDS, isolation_level=None)
    try:
        with Transaction(lock):
            if not os.path.exists(path) or not damage(folder):
                return ""
            kept = os.path.join(folder, f"ledger.corrupt-{time.time_ns()}.db")
            for suffix in ("-wal", "-shm", ""):
                if os.path.exists(path + suffix):
                    os.rename(path + suffix, kept + suffix)
            return kept
    finally:
        lock.close()


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # this pragma does not wait for a lock by itself
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    with Transaction(connection):
        for statements in MIGRATIONS[_version(connection) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {VERSION}")
