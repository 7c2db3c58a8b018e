"""The journal's `stack` and `pot` are the chips on the felt, and a carried pot is part of its taker's win."""

from contextlib import suppress
from pathlib import Path
from random import Random
from shutil import copy

import pytest

from service.basics.clock import HOUR_MS, Calendar, now_ms
from service.config.settings import load_config
from service.evidence.sittings import SITTINGS
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import refresh_summaries
from service.games.game import Refusal
from service.journal.stacks import stacks_during
from service.journal.transfers import POT, STACK, balance
from service.ledger.ledger import Ledger
from service.ledger.search import NEVER
from service.surveillance.player_file import play_of
from service.tables.rounds import replay, round_in_play
from tests.support.bad_night import POKER, Night
from tests.support.bench import SUPERVISOR
from tests.support.journal import stacks_in, transfers_in

JACKS = f"{POKER}, variant: jacks_or_better, approve_payouts_above: off"
FORMATS = Path(__file__).parents[1] / "formats"


@pytest.fixture
def night(tmp_path):
    night = Night(tmp_path)
    night.start(JACKS)
    for seat, player in enumerate(("ann", "bob", "cy"), 1):
        night.send("sit_down", seat=seat, amount=200_00)
        night.send("seat_player", SUPERVISOR, seat=seat, player=player)
    yield night
    night.check()
    night.ledger.close()


def nobody_opens(night):
    night.send("deal")
    while turn := night.view["turn"]:
        night.send("check", seat=turn["seat"])
    night.send("finish")


def wins(night):
    """Gives each player's win by their page, which must be the journal's too."""
    config = load_config(night.path)
    players = ("ann", "bob", "cy")
    snapshot = Snapshot(night.ledger, config)
    on_pages = [play_of(snapshot, [player])["total"]["win_from_players"] for player in players]
    transfers = list(transfers_in(night.ledger.entries))
    assert on_pages == [sum(each.player_win for each in transfers if each.player == player) for player in players]
    refresh_summaries(night.ledger, Calendar(config.day_start), [SITTINGS])
    return on_pages


def test_a_carried_pot_that_is_paid_between_hands_is_won_until_that_is_undone(night):
    nobody_opens(night)
    nobody_opens(night)
    assert wins(night) == [-20_00, -20_00, -20_00]
    night.send("sit_out", seat=2)
    night.send("leave", seat=3)
    assert wins(night) == [40_00, -20_00, -20_00]
    night.send("undo")
    assert wins(night) == [-20_00, -20_00, -20_00]
    night.send("set_status", SUPERVISOR, status="closed")
    assert wins(night) == [10_00, -20_00, 10_00]


def test_a_carried_pot_is_won_on_the_day_that_it_is_paid_and_under_its_hands_dealer(night, monkeypatch):
    nobody_opens(night)
    monkeypatch.setattr("service.tables.table.now_ms", lambda: now_ms() + 24 * HOUR_MS)
    night.run([("leave", {"seat": 2}), ("leave", {"seat": 3})])
    snapshot = Snapshot(night.ledger, load_config(night.path))
    play = play_of(snapshot, ["ann"])
    won = [each for each in transfers_in(night.ledger.entries) if each.player == "ann" and each.player_win]
    by_day = {str(snapshot.venue.calendar.gaming_day(each.origin.booked_ms)): each.player_win for each in won}
    assert list(by_day.values()) == [-10_00, 30_00]
    assert {visit["name"]: visit["win_from_players"] for visit in play["visits"]} == by_day
    assert {dealer["name"] for dealer in play["dealers"]} == {each.origin.dealer for each in won} == {"dealer"}


def test_a_carried_pot_is_won_by_whoever_played_for_it_even_after_a_void(night):
    nobody_opens(night)
    night.send("deal")
    night.send("void", SUPERVISOR, reason="Exposed card")
    night.send("seat_player", SUPERVISOR, seat=1, player="dee")
    night.send("leave", seat=2)
    night.send("leave", seat=3)
    assert wins(night) == [20_00, -10_00, -10_00]


