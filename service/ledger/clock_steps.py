"""When the server's clock was seen to jump. Between two jumps, entries are in the order of their times."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from functools import cache, partial
from itertools import pairwise

from service.basics.clock import DAY_MS, MINUTE_MS, Calendar
from service.basics.formatting import moment
from service.games.alerts import AlertKind, AlertRaised
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import AlertAcknowledged
from service.ledger.events.venue import ClockStepped
from service.ledger.ledger import Ledger

LARGE_STEP_MS = MINUTE_MS
_LONGEST_USUAL_STOP_MS = 30 * DAY_MS
_DOUBTED_FOR_MS = 7 * DAY_MS


def jumped_from(ledger: Ledger, now_ms: int) -> int | None:
    """Gives the time of the last entry, if the clock seems to have jumped while the service was stopped."""
    last_ms = _time_of(ledger, ledger.last_id())
    return None if -LARGE_STEP_MS < now_ms - last_ms < _LONGEST_USUAL_STOP_MS else last_ms


def latest_time(ledger: Ledger, now_ms: int, play: Collection[str]) -> int:
    """Gives the time now, or a later one that the ledger had reached before the clock went back.

    A time that is far ahead is passed over once somebody has answered the alert about the jump back from it.
    But it may be the time now that is wrong. So if any entry of the types in `play` was made then, the jump back
    must also have undone a jump forward.
    """
    far_ms = now_ms + _LONGEST_USUAL_STOP_MS
    times = [now_ms, _time_of(ledger, ledger.last_id())]
    run_began = 0
    ahead_ms = 0  # by how much the clock had jumped to get beyond `far_ms`
    for entry in ledger.entries(ClockStepped.type):
        step = entry.read(ClockStepped)
        is_undone = step.from_ms - ahead_ms < now_ms + LARGE_STEP_MS
        has_play = any(ledger.entries(*play, after=run_began, as_of=entry.id))
        was_wrong = step.from_ms > far_ms and (is_undone or not has_play) and _is_acknowledged(ledger, entry)
        if not was_wrong:
            times.append(step.from_ms)
        run_began = entry.id
        ahead_ms = ahead_ms + step.to_ms - step.from_ms if step.to_ms > far_ms else 0
    return max(times)


def step_in_words(from_ms: int, to_ms: int, calendar: Calendar) -> str:
    way = "back" if to_ms < from_ms else "forward"
    return (
        f"The server's clock went {way} from {moment(from_ms, calendar)} to {moment(to_ms, calendar)}. "
        "Check that it is right: rounds are dated, and matched to CCTV, by it."
    )


def record_step(ledger: Ledger, from_ms: int, to_ms: int, calendar: Calendar) -> None:
    """Records a jump of the clock, with an alert about it."""
    alert = AlertRaised(AlertKind.CLOCK_STEP, step_in_words(from_ms, to_ms, calendar))
    ledger.append(VENUE, [ClockStepped(from_ms, to_ms), alert])


def clock_is_in_doubt(ledger: Ledger, now_ms: int) -> bool:
    """Whether the clock jumped within a week of now. If so, nothing should be deleted for its age."""
    return any(abs(now_ms - step.time_ms) < _DOUBTED_FOR_MS for step in ledger.latest(ClockStepped.type))


def was_jumped_past(ledger: Ledger, time_ms: int) -> bool:
    """Whether the clock last passed this time in a jump, and nobody has answered the alert about that."""
    for entry in reversed(list(ledger.entries(ClockStepped.type))):
        step = entry.read(ClockStepped)
        if step.to_ms < time_ms <= step.from_ms:
            return False
        if step.from_ms < time_ms <= step.to_ms:
            return not _is_acknowledged(ledger, entry)
    return False


def _is_acknowledged(ledger: Ledger, step: Entry) -> bool:
    answers = (entry.read(AlertAcknowledged) for entry in ledger.entries(AlertAcknowledged.type, after=step.id))
    return any(answer.kind is AlertKind.CLOCK_STEP and answer.through > step.id for answer in answers)


class Timeline:
    """Finds the entry that was the newest at a time, in a ledger whose clock may have been wrong for a spell."""

    def __init__(self, ledger: Ledger) -> None:
        self._time_of = cache(partial(_time_of, ledger))
        self._runs = _runs(ledger)
        # A run goes on after its last entry, until the clock jumps. These are by the id that follows it.
        self._ends_ms = {step.id: step.read(ClockStepped).from_ms for step in ledger.entries(ClockStepped.type)}

    def last_id_by(self, time_ms: int) -> int:
        """Gives the id of the newest entry at a time, or 0 if the time is before them all.

        It looks in the latest run that holds the time, or else in the run that ended nearest before it.
        """
        # Not by a run's first entry: a simulated history is dated before its ledger was made.
        begun = [run for run in self._runs if bisect_right(run, time_ms, key=self._time_of)]
        if not begun:
            return 0
        run = max(begun, key=lambda run: (min(self._ends_ms.get(run.stop, time_ms), time_ms), run[0]))
        return run[bisect_right(run, time_ms, key=self._time_of) - 1]


def _runs(ledger: Ledger) -> list[range]:
    """Gives the runs of the ledger: the ids between each jump of the clock and the next."""
    last = ledger.last_id()
    firsts = [1, *(step.id for step in ledger.entries(ClockStepped.type, as_of=last)), last + 1]
    return [range(first, end) for first, end in pairwise(firsts) if first < end]


def last_id_before(ledger: Ledger, starts_ms: int, ends_ms: int) -> int:
    """Gives the id after which to read, so as to meet every entry that is dated in this period."""
    runs = _runs(ledger)
    for run in runs:
        found = run.start + bisect_left(run, starts_ms, key=partial(_time_of, ledger))
        if found in run and _time_of(ledger, found) < ends_ms:
            return found - 1
    return runs[-1][-1]


def _time_of(ledger: Ledger, entry_id: int) -> int:
    entry = ledger.entry(entry_id)
    return entry.time_ms if entry else 0
