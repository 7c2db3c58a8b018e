"""Which rounds were dealt in some of a report's hours, so that the journal can be opened at just those."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from service.evidence.journal.round_runs import RoundRun
from service.reports.figures.by_game import TableHour
from service.reports.figures.reading import Days

_HourKey = tuple[str, int]
"""A table, and the time of an hour's first round."""


class HourRuns:
    """The rounds of one venue's hours. A run takes in any void rounds within it, since they add to no sum."""

    def __init__(self, days: Days, hours: Sequence[TableHour]) -> None:
        hour_at = {(each.place.table, time_ms): _key_of(each) for each in hours for time_ms in each.hour.times_ms}
        rounds = []
        for place, day in days.items():
            for result in day.results:
                if hour := hour_at.get((place.table, result.played_ms)):
                    rounds.append((place.table, result.number, hour))
        # An hour may have several runs, since a round from paper is numbered when it is entered.
        self._runs: list[tuple[_HourKey, RoundRun]] = []
        for hour, of_hour in groupby(sorted(rounds), itemgetter(2)):
            numbers = [number for _, number, _ in of_hour]
            self._runs.append((hour, RoundRun(hour[0], numbers[0], numbers[-1])))

    def of(self, hours: Iterable[TableHour]) -> tuple[RoundRun, ...]:
        """Gives the fewest runs that have these hours' rounds and no other hour's."""
        wanted = set(map(_key_of, hours))
        runs: list[RoundRun] = []
        follows_wanted = False
        for hour, run in self._runs:
            is_wanted = hour in wanted
            if is_wanted and follows_wanted and runs[-1].table == run.table:
                runs[-1] = runs[-1]._replace(last=run.last)
            elif is_wanted:
                runs.append(run)
            follows_wanted = is_wanted
        return tuple(runs)


def _key_of(hour: TableHour) -> _HourKey:
    return hour.place.table, hour.first_ms
