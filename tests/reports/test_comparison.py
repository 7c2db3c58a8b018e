"""The finding on page one, and the sheet of daily figures that it may rest on."""

import json
import shutil
from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import pytest
from openpyxl import Workbook

from service.basics.errors import BadInput
from service.ledger.entry import VENUE, Draft
from service.ledger.events.players import PlayersJoined
from service.ledger.events.reporting import GivenDay
from service.reports.comparison.daily_sheet import read_daily_sheet
from service.reports.comparison.groups import ComparedGroup
from service.reports.comparison.stints import Stint
from service.reports.comparison.verdict import contests
from tests.support.evidence import Casino, run
from tests.support.report_page import rows_of

TERMS = ("--proprietor", "P", "--licence", "L")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Two tables, for ten rounds on each day of March 2026."""
    folder = tmp_path_factory.mktemp("compared") / "venue"
    assert run("simulate", folder, "--rounds=620", "--tables=2", "--days=31", "--last-day=2026-03-31").exit_code == 0
    return folder


@pytest.fixture
def venue(played, tmp_path):
    config = shutil.copytree(played, tmp_path / "venue") / "config.yaml"

    def cli(*words):
        result = run(*words, "--config", config)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def give(table, first, days, *options, win):
        lines = [f"{table},{first + timedelta(days=n)},5000,{win + n % 3},10\n" for n in range(days)]
        (tmp_path / "daily.csv").write_text("Table,Date,Drop,Win,Hours\n" + "".join(lines))
        return cli("trial", "figures", tmp_path / "daily.csv", *options)

    def page_one(trial="Simulated trial"):
        return " ".join(cli("report", "--trial", trial).split())

    return SimpleNamespace(cli=cli, give=give, page_one=page_one, folder=config.parent)


def test_with_nothing_to_compare_with_it_says_so(venue):
    assert "The data cannot decide whether to keep the game. There is nothing here" in venue.page_one()


def test_the_finding_follows_the_figures_given(venue):
    assert "recorded 28 as" in venue.give("t1", date(2026, 2, 1), 28, win=-9000)
    assert "recorded 0 as" in venue.give("t1", date(2026, 2, 1), 28, win=-9000)
    assert "favour keeping the game. In an open hour it earns more than the same tables before." in venue.page_one()
    assert "opens 0.3 hours a day, against 10.0 for the same tables before." in venue.page_one()
    venue.give("BJ1", date(2026, 3, 1), 5, win=90_000)
    assert "the other tables, the data cannot decide" in venue.page_one() and "only 5 days" in venue.page_one()
    venue.give("BJ1", date(2026, 3, 1), 31, win=90_000)
    assert "The figures point both ways" in venue.page_one() and "against an actual £9,000" in venue.page_one()
    venue.give("T1", date(2026, 2, 1), 28, win=90_000)
    assert "The figures are against keeping the game" in venue.page_one()


def test_a_misnamed_table_is_pointed_out_and_can_be_set_aside(venue):
    assert "compared as other tables: Table 1." in venue.give("Table 1", date(2026, 2, 20), 28, win=-9000)
    assert "Against the other tables" in venue.page_one()
    assert "other tables" not in venue.give("T1", date(2026, 2, 1), 28, "--replace", win=-9000)
    assert "Against the same tables before" in (said := venue.page_one()) and "the other tables" not in said


def test_tables_that_play_alike_cannot_be_told_apart_and_a_bundle_says_the_same(venue):
    venue.cli("trial", "add", "Late", *TERMS, "--table=T1", "--from=2026-03-17", "--to=2026-03-31")
    assert "cannot decide whether to keep the game. It may earn more or less than the same" in venue.page_one("Late")
    rows = rows_of(venue.cli("report", "--html", "--trial=Late"))
    assert ["Same tables before", "1 Mar 2026 to 16 Mar 2026", "T1"] in rows
    assert ["Other tables", "17 Mar 2026 to 31 Mar 2026", "T2"] in rows
    figures = json.loads(venue.cli("report", "--json", "--trial=Late"))
    money, play = (row[2:] for row in rows if row[:2] == ["Trial", "Mar 2026"])
    assert [row[2:] for row in rows if row[:2] == ["14:00–22:00", "Trial"]] == [money, play]
    assert play[2].startswith(f"{figures['hands'] / figures['rounds']:.1f} ±")
    venue.cli("export", "-o", venue.folder / "all.zip")
    assert rows_of(run("report", "--html", "--trial=Late", venue.folder / "all.zip").stdout) == rows


def test_returning_players_and_open_hours_by_shift(tmp_path):
    casino = Casino(tmp_path)
    casino.cli("trial", "add", "Winter", *TERMS, "--from=2026-01-01", "--to=2026-01-31")
    for day, hour, minute, player in ((5, 10, 0, "p1"), (5, 10, 58, "p2"), (6, 10, 0, "p1"), (6, 23, 0, "p3")):
        when = {"played_at_ms": int(datetime(2026, 1, day, hour, minute, tzinfo=UTC).timestamp() * 1000)}
        seats = [{"seat": 1, "ante": 1600, "decision": "fold"}]
        casino.rule("enter_paper_round", "T2", reason="Outage", players={"1": player}, seats=seats, **when)

    def money_and_play():
        rows = [row for row in rows_of(casino.cli("report", "--html", "--trial=Winter").stdout) if "Trial" in row[:2]]
        return [rows[0], *rows[2:4]], [rows[1], *rows[4:]]

    # A run of play is open from two minutes before its first round ends: 60, 2 and 2 minutes.
    assert [(*money[:3], money[5], play[-1]) for money, play in zip(*money_and_play(), strict=True)] == [
        ("Trial", "Jan 2026", "2", "60", "25%"),
        ("06:00–14:00", "Trial", "2", "46", "33%"),
        ("22:00–06:00", "Trial", "1", "480", "0%"),
    ]
    casino.ledger.append(VENUE, [Draft(PlayersJoined.type, {"player": "p3", "other": "p2"})], "sam")
    assert [row[-1] for row in money_and_play()[1]] == ["50%", "33%", "100%"]


def days_of(expected, win, has_unseen=False):
    days = [(date(2026, 3, 1 + n), (-1) ** n) for n in range(30)]
    amounts = [{"expected": (expected + swing, 1), "win": (win + 200 * swing, 1)} for _, swing in days]
    return ComparedGroup(
        [
            Stint(("", "T"), day, "", 1, each, has_unseen=has_unseen)
            for (day, _), each in zip(days, amounts, strict=True)
        ]
    )


@pytest.mark.parametrize(
    ("trial", "sign", "basis"),
    [
        (days_of(80, 170), -1, "expected"),  # a lucky quarter does not save it
        (days_of(120, 30), 1, "expected"),
        (days_of(80, 170, has_unseen=True), 0, "expected"),
        (days_of(80, 90, has_unseen=True), 0, "expected"),  # nor does a little bad luck condemn it
        (days_of(80, 10, has_unseen=True), -1, "expected"),
        (days_of(120, -300), -1, "win"),  # somebody is beating it
    ],
)
def test_expected_win_decides_unless_it_is_incomplete_or_belied(trial, sign, basis):
    [contest] = contests(
        SimpleNamespace(by_day={"trial": trial, "before": days_of(100, 100), "others": ComparedGroup([])})
    )
    assert (contest.sign, contest.our_basis) == (sign, basis)


def test_the_report_is_the_same_with_summaries_and_without(venue):
    def reports():
        return venue.cli("report", "--json"), rows_of(venue.cli("report", "--html", "--to=2026-03-09"))

    stored = reports()
    (venue.folder / "data" / "pitwatch.db.summaries").unlink()
    assert reports() == stored


def read(tmp_path, text, **options):
    (tmp_path / "daily.csv").write_text(text)
    return read_daily_sheet(tmp_path / "daily.csv", "GBP", date(2026, 4, 1), **options)[0]


DAYS = [
    GivenDay("BJ 1", date(2026, 3, 2), 1_250_000, -31_050, 990, None),
    GivenDay("BJ 1", date(2026, 3, 14), 900_000, 120_000, 24 * 60, None),
]


@pytest.mark.parametrize(
    "text",
    [
        "table,date,drop,win,hours\nBJ 1,2026-03-02,12500,-310.5,16.5\nBJ 1,2026-03-14,9000,1200,24\n",
        "March\n\nTable No;Day;Date;Drop (£);Win/Loss;Hours open\nBJ 1;Mon;02/03/2026;12.500,00;(310,50);16:30\n"
        ";Tue;03/03/2026;closed;;\n;Sat;14/03/2026;9.000;£1.200;24h\nTotal;;;21.500;889,50;40,5\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == DAYS


def test_a_workbook_of_one_table_with_real_dates_and_durations(tmp_path):
    book = Workbook()
    book.active.append(["Gaming day", "Drop", "Win", "Hours"])
    for day in DAYS:
        book.active.append([day.day, day.drop / 100, day.win / 100, timedelta(minutes=day.minutes)])
    book.save(tmp_path / "daily.xlsx")
    assert read_daily_sheet(tmp_path / "daily.xlsx", "GBP", date(2026, 4, 1), table="BJ 1")[0] == DAYS


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("B,2026-03-02,100,,8", r"row 3, column win \(D\): is empty"),
        ("B,2026-03-02,-100,5,8", "cannot be negative"),
        ("B,2026-03-02,€100,5,8", "not in the venue's currency"),
        ("B,2026-03-02,100,5,80", "at most 25"),
        ("B,2062-03-02,100,5,8", "has not come yet"),
        ("B,02/03/2026,100,5,8", "day or the month first"),
        ("a,2026-03-01,100,5,8", "is in row 2 too"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, complaint):
    with pytest.raises(BadInput, match=complaint):
        read(tmp_path, f"table,date,drop,win,hours\nA,2026-03-01,100,5,8\n{row}\n")
