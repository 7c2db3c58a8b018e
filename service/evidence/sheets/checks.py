"""Checks that a sheet's round could have been dealt: to different seats, by the rules, and from one deck."""

from collections.abc import Iterator, Sequence

from service.evidence.played import PlayedHand
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.values import is_blank
from service.games.cards import UNKNOWN, Card
from service.games.house.definition import FOLD, Definition

_Hands = Sequence[tuple[SheetRow, PlayedHand]]
_NUMBERS = {3: "three", 4: "four"}


def check_cards_of_hand(
    row: SheetRow,
    game: Definition,
    decision: str | None,
    dealt: Sequence[Card],
    discard: Card | None,
    problems: Remarks,
) -> None:
    """Checks that only a seat that drew has a discard and a draw card, and that it held the discard."""
    if decision and decision not in game.swapping:
        for column in ("discard", "drawn"):
            if not is_blank(row[column]):
                problems.add(row.address, column, f"must be empty, as the decision is {decision}")
    elif discard and dealt and discard not in dealt and UNKNOWN not in dealt:
        problems.add(row.address, "discard", f"{discard} was never dealt to this seat, which had {' '.join(dealt)}")


def check_cards_of_round(hands: _Hands, dealer_cards: Sequence[Card], problems: Remarks) -> None:
    """Checks a round that is not void. A card seen twice is a reason to void one."""
    _check_one_deck(hands, dealer_cards, problems)
    if set(dealer_cards) == {UNKNOWN}:
        playing = [row for row, hand in hands if hand.decision != FOLD and not hand.ruled]
        if playing:
            message = f"the dealer's {_NUMBERS[len(dealer_cards)]} cards are needed to settle"
            problems.add(playing[0].address, "dealer_cards", message)


def check_seats(hands: _Hands, problems: Remarks) -> None:
    rows_by_seat: dict[int, SheetRow] = {}
    for row, hand in hands:
        other = rows_by_seat.setdefault(hand.seat, row)
        if other is not row:
            problems.add(row.address, "seat", f"seat {hand.seat} is in this round already, in row {other.number}")


def _check_one_deck(hands: _Hands, dealer_cards: Sequence[Card], problems: Remarks) -> None:
    seen: dict[Card, tuple[SheetRow, str]] = {}
    for row, column, cards in _cards_by_cell(hands, dealer_cards):
        for card in cards:
            if card in seen:
                other_row, other_column = seen[card]
                message = f"{card} is twice in the round: also in {other_row.address.in_words(other_column)}"
                problems.add(row.address, column, message)
            elif card != UNKNOWN:
                seen[card] = row, column


def _cards_by_cell(hands: _Hands, dealer_cards: Sequence[Card]) -> Iterator[tuple[SheetRow, str, Sequence[Card]]]:
    """Gives the cards that left the deck, under the cell that first names each."""
    live = [(row, hand) for row, hand in hands if _counts_for_deck(row, hand)]
    if live:
        first_row, _ = live[0]
        yield first_row, "dealer_cards", dealer_cards
    for row, hand in live:
        yield row, "cards", hand.cards
        if hand.drawn:
            yield row, "drawn", [hand.drawn]
        # These two cells may name a card that the others left unknown.
        if hand.final and (UNKNOWN in hand.cards or not hand.drawn):
            yield row, "final_cards", [card for card in hand.final if card not in hand.cards and card != hand.drawn]
        if hand.discard and hand.discard not in hand.cards:
            yield row, "discard", [hand.discard]


def _counts_for_deck(row: SheetRow, hand: PlayedHand) -> bool:
    """Whether a hand's cards must be sound. In a corrected round, nobody could check the readings of a folded hand."""
    return not hand.ruled and not (hand.decision == FOLD and row["correction"])
