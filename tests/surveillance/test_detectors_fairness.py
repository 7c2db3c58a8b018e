"""Every bet is fair: over all that the hidden cards could be, it multiplies wealth by exactly 1, whatever the move."""

from collections import Counter
from itertools import combinations, islice, permutations
from random import Random
from statistics import fmean

import pytest

from service.games.cards import DECK
from service.games.three_card_draw.ranking import best_three, strength
from service.games.three_card_draw.settlement import Paytables, final_hand, settle_hand
from service.odds import odds_for
from service.odds.counting import HANDS, deals
from service.surveillance import watcher
from service.surveillance.detectors import dealer_hand, draw_card, favours, shuffle, winnings
from service.surveillance.detectors.deal import best_level, dealing_order, read_deal
from service.surveillance.detectors.fair_bets import Purse
from service.surveillance.findings import ALARMS
from tools.benchmarks.model_table import PAYS, ModelTable, fair

ONE = pytest.approx(1)


def deals_of(count, **table):
    return [
        (played, read_deal(played, list(played.hands))) for played in islice(ModelTable(1, **table).rounds(), count)
    ]


def cards_in(mask):
    return [card for card in range(52) if mask >> card & 1]


def mean_factors(outcomes):
    return [fmean(result[0] for result in bet) for bet in zip(*outcomes, strict=True)]


def discarding(seat, card):
    return seat._replace(hand=seat.hand._replace(discard=card))


@pytest.mark.parametrize("on_discard", [True, False])
def test_every_move_is_a_fair_bet_on_the_draw_card(on_discard):
    for seat in (seat for _, deal in deals_of(6) for seat in deal.seats):
        for decision, discard in (("fold", None), ("stand", None), *(("draw", card) for card in seat.hand.cards)):
            bets = [draw_card.bets(discarding(seat, discard), decision, x, on_discard) for x in cards_in(seat.stub)]
            assert mean_factors(bets) == [ONE] * 3


def test_a_missing_discard_is_never_better_evidence_than_the_real_one():
    for seat in deals_of(1)[0][1].seats:
        for card in cards_in(seat.stub):
            missing = draw_card.bets(discarding(seat, None), "draw", card, True)
            for discard in seat.hand.cards:
                known = draw_card.bets(discarding(seat, discard), "draw", card, True)
                assert all(a[0] <= b[0] for a, b in zip(missing, known, strict=True))


def test_every_decision_is_a_fair_bet_on_the_dealers_hand():
    [(_, deal)] = deals_of(1)
    levels = Counter(map(best_level, combinations(cards_in(~deal.held), 4)))
    chances = dealer_hand.level_chances(deal.held)
    assert list(chances) == pytest.approx([levels[level] / levels.total() for level in range(741)])
    for seat in deal.seats:
        for decision in ("fold", "stand", "draw"):
            for bet in range(2):
                factors = [dealer_hand.bets(seat, decision, level, chances)[bet][0] for level in levels]
                assert fmean(factors, list(levels.values())) == ONE


def test_an_answer_is_a_fair_bet_among_the_draw_cards_for_which_the_pay_needs_it():
    for played, deal in deals_of(6):
        against = strength(best_three(played.dealer_cards))
        for seat in deal.seats:
            cards = seat.hand.cards

            def pays(drawn, cards=cards, against=against):
                return {settle_hand(PAYS, 1, 0, cards, final_hand(cards, card, drawn), against) for card in cards}

            asked = [card for card in cards_in(seat.stub) if len(pays(DECK[card])) > 1]
            for discard in cards:
                bets = {
                    x: favours.answer_bets(discarding(seat, discard), x, deal.dealer_level) for x in cards_in(seat.stub)
                }
                assert [card for card, results in bets.items() if results] == asked
                assert mean_factors(bets[card] for card in asked) == [ONE] * bool(asked)


def test_a_void_is_a_fair_bet_on_the_first_three():
    factors = [favours.void_bets(tuple(three), None)[0][0] for three in deals().hands.tolist()]
    assert deals().weights @ factors / HANDS == ONE


