"""A table whose round cannot be played comes back, with its id, its history and its chips."""

import dataclasses
from pathlib import Path

import orjson
import pytest
from msgspec.structs import replace

from service.basics.clock import now_ms
from service.config.settings import load_config
from service.ledger.entry import Draft
from service.ledger.events.table import RoundSetAside
from service.tables.rounds import first_opening
from tests.support.evidence import run
from tests.support.pit import Pit
from tests.support.restoring import restore

SETTINGS = """
unturned_cards_delay_minutes: 0
tables:
  - {id: T1, game: three_card_draw}
  - {id: P1, game: five_card_draw, cash: true}
"""
GONE = {"game": "gone", "mode": "live", "rules": {}, "sources": {}}
DAMAGE = {
    "an unknown event": ("from_nowhere", {"card": "Qh"}),
    "an event with the wrong fields": ("player_seated", {}),
    "an unreadable opening": ("round_opened", {"card": "Qh"}),
    "an opening of an unknown game": ("round_opened", {"terms": GONE, "carried": None, "pit": {}, "rules_version": 1}),
}


@pytest.fixture
def pit(tmp_path):
    pit = Pit(tmp_path, SETTINGS)
    yield pit
    pit.service.close()


def view(pit, table="T1"):
    return pit.get(f"/api/tables/{table}")


def spoil(pit, table="T1", damage="an unknown event"):
    pit.ledger.append(table, [Draft(*DAMAGE[damage], view(pit, table)["round"])])
    pit.restart()
    assert view(pit, table)["out_of_service"]


def trip(pit, table="T1"):
    with pit.service.parts.floor.table(table).contained():
        raise ArithmeticError("A fault that no rehearsal meets")


def trip_twice(pit, table="T1"):
    trip(pit, table)
    pit.send("try_again", table, "supervisor")
    trip(pit, table)


def edit(pit, old, new):
    assert old in pit.config.path.read_text()
    pit.config.path.write_text(pit.config.path.read_text().replace(old, new))
    pit.config = load_config(pit.config.path)
    pit.restart()


def refusal(pit, kind, table="T1", who="supervisor", **fields):
    return pit.attempt(kind, table, who, **fields)["error"]["code"]


def set_aside(pit, table="T1", **fields):
    asked = pit.send("set_round_aside", table, "supervisor", reason="Settled from the felt", **fields)
    (pending,) = [each for each in asked["adjustments"] if each["kind"] == "set_aside"]
    assert asked["out_of_service"]
    pit.restart()
    assert "error" in pit.attempt("approve_adjustment", table, "supervisor", adjustment=pending["id"])
    return pit.send("approve_adjustment", table, "supervisor2", adjustment=pending["id"])


def stacks(shown):
    return {seat["seat"]: seat["stack"] for seat in shown["seats"]}


def exported(pit, tmp_path):
    """Verifies the ledger and its bundle, and gives what the exports hold."""
    bundle = tmp_path / "bundle.zip"
    pit.verify()
    pit.cli("export", "--format", "bundle", "--output", bundle)
    verified = run("verify", bundle, "--key", f"{pit.config.signing_key_path}.pub")
    assert verified.exit_code == 0, verified.output
    pit.cli("report")
    return verified.stdout + "".join(pit.cli("export", "--format", kind) for kind in FORMATS)


FORMATS = ("csv", "jsonl", "history", "buy-ins", "journal")


def fail_to_show(pit):
    table = pit.service.parts.floor.table("T1")
    broken = replace(table.round, game=dataclasses.replace(table.round.game, view=lambda _: 1 / 0))
    table._state = table._state._replace(round=broken)
    table.devices_changed()
    pit.service.parts.floor.beat(now_ms())


