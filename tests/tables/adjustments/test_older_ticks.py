"""A debt that an earlier release lost, when the tick that put it into a stack was undone, is listed again at a start.

That release itself wrote `undone_tick.db`: the hand of `play`, its correction, a tick into each stack, and one undo.
"""

from contextlib import contextmanager
from pathlib import Path
from shutil import copy

import pytest
from msgspec.structs import replace

from service.basics.clock import DAY_MS, now_ms
from service.config.settings import load_config
from service.journal.rounds import money_by_seat
from service.ledger.entry import Draft
from service.ledger.events.adjustments import ChipsMoved
from service.ledger.signing import public_key_path
from service.tables.floor import Floor
from tests.support.bad_night import ACES, POKER, SECOND, Night, poker_steps
from tests.support.bench import SUPERVISOR
from tests.support.evidence import Casino, rechained, rows_of, run
from tests.support.trays import enter, sessions

QUEENS = "Qc Qd 9h 5s 2c"
TABLES = f"tables: [{{id: T1, {POKER}}}]"


@contextmanager
def earlier_release():
    """Makes tables store ticks and their undos as that release did."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("service.tables.adjustments.in_play.tick_undone", lambda _: None)
        patch.setattr("service.tables.adjustments.ticks.replace", lambda moved, **_: moved)
        for module in ("in_play", "ticks"):
            patch.setattr(f"service.tables.adjustments.{module}.stack_move_events", lambda *_: [])
        yield


def with_cards(cards):
    return {"target_round": 1, "reason": "Mistyped", "seats": [{"seat": 1, "cards": cards.split()}]}


def play(night, keys=POKER):
    """Seat 6 is paid a pot of 140 that was seat 1's. That is corrected, and ticked into both stacks."""
    night.start(keys)
    night.run(poker_steps(first=QUEENS))
    name = night.adjust("correct", **with_cards(ACES))["preview"]
    if night.pending:
        night.send("approve_adjustment", SECOND, adjustment=name)
    for seat in (1, 6):
        night.send("chips_moved", adjustment=name, seat=seat, stack=True)


def upgrade(night):
    """Gives the chips that are then to move. A second start must add nothing to them."""
    night.start(POKER)
    listed = night.to_move
    stored = list(night.ledger.entries(ChipsMoved.type))
    night.start(POKER)
    assert (night.to_move, list(night.ledger.entries(ChipsMoved.type))) == (listed, stored)
    for seat, money in money_by_seat(night.closed()).items():
        assert money.owed == sum(move for at, move in listed if at == seat)
    return listed


def test_a_released_ledger_gets_its_debt_back_and_it_is_recovered_once(tmp_path):
    copy(Path(__file__).with_name("undone_tick.db"), tmp_path / "pit.db")
    night = Night(tmp_path)
    with night.ledger:
        assert upgrade(night) == [(6, -140_00)]
        (listed,) = night.view["adjustments"]
        night.send("chips_moved", adjustment=listed["id"], seat=6, stack=True)
        assert (upgrade(night), night.table.round.stacks) == ([], {1: 570_00, 6: 430_00})
        night.adjust("undo")
        assert upgrade(night) == [(6, -140_00)]
        night.check()


def test_every_undone_tick_is_found_however_many_hands_ago(night):
    with earlier_release():
        play(night)
        night.run([("sit_out", {"seat": 1}), ("undo", {})])
        for _ in range(2):
            night.adjust("undo")
        for _ in range(2):
            night.run([("deal", {}), ("undo", {}), ("deal", {})])
            night.send("void", SUPERVISOR, reason="Exposed card")
    assert night.to_move == []
    assert upgrade(night) == [(1, 140_00), (6, -140_00)]


def test_an_undo_counts_only_if_its_second_supervisor_agreed(night):
    with earlier_release():
        play(night, f"{POKER}, approve_payouts_above: 100")
        night.send("approve_adjustment", SECOND, adjustment=night.adjust("undo")["preview"])
        night.adjust("undo")
    assert upgrade(night) == [(6, -140_00)]


def test_a_supervisors_own_changes_to_a_stack_undo_no_tick(night):
    with earlier_release():
        play(night)
        night.adjust("set_stack", seat=6, stack=290_00, reason="Counted")
        night.adjust("undo")
        night.adjust("set_stack", seat=6, stack=570_00, reason="Taken back")
    assert upgrade(night) == []


def test_a_debt_that_a_supervisor_then_took_from_the_stack_by_hand_is_not_asked_for_again(night):
    with earlier_release():
        play(night)
        night.adjust("undo")
        night.adjust("set_stack", seat=6, stack=430_00, reason="Recovered after all")
    assert upgrade(night) == []


