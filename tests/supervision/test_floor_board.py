import re
import time
from math import sqrt

import orjson
import pytest

from service.basics.clock import HOUR_MS, now_ms
from service.games.banked import WagerLine
from service.ledger.closed import closed_round
from service.odds.analysis import analysis_of
from service.supervision import board
from service.supervision.takings import MOST_POINTS, RunningTotals
from tools.harness.venue import wait_for

MAIN_EDGE = 45735103 / 4389805875
LOSES = "2s 3d 8c"


def test_a_screen_gets_every_tile_and_then_only_those_that_changed(pit):
    feed = pit.board.feed(lambda _: True)
    assert list(pit.beat(feed)) == ["T1", "T2", "P1"]
    assert pit.beat(feed) == {}
    pit.send("call_supervisor", "T2")
    pit.beat()  # a beat that this screen was too slow to take
    pit.send("wager", seat=4, ante=1000, first3=500)
    changed = pit.beat(feed)
    assert list(changed) == ["T1", "T2"]
    assert (changed["T1"]["seats"], changed["T1"]["staked"], changed["T2"]["call"]["by"]) == ([4], 1500, "dealer")


def test_the_days_figures_follow_rounds_and_corrections_and_survive_a_restart(pit):
    pit.play()
    pit.play(cards=LOSES)
    today = pit.beat()["T1"]["takings"]["live"]
    assert [today[key] for key in ("rounds", "hands", "staked", "win")] == [2, 2, 4000, -1000]
    assert today["expected"] == round(2000 * MAIN_EDGE)
    pit.send("correct", who="supervisor", target_round=1, seats=[{"seat": 1, "cards": LOSES.split()}], reason="Misread")
    pit.send("correct", who="supervisor", target_round=1, void=True, reason="Foreign card")
    corrected = pit.beat()["T1"]["takings"]
    assert [corrected["live"][key] for key in ("hands", "staked", "win", "expected")] == [1, 2000, 2000, 10]
    history = pit.get("/api/pit/tables/T1")
    assert history["running_win"][-1][2] == 2000
    assert [(each["round"], each["status"], each["corrected"]) for each in history["rounds"]] == [
        (2, "finished", False),
        (1, "void", True),
    ]
    pit.restart()
    assert pit.beat()["T1"]["takings"] == corrected


def test_practice_money_is_kept_apart(pit):
    pit.play(cards=LOSES)
    pit.send("set_status", who="supervisor", status="practice")
    pit.play()
    assert {mode: each["win"] for mode, each in pit.beat()["T1"]["takings"].items()} == {
        "live": 2000,
        "practice": -3000,
    }


def test_only_a_game_with_odds_has_an_expectation(pit):
    tiles = pit.beat()
    assert [(tiles[table]["has_odds"], tiles[table]["for_money"]) for table in ("T1", "P1")] == [
        (True, True),
        (False, False),
    ]


def test_the_figures_are_of_one_gaming_day(pit):
    pit.paper_round(now_ms() - 26 * HOUR_MS)
    pit.play()
    assert pit.beat()["T1"]["takings"]["live"]["rounds"] == 1
    assert pit.beat(later_ms=26 * HOUR_MS)["T1"]["takings"] == {}


def test_a_long_day_is_added_up_elsewhere_while_the_tiles_are_live(pit, monkeypatch):
    pit.play()
    pit.play(cards=LOSES)
    expected = pit.beat()["T1"]["takings"]
    monkeypatch.setattr(board, "MOST_ENTRIES_HERE", 5)
    pit.restart()
    assert [pit.beat()["T1"][key] for key in ("round", "takings")] == [3, {}]
    assert wait_for(lambda: pit.beat()["T1"]["takings"]) == expected


def test_the_running_win_takes_bounded_memory_and_ends_at_the_latest_round(pit):
    pit.play()
    closed, tally = closed_round(pit.ledger, "T1", 1), RunningTotals()
    for number in range(1, 1002):
        at_ms = number * 90_000
        tally.add(closed)
        tally.count_round(closed._replace(closed_ms=at_ms))
    series = tally.series()
    assert MOST_POINTS // 2 <= len(series) <= MOST_POINTS
    assert series[-1][0] == 1001
    assert all(win == -3000 * rounds for rounds, _, win, _, _ in series)
    assert (tally.pace(at_ms), tally.pace(at_ms + HOUR_MS)) == (40, None)


