import json
import pickle

import pytest

from service.basics.errors import BadInput
from service.config.game_file import load_game
from service.games.cards import parse_cards
from service.games.house.definition import definition_from
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.ranking import best_three, strength
from service.games.house.settlement import discard_counts, staked
from service.games.house.terms import Mistake, least_strength
from tests.support.house_games import DRAW, FILES, GAME_A, GAMES, POKER, edited
from tools.harness.rounds import final_hand, settle_hand


def settle(game, stakes, decision, cards, dealer, swap=None, cap=None):
    dealt = parse_cards(cards)
    final = final_hand(dealt, *parse_cards(swap)) if swap else dealt
    return settle_hand(game, stakes, decision, dealt, final, strength(best_three(parse_cards(dealer))), cap)


@pytest.mark.parametrize("name", GAMES)
def test_a_definition_is_short_and_survives_being_stored(name):
    game = GAMES[name]
    stored = definition_from(json.loads(json.dumps(game.to_json(), sort_keys=True)))
    assert stored == game and stored.payouts == game.payouts and {game: 1}[pickle.loads(pickle.dumps(stored))]
    assert len(FILES[name].read_text().splitlines()) <= 40


def test_three_card_draw_keeps_its_released_names_and_settings():
    assert DRAW.wager_names == ("ante", "first3")
    assert DRAW.net_names == ("ante_net", "play_net", "bonus_net", "first3_net")
    assert (DRAW.decision_names, DRAW.usual_decision.name) == (("fold", "stand", "draw"), "draw")
    assert paytables_of(DRAW) == {"first3": [1, 3, 6, 30, 60, 100], "bonus": [1, 5, 10, 20], "first3_on": "first_three"}
    assert with_paytables(DRAW, paytables_of(DRAW)) is DRAW
    kept = with_paytables(DRAW, {"first3_on": "kept_cards", "bonus": (2, 5, 10, 20)})
    hand = (1000, 500), "draw", "5h 6d 7c", "Kd 9s 4c 2h", "5h 8s"
    assert settle(DRAW, *hand).nets == (1000, 1000, 1000, 3000)
    assert settle(kept, *hand).nets == (1000, 1000, 2000, -500)
    assert [discard_counts(game, (5, side), "draw") for game, side in ((DRAW, 1), (DRAW, 0), (kept, 1))] == [1, 0, 0]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"first3": [1, 3]}, "takes 6 pays, from pair up to mini royal"),
        ({"bonus": [1, 5, 10, "3 to 2"]}, "states no rounding"),
        ({"bonus": [1, 5, 10, 5001]}, "at most 5000"),
        ({"pair_plus": [1]}, "which has first3, bonus, first3_on"),
        ({"first3_on": "all"}, "must be first_three"),
    ],
)
def test_a_tables_own_pays_are_checked(settings, said):
    with pytest.raises(Mistake, match=said):
        with_paytables(DRAW, settings)


@pytest.mark.parametrize(
    ("game", "stakes", "decision", "cards", "dealer", "outcome", "nets"),
    [
        (POKER, (10, 5), "play", "2c 3d 5h", "Jc 9d 7h", "win", (10, 0, 0, -5)),
        (POKER, (10, 5), "play", "4c 5d 6h", "Jc 9d 7h", "win", (10, 0, 10, 30)),
        (POKER, (10, 5), "play", "Jd 9h 7c", "Qc 3d 2h", "lose", (-10, -10, 0, -5)),
        (POKER, (10, 5), "play", "4c 5d 6h", "9c 9d 9h", "lose", (-10, -10, 10, 30)),
        (POKER, (10, 5), "play", "As Ks Qs", "Ah Kh Qh", "push", (0, 0, 50, 200)),
        (POKER, (10, 5), "fold", "As Ks Qs", "Jc 9d 7h", "fold", (-10, 0, 0, -5)),
        (GAME_A, (10, 10), "raise", "2c 3d 5h", "Jc 9d 7h", "lose", (0, -10, -10)),
        (GAME_A, (10, 10), "raise_3", "4c 5d 6h", "Jc 9d 7h", "win", (0, 40, 30)),
        (GAME_A, (10, 10), "raise_2", "4c 4d 6h", "Kc 9d 7h", "win", (10, 0, 20)),
        (GAME_A, (10, 10), "raise_3", "Ac 4d 6h", "Kc 9d 7h", "win", (10, 0, 10)),  # cut to what the hand allowed
        (GAME_A, (10, 10), "raise_3", "As Ks Qs", "Ah Kh Qh", "push", (0, 0, 0)),
        (GAME_A, (10, 10), "fold", "2c 3d 5h", "Kc 9d 7h", "fold", (-10, -10, 0)),
    ],
)
def test_a_hand_is_settled_as_its_file_says(game, stakes, decision, cards, dealer, outcome, nets):
    assert settle(game, stakes, decision, cards, dealer) == (outcome, nets, 0)


def test_an_equal_wager_follows_the_ante():
    assert GAME_A.stakes({"ante": 10}) == (10, 10) and staked(GAME_A, (10, 10), "raise_3") == 50


def test_a_cap_limits_the_seats_gain_and_never_its_loss():
    won = settle(POKER, (10, 5), "play", "As Ks Qs", "Kc 9d 7h", cap=100)
    assert (won.nets, won.withheld, won.net) == ((10, 10, 50, 200), 170, 100)
    assert settle(POKER, (1000, 5), "play", "2c 3d 5h", "Kc 9d 7h", cap=100).net == -2005


