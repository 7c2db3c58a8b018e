"""A form has one date and one dealer, and a night passes midnight."""

import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import xlsxwriter

from service.basics.errors import BadInput
from service.evidence.sheets.cells import SheetOptions
from service.evidence.sheets.reader import open_sheet
from tests.support.paper import in_london, preview_file

HEADINGS = "date,dealer,round,time,seat,ante,cards,decision,dealer_cards\n"


def form(*lines):
    """Each line has a date, a dealer, a round, a time and a seat, and gets a folded hand."""
    return HEADINGS + "".join(f"{line},10,?? ?? ??,fold,\n" if line.count(",") == 4 else f"{line}\n" for line in lines)


def read(tmp_path, *lines):
    path = tmp_path / "night.csv"
    path.write_text(form(*lines))
    with open_sheet(path, SheetOptions(zone=ZoneInfo("Europe/London"))) as sheet:
        return [each.played for each in sheet.rounds()]


@pytest.mark.parametrize(
    ("lines", "times"),
    [
        ("2025-04-01,,1,23:58,1 ,,2,00:05,1 ,,3,06:10,1", "04-01T23:58 04-02T00:05 04-02T06:10"),
        ("2025-04-30,,1,23:58,1 2025-04-30,,2,00:05,1", "04-30T23:58 05-01T00:05"),  # filled down
        ("2025-04-01,,1,23:58,1 2025-04-02,,2,00:05,1 ,,3,00:07,1", "04-01T23:58 04-02T00:05 04-02T00:07"),
        ("2025-04-02,,1,00:05,1 ,,2,00:07,1 ,,3,20:00,1", "04-02T00:05 04-02T00:07 04-02T20:00"),
        ("2025-04-01,,,23:58,1 ,,,00:05,1", "04-01T23:58 04-02T00:05"),  # with no numbers
        ("2025-04-01,,2,00:05,1 ,,1,23:58,1", "04-02T00:05 04-01T23:58"),  # sorted by time, or newest first
        ("2025-04-01,,1,21:30,1 ,,2,21:28,1", "04-01T21:30 04-01T21:28"),
        (
            "2025-04-01,,1,23:57,1 ,,2,00:01,1 ,,3,23:59,1 ,,4,00:03,1",
            "04-01T23:57 04-02T00:01 04-01T23:59 04-02T00:03",
        ),
        ("2025-04-01,,200,01:00,1 ,,1,20:00,1", "04-01T01:00 04-01T20:00"),  # numbered afresh each gaming day
        ("2025-03-29,,1,23:58,1 ,,2,02:05,1", "03-29T23:58 03-30T02:05"),  # the clocks go forward
        ("2025-04-01,,1,23.58,1 ,,2,0.05,1 ,,3,0.1,1", "04-01T23:58 04-02T00:05 04-02T00:10"),
        ("01.04.25,,1,11.58pm,1 ,,2,12.05.30am,1", "04-01T23:58 04-02T00:05:30"),
        ("2025-04-01,,1,01.30+01:00,1 ,,2,1.35+01:00,1", "04-01T01:30 04-01T01:35"),
        ("2025-04-01,,1,24:05,1 ,,2,00:07,1", "04-02T00:05 04-02T00:07"),
        ("2025-04-01,,1,23:58,1 ,,2,00:05,1 ,,1,,2", "04-02T00:05 04-01T23:58"),  # sorted by seat: round 2 ends first
        ("2025-04-01,ann ,,1,20:00,1 2025-04-02 ,,2,21:00,1", "04-01T20:00 04-02T21:00"),  # on lines of their own
        ("2025-04-01,,1,20:00,1 20:30 ,,2,21:00,1", "04-01T20:00 04-01T21:00"),
        ("2025-04-01,,1,20:00,1 Break ,,2,21:00,1", "04-01T20:00 04-01T21:00"),
        ("2025-04-01,,1,2358,1 ,,2,0010,1 ,,3,105,1", "04-01T23:58 04-02T00:10 04-02T01:05"),
        ("2025-04-01,,1,2358,1 ,,2,2405,1", "04-01T23:58 04-02T00:05"),
        ("2025-04-01,,1,22.58,1 ,,2,23,1 ,,3,0,1 ,,4,1,1", "04-01T22:58 04-01T23:00 04-02T00:00 04-02T01:00"),
        ("2025-04-01,,1,11:58PM,1 ,,2,12:05AM,1", "04-01T23:58 04-02T00:05"),
    ],
)
def test_times_that_pass_midnight_go_to_the_next_date(tmp_path, lines, times):
    expected = [in_london(f"2025-{each}") for each in times.split()]
    assert [played.time_ms for played in read(tmp_path, *lines.split())] == expected