def test_small_stakes_that_can_be_read_need_no_second_person(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    trip_twice(pit)
    fresh = pit.send("set_round_aside", who="supervisor", reason="Stakes handed back")
    assert (fresh["fault"], fresh["staked"], fresh["adjustments"]) == (None, 0, [])
    pit.verify()


def test_a_passing_fault_is_mended_by_trying_again(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    fail_to_show(pit)
    assert refusal(pit, "try_again", who="dealer") == "needs_supervisor"
    assert refusal(pit, "set_round_aside", reason="A losing round") == "try_first"

    for _ in range(2):  # as after a lost reply
        assert pit.post("/api/tables/T1/commands", type="try_again", id="the same id twice") is None
    assert (view(pit)["fault"], view(pit)["staked"]) == (None, 1000)
    assert refusal(pit, "try_again") == refusal(pit, "set_round_aside", reason="No need") == "in_service"
    pit.verify()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_round_is_set_aside_and_entered_from_paper(pit, tmp_path, damage):
    pit.play()
    pit.send("correct", who="supervisor", target_round=1, reason="Misread", seats=[{"seat": 1, "ante": 2000}])
    pit.send("seat_player", who="supervisor", seat=2, player="M7")
    pit.send("wager", seat=2, ante=2500, first3=0)
    before = pit.send("close_bets")
    played_at_ms = now_ms()
    spoil(pit, damage=damage)
    assert (refusal(pit, "try_again"), refusal(pit, "reveal")) == ("still_out_of_service", "out_of_service")

    fresh = set_aside(pit)
    for shown in (fresh, pit.restart() or view(pit)):
        assert (shown["fault"], shown["round"], shown["seats"]) == (None, 2, [])
        assert [shown[key] for key in ("on_duty", "players")] == ["dealer", {"2": "M7"}]
        assert [each["to_move"] for each in shown["adjustments"]] == [before["adjustments"][0]["to_move"]]
    assert "Qh" not in exported(pit, tmp_path)
    assert pit.request("GET", "/rounds/T1/2").status_code == 404

    pit.paper_round(played_at_ms)
    pit.play()
    assert "Round 2 of table T1 was set aside" in pit.cli("verify")
    said = exported(pit, tmp_path)
    assert "Round 2 of table T1 was set aside" in said and "The play so far is set aside" in said
    assert "could not work out (T1 round 2)" in " ".join(pit.cli("report").split())
    assert "Settled from the felt" in pit.request("GET", "/rounds/T1/2").text
    assert pit.alerts() and pit.beat()["T1"]["takings"]["live"]["rounds"] == 3
    pit.send("correct", who="supervisor", target_round=2, reason="Misread", seats=[{"seat": 1, "ante": 500}])
    pit.verify()


def test_chips_that_a_restore_left_in_doubt_are_not_offered_by_the_fresh_round(pit):
    pit.play()
    pit.send("correct", who="supervisor", target_round=1, reason="Misread", seats=[{"seat": 1, "ante": 2000}])
    spoil(pit)
    restore(pit, Path(pit.cli("backup").splitlines()[0]), "gone")
    (listed,) = set_aside(pit)["adjustments"]
    assert (listed["to_move"], len(listed["in_doubt"])) == ([], 1)
    pit.verify()


def seat_two(pit):
    for seat in (1, 2):
        pit.send("sit_down", "P1", seat=seat, amount=30000)


def test_stacks_from_before_the_deal_are_carried_over(pit, tmp_path, monkeypatch):
    seat_two(pit)
    pit.send("deal", "P1")
    spoil(pit, "P1")
    assert view(pit, "P1")["stacks_left"]["sure"]
    assert stacks(set_aside(pit, "P1")) == {1: 30000, 2: 30000}
    pit.send("deal", "P1")
    spoil(pit, "P1")
    assert stacks(set_aside(pit, "P1")) == {1: 30000, 2: 30000}
    pit.send("deal", "P1")
    pit.send("void", "P1", "supervisor", reason="Misdeal")
    assert exported(pit, tmp_path).count("Round 1 of table P1 was set aside") == 2
    monkeypatch.setattr("service.evidence.verify.histories.STRETCH_EVENTS", 3)
    assert pit.cli("verify").count("Round 1 of table P1 was set aside") == 2


def test_stacks_in_doubt_are_asked_for_and_the_difference_is_booked(pit, tmp_path):
    seat_two(pit)
    spoil(pit, "P1")
    counted = [{"seat": 1, "stack": 45000}, {"seat": 2, "stack": 0}, {"seat": 3, "stack": 15000}]
    assert refusal(pit, "set_round_aside", "P1", reason="Counted") == "stacks_needed"
    assert refusal(pit, "set_round_aside", "P1", reason="Counted", stacks=counted[:1]) == "stacks_needed"
    assert refusal(pit, "set_round_aside", "P1", reason="Counted", stacks=counted * 2) == "no_such_seat"
    assert stacks(set_aside(pit, "P1", stacks=counted)) == {1: 45000, 3: 15000}
    pit.send("set_status", "P1", "supervisor", status="closed")
    assert exported(pit, tmp_path).count("stack_corrected") >= 3


def test_a_void_that_waited_does_not_reach_the_fresh_round(pit):
    edit(pit, "three_card_draw", "three_card_draw, approve_payouts_above: 1")
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    (void,) = pit.send("void", who="supervisor", reason="Misdeal")["adjustments"]
    spoil(pit)
    assert refusal(pit, "approve_adjustment", who="supervisor2", adjustment=void["id"]) == "out_of_service"
    assert set_aside(pit)["adjustments"] == []
    pit.verify()


@pytest.mark.parametrize("game", ["three_card_draw", "three_card_poker"])
def test_a_round_that_fails_again_is_set_aside_and_counts_as_a_void_would(pit, game):
    edit(pit, "three_card_draw", f"{game}, approve_payouts_above: 30")
    pit.send("wager", seat=1, ante=1000)
    pit.send("wager", seat=2, ante=5000)
    pit.send("close_bets")
    pit.send("change_wager", who="supervisor", seat=2, ante=500, reason="To shrink the sum")
    trip_twice(pit)
    assert refusal(pit, "try_again") == "still_out_of_service"
    (asked,) = pit.send("set_round_aside", who="supervisor", reason="A losing round")["adjustments"]
    assert (asked["status"], asked["sum"]) == ("pending", 6000)
    assert not pit.send("approve_adjustment", who="supervisor2", adjustment=asked["id"])["out_of_service"]
    pit.verify()


def test_a_live_round_is_judged_as_live_whatever_the_table_is_to_play_next(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    spoil(pit)
    edit(pit, "three_card_draw", "five_card_draw")
    assert not set_aside(pit)["out_of_service"]
    pit.verify()


def test_debts_that_cannot_be_read_are_not_set_aside(pit):
    pit.play()
    pit.send("correct", who="supervisor", target_round=1, reason="Misread", seats=[{"seat": 1, "ante": 2000}])
    pit.ledger.append("T1", [Draft("chips_moved", {}, None)])
    pit.restart()
    assert refusal(pit, "set_round_aside", reason="To be rid of a debt") == "ledger_damaged"


def test_a_table_out_of_service_keeps_its_stacks_when_it_is_renamed(pit):
    seat_two(pit)
    pit.send("deal", "P1")
    spoil(pit, "P1")
    edit(pit, "P1", "P2")
    assert stacks(set_aside(pit, "P1")) == {1: 30000, 2: 30000}
    pit.send("set_status", "P1", "supervisor", status="closed")
    pit.restart()
    assert list(pit.beat()) == ["T1", "P2"]
    pit.verify()


def test_a_poker_hand_keeps_its_delay_when_its_round_closes_as_a_house_game(pit, tmp_path):
    seat_two(pit)
    pit.send("deal", "P1")
    spoil(pit, "P1")
    edit(pit, "unturned_cards_delay_minutes: 0", "")
    edit(pit, "five_card_draw, cash: true", "three_card_draw")
    set_aside(pit, "P1", stacks=[{"seat": 1, "stack": 0}, {"seat": 2, "stack": 0}])
    pit.play("P1")
    assert "Qh" not in exported(pit, tmp_path) + pit.request("GET", "/rounds/P1/1").text
    assert orjson.loads(pit.cli("report", "--json"))["rounds"] == 1
    edit(pit, "tables:", "unturned_cards_delay_minutes: 0\ntables:")
    assert "Qh" in pit.request("GET", "/rounds/P1/1").text


def test_verify_refuses_a_round_that_was_set_aside_unsigned(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    opening = first_opening(pit.service.parts.floor.table("T1").round.terms)
    pit.ledger.append("T1", [Draft.of(RoundSetAside("Hidden"), 1), Draft.of(opening, 1)])
    assert "sets a round aside for no adjustment" in run("verify", "--config", pit.config.path).output
