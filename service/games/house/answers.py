"""The showdown: the dealer's answers, the camera's readings, and paying.

A refusal here depends only on cards that the view shows. A card that cannot be where it is shown holds the table and
raises an alert, in the same words wherever it really went, so nobody can quietly probe the folded hands.
"""

from service.games.alerts import AlertKind
from service.games.cards import UNKNOWN, Card
from service.games.custody.holds import hold_and_alert, hold_for_stub_card, name_of
from service.games.custody.state import Cards
from service.games.game import Command, Context, Event, Refusal
from service.games.house import commands
from service.games.house.deal import DealtHands, assign, whereabouts
from service.games.house.events import (
    CameraOverruled,
    CardsSeen,
    CardsShown,
    DiscardEntered,
    PaidMarkRemoved,
    RoundFinished,
    SeatPaid,
)
from service.games.house.fitting import HandEvidence, fits
from service.games.house.play import require_seat
from service.games.house.showdown import camera_counts, must_turn_discard, read_evidence, showdown
from service.games.house.state import HAND, HouseRound, deal_progress
from service.games.observations import Place, Seen


def _require_hand(state: HouseRound, place: Place, *, drew: bool) -> None:
    if place == "dealer":
        return
    require_seat(state, place)
    if place not in state.playing:
        raise Refusal("folded", f"Seat {place}'s hand is out of play.")
    if drew and not state.drew(place):
        raise Refusal("no_draw", f"Seat {place} did not draw.")


def _belongs(deal: DealtHands, place: Place, cards: Cards) -> bool:
    """Whether these can all be the place's own cards."""
    own = deal.held_by(place)
    others = [card for card in cards if card not in own]
    return len(others) <= own.count(UNKNOWN) and not any(card in deal.deck for card in others)


def _mismatch(state: HouseRound, deal: DealtHands, place: Place, cards: Cards, by: str) -> list[Event]:
    own = deal.held_by(place)
    sentences = [f"{name_of(place).capitalize()} was given {' '.join(own)} and showed {' '.join(cards)}."]
    sentences += [whereabouts(deal, card) for card in cards if card not in own]
    sentences += [f"{card} was counted in the stub." for card in deal_progress(state).found_in_stub(cards)]
    message = f"The cards {by} for {name_of(place)} are not the hand that was dealt."
    return hold_and_alert(state.custody, AlertKind.CARD_MISMATCH, message, place, " ".join(sentences), cards=cards)


def _objection(state: HouseRound, deal: DealtHands, place: Place, evidence: HandEvidence) -> list[Event]:
    """Gives a hold if what the dealer entered cannot be."""
    cards = (*evidence.shown, evidence.discard) if evidence.discard else evidence.shown
    in_stub = deal_progress(state).found_in_stub(cards)
    if in_stub and state.custody.by_hand:
        return hold_for_stub_card(state.custody, place, in_stub)
    if in_stub or not fits(evidence) or not _belongs(deal, place, cards):
        return _mismatch(state, deal, place, cards, "entered")
    for other in deal.hands:
        theirs = (*state.answers.shown.get(other, ()), state.answers.discards.get(other))
        twice = [card for card in cards if card in theirs]
        if other != place and twice:
            message = f"One card was entered for both {name_of(other)} and {name_of(place)}."
            detail = f"Entered twice: {' '.join(twice)}."
            return hold_and_alert(state.custody, AlertKind.DUPLICATE_CARD, message, place, detail, cards=cards)
    return []


def _camera_word(state: HouseRound, place: Place) -> Cards:
    return () if place in state.answers.overruled else state.answers.seen.get(place, ())


def show(state: HouseRound, command: commands.ShowCards, _: Context) -> list[Event]:
    place = command.seat
    cards = command.cards
    answers = state.answers
    deal = assign(state)
    _require_hand(state, place, drew=command.drawn is not None)
    same = set(answers.shown.get(place, ())) == set(cards)
    earlier_drawn = answers.drawn.get(place) if same else None
    evidence = read_evidence(deal, place)._replace(shown=cards, shown_drawn=command.drawn or earlier_drawn)
    if objection := _objection(state, deal, place, evidence):
        return objection
    earlier_discard = answers.discards.get(place)
    discard = earlier_discard if earlier_discard and fits(evidence._replace(discard=earlier_discard)) else None
    replaced = (place in answers.shown and not same) or earlier_drawn not in (None, evidence.shown_drawn)
    shown = CardsShown(place, cards, evidence.shown_drawn, discard, changed=replaced or discard != earlier_discard)
    seen = _camera_word(state, place)
    return [shown] if set(seen) <= set(cards) else [shown, CameraOverruled(place, seen)]


