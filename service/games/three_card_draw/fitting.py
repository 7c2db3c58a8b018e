"""The one mechanism behind every source: find each hand that fits the evidence, and ask only if they pay differently.

An unknown card is tried as every card that is not in this hand or the dealer's. Other hands are not ruled out, or a
question would depend on folded cards. With two unknown cards in one hand, the hand is simply asked for.
"""

from typing import Literal, NamedTuple

from service.games.cards import DECK, UNKNOWN, Card
from service.games.custody.state import Cards
from service.games.three_card_draw.ranking import Strength, best_three, strength
from service.games.three_card_draw.rules import Wager
from service.games.three_card_draw.settlement import Paytables, Settlement, settle_hand

Question = Literal["cards", "drawn", "discard"]
_ANY_STRENGTH = (0, strength(("As", "Ks", "Qs")))


class Evidence(NamedTuple):
    """What is known of a hand that stood or drew."""

    dealt: Cards
    drawn: Card | None  # None if the seat stood
    shown: Cards = ()
    shown_drawn: Card | None = None
    discard: Card | None = None


class Fit(NamedTuple):
    """One way that the hand may have gone. Any card may still be `??`."""

    dealt: Cards
    discard: Card | None
    drawn: Card | None
    final: Cards
    slot: int | None = None  # of the discard


class Dealer(NamedTuple):
    cards: Cards
    strengths: tuple[Strength, ...]  # the one, or the least and the most that it may be


class Verdict(NamedTuple):
    fits: list[Fit]
    question: Question | None
    settlement: Settlement | None  # None while in doubt
    needs_dealer: bool = False  # whether the dealer's unknown cards may change the pay


def fill(cards: Cards, shown: Cards) -> Cards:
    """The cards with their gaps filled from those shown. Empty if the two disagree."""
    if not shown:
        return cards
    rest = [card for card in reversed(shown) if card not in cards]
    if len(rest) != cards.count(UNKNOWN):
        return ()
    return tuple(rest.pop() if card == UNKNOWN else card for card in cards)


def fits(evidence: Evidence) -> list[Fit]:
    """Empty if the evidence contradicts itself."""
    dealt, read, shown, shown_drawn, discard = evidence
    if read is None:
        hand = fill(dealt, shown)
        return [Fit(hand, None, None, hand)] if hand else []
    found: dict[tuple[Card, Card], Fit] = {}
    for drawn in shown if shown and read == UNKNOWN else (read,):
        if shown_drawn not in (None, drawn):
            continue
        for slot in (2, 1, 0):
            gone = discard or dealt[slot]
            if gone != dealt[slot] and (dealt[slot] != UNKNOWN or gone in dealt or gone == drawn):
                continue
            final = fill((*dealt[:slot], drawn, *dealt[slot + 1 :]), shown)
            if final and gone not in shown and (gone, drawn) not in found:
                found[gone, drawn] = Fit((*final[:slot], gone, *final[slot + 1 :]), gone, drawn, final, slot)
    return list(found.values())


def known(options: list[Fit]) -> Fit:
    """What all the fits agree on. A final hand that is in doubt is empty."""
    first = options[0]
    if len(options) == 1:
        return first
    dealt = first.dealt
    if any(fit.dealt != dealt for fit in options):
        dealt = tuple(
            card if all(fit.dealt[slot] == card for fit in options) else UNKNOWN for slot, card in enumerate(dealt)
        )
    if all(fit.drawn == first.drawn for fit in options):
        return Fit(dealt, UNKNOWN, first.drawn, ())
    discard = first.discard if all(fit.discard == first.discard for fit in options) else UNKNOWN
    return Fit(dealt, discard, UNKNOWN, first.final)


def dealer_with(cards: Cards) -> Dealer:
    if UNKNOWN not in cards:
        return Dealer(cards, (strength(best_three(cards)),))
    if cards.count(UNKNOWN) > 1:
        return Dealer(cards, _ANY_STRENGTH)
    rest = [card for card in cards if card != UNKNOWN]
    strengths = [strength(best_three([*rest, card])) for card in DECK if card not in rest]
    return Dealer(cards, (min(strengths), max(strengths)))


def _completions(fit: Fit, discard_counts: bool, dealer: Dealer) -> list[tuple[Cards, Cards]]:
    """Each (first three, final hand) that the fit may be. Empty if too much is unknown to try."""
    discard_open = discard_counts and fit.discard == UNKNOWN
    gaps = fit.final.count(UNKNOWN) + discard_open
    if gaps != 1:
        return [] if gaps else [(fit.dealt, fit.final)]
    gap = fit.slot if discard_open else fit.final.index(UNKNOWN)
    in_dealt = discard_open or gap != fit.slot
    return [
        (
            tuple(card if in_dealt and slot == gap else other for slot, other in enumerate(fit.dealt)),
            tuple(card if other == UNKNOWN else other for other in fit.final),
        )
        for card in DECK
        if card not in (*fit.dealt, *fit.final, *dealer.cards)
    ]


def next_question(options: list[Fit]) -> Question:
    if any(UNKNOWN in fit.final for fit in options):
        return "cards"
    return "drawn" if any(fit.drawn != options[0].drawn for fit in options) else "discard"


def judge(paytables: Paytables, wager: Wager, options: list[Fit], dealer: Dealer) -> Verdict:
    ante, first3 = wager
    discard_counts = first3 > 0 and paytables.first3_on == "first_three"
    hands: list[tuple[Cards, Cards]] = []
    for fit in options:
        if not (completions := _completions(fit, discard_counts, dealer)):
            return Verdict(options, next_question(options), None, len(dealer.strengths) > 1)
        hands += completions
    pays = [
        [settle_hand(paytables, ante, first3, dealt, final, against) for dealt, final in hands]
        for against in dealer.strengths
    ]
    needs_dealer = pays[0] != pays[-1]
    if len(set(pays[0])) > 1 and len(set(pays[-1])) > 1:
        return Verdict(options, next_question(options), None, needs_dealer)
    return Verdict(options, None, None if needs_dealer else pays[0][0], needs_dealer)
