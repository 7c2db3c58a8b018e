"""Paper play from before, across and after a change of rules is read and paid by the rules of its own time."""

import json
import time

import pytest

from service.basics.clock import HOUR_MS, now_ms, steady_ms, utc_text
from service.cli.paper import answer
from service.config.game_file import shipped_game
from service.runtime.asking import Answerer
from tests.support.report_page import rows_of
from tests.support.rules_office import Office

HEADER = "time,seat,ante,first3,pair_plus,cards,decision,dealer_cards"
ROYAL = "1,10,5,,As Ks Qs,stand,Kd 9s 4c 2h"
USUAL_NET, RICHER_NET = 720_00, 1220_00
POKER = "1,10,,5,5h 6d 7c,play,Kd 9s 4c"


class Night(Office):
    """Its hours count from its start."""

    def __init__(self, folder, monkeypatch):
        super().__init__(folder)
        self._began_ms, self._monkeypatch, self._true_ns = now_ms(), monkeypatch, time.time_ns

    def at(self, hours):
        return int(self._began_ms + hours * HOUR_MS)

    def wait_until(self, hours):
        self._monkeypatch.setattr(time, "time_ns", lambda: self._true_ns() + hours * HOUR_MS * 10**6)

    def change_at(self, hours, **typed):
        self.resolve(self.propose(when=self.in_hours(hours), **typed)[1])

    def read(self, rows, header=HEADER):
        sheet = "\n".join([header, *(f"{utc_text(self.at(hours))},{row}" for hours, row in rows.items())])
        return self.open("/api/pit/tables/T1/paper/sheet", data=sheet).json

    def enter(self, rows, **header):
        fields = self.read(rows, **header)
        assert "error" not in fields
        self.send("enter_paper_rounds", reason="Outage", **fields)
        last = self.floor.table("T1").round.number
        return [self.open(f"/api/tables/T1/rounds/{n}").json["seats"][0]["net"] for n in range(last - len(rows), last)]


@pytest.fixture
def night(tmp_path, monkeypatch):
    # Starting a child for each test would double their time. The sheet's own tests have the real one.
    monkeypatch.setattr(Answerer, "ask", lambda _, question: answer(night.service.parts.config.database, question))
    night = Night(tmp_path, monkeypatch)
    yield night
    night.cli("verify")
    night.service.close()


def test_a_sheet_across_a_change_of_pays_is_paid_and_reported_in_both_periods(night):
    night.declare()
    night.change_at(3)
    night.wait_until(6)
    night.restart()
    assert night.enter({0.1: ROYAL, 0.2: ROYAL, 5: ROYAL}) == [USUAL_NET, USUAL_NET, RICHER_NET]
    page = night.cli("report", "--html", "--trial=Spring")
    periods = [(row[1], row[-1]) for row in rows_of(page) if len(row) == 7 and row[2:4] == ["1.00", "100.0%"]]
    assert periods == [("2", "−1,440.00"), ("1", "−1,220.00")] and "other than those declared" not in page


@pytest.mark.parametrize("how", ["approved", "in the file"])
def test_a_round_left_open_by_the_outage_does_not_hold_the_old_pays_over_later_ones(night, how):
    night.begin_round()
    if how == "approved":
        night.change_at(3)
    night.wait_until(4)
    if how == "approved":
        night.floor.beat(now_ms())
    else:
        night.restart("limits:", "paytables: {first3: [1, 3, 6, 30, 50, 200]}, limits:")
    night.wait_until(6)
    night.send("void", reason="Left open")
    assert night.enter({0.1: ROYAL, 5: ROYAL}) == [USUAL_NET, RICHER_NET]


def test_a_card_is_needed_only_if_the_pays_of_that_time_depend_on_it(night):
    night.wait_until(2)
    night.restart("limits:", "paytables: {first3_on: kept_cards}, limits:")
    night.wait_until(6)
    header, row = f"{HEADER},drawn", "1,10,5,,2s 2d 7c,draw,Kd Ks Kc 4h,9h"
    assert "row 2, column discard" in night.read({5: row}, header)["error"]["message"]
    assert night.enter({1: row}, header=header) == [-15_00]


def test_a_sheet_is_read_as_the_game_of_each_rounds_time(night):
    night.change_at(3, game=shipped_game("three_card_poker").fingerprint)
    night.wait_until(6)
    night.restart()
    for rows, said in (
        ({0.1: ROYAL, 0.2: ROYAL.replace("As", "Zs")}, "row 3, column cards"),
        ({0.1: POKER}, "'play' is not one of fold, stand, draw, void (read as Three Card Draw Poker)"),
        ({5: "1,10,5,,,fold,"}, "must be empty: Three Card Poker has no such wager"),
    ):
        message = night.read(rows)["error"]["message"]
        assert said in message and "read as Three Card Poker" not in message
    assert night.enter({0.1: ROYAL, 5: POKER}) == [USUAL_NET, 60_00]
    assert night.terms()["game"] == "three_card_poker"
    games = json.loads(night.cli("report", "--json"))["games"]
    assert {each["game"]: each["rounds"] for each in games} == {"three_card_draw": 1, "three_card_poker": 1}

    layout = night.open(f"/api/pit/tables/T1/layout?at={night.at(0.2)}").json
    assert (layout["wagers"][1][0], layout["had_other_games"]) == ("first3", True)
    seats = [{"seat": 1, "ante": 1000, "pair_plus": 500, "decision": "fold"}]
    written = {"type": "enter_paper_round", "reason": "Outage", "played_at_ms": night.at(0.2), "seats": seats}
    refusal = night.open("/api/tables/T1/previews", json=written).json["error"]
    assert refusal["message"].startswith("At that time this table played Three Card Draw Poker.")


def test_a_sheet_that_states_other_pays_than_the_table_had_is_refused(night):
    night.wait_until(2)
    refusal = night.read({1: f"{ROYAL},1/3/6/30/50/200"}, f"{HEADER},first3_pays")["error"]
    assert "at that time T1 played Three Card Draw Poker: First 3 pays 1, 3, 6, 30, 60, 100" in refusal["message"]


def test_paper_waits_while_nobody_has_said_whether_a_change_is_due(night):
    night.change_at(3)
    night.wait_until(6)
    night.floor.check_clock(now_ms(), steady_ms())
    assert "the alert about the clock" in night.read({5: ROYAL})["error"]["message"]
    assert night.enter({0.1: ROYAL}) == [USUAL_NET]


@pytest.mark.parametrize("how", ["approved", "in the file"])
def test_play_that_a_restore_lost_is_entered_again_under_the_rules_that_it_had(night, how):
    night.declare()
    backup = night.back_up()
    if how == "approved":
        night.change_at(3)
    night.wait_until(4)
    night.restart(*["limits:", "paytables: {first3: [1, 3, 6, 30, 50, 200]}, limits:"] * (how != "approved"))
    night.wait_until(6)
    for _ in range(2):
        night.restore(backup)
    assert night.enter({0.1: ROYAL, 5: ROYAL}) == [USUAL_NET, RICHER_NET]
    page = night.cli("report", "--html", "--trial=Spring")
    assert page.count("approved by supervisor2. A restore undid this") == (how == "approved")
    assert ("1 round under paytables other than those declared" in page) == (how != "approved")