@pytest.mark.parametrize("others", ["2358 105", "23:58 01:05", "23.58 105"])
def test_a_time_that_a_spreadsheet_cut_to_two_digits_is_not_taken_for_an_hour(tmp_path, others):
    before, after = others.split()
    with pytest.raises(BadInput, match=r"row 3, column time \(D\): '10' may be 10:00 or 00:10"):
        read(tmp_path, f"2025-04-01,,1,{before},1", ",,2,10,1", f",,3,{after},1")


@pytest.mark.parametrize("written", ["23:58:00 01.04.25", '"1 Apr 2025, 11.58 pm"', "2025-04-01 22.58+00:00"])
def test_a_time_may_have_its_date_in_the_same_cell(tmp_path, written):
    (played,) = read(tmp_path, f",,1,{written},1,10,?? ?? ??,fold,")
    assert played.time_ms == in_london("2025-04-01 23:58")


def test_a_dealer_is_carried_down_until_another_is_written(tmp_path):
    first = "2025-04-01,,1,21:00,1 ,ann,2,21:02,1 ,,3,21:04,1"
    lines = f"{first} ,,4,21:06,1 ,bob,,,2 ,,5,21:08,1 ,cy ,,6,21:10,1 ,,7,21:12,1"
    assert [played.dealer for played in read(tmp_path, *lines.split())] == ["", "ann", "ann", "bob", "bob", "cy", "cy"]


def test_a_round_that_begins_at_an_empty_seat_is_not_taken_for_the_one_above(tmp_path):
    rounds = read(tmp_path, "2025-04-01,ann,1,21:00,1", ",bob,2,,1,0,,,", ",,,21:02,2")
    assert [(played.number, played.dealer) for played in rounds] == [(1, "ann"), (2, "bob")]


@pytest.mark.parametrize("date", ["2/4", "31/04/2025", "2 April", "Apr 2nd"])
def test_a_date_above_hands_that_cannot_be_read_does_not_leave_them_on_the_day_before(tmp_path, date):
    with pytest.raises(BadInput, match="row 4, column date"):
        read(tmp_path, "2025-04-01,,1,20:00,1", date, ",,2,21:00,1")


@pytest.mark.parametrize(
    ("between", "table", "expected"),
    [
        ("T2,2025-04-01,bob", "", ("T2", "bob")),
        ("T2", "", ("T2", "")),
        ("Break for 10 minutes", "", ("T1", "ann")),
        ("T1,2025-04-01,ann,1,20:00,2", "T2", ("T2", "")),  # an empty seat at another table
    ],
)
def test_a_line_with_no_hand_speaks_for_its_own_table(tmp_path, between, table, expected):
    fold = "10,?? ?? ??,fold,"
    path = tmp_path / "night.csv"
    path.write_text(f"table,{HEADINGS}T1,2025-04-01,ann,1,20:00,1,{fold}\n{between}\n{table},,,2,21:00,1,{fold}\n")
    with open_sheet(path, SheetOptions()) as sheet:
        _, second = [each.played for each in sheet.rounds()]
    assert (second.table, second.dealer) == expected


def test_the_preview_says_which_lines_and_columns_it_has_not_used(pit):
    sheet = form("01/04/2025,ann,1,20:00,1", "Bob took over here", ",,2,20:05,1").replace("dealer,", "daeler,")
    _, shown = preview_file(pit, sheet)
    assert shown["facts"]["left_out"] == ["1 row with no hand", "a column whose heading is not quite “dealer”"]


@pytest.mark.parametrize(("style", "second_date"), [("hh:mm", ""), ("hh:mm", "2025-04-02"), ("[h]:mm", "")])
def test_a_workbooks_times_may_be_added_up_past_midnight(pit, style, second_date):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as workbook:
        tab = workbook.add_worksheet()
        tab.write_row(0, 0, HEADINGS.strip().split(","))
        for number, date, minutes in ((1, "2025-04-01", -2), (2, second_date, 5)):
            tab.write_row(number, 0, [date, "", number, None, 1, 10, "?? ?? ??", "fold"])
            tab.write_number(number, 3, 1 + minutes / 1440, workbook.add_format({"num_format": style}))
    read, _ = preview_file(pit, data.getvalue(), "night.xlsx")
    times = [each["played_at_ms"] for each in read["rounds"]]
    assert times == [in_london("2025-04-01 23:58"), in_london("2025-04-02 00:05")]