def discard(state: HouseRound, command: commands.Discard, _: Context) -> list[Event]:
    seat = command.seat
    card = command.card
    answers = state.answers
    deal = assign(state)
    _require_hand(state, seat, drew=True)
    shown = answers.shown.get(seat, ())
    dealt = deal.hands[seat]
    if card in shown or card == deal.drawn[seat]:
        raise Refusal("not_the_discard", f"That card is in seat {seat}'s final hand.")
    if card not in dealt and UNKNOWN not in dealt and not must_turn_discard(state, seat):
        raise Refusal("not_the_discard", f"That card is not one of seat {seat}'s first three.")
    evidence = HandEvidence(dealt, deal.drawn[seat], shown, answers.drawn.get(seat) if shown else None, card)
    if objection := _objection(state, deal, seat, evidence):
        return objection
    entered = DiscardEntered(seat, card, changed=answers.discards.get(seat) not in (None, card))
    seen = _camera_word(state, seat)
    return [entered, CameraOverruled(seat, seen)] if card in seen else [entered]


def _contradicts(state: HouseRound, deal: DealtHands, place: Place, cards: Cards) -> bool:
    """Whether a camera's reading goes against the readers, or against an answer that the readers bore out."""
    if not _belongs(deal, place, cards):
        return True
    if len(cards) != len(deal.hands[place]):
        return False
    if not fits(read_evidence(deal, place)._replace(shown=cards)):
        return True
    if not set(cards) <= set(deal.held_by(place)):
        return False
    earlier = state.answers.seen[place] if camera_counts(state, deal, place) else cards
    return state.answers.discards.get(place) in cards or set(state.answers.shown.get(place, earlier)) != set(cards)


def _seen_out_of_play(state: HouseRound, seat: int, cards: Cards) -> list[Event]:
    """Holds the table if a whole hand is face up at a seat that is not playing: the dealer may have tapped wrongly."""
    if len(cards) != HAND or seat in state.rulings or state.custody.hold:
        return []
    message = f"The camera sees a hand at seat {seat}, which {'folded' if seat in state.wagers else 'has no wager'}."
    return [CameraOverruled(seat, cards), *hold_and_alert(state.custody, AlertKind.CARD_MISMATCH, message, seat)]


def _rank_and_colour(card: Card) -> tuple[str, str]:
    return card[0], "black" if card[1] in "cs" else "red"


def _told_apart(state: HouseRound, reading: Seen, cards: Cards) -> Cards:
    """Gives the dealt cards that the camera's glimpses can only be. A round in doubt needs whole cards."""
    place = reading.place
    in_play = place == "dealer" or place in state.playing
    if not reading.glimpsed or not in_play or state.custody.by_hand or state.custody.unverified:
        return ()
    deal = assign(state)
    identified = set()
    for glimpse in reading.glimpsed:
        alike = [card for card in deal.held_by(place) if _rank_and_colour(card) == _rank_and_colour(glimpse)]
        if len(alike) == 1 and alike[0] not in cards:
            identified.add(alike[0])
    is_clear = UNKNOWN not in deal.held_by(place) and len(cards) + len(identified) <= len(deal.hands[place])
    return tuple(sorted(identified)) if is_clear else ()


def seen(state: HouseRound, reading: Seen, _: Context) -> list[Event]:
    if not state.revealed:
        return []
    place = reading.place
    answers = state.answers
    cards: tuple[Card, ...] = tuple(dict.fromkeys(card for card in reading.cards if card != UNKNOWN))
    cards += _told_apart(state, reading, cards)
    if place in answers.overruled or set(cards) <= set(answers.seen.get(place, ())):
        return []
    if place != "dealer" and place not in state.playing:
        return _seen_out_of_play(state, place, cards)
    deal = assign(state)
    if not state.custody.by_hand and _contradicts(state, deal, place, cards):
        return [CameraOverruled(place, cards), *_mismatch(state, deal, place, cards, "that the camera sees")]
    size = len(deal.hands[place])
    # Part of a hand never replaces a whole one, and with the discard turned over there is no telling which it is.
    if len(cards) > size or len(cards) < len(answers.seen.get(place, ())):
        return []
    entered = {*answers.shown.get(place, ()), answers.discards.get(place)}
    return [CardsSeen(place, cards, ask_again=place in answers.shown and not set(cards) <= entered)]


def mark_paid(state: HouseRound, command: commands.MarkPaid, _: Context) -> list[Event]:
    """Ticks a seat off, or takes its last tick away. If its pay changed after the tick, only the difference is paid."""
    seat = command.seat
    paid = state.answers.paid(seat)
    require_seat(state, seat)
    if not command.paid:
        if paid is None:
            raise Refusal("not_paid", f"Seat {seat} is not marked as paid.")
        *earlier, last = state.answers.ticks[seat]
        return [PaidMarkRemoved(seat, last, earlier_stand=bool(earlier))]
    settlement = showdown(state).settlements[seat]
    if settlement is None:
        raise Refusal("question_open", f"Seat {seat}'s pay is still in doubt.")
    if paid == settlement.net:
        raise Refusal("already_paid", f"Seat {seat} has been paid.")
    return [SeatPaid(seat, settlement.net - (paid or 0))]


def finish(_: HouseRound, __: Command, ___: Context) -> list[Event]:
    return [RoundFinished()]
