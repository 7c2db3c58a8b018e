"""Trials and the report's registers, from a real service's ledger."""

import json
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from service.basics.formatting import money, percent
from service.cli import main
from service.config.settings import load_config
from service.evidence.trials import trials_in
from service.games.alerts import AlertRaised
from service.journal.counts import ChipCount
from service.ledger.entry import VENUE, Draft
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.reporting import TrialDeclared
from service.ledger.ledger import Ledger
from service.surveillance.alerts import AlertQueue
from tests.support.report_page import rows_of

AUTUMN = ("Autumn", "--proprietor", "Score Gaming", "--licence", "SG 17", "--from", "2025-10-25", "--to", "2025-10-25")


def run(venue, *words, exit_code=0):
    result = CliRunner().invoke(main, [*words, "--config", str(venue.config_path)], catch_exceptions=False)
    assert result.exit_code == exit_code, result.stderr
    return result.stderr if exit_code else result.stdout


def test_a_trial_keeps_its_terms_and_an_amendment_is_a_new_event(make_venue):
    venue = make_venue()
    run(venue, "trial", "add", *AUTUMN, "--table", "t2")
    assert "already a trial" in run(venue, "trial", "add", " AUTUMN", *AUTUMN[1:], exit_code=2)
    run(venue, "trial", "add", *AUTUMN, "--to", "2025-12-31", "--amend")
    listed = "Autumn: 2025-10-25 to 2025-12-31 at T1, T2; proprietor Score Gaming, licence SG 17\n"
    assert run(venue, "trial", "list") == listed
    with Ledger(venue.config.database) as ledger:
        first, _ = ledger.entries(TrialDeclared.type)
        [trial] = trials_in([first])
    assert trial.tables == ("T2",) and trial.rules["T2"]["paytables"]["bonus"] == [1, 5, 10, 20]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--table", "T9"), "no table T9. The tables are: T1, T2"),
        (("--to", "2025-10-24"), "is before the first"),
        (("--from", "25/10/2025"), "First day must be a date written like 2026-02-01"),
        (("--from", "0"), "First day must be a date"),
        (("--to", "9999-12-31"), "Last day must be at most"),
        (("--licence", " "), "Licence must be some printable text"),
        (("--amend",), "no trial named 'Autumn'"),
    ],
)
def test_a_trial_that_makes_no_sense_is_not_recorded(make_venue, options, complaint):
    venue = make_venue()
    assert complaint in run(venue, "trial", "add", *AUTUMN, *options, exit_code=2)
    assert run(venue, "trial", "list") == ""


def enter_fold(venue, ante, *when, table="T2"):
    played_at_ms = int(datetime(*when, tzinfo=UTC).timestamp() * 1000)
    seats = [{"seat": 1, "ante": ante, "decision": "fold"}]
    venue.send("enter_paper_round", table, "supervisor", reason="Outage", played_at_ms=played_at_ms, seats=seats)


def test_a_trial_counts_its_own_tables_and_gaming_days_across_a_clock_change(make_venue):
    venue = make_venue()
    run(venue, "trial", "add", *AUTUMN, "--table", "T2")
    richer = venue.config_path.read_text().replace(
        "three_card_draw}", "three_card_draw, paytables: {bonus: [1, 4, 9, 20]}}"
    )
    venue.config_path.write_text(richer)
    venue.start()
    # The clocks went back that night, so the day ran for 25 hours: from 05:00 UTC to 06:00 UTC.
    enter_fold(venue, 1000, 2025, 10, 25, 4, 59)
    enter_fold(venue, 2000, 2025, 10, 25, 5, 0)
    enter_fold(venue, 4000, 2025, 10, 26, 5, 59)
    enter_fold(venue, 8000, 2025, 10, 26, 6, 0)
    enter_fold(venue, 16000, 2025, 10, 25, 12, 0, table="T1")
    assert json.loads(run(venue, "report", "--json", "--trial", "autumn"))["main"]["staked"] == 6000
    page = run(venue, "report", "--html", "--trial", "autumn")
    assert "Trial report: Autumn" in page and "Score Gaming" in page
    assert "T2 played 2 rounds under paytables other than those declared" in page


def test_the_registers_list_what_went_wrong_and_as_of_ignores_what_came_later(venue):
    venue.play_round()
    venue.send("wager", seat=3, ante=1000, first3=0)
    venue.send("close_bets")
    venue.send("void", who="supervisor", reason="A card fell face up")
    with Ledger(venue.config.database) as ledger:
        before = str(ledger.last_id())
    venue.send("note_dispute", who="supervisor", target_round=1, note="Says the Ante was 20")
    seats = [{"seat": 1, "ante": 2000, "written_off": 500}]
    venue.send("correct", who="supervisor", target_round=1, reason="Ante was 20", seats=seats)
    rows = [row[1:] for row in rows_of(run(venue, "report", "--html"))]
    assert ["T1", "2", "dealer", "The round", "A card fell face up"] in rows
    assert ["T1", "1", "supervisor", "Says the Ante was 20"] in rows
    effect = "Seat 1 netted 60.00 and was due 90.00; 25.00 to repay; 5.00 written off."
    assert ["T1", "1", "dealer", "supervisor", "Ante was 20", effect] in rows
    assert json.loads(run(venue, "report", "--json"))["main"]["house_win"] == -5000
    assert json.loads(run(venue, "report", "--json", "--as-of", before))["main"]["house_win"] == -2000


