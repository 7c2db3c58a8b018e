"""Reads a hand sheet from an outage into the fields of `enter_paper_rounds`. The table then settles them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.evidence.paper_games import DatedRound, read_as_played
from service.evidence.paper_nights import check_nights
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.cells import CellReader, SheetOptions
from service.evidence.sheets.columns import headings_of
from service.evidence.sheets.headers import SheetRow, plain_word
from service.evidence.sheets.layout import round_key
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.reader import Sheet, SheetRound
from service.evidence.sheets.values import is_blank, is_void
from service.games.cards import UNKNOWN, Card
from service.games.game import Json, Refusal
from service.games.house.definition import Definition
from service.games.house.rules import definition_of
from service.odds.analysis import Analysis
from service.tables.commands import MOST_PAPER_ROUNDS
from service.tables.history import TableHistory
from service.tables.rule_changes import GameRules


class ImportTarget(NamedTuple):
    """The table that a sheet is for, as the running service has it. The configuration file may have changed since."""

    table: str
    offer: GameRules
    tables: Sequence[str]
    currency: str
    now_ms: int


def read_paper_sheet(path: Path, options: SheetOptions, target: ImportTarget, history: TableHistory) -> Json:
    """Gives the target's rounds, and says which rows were left out. Raises BadInput."""
    tables = {table.casefold(): table for table in target.tables} | {"": target.table}

    def game_at(played: PlayedRound) -> Definition | Refusal | None:
        if played.time_ms is None or tables.get(played.table.casefold()) != target.table:
            return None
        try:
            return definition_of(history.for_paper(played.time_ms, target.now_ms).offer.rules)
        except Refusal as refusal:
            return refusal

    offers = [target.offer, *history.offers]
    games = list(dict.fromkeys(definition_of(offer.rules) for offer in offers if offer.analysis))
    sheet, dated_rounds = read_as_played(path, options, games, game_at)
    _require_own_money(sheet, target.currency)
    problems = sheet.remarks.problems
    wager_words = _wager_words(games)
    rounds = []
    taken: list[SheetRound] = []
    left_out = Counter[str]()  # rows, by the reason
    first_row_of_deal: dict[object, SheetRow] = {}
    for dated in dated_rounds:
        played, rows, *_ = dated.read
        table = tables.get(played.table.casefold())
        same_deal = first_row_of_deal.setdefault((table, played.time_ms, played.dealer_cards), rows[0])
        if not table:
            problems.add(rows[0].address, "table", f"there is no table {played.table!r}")
        elif table != target.table:
            left_out[f"of table {table}"] += len(rows)
        elif played.time_ms is None or not rows[0]["time"]:
            problems.add(rows[0].address, "time", "a round needs its date and time, as in 2026-03-01 17:05")
        elif same_deal is not rows[0] and _known(played.dealer_cards):
            message = f"has the time and the dealer's cards of row {same_deal.number}, but not its round"
            problems.add(rows[0].address, "round", message)
        else:
            hands = [(hand, row) for hand, row in zip(played.hands, rows, strict=True) if not is_void(row)]
            left_out["marked withdrawn" if played.withdrawn else "marked void"] += len(rows) - len(hands)
            cells = CellReader(dated.conventions, problems)
            unmoved = _still_to_move(dated.read, sheet, cells)
            if hands:
                _check_game(dated, target, wager_words, problems)
                rounds.append(_round(played, hands, cells) | {"still_to_move": unmoved})
                taken.append(dated.read)
            elif unmoved and not history.has_round(played.number, played.time_ms):
                message = "this void round has chips that never went back. Move them first, and then empty that cell"
                problems.add(rows[0].address, "still_to_move", message)
    check_nights(taken, options, target.now_ms, problems)
    problems.raise_any()
    if not 0 < len(rounds) <= MOST_PAPER_ROUNDS:
        raise BadInput(
            f"{path} has {len(rounds):,} rounds of table {target.table}. It must have 1 to {MOST_PAPER_ROUNDS:,}."
        )
    left_out["with no hand"] = sheet.remarks.rows_passed_over
    reasons = [f"{counted(count, 'row')} {reason}" for reason, count in left_out.items() if count]
    reasons += [f"a column whose heading is not quite “{name}”" for name in sorted(sheet.misspelt_columns)]
    return {"rounds": rounds, "left_out": reasons}


