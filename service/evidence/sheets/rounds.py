"""A round's rows, checked against one deck and settled as at the table: only if every hand that fits pays the same."""

from collections.abc import Sequence

from service.evidence.csv_text import read_text
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.cells import CellReader
from service.evidence.sheets.claims import Claim, Claims, Terms, is_void
from service.evidence.sheets.layout import Row
from service.evidence.sheets.values import is_blank, read_cards, read_count, read_keyword
from service.games.cards import DECK, UNKNOWN, Card
from service.games.house.definition import FOLD, SEATS
from service.games.house.fitting import DealerHand, HandEvidence, dealer_with, fits, judge
from service.games.house.settlement import Settlement, settle_fold, settle_void

_Hand = tuple[int, Row, Claim, HandEvidence]  # by its seat
_ONE_CARD = {card: card for card in DECK} | {"": UNKNOWN}
_SEATS = {str(seat): seat for seat in range(1, SEATS + 1)}
_NUMBERS = {3: "three", 4: "four"}


def read_round(rows: Sequence[Row], number: int, cells: CellReader, claims: Claims) -> PlayedRound | None:
    """The round, with a hand for each row in order, or None if it has problems. `number` is for one that has none."""
    before, first = cells.problems.count, rows[0]
    if not (terms := claims.terms(first)):
        return None
    game = terms.game
    dealer_cards = _dealer_cards(rows, game.dealer.cards, cells)
    hands: list[_Hand] = []
    for row, claim in zip(rows, claims.of(rows, game), strict=True):
        seat = _SEATS.get(row.seat) or cells.optional(row, "seat", read_count, SEATS)
        if (evidence := _evidence(row, claim, cells)) and claim and (seat or not row.seat):
            hands.append((seat or len(hands) + 1, row, claim, evidence))
    _check_seats(hands, cells)
    _check_one_deck(hands, dealer_cards or (), cells)
    dealer, played, unproven, void = _dealer(hands, terms, dealer_cards, cells), [], [], True
    for seat, row, claim, evidence in hands:
        dealt, drawn, final, _, discard = evidence
        drawn, void = None if drawn == UNKNOWN else drawn, void and claim.void
        paid = _settlement(row, claim, evidence, terms, dealer, cells)
        player, asked = read_text(row.player), row.discard_asked and read_keyword(row.discard_asked)
        played.append(PlayedHand(seat, player, claim.stakes, dealt, claim.decision, discard, drawn, paid, asked, final))
        if paid not in claim.borne_out_by:
            unproven.append((row, claim, game, paid))
    result = PlayedRound(
        venue=terms.venue,
        epoch=terms.epoch,
        table=read_text(first.text("table")),
        number=cells.optional(first, "round", read_count) or number,
        time_ms=cells.time_ms(first),
        dealer=read_text(first.text("dealer") or next((row.text("dealer") for row in rows if row.text("dealer")), "")),
        game=game,
        dealer_cards=dealer_cards or (),
        hands=tuple(played),
        void=void,
        mode=terms.mode,
        deal=terms.deal,
        source=read_keyword(first.text("source")),
        correction=read_text(first.text("correction")),
        cap=terms.cap,
    )
    if cells.problems.count > before:
        return None
    for each in unproven:
        claims.compare(*each)
    return result


def _dealer_cards(rows: Sequence[Row], count: int, cells: CellReader) -> tuple[Card, ...] | None:
    """They may be written once for the round. Where they are repeated, they must be the same."""
    first = next((row for row in rows if not is_blank(row.dealer_cards)), None)
    if not first:
        return (UNKNOWN,) * count
    cards = cells.read(first, "dealer_cards", read_cards, None if all(map(is_void, rows)) else count)
    for row in rows:
        if row.dealer_cards != first.dealer_cards and not is_blank(row.dealer_cards):
            again = cells.read(row, "dealer_cards", read_cards, count)
            if cards and again and sorted(again) != sorted(cards):
                cells.problems.add(row.place, "dealer_cards", f"differ from row {first.number}, in the same round")
    return cards


