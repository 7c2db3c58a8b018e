"""Taking back a whole entry from paper."""

import pytest

from service.basics.clock import HOUR_MS, MINUTE_MS, now_ms
from service.evidence.verify.checks import verify_ledger
from service.journal.transfers import NO_SESSION, OWED, PLAYER, TRAY, WRITTEN_OFF, balance
from tests.support.evidence import rows_of
from tests.support.journal import transfers_in
from tests.support.paper import enter_sheet, entries, folded, in_one_day, preview, straight, withdraw_latest
from tests.support.trays import correct, enter, sessions, tick_off


@pytest.fixture
def sheet():
    """The house loses 50.00 by the rules, and 5.00 more by a mispay in the last round."""
    began_ms = now_ms() - HOUR_MS
    mispaid = straight(began_ms + 4 * MINUTE_MS, paid={"1": 35_00})
    return [straight(began_ms), folded(began_ms + 2 * MINUTE_MS), mispaid]


def balances(pit):
    transfers = list(transfers_in(pit.ledger.entries))
    found = {account: balance(transfers, account) for account in (PLAYER, OWED, WRITTEN_OFF, TRAY, NO_SESSION)}
    return {account: amount for account, amount in found.items() if amount}


def listed(view):
    return [(each["round"], move["move"]) for each in view["adjustments"] for move in each["to_move"]]


def test_a_sheet_is_withdrawn_whole_with_no_chips_to_move_and_can_be_entered_again(pit, sheet):
    pit.paper_round(now_ms() - 2 * HOUR_MS)
    before = balances(pit)
    enter_sheet(pit, sheet)
    entered = balances(pit)
    shown = preview(pit, "withdraw_paper", entry=entries(pit)[0]["entry"])
    facts = shown["facts"]
    assert (shown["sum"], facts["first_round"], facts["rounds"], facts["house_net"]) == (75_00, 2, 3, 50_00)

    assert withdraw_latest(pit)["adjustments"] == []
    assert balances(pit) == before
    assert [(each["kind"], each["withdrawn"]) for each in entries(pit)] == [("sheet", True), ("round", False)]
    assert preview(pit, "withdraw_paper", entry=facts["entry"])["error"]["code"] == "repeated"

    assert enter_sheet(pit, sheet)["round"] == 8
    assert balances(pit) == entered
    verify_ledger(pit.config)


def test_a_single_round_and_totals_are_withdrawn_too(pit):
    period = {"from_ms": in_one_day(2), "to_ms": in_one_day(1), "reason": "Outage"}
    for _ in range(2):
        pit.paper_round(period["from_ms"])
        withdraw_latest(pit)
        pit.send("enter_paper_totals", who="supervisor", house_net=100_00, rounds=20, **period)
        withdraw_latest(pit)
    assert balances(pit) == {}
    assert [each["withdrawn"] for each in entries(pit)] == [True] * 4
    verify_ledger(pit.config)


def test_chips_that_were_only_listed_are_struck_off(pit, sheet):
    enter_sheet(pit, sheet)
    correct(pit, 1, ante=2000)
    pit.send("correct", who="supervisor", target_round=2, void=True, reason="Not this table’s")
    facts = preview(pit, "withdraw_paper", entry=entries(pit)[0]["entry"])["facts"]
    assert (facts["struck_off"], facts["to_move"]) == ([[1, 1, 30_00], [2, 1, 10_00]], [])
    assert listed(withdraw_latest(pit)) == []
    assert balances(pit) == {}
    verify_ledger(pit.config)


@pytest.mark.parametrize("is_recovered", [True, False])
def test_chips_that_really_moved_stay_in_their_tray_and_are_listed_to_go_back(pit, sheet, is_recovered):
    enter_sheet(pit, sheet)
    enter(pit, opener=1000)
    correct(pit, 1, ante=2000)
    tick_off(pit)
    correct(pit, 1, ante=3000)
    assert listed(withdraw_latest(pit)) == [(1, -30_00)]
    pit.restart()
    assert listed(pit.get("/api/tables/T1")) == [(1, -30_00)]

    if is_recovered:
        tick_off(pit)
    else:
        assert correct(pit, 1, written_off=30_00) == []
    enter(pit, closer=1000 if is_recovered else 970, drop=0)
    assert sessions(pit)[0]["difference"] == 0
    assert balances(pit) == ({} if is_recovered else {WRITTEN_OFF: 30_00})
    assert pit.get("/api/tables/T1/rounds/1")["withdrawn"]
    verify_ledger(pit.config)


def test_a_large_withdrawal_waits_for_a_second_person_and_counts_nowhere_until_then(make_pit, sheet):
    pit = make_pit(tables="tables: [{id: T1, game: three_card_draw, approve_payouts_above: 120}]")
    enter_sheet(pit, sheet)
    correct(pit, 1, ante=2000)
    tick_off(pit)
    entered = balances(pit)
    (pending,) = withdraw_latest(pit)["adjustments"]
    assert (pending["status"], balances(pit), entries(pit)[0]["withdrawn"]) == ("pending", entered, False)
    assert preview(pit, "withdraw_paper", entry=entries(pit)[0]["entry"])["error"]["code"] == "already_pending"
    assert "error" in pit.attempt("approve_adjustment", who="supervisor", adjustment=pending["id"])

    pit.play()
    assert listed(pit.send("approve_adjustment", who="supervisor2", adjustment=pending["id"])) == [(1, -30_00)]
    assert entries(pit)[0]["withdrawn"]
    verify_ledger(pit.config)


def test_a_withdrawal_acts_once_and_only_as_it_was_shown(pit, sheet):
    enter_sheet(pit, sheet)
    command = {"type": "withdraw_paper", "entry": entries(pit)[0]["entry"], "reason": "Outage"}
    stale = preview(pit, "withdraw_paper", entry=command["entry"])["preview"]
    correct(pit, 1, ante=2000)
    assert pit.post("/api/tables/T1/commands", **command, preview=stale) == "preview_stale"
    name = preview(pit, "withdraw_paper", entry=command["entry"])["preview"]
    assert [pit.post("/api/tables/T1/commands", **command, preview=name) for _ in range(2)] == [None, None]
    assert len(pit.get("/api/tables/T1/rounds/2")["corrected"]) == 1
    assert pit.attempt("withdraw_paper", who="supervisor", entry=1, reason="x")["error"]["code"] == "no_such_entry"


@pytest.mark.parametrize("is_indexed", [False, True])
def test_the_exported_journal_has_the_withdrawal(pit, sheet, is_indexed):
    enter_sheet(pit, sheet)
    withdraw_latest(pit)
    if is_indexed:
        pit.cli("summarise")
    rows = rows_of(pit.cli("export", "--format=journal"))
    assert len(rows) == len(list(transfers_in(pit.ledger.entries)))


@pytest.mark.parametrize(
    "change",
    [
        {"seats": [{"seat": 1, "paid": 400_00, "written_off": 400_00}]},
        {"seats": [{"seat": 1, "paid": 400_00}]},
        {"seats": [{"seat": 1, "ante": 2000}]},
        {"players": {"1": "P7"}},
    ],
)
def test_a_withdrawn_round_cannot_be_made_to_explain_a_short_tray(pit, change):
    pit.paper_round(now_ms())
    withdraw_latest(pit)
    assert preview(pit, "correct", target_round=1, **change)["error"]["code"] == "withdrawn"
