"""The totals of reports and returns that need more than a table and some days to be found in the journal."""

import time

import pytest

from service.basics.clock import DAY_MS, HOUR_MS, MINUTE_MS, now_ms
from service.config.settings import load_config
from service.ledger.paper import paper_entries
from tests.support.evidence import Casino
from tests.support.house_games import FILES
from tests.support.linked_totals import Served, totals_in, unlinked_in
from tests.support.paper import enter_sheet, folded, in_london, straight, withdraw_latest
from tests.support.rules_office import Office
from tests.support.trays import CHIPS, correct, enter, enter_session, tick_off
from tests.support.two_days import TwoDays

NIGHT_MS = in_london("2025-07-01 21:30")
STEPS = "From the house win on page one"


@pytest.mark.parametrize("options", [[], ["--to=2031-03-04"]])
def test_every_step_to_the_counted_win_opens(make_pit, monkeypatch, options):
    days = TwoDays(make_pit, monkeypatch)
    html = Served(days.pit.config.path).page("report", *options)
    assert "2 rounds played outside" in html
    assert ("Play in these sessions but not" if options else "1 paper round outside") in html
    assert unlinked_in(html, STEPS) == []


def test_a_mispay_opens_though_its_round_was_withdrawn_since(pit):
    enter_session(pit, NIGHT_MS - MINUTE_MS, NIGHT_MS + 9 * MINUTE_MS, closer=970)
    enter_sheet(pit, [straight(NIGHT_MS), folded(NIGHT_MS + MINUTE_MS)])
    enter(pit, opener=970)
    correct(pit, ante=2000)
    tick_off(pit)
    enter(pit, closer=940, drop=0)
    withdraw_latest(pit)
    pit.play()
    assert pit.get(CHIPS)["sessions"][0]["made_good"] == -30_00
    assert "Mispays and their repayments" in Served(pit.config.path).page("report")


def test_each_period_of_rules_opens_at_its_own_rounds(tmp_path):
    office = Office(tmp_path)
    office.play()
    office.resolve(office.propose(when=office.in_hours(3))[1])
    office.floor.beat(now_ms() + 5 * HOUR_MS)
    office.play()
    office.play()
    office.send("wager", seat=1, ante=1000)
    office.send("void", reason="Misdeal")
    office.play()
    office.service.close()
    html = Served(office.path).page("report")
    assert unlinked_in(html, "Edges in each period") == []
    of_second = "rounds=T1%3A2-5&play=rounds&total=staked"
    assert [amount for address, amount in totals_in(html).items() if of_second in address] == [30_00]


def test_paper_its_withdrawal_and_each_restatement_open(tmp_path):
    casino = Casino(tmp_path)
    served = Served(casino.config.path)
    casino.rule("enter_paper_rounds", reason="Outage", rounds=[straight(NIGHT_MS), folded(NIGHT_MS + MINUTE_MS)])
    for hours, house_net in ((2, 42_00), (4, 7_00), (6, 5_00)):
        period = {"from_ms": NIGHT_MS - hours * HOUR_MS, "to_ms": NIGHT_MS - (hours - 1) * HOUR_MS}
        casino.rule("enter_paper_totals", reason="Outage", house_net=house_net, **period)
    casino.rule("enter_paper_round", reason="Outage", **folded(NIGHT_MS + 35 * DAY_MS))
    for month in ("2025-07", "2025-08"):
        assert casino.cli("return", month, "--file").exit_code == 0
    for entry in paper_entries(casino.ledger, "T1")[:2]:
        casino.rule("withdraw_paper", entry=entry.seq, reason="Wrong table")

    report = served.page("report")
    assert unlinked_in(report, "Play entered from paper") == unlinked_in(report, "Withdrawn from paper") == []
    assert unlinked_in(served.page("return", "2025-07", at_least=4), "Since the last filing") == []
    assert unlinked_in(served.page("return", "2025-08", at_least=4), "Since the last filing") == []
    for month in ("2025-08", "2025-07"):
        assert casino.cli("return", month, "--file").exit_code == 0
    casino.rule("enter_paper_round", reason="Outage", **folded(NIGHT_MS + 5 * MINUTE_MS))
    assert unlinked_in(served.page("return", "2025-07", at_least=4), "In this filing") == []
    assert unlinked_in(served.page("return", "2025-08", at_least=4), "Of earlier months") == []


def test_a_games_drop_opens_at_a_table_that_has_changed_its_game(make_pit, monkeypatch):
    days = TwoDays(make_pit, monkeypatch)
    pit = days.pit
    pit.config.path.write_text(
        pit.config.path.read_text().replace("T1, game: three_card_draw", "T1, game: three_card_poker")
    )
    pit.config = load_config(pit.config.path)
    enter(pit, closer=500, drop=20)
    pit.restart(lambda: days.set_clock(now_ms() + DAY_MS))
    enter(pit, opener=500)
    pit.send("wager", seat=1, ante=1000)
    pit.send("close_bets")
    pit.send("void", who="supervisor", reason="Misdeal")
    enter(pit, closer=470, drop=30)
    html = Served(pit.config.path).page("return", "2031-03")
    assert "Three Card Poker" in html
    assert unlinked_in(html, "By table") == unlinked_in(html, "By game") == []


def test_a_game_that_was_edited_under_one_name_opens_at_each_version(make_pit, monkeypatch, tmp_path):
    game = tmp_path / "game.yaml"
    game.write_text("title: First\n" + FILES["three_card_poker"].read_text())
    pit = make_pit("", f"tables: [{{id: T1, game: {game}}}]")

    def fold(ante):
        pit.send("wager", seat=1, ante=ante)
        pit.send("close_bets")
        pit.send("decide", seat=1, decision="fold")
        pit.send("reveal")
        pit.send("finish")

    true_ns = time.time_ns
    fold(10_00)
    game.write_text(game.read_text().replace("First", "Second").replace("pair_plus", "pairs"))
    pit.config = load_config(pit.config.path)
    pit.restart(lambda: monkeypatch.setattr(time, "time_ns", lambda: true_ns() + DAY_MS * 10**6))
    fold(20_00)
    served = Served(pit.config.path)
    assert "Second: stakes and wins" in served.page("report")
    month = f"{pit.service.parts.floor.calendar.gaming_day(now_ms()):%Y-%m}"
    assert "Second" in served.page("return", month, at_least=2)
