"""Every bet is fair: over all that the hidden cards could be, it multiplies wealth by exactly 1, whatever the move."""

from collections import Counter
from itertools import combinations, islice, permutations, product
from random import Random

import numpy as np
import pytest

from service.evidence.hand_arrays import hand_arrays
from service.games.cards import DECK
from service.games.house.paytables import with_paytables
from service.games.house.ranking import best_three, strength
from service.odds.analysis import Analysis
from service.odds.card_arrays import cards_in
from service.odds.counting import HANDS, deals
from service.odds.dealer import dealer_hands
from service.odds.dealer_levels import count_levels
from service.odds.pricing import odds_of
from service.surveillance.detectors import dealer_card, dealer_hand, draw_card, favours, first_card, shuffle, winnings
from service.surveillance.detectors.discard_answers import answer_bets
from service.surveillance.detectors.e_values import NO_BET, EValue, results, update_e_values
from service.surveillance.detectors.registry import ALARMS, FALSE_ALARMS_PER_FULL_ROUND
from service.surveillance.round_batch import dealing_order, deck_array
from service.surveillance.watcher import Watcher
from tests.support.house_games import DRAW, GAME_A, GAME_B, POKER
from tools.benchmarks import bettors
from tools.benchmarks.model_table import ModelTable, fair
from tools.harness.rounds import final_hand, settle_hand

MIXED = dict(enumerate(["expert", "sloppy", "random"] * 2 + ["expert"], 1))


def named(game):
    return game.name


def rounds_of(count, **table):
    return list(islice(ModelTable(1, **table).rounds(), count))


def each_hand(rounds):
    hands = hand_arrays(rounds)
    return (hands.only(np.array([row])) for row in range(len(hands.round)))


def cards_of(mask):
    return np.flatnonzero(cards_in(mask))


def varying(hand, **fields):
    """The hand once for each of the values given. A single value is for all of them."""
    count = max(len(values) for values in fields.values() if np.ndim(values))
    every = {name: values if np.ndim(values) else np.full(count, values) for name, values in fields.items()}
    return hand.only(np.zeros(count, int))._replace(**every)


def is_fair(bets, weights=None):
    return np.average(bets[:, :, 0], axis=0, weights=weights) == pytest.approx(1) and bets[:, :, 0].min() > 0


@pytest.mark.parametrize("game", [DRAW, GAME_B], ids=named)
@pytest.mark.parametrize("on_discard", [True, False])
def test_every_move_is_a_fair_bet_on_the_draw_card(game, on_discard):
    for hand in each_hand(rounds_of(3, game=game)):
        for decision, discard in ((0, -1), (1, -1), (2, 0), (2, 1), (2, 2)):
            move = {"decision": decision, "swapped": discard >= 0, "discard": discard}
            hands = varying(hand, next_card=cards_of(hand.stub), **move)
            assert is_fair(draw_card.bets(Analysis(game), hands, np.full(len(hands.round), on_discard)))


def test_a_missing_discard_is_never_better_evidence_than_the_real_one():
    for hand in each_hand(rounds_of(1)):
        drew = (varying(hand, next_card=cards_of(hand.stub), decision=2, swapped=True, discard=n) for n in range(-1, 3))
        missing, *known = (draw_card.bets(Analysis(DRAW), hands, hands.whole)[:, :, 0] for hands in drew)
        assert (missing <= np.min(known, axis=0)).all()


@pytest.mark.parametrize("game", [DRAW, POKER, GAME_A], ids=named)
def test_every_decision_is_a_fair_bet_on_the_dealers_hand(game):
    hands = list(each_hand(rounds_of(1, game=game)))
    dealers = np.array(list(combinations(cards_of(~hands[0].held), game.dealer.cards)))
    counts = np.bincount(deals().best_level(*dealers.T), minlength=741)
    for hand, decision in product(hands, range(len(game.decision_names))):
        assert is_fair(
            dealer_hand.bets(Analysis(game), varying(hand, dealer_level=np.arange(741), decision=decision)), counts
        )


@pytest.mark.parametrize("size", [3, 4])
def test_the_dealers_hands_are_counted_exactly_however_many_cards_are_out(size):
    held = np.array([sum(1 << card for card in Random(out).sample(range(52), out)) for out in (0, 3, 13, 21, 28)])
    for mask, counts in zip(held, count_levels(size, held), strict=True):
        dealers = np.array(list(combinations(cards_of(~mask[None]).tolist(), size)))
        assert counts.tolist() == np.bincount(deals().best_level(*dealers.T), minlength=741).tolist()