def _evidence(row: Row, claim: Claim | None, cells: CellReader) -> HandEvidence | None:
    """With no claim, the cards are read only so that all of a row's problems are told at once."""
    void, drew = (claim.void, claim.may_draw) if claim else (is_void(row), True)
    try:
        dealt = read_cards(row.cards, None if void else 3)
        discard = _ONE_CARD.get(row.discard) or read_cards(row.discard, 1)[0]
        drawn = _ONE_CARD.get(row.drawn) or read_cards(row.drawn, 1)[0]
        final = read_cards(row.final_cards, 3) if row.final_cards else ()
    except ValueError:
        for column, count in (("cards", None if void else 3), ("discard", 1), ("drawn", 1), ("final_cards", 3)):
            cells.read(row, column, read_cards, count)
        return None
    if claim and not drew and (row.discard or row.drawn):
        for column in (written := [column for column in ("discard", "drawn") if not is_blank(row.text(column))]):
            cells.problems.add(row.place, column, f"must be empty, as the decision is {claim.decision}")
        if written:
            return None
    if not void and discard != UNKNOWN and discard not in dealt and UNKNOWN not in dealt:
        cells.problems.add(row.place, "discard", f"{discard} was never dealt to this seat, which had {' '.join(dealt)}")
        return None
    shown = () if UNKNOWN in final else final
    return HandEvidence(dealt, drawn if drew else None, shown, None, None if discard == UNKNOWN else discard)


def _check_seats(hands: Sequence[_Hand], cells: CellReader) -> None:
    rows: dict[int, Row] = {}
    for seat, row, _, _ in hands:
        if (other := rows.setdefault(seat, row)) is not row:
            cells.problems.add(row.place, "seat", f"seat {seat} is in this round already, in row {other.number}")


def _check_one_deck(hands: Sequence[_Hand], dealer_cards: Sequence[Card], cells: CellReader) -> None:
    """Void hands are left out, as a card seen twice is a reason to void. So are the folded hands of a corrected round,
    whose readings nobody could check.
    """
    named = list(dealer_cards)
    for _, _, _, (dealt, drawn, _, _, _) in hands:
        named += dealt
        if drawn:
            named.append(drawn)
    if len({*named, UNKNOWN}) > len(named):  # all different, and none unknown
        return
    live = [
        (row, evidence)
        for _, row, claim, evidence in hands
        if not (claim.void or (claim.decision == FOLD and row.text("correction")))
    ]
    groups = [(row, "dealer_cards", dealer_cards) for row, _ in live[:1]]
    for row, (dealt, drawn, shown, _, discard) in live:
        groups += (row, "cards", dealt), (row, "drawn", (drawn or UNKNOWN,))
        if UNKNOWN in dealt or drawn == UNKNOWN:
            groups.append((row, "final_cards", [card for card in shown if card not in (*dealt, drawn)]))
            groups.append((row, "discard", [discard] if discard and discard not in dealt else []))
    seen: dict[Card, tuple[Row, str]] = {}
    for row, column, cards in groups:
        for card in cards:
            if card in seen:
                other, where = seen[card]
                cells.problems.add(row.place, column, f"{card} is twice in the round: also in {other.place.at(where)}")
            elif card != UNKNOWN:
                seen[card] = row, column


def _dealer(
    hands: Sequence[_Hand], terms: Terms, cards: tuple[Card, ...] | None, cells: CellReader
) -> DealerHand | None:
    """None where the dealer's hand is not needed, or is missing."""
    playing = next((row for _, row, claim, _ in hands if not claim.void and claim.decision != FOLD), None)
    if not playing or not cards:
        return None
    if cards.count(UNKNOWN) == len(cards):
        said = f"the dealer's {_NUMBERS[len(cards)]} cards are needed to settle"
        cells.problems.add(playing.place, "dealer_cards", said)
        return None
    return dealer_with(terms.game, cards)


def _settlement(
    row: Row, claim: Claim, evidence: HandEvidence, terms: Terms, dealer: DealerHand | None, cells: CellReader
) -> Settlement:
    game = terms.game
    if claim.decision == FOLD and not claim.void:
        return settle_fold(game, claim.stakes)
    if claim.void or dealer is None or not claim.decision:
        return settle_void(game)
    if not (options := fits(evidence)):
        cells.problems.add(row.place, "final_cards", "cannot come from this row's cards, discard and draw")
        return settle_void(game)
    verdict = judge(game, claim.stakes, claim.decision, options, dealer, terms.cap)
    if verdict.settlement is None:
        column = verdict.question or "dealer_cards"
        if column == "cards" and UNKNOWN not in evidence.dealt:
            column = "drawn"
        cells.problems.add(row.place, column, "the pay depends on a card that is not given here")
    return verdict.settlement or settle_void(game)
