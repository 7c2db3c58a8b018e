"""Page one's win is reconciled to the chips, and whatever is missing from it is said."""

import json
import time
from functools import partial

import pytest

from service.basics.clock import DAY_MS, HOUR_MS, Calendar, now_ms
from service.ledger.backup import back_up, restore
from service.ledger.entry import VENUE, Draft
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.supervision.losses.record import record_restore
from tests.support.evidence import TABLES, Casino, run
from tests.support.paper import in_one_day
from tests.support.report_page import rows_of
from tests.support.rules_office import Office


def count(casino, kind, amount, session=None):
    data = {"table": "T1", "kind": kind, "chips": [[100, amount // 100]], "session": session, "confirmed_by": ""}
    data |= {"mode": "live", "next_round": casino.tables["T1"].round.number, "replaces": None, "reason": ""}
    return casino.ledger.append(VENUE, [Draft(ChipsCounted.type, data)])[0].id


def page_one(casino):
    return " ".join(casino.cli("report").stdout.split())


@pytest.fixture
def casino(tmp_path):
    return Casino(tmp_path, TABLES.replace("{id: T2,", "{id: T2, approve_payouts_above: 100,"))


def test_the_house_win_leads_to_the_counted_win_step_by_step(casino):
    casino.play()  # the house loses 50.00 in each
    session = count(casino, "opener", 100_000)
    casino.play()
    casino.play()
    count(casino, "paid_out", 2000, session)
    count(casino, "closer", 57_500, session)
    count(casino, "drop", 30_000, session)
    seats, then_ms = [{"seat": 1, "ante": 700, "decision": "fold"}], in_one_day(5)
    casino.rule("enter_paper_round", reason="Outage", played_at_ms=then_ms, seats=seats)
    for house_net in (9000, 4000):  # the second corrects the first
        period = {"from_ms": then_ms + HOUR_MS, "to_ms": then_ms + 3 * HOUR_MS}
        casino.rule("enter_paper_totals", reason="No hands kept", house_net=house_net, rounds=70, **period)
    steps = [
        ["House win", "−143.00"],
        ["1 round played outside counted sessions", "50.00"],
        ["1 paper round outside counted sessions", "−7.00"],
        ["Chips taken in or paid out", "−20.00"],
        ["Trays that were short or over", "−5.00"],
        ["Counted win", "−125.00"],
    ]
    for page in (casino.cli("report", "--html"), run("report", "--html", casino.export("all.zip"))):
        assert [row for row in rows_of(page.stdout) if len(row) == 2] == steps
    said = page_one(casino)
    assert "They show a win of −£125.00: the house win of −£143.00, plus £50.00 for 1 round played outside" in said
    assert ["Hands: Outage", "1", "7.00"] in [row[3:] for row in rows_of(page.stdout)]
    assert "include 1 round entered from paper, which won £7.00" in said
    assert (
        "For 2 h only totals were written down: a win of £40.00 in 70 more rounds" in said and "gives −£103.00" in said
    )
    assert sum(month["win"] for month in json.loads(casino.cli("return", "--json").stdout)) == -10_300


def test_a_session_that_runs_past_the_last_day_is_reconciled_too(casino, monkeypatch):
    casino.play()
    session, today = count(casino, "opener", 100_000), Calendar(casino.config.day_start).gaming_day(now_ms())
    casino.play()
    for module in ("tables.table", "ledger.ledger"):
        monkeypatch.setattr(f"service.{module}.now_ms", lambda: now_ms() + 25 * HOUR_MS)
    casino.play()
    casino.rule("correct", target_round=2, reason="Ante was 20", seats=[{"seat": 2, "ante": 2000}])
    (made,) = casino.tables["T1"].shown.for_role("dealer")["adjustments"]
    casino.send("chips_moved", adjustment=made["id"], seat=2)
    count(casino, "closer", 91_000, session)
    count(casino, "drop", 0, session)
    said = " ".join(casino.cli("report", f"--to={today}").stdout.split())
    assert "and less £50.00 for play in these sessions but not in this report." in said and "Against" not in said


def test_the_chips_still_to_move_are_what_the_journal_says_is_owed_in_money(casino):
    casino.play()
    for ante in (2000, 3000):
        casino.rule("correct", target_round=1, reason="Ante was more", seats=[{"seat": 1, "ante": ante}])
    casino.play_poker()
    seats = casino.ledger.latest("round_closed")[0].data["record"]["seats"]
    swapped = [{"seat": seat["seat"], "net": -seat["net"]} for seat in seats]
    casino.rule("correct", "P1", target_round=1, reason="Play chips went the wrong way", seats=swapped)
    for source in (("--config", casino.config_path), (casino.export("b.zip", "--table=T1"),)):
        assert "Chips worth £60.00 were still to be paid" in " ".join(run("report", *source).stdout.split())


def test_pending_adjustments_failures_and_restores_are_on_page_one(casino, tmp_path):
    casino.play_by_hand()
    casino.rule("correct", "T2", target_round=1, reason="Ante was 400", seats=[{"seat": 3, "ante": 40_000}])
    for _ in range(2):
        casino.ledger.append(VENUE, [Draft("service_started", {})])
    backup = back_up(casino.ledger, tmp_path / "backups")
    casino.ledger.close()
    restore(backup, casino.config.database, partial(record_restore, casino.config))
    said = page_one(casino)
    assert "Left out until a second person approves: 1 adjustment for £780.00" in said
    assert "the service failed once" in said and "the ledger was restored from a backup once" in said
    with Ledger(casino.config.database) as ledger:
        month = f"{Calendar(casino.config.day_start).gaming_day(ledger.entry(1).time_ms):%Y-%m}"
    notes = " ".join(casino.cli("return", month).stdout.split())
    assert "1 adjustment awaited a second person" in notes and "Restored from a backup" in notes


def test_an_exported_sheet_discloses_its_paper_rounds_too(casino):
    seats = [{"seat": 1, "ante": 700, "decision": "fold"}]
    casino.rule("enter_paper_round", reason="Outage", played_at_ms=now_ms() - HOUR_MS, seats=seats)
    assert "1 round entered from paper" in " ".join(run("report", casino.export("hands.csv")).stdout.split())


def test_a_trial_recorded_within_the_card_delay_has_a_report_that_says_what_it_lacks(tmp_path):
    casino = Casino(tmp_path, f"unturned_cards_delay_minutes: 60\n{TABLES}")
    casino.play()
    casino.cli("trial", "add", "New", "--proprietor=P", "--licence=L", "--from=2020-01-01", "--to=2999-01-01")
    page = casino.cli("report", "--html", "--trial=New").stdout
    assert (
        "Later rounds, corrections, counts and daily figures are not in it" in page
        and "No round of a house game" in page
    )


def test_a_power_cut_lasts_from_the_last_play_whatever_was_written_while_starting_again(tmp_path, monkeypatch):
    def start():
        office.service.parts.ledger.append(VENUE, [Draft("service_started", {})])

    office = Office(tmp_path)
    start()
    office.play()
    office.begin_round()
    office.service.close()
    true_ns = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: true_ns() + 8 * HOUR_MS * 10**6)
    office.back_up()
    office.restart("limits:", "cap: 5000, limits:")
    start()
    office.send("void", reason="Power cut")
    office.cli("export", "-o", bundle := tmp_path / "all.zip")
    for said in (office.cli("report"), run("report", bundle).stdout):
        assert "the service failed once, with no play recorded for 8 h" in " ".join(said.split())
    office.service.close()


def test_a_device_that_failed_before_the_first_day_is_an_outage_until_it_is_back(casino):
    def change(days, online, device=0):
        data = {"driver": "beetek", "device": device, "online": online}
        casino.ledger.append("T1", [Draft("device_changed", data, 1)], time_ms=now_ms() - days * DAY_MS)

    change(10, False, device=1)  # and never back
    for days, online in [(9, False), (8, True), (6, False), (2, True)]:
        change(days, online)
    casino.play()
    first, last = (Calendar(casino.config.day_start).gaming_day(now_ms() - days * DAY_MS) for days in (4, 3))
    page = casino.cli("report", "--html", f"--from={first}", f"--to={last}").stdout
    assert [row[-1] for row in rows_of(page) if "beetek" in row] == ["96 h"]
