"""The database's schema, as migrations. A released migration is never edited: add another."""

import secrets

from sqlite_utils import Database, Migrations

migrations = Migrations("pitwatch")

APPLICATION_ID = int.from_bytes(b"PitW")


@migrations()
def m001_events_and_people(db: Database) -> None:
    db.executescript(f"""
        PRAGMA application_id = {APPLICATION_ID};

        CREATE TABLE events (
            id INTEGER PRIMARY KEY,
            chain TEXT NOT NULL,
            seq INTEGER NOT NULL,
            epoch INTEGER NOT NULL,
            round INTEGER,
            type TEXT NOT NULL,
            time_ms INTEGER NOT NULL,
            actor TEXT NOT NULL,
            supervisor TEXT NOT NULL,
            data TEXT NOT NULL,
            hash TEXT NOT NULL,
            sealed TEXT
        );
        CREATE UNIQUE INDEX events_by_seq ON events (chain, seq);
        CREATE INDEX events_by_round ON events (chain, round);
        CREATE INDEX events_by_type ON events (type);
        CREATE TRIGGER events_never_change BEFORE UPDATE ON events
            BEGIN SELECT RAISE(ABORT, 'the ledger only grows'); END;
        CREATE TRIGGER events_never_go BEFORE DELETE ON events
            BEGIN SELECT RAISE(ABORT, 'the ledger only grows'); END;

        CREATE TABLE commands (
            chain TEXT NOT NULL,
            id TEXT NOT NULL,
            fingerprint BLOB NOT NULL,
            PRIMARY KEY (chain, id)
        ) WITHOUT ROWID;

        CREATE TABLE people (
            key TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            role TEXT NOT NULL,
            password_hash TEXT NOT NULL,
            active INTEGER NOT NULL,
            failures INTEGER NOT NULL,
            locked_until_ms INTEGER NOT NULL
        );
        CREATE TABLE logins (
            token_hash TEXT PRIMARY KEY,
            person TEXT NOT NULL REFERENCES people (key),
            expires_ms INTEGER NOT NULL
        );
    """)


@migrations()
def m002_receipts_name_their_event(db: Database) -> None:
    """Gives each receipt its event, so that a daily backup finds the new ones. Those from before have 0."""
    db.executescript("""
        ALTER TABLE commands ADD COLUMN event_id INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX commands_by_event ON commands (event_id);
    """)


@migrations()
def m003_salt(db: Database) -> None:
    """Adds the table for `salt.py`. It has one row, which a restore from a daily backup replaces with its own."""
    db.execute("CREATE TABLE salt (id INTEGER PRIMARY KEY ON CONFLICT REPLACE, secret TEXT NOT NULL)")
    db.execute("INSERT INTO salt VALUES (1, ?)", [secrets.token_hex(32)])
