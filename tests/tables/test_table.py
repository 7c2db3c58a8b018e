"""A table on a real ledger, without the web service around it."""

import pytest
from pydantic import ValidationError

from service.basics.clock import now_ms
from service.games.alerts import AlertRaised
from service.games.game import Refusal
from service.games.observations import CardRead
from service.ledger.closed import closed_round
from service.ledger.notes import Notes
from service.tables.commands import Caller
from tests.support.bench import DEALER, SHOE, SUPERVISOR, Bench


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    bench.start()
    yield bench
    bench.ledger.close()


def test_a_command_sent_again_changes_nothing_even_after_a_restart(bench):
    bench.to_showdown()
    bench.send("finish", command_id="once")
    seq = bench.start()["seq"]
    assert (bench.send("finish", command_id="once")["seq"], bench.view["round"]) == (seq, 2)
    assert bench.refused("repeat_wagers", command_id="once") == "id_reused"


def test_a_command_for_another_round_is_refused(bench):
    bench.play()
    with pytest.raises(Refusal, match="meant for round 1"):
        bench.table.command("late", "repeat_wagers", {}, DEALER, meant_for=1)


def test_a_restart_at_the_showdown_gives_the_same_table(bench):
    bench.play()
    bench.send("seat_player", SUPERVISOR, seat=1, player="blue hat")
    bench.send("call_supervisor")
    before, after = bench.to_showdown(), bench.start()
    moving = ("seq", "version", "now_ms")
    assert {key: before[key] for key in before if key not in moving} == {k: after[k] for k in after if k not in moving}
    assert after["last_round"]["house_net"] == -6000


def test_a_restart_during_the_deal_holds_the_table(bench):
    bench.deal()
    assert bench.start()["phase"] == "held"


def test_a_round_keeps_the_paytables_it_began_with(bench):
    bench.to_showdown()
    assert bench.start(SHOE + ", paytables: {first3: [1, 3, 5, 30, 60, 100]}")["seats"][0]["net"] == 6000
    bench.send("finish")
    assert bench.to_showdown()["seats"][0]["net"] == 5500
    assert closed_round(bench.ledger, "T1", 1).rules["paytables"]["first3"][2] == 6


def test_a_newly_configured_game_starts_when_the_round_in_play_ends(bench):
    bench.to_showdown()
    assert bench.start("game: five_card_draw")["game"] == "three_card_draw"
    assert (bench.send("finish")["game"], bench.view["round"]) == ("five_card_draw", 2)


def test_limits_change_between_rounds_and_last_until_the_configured_ones_change(bench):
    bench.to_showdown()
    assert bench.send("set_limits", SUPERVISOR, limits={"ante": [2500, 9000]})["limits"]["ante"][0] == 500
    assert bench.send("finish")["limits"]["ante"][0] == 2500
    assert bench.start()["limits"]["ante"][0] == 2500
    assert bench.start(SHOE + ", limits: {ante: [10, 50]}")["limits"]["ante"][0] == 1000
    with pytest.raises(ValidationError):
        bench.send("set_limits", SUPERVISOR, limits={"ante": [9000, 2500]})


def test_practice_rounds_are_marked_and_nothing_carries_out_of_them(bench):
    bench.send("set_status", SUPERVISOR, status="practice")
    bench.to_showdown()
    assert bench.refused("set_status", SUPERVISOR, status="open") == "round_in_play"
    bench.send("finish")
    assert "repeat_wagers" not in bench.send("set_status", SUPERVISOR, status="open")["allowed"]
    bench.play()
    assert [closed_round(bench.ledger, "T1", number).mode for number in (1, 2)] == ["practice", "live"]


def test_a_closed_table_takes_no_wager_and_an_idle_one_opens_with_it(bench):
    assert bench.refused("set_status", status="closed") == "needs_supervisor"
    assert "wager" not in bench.send("set_status", SUPERVISOR, status="closed")["allowed"]
    assert bench.refused("wager", seat=1, ante=1000, first3=0) == "table_closed"
    bench.send("set_status", SUPERVISOR, status="idle")
    assert bench.send("wager", seat=1, ante=1000, first3=0)["status"] == "open"


def test_a_large_payout_needs_a_supervisor_who_took_no_part(bench):
    bench.start(SHOE + ", approve_payouts_above: 50")
    bench.send("take_table")
    bench.send("wager", SUPERVISOR, seat=1, ante=500, first3=0)
    assert bench.to_showdown()["approval"] == {"seats": [1], "ruled_by": ["boss"]}
    assert bench.refused("finish") == "needs_approval"
    bench.start(SHOE + ", approve_payouts_above: 50")
    assert bench.refused("approve_payout", SUPERVISOR) == "own_action"
    bench.send("approve_payout", Caller("dealer", "dealer", "other boss"))
    bench.send("finish")
    assert bench.to_showdown()["approval"] == {"seats": [1]}


def test_a_round_names_its_dealer_and_players(bench):
    bench.send("seat_player", SUPERVISOR, seat=1, player="blue hat")
    bench.to_showdown()
    bench.send("take_table", Caller("relief", "dealer"))
    bench.send("finish", Caller("relief", "dealer"))
    closed = closed_round(bench.ledger, "T1", 1)
    assert (closed.dealer, closed.players) == ("relief", {"1": "blue hat"})


def test_a_watch_asks_for_discards_follows_its_player_and_ends_when_they_leave(bench):
    bench.send("seat_player", SUPERVISOR, seat=3, player="blue hat")
    bench.send("watch_seat", SUPERVISOR, seat=3)
    bench.send("seat_player", SUPERVISOR, seat=1, player="blue hat")
    bench.send("wager", seat=1, ante=1000, first3=0)
    for card in ["2c", "4d", "7h", "As", "Ad", "Kc", "9d", "9s"]:  # loses whichever card goes
        bench.table.observe(CardRead(card))
    assert bench.send("reveal")["seats"][0]["question"] == "discard"
    bench.send("new_player", seat=1)
    assert bench.table.round.arrangements.watched == []


def test_a_dispute_belongs_to_its_round_and_leaves_the_one_in_play_alone(bench):
    bench.play()
    bench.deal()
    assert bench.refused("note_dispute", SUPERVISOR, target_round=2, note="too soon") == "no_such_round"
    assert bench.send("note_dispute", SUPERVISOR, target_round=1, note="Short paid")["phase"] == "deciding"
    assert Notes(bench.ledger).text(bench.ledger.round_entries("T1", 1)[-1]) == "Short paid"


def test_a_shoe_that_reads_nothing_after_the_bets_close_raises_one_alert(bench):
    bench.send("wager", seat=1, ante=1000, first3=0)
    bench.send("close_bets")
    raised = []
    for seconds in (0, 29, 31, 90):
        bench.floor.beat(now_ms() + seconds * 1000)
        raised.append([entry.data["kind"] for entry in bench.ledger.entries(AlertRaised.type)])
    assert raised == [[], [], ["device_silent"], ["device_silent"]]


@pytest.mark.parametrize(
    "name", ["\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\U0001f469\u200d\U0001f680", "\U0001fae9"]
)
def test_a_pseudonym_may_be_spelt_with_joiners_or_the_newest_emoji(bench, name):
    assert bench.send("seat_player", SUPERVISOR, seat=1, player=name)["players"] == {"1": name}


@pytest.mark.parametrize("name", ["a\nb", "a\u202eb", "\u200d", "a\u200bb"])
def test_nothing_in_a_pseudonym_may_hide(bench, name):
    with pytest.raises(ValidationError, match="cannot be seen"):
        bench.send("seat_player", SUPERVISOR, seat=1, player=name)