@pytest.mark.parametrize("size", [3, 4])
def test_the_dealers_chances_are_exact_beside_one_hand_and_its_draw_card(size):
    gone = np.array([51, 47, 46, 3])
    dealers = np.array(list(combinations(np.delete(np.arange(52), gone).tolist(), size)))
    counts = np.bincount(deals().best_level(*dealers.T), minlength=741)
    assert dealer_hands(size).level_chances(list(gone)) == pytest.approx(counts / counts.sum())


@pytest.mark.parametrize("game", [POKER, GAME_A], ids=named)
@pytest.mark.parametrize("in_order", [True, False])
def test_every_decision_is_a_fair_bet_on_each_dealers_card(game, in_order):
    for hand, decision in product(each_hand(rounds_of(2, game=game)), range(len(game.decision_names))):
        left = cards_of(~hand.held)
        dealers = np.column_stack([np.roll(left, turn) for turn in (0, 1, 2, 2)])  # each card once in each place
        hands = varying(hand, dealer=dealers, decision=decision)
        assert is_fair(dealer_card.bets(Analysis(game), hands, np.full(len(left), in_order)))


@pytest.mark.parametrize("raised", [True, False])
def test_any_ante_is_a_fair_bet_on_the_first_card_and_on_a_sorted_hand(raised):
    [hand] = each_hand(rounds_of(1, players={1: "expert"}))
    for dealt, in_order in (
        (np.arange(52).repeat(3).reshape(52, 3), True),
        (np.array([*combinations(range(52), 3)]), False),
    ):
        flags = np.full(len(dealt), raised), np.full(len(dealt), in_order)
        assert is_fair(first_card.bets(varying(hand, dealt=dealt), *flags))


def test_an_answer_is_a_fair_bet_among_the_draw_cards_for_which_the_pay_needs_it():
    for played in rounds_of(4):
        against = strength(best_three(played.dealer_cards))
        for hand, cards in zip(each_hand([played]), (each.cards for each in played.hands), strict=True):

            def pays(drawn, cards=cards, against=against):
                return {settle_hand(DRAW, (1, 0), "draw", cards, final_hand(cards, c, drawn), against) for c in cards}

            stub = cards_of(hand.stub)
            asked = np.array([len(pays(DECK[card])) > 1 for card in stub])
            for discard in range(3):
                bets = answer_bets(Analysis(DRAW), varying(hand, next_card=stub, decision=2, discard=discard))
                assert (bets[~asked] == NO_BET).all() and bets[asked, :, 1].all()
                assert not asked.any() or is_fair(bets[asked])


def test_a_void_is_a_fair_bet_on_the_first_three():
    [hand] = each_hand(rounds_of(1, players={1: "expert"}))
    assert is_fair(
        favours.void_bets(Analysis(DRAW), varying(hand, cards=deals().hands, whole=False)), deals().weights / HANDS
    )


GENEROUS = with_paytables(DRAW, {"first3": (1, 4, 6, 30, 60, 100), "bonus": (2, 9, 20, 50)})


@pytest.mark.parametrize("game", [DRAW, GENEROUS, GAME_A], ids=named)
def test_best_play_is_a_fair_bet_on_winnings_even_where_the_player_has_the_edge(game):
    hand = next(each_hand(rounds_of(1, game=game)))._replace(stakes=np.ones((1, 2)))
    for price, line in zip(odds_of(game).prices.values(), (0, len(game.payouts) - 1), strict=False):
        nets = np.outer([*map(int, price.results)], np.arange(len(game.payouts)) == line)
        bets = winnings.bets(Analysis(game), varying(hand, nets=nets))
        assert is_fair(bets[:, 3:] if line else bets[:, :3], [*map(float, price.results.values())])


@pytest.mark.parametrize("model", [shuffle.on_runs, shuffle.on_places])
def test_the_next_cards_are_a_fair_bet_after_any_earlier_decks(model):
    deck = fair(DECK, Random(1))

    def last_bets(cards):
        decks = deck_array([deck[::-1], deck[:30], deck, cards])
        return model(shuffle.DeckOrders.of(decks), [shuffle.DeckMemory()] * 4)[-1, :, 0]

    for start in ([*deck[:3], "??"], deck[5:50]):
        rest = [card for card in deck if card not in start]
        longer = [last_bets([*start, *more]) for more in permutations(rest, 1 if len(rest) > 9 else 2)]
        assert np.mean(longer, axis=0) == pytest.approx(last_bets(start))


