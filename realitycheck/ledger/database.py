"""Opens the SQLite file: privately, migrated, and never if a newer release wrote it."""

from __future__ import annotations

import os
import sqlite3
import time

from realitycheck.errors import BadInput
from realitycheck.ledger.migrations import MIGRATIONS, VERSION

FILE_NAME = "ledger.db"
BUSY_SECONDS = 12
# Damage that SQLite reports with no code of its own.
_DAMAGE_WORDS = ("no such table", "no such column", "Could not decode", "unsupported file format")


class Damaged(sqlite3.DatabaseError):
    """A stored value cannot be read, though SQLite finds nothing wrong with the file."""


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
            try:
                if not failure:
                    self._connection.execute("COMMIT")
            finally:
                self._connection.rollback()  # does nothing after a commit that worked


def connect(folder: str) -> sqlite3.Connection:
    path = os.path.join(folder, FILE_NAME)
    if not os.path.exists(path):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    try:
        return _prepared(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None), path)
    except sqlite3.OperationalError as error:
        # Even a reader needs to create files beside the ledger, which a full or read-only disk forbids.
        is_disk = _code(error) in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR)
        is_whole = not os.path.exists(path + "-wal") or not os.path.getsize(path + "-wal")
        if not (is_disk and is_whole):
            raise
    from pathlib import Path

    address = Path(path).absolute().as_uri() + "?immutable=1"
    return _prepared(sqlite3.connect(address, uri=True, isolation_level=None), path)


def is_corruption(error: BaseException) -> bool:
    return isinstance(error, sqlite3.DatabaseError) and (
        isinstance(error, Damaged)
        or _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or str(error).startswith(_DAMAGE_WORDS)
    )


def explain(error: sqlite3.Error) -> str:
    """The cause and the fix, for the user."""
    if is_corruption(error):
        return (
            f"the ledger is corrupt ({error}). The next hook that meets the damage keeps the file and starts "
            "a new one; realitycheck doctor says where it is."
        )
    if _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return f"another process has held the ledger for {BUSY_SECONDS} s. Try again when it has finished."
    return (
        f"the ledger cannot be written ({error}). Check that its disk is neither full nor read-only; "
        "realitycheck doctor says where it is."
    )


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _prepared(connection: sqlite3.Connection, path: str) -> sqlite3.Connection:
    try:
        if _readable_version(connection, path) < VERSION:
            _migrate(connection, path)
        connection.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        connection.close()
        raise
    return connection


def _readable_version(connection: sqlite3.Connection, path: str) -> int:
    version = version_of(connection)
    if version > VERSION:
        raise BadInput(
            f"{path} was written by a newer realitycheck (format {version}; this one reads up to "
            f"{VERSION}). It is untouched: upgrade realitycheck."
        )
    return version


def _migrate(connection: sqlite3.Connection, path: str) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # lets gc give space back in small steps
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # the second does not wait for a lock by itself
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    with Transaction(connection):
        # Read again under the lock: another process, of any release, may have migrated it meanwhile.
        for statements in MIGRATIONS[_readable_version(connection, path) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {VERSION}")
