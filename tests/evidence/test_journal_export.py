"""`export --format journal`. The play is described in tests/support/two_days.py."""

from collections import Counter

import pytest

from service.evidence.journal.query import ACCOUNTS, KINDS
from service.games.money import to_minor
from tests.support.journal import transfers_in
from tests.support.trays import CHIPS
from tests.support.two_days import TwoDays


@pytest.fixture
def days(make_pit, monkeypatch):
    return TwoDays(make_pit, monkeypatch)


def balances(rows):
    sums = Counter()
    for row in rows:
        sums[row["from"]] -= to_minor(row["amount"])
        sums[row["to"]] += to_minor(row["amount"])
    return {account: amount for account, amount in sums.items() if amount}


def told(rows, *columns):
    return [" ".join(row[column] for column in columns) for row in rows]


@pytest.mark.parametrize("is_indexed", [False, True])
def test_the_export_is_the_whole_journal_and_its_days_and_tables_add_up_to_it(days, is_indexed):
    if is_indexed:
        assert days.cli("summarise").exit_code == 0
    rows = days.rows()
    whole = sorted(transfers_in(days.pit.ledger.entries), key=lambda transfer: transfer.origin.entry)
    exported = [
        (int(row["event"]), row["kind"], row["from"], row["to"], to_minor(row["amount"]), row["session"])
        for row in rows
    ]
    assert exported == [(each.origin.entry, each.kind, *each.as_it_went(), str(each.session or "")) for each in whole]
    for day in (days.yesterday, days.today):
        for table in ("T1", "T2", "P1"):
            own = [row for row in rows if (row["gaming_day"], row["table"]) == (str(day), table)]
            assert days.rows(*days.on(day), f"--table={table}") == own


def test_a_loss_goes_from_the_player_and_every_amount_is_positive(days):
    rows = days.rows("--table=T1", "--round=2")
    assert told(rows, "player", "wager", "stake", "kind", "from", "to", "amount") == [
        "p1 ante 10.00 due player owed 10.00",
        "p1 play 10.00 due player owed 10.00",
        "p1   paid owed tray 20.00",
    ]


def test_a_correction_is_on_its_rounds_day_and_its_chips_on_the_day_when_they_moved(days):
    rows = days.rows("--table=T1", "--round=1")
    (tick,) = [row for row in rows if row["kind"] == "made_good"]
    assert told([tick], "gaming_day", "from", "to", "amount") == [f"{days.today} tray owed 30.00"]
    assert {row["gaming_day"] for row in rows if row != tick} == {str(days.yesterday)}
    assert tick["session"] != rows[0]["session"]
    assert balances(days.rows(*days.on(days.yesterday)))["owed"] == -30_00
    assert balances(days.rows(*days.on(days.today)))["owed"] == 30_00


def test_what_is_left_in_a_sessions_tray_is_what_it_was_short(days):
    _, second, first = [session["id"] for session in days.pit.get(CHIPS)["sessions"]]
    assert "tray" not in balances(days.rows(f"--session={first}"))
    assert balances(days.rows(f"--session={second}"))["tray"] == 5_00
    counted = days.rows("--session=counted", *days.on(days.yesterday))
    assert counted == [row for row in days.rows() if row["session"] in (str(first), str(second))]
    assert balances(days.rows("--session=none", "--account=no_session"))["no_session"] == 32_00


def test_a_player_has_only_their_own_transfers(days):
    assert balances(days.rows("--player=p1"))["player"] == 40_00
    assert {row["player"] for row in days.rows("--player=p2")} == {"p2"}
    assert "whole rounds" not in days.cli("export", "--format=journal", "--player=p2").stderr


def test_the_other_filters_each_narrow_it(days):
    assert told(days.rows("--kind=fill,drop"), "kind", "amount") == ["fill 200.00", "drop 100.00", "drop 50.00"]
    assert told(days.rows("--game=players", "--total=house_win"), "kind", "amount") == ["rake 7.00"]
    assert told(days.rows("--play=totals", "--kind=due"), "amount", "reason") == ["45.00 '=Outage"]
    assert {row["round"] for row in days.rows("--play=paper")} == {"5", ""}
    assert {row["round"] for row in days.rows("--only=corrected")} == {"1"}
    assert {row["wager"] for row in days.rows("--wager=play")} == {"play"}
    assert "opener" not in {row["kind"] for row in days.rows("--dealer=dealer")}
    assert set(told(days.rows("--rounds=t1:2-3,T2:1"), "table", "round")) == {"T1 2", "T1 3", "T2 1"}
    assert set(told(days.rows("--rounds=T1:4-999999999", "--play=dealt"), "table", "round")) == {"T1 4"}
    assert {row["seat"] for row in days.rows("--seat=1")} == {"1"}
    (fill,) = days.rows("--kind=fill")
    assert days.rows(f"--event={fill['event']}") == [fill]


def test_a_kind_or_an_account_takes_all_of_its_transfers_though_plain_rounds_may_be_passed_over(days):
    rows = days.rows()
    for kind in KINDS:
        assert days.rows(f"--kind={kind}") == [row for row in rows if row["kind"] == kind]
    for account in ACCOUNTS:
        assert days.rows(f"--account={account}") == [row for row in rows if account in (row["from"], row["to"])]


def test_it_can_be_repeated_as_of_an_event(days):
    before = days.rows()
    as_of = days.pit.ledger.last_id()
    days.pit.play()
    assert days.rows(f"--as-of={as_of}") == before != days.rows()


def test_it_waits_for_the_delay_on_unturned_cards_and_says_so(make_pit, monkeypatch):
    days = TwoDays(make_pit, monkeypatch, "unturned_cards_delay_minutes: 30\n")
    days.pit.play()
    result = days.cli("export", "--format=journal")
    assert "is left out until the delay on unturned cards has passed" in result.stderr
    assert "6" not in {row["round"] for row in days.rows()}


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--format=journal", "--round=1"], "choose the round's table"),
        (["--format=journal", "--table=T1", "--round=99"], "no finished round 99"),
        (["--format=journal", "--session=1"], "There is no session 1"),
        (["--format=journal", "--session=last"], "a session's number"),
        (["--format=journal", "--rounds=5-9"], "like T1:5-40"),
        (["--format=journal", "--rounds=T9:5"], "There is no table T9"),
        (["--format=journal", "--kind=tip"], "must be due, paid"),
        (["--format=journal", "--total=profit"], "house_win"),
        (["--format=csv", "--account=tray"], "needs --format journal"),
    ],
)
def test_a_filter_that_can_select_nothing_is_refused(days, options, says):
    result = days.cli("export", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert says in result.stderr
