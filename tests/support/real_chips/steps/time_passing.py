"""Time passing, clocks being set, restarts, and the chores that go by the calendar."""

import json
from datetime import time
from zoneinfo import ZoneInfo

from service.basics.errors import BadInput
from service.ledger.summary_file import path_of
from tests.support.real_chips.clock import HOUR_MS, MINUTE_MS, Setting
from tests.support.real_chips.story import need

_STEPS_MS = (5 * MINUTE_MS, HOUR_MS, 7 * HOUR_MS)
_NEIGHBOURS = (
    ("Europe/London", "Europe/Berlin"),
    ("America/New_York", "America/Chicago"),
    ("Asia/Kolkata", "Asia/Karachi"),
)


def wait(casino, ms):
    clock = casino.clock
    day = clock.today
    before = clock.local(clock.now_ms)
    clock.wait(ms)
    if clock.today.month != day.month:
        casino.note("a month begins")
    after = clock.local(clock.now_ms)
    if after.tzinfo != before.tzinfo:
        casino.note("a day begins in another zone")
    elif after.utcoffset() != before.utcoffset():
        casino.note("the clocks change for daylight saving")


def wait_until_about(casino, ms):
    """Stops a little short or a little past, so that the next step may straddle the moment."""
    wait(casino, max(0, ms + casino.random.choice((-5 * MINUTE_MS, -20_000, -1000, 0, MINUTE_MS))))


def wait_a_while(casino):
    wait(casino, casino.random.randint(10, 240) * MINUTE_MS)


def wait_for_midnight(casino):
    wait_until_about(casino, casino.clock.until_midnight_ms())


def wait_for_the_next_gaming_day(casino):
    wait_until_about(casino, casino.clock.until_next_day_ms())


def _set_the_clock(casino, ms):
    clock = casino.clock
    clock.step(ms)
    if casino.chance(0.3):
        casino.restart()
    else:
        casino.pit.service.parts.floor.check_clock(clock.now_ms, clock.steady_ms)


def set_the_clock_back(casino):
    """Never into an outage, since nobody could then say when its paper was written."""
    clock = casino.clock
    _set_the_clock(casino, -casino.pick(ms for ms in _STEPS_MS if clock.now_ms - ms > clock.last_outage_ms))


def set_the_clock_forward(casino):
    _set_the_clock(casino, casino.pick(_STEPS_MS))


def change_when_days_start(casino):
    was = casino.pit.config.gaming_day_starts
    start = casino.pick(start for start in (time(0), time(1, 30), time(4), time(6), time(12)) if start != was)
    _change_the_calendar(casino, f'"{was:%H:%M}"', f'"{start:%H:%M}"')


def change_the_time_zone(casino):
    was = casino.pit.config.timezone
    (zone,) = [zone for pair in _NEIGHBOURS if was in pair for zone in pair if zone != was]
    _change_the_calendar(casino, was, zone)


def _change_the_calendar(casino, old, new):
    clock = casino.clock
    need(clock.now_ms == clock.latest_ms and any(table.numbered for table in casino.tables))
    casino.story.append(f"      The setting {old} becomes {new}.")
    casino.edit_settings(old, new)
    casino.restart()
    config = casino.pit.config
    clock.change_to(Setting(ZoneInfo(config.timezone), config.gaming_day_starts))


def restart(casino):
    casino.restart()


def summarise(casino):
    """The summaries then fall behind with each later step, as they do between two runs of the chore."""
    casino.cli("summarise", casino.config_option)


def throw_the_summaries_away(casino):
    path = path_of(casino.pit.config.database)
    need(path.exists())
    for file in path.parent.glob(f"{path.name}*"):
        file.unlink()


def file_a_return(casino):
    months = json.loads(casino.cli("return", casino.config_option, "--json"))
    month = casino.pick(each["month"] for each in months if each["status"] in ("not filed", "restated"))
    need(month < f"{casino.clock.today:%Y-%m}")
    try:
        casino.cli("return", month, "--file", casino.config_option)
    except BadInput as problem:
        need("clock jumped" not in str(problem))
        raise
    casino.filed[month] = casino.win_in(month)


STEPS = {
    wait_a_while: 1.5,
    wait_for_midnight: 1,
    wait_for_the_next_gaming_day: 2,
    set_the_clock_back: 0.7,
    set_the_clock_forward: 0.5,
    change_when_days_start: 1,
    change_the_time_zone: 1,
    restart: 1,
    summarise: 3,
    throw_the_summaries_away: 1.2,
    file_a_return: 2,
}