def test_an_outage_runs_from_a_lost_link_to_its_return(make_venue):
    venue = make_venue()
    with Ledger(venue.config.database) as ledger:
        for minute, device, online in ((0, 0, True), (10, 0, False), (15, 1, False), (85, 0, True)):
            change = Draft("device_changed", {"driver": "beetek", "online": online, "device": device}, 1)
            ledger.append("T1", [change], time_ms=1_767_268_800_000 + minute * 60_000)
    rows = rows_of(run(venue, "report", "--html"))
    assert ["2026-01-01 12:10 GMT", "T1", "1", "beetek", "1 h 15 min"] in rows
    assert ["2026-01-01 12:15 GMT", "T1", "1", "beetek", "not back"] in rows


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """Two tables for two days, and a detector's alert on three rounds, of which the first two are acknowledged."""
    folder = tmp_path_factory.mktemp("trial") / "venue"
    options = ["--rounds", "120", "--tables", "2", "--days", "2", "--last-day", "2026-03-02"]
    assert CliRunner().invoke(main, ["simulate", str(folder), *options], catch_exceptions=False).exit_code == 0
    config = load_config(folder / "config.yaml")
    with Ledger(config.database) as ledger:
        found = {"kind": "knows_draw_card", "table": "T1", "player": "p7", "message": "Watch p7."}
        _, second, _ = ledger.append(
            VENUE, [Draft(AlertRaised.type, found | {"round": number}) for number in (1, 2, 55)]
        )
        AlertQueue(ledger, lambda _: None, 0).acknowledge("a", second.id, "Reviewed the footage", "sam")
    return SimpleNamespace(config_path=config.path, config=config, folder=folder)


def alerts_in(page):
    return [(row[2], row[4]) for row in rows_of(page) if "Watch p7." in row]


def test_an_alert_goes_with_its_round_and_shows_who_answered_it(simulated):
    answered = [("1", "sam: Reviewed the footage"), ("2", "sam: Reviewed the footage")]
    assert alerts_in(run(simulated, "report", "--html")) == [*answered, ("55", "No")]
    assert alerts_in(run(simulated, "report", "--html", "--to", "2026-03-01")) == answered
    assert alerts_in(run(simulated, "report", "--html", "--table", "T2")) == []


def test_hold_is_the_counted_win_over_the_drop(simulated):
    with Ledger(simulated.config.database) as ledger:
        counts = [ChipCount.of(entry) for entry in ledger.entries(ChipsCounted.type) if entry.data["table"] == "T2"]
    drop = sum(count.amount for count in counts if count.kind == "drop")
    won = sum(count.amount * (-1 if count.kind in ("opener", "fill") else 1) for count in counts)
    page = run(simulated, "report", "--html", "--table", "T2")
    [row] = (row for row in rows_of(page) if row[:2] == ["T2", "2"])
    assert row[2:5] == [money(drop), money(won), percent(won / drop, 1)]
    assert "Drop and hold" not in run(simulated, "report", "--html", "--dealer", "dealer-1")


def test_overlapping_bundles_and_sheets_report_what_the_ledger_does(simulated):
    files = [simulated.folder / name for name in ("first.zip", "all.zip", "all.csv")]
    run(simulated, "export", "--format", "bundle", "--to", "2026-03-01", "--output", str(files[0]))
    run(simulated, "export", "--format", "bundle", "--output", str(files[1]))
    run(simulated, "export", "--format", "csv", "--output", str(files[2]))
    together = CliRunner().invoke(main, ["report", "--html", *map(str, files)], catch_exceptions=False)
    without_notes = run(simulated, "report", "--html").replace("sam: Reviewed the footage", "By sam")
    assert rows_of(together.stdout) == rows_of(without_notes)
    assert "SIMULATED PLAY" in together.stdout


def test_a_short_tray_is_in_the_summary(make_venue):
    venue = make_venue()
    count = {"table": "T1", "confirmed_by": "", "mode": "live", "next_round": 1, "replaces": None, "reason": ""}
    with Ledger(venue.config.database) as ledger:
        session = None
        for kind, chips in (("opener", 100), ("closer", 70), ("drop", 27)):
            data = count | {"kind": kind, "chips": [[500, chips]], "session": session}
            [entry] = ledger.append(VENUE, [Draft(ChipsCounted.type, data)])
            session = session or entry.id
    assert "they were short by £15.00 in 1 session." in " ".join(run(venue, "report").split())


def test_a_five_card_table_shows_only_as_hands_and_rake(make_venue):
    rules = "cash: true, clock_s: 3600, rake: {percent: 5, cap: 10, before_draw: true}"
    venue = make_venue(f"tables: [{{id: T1, game: five_card_draw, {rules}}}]").start()
    for seat in (1, 2):
        venue.send("sit_down", seat=seat, amount=500_00)
    venue.send("deal")
    venue.send("bet", seat=1)
    venue.send("fold", seat=2)
    venue.send("finish")
    assert ["T1", "Five-card draw", "1", "1.00"] in rows_of(run(venue, "report", "--html"))
    assert json.loads(run(venue, "report", "--json"))["rounds"] == 0