def test_an_e_value_gives_no_more_findings_than_its_budgets_add_up_to():
    rng, hands = np.random.default_rng(1), 50_000
    bets = results(np.column_stack([rng.choice((0.5, 1.5), hands), rng.choice((0.9, 1.1), hands)]), 0, 0)
    owners, paid = np.arange(hands) % 10, 0.002 * (1 + np.arange(hands) // 10)
    assert 50 < len(update_e_values([EValue() for _ in range(10)], owners, paid, bets).proven) <= 100


def test_e_values_grow_and_are_emptied_as_if_each_hand_were_played_in_turn():
    rng, hands = np.random.default_rng(2), 900
    owners, factors = (
        rng.integers(0, 3, hands) ** 2,
        rng.choice((0.02, 1, 3, 9, 1e60), hands, p=(0.2, 0.3, 0.3, 0.19, 0.01)),
    )
    bets, paid = results(factors[:, None], factors[:, None] > 1, 0.25), np.zeros(hands)
    plain, wealths, proofs = dict.fromkeys(range(5), (0, 0, 0)), [], []
    for hand, (owner, times) in enumerate(zip(owners, factors, strict=True)):
        paid[hand] = 2**-10 * (owners[: hand + 1] == owner).sum()
        wealth, trials, hits = plain[owner]
        trials, hits = (trials, hits) if wealth >= 2**-10 else (0, 0)
        wealth, trials, hits = (wealth + 2**-10) * times, trials + 1, hits + (times > 1)
        plain[owner] = (wealth, trials, hits) if wealth < 1 else (0, 0, 0)
        wealths.append(wealth)
        proofs += [(0, trials, hits, trials / 4)] * bool(wealth >= 1)
    e_values = [EValue() for _ in plain]
    parts = [
        update_e_values(e_values, owners[part], paid[part], bets[part])
        for part in np.split(np.arange(hands), [0, 1, 9, 20, 600])
    ]
    assert np.concatenate([part.values for part in parts]) == pytest.approx(wealths)
    assert [part.record(hand) for part in parts for hand in part.proven] == proofs != []


@pytest.mark.parametrize(("game", "all_discards"), [(DRAW, True), (DRAW, False), (POKER, True)])
def test_honest_play_stays_within_a_budget_large_enough_to_be_measured(monkeypatch, game, all_discards):
    for detector in (dealer_card, dealer_hand, draw_card, favours, first_card, shuffle, winnings):
        monkeypatch.setattr(detector, "FALSE_ALARM_BUDGET", 0.01)
    table = ModelTable(2, MIXED, all_discards, game=game, bettors=dict(enumerate(bettors.HONEST, 1)))
    found = Counter(each.kind for some in Watcher(ALARMS).feed([*islice(table.rounds(), 700)]) for each in some)
    assert found.pop("weak_shuffle") <= 700 * 2 * 0.01
    assert len(found) >= 4 and 20 < max(found.values()) <= 700 * 7 * 0.01 * 1.2


def test_the_budgets_add_up_to_less_than_one_alert_in_100_000_full_rounds():
    assert FALSE_ALARMS_PER_FULL_ROUND <= 1e-5


@pytest.mark.parametrize("deck_read", [True, False])
def test_the_next_card_is_known_from_a_later_draw_or_from_the_deck(deck_read):
    rounds = rounds_of(30, players=dict.fromkeys(range(1, 8), "random"), deck_read=True)
    hands = hand_arrays([played._replace(deck=played.deck * deck_read) for played in rounds])
    for place, played in enumerate(rounds):
        order, own = list(dealing_order(played)), hands.only(hands.round == place)
        assert order == list(played.deck[: len(order)])
        for turn in range(7):
            top = 25 + own.swapped[:turn].sum()
            seen = deck_read or own.swapped[turn:].any()
            assert own.next_card[turn] == (DECK.index(played.deck[top]) if seen else -1)
            assert {DECK[card] for card in cards_of(own.stub[turn : turn + 1])} == {*played.deck[top:]}


def test_cards_dealt_one_at_a_time_are_put_back_in_that_order():
    [played] = rounds_of(1, players={2: "expert", 5: "expert"})
    (a, b, c), (d, e, f) = (hand.cards for hand in played.hands)
    assert list(dealing_order(played._replace(deal="one_at_a_time")))[:6] == [a, d, b, e, c, f]