def test_a_debt_that_a_later_correction_took_over_is_not_listed_twice(night):
    with earlier_release():
        play(night)
        night.adjust("undo")
        seats = [{"seat": 1, "net": 70_00}, {"seat": 6, "net": -70_00, "paid": 60_00}]
        night.adjust("correct", target_round=1, reason="Seat 6 has given back only 10", seats=seats)
    assert upgrade(night) == [(6, -130_00)]


def test_a_later_correction_that_took_the_tick_for_granted_is_set_against_the_debt(night):
    with earlier_release():
        play(night)
        night.adjust("undo")
        night.adjust("correct", **with_cards(QUEENS))
    assert upgrade(night) == [(6, -140_00), (1, -140_00), (6, 140_00)]


def test_a_table_that_was_removed_stays_on_the_floor_for_its_debt(night):
    with earlier_release():
        play(night)
        night.adjust("undo")
        night.send("set_status", SUPERVISOR, status="closed")
    night.path.write_text(f"tables: [{{id: T2, {POKER}}}]")
    night.table = Floor(load_config(night.path), night.ledger).table("T1")
    assert night.to_move == [(6, -140_00)]


def tick(pit):
    for kind, fields in poker_steps(first=QUEENS):
        pit.send(kind, **fields)
    (listed,) = pit.send("correct", who="supervisor", **with_cards(ACES))["adjustments"]
    pit.send("chips_moved", adjustment=listed["id"], seat=6, stack=True)


def test_the_chips_go_back_in_the_tray_session_of_the_undo(make_pit):
    pit = make_pit(tables=TABLES)
    enter(pit, opener=1000)
    with earlier_release():
        tick(pit)
        pit.send("undo", who="supervisor")
    enter(pit, closer=1000, drop=0, opener=1000)
    pit.restart()
    enter(pit, closer=1000, drop=0)
    assert [(each["made_good"], each["difference"]) for each in sessions(pit)] == [(0, 0), (0, 0)]
    pit.verify()


def test_the_chips_go_back_on_the_day_of_the_undo_and_every_bundle_verifies(make_pit, monkeypatch, tmp_path):
    monkeypatch.setattr("service.tables.table.now_ms", lambda: now_ms() - 2 * DAY_MS)
    pit = make_pit(tables=TABLES)
    with earlier_release():
        tick(pit)
        monkeypatch.setattr("service.tables.table.now_ms", lambda: now_ms() - DAY_MS)
        pit.send("undo", who="supervisor")
    monkeypatch.setattr("service.tables.table.now_ms", now_ms)
    pit.send("deal")
    pit.send("void", who="supervisor", reason="Exposed card")
    bundles = [tmp_path / "before.zip"]
    pit.cli("export", "-o", bundles[0])
    pit.cli("export", "-o", tmp_path / "checkpoint.zip", "--format=checkpoint")
    pit.restart()

    rows = rows_of(pit.cli("export", "--format=journal"))
    ticked, undone = [row for row in rows if row["kind"] == "made_good"]
    assert ticked["gaming_day"] < undone["gaming_day"]
    days = [(f"--from={row['gaming_day']}", f"--to={row['gaming_day']}") for row in (ticked, undone)]
    of_its_day = rows_of(pit.cli("export", "--format=journal", *days[1]))
    assert [row["kind"] for row in of_its_day] == ["stack_corrected", "made_good"]
    assert {row["by"] for row in of_its_day} == {"supervisor"}

    for selection in ((), days[0]):
        bundles.append(tmp_path / f"after-{len(selection)}.zip")
        pit.cli("export", "-o", bundles[-1], *selection)
    for bundle in bundles:
        result = run("verify", bundle, "--key", public_key_path(pit.config.signing_key_path))
        assert result.exit_code == 0, result.output
    pit.cli("verify", "--since", tmp_path / "checkpoint.zip")


@pytest.mark.parametrize("field", ["event", "time_ms", "by", "used twice"])
def test_verify_wants_the_undo_that_is_named(tmp_path, field):
    casino = Casino(tmp_path, f"database: pit.db\n{TABLES}")
    night = Night(tmp_path)
    with casino.ledger, night.ledger:
        with earlier_release():
            play(night)
            night.adjust("undo")
        night.start(POKER)
        (stored,) = night.ledger.latest(ChipsMoved.type)
        moved = stored.read(ChipsMoved)
        if field == "used twice":
            night.send("chips_moved", adjustment=moved.adjustment, seat=6)
        else:
            casino.rewrite(lambda entries: rechained([entry for entry in entries if entry.id < stored.id]))
            wrong = "sue" if field == "by" else getattr(moved.earlier_undo, field) - 1
            moved = replace(moved, earlier_undo=replace(moved.earlier_undo, **{field: wrong}))
        casino.ledger.append("T1", [Draft.of(moved)])
        casino.config_path.write_text(f"database: pit.db\n{TABLES}")
        assert "names an undo that did not take those chips back" in casino.cli("verify").stdout
