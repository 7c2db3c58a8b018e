"""What the chips that a camera sees mean for a round."""

from contextlib import suppress
from random import Random

import pytest
from pydantic import ValidationError

from service.games.game import Context, Refusal
from service.games.house.game import house_game
from service.games.observations import OnSpot, Seen, Sources, SpotsSeen
from service.ledger.stored_events import to_stored
from tests.games.house.felt import DEAL, Table, dealt
from tests.support.house_games import DRAW as DRAWING
from tests.support.house_games import GAME_A, POKER
from tests.support.random_player import Player, after, events_of

BOTH = Sources(shoe=True, camera=True)
STAND, DRAW = "bet", "bet-swap"


def see(table, seat, spot, *tops, under=()):
    return table.observe(SpotsSeen({(seat, spot): OnSpot(tops, under, f"picture {table.state.spots.reports}")}))


@pytest.fixture
def table():
    """Three seats, each with an Ante of 10 and a First 3 of 5."""
    table = dealt(BOTH, first3=500)
    felt = {"ante": (1000,), "first3": (500,), STAND: (), DRAW: ()}
    table.observe(
        SpotsSeen({(seat, spot): OnSpot(tops, (), "closed") for seat in (1, 2, 3) for spot, tops in felt.items()})
    )
    return table


def decide_by_chips(table):
    see(table, 1, STAND, 1000)
    see(table, 2, DRAW, None)
    see(table, 3, "first3")
    see(table, 3, "ante")


def reveal(table):
    decide_by_chips(table)
    table.pull("Qc")
    return table.send("reveal")


def messages(table):
    return [alert["message"] for alert in table.alerts]


def test_chips_give_every_decision_and_a_fold_raises_nothing(table):
    assert reveal(table)["phase"] == "showdown"
    assert table.column("decision") == table.column("seen_decision") == ["stand", "draw", "fold"]
    assert (table.alerts, table.view["wager_checks"], table.replay()) == ([], [], table.state)


def test_a_decision_follows_its_chips_and_is_withdrawn_while_they_say_two_things(table):
    seen = [see(table, 1, *each)["seats"][0]["decision"] for each in ((STAND, 1000), (DRAW, 1000), (STAND,), (DRAW,))]
    assert seen == ["stand", None, "draw", None]


def test_the_dealer_overrules_the_camera_and_undo_loses_no_other_seat(table):
    see(table, 1, STAND, 1000)
    table.decide(draw=1)
    see(table, 1, STAND, 500, 500)
    see(table, 2, STAND, 1000)
    assert (table.column("decision"), table.column("seen_decision")) == (
        ["draw", "stand", None],
        ["stand", "stand", None],
    )
    table.send("undo")
    assert table.column("decision") == ["stand", "stand", None]


def test_the_shoe_still_checks_what_was_seen_and_the_reveal_locks_it(table):
    decide_by_chips(table)
    table.pull("Qc 8d")
    table.send("reveal")
    assert table.hold == "draw_count"
    table.decide(draw=1)
    table.send("resume")
    table.send("reveal")
    see(table, 3, STAND, 1000)
    assert table.column("decision") == ["draw", "draw", "fold"]


def test_an_ante_that_was_never_seen_is_not_a_fold_and_reopened_bets_are_seen_afresh():
    table = Table(BOTH)
    table.wager(1)
    assert table.store([]) == see(table, 1, "ante", 500), "nothing is watched while bets are open"
    table.send("close_bets")
    see(table, 1, "ante", 500)
    table.send("undo")
    table.send("close_bets")
    assert see(table, 1, "ante")["seats"][0]["decision"] is None


def test_wagers_that_disagree_with_the_felt_are_pointed_out_and_never_changed():
    table = dealt(BOTH, DEAL)
    for reading in ((1, "ante", 100), (1, "first3", None), (2, "ante"), (3, "ante", 500, 2500), (5, "ante", 500)):
        see(table, *reading)
    assert [(each["seat"], each["wager"], each["code"]) for each in table.view["wager_checks"]] == [
        (1, "first3", "chips_without_wager"),
        (2, "ante", "wager_without_chips"),
        (3, "ante", "chip_above_wager"),
        (5, "ante", "chips_without_wager"),
    ]
    assert (table.column("ante"), table.hold, table.alerts) == ([1000] * 3, None, [])
    assert len(table.rule("change_wager", seat=1, ante=1000, first3=100)["wager_checks"]) == 3


