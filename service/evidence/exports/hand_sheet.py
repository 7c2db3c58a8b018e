"""The hand sheet of recorded house games. It holds all that `settle` and `report` need, pays and definitions too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from service.basics.clock import utc_text
from service.evidence.csv_text import guard_text
from service.evidence.history import History
from service.evidence.sheets.columns import amount_columns, columns_of
from service.evidence.sheets.games import Naming, naming_of, pay_cells
from service.evidence.sheets.printing import arranged, result_cells, result_columns, stake_cells
from service.evidence.snapshot import Venue
from service.games.house.definition import Definition
from service.games.house.released import IMPLIED
from service.games.house.rules import definition_of
from service.games.house.settlement import Outcome, Settlement
from service.games.house.shapes import house_record
from service.games.money import Money, to_major
from service.ledger.closed import ClosedRound

Rounds = Iterable[tuple[Venue, ClosedRound]]

_OF_THE_ROUND = (
    "table round time dealer dealer_cards source venue venue_id epoch gaming_day mode currency deal reason correction "
    "as_of cap game game_version"
)
_OF_THE_SEAT = "definition seat player cards decision discard drawn final_cards discard_asked"


class HandSheet:
    """The columns are those of the games selected, so a venue gets new ones only by playing a new game."""

    def __init__(self, history: History) -> None:
        rules, self._as_of = history.house_rules(), str(history.sources[0].events.as_of)
        games = list(dict.fromkeys(map(definition_of, rules))) or [IMPLIED]
        unused = {"date"}
        unused |= set() if any("cap" in each for each in rules) else {"cap", "withheld"}
        unused |= set() if any("definition" in each for each in rules) else set(Naming._fields)
        self.columns = [name for name in columns_of(games) if name not in unused]
        self.amounts = amount_columns(games)
        self._arranged = {game: arranged(_names(game), self.columns) for game in games}

    def csv_rows(self, rounds: Rounds) -> Iterator[Sequence[str]]:
        yield self.columns
        yield from self.rows(rounds, guard_text)

    def rows(self, rounds: Rounds, typed: Callable[[str], str]) -> Iterator[Sequence[str]]:
        """One for each seat. All that a person typed passes through `typed`."""
        defined: set[str] = set()
        for venue, closed in rounds:
            if closed.record["seats"] and closed.played_game.banked:
                naming = naming_of(closed.rules)
                if naming.game_version in defined:
                    naming = naming._replace(definition="")
                defined.add(naming.game_version)
                yield from self._round(venue, closed, naming, typed)

    def _round(
        self, venue: Venue, closed: ClosedRound, naming: Naming, typed: Callable[[str], str]
    ) -> Iterator[Sequence[str]]:
        record = house_record(closed.record)
        game, definition = definition_of(closed.rules), typed(naming.definition)
        in_order, wagers = self._arranged[game], len(game.wager_names)
        amounts = itemgetter("outcome", "paid_net", *game.wager_names + game.net_names)
        of_the_round = (
            closed.table,
            str(closed.number),
            utc_text(closed.played_ms),
            typed(closed.dealer),
            " ".join(record["dealer_cards"]),
            record["source"],
            typed(venue.name),
            venue.id,
            str(closed.epoch),
            venue.calendar.gaming_day(closed.played_ms).isoformat(),
            closed.mode,
            venue.currency,
            record["deal"],
            typed(closed.record["reason"] or ""),
            typed(" | ".join(correction["reason"] for correction in closed.record["corrections"])),
            self._as_of,
            to_major(closed.rules["cap"]) if "cap" in closed.rules else "",
            naming.game,
            naming.game_version,
            *pay_cells(game).values(),
        )
        for seat in record["seats"]:
            number = str(seat["seat"])
            of_the_seat = (
                definition,
                number,
                typed(closed.players.get(number, "")),
                " ".join(seat["cards"]),
                seat["decision"] or "",
                seat["discard"] or "",
                seat["drawn"] or "",
                " ".join(seat["final"] or ()),
                seat["discard_asked"],
            )
            yield in_order(of_the_round + of_the_seat + _amount_cells(wagers, seat.get("withheld", 0), *amounts(seat)))
            definition = ""


@lru_cache(maxsize=4096)
def _amount_cells(wagers: int, withheld: Money, outcome: Outcome, paid_net: Money, *amounts: Money) -> tuple[str, ...]:
    """From a seat's stakes and then its nets. An empty cell follows, for `arranged`."""
    result = result_cells(Settlement(outcome, amounts[wagers:], withheld))
    return *stake_cells(amounts[:wagers]), *result, to_major(paid_net), ""


def _names(game: Definition) -> list[str]:
    amounts = *game.wager_names, *result_columns(game), "paid_net"
    return [*_OF_THE_ROUND.split(), *pay_cells(game), *_OF_THE_SEAT.split(), *amounts]
