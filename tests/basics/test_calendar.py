"""A calendar's days and clock, however its setting is changed."""

from bisect import bisect_right
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.basics.clock import DAY_MS, HOUR_MS, MINUTE_MS, Calendar, DayChange, DayStart
from service.basics.offsets import clock_offsets
from service.evidence.sheets.times import parse_time_ms

ZONES = ["Europe/London", "Australia/Lord_Howe", "America/Nuuk", "Pacific/Kiritimati", "Pacific/Pago_Pago"]
STARTS = st.builds(
    DayStart,
    st.sampled_from(ZONES).map(ZoneInfo),
    st.sampled_from([time(0), time(1, 30), time(2, 15), time(4), time(6), time(8), time(23, 30)]),
)


def at(*fields):
    return int(datetime(*fields, tzinfo=UTC).timestamp()) * 1000


def london(hour):
    return DayStart(ZoneInfo("Europe/London"), time(hour))


def changed(calendar, start, time_ms):
    return calendar.with_change(DayChange(calendar.next_day_for(start, time_ms), start))


@given(
    first=STARTS,
    now_ms=st.sampled_from([at(2026, 3, 27), at(2026, 10, 23), at(2026, 4, 3)]),
    edits=st.lists(st.tuples(st.integers(0, 30 * 60), STARTS), max_size=6),
)
def test_no_change_moves_the_past_or_leaves_a_gap_or_uses_a_date_twice(first, now_ms, edits):
    calendar = Calendar(first)
    times = range(now_ms - 2 * DAY_MS, now_ms + 12 * DAY_MS, 45 * MINUTE_MS)
    for minutes, start in edits:
        now_ms += minutes * MINUTE_MS
        past = [*(each for each in times if each < now_ms), now_ms]
        before = [(calendar.gaming_day(each), str(calendar.local(each))) for each in past]
        calendar = changed(calendar, start, now_ms)
        assert [(calendar.gaming_day(each), str(calendar.local(each))) for each in past] == before
        assert changed(calendar, start, now_ms) == calendar
        assert calendar.gaming_day(now_ms + 4 * DAY_MS) == start.gaming_day(now_ms + 4 * DAY_MS)
    days = [calendar.gaming_day(each) for each in times]
    assert days == sorted(days)
    for time_ms, day in zip(times, days, strict=True):
        assert calendar.start_ms(day) <= time_ms < calendar.start_ms(day + timedelta(days=1))


@pytest.mark.parametrize(
    ("changed_at", "hour", "lengths"),
    [
        ((2026, 1, 10, 12), 8, [26, 24, 24]),
        ((2026, 1, 10, 12), 4, [22, 24, 24]),
        ((2026, 1, 11, 5), 4, [24, 22, 24]),  # 04:00 has passed
    ],
)
def test_the_day_before_a_change_takes_up_the_difference(changed_at, hour, lengths):
    calendar = changed(Calendar(london(6)), london(hour), at(*changed_at))
    starts = [calendar.start_ms(date(2026, 1, day)) for day in range(10, 14)]
    assert [(starts[place + 1] - starts[place]) // HOUR_MS for place in range(3)] == lengths


def test_a_change_that_is_taken_back_in_time_leaves_nothing():
    calendar = changed(Calendar(london(6)), london(8), at(2026, 1, 10, 12))
    assert changed(calendar, london(6), at(2026, 1, 10, 13)) == Calendar(london(6))


def test_a_written_time_is_read_by_the_zone_that_the_venue_had_then():
    malta = DayStart(ZoneInfo("Europe/Malta"), time(6))
    calendar = changed(Calendar(london(6)), malta, at(2026, 1, 10, 12))
    zone = changed(calendar, london(6), at(2026, 1, 20, 12)).zone
    assert parse_time_ms("2026-01-11 04:59", zone=zone) == at(2026, 1, 11, 4, 59)
    assert parse_time_ms("2026-01-11 06:00", zone=zone) == at(2026, 1, 11, 5)
    assert parse_time_ms("2026-01-21 07:00", zone=zone) == at(2026, 1, 21, 7)
    assert datetime.fromtimestamp(at(2026, 1, 15, 12) / 1000, zone).hour == 13
    for skipped_or_repeated in ("2026-01-11 05:30", "2026-01-21 06:30"):
        with pytest.raises(ValueError, match="the clocks changed"):
            parse_time_ms(skipped_or_repeated, zone=zone)


@pytest.mark.parametrize("zone", [*ZONES, "Africa/Casablanca", "UTC"])
def test_the_offsets_for_the_pages_are_the_calendars(zone):
    calendar = changed(Calendar(london(6)), DayStart(ZoneInfo(zone), time(6)), at(2026, 3, 28, 12))
    offsets = clock_offsets(calendar, at(2026, 6, 1))
    starts = [offset.from_ms for offset in offsets]
    for time_ms in [*range(at(2025, 1, 1), at(2030, 1, 1), 7 * HOUR_MS), *starts, *(each - 1 for each in starts[1:])]:
        offset = offsets[bisect_right(starts, time_ms) - 1]
        assert timedelta(milliseconds=offset.offset_ms) == calendar.local(time_ms).utcoffset()
