"""The append-only record of every session in one repository."""

from __future__ import annotations

import json
import os
import time

from realitycheck.ledger import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from realitycheck.ledger.events import Event

_SESSION_COLUMNS = "id, root, project, host, client, started, updated"


class SessionRow:
    def __init__(
        self, id: str, root: str, project: str, host: str, client: str, started: float, updated: float
    ) -> None:
        self.id = id
        self.root = root  # the work tree that it began in
        self.project = project  # the folder that it began in
        self.host = host
        self.client = client
        self.started = started
        self.updated = updated


def exists(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, database.FILE_NAME))


class Ledger:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._db = database.connect(folder)

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> database.Transaction:
        return database.Transaction(self._db)

    def session(self, session: str) -> SessionRow | None:
        row = self._db.execute(f"SELECT {_SESSION_COLUMNS} FROM sessions WHERE id = ?", (session,)).fetchone()
        return SessionRow(*row) if row else None

    def sessions(self) -> list[SessionRow]:
        """The most recently active first."""
        rows = self._db.execute(f"SELECT {_SESSION_COLUMNS} FROM sessions ORDER BY updated DESC")
        return [SessionRow(*row) for row in rows]

    def append(self, row: SessionRow, event: Event) -> None:
        """Store an event as it is. One whose kind and call id are already there is dropped."""
        with self.transaction():
            self._db.execute(
                "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
                "updated = excluded.updated, client = excluded.client",
                (row.id, row.root, row.project, row.host, row.client, row.started, time.time()),
            )
            self._db.execute(
                "INSERT OR IGNORE INTO events (session, kind, call_id, body) VALUES (?, ?, ?, ?)",
                (row.id, event["kind"], event.get("call_id"), json.dumps(event, separators=(",", ":"))),
            )

    def has_call(self, session: str, kind: str, call_id: str) -> bool:
        query = "SELECT 1 FROM events WHERE session = ? AND kind = ? AND call_id = ?"
        return self._db.execute(query, (session, kind, call_id)).fetchone() is not None

    def events(self, session: str, kind: str | None = None) -> list[Event]:
        where, values = ("session = ? AND kind = ?", [session, kind]) if kind else ("session = ?", [session])
        rows = self._db.execute(f"SELECT body FROM events WHERE {where} ORDER BY seq", values)
        events: list[Event] = json.loads("[" + ",".join(body for (body,) in rows) + "]")
        return events

    def last_event(self, session: str, kind: str) -> Any:
        query = (
            "SELECT body FROM events WHERE seq = (SELECT max(seq) FROM events WHERE session = ? AND kind = ?)"
        )
        row = self._db.execute(query, (session, kind)).fetchone()
        return json.loads(row[0]) if row else None

    def recent_events(self, kind: str, among: int = 200) -> list[tuple[str, Event]]:
        """Events of one kind among the newest of all sessions, each with its session, newest first."""
        rows = self._db.execute(
            "SELECT session, body FROM events WHERE seq > (SELECT max(seq) FROM events) - ? AND kind = ? "
            "ORDER BY seq DESC",
            (among, kind),
        )
        return [(session, json.loads(body)) for session, body in rows]

    def roots(self, session: str) -> list[str]:
        return [root for (root,) in self._db.execute("SELECT root FROM trees WHERE session = ?", (session,))]

    def tree(self, session: str, root: str) -> tuple[float, Any]:
        """When the session last fingerprinted a work tree, and the state to compare the next with."""
        query = "SELECT taken, state FROM trees WHERE session = ? AND root = ?"
        row = self._db.execute(query, (session, root)).fetchone()
        return (row[0], json.loads(row[1])) if row else (0.0, None)

    def save_tree(self, session: str, root: str, taken: float, state: object) -> None:
        values = (session, root, taken, json.dumps(state, separators=(",", ":")))
        self._db.execute("INSERT OR REPLACE INTO trees VALUES (?, ?, ?, ?)", values)

    def keep(self, session: str, texts: Mapping[str, str]) -> None:
        """Keep masked file text for as long as the session is kept."""
        import zlib

        for content, text in texts.items():
            packed = zlib.compress(text.encode(), 1)
            self._db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (content, packed))
            self._db.execute("INSERT OR IGNORE INTO holds VALUES (?, ?)", (session, content))

    def holds(self, session: str, content: str) -> bool:
        query = "SELECT 1 FROM holds WHERE session = ? AND content = ?"
        return self._db.execute(query, (session, content)).fetchone() is not None

    def held(self, session: str) -> list[str]:
        return [id for (id,) in self._db.execute("SELECT content FROM holds WHERE session = ?", (session,))]

    def text(self, content: str) -> str | None:
        import zlib

        row = self._db.execute("SELECT text FROM contents WHERE id = ?", (content,)).fetchone()
        return zlib.decompress(row[0]).decode() if row else None

    def memo(self, session: str, name: str) -> Any:
        """A value that can be worked out again, kept to save time."""
        query = "SELECT value FROM memos WHERE session = ? AND name = ?"
        row = self._db.execute(query, (session, name)).fetchone()
        return json.loads(row[0]) if row else None

    def save_memo(self, session: str, name: str, value: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", (session, name, json.dumps(value)))

    def forget(self, sessions: list[str]) -> None:
        """Delete sessions, and the file text that no other session holds."""
        ids = [(session,) for session in sessions]
        with self.transaction():
            self._db.executemany("DELETE FROM sessions WHERE id = ?", ids)
            for table in ("events", "trees", "holds", "memos"):
                self._db.executemany(f"DELETE FROM {table} WHERE session = ?", ids)
            self._db.execute("DELETE FROM contents WHERE id NOT IN (SELECT content FROM holds)")

    def shrink(self) -> None:
        self._db.execute("VACUUM")
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
