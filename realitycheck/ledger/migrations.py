"""The ledger's schema. Migrations are only ever appended; the version is how many have run."""

MIGRATIONS = (
    (
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY, root TEXT NOT NULL, project TEXT NOT NULL, host TEXT NOT NULL,
            client TEXT NOT NULL, started REAL NOT NULL, updated REAL NOT NULL)""",
        "CREATE INDEX sessions_by_time ON sessions (updated)",
        """CREATE TABLE events (
            seq INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, kind TEXT NOT NULL,
            call_id TEXT, body TEXT NOT NULL)""",
        "CREATE UNIQUE INDEX events_by_call ON events (session, kind, call_id)",
        """CREATE TABLE trees (
            session TEXT NOT NULL, root TEXT NOT NULL, taken REAL NOT NULL, state TEXT NOT NULL,
            PRIMARY KEY (session, root))""",
        "CREATE TABLE contents (id TEXT PRIMARY KEY, text BLOB NOT NULL)",
        """CREATE TABLE holds (
            session TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (session, content)) WITHOUT ROWID""",
        "CREATE INDEX holds_by_content ON holds (content)",
        """CREATE TABLE memos (
            session TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
            PRIMARY KEY (session, name)) WITHOUT ROWID""",
    ),
)

VERSION = len(MIGRATIONS)
