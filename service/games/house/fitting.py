"""The one mechanism behind every source: find each hand that fits the evidence, and ask only if they pay differently.

An unknown card is tried as every card that is not in this hand or the dealer's. Other hands are not ruled out, or a
question would depend on folded cards. With two unknown cards in one hand, the hand is simply asked for.
"""

from typing import Literal, NamedTuple

from service.games.cards import DECK, UNKNOWN, Card
from service.games.custody.state import Cards
from service.games.house.definition import Definition, Stakes
from service.games.house.ranking import Strength, best_strength, strength
from service.games.house.settlement import Settlement, discard_counts, settle_hands, standing_decision
from service.games.money import Money

Question = Literal["cards", "drawn", "discard"]
_BEST = strength(("As", "Ks", "Qs"))


class HandEvidence(NamedTuple):
    """What is known of a hand that stood or drew."""

    dealt: Cards
    drawn: Card | None  # None if the seat stood
    shown: Cards = ()
    shown_drawn: Card | None = None
    discard: Card | None = None


class PossibleHand(NamedTuple):
    """One way that the hand may have gone. Any card may still be `??`."""

    dealt: Cards
    discard: Card | None
    drawn: Card | None
    final: Cards
    slot: int | None = None  # of the discard


class DealerHand(NamedTuple):
    """The dealer's cards, and how strong they may be."""

    cards: Cards
    strengths: tuple[Strength, ...]  # the one, or the extremes of what it may be, qualified and not


class Verdict(NamedTuple):
    """A hand's pay, or the question that must be answered first."""

    fits: list[PossibleHand]
    question: Question | None
    settlement: Settlement | None  # None while in doubt
    needs_dealer: bool = False  # whether the dealer's unknown cards may change the pay
    standing: str = ""  # the decision as it is settled, which is less than was bet if the hand did not allow that


def fill(cards: Cards, shown: Cards) -> Cards:
    """Gives the cards with their gaps filled from those shown, or nothing if the two disagree."""
    if not shown:
        return cards
    rest = [card for card in reversed(shown) if card not in cards]
    if len(rest) != cards.count(UNKNOWN):
        return ()
    return tuple(rest.pop() if card == UNKNOWN else card for card in cards)


def fits(evidence: HandEvidence) -> list[PossibleHand]:
    """Gives every hand that fits the evidence, and none if the evidence contradicts itself."""
    dealt, read, shown, shown_drawn, discard = evidence
    if read is None:
        hand = fill(dealt, shown)
        return [PossibleHand(hand, None, None, hand, None)] if hand else []
    if not (shown or shown_drawn) and len({*dealt, read, UNKNOWN}) == 5:
        return _swaps(dealt, read, discard)
    found: dict[tuple[Card, Card], PossibleHand] = {}
    for drawn in shown if shown and read == UNKNOWN else (read,):
        if shown_drawn not in (None, drawn):
            continue
        for slot in (2, 1, 0):
            gone = discard or dealt[slot]
            if gone != dealt[slot] and (dealt[slot] != UNKNOWN or gone in dealt or gone == drawn):
                continue
            final = fill((*dealt[:slot], drawn, *dealt[slot + 1 :]), shown)
            if final and gone not in shown and (gone, drawn) not in found:
                found[gone, drawn] = PossibleHand((*final[:slot], gone, *final[slot + 1 :]), gone, drawn, final, slot)
    return list(found.values())


def _swaps(dealt: Cards, drawn: Card, discard: Card | None) -> list[PossibleHand]:
    """Gives the hands that a draw can leave when all four cards were read, as they usually are."""
    one, two, three = dealt
    hands = [
        PossibleHand(dealt, three, drawn, (one, two, drawn), 2),
        PossibleHand(dealt, two, drawn, (one, drawn, three), 1),
        PossibleHand(dealt, one, drawn, (drawn, two, three), 0),
    ]
    return [hand for hand in hands if hand.discard == discard] if discard else hands


def known(options: list[PossibleHand]) -> PossibleHand:
    """Gives what all the possible hands agree on. A final hand that is in doubt is empty."""
    first = options[0]
    if len(options) == 1:
        return first
    dealt, discard, drawn, final, _ = first
    is_one_draw = True
    for other_dealt, other_discard, other_drawn, _, _ in options:
        if other_dealt != dealt:
            dealt = tuple(card if card == other else UNKNOWN for card, other in zip(dealt, other_dealt, strict=True))
        if other_discard != discard:
            discard = UNKNOWN
        if other_drawn != drawn:
            is_one_draw = False
    if is_one_draw:
        return PossibleHand(dealt, UNKNOWN, drawn, ())
    return PossibleHand(dealt, discard, UNKNOWN, final)


def dealer_with(game: Definition, cards: Cards) -> DealerHand:
    if UNKNOWN not in cards:
        return DealerHand(cards, (best_strength(cards),))
    rest = [card for card in cards if card != UNKNOWN]
    least = game.qualifier
    if len(rest) < len(cards) - 1:
        strengths = [0, max(least - 1, 0), least, _BEST]
    else:
        strengths = [best_strength([*rest, card]) for card in DECK if card not in rest]
    sides = ([each for each in strengths if each < least], [each for each in strengths if each >= least])
    return DealerHand(cards, tuple(extreme(side) for side in sides if side for extreme in (min, max)))


def _completions(fit: PossibleHand, discard_matters: bool, dealer: DealerHand) -> list[tuple[Cards, Cards]]:
    """Gives each (first three, final hand) that this hand may be, or none if too much is unknown to try."""
    discard_open = discard_matters and fit.discard == UNKNOWN
    gaps = fit.final.count(UNKNOWN)
    if discard_open:
        gaps += 1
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


def next_question(options: list[PossibleHand]) -> Question:
    if any(UNKNOWN in fit.final for fit in options):
        return "cards"
    return "drawn" if any(fit.drawn != options[0].drawn for fit in options) else "discard"


def judge(
    game: Definition,
    stakes: Stakes,
    decision: str,
    options: list[PossibleHand],
    dealer: DealerHand,
    cap: Money | None = None,
) -> Verdict:
    """Settles every possible hand. It gives their pay if they agree, and otherwise the question to ask."""
    if options and len(dealer.strengths) == 1 and not game.decision_named[decision].needs:
        as_known = [(fit.dealt, fit.final) for fit in options]
        try:  # the usual case, with no card to try
            paid = settle_hands(game, stakes, decision, as_known, dealer.strengths[0], cap)
            if paid.count(paid[0]) == len(paid):
                return Verdict(options, None, paid[0], False, decision)
        except KeyError:  # a card that counts is unknown
            pass
    discard_matters = discard_counts(game, stakes, decision)
    hands: list[tuple[Cards, Cards]] = []
    for fit in options:
        completions = _completions(fit, discard_matters, dealer)
        if not completions:
            return Verdict(options, next_question(options), None, len(dealer.strengths) > 1)
        hands += completions
    pays = [settle_hands(game, stakes, decision, hands, against, cap) for against in dealer.strengths]
    needs_dealer = pays.count(pays[0]) < len(pays)
    needs_hand = game.decision_named[decision].needs
    standing = {standing_decision(game, decision, dealt) for dealt, _ in hands} if needs_hand else {decision}
    if len(standing) > 1 or (len(hands) > 1 and all(len(set(each)) > 1 for each in pays)):
        return Verdict(options, next_question(options), None, needs_dealer)
    return Verdict(options, None, None if needs_dealer else pays[0][0], needs_dealer, standing.pop())
