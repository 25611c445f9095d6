"""The tables of format version 1.

A change to them, or to how values are cleaned or terms are hashed, needs a new version.
"""

from samewise.engines.store.file import Connection

# These outlive a refit.
_LASTING = {
    "state": """(
        revision INTEGER,  -- Of the setup.
        records INTEGER,
        last_cluster INTEGER,  -- No id is given twice.
        unerased INTEGER  -- Removals since the file was last rewritten.
    )""",
    "history": "(at TEXT, change TEXT, cluster INTEGER, successor INTEGER)",
}
_FITTED = {
    "setup": "(settings TEXT, types BLOB)",
    "rows": """(
        number INTEGER PRIMARY KEY,  -- In order of arrival.
        id TEXT,
        record INTEGER,
        cluster INTEGER,
        confidence REAL,
        known TEXT,  -- The entity that the user gave.
        cells TEXT  -- A JSON list.
    )""",
    "labels": "(low INTEGER, high INTEGER, same INTEGER, PRIMARY KEY (low, high)) WITHOUT ROWID",
    # Rows that clean to the same values share a record.
    "records": "(number INTEGER PRIMARY KEY, digest INTEGER, clean TEXT, spot BLOB)",
    "counts": "(text TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID",
    "ranks": "(field INTEGER, value, share REAL, PRIMARY KEY (field, value)) WITHOUT ROWID",
    "terms": "(first INTEGER PRIMARY KEY, entries BLOB)",
    "places": "(cell INTEGER, record INTEGER, PRIMARY KEY (cell, record)) WITHOUT ROWID",
}
_INDEXES = (
    "UNIQUE INDEX rows_by_id ON rows (id)",
    "INDEX rows_by_record ON rows (record)",
    "INDEX rows_by_cluster ON rows (cluster)",
    "INDEX rows_by_known ON rows (known) WHERE known IS NOT NULL",
    "INDEX labels_by_high ON labels (high)",
    "INDEX records_by_digest ON records (digest)",
)


def start(db: Connection) -> None:
    for name, columns in _LASTING.items():
        db.execute(f"CREATE TABLE {name} {columns}")
    db.execute("CREATE INDEX history_by_cluster ON history (cluster)")
    db.execute("INSERT INTO state VALUES (0, 0, 0, 0)")


def clear(db: Connection) -> None:
    """Leave empty tables with no indexes, which are quicker to make once the tables are full."""
    for name, columns in _FITTED.items():
        db.execute(f"DROP TABLE IF EXISTS {name}")
        db.execute(f"CREATE TABLE {name} {columns}")


def finish(db: Connection) -> None:
    for index in _INDEXES:
        db.execute(f"CREATE {index}")