def test_a_seats_two_wagers_vary_together(pit):
    pit.play()
    rules = closed_round(pit.ledger, "T1", 1).rules

    def deviation(ante, first3):
        lines = [WagerLine(1, "ante", ante, 0), WagerLine(1, "first3", first3, 0)]
        return sqrt(analysis_of(rules).expectation(lines).variance)

    main, side = deviation(100, 0), deviation(0, 100)
    assert main == pytest.approx(235.17, abs=0.01)
    assert sqrt(main**2 + side**2) * 1.1 < deviation(100, 100) < main + side


def test_no_card_reaches_the_pits_pages_even_at_the_showdown(venue):
    venue.play_round()
    showdown = venue.play_round(finish=False)
    screen = venue.connect("auditor")
    screen.call("watch_floor", {})
    wait_for(lambda: any(tile["phase"] == "showdown" for _, message in screen.received for tile in message["tiles"]))
    wait_for(lambda: any(message["ready"] and not message["tiles"] for _, message in screen.received), "a heartbeat")
    card = re.compile(r'"[2-9TJQKA][shcd]"')
    assert card.search(orjson.dumps(showdown).decode())
    assert not card.search(orjson.dumps(screen.received).decode() + venue.get("/api/pit/tables/T1").text)


def test_a_hold_has_waited_since_it_began_whatever_happens_next(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("close_bets")
    pit.send("stop_play", problem="misdeal")
    began = pit.beat()["T1"]["since_ms"]["hold"]
    time.sleep(0.05)
    pit.send("call_supervisor")
    assert pit.beat()["T1"]["since_ms"] == {"hold": began}
    pit.restart()
    assert pit.beat()["T1"]["since_ms"]["hold"] <= began


def test_a_tile_drops_a_dealer_who_is_logged_out_or_disabled(pit):
    for table, who in (("T1", "dealer"), ("T2", "dealer2")):
        pit.send("take_table", table, who)
    assert [pit.beat()[table]["on_duty"] for table in ("T1", "T2")] == ["dealer", "dealer2"]
    pit.post("/api/logout", "dealer")
    pit.post("/api/pit/people/active", name="dealer2", active=False)
    assert [(tile["on_duty"], tile["dealer_left"]) for tile in pit.beat().values()][:2] == [
        ("", "dealer"),
        ("", "dealer2"),
    ]


def test_limits_set_during_a_round_are_shown_until_they_start(pit):
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("set_limits", who="supervisor", limits={"ante": [1000, 20_000]})
    pit.send("set_limits", who="supervisor2", limits={"first3": [500, 5000]})
    waiting = pit.beat()["T1"]
    assert (waiting["limits"]["ante"], waiting["next_limits"]) == (
        [500, 50_000],
        {"ante": [1000, 20_000], "first3": [500, 5000]},
    )
    pit.send("void", who="supervisor", reason="Player left")
    assert [pit.beat()["T1"][key] for key in ("limits", "next_limits")] == [waiting["next_limits"], None]


def test_a_table_that_has_been_removed_still_counts_in_the_day(pit):
    pit.play("T2")
    pit.config = pit.config.model_copy(update={"tables": pit.config.tables[:1]})
    pit.restart()
    assert list(pit.beat()) == ["T1"]
    assert pit.board.feed(lambda _: True)()["day"]["removed"]["T2"]["live"]["win"] == -30_00


def test_the_last_round_says_that_it_was_practice_or_from_paper(pit):
    pit.send("set_status", who="supervisor", status="practice")
    pit.play()
    last = pit.send("set_status", who="supervisor", status="open")["last_round"]
    assert (last["mode"], last["paper"]) == ("practice", False)
    pit.paper_round(now_ms() - 1000)
    pit.restart()
    last = pit.get("/api/tables/T1")["last_round"]
    assert (last["mode"], last["paper"]) == ("live", True)
