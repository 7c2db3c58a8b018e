"""A game against the house needs only its lines to get its money figures. Whatever needs its odds says so."""

import json
from dataclasses import replace

import pytest

from service.basics.clock import now_ms
from service.evidence.snapshot import Snapshot
from service.games import registry
from service.games.banked import WagerLine, WagerTitle
from service.ledger.closed import ClosedRound
from service.ledger.entry import Draft
from service.ledger.events.rounds import RoundClosed
from service.supervision.takings import RunningTotals
from service.surveillance.player_file import play_of
from tests.support.evidence import Casino
from tests.support.report_page import rows_of

COIN_TOSS = replace(
    registry.game_in_package("five_card_draw"),  # for the parts of a game that no report asks for
    name="coin_toss",
    title="Coin Toss",
    seats=4,
    banked=True,
    wager_titles=(WagerTitle("call", "Call", "Call"), WagerTitle("edge", "Lands on Edge", "Edge", "side")),
    lines=lambda record: [WagerLine(seat["seat"], *toss) for seat in record["seats"] for toss in seat["tosses"]],
)


def toss(casino, number, *tosses):
    """Stores a round in which seat 1 had these (wager, stake, net)."""
    staked = sum(stake for _, stake, _ in tosses)
    net = sum(net for *_, net in tosses)
    seat = {"seat": 1, "staked": staked, "net": net, "paid_net": net, "outcome": "tossed", "tosses": tosses}
    record = {"status": "finished", "reason": None, "staked": staked, "house_net": -net, "seats": [seat]}
    closed = RoundClosed("coin_toss", "live", {}, "ann", {"1": "p1"}, now_ms(), record | {"corrections": []})
    [entry] = casino.ledger.append("C1", [Draft.of(closed, number)])
    return ClosedRound.of(entry)


@pytest.fixture
def casino(tmp_path, monkeypatch):
    real = registry.game_in_package
    monkeypatch.setattr(registry, "PACKAGES", (*registry.PACKAGES, "coin_toss"))
    monkeypatch.setattr(registry, "game_in_package", lambda name: COIN_TOSS if name == "coin_toss" else real(name))
    casino = Casino(tmp_path)
    casino.tosses = [toss(casino, 1, ("call", 1000, -1000), ("edge", 200, -200)), toss(casino, 2, ("call", 500, 500))]
    return casino


@pytest.mark.parametrize("summarised", [False, True])
def test_its_money_is_reported_with_a_sentence_on_what_is_left_out(casino, summarised):
    if summarised:
        assert casino.cli("summarise").exit_code == 0
    figures = json.loads(casino.cli("report", "--json").stdout)
    assert (figures["game"], figures["rounds"], figures["hands"]) == ("coin_toss", 2, 2)
    assert figures["wagers"] == {"call": {"staked": 1500, "house_win": 500}, "edge": {"staked": 200, "house_win": 200}}
    page = casino.cli("report", "--html").stdout
    assert ["Lands on Edge", "2.00", "2.00"] in rows_of(page)
    assert ["All", "17.00", "7.00"] in rows_of(page)
    assert "cannot work out the odds of Coin Toss, so only its money is given" in page
    assert "The house edge" not in page


def test_beside_a_game_with_an_analysis_the_total_has_no_expectation(casino):
    casino.play()
    page = casino.cli("report", "--html").stdout
    assert "expected win not known" in page
    assert "Three Card Draw Poker: the house edge" in page
    assert "Coin Toss: the house edge" not in page


def test_the_floor_counts_its_win_and_expects_nothing(casino):
    tally = RunningTotals()
    for closed in casino.tosses:
        tally.add(closed)
    assert (tally.win, tally.rake, tally.variance) == (700, 0, 0)


def test_a_players_page_is_told_which_hands_have_no_expectation(casino):
    total = play_of(Snapshot(casino.ledger, casino.config), ["p1"])["total"]
    assert (total["house_hands"], total["without_odds"], total["win"]) == (2, 2, -700)


def test_a_scan_says_that_its_hands_were_not_judged(casino):
    result = casino.cli("scan")
    assert result.exit_code == 0
    assert "Left out: the hands of Coin Toss" in result.stderr


def test_its_rounds_are_exported_though_they_fit_no_hand_sheet(casino):
    assert casino.cli("export", "--format=csv").exit_code == 0
    assert len(casino.cli("export", "--format=jsonl").stdout.splitlines()) == 2
