"""A hand sheet from an outage, as the fields of `enter_paper_rounds`. It is the table that settles them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.evidence.paper_games import Dated, read_as_played
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.cells import CellReader, SheetOptions
from service.evidence.sheets.columns import headings_of, plain_word
from service.evidence.sheets.layout import Row
from service.evidence.sheets.problems import OWN
from service.evidence.sheets.reader import Sheet
from service.evidence.sheets.values import is_blank
from service.games.cards import UNKNOWN, Card
from service.games.game import Json, Refusal
from service.games.house.definition import Definition
from service.games.house.rules import definition_of
from service.tables.adjustments.commands import MOST_PAPER_ROUNDS
from service.tables.history import TableHistory
from service.tables.rule_changes import GameRules, pays_in_words


class BroughtTo(NamedTuple):
    """The table, as the running service has it. The configuration file may have been edited since."""

    table: str
    offer: GameRules
    tables: Sequence[str]
    currency: str
    now_ms: int


def read_paper_sheet(path: Path, options: SheetOptions, to: BroughtTo, earlier: TableHistory) -> Json:
    tables = {table.casefold(): table for table in to.tables} | {"": to.table}

    def game_at(played: PlayedRound) -> Definition | Refusal | None:
        if played.time_ms is None or tables.get(played.table.casefold()) != to.table:
            return None
        try:
            return definition_of(earlier.for_paper(played.time_ms, to.now_ms).offer.rules)
        except Refusal as refusal:
            return refusal

    offers = [to.offer, *earlier.offers]
    games = list(dict.fromkeys(definition_of(offer.rules) for offer in offers if offer.is_banked))
    sheet, dated = read_as_played(path, options, games, game_at)
    _require_own_money(sheet, to.currency)
    wagers = {word for game in games for word, name in headings_of(game).items() if name in game.wager_names}
    rounds, left_out = [], Counter[str]()
    deals: dict[object, Row] = {}
    for each in dated:
        played, rows, _ = each.read
        hands = [(hand, row) for hand, row in zip(played.hands, rows, strict=True) if hand.settlement.outcome != "void"]
        named = tables.get(played.table.casefold())
        first = deals.setdefault((named, played.time_ms, played.dealer_cards), rows[0])
        if not named:
            sheet.problems.add(rows[0].place, "table", f"there is no table {played.table!r}")
        elif named != to.table:
            left_out[f" of table {named}"] += len(rows)
        elif played.time_ms is None or not rows[0].text("time"):
            sheet.problems.add(rows[0].place, "time", "a round needs its date and time, as in 2026-03-01 17:05")
        elif first is not rows[0] and _known(played.dealer_cards):
            same = f"has the time and the dealer's cards of row {first.number}, but not its round"
            sheet.problems.add(rows[0].place, "round", same)
        else:
            left_out[" marked void"] += len(rows) - len(hands)
            if hands:
                _check_game(each, to, wagers, sheet)
                rounds.append(_round(played, hands, CellReader(each.conventions, sheet.findings)))
    sheet.problems.raise_any()
    if not 0 < len(rounds) <= MOST_PAPER_ROUNDS:
        raise BadInput(
            f"{path} has {len(rounds):,} rounds of table {to.table}. It must have 1 to {MOST_PAPER_ROUNDS:,}."
        )
    return {"rounds": rounds, "left_out": [counted(count, "row") + why for why, count in (+left_out).items()]}


def _check_game(dated: Dated, to: BroughtTo, wagers: set[str], sheet: Sheet) -> None:
    """The sheet's own word on the game must be the table's, and a stake on another game's wager must not vanish."""
    (played, rows, _), game = dated.read, dated.game
    if isinstance(game, Refusal):
        sheet.problems.add(rows[0].place, "time", game.message)
    elif game and game != played.game:
        had = f"at that time {to.table} played {game.title}: {pays_in_words(game, None, to.currency)}"
        sheet.problems.add(rows[0].place, "", f"states another game or other pays, but {had}")
    else:
        for row in rows:
            for heading in row.heading.header.own:
                text = row.text(OWN + heading)
                if plain_word(heading) in wagers and not is_blank(text) and text.strip("0.,"):
                    sheet.problems.add(row.place, heading, f"must be empty: {played.game.title} has no such wager")


def _require_own_money(sheet: Sheet, currency: str) -> None:
    if others := sorted(sheet.currencies - {"", currency}):
        raise BadInput(f"The sheet has amounts in {others[0]}, and this venue plays in {currency}.")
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
        "exported": bool(hands[0][1].text("as_of")),
        "played_at_ms": played.time_ms,
        "dealer": played.dealer or None,
        "players": {str(hand.seat): hand.player for hand, _ in hands if hand.player},
        "dealer_cards": _known(played.dealer_cards),
        "seats": [_hand(played, hand) for hand, _ in hands],
        "nets": stated("net"),
        "paid": stated("paid_net"),
    }