def test_a_carried_pot_follows_a_hand_that_is_given_to_another_player(night):
    nobody_opens(night)
    night.run([("leave", {"seat": 2}), ("leave", {"seat": 3})])
    assert wins(night) == [20_00, -10_00, -10_00]
    night.adjust("correct", target_round=1, reason="Names swapped", players={"1": "bob", "2": "ann"})
    assert wins(night) == [-10_00, 20_00, -10_00]


def test_nets_that_a_correction_gives_a_void_hand_are_in_the_players_wins(night):
    night.send("deal")
    night.send("void", SUPERVISOR, reason="Exposed card")
    nets = [{"seat": 1, "net": 11_00}, {"seat": 2, "net": -11_00}]
    night.send("correct", SUPERVISOR, target_round=1, seats=nets, reason="It should have stood")
    assert wins(night) == [11_00, -11_00, 0]


def random_step(night, random):
    view = night.view
    seat = random.randint(1, 4)
    if view["phase"] != "waiting":
        turn = view["turn"] or {"seat": seat}
        steps = [("check", {"seat": turn["seat"]}), ("finish", {})] * 6
        steps += [(kind, {"seat": turn["seat"]}) for kind in ("bet", "fold", "fold")]
        steps += [("undo", {}), ("void", {"reason": "Exposed card"})]
    else:
        steps = [("deal", {}), ("undo", {}), ("sit_down", {"seat": seat, "amount": 200_00})] * 3
        steps += [(kind, {"seat": seat}) for kind in ("leave", "sit_out", "sit_in", "move_button", "new_player")]
        steps += [("top_up", {"seat": seat, "amount": 5_00})]
        steps += [("set_stack", {"seat": seat, "stack": 100 * random.randint(0, 300), "reason": "Counted"})]
        steps += [("set_status", {"status": "closed"})] if random.random() < 0.3 else []
    kind, fields = ("set_status", {"status": "open"}) if view["status"] == "closed" else random.choice(steps)
    with suppress(Refusal):
        night.send(kind, SUPERVISOR, **fields)


def as_stored_before(ledger, kinds):
    """Stands in for `ledger.entries` of a release that booked only some kinds of move."""
    return lambda *types: (
        entry for entry in ledger.entries(*types) if entry.type != "stack_moved" or entry.data["kind"] in kinds
    )


def moves(transfers):
    return sorted((each.origin.booked_ms, each.kind, each.seat, each.amount) for each in transfers)


@pytest.mark.parametrize("seed", range(3))
def test_the_stacks_and_the_pot_are_those_on_the_felt_after_any_play_by_any_release(night, seed):
    random = Random(seed)
    nobody_opens(night)
    night.run([("leave", {"seat": 1}), ("sit_out", {"seat": 2}), ("undo", {})])
    for step in range(300):
        random_step(night, random)
        if step % 100 == 50:
            night.start(f"{JACKS}, max_raises: {step // 100 + 1}")
        view = night.view
        if view["phase"] == "waiting":
            transfers = list(transfers_in(night.ledger.entries))
            assert balance(transfers, STACK) == sum(seat["stack"] for seat in view["seats"])
            assert balance(transfers, POT) == view["pot"]

    booked = stacks_in(night.ledger.entries)
    assert {"carried_pot", "stack_corrected"} <= {each.kind for each in booked}
    assert stacks_during(night.ledger, 0, NEVER, NEVER) == booked
    for kinds in ((), ("buy_in", "top_up", "cash_out")):
        assert moves(stacks_in(as_stored_before(night.ledger, kinds))) == moves(booked)


@pytest.mark.parametrize("folder", sorted(FORMATS.glob("v*")), ids=lambda folder: folder.name)
def test_a_released_ledger_has_every_stack_in_the_journal(folder, tmp_path):
    with Ledger(Path(copy(folder / "ledger.db", tmp_path))) as ledger:
        transfers = list(transfers_in(ledger.entries))
        tables = {entry.chain for entry in ledger.entries("sat_down")}
        in_play = {table: replay(round_in_play(ledger, table)) for table in tables}
    assert in_play
    for table, current in in_play.items():
        on_the_felt = sum(seat["stack"] + seat["staked"] for seat in current.game.view(current.state)["seats"])
        own = [transfer for transfer in transfers if transfer.origin.table == table]
        assert balance(own, STACK) == (on_the_felt if current.game.for_money(current.state) else 0)
