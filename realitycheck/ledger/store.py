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
_RECENT_EVENTS = 200


class SessionRow:
    def __init__(
        self,
        id: str,
        root: str | bytes,
        project: str | bytes,
        host: str,
        client: str,
        started: float,
        updated: float,
    ) -> None:
        self.id = id
        self.root = _loaded(root)  # the work tree that it began in
        self.project = _loaded(project)  # the folder that it began in
        self.host = host
        self.client = client
        self.started = started
        self.updated = updated


def exists(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, database.FILE_NAME))


def _stored(path: str) -> str | bytes:
    """A name that is not UTF-8 holds lone surrogates, which SQLite's text cannot."""
    try:
        path.encode()
    except UnicodeEncodeError:
        return path.encode(errors="surrogatepass")
    return path


def _loaded(path: str | bytes) -> str:
    return path if isinstance(path, str) else path.decode(errors="surrogatepass")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError) as error:
        raise database.Damaged(f"a stored value cannot be read: {error}") from None


def _events(bodies: list[str]) -> list[Event]:
    events: list[Event] = _parsed("[" + ",".join(map(str, bodies)) + "]")
    if len(events) != len(bodies) or not all(type(event) is dict and "kind" in event for event in events):
        raise database.Damaged("a stored event has no kind")
    return events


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
        places = _stored(row.root), _stored(row.project)
        with self.transaction():
            self._db.execute(
                "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
                "updated = excluded.updated, client = excluded.client",
                (row.id, *places, row.host, row.client, row.started, time.time()),
            )
            self._db.execute(
                "INSERT OR IGNORE INTO events (session, kind, call_id, body) VALUES (?, ?, ?, ?)",
                (row.id, event["kind"], event.get("call_id"), json.dumps(event, separators=(",", ":"))),
            )

    def has_call(self, session: str, kind: str, call_id: str) -> bool:
        query = "SELECT 1 FROM events WHERE session = ? AND kind = ? AND call_id = ?"
        return self._db.execute(query, (session, kind, call_id)).fetchone() is not None

    def events(self, session: str, kind: str | None = None) -> list[Event]:
        if not kind:
            return self.events_after(session, 0)[0]
        query = "SELECT body FROM events WHERE session = ? AND kind = ? ORDER BY seq"
        return _events([body for (body,) in self._db.execute(query, (session, kind))])

    def events_after(self, session: str, mark: int) -> tuple[list[Event], int]:
        """The events stored since ``mark`` (0 for all), and the mark to go on from."""
        rows = self._db.execute(
            "SELECT seq, body FROM events WHERE seq IN (SELECT seq FROM events WHERE session = ? AND "
            "seq > ?) ORDER BY seq",  # sorts the numbers alone, not the bodies with them
            (session, mark),
        ).fetchall()
        return _events([body for _, body in rows]), rows[-1][0] if rows else mark

    def last_event(self, session: str, kind: str) -> Any:
        query = (
            "SELECT body FROM events WHERE seq = (SELECT max(seq) FROM events WHERE session = ? AND kind = ?)"
        )
        row = self._db.execute(query, (session, kind)).fetchone()
        return _events([row[0]])[0] if row else None

    def recent_events(self, kind: str, but_not_of: str | None = None) -> list[tuple[str, Event]]:
        """Events of one kind among the newest of all sessions, each with its session, newest first."""
        rows = self._db.execute(
            "SELECT session, body FROM events WHERE seq > (SELECT max(seq) FROM events) - ? AND kind = ? "
            "AND session IS NOT ? ORDER BY seq DESC",
            (_RECENT_EVENTS, kind, but_not_of),
        )
        return [(session, _events([body])[0]) for session, body in rows]

    def roots(self, session: str) -> list[str]:
        rows = self._db.execute("SELECT root FROM trees WHERE session = ?", (session,))
        return [_loaded(root) for (root,) in rows]

    def tree(self, session: str, root: str) -> tuple[float, Any]:
        """When the session last fingerprinted a work tree, and the state to compare the next with."""
        query = "SELECT taken, state FROM trees WHERE session = ? AND root = ?"
        row = self._db.execute(query, (session, _stored(root))).fetchone()
        return (row[0], _parsed(row[1])) if row else (0.0, None)

    def tree_taken(self, session: str, root: str) -> float:
        query = "SELECT taken FROM trees WHERE session = ? AND root = ?"
        row = self._db.execute(query, (session, _stored(root))).fetchone()
        return row[0] if row else 0.0

    def save_tree(self, session: str, root: str, taken: float, state: object) -> None:
        values = (session, _stored(root), taken, json.dumps(state, separators=(",", ":")))
        self._db.execute("INSERT OR REPLACE INTO trees VALUES (?, ?, ?, ?)", values)

    def keep(self, session: str, texts: Mapping[str, str]) -> None:
        """Keep masked file text for as long as the session is kept."""
        import zlib

        for content, text in texts.items():
            packed = zlib.compress(text.encode(), 1)
            self._db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (content, packed))
            self._db.execute("INSERT OR IGNORE INTO holds VALUES (?, ?)", (session, content))

    def held(self, session: str) -> list[str]:
        return [id for (id,) in self._db.execute("SELECT content FROM holds WHERE session = ?", (session,))]

    def held_sizes(self, session: str) -> list[tuple[str, int]]:
        """Each kept text's id and stored size, the oldest first."""
        query = (
            "SELECT id, length(text) FROM holds JOIN contents ON id = content WHERE session = ? "
            "ORDER BY contents.rowid"
        )
        return self._db.execute(query, (session,)).fetchall()

    def release(self, session: str, contents: list[str]) -> None:
        """Stop holding file text, and delete what no other session holds."""
        with self.transaction():
            for content in contents:
                self._db.execute("DELETE FROM holds WHERE session = ? AND content = ?", (session, content))
                if not self._db.execute("SELECT 1 FROM holds WHERE content = ?", (content,)).fetchone():
                    self._db.execute("DELETE FROM contents WHERE id = ?", (content,))

    def text(self, content: str) -> str | None:
        import zlib

        row = self._db.execute("SELECT text FROM contents WHERE id = ?", (content,)).fetchone()
        try:
            return zlib.decompress(row[0]).decode() if row else None
        except (zlib.error, ValueError, TypeError) as error:
            raise database.Damaged(f"a stored value cannot be read: {error}") from None

    def memo(self, session: str, name: str) -> Any:
        """A value that can be worked out again, kept to save time."""
        query = "SELECT value FROM memos WHERE session = ? AND name = ?"
        row = self._db.execute(query, (session, _stored(name))).fetchone()
        return _parsed(row[0]) if row else None

    def save_memo(self, session: str, name: str, value: object) -> None:
        values = (session, _stored(name), json.dumps(value))
        self._db.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", values)

    def forget(self, row: SessionRow) -> bool:
        """Delete a session, unless it has been active since ``row`` was read."""
        with self.transaction():
            query = "DELETE FROM sessions WHERE id = ? AND updated = ?"
            if not self._db.execute(query, (row.id, row.updated)).rowcount:
                return False
            for table in ("events", "trees", "memos"):
                self._db.execute(f"DELETE FROM {table} WHERE session = ?", (row.id,))
            self.release(row.id, self.held(row.id))
        return True

    def shrink(self, pages: int) -> bool:
        """Give up to ``pages`` of free space back to the disk. False when there was none left to give."""
        free = self._db.execute("PRAGMA freelist_count").fetchone()
        self._db.executescript(f"PRAGMA incremental_vacuum({pages})")  # execute() would free only one
        return bool(self._db.execute("PRAGMA freelist_count").fetchone() < free)

    def compact(self) -> None:
        """Rewrite the file, so that nothing deleted is left in it. Hooks wait meanwhile."""
        self._db.execute("VACUUM")
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
