"""Reads a round's rows, and settles them as at the table: only if every hand that fits the cards pays the same."""

from collections.abc import Mapping, Sequence

from service.evidence.csv_text import read_text
from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.carried import CarriedFacts
from service.evidence.sheets.cells import CellReader
from service.evidence.sheets.checks import check_cards_of_hand, check_cards_of_round, check_seats
from service.evidence.sheets.columns import pay_columns
from service.evidence.sheets.games import SheetGames, given_pays
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.times import has_own_date
from service.evidence.sheets.values import (
    DEALS,
    MODES,
    VOID,
    decision_words,
    is_blank,
    is_void,
    read_card,
    read_cards,
    read_count,
    read_keyword,
    read_setting,
    read_wager,
    read_word,
    says_withdrawn,
)
from service.games.cards import UNKNOWN, Card
from service.games.house.definition import FOLD, SEATS, Definition, Stakes, definition_from
from service.games.house.fitting import DealerHand, HandEvidence, dealer_with, fits, judge
from service.games.house.paytables import with_paytables
from service.games.house.settlement import Settlement, settle_fold, settle_void
from service.games.money import Money, to_major


class RoundReader:
    """Turns the rows of one round after another into played rounds. `paytables` are the user's own."""

    def __init__(
        self, cells: CellReader, games: SheetGames, paytables: Mapping[str, object], time_problems: Remarks
    ) -> None:
        self._cells = cells
        self._problems = cells.problems
        self._time_problems = time_problems
        self._games = games
        self._paytables = paytables
        self._wager_columns = list(dict.fromkeys(name for game in games.all for name in game.wager_names))
        self._games_with_pays: dict[tuple[Definition, tuple[str, ...]], Definition] = {}
        self._sound_stakes: dict[tuple[object, ...], Stakes] = {}

    def read(self, rows: Sequence[SheetRow], default_number: int, carried: CarriedFacts) -> PlayedRound | None:
        """Gives the round, with a hand for each row in order, or None if it has problems."""
        cells = self._cells
        problems_before = self._problems.count
        first = rows[0]
        game = self._game(first)
        if not game:
            return None
        cap = cells.optional(first, "cap", read_wager, cells.conventions.decimal_mark, "cap") or None
        void = all(map(is_void, rows))
        dealer_cards = self._dealer_cards(rows, game.dealer.cards, void)
        can_compare = len(dealer_cards) == game.dealer.cards and set(dealer_cards) != {UNKNOWN}
        dealer_hand = dealer_with(game, dealer_cards) if can_compare else None

        hands: list[tuple[SheetRow, PlayedHand]] = []
        for row in rows:
            hand = self._hand(row, len(hands) + 1, game, dealer_hand, cap, void)
            if hand:
                hands.append((row, hand))
        check_seats(hands, self._problems)
        if not void:
            check_cards_of_round(hands, dealer_cards, self._problems)

        played = PlayedRound(
            venue=read_text(first["venue"]),
            epoch=cells.optional(first, "epoch", read_count) or 1,
            table=read_text(first["table"]),
            number=cells.optional(first, "round", read_count) or default_number,
            time_ms=self._time_ms(first, carried.days_later),
            dealer=read_text(next((row["dealer"] for row in rows if row["dealer"]), carried.dealer)),
            game=game,
            dealer_cards=dealer_cards,
            hands=tuple(hand for _, hand in hands),
            void=void,
            mode=cells.optional(first, "mode", read_word, MODES) or "live",
            deal=cells.optional(first, "deal", read_word, DEALS) or "packets",
            source=read_keyword(first["source"]),
            correction=read_text(first["correction"]),
            cap=cap,
            withdrawn=void and says_withdrawn(first),
        )
        return played if self._problems.count == problems_before else None

    def _game(self, row: SheetRow) -> Definition | None:
        """Gives the row's game with the pays in force: the user's, or else the row's, or else its file's."""
        game = self._cells.read(row, "game", self._games.named, row["game_version"])
        if not game:
            return None
        key = (game, tuple(row[column] for column in pay_columns(game)))
        if key not in self._games_with_pays:
            problems_before = self._problems.count
            given = given_pays(game, self._paytables)
            settings = {}
            for column, name in pay_columns(game).items():
                setting = given.get(column) or self._cells.optional(row, column, read_setting, game, name)
                if setting:
                    settings[name] = setting
            if self._problems.count > problems_before:
                return None
            # `definition_from` gives one object for equal games, even in a worker, so caches find it quickly.
            self._games_with_pays[key] = definition_from(with_paytables(game, settings).to_json())
        return self._games_with_pays[key]

    def _time_ms(self, row: SheetRow, days_later: int) -> int | None:
        date = row["date"].removesuffix("T00:00:00")
        try:
            time = self._cells.parse_clock(row["time"])
        except ValueError as problem:
            self._time_problems.add(row.address, "time", str(problem))
            return None
        text = time if has_own_date(time) else f"{date} {time}".strip()
        try:
            return self._cells.parse_time_ms(text, days_later, is_exported=bool(row["as_of"])) if text else None
        except ValueError as problem:
            self._time_problems.add(row.address, "date" if date else "time", str(problem))
            return None

    def _dealer_cards(self, rows: Sequence[SheetRow], count: int, void: bool) -> tuple[Card, ...]:
        """Reads the dealer's cards, which may be written once for the round. Gives none if they cannot be read."""
        first = next((row for row in rows if not is_blank(row["dealer_cards"])), None)
        if not first:
            return (UNKNOWN,) * count
        cards = self._cells.read(first, "dealer_cards", read_cards, None if void else count)
        first_text = first["dealer_cards"]
        for row in rows:
            text = row["dealer_cards"]
            if text != first_text and not is_blank(text):
                again = self._cells.read(row, "dealer_cards", read_cards, count)
                if cards and again and sorted(again) != sorted(cards):
                    message = f"differ from row {first.number}, in the same round"
                    self._problems.add(row.address, "dealer_cards", message)
        return cards or ()

    def _hand(
        self,
        row: SheetRow,
        default_seat: int,
        game: Definition,
        dealer: DealerHand | None,
        cap: Money | None,
        is_void_round: bool,
    ) -> PlayedHand | None:
        """Gives a row's hand, or None if it cannot be read. Every cell is tried, so that all its problems are told."""
        cells = self._cells
        problems_before = self._problems.count
        void = is_void(row)
        seat = cells.optional(row, "seat", read_count, SEATS) or default_seat
        stakes = self._stakes(row, game, void)
        decision = None
        if not (void and is_blank(row["decision"])):
            decision = cells.read(row, "decision", read_word, decision_words(game))
        dealt = cells.read(row, "cards", read_cards, None if void else 3) or ()
        discard = cells.optional(row, "discard", read_card)
        drawn = cells.optional(row, "drawn", read_card)
        final = cells.optional(row, "final_cards", read_cards, 3) or ()
        if not void:
            check_cards_of_hand(row, game, decision, dealt, discard, self._problems)
        if self._problems.count > problems_before:
            return None

        if decision == FOLD and not void:
            settlement = settle_fold(game, stakes)
        elif decision and dealer and not void:
            draw = (drawn or UNKNOWN) if decision in game.swapping else None
            evidence = HandEvidence(dealt, draw, shown=() if UNKNOWN in final else final, discard=discard)
            settlement = self._showdown(row, game, stakes, decision, evidence, dealer, cap)
        else:
            settlement = settle_void(game)
        return PlayedHand(
            seat=seat,
            player=read_text(row["player"]),
            stakes=stakes,
            cards=dealt,
            decision=None if decision == VOID else decision,
            discard=discard,
            drawn=drawn,
            settlement=settlement,
            discard_asked=read_keyword(row["discard_asked"]),
            final=final,
            ruled=void and not is_void_round,  # a dead hand
        )

    def _stakes(self, row: SheetRow, game: Definition, void: bool) -> Stakes:
        """Reads a row's wagers. A sheet has the same ones again and again, so those that were sound are remembered."""
        key = (game, void, *[row[name] for name in self._wager_columns])
        stakes = self._sound_stakes.get(key)
        if not stakes:
            problems_before = self._problems.count
            stakes = self._read_stakes(row, game, void)
            if self._problems.count == problems_before:
                self._sound_stakes[key] = stakes
        return stakes

    def _read_stakes(self, row: SheetRow, game: Definition, void: bool) -> Stakes:
        mark = self._cells.conventions.decimal_mark
        written = {name: self._cells.read(row, name, read_wager, mark) for name in self._wager_columns}
        stakes = game.stakes(written)
        for wager, stake in zip(game.placed, stakes, strict=True):
            amount = written.pop(wager.name)
            if amount == 0 and wager.placed == "required" and not void:
                article = "an" if wager.called[0] in "AEIOU" else "a"
                self._problems.add(row.address, wager.name, f"a hand needs {article} {wager.called}")
            elif amount and amount != stake:
                self._problems.add(row.address, wager.name, f"must equal the Ante, {to_major(stakes[0])}")
        for name, amount in written.items():  # those of the sheet's other games
            if amount:
                self._problems.add(row.address, name, f"must be empty: {game.title} has no such wager")
        return stakes

    def _showdown(
        self,
        row: SheetRow,
        game: Definition,
        stakes: Stakes,
        decision: str,
        evidence: HandEvidence,
        dealer: DealerHand,
        cap: Money | None,
    ) -> Settlement:
        """Settles a hand against the dealer's. If it cannot, that is a problem, and a void stands in."""
        options = fits(evidence)
        if not options:
            self._problems.add(row.address, "final_cards", "cannot come from this row's cards, discard and draw")
            return settle_void(game)
        verdict = judge(game, stakes, decision, options, dealer, cap)
        if verdict.settlement:
            return verdict.settlement
        column = verdict.question or "dealer_cards"
        if column == "cards" and UNKNOWN not in evidence.dealt:
            column = "drawn"
        self._problems.add(row.address, column, "the pay depends on a card that is not given here")
        return settle_void(game)
