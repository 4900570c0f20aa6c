"""Finds damage in a ledger, and moves a damaged one out of the way. Nothing here deletes."""

import glob
import json
import os
import sqlite3
import time
import zlib

from realitycheck.ledger import database
from realitycheck.ledger.migrations import VERSION

_JSON_COLUMNS = (("events", "body"), ("trees", "state"), ("memos", "value"))


def damage(folder: str) -> str:
    """What is wrong with the file, or "" if it is sound or not ours to judge. Reads all of it."""
    connection = sqlite3.connect(os.path.join(folder, database.FILE_NAME), timeout=database.BUSY_SECONDS)
    try:
        return _first_fault(connection)
    except sqlite3.DatabaseError as error:
        return str(error) if database.is_corruption(error) else ""
    except (ValueError, TypeError, zlib.error) as error:
        return f"a stored value cannot be read: {error}"
    finally:
        connection.close()


def _first_fault(connection: sqlite3.Connection) -> str:
    if database.version_of(connection) != VERSION:
        return ""
    if (verdict := str(connection.execute("PRAGMA integrity_check(1)").fetchone()[0])) != "ok":
        return verdict
    connection.execute("SELECT * FROM sessions").fetchall()
    connection.execute("SELECT * FROM holds").fetchall()
    for table, column in _JSON_COLUMNS:
        for (text,) in connection.execute(f"SELECT {column} FROM {table}"):
            value = json.loads(text)
            if table == "events" and not (isinstance(value, dict) and "kind" in value):
                return "a stored event has no kind"
    for (packed,) in connection.execute("SELECT text FROM contents"):
        zlib.decompress(packed).decode()
    return ""


def set_aside(folder: str) -> str:
    """Rename a corrupt ledger, so that a new one can start. Returns its new path, or "" if it is sound."""
    path = os.path.join(folder, database.FILE_NAME)
    # Hooks overlap: the second to arrive must not set the first one's new ledger aside.
    lock = sqlite3.connect(
        os.path.join(folder, "repair.lock"), timeout=database.BUSY_SECONDS, isolation_level=None
    )
    try:
        with database.Transaction(lock):
            if not os.path.exists(path) or not damage(folder):
                return ""
            kept = os.path.join(folder, f"ledger.corrupt-{time.time_ns()}.db")
            for suffix in ("-wal", "-shm", ""):
                if os.path.exists(path + suffix):
                    os.rename(path + suffix, kept + suffix)
            return kept
    finally:
        lock.close()


def kept_copies(folder: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(folder), "ledger.corrupt-*.db")))