@pytest.mark.parametrize("pays", [PAYS, Paytables(first3=(1, 4, 6, 30, 60, 100), bonus=(2, 9, 20, 50))])
def test_best_play_is_a_fair_bet_on_winnings_even_where_the_player_has_the_edge(pays):
    hand, odds = deals_of(1)[0][0].hands[0]._replace(stakes=(1, 1)), odds_for(pays)
    for wager, line, bet in ((odds.main, 0, 2), (odds.first3, 3, 4)):
        nets = [tuple(gain * (place == line) for place in range(4)) for gain in wager.results]
        hands = [hand._replace(settlement=hand.settlement._replace(nets=each)) for each in nets]
        factors = [winnings.bets(each, winnings.best_gains(pays))[bet][0] for each in hands]
        assert min(factors) > 0
        assert fmean(factors, list(wager.results.values())) == ONE


@pytest.mark.parametrize("model", [shuffle.Runs, shuffle.Places])
def test_the_next_cards_are_a_fair_bet_after_any_earlier_decks(model):
    learner, deck = model(), fair(DECK, Random(1))
    for earlier in (deck[::-1], deck[:30], deck):
        learner.learn(shuffle.Order.of(earlier))
    start = [*deck[:3], "??"]
    alone = [result[0] for result in learner.bets(shuffle.Order.of(start))]
    longer = [learner.bets(shuffle.Order.of([*start, *more])) for more in permutations(deck[3:], 2)]
    assert mean_factors(longer) == pytest.approx(alone)


def test_a_purse_gives_no_more_findings_than_its_stakes_add_up_to():
    purse, rng, findings = Purse(), Random(1), 0
    for _ in range(50_000):
        purse.pay_in(0.002)
        findings += bool(purse.play([(rng.choice((0.5, 1.5)), 0, 0), (rng.choice((0.9, 1.1)), 0, 0)]))
    assert 50 < findings <= 100


@pytest.mark.parametrize("all_discards", [True, False])
def test_honest_play_stays_within_a_budget_large_enough_to_be_measured(monkeypatch, all_discards):
    for name in ("DRAW_CARD", "DEALER_HAND", "WINNINGS", "FAVOUR", "SHUFFLE"):
        monkeypatch.setattr(watcher, f"{name}_STAKE", 0.01)
    players = dict(enumerate(["expert", "sloppy", "random"] * 2 + ["expert"], 1))
    feed = watcher.Watcher(ALARMS).feed
    rounds = islice(ModelTable(2, players, all_discards).rounds(), 700)
    found = Counter(finding.kind for played in rounds for finding in feed(played))
    assert found.pop("weak_shuffle") <= 700 * 2 * 0.01
    assert 20 < max(found.values()) <= 700 * 7 * 0.01 * 1.2


def test_the_stakes_add_up_to_less_than_one_alert_in_100_000_full_rounds():
    assert watcher.FALSE_ALARMS_PER_FULL_ROUND <= 1e-5


@pytest.mark.parametrize("deck_read", [True, False])
def test_the_next_card_is_known_from_a_later_draw_or_from_the_deck(deck_read):
    for played, _ in deals_of(30, players=dict.fromkeys(range(1, 8), "random"), deck_read=True):
        deck, hands = played.deck, list(played.hands)
        assert dealing_order(played, hands) == list(deck[: len(dealing_order(played, hands))])
        for turn, seat in enumerate(read_deal(played._replace(deck=deck * deck_read), hands).seats):
            top = deck[25 + sum(hand.decision == "draw" for hand in hands[:turn])]
            seen = deck_read or any(hand.decision == "draw" for hand in hands[turn:])
            assert seat.next_card == (DECK.index(top) if seen else None)


def test_cards_dealt_one_at_a_time_are_put_back_in_that_order():
    [(played, _)] = deals_of(1, players={2: "expert", 5: "expert"})
    (a, b, c), (d, e, f) = (hand.cards for hand in played.hands)
    assert dealing_order(played._replace(deal="one_at_a_time"), list(played.hands))[:6] == [a, d, b, e, c, f]
