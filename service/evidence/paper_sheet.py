"""A hand sheet from an outage, as the fields of `enter_paper_rounds`. It is the table that settles them."""

from collections import Counter
from pathlib import Path

from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.config.settings import Config, TableConfig
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.cells import CellReader, SheetOptions
from service.evidence.sheets.layout import Row
from service.evidence.sheets.reader import Sheet, open_sheet
from service.evidence.sheets.times import DateOrder
from service.games.cards import UNKNOWN, Card
from service.games.game import Json
from service.games.house.rules import definition_of
from service.ledger.ledger import Ledger
from service.tables.adjustments.commands import MOST_PAPER_ROUNDS
from service.tables.rule_changes import RULE_EVENTS, Offer, RuleHistory


def read_paper_sheet(path: Path, config: Config, table_id: str, dates: DateOrder | None) -> Json:
    tables = {table.id.casefold(): table for table in config.tables}
    table = tables.get(table_id.casefold())
    if table is None or not (offer := _in_force(config, table)).is_banked:
        raise BadInput(f"{table_id} is not a table with a game against the house.")
    game = definition_of(offer.rules)
    rounds, left_out = [], Counter[str]()
    deals: dict[object, Row] = {}
    with open_sheet(path, SheetOptions(game, dates=dates, zone=config.calendar.zone)) as sheet:
        _require_own_money(sheet, config)
        cells = CellReader(sheet.reading.conventions, sheet.findings)
        for played, rows, _ in sheet.rounds():
            named = tables.get(played.table.casefold()) if played.table else table
            hands = [
                (hand, row) for hand, row in zip(played.hands, rows, strict=True) if hand.settlement.outcome != "void"
            ]
            if named is None:
                sheet.problems.add(rows[0].place, "table", f"there is no table {played.table!r}")
            elif named is not table:
                left_out[f" of table {named.id}"] += len(rows)
            elif played.time_ms is None or not rows[0].cells.time:
                sheet.problems.add(rows[0].place, "time", "a round needs its date and time, as in 2026-03-01 17:05")
            elif (first := deals.setdefault((played.time_ms, played.dealer_cards), rows[0])) is not rows[0] and _known(
                played.dealer_cards
            ):
                same = f"has the time and the dealer's cards of row {first.number}, but not its round"
                sheet.problems.add(rows[0].place, "round", same)
            else:
                left_out[" marked void"] += len(rows) - len(hands)
                rounds += [_round(played, hands, cells)] if hands else []
    if not 0 < len(rounds) <= MOST_PAPER_ROUNDS:
        raise BadInput(
            f"{path} has {len(rounds):,} rounds of table {table.id}. It must have 1 to {MOST_PAPER_ROUNDS:,}."
        )
    return {"rounds": rounds, "left_out": [counted(count, "row") + why for why, count in (+left_out).items()]}


def _in_force(config: Config, table: TableConfig) -> Offer:
    """An approved change of game or pays is in the ledger, and not in the configuration."""
    with Ledger(config.database) as ledger:
        return RuleHistory(ledger.entries(*RULE_EVENTS)).in_force(table.id, Offer.of(table))


def _require_own_money(sheet: Sheet, config: Config) -> None:
    if others := sorted(sheet.currencies - {"", config.currency}):
        raise BadInput(f"The sheet has amounts in {others[0]}, and this venue plays in {config.currency}.")
    if others := sorted(sheet.modes - {"live"}):
        raise BadInput(f"The sheet has {others[0]} rounds, which never mix with live ones.")


def _known(cards: tuple[Card, ...]) -> list[Card] | None:
    return list(cards) if cards and UNKNOWN not in cards else None


def _hand(played: PlayedRound, hand: PlayedHand) -> Json:
    cards = {"cards": _known(hand.cards), "discard": hand.discard, "drawn": hand.drawn, "final": _known(hand.final)}
    written = {name: value for name, value in cards.items() if value}
    return {"seat": hand.seat, **played.game.by_name(hand.stakes), "decision": hand.decision, **written}


def _round(played: PlayedRound, hands: list[tuple[PlayedHand, Row]], cells: CellReader) -> Json:
    def stated(column: str) -> Json:
        amounts = {str(hand.seat): cells.amount(row, column) for hand, row in hands}
        return {seat: amount for seat, amount in amounts.items() if amount is not None}

    return {
        "where": hands[0][1].place.at().capitalize(),
        "exported": bool(hands[0][1].cells.as_of),
        "played_at_ms": played.time_ms,
        "dealer": played.dealer or None,
        "players": {str(hand.seat): hand.player for hand, _ in hands if hand.player},
        "dealer_cards": _known(played.dealer_cards),
        "seats": [_hand(played, hand) for hand, _ in hands],
        "nets": stated("net"),
        "paid": stated("paid_net"),
    }