def _wager_words(games: list[Definition]) -> set[str]:
    """Gives the plain words that may head a wager of any of these games."""
    words = set()
    for game in games:
        words |= {word for word, name in headings_of(game).items() if name in game.wager_names}
    return words


def _check_game(dated: DatedRound, target: ImportTarget, wager_words: set[str], problems: Remarks) -> None:
    """Checks that the sheet's word on the game is the table's, and that no stake on another game's wager vanishes."""
    played, rows, *_ = dated.read
    game = dated.game
    if isinstance(game, Refusal):
        problems.add(rows[0].address, "time", game.message)
    elif game and game != played.game:
        had = f"at that time {target.table} played {game.title}: {Analysis(game).pays_in_words(target.currency)}"
        problems.add(rows[0].address, "", f"states another game or other pays, but {had}")
    else:
        for row in rows:
            for heading, key in row.header.own.items():
                has_stake = not is_blank(row[key]) and row[key].strip("0.,")
                if has_stake and plain_word(heading) in wager_words:
                    problems.add(row.address, heading, f"must be empty: {played.game.title} has no such wager")


def _require_own_money(sheet: Sheet, currency: str) -> None:
    other_currencies = sheet.currencies - {"", currency}
    if other_currencies:
        raise BadInput(f"The sheet has amounts in {min(other_currencies)}, and this venue plays in {currency}.")
    other_modes = sheet.modes - {"live"}
    if other_modes:
        raise BadInput(f"The sheet has {min(other_modes)} rounds, which never mix with live ones.")


def _known(cards: tuple[Card, ...]) -> list[Card] | None:
    return list(cards) if cards and UNKNOWN not in cards else None


def _hand(played: PlayedRound, hand: PlayedHand) -> Json:
    cards = {"cards": _known(hand.cards), "discard": hand.discard, "drawn": hand.drawn, "final": _known(hand.final)}
    written = {name: value for name, value in cards.items() if value}
    return {"seat": hand.seat, **played.game.by_name(hand.stakes), "decision": hand.decision, **written}


def _round(played: PlayedRound, hands: list[tuple[PlayedHand, SheetRow]], cells: CellReader) -> Json:
    def stated(column: str) -> Json:
        amounts = {str(hand.seat): cells.amount(row, column) for hand, row in hands}
        return {seat: amount for seat, amount in amounts.items() if amount is not None}

    _, first_row = hands[0]
    return {
        "where": first_row.address.in_words().capitalize(),
        "exported": bool(first_row["as_of"]),
        "number": played.number if first_row["as_of"] and first_row["round"] else None,
        "played_at_ms": played.time_ms,
        "dealer": played.dealer or None,
        "players": {str(hand.seat): hand.player for hand, _ in hands if hand.player},
        "dealer_cards": _known(played.dealer_cards),
        "seats": [_hand(played, hand) for hand, _ in hands],
        "nets": stated("net"),
        "paid": stated("paid_net"),
    }


def _still_to_move(read: SheetRound, sheet: Sheet, cells: CellReader) -> Json:
    """Gives a round's chips that have not moved, by seat. A seat may have some though its hand is void or gone."""
    rows = {str(hand.seat): row for hand, row in zip(read.played.hands, read.rows, strict=True)}
    rows |= {row["seat"]: row for row in sheet.taken_out[round_key(read.rows[0])]}
    amounts = {seat: cells.amount(row, "still_to_move") for seat, row in rows.items()}
    return {seat: amount for seat, amount in amounts.items() if amount}
