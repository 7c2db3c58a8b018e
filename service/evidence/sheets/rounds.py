"""A round's rows, checked against one deck and settled as at the table: only if every hand that fits pays the same."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.cells import CellReader
from service.evidence.sheets.columns import plain_word
from service.evidence.sheets.layout import Row
from service.evidence.sheets.values import (
    DEALS,
    DECISIONS,
    MODES,
    OUTCOMES,
    is_blank,
    read_cards,
    read_count,
    read_text,
    read_word,
)
from service.games.cards import UNKNOWN, Card
from service.games.house.definition import Definition
from service.games.house.paytables import with_paytables
from service.games.house.released import IMPLIED
from service.games.house.settlement import Settlement as HouseSettlement
from service.games.three_card_draw.fitting import Dealer, Evidence, dealer_with, fits, judge
from service.games.three_card_draw.rules import SEATS, Wager
from service.games.three_card_draw.settlement import VOID, Decision, Paytables, Settlement, settle_fold

_NO_DEALER = (UNKNOWN,) * 4


class _Hand(NamedTuple):
    row: Row
    seat: int
    wager: Wager
    decision: str  # a Decision; empty in a void that has none
    void: bool
    evidence: Evidence


def read_round(rows: Sequence[Row], number: int, cells: CellReader) -> PlayedRound | None:
    """The round, with a hand for each row in order, or None if it has problems. `number` is for one that has none."""
    before, first = cells.problems.count, rows[0]
    paytables, dealer_cards = cells.paytables(first), _dealer_cards(rows, cells)
    hands = [hand for seat, row in enumerate(rows, 1) if (hand := _read_hand(row, seat, cells))]
    _check_seats(hands, cells)
    _check_one_deck(hands, dealer_cards or (), cells)
    dealer = _dealer(hands, dealer_cards, cells)
    played = PlayedRound(
        venue=read_text(first.cells.venue),
        epoch=cells.optional(first, "epoch", read_count) or 1,
        table=read_text(first.cells.table),
        number=cells.optional(first, "round", read_count) or number,
        time_ms=cells.time_ms(first),
        dealer=read_text(next((row.cells.dealer for row in rows if row.cells.dealer), "")),
        game=_game(paytables),
        dealer_cards=dealer_cards or (),
        hands=tuple(_played(hand, _settlement(hand, paytables, dealer, cells)) for hand in hands),
        void=all(hand.void for hand in hands),
        mode=cells.optional(first, "mode", read_word, MODES) or "live",
        deal=cells.optional(first, "deal", read_word, DEALS) or "packets",
        source=first.cells.source,
        correction=read_text(first.cells.correction),
    )
    return played if cells.problems.count == before else None


def _dealer_cards(rows: Sequence[Row], cells: CellReader) -> tuple[Card, ...] | None:
    """They may be written once for the round. Where they are repeated, they must be the same."""
    written = [row for row in rows if not is_blank(row.cells.dealer_cards)]
    if not written:
        return _NO_DEALER
    first = written[0]
    cards = cells.read(first, "dealer_cards", read_cards, None if all(map(_is_void, rows)) else 4)
    for row in written[1:]:
        if row.cells.dealer_cards != first.cells.dealer_cards:
            again = cells.read(row, "dealer_cards", read_cards, 4)
            if cards and again and sorted(again) != sorted(cards):
                cells.problems.add(row.place, "dealer_cards", f"differ from row {first.place.row}, in the same round")
    return cards


def _is_void(row: Row) -> bool:
    return "void" in (OUTCOMES.get(plain_word(row.cells.outcome)), DECISIONS.get(plain_word(row.cells.decision)))


def _read_hand(row: Row, seat: int, cells: CellReader) -> _Hand | None:
    before, void = cells.problems.count, _is_void(row)
    decision = "void" if void and is_blank(row.cells.decision) else cells.read(row, "decision", read_word, DECISIONS)
    cells.optional(row, "outcome", read_word, OUTCOMES)
    seat = cells.optional(row, "seat", read_count, SEATS) or seat
    ante, first3 = cells.wager(row, "ante"), cells.wager(row, "first3")
    if ante == 0 and not void:
        cells.problems.add(row.place, "ante", "a hand needs an Ante")
    evidence = _evidence(row, decision == "draw" or void, void, cells)
    if decision and not void and evidence.dealt:
        _check_draw(row, decision, evidence, cells)
    if cells.problems.count > before or not decision:
        return None
    return _Hand(row, seat, Wager(ante or 0, first3 or 0), "" if decision == "void" else decision, void, evidence)


def _evidence(row: Row, drew: bool, void: bool, cells: CellReader) -> Evidence:
    dealt = cells.read(row, "cards", read_cards, None if void else 3) or ()
    (discard,) = cells.optional(row, "discard", read_cards, 1) or (UNKNOWN,)
    (drawn,) = cells.optional(row, "drawn", read_cards, 1) or (UNKNOWN,)
    final = cells.optional(row, "final_cards", read_cards, 3) or ()
    shown = () if UNKNOWN in final else final
    return Evidence(dealt, drawn if drew else None, shown, None, None if discard == UNKNOWN else discard)


def _check_draw(row: Row, decision: str, evidence: Evidence, cells: CellReader) -> None:
    if decision != "draw":
        for column in ("discard", "drawn"):
            if not is_blank(getattr(row.cells, column)):
                cells.problems.add(row.place, column, f"must be empty, as the decision is {decision}")
    elif evidence.discard and evidence.discard not in evidence.dealt and UNKNOWN not in evidence.dealt:
        dealt = " ".join(evidence.dealt)
        cells.problems.add(row.place, "discard", f"{evidence.discard} was never dealt to this seat, which had {dealt}")


def _check_seats(hands: Sequence[_Hand], cells: CellReader) -> None:
    rows: dict[int, Row] = {}
    for row, seat, *_ in hands:
        if (other := rows.setdefault(seat, row)) is not row:
            cells.problems.add(row.place, "seat", f"seat {seat} is in this round already, in row {other.place.row}")


def _check_one_deck(hands: Sequence[_Hand], dealer_cards: Sequence[Card], cells: CellReader) -> None:
    """Void hands are left out, as a card seen twice is a reason to void. So are the folded hands of a corrected round,
    whose readings nobody could check.
    """
    live = [hand for hand in hands if not (hand.void or (hand.decision == "fold" and hand.row.cells.correction))]
    groups = [(hand.row, "dealer_cards", dealer_cards) for hand in live[:1]]
    for hand in live:
        dealt, drawn, shown, _, discard = hand.evidence
        groups += (hand.row, "cards", dealt), (hand.row, "drawn", (drawn or UNKNOWN,))
        if UNKNOWN in dealt or drawn == UNKNOWN:
            groups.append((hand.row, "final_cards", [card for card in shown if card not in (*dealt, drawn)]))
            groups.append((hand.row, "discard", [discard] if discard and discard not in dealt else []))
    seen: dict[Card, tuple[Row, str]] = {}
    for row, column, cards in groups:
        for card in cards:
            if card in seen:
                other, where = seen[card]
                cells.problems.add(row.place, column, f"{card} is twice in the round: also in {other.place.at(where)}")
            elif card != UNKNOWN:
                seen[card] = row, column


def _dealer(hands: Sequence[_Hand], cards: tuple[Card, ...] | None, cells: CellReader) -> Dealer | None:
    """None where the dealer's hand is not needed, or is missing."""
    playing = [hand for hand in hands if not hand.void and hand.decision != "fold"]
    if playing and cards == _NO_DEALER:
        cells.problems.add(playing[0].row.place, "dealer_cards", "the dealer's four cards are needed to settle")
    return dealer_with(cards) if playing and cards and cards != _NO_DEALER else None


