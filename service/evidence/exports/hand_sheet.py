"""The hand sheet of recorded house games. It holds all that `settle` and `report` need, pays and definitions too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter

from service.basics.clock import utc_text
from service.evidence.csv_text import guard_text
from service.evidence.history import History
from service.evidence.sheets.columns import amount_columns, columns_of
from service.evidence.sheets.games import GameCells, game_cells, main_game
from service.evidence.sheets.results import pay_cells, result_cells, stake_cells
from service.evidence.sheets.values import WITHDRAWN
from service.evidence.snapshot import Venue
from service.games.house.rules import definition_of
from service.games.house.shapes import house_record, result_reader
from service.games.money import to_major
from service.games.shapes import is_withdrawn
from service.journal.rounds import money_by_seat
from service.ledger.closed import ClosedRound
from service.odds.analysis import analysis_of

Rounds = Iterable[tuple[Venue, ClosedRound]]


class HandSheet:
    """The rows of an export. Its columns are those of the games selected, so only a new game brings new ones."""

    def __init__(self, history: History) -> None:
        all_rules = history.house_rules()
        games = list(dict.fromkeys(map(definition_of, all_rules))) or [main_game()]
        unused = {"date"}
        if not any("cap" in rules for rules in all_rules):
            unused.update(("cap", "withheld"))
        if not any(game_cells(rules).definition for rules in all_rules):
            unused.update(GameCells._fields)
        self.columns = [name for name in columns_of(games) if name not in unused]
        self.amounts = amount_columns(games)
        self._as_of = history.sources[0].events.as_of

    def csv_rows(self, rounds: Rounds) -> Iterator[Sequence[str]]:
        yield self.columns
        yield from self.rows(rounds, guard_text)

    def rows(self, rounds: Rounds, typed: Callable[[str], str]) -> Iterator[Sequence[str]]:
        """Gives a row for each seat. All that a person typed passes through `typed`."""
        in_column_order = itemgetter(*self.columns)
        empty_row = dict.fromkeys(self.columns, "")
        versions_defined: set[str] = set()
        for venue, closed in rounds:
            if not analysis_of(closed.rules):
                continue
            game, version, definition = game_cells(closed.rules)
            of_round = empty_row | self._round_cells(venue, closed, typed) | {"game": game, "game_version": version}
            for of_seat in _seat_cells(closed, typed):
                if version not in versions_defined:
                    versions_defined.add(version)
                    of_seat["definition"] = typed(definition)
                yield in_column_order(of_round | of_seat)

    def _round_cells(self, venue: Venue, closed: ClosedRound, typed: Callable[[str], str]) -> dict[str, str]:
        record = house_record(closed.record)
        return {
            "table": closed.table,
            "round": str(closed.number),
            "time": utc_text(closed.played_ms),
            "dealer": typed(closed.dealer),
            "dealer_cards": " ".join(record["dealer_cards"]),
            "source": record["source"],
            "venue": typed(venue.name),
            "venue_id": venue.id,
            "epoch": str(closed.epoch),
            "gaming_day": venue.calendar.gaming_day(closed.played_ms).isoformat(),
            "mode": closed.mode,
            "currency": venue.currency,
            "deal": record["deal"],
            "reason": typed(closed.record["reason"] or ""),
            "correction": typed(" | ".join(correction["reason"] for correction in closed.record["corrections"])),
            "as_of": str(self._as_of),
            "cap": to_major(closed.rules["cap"]) if "cap" in closed.rules else "",
            **pay_cells(definition_of(closed.rules)),
        }


def _seat_cells(closed: ClosedRound, typed: Callable[[str], str]) -> Iterator[dict[str, str]]:
    game = definition_of(closed.rules)
    read_result = result_reader(game)
    owed = {seat: money.owed for seat, money in money_by_seat(closed).items()} if closed.corrections else {}
    for seat in house_record(closed.record)["seats"]:
        stakes, settlement = read_result(seat)
        number = str(seat["seat"])
        cells = {
            "seat": number,
            "player": typed(closed.players.get(number, "")),
            "cards": " ".join(seat["cards"]),
            "decision": seat["decision"] or "",
            "discard": seat["discard"] or "",
            "drawn": seat["drawn"] or "",
            "final_cards": " ".join(seat["final"] or ()),
            "discard_asked": seat["discard_asked"],
            "paid_net": to_major(seat["paid_net"]),
            "still_to_move": to_major(owed.pop(seat["seat"], 0)),
            **stake_cells(game, stakes),
            **result_cells(game, settlement),
        }
        if is_withdrawn(closed.record):
            cells["outcome"] = WITHDRAWN
        yield cells
    for taken_out, amount in owed.items():
        if amount:  # a correction took the hand away, but its chips have yet to go back
            whose = {"seat": str(taken_out), "player": typed(closed.players.get(str(taken_out), ""))}
            yield whose | {"net": to_major(0), "paid_net": to_major(0), "still_to_move": to_major(amount)}
