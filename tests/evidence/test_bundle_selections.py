"""A bundle holds its selection and the proof for it, whatever the filter, and reports as the ledger does."""

import json
import re
import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest

from service.basics.clock import DAY_MS, HOUR_MS, Calendar, now_ms
from service.games.alerts import AlertKind, AlertRaised
from service.ledger.entry import VENUE, Draft
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.players import PlayersJoined
from service.ledger.events.reporting import DailyFiguresGiven
from service.tables.commands import Caller
from tests.support.evidence import TABLES, Casino, entries_of, members_of, run
from tests.support.report_page import rows_of as report_rows

SECRET = "MARKER"
OF_THE_VENUE = ("case_opened", "logged_in", "person_added", "shift_handed_over", "return_filed", "not_yet_invented")


def count(casino, table, kind, amount, session=None):
    data = {"table": table, "kind": kind, "chips": [[100, amount // 100]], "session": session, "confirmed_by": ""}
    data |= {"mode": "live", "next_round": casino.tables[table].round.number, "replaces": None, "reason": ""}
    return casino.ledger.append(VENUE, [Draft(ChipsCounted.type, data)])[0].id


def plant_secrets(casino):
    drafts = [Draft(kind, {"name": SECRET, "role": "dealer", "note": SECRET}) for kind in OF_THE_VENUE]
    drafts.append(Draft("player_watched", {"player": SECRET, "watched": True, "reason": None}))
    drafts.append(Draft.of(AlertRaised(AlertKind.FAILED_LOGINS, SECRET)))
    casino.ledger.append(VENUE, drafts, SECRET)
    number = casino.tables["T1"].round.number
    watched = Draft("player_watched", {"player": SECRET, "watched": True, "reason": None}, number)
    casino.ledger.append("T1", [watched, Draft.of(AlertRaised(AlertKind.WATCHED_PLAYER_SEATED, SECRET), number)])


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    """Three days at two tables. T1's second session runs into the third day, and makes good a mispay of the first."""
    casino, start_ms = Casino(tmp_path_factory.mktemp("selections"), TABLES), now_ms() - 9 * DAY_MS
    casino.days = [Calendar(casino.config.day_start).gaming_day(start_ms + days * DAY_MS) for days in range(3)]
    with pytest.MonkeyPatch.context() as patched:

        def begin_day(number):
            for module in ("tables.table", "ledger.ledger"):
                patched.setattr(
                    f"service.{module}.now_ms",
                    lambda: Calendar(casino.config.day_start).start_ms(casino.days[number]) + HOUR_MS,
                )
            casino.ledger.append(VENUE, [Draft("service_started", {})])

        begin_day(0)
        casino.rule("seat_player", seat=1, player="first-day")
        casino.play()
        casino.rule("seat_player", seat=1, player="ada")
        casino.play()
        begin_day(1)
        session, other = count(casino, "T1", "opener", 100_000), count(casino, "T2", "opener", 77_700)
        casino.play(by=Caller("bob", "dealer"))
        casino.rule("correct", target_round=1, reason="first-day", seats=[{"seat": 1, "paid": 5000}])
        for online in (False, True):
            casino.ledger.append(
                "T1", [Draft("device_changed", {"driver": "beetek", "online": online, "device": 0}, 4)]
            )
        plant_secrets(casino)
        casino.rule("seat_player", seat=1, player="ada-again")
        casino.ledger.append(VENUE, [Draft(PlayersJoined.type, {"player": "ada", "other": "ada-again"})])
        casino.play()
        casino.play_by_hand()
        count(casino, "T2", "closer", 76_700, other)
        begin_day(2)
        casino.rule("seat_player", seat=1, player="last-day")
        casino.play()
        casino.rule("note_dispute", target_round=4, note="Asked about the bonus")
        casino.rule("correct", target_round=3, reason="CCTV", seats=[{"seat": 2, "ante": 2000}])
        count(casino, "T1", "closer", 84_000, session)
        count(casino, "T1", "drop", 0, session)
        casino.rule("set_status", status="practice")
        casino.play()
    figures = {"table": "BJ1", "day": str(casino.days[1]), "drop": 1, "win": 1, "minutes": 60, "expected": None}
    casino.ledger.append(VENUE, [Draft(DailyFiguresGiven.type, {"file": "figures.csv", "days": [figures]})])
    for name, table in (("Spring", "T1"), ("Elsewhere", "T2")):
        days = f"--from={casino.days[1]}", f"--to={casino.days[1]}"
        casino.cli("trial", "add", name, "--proprietor=P", "--licence=L", f"--table={table}", *days)
    return casino


SELECTIONS = [
    ("--from={1} --to={1}", "T1:3 T1:4 T2:1"),
    ("--table=T1 --from={1} --to={1}", "T1:3 T1:4"),
    ("--table=T2", "T2:1"),
    ("--dealer=bob", "T1:3"),
    ("--player=ada", "T1:2 T1:3 T1:4"),
    ("--only=disputed", "T1:4"),
    ("--only=corrected", "T1:1 T1:3"),
    ("--least-win=50 --from={2}", "T1:5"),
    ("--mode=practice", "T1:6"),
    ("--trial=Spring", "T1:3 T1:4"),
]


@pytest.mark.parametrize(("selection", "rounds"), SELECTIONS)
def test_a_bundle_holds_its_rounds_and_no_others_and_gives_the_ledgers_figures(casino, selection, rounds):
    options = selection.format(*casino.days).split()
    bundle = casino.export("bundle.zip", *options)
    assert casino.verify(bundle).exit_code == 0
    of_rounds = (entry for entry in entries_of(bundle) if entry.round and entry.type != "device_changed")
    assert {f"{entry.chain}:{entry.round}" for entry in of_rounds} == set(rounds.split())
    everything = b"".join(members_of(bundle).values()).decode(errors="ignore")
    assert SECRET not in everything and "BJ1" not in everything
    names_t2 = bool(re.search(r"\bT2\b", everything))  # a time, such as 2026-03-01T21:00, does not
    assert names_t2 == ("T2" in rounds) or selection == "--mode=practice"
    key = "--key", f"{casino.config.signing_key_path}.pub"
    for command in ("report", "scan"):
        assert run(command, "--json", bundle, *key).stdout == casino.cli(command, "--json", *options).stdout
    assert bundle.read_bytes() == casino.export("again.zip", *options).read_bytes()


def test_a_days_report_has_the_same_chips_outages_and_gaps_from_its_bundle(casino):
    def figures(page):
        """Without the rows that the bundle says it leaves out."""
        left_out = (SECRET, "login", "atched", "first-day", "A bundle holds no notes", "Asked about the bonus")
        return [row for row in report_rows(page.stdout) if row and not any(word in str(row) for word in left_out)]

    options = "--table=T1", f"--from={casino.days[1]}", f"--to={casino.days[1]}"
    bundle = casino.export("bundle.zip", *options)
    rows = figures(run("report", "--html", bundle))
    assert rows == figures(casino.cli("report", "--html", *options))
    assert ["Play in these sessions but not in this report", "−50.00"] in rows
    assert any("beetek" in row for row in rows) and any("without being stopped" in " ".join(row) for row in rows)
    assert (
        b"first-day" not in members_of(bundle)["events.jsonl"] and b"last-day" not in members_of(bundle)["events.jsonl"]
    )


def test_a_trials_report_says_what_its_bundle_cannot_compare(casino):
    said = " ".join(run("report", casino.export("trial.zip", "--trial=Spring")).stdout.split())
    assert "This bundle has nothing to compare it with" in said and "A bundle holds only its selection" in said


def test_only_a_bundle_of_the_whole_venue_has_its_daily_figures_and_even_that_has_no_secret(casino):
    bundle = casino.export("all.zip")
    assert DailyFiguresGiven.type in {entry.type for entry in entries_of(bundle)}
    assert SECRET.encode() not in b"".join(members_of(bundle).values())


def test_no_hash_and_no_count_lets_a_reader_guess_what_was_left_out(casino, tmp_path):
    def digests(*options):
        members = members_of(venue.export("out.zip", *options))
        heads = json.loads(members["manifest.json"])["heads"].values()
        nodes = json.loads(members.get("proof.json", "{}")).values()
        return {digest for each in (*nodes, *([head["hash"], *head["peaks"]] for head in heads)) for digest in each}

    files = [casino.export("all.zip"), casino.export("all.checkpoint.zip")]
    everything = b"".join(content for file in files for content in members_of(file).values()).decode(errors="ignore")
    for entry in casino.ledger.entries():
        assert entry.hash not in everything and sha256(entry.body).hexdigest() not in everything
    assert {entry.seq for entry in entries_of(files[0]) if entry.chain == VENUE} == {0}
    # The same events under another secret share no digest, so each one depends on the secret.
    casino.ledger.store.copy_to(tmp_path / "copy.db")
    venue = Casino(tmp_path, f"database: copy.db\n{TABLES}")
    options = [("--dealer=bob",), ("--format=checkpoint",)]
    before = set().union(*(digests(*each) for each in options))
    with closing(sqlite3.connect(venue.config.database)) as database, database:
        database.execute("UPDATE salt SET secret = 'another'")
    assert len(before) > 10 and before.isdisjoint(set().union(*(digests(*each) for each in options)))


def test_the_watchlist_stays_out_even_in_the_middle_of_a_round(tmp_path):
    casino = Casino(tmp_path)
    casino.ledger.append("T1", [Draft("player_watched", {"player": SECRET, "watched": True, "reason": None}, 1)])
    casino.play()
    assert SECRET.encode() not in members_of(casino.export("bundle.zip"))["events.jsonl"]


def test_a_bundles_size_follows_its_selection(tmp_path):
    run("simulate", tmp_path, "--rounds=200", "--tables=1", "--days=10", "--last-day=2026-03-10")
    sizes = []
    for options in (["--from=2026-03-10"], ["--to=2026-03-01"], []):
        run("export", "--config", tmp_path / "config.yaml", "-o", bundle := tmp_path / "bundle.zip", *options)
        sizes.append(bundle.stat().st_size)
    assert max(sizes[:2]) < 0.17 * sizes[2]
