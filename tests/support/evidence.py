"""A venue's real tables and ledger without the server, the command line in this process, and a forger's tools."""

import csv
import io
import sqlite3
import uuid
import zipfile
from contextlib import closing
from hashlib import sha256

from click.testing import CliRunner
from msgspec.structs import astuple, replace

from service.basics.clock import Calendar
from service.cli import main
from service.config.settings import load_config
from service.evidence.bundles.lines import entry_in, line_of
from service.evidence.bundles.manifest import (
    EVENTS,
    MANIFEST,
    PUBLIC_KEY,
    SIGNATURE,
    Manifest,
)
from service.evidence.exports.bundle import sign
from service.games.observations import CardRead
from service.ledger.entry import GENESIS, chain_hash
from service.ledger.events.rules import RULE_EVENTS
from service.ledger.ledger import Ledger
from service.ledger.players import LivePlayers
from service.ledger.signing import public_key_path
from service.tables.allowance import Allowance
from service.tables.commands import Caller
from service.tables.gate import is_watching
from service.tables.rule_changes import RuleHistory
from service.tables.rulebook import Rulebook
from service.tables.setup import TableSetup
from service.tables.table import Table
from tools.harness.previews import give

TABLES = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw}
"""
DEAL = "5h 6d 7c Qs Jh 3d Kd 9s 4c 2h"
DEALER, SUPERVISOR = Caller("ann", "dealer"), Caller("sam", "supervisor", "sam")


def run(*words, input=None):
    return CliRunner().invoke(main, list(map(str, words)), input, catch_exceptions=False)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


class Casino:
    def __init__(self, folder, settings=TABLES):
        folder.mkdir(exist_ok=True)
        self.folder, self.config_path = folder, folder / "config.yaml"
        self.config_path.write_text(settings)
        self.config = load_config(self.config_path)
        self.ledger = Ledger(self.config.database, create=True)
        self.rulebook = Rulebook(self.config, self.ledger, RuleHistory(self.ledger.entries(*RULE_EVENTS)))
        players = LivePlayers(self.ledger)
        allowance = Allowance(self.ledger, self.ledger.login_holders, Calendar(self.config.day_start))
        self.tables = {
            table.id: Table(
                table, TableSetup.of(table, self.config.simulated), self.ledger, lambda *_: None, players, allowance
            )
            for table in self.config.tables
        }

    def send(self, kind, /, table="T1", by=DEALER, **fields):
        if is_watching(self.tables[table].round, by.role, by.name):
            give(self.tables[table], "take_table", {}, by)
        give(self.tables[table], kind, fields, by)

    def rule(self, kind, /, table="T1", **fields):
        self.send(kind, table, SUPERVISOR, **fields)

    def pull(self, cards, table="T1"):
        for card in cards.split():
            self.tables[table].observe(CardRead(card))

    def deal(self, cards=DEAL, table="T1", by=DEALER):
        self.send("wager", table, by, seat=1, ante=1000, first3=500)
        self.send("wager", table, by, seat=2, ante=1000)
        self.pull(cards, table)

    def play(self, table="T1", by=DEALER):
        """Seat 1 stands on a straight and wins 60.00; seat 2 folds and loses 10.00."""
        self.deal(table=table, by=by)
        self.send("decide", table, by, seat=1, decision="stand")
        self.send("decide", table, by, seat=2, decision="fold")
        self.send("reveal", table, by)
        self.send("finish", table, by)

    def play_by_hand(self):
        """At T2, seat 3 draws to a pair of nines and wins 20.00. Nobody sees its discard, or the folded seat 4."""
        for seat in (3, 4):
            self.send("wager", "T2", seat=seat, ante=1000)
        self.send("close_bets", "T2")
        self.send("decide", "T2", seat=3, decision="draw")
        self.send("decide", "T2", seat=4, decision="fold")
        self.send("reveal", "T2")
        self.send("show", "T2", seat="dealer", cards=["As", "Kd", "4h", "9c"])
        self.send("show", "T2", seat=3, cards=["9s", "9d", "3h"])
        self.send("finish", "T2")

    def play_poker(self):
        """At P1, the first to act folds, and the other wins the antes."""
        for seat in (1, 2):
            self.send("sit_down", "P1", seat=seat)
        self.send("deal", "P1")
        self.send("fold", "P1", seat=self.tables["P1"].shown.for_role("dealer")["turn"]["seat"])
        self.send("finish", "P1")

    def cli(self, *words, input=None):
        return run(*words, "--config", self.config_path, input=input)

    def export(self, name, *options):
        result = self.cli("export", "-o", self.folder / name, *options)
        assert result.exit_code == 0, result.stderr
        return self.folder / name

    def verify(self, bundle, *options):
        """Checks a bundle as an auditor does, with the venue's public key."""
        return run("verify", bundle, "--key", public_key_path(self.config.signing_key_path), *options)

    def rewrite(self, change):
        """Replaces the ledger's entries with `change(entries)`, as someone with the database file could."""
        entries = change(list(self.ledger.entries()))
        with closing(sqlite3.connect(self.config.database)) as database, database:
            database.execute("DROP TRIGGER IF EXISTS events_never_go")
            database.execute("DELETE FROM events")
            database.executemany(f"INSERT INTO events VALUES ({', '.join('?' * 12)})", map(astuple, entries))


def rechained(entries):
    """Numbered and hashed afresh, so that no chain shows a break."""
    heads, forged = {}, []
    for number, entry in enumerate(entries, 1):
        seq, link = heads.get(entry.chain, (0, GENESIS))
        entry = replace(entry, id=number, seq=seq + 1)
        forged.append(replace(entry, hash=chain_hash(link, entry.body)))
        heads[entry.chain] = seq + 1, forged[-1].hash
    return forged


def members_of(bundle):
    with zipfile.ZipFile(bundle) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def entries_of(bundle):
    return [entry_in(line) for line in io.BytesIO(members_of(bundle)[EVENTS])]


def lines_of(entries):
    """Entries as a bundle has them, each with whatever proof it came with."""
    return b"".join(line_of(entry.hash, entry.body) for entry in entries)


def forge(bundle, *, entries=None, files=None, key=None, **fields):
    """A changed copy of a bundle. Given a key, its manifest gets the new digests and `fields`, and is signed again."""
    members = members_of(bundle) | (files or {})
    if entries is not None:
        members[EVENTS] = lines_of(entries)
    forged = bundle.with_name(f"forged-{uuid.uuid4().hex}.zip")
    with zipfile.ZipFile(forged, "w") as archive:
        if key:
            manifest = Manifest.model_validate_json(members.pop(MANIFEST))
            del members[SIGNATURE], members[PUBLIC_KEY]
            digests = {name: sha256(content).hexdigest() for name, content in members.items()}
            sign(archive, manifest.model_copy(update={"files": digests, **fields}), key)
        for name, content in members.items():
            archive.writestr(name, content)
    return forged