def _settlement(hand: _Hand, paytables: Paytables, dealer: Dealer | None, cells: CellReader) -> Settlement:
    if hand.decision == "fold" and not hand.void:
        return settle_fold(*hand.wager)
    if hand.void or dealer is None:
        return VOID
    if not (options := fits(hand.evidence)):
        cells.problems.add(hand.row.place, "final_cards", "cannot come from this row's cards, discard and draw")
        return VOID
    verdict = judge(paytables, hand.wager, options, dealer)
    if verdict.settlement is None:
        column = verdict.question or "dealer_cards"
        if column == "cards" and UNKNOWN not in hand.evidence.dealt:
            column = "drawn"
        cells.problems.add(hand.row.place, column, "the pay depends on a card that is not given here")
    return verdict.settlement or VOID


def _played(hand: _Hand, settlement: Settlement) -> PlayedHand:
    evidence, text = hand.evidence, hand.row.cells
    return PlayedHand(
        hand.seat,
        read_text(text.player),
        hand.wager,
        evidence.dealt,
        cast(Decision, hand.decision) or None,
        evidence.discard,
        None if evidence.drawn == UNKNOWN else evidence.drawn,
        HouseSettlement(settlement.outcome, settlement[1:]),
        text.discard_asked,
    )


@lru_cache(maxsize=64)
def _game(paytables: Paytables) -> Definition:
    return with_paytables(IMPLIED, paytables.model_dump())