def test_the_preview_gives_the_dates_gaming_days_and_dealers_that_were_understood(pit):
    _, shown = preview_file(pit, form("01/04/2025,dealer2,1,23:58,1", ",,2,00:05,1", ",,3,06:10,1"))
    facts = shown["facts"]
    assert [(each["day"], each["rounds"], each["to_ms"]) for each in facts["days"]] == [
        ("1 Apr 2025", 2, in_london("2025-04-02 00:05")),
        ("2 Apr 2025", 1, in_london("2025-04-02 06:10")),
    ]
    assert facts["dealers"] == {"dealer2": 3}


def times_read(pit, lines, night_date=""):
    read, _ = preview_file(pit, form(*lines.split()), night_date=night_date)
    return read["error"]["message"] if "error" in read else [each["played_at_ms"] for each in read["rounds"]]


@pytest.mark.parametrize(
    ("lines", "by_the_evening"),
    [
        ("01/04/2025,,1,00:05,1", "04-02T00:05"),
        ("01/04/2025,,1,24:05,1 ,,2,00:07,1 ,,3,24:09,1", "04-02T00:05 04-02T00:07 04-02T00:09"),
        (  # by the calendar, it would be in the midst of the night before
            "31/03/2025,,1,23:58,1 ,,2,00:20,1 01/04/2025,,3,00:05,1",
            "03-31T23:58 04-01T00:20 04-02T00:05",
        ),
        ("01/04/2025,,1,00:05,1 ,,2,05:58,1 ,,3,06:10,1", "04-02T00:05 04-02T05:58 04-02T06:10"),
        ("01/04/2025,,200,23:58,1 ,,1,00:05,1", "04-01T23:58 04-02T00:05"),  # numbered afresh on a second form
        ("30/03/2025,,1,23:58,1 01/04/2025,,2,00:05,1", "03-30T23:58 04-02T00:05"),
    ],
)
def test_a_sheet_begun_after_midnight_is_not_booked_until_its_night_is_known(pit, lines, by_the_evening):
    assert "00:05 may be in the night of 31 Mar 2025 or of 1 Apr 2025" in times_read(pit, lines)
    assert times_read(pit, lines, "evening") == [in_london(f"2025-{each}") for each in by_the_evening.split()]
    assert in_london("2025-04-01 00:05") in times_read(pit, lines, "calendar")


def test_nothing_is_asked_where_the_times_show_the_night(pit):
    passes_midnight = "31/03/2025,,1,23:58,1 01/04/2025,,2,00:05,1 ,,3,00:50,1"
    assert times_read(pit, passes_midnight)[-1] == in_london("2025-04-01 00:50")
    today = datetime.now(ZoneInfo("Europe/London")).date()
    assert times_read(pit, f"{today},,1,00:00,1") == [in_london(f"{today} 00:00")]


def test_one_round_of_last_night_does_not_answer_for_an_earlier_form(pit):
    today = datetime.now(ZoneInfo("Europe/London")).date()
    assert "may be in the night of" in times_read(pit, f"{today - timedelta(days=3)},,1,00:05,1 {today},,2,00:00,1")


@pytest.mark.parametrize("second_date", ["", "01/04/2025", "02/04/2025"])
def test_a_time_past_24_is_in_the_same_night_whether_or_not_the_new_date_was_written(pit, second_date):
    times = times_read(pit, f"01/04/2025,,1,23:58,1 {second_date},,2,24:05,1 ,,3,25:00,1")
    assert times == [in_london(f"2025-{each}") for each in ("04-01 23:58", "04-02 00:05", "04-02 01:00")]


def test_the_evenings_date_is_refused_for_a_form_that_carries_on_under_the_new_date(pit):
    lines = "01/04/2025,,1,23:58,1 02/04/2025,,2,00:05,1 05/04/2025,,3,00:10,1"
    assert "1 problem\nrow 4" in times_read(pit, lines)
    assert "row 3, column date (A): carries on from the round before" in times_read(pit, lines, "evening")


def test_every_form_that_the_answer_will_hold_for_is_asked_about(pit):
    _, first, second, _ = times_read(pit, "02/04/2025,,1,00:05,1 ,,2,03:00,1 05/04/2025,,3,00:10,1").splitlines()
    assert "00:05 may be in the night of 1 Apr 2025 or of 2 Apr 2025: choose" in first
    assert "00:10 may be in the night of 4 Apr 2025 or of 5 Apr 2025. The answer is for the whole file" in second
