"""A move that the game would have refused fails `verify`, though every result and hash was made again to fit it."""

import pytest

from service.basics.clock import HOUR_MS, now_ms
from service.games.common_events import StackSet
from service.games.house.rules import HouseRules
from service.ledger.entry import Draft
from service.ledger.older_shapes import StoredEvent
from service.ledger.stored_events import from_stored
from service.tables.rounds import advance
from tests.support.evidence import DEAL, Casino
from tests.support.tampering import first_bad_event

TABLES = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: a}], approve_payouts_above: 1000000}
  - {id: P1, game: five_card_draw, cash: true, clock_s: 0, approve_payouts_above: 1000000}
unturned_cards_delay_minutes: 0
"""


@pytest.fixture
def casino(tmp_path):
    return Casino(tmp_path, TABLES)


def invent(casino, table_id, event, supervisor=""):
    """Stores an event without asking the game, and lets the table play on from it. Gives its id."""
    table = casino.tables[table_id]
    following, drafts = advance(table.round, [event], table.setup, now_ms())
    entries = casino.ledger.append(table_id, drafts, "ann", supervisor=supervisor)
    table._state = table._state.after(following, entries)
    return entries[0].id


def assert_refused(casino, bad, why):
    for result in (casino.cli("verify"), casino.verify(casino.export("bundle.zip"))):
        assert first_bad_event(result) == bad
        assert why in result.stdout


def wager(seat=1, ante=1000, first3=0, **more):
    return {"seat": seat, "stakes": {"ante": ante, "first3": first3}, **more}


@pytest.mark.parametrize(
    ("before", "kind", "data", "supervisor", "why"),
    [
        ("deal", "wager_set", wager(ante=5_000_000), "", "Ante of 50,000 is outside"),
        ("deal", "wager_set", wager(first3=-500), "", "is outside"),
        ("deal", "wagers_repeated", {"wagers": [[1, 2000, 0], [2, 1000, 0]]}, "", "not the last round's wagers"),
        ("decisions", "wager_set", wager(ante=2000), "", "Bets were closed"),
        ("decisions", "wager_changed", wager(ante=2000, reason="x"), "", "needs a supervisor"),
        ("decisions", "wager_changed", wager(ante=5_000_000, reason="x"), "sam", "is outside"),
        ("finish", "decision_made", {"seat": 2, "decision": "stand"}, "", "had been revealed"),
        ("finish", "hand_ruled", {"seat": 2, "ruling": "dead", "drew": False, "reason": "x"}, "", "needs a supervisor"),
        ("finish", "seat_paid", {"seat": 1, "amount": 90_000}, "", "not what the seat was due"),
    ],
)
def test_a_house_game_refuses_an_invented_move(casino, before, kind, data, supervisor, why):
    def decide():
        casino.send("decide", seat=1, decision="stand")
        casino.send("decide", seat=2, decision="fold")
        casino.send("reveal")

    for seat in (1, 2):
        casino.send("wager", seat=seat, ante=1000)
    steps = {"deal": lambda: casino.pull(DEAL), "decisions": decide, "finish": lambda: casino.send("finish")}
    for name, step in steps.items():
        if name == before:
            bad = invent(casino, "T1", from_stored(StoredEvent(kind, data)), supervisor)
        step()
    assert_refused(casino, bad, why)


@pytest.mark.parametrize(
    ("is_dealt", "kind", "data", "why"),
    [
        (False, "sat_down", {"seat": 3, "amount": 10**9}, "is outside"),
        (False, "topped_up", {"seat": 1, "amount": 10**9}, "is outside"),
        (True, "acted", {"seat": 2, "action": "bet", "to": 1, "all_in": False}, "is outside"),
        (True, "acted", {"seat": 2, "action": "check", "to": 900, "all_in": False}, "not the bet"),
        (True, "acted", {"seat": 1, "action": "check", "to": 0, "all_in": False}, "not that seat's turn"),
    ],
)
def test_five_card_draw_refuses_an_invented_move(casino, is_dealt, kind, data, why):
    for seat in (1, 2):
        casino.send("sit_down", "P1", seat=seat, amount=50_000)
    casino.send("move_button", "P1", seat=1)
    if is_dealt:
        casino.send("deal", "P1")
    bad = invent(casino, "P1", from_stored(StoredEvent(kind, data | {"at_ms": now_ms()})))
    if not is_dealt:
        casino.send("deal", "P1")
    while casino.tables["P1"].round.state.play.turn:
        casino.send("fold", "P1", seat=casino.tables["P1"].round.state.play.turn)
    casino.send("finish", "P1")
    assert_refused(casino, bad, why)


def test_a_five_card_event_must_have_its_time(casino):
    casino.send("sit_down", "P1", seat=1, amount=50_000)
    (bad,) = casino.ledger.append("P1", [Draft("sat_out", {"seat": 1}, 1)], "ann")
    result = casino.cli("verify")
    assert first_bad_event(result) == bad.id
    assert "cannot be played" in result.stdout


def test_a_dealer_cannot_raise_a_stack_for_no_adjustment(casino):
    casino.send("sit_down", "P1", seat=1, amount=50_000)
    bad = invent(casino, "P1", StackSet(1, 100, "x", at_ms=now_ms()))
    assert first_bad_event(casino.cli("verify")) == bad


@pytest.mark.parametrize("kind", ["paper_round_entered", "round_corrected"])
def test_paper_and_corrections_are_held_to_the_limits(casino, monkeypatch, kind):
    casino.play()
    with monkeypatch.context() as patched:
        patched.setattr(HouseRules, "enforce_limits", lambda *_: None)
        if kind == "round_corrected":
            casino.rule("correct", target_round=1, reason="CCTV", seats=[{"seat": 2, "ante": 90_000}])
        else:
            seats = [{"seat": 1, "ante": 90_000, "decision": "fold"}]
            casino.rule("enter_paper_round", reason="Outage", played_at_ms=now_ms() - HOUR_MS, seats=seats)
    assert_refused(casino, casino.ledger.latest(kind)[0].id, "is outside")


def test_a_five_card_correction_cannot_take_more_than_a_seat_had(casino):
    for seat in (1, 2):
        casino.send("sit_down", "P1", seat=seat, amount=50_000)
    casino.send("deal", "P1")
    casino.send("fold", "P1", seat=casino.tables["P1"].round.state.play.turn)
    casino.send("finish", "P1")
    game, closed = casino.tables["P1"].round.game, casino.ledger.latest("round_closed")[0].data
    seats = [{"seat": 1, "net": -90_000}, {"seat": 2, "net": 90_000}]
    correction = game.correction.model_validate({"reason": "CCTV", "seats": seats})
    record = game.correct(game.rules.model_validate(closed["rules"]), closed["record"], correction)
    data = {"correction": correction.model_dump(mode="json"), "record": record}
    (bad,) = casino.ledger.append("P1", [Draft("round_corrected", data, 1)], "sam", supervisor="sam")
    assert_refused(casino, bad.id, "cannot lose more")
