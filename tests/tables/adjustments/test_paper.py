"""Rounds, sheets and totals from paper."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import count

import pytest

from service.basics.clock import DAY_MS, HOUR_MS, now_ms
from service.config.settings import load_config
from service.games.game import Refusal
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.paper import paper_entries
from service.ledger.people import People, Person
from service.tables.adjustments.paper_process import settle
from service.tables.commands import Caller
from service.tables.floor import Floor
from tests.support.bad_night import BY_HAND, DEALERS_CARDS, MINI_ROYAL, NOTHING, SECOND, STRAIGHT, UNGUARDED
from tests.support.bench import SUPERVISOR
from tests.support.paper import in_one_day


def written(played_at_ms, cards=STRAIGHT, **more):
    seats = [{"seat": 1, "ante": 1000, "first3": 500, "decision": "stand", "cards": cards.split()}]
    return {"played_at_ms": played_at_ms, "dealer_cards": DEALERS_CARDS, "seats": seats, **more}


def a_moment():
    time.sleep(0.002)
    moment = now_ms()
    time.sleep(0.002)
    return moment


def test_a_paper_round_has_the_rules_dealer_and_players_of_its_time(night):
    night.start(BY_HAND)
    night.send("take_table")
    night.send("seat_player", SUPERVISOR, seat=1, player="then")
    outage = a_moment()
    night.start(f"{BY_HAND}, limits: {{ante: [25, 500]}}, paytables: {{first3: [1, 3, 5, 30, 60, 100]}}")
    night.send("take_table", Caller("relief", "dealer"))
    night.send("seat_player", SUPERVISOR, seat=1, player="now")
    shown = night.adjust("enter_paper_round", reason="Outage", **written(outage))
    closed = night.closed()
    assert (night.nets(), closed.dealer, closed.players) == ({1: 6000}, "dealer", {"1": "then"})
    assert "differ from today’s" in shown["notes"][0]
    assert (night.view["on_duty"], night.view["players"], night.view["limits"]["ante"][0]) == (
        "relief",
        {"1": "now"},
        2500,
    )


def test_a_paper_round_may_name_its_own_dealer_and_players(night):
    night.start(BY_HAND)
    People(night.ledger.store).save(Person("Émile", "dealer", ""))
    fields = written(now_ms(), reason="Outage", players={"1": "P7"})
    assert night.no_preview("enter_paper_round", dealer="emil", **fields).code == "no_such_dealer"
    night.adjust("enter_paper_round", dealer="émile", **fields)
    assert (night.closed().dealer, night.closed().players, night.view["on_duty"]) == ("Émile", {"1": "P7"}, "")


def test_a_paper_round_is_booked_once_and_never_in_1970(night):
    night.start(BY_HAND)
    fields = written(now_ms())
    night.send("enter_paper_round", SUPERVISOR, reason="Outage", **fields)
    night.start(BY_HAND)
    assert night.refused("enter_paper_round", SECOND, reason="Power cut", **fields) == "repeated"
    assert night.refused("enter_paper_round", SUPERVISOR, reason="x", **written(now_ms() // 1000)) == "too_early"


def test_a_large_paper_round_waits_while_the_table_plays_on(night):
    night.start(f"{BY_HAND}, approve_payouts_above: 100")
    fields = written(now_ms(), MINI_ROYAL, reason="Outage")
    assert night.send("enter_paper_round", SUPERVISOR, **fields)["round"] == 1
    assert night.refused("enter_paper_round", SUPERVISOR, **fields) == "already_pending"
    night.round()
    night.send("approve_adjustment", SECOND, adjustment=night.pending[0])
    assert night.nets(2) == {1: 72_000}


def test_a_sheet_is_stored_whole_or_not_at_all_and_never_twice(night):
    night.start(BY_HAND)
    start_ms = now_ms() - HOUR_MS
    rounds = [written(start_ms + minute * 60_000, where=f"Row {minute}") for minute in (2, 0, 0)]
    bad = [*rounds, written(start_ms, "Kd 2s 3s", where="Row 7"), written(start_ms, "2s", where="Row 9")]
    refusal = night.no_preview("enter_paper_rounds", reason="Outage", rounds=bad)
    assert [line.partition(":")[0] for line in refusal.message.splitlines()] == [
        "Row 7",
        "Row 9",
        "Nothing was stored.",
    ]
    facts = night.adjust("enter_paper_rounds", reason="Outage", rounds=rounds)["facts"]
    assert (facts["rounds"], facts["house_net"], night.closed(3).played_ms) == (3, -18_000, start_ms + 120_000)
    assert night.refused("enter_paper_rounds", SUPERVISOR, reason="Again", rounds=rounds) == "repeated"
    edited = [written(start_ms + 120_000, NOTHING), *rounds[1:]]
    assert night.no_preview("enter_paper_rounds", reason="Typo", rounds=edited).code == "differs"
    facts = night.adjust("enter_paper_rounds", reason="More", rounds=[*rounds, written(start_ms + 1000)])["facts"]
    assert (facts["rounds"], facts["on_record"], night.view["round"]) == (1, 3, 5)


@pytest.mark.parametrize(
    ("meanwhile", "times", "refusal"),
    [("take_table", 1, None), ("take_table", 3, "table_in_use"), ("close_bets", 1, "not_idle")],
)
def test_a_table_plays_on_while_its_sheet_is_settled_and_nothing_is_overwritten(night, meanwhile, times, refusal):
    def play():
        if meanwhile == "close_bets":
            night.send("wager", seat=1, ante=1000)
        night.send(meanwhile)

    def settle_slowly(question):
        if next(tries) < times:
            with ThreadPoolExecutor() as another_thread:
                another_thread.submit(play).result(timeout=60)
        return settle(night.ledger, question)

    night.start(BY_HAND)
    sheet = {"reason": "Outage", "rounds": [written(now_ms() - HOUR_MS)]}
    name = night.preview("enter_paper_rounds", **sheet)["preview"]
    tries, night.table = count(), Floor(load_config(night.path), night.ledger, settle_slowly).table("T1")
    with pytest.raises(Refusal) if refusal else nullcontext() as raised:
        night.send("enter_paper_rounds", SUPERVISOR, preview=name, **sheet)
    assert (raised and raised.value.code) == refusal
    assert (night.view["round"], night.view["on_duty"]) == (1 if refusal else 2, "dealer")


@pytest.mark.parametrize("is_corrected", [False, True])
def test_a_sheet_is_withdrawn_at_a_table_that_never_stops_playing(night, is_corrected):
    def play():
        tries_before = next(tries)
        night.send("wager", seat=1 + tries_before, ante=1000)
        if is_corrected and not tries_before:
            night.adjust("correct", target_round=1, void=True, reason="Misdeal")

    def settle_slowly(question):
        answer = settle(night.ledger, question)
        with ThreadPoolExecutor() as another_thread:
            another_thread.submit(play).result(timeout=60)
        return answer

    night.start(UNGUARDED)
    night.adjust("enter_paper_rounds", reason="Outage", rounds=[written(now_ms() - HOUR_MS)])
    withdrawal = {"entry": paper_entries(night.ledger, "T1")[0].seq, "reason": "Wrong table"}
    name = night.preview("withdraw_paper", **withdrawal)["preview"]
    tries = count()
    night.table = Floor(load_config(night.path), night.ledger, settle_slowly).table("T1")
    with pytest.raises(Refusal) if is_corrected else nullcontext() as raised:
        night.send("withdraw_paper", SUPERVISOR, preview=name, **withdrawal)
    assert not raised or raised.value.code == "preview_stale"
    assert paper_entries(night.ledger, "T1")[0].is_withdrawn != is_corrected
    assert night.view["seats"][0]["ante"] == 1000


@pytest.fixture
def period():
    return {"from_ms": in_one_day(3), "to_ms": in_one_day(1), "reason": "Outage"}


def test_totals_are_entered_once_and_corrected_by_a_reversal(night, period):
    night.start(UNGUARDED)
    night.adjust("enter_paper_totals", house_net=500_00, rounds=80, **period)
    assert night.refused("enter_paper_totals", SUPERVISOR, house_net=500_00, rounds=80, **period) == "repeated"
    assert night.adjust("enter_paper_totals", house_net=-50_00, **period)["sum"] == 550_00
    entries = [entry.data for entry in night.ledger.entries(PaperTotalsEntered.type)]
    assert [(each["house_net"], each["rounds"]) for each in entries] == [(500_00, 80), (-500_00, -80), (-50_00, None)]


def test_totals_and_hands_never_cover_the_same_time(night, period):
    night.start(UNGUARDED)
    night.adjust("enter_paper_totals", house_net=500_00, **period)
    hand = written(period["from_ms"], reason="Found")
    assert night.no_preview("enter_paper_round", **hand).code == "covered"
    assert night.no_preview("enter_paper_totals", house_net=1, **period | {"to_ms": in_one_day(0)}).code == "covered"
    night.adjust("enter_paper_totals", house_net=0, **period)
    night.adjust("enter_paper_round", **hand)
    assert night.no_preview("enter_paper_totals", house_net=500_00, **period).code == "covered"


@pytest.mark.parametrize("wrong_by_days", [-9000, 900])
def test_a_spell_in_the_wrong_year_gives_no_paper_round_the_wrong_dealer(night, monkeypatch, wrong_by_days):
    moments, true_time_ns = {}, time.time_ns
    for dealer, days in (("before", 0), ("meanwhile", wrong_by_days), ("after", 0)):
        monkeypatch.setattr(time, "time_ns", lambda days=days: true_time_ns() + days * DAY_MS * 10**6)
        night.start(BY_HAND)
        night.send("take_table")
        for _ in range(5 if days else 1):
            night.round()
        night.send("take_table", Caller(dealer, "dealer"))
        moments[dealer] = a_moment()
    for dealer in ("before", "after"):
        assert night.preview("enter_paper_round", reason="Outage", **written(moments[dealer]))["dealer"] == dealer


def test_a_round_entered_in_practice_can_still_be_entered_for_real(night):
    night.start(BY_HAND)
    fields = written(now_ms(), reason="Outage")
    for status, mode in (("practice", "practice"), ("open", "live")):
        night.send("set_status", SUPERVISOR, status=status)
        assert night.adjust("enter_paper_round", **fields)["mode"] == mode


def test_simulated_totals_never_correct_or_cover_live_ones(night, period):
    night.start(BY_HAND)
    night.adjust("enter_paper_totals", house_net=500_00, **period)
    night.table.setup = night.table.setup._replace(simulated=True)
    night.table.note()
    assert night.preview("enter_paper_round", **written(period["from_ms"], reason="Trying it"))["mode"] == "simulated"
    night.adjust("enter_paper_totals", house_net=1_00, **period)
    entries = [entry.data for entry in night.ledger.entries(PaperTotalsEntered.type)]
    assert [(each["mode"], each["house_net"]) for each in entries] == [("live", 500_00), ("simulated", 1_00)]


def test_an_exported_round_that_the_table_has_is_not_imported_again(night):
    night.start(BY_HAND)
    night.round()
    row = written(night.closed().closed_ms)
    assert night.no_preview("enter_paper_rounds", reason="x", rounds=[row | {"exported": True}]).code == "repeated"
    assert "was recording play" in night.preview("enter_paper_rounds", reason="x", rounds=[row])["notes"][-1]