@pytest.mark.parametrize(
    ("wins", "pays"), [("down", [150, 150, 150]), ("up", [150, 200, 200]), ("nearest", [150, 150, 200])]
)
def test_only_fractional_odds_are_rounded(tmp_path, wins, pays):
    changes = ("pair: 1", "pair: 3 to 2"), ("dealer:", f"rounding: {{wins: {wins}, to: 0.50}}\ndealer:")
    game = load_game(edited(tmp_path, "three_card_poker", *changes))
    assert [settle(game, (505, side), "play", "4c 4d 6h", "Kc 9d 7h").nets for side in (100, 110, 120)] == [
        (505, 505, 0, pay) for pay in pays
    ]
    assert definition_from(game.to_json()) == game


@pytest.mark.parametrize(
    ("least", "just", "not_quite"),
    [
        ("queen high", "Qc 3d 2h", "Jc Td 8h"),
        ("A-high", "Ac 4d 2h", "Kc Qd Th"),
        ("a pair or better", "2c 2d 3h", "Ac Kd Jh"),
        ("Pair of sixes", "6c 6d 2h", "5c 5d Ah"),
        ("pair of fives", "5c 5d 2h", "4c 4d Ah"),
        ("straight", "Ac 2d 3h", "Ac Kc Jc"),
    ],
)
def test_a_least_hand_is_read_as_people_write_it(least, just, not_quite):
    assert strength(parse_cards(not_quite)) < least_strength(least) <= strength(parse_cards(just))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("cards: 3", "cards: 5", "line 5: dealer.cards: must be 3 or 4"),
        ("queen high", "queen", "line 6: dealer.qualifies_with: must be a hand, such as queen high"),
        ("  qualifies_with: queen high\n", "", "line 11: wagers.ante.if_dealer_does_not_qualify: the dealer always"),
        ("    placed: required\n", "", "line 9: wagers.ante.placed: is required, as in `placed: optional`"),
        ("placed: optional", "placed: maybe", "line 18: wagers.pair_plus.placed: must be required, equal_to_ante, op"),
        ("paytable:", "paytabel:", "line 19: wagers.pair_plus.paytabel: is not a known key: did you mean paytable"),
        ("flush: 3", "flush: three", "line 21: wagers.pair_plus.paytable.flush: must be odds, such as 6"),
        ("flush: 3", "flush: 1.5", "line 21: wagers.pair_plus.paytable.flush: must be odds, such as .* 3 to 2"),
        ("flush: 3", "full_house: 3", "line 21: .*full_house: is not a hand: choose from high_card, pair"),
        ("      flush: 3\n", "", "line 19: .* must list every better hand: add flush"),
        ("flush: 3", "flush: 7 to 2", "line 17: wagers.pair_plus: has fractional odds, so the game must state its"),
        ("pair_plus:", "seat:", "line 17: wagers.seat: this name already has another meaning"),
        ("pair_plus:", "stack:", "line 17: wagers.stack: this name already has another meaning"),
        ("play: {bet: 1}", "dead: {bet: 1}", "line 35: decisions.dead: this name already has another meaning"),
        ("pair_plus:", "Pair Plus:", "line 17: wagers.Pair Plus: a name is .* such as pair_plus"),
        ("placed: optional", "name: Pairs", "line 18: wagers.pair_plus.name: is not a known key: did you mean title"),
        ("on: ante", "on: pair_plus", "line 28: bonuses.ante_bonus.on: must be ante or play"),
        ("{bet: 1}", "{bet: 0}", "line 35: decisions.play.bet: is too small, as in `bet: 1`"),
        ("{bet: 1}", "{bet: 1, needs: pair}", "line 34: decisions: must have one that any hand may make"),
        ("{bet: 1}", "{bet: 1}\n  fold:", "line 36: decisions.fold: a player may always fold"),
        ("{bet: 1}", "{bet: 1}\n  call: {bet: 1}", "line 36: decisions.call: does the same as play"),
        ("{bet: 1}", "1", "line 35: decisions.play: must be a set of keys and values, as in `play: {bet: 1}`"),
        ("{bet: 1}", "!!python/object/apply:os.getpid []", "line 35: "),
        ("dealer:", "#" * 20_000 + "\ndealer:", "too large: the limit is 16 KB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_line_and_what_would_be_right(tmp_path, old, new, said):
    with pytest.raises(BadInput, match=said):
        load_game(edited(tmp_path, "three_card_poker", (old, new)))


def test_numbers_may_be_quoted(tmp_path):
    changes = ("cards: 3", 'cards: "3"'), ("bet: 1", 'bet: "1"'), ("flush: 3", 'flush: "3"')
    assert load_game(edited(tmp_path, "three_card_poker", *changes)) == POKER


def test_a_qualifying_hand_must_change_some_pay(tmp_path):
    with pytest.raises(BadInput, match=r"line 5: dealer\.qualifies_with: changes no pay"):
        load_game(edited(tmp_path, "game_a", ("if_dealer_does_not_qualify: push", "")))


def test_what_is_no_game_file_is_told_the_games_that_ship(tmp_path):
    for name in ("three_card_pokr", tmp_path):
        with pytest.raises(BadInput, match="three_card_draw, three_card_poker"):
            load_game(name)