@pytest.mark.parametrize(
    ("tops", "under", "words"),
    [
        ((2500,), (), "changed its top chip"),
        ((2500,), (1000,), "gained a chip"),
        ((1000, 1000), (), "gained a chip"),
        ((1000, None), (), "gained a chip"),
        ((1000,), (500,), None),  # a nudge shows a little of the chip below
        ((None,), (), None),
    ],
)
def test_a_wager_that_changes_face_down_raises_one_alert_that_names_both_pictures(table, tops, under, words):
    see(table, 2, "ante", *tops, under=under)
    assert messages(table) == ([f"Seat 2's Ante has {words} since bets closed."] if words else [])
    see(table, 2, "ante", 10000)
    (changed,) = (to_stored(event).data for event in table.events if event.type == "spot_changed")
    assert (len(table.alerts), changed["before"], changed["after"]) == (1, "closed", f"picture {1 if words else 2}")


def test_a_wager_taken_from_a_seat_that_plays_on_is_reported_at_the_reveal(table):
    see(table, 1, "first3")
    assert table.alerts == []
    reveal(table)
    assert messages(table) == ["Seat 1's First 3 has been taken away since bets closed."]


def test_paying_and_taking_raise_nothing_and_a_chip_on_top_after_the_reveal_does(table):
    reveal(table)
    for reading in ((1, "ante", 1000, 1000), (1, "ante", 500), (1, "first3"), (1, "first3", 100), (3, "ante", 500)):
        see(table, *reading)
    assert table.alerts == []
    see(table, 2, "first3", 2500)
    assert messages(table) == ["Seat 2's First 3 has changed its top chip since the reveal."]


def test_a_side_wager_placed_after_the_reveal_is_late():
    table = dealt(BOTH)
    see(table, 1, "first3")
    see(table, 3, "ante", 1000)
    reveal(table)
    see(table, 1, "first3", 500)
    assert messages(table) == ["Seat 1's First 3 has gained a chip since the reveal."]


@pytest.mark.parametrize(
    ("definition", "labels", "seen"), [(POKER, "Ante,Pair Plus,Play", "play"), (GAME_A, "Ante,Blind,Raise", None)]
)
def test_spots_follow_from_the_file_and_an_amount_is_never_guessed(definition, labels, seen):
    game = house_game(definition)
    state = game.begin(game.rules(), BOTH, None, game.rules_version)
    for kind, fields in (("wager", {"seat": 1, "ante": 1000}), ("close_bets", {})):
        for event in game.decide(state, game.commands[kind](**fields), Context()):
            state = game.apply(state, event)
    for event in game.observe(state, SpotsSeen({(1, "bet"): OnSpot((1000,))}), Context()):
        state = game.apply(state, event)
    assert (",".join(game.spots.values()), game.view(state)["seats"][0]["decision"]) == (labels, seen)


@pytest.mark.parametrize("definition", [DRAWING, POKER, GAME_A], ids=lambda each: each.name)
def test_in_random_play_no_reading_changes_a_wager_a_tapped_decision_or_a_pay(definition):
    game, random, revealed = house_game(definition), Random(0), 0
    player, state = Player(game, BOTH, 0), game.begin(game.rules(), BOTH, None, game.rules_version)
    for _ in range(500):
        with suppress(Refusal, ValidationError):
            state = after(game, state, events_of(game, state, player.move(state)))
        if game.record(state):
            state = game.begin(game.rules(), BOTH, game.carry(state), game.rules_version)
        spot = (random.randint(1, 9), random.choice([*game.spots, "of another game"]))
        events = game.observe(state, SpotsSeen({spot: OnSpot(random.choice([(), (500,), (None, 100)]))}), Context())
        assert all(game.narrate(event) for event in events if event.type != "alert_raised")
        before, state = state, after(game, state, events)
        assert (state.wagers, before.entered.items() <= state.decisions.items()) == (before.wagers, True)
        assert state.decisions.keys() <= state.wagers.keys()
        if state.revealed:
            revealed += bool(state.spots.now)
            assert game.view(state) == game.view(before)
    assert revealed


@pytest.mark.parametrize(
    ("drawn", "glimpsed", "held", "discard"),
    [
        ("Qd", ("Qs",), False, "2c"),
        ("Qd", ("Qs",), True, None),
        ("Qd", ("Qs", "2s"), False, None),  # the discard is face up too
        ("Qc", ("Qs",), False, None),  # two black queens
        ("Qd", ("9s",), False, None),
    ],
)
def test_a_glimpse_tells_the_discard_only_where_one_dealt_card_fits_it(table, drawn, glimpsed, held, discard):
    decide_by_chips(table)
    if held:
        table.send("reveal")
        table.send("resume")
    table.pull(drawn)
    table.send("reveal")
    table.observe(Seen(2, ("Jh", drawn), glimpsed))
    assert (table.seat(2)["discard"], table.hold) == (discard, None)
