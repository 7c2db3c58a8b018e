"""`settle`: a sheet as people really keep it reads like a clean one, and whatever is doubtful is named, not guessed."""

import csv
import io
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.times import parse_time_ms
from tests.support.evidence import rows_of, run

CLEAN = """\
table,round,time,dealer,seat,player,ante,first3,cards,decision,discard,drawn,dealer_cards,outcome,ante_net,play_net,bonus_net,first3_net,net
T1,1,2026-03-21T17:01:00Z,Zoë,2,p2,10.00,5.00,As Ks Qs,stand,,,Ah Kh Qh 2c,push,0.00,0.00,200.00,500.00,700.00
T1,2,2026-03-21T17:02:30Z,Zoë,1,p1,7.50,2.50,9h 4h 8h,fold,,,Jd 2d 7s 7d,fold,-7.50,0.00,0.00,-2.50,-10.00
T1,2,2026-03-21T17:02:30Z,Zoë,3,p3,10.00,0.00,2h Qc Qh,draw,,5s,Jd 2d 7s 7d,lose,-10.00,-10.00,0.00,0.00,-20.00
T1,2,2026-03-21T17:02:30Z,Zoë,7,p7,1250.00,0.00,Ts 5d Js,draw,5d,9s,Jd 2d 7s 7d,win,1250.00,1250.00,12500.00,0.00,15000.00
"""  # noqa: E501
ROWS = list(csv.reader(io.StringIO(CLEAN)))
AMOUNTS, CARDS = (6, 7, 14, 15, 16, 17, 18), (8, 10, 11, 12)
SHORT = "round,seat,ante,first3,cards,decision,discard,drawn,dealer_cards,outcome\n"


def text_of(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def changed(columns, change):
    return [
        ROWS[0],
        *([change(cell) if at in columns and cell else cell for at, cell in enumerate(row)] for row in ROWS[1:]),
    ]


def continental(amount):
    return f"{float(amount):,.2f} €".replace(",", " ").replace(".", ",").replace(" ", ".", amount.index(".") > 3)


def accounting(amount):
    return {"0": "£ -", "-": f"(£{amount[1:]})"}.get(amount[0], f"£{float(amount):,.2f}")


@pytest.fixture
def settle(tmp_path):
    def settle_(content, *options):
        path = tmp_path / "hands.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run("settle", path, *options)

    return settle_


SPELLINGS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows, semicolons, decimal commas": text_of(changed(AMOUNTS, continental), ";").encode("cp1252"),
    "Unicode text from Excel": text_of(ROWS, "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "accounting": text_of(changed(AMOUNTS, accounting)),
    "title, gaps and total": text_of(
        [["Table", "T1", "Dealer", "Zoë"], [], *ROWS[:2], [""] * 4, *ROWS[2:], ["Total", *[""] * 5, "1277.50"]]
    ),
    "header in words, reversed": text_of(
        [row[::-1] for row in [[name.replace("_", " ").title() + " " for name in ROWS[0]], *ROWS[1:]]]
    ),
    "header repeated on a second page": text_of([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "tens and capitals": text_of(changed(CARDS, lambda cards: cards.replace("T", "10").upper())),
    "pips and commas": text_of(
        changed(CARDS, lambda cards: ", ".join(cards.translate(str.maketrans("cdhs", "♣♦♥♠")).split()))
    ),
    "day first": text_of(changed([2], lambda time: f"21/03/26 {time[11:19]}")),
    "month first, afternoon": text_of(changed([2], lambda time: f"3/21/2026 5{time[13:19]} PM")),
    "month's name, with an offset": text_of(changed([2], lambda time: f"21 March 2026 18{time[13:19]} GMT+1")),
    "round numbers respelt": text_of(
        [
            *ROWS[:2],
            *([row[0], number, *row[2:]] for row, number in zip(ROWS[2:], ("\uff12", "2E+00", "#02"), strict=True)),
        ]
    ),
    "round written once": text_of([*ROWS[:3], *(["", "", *row[2:]] for row in ROWS[3:])]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_sheet_reads_like_the_clean_one(settle, spelling):
    result = settle(SPELLINGS[spelling])
    assert (result.exit_code, result.stdout) == (0, CLEAN)


def test_a_workbook_reads_like_the_clean_sheet_whatever_its_name(settle):
    book = openpyxl.Workbook()
    book.active.append(["Notes for the auditor"])
    for rows in (ROWS[1:2], ROWS[2:]):
        tab = book.create_sheet()
        tab.append([None, *ROWS[0]])
        for row in rows:
            cells = [float(cell) + 1e-12 if at in (1, 4, *AMOUNTS) else cell for at, cell in enumerate(row)]
            tab.append([None, *cells[:2], datetime.fromisoformat(row[2][:-1]), *cells[3:]])
    book.save(file := io.BytesIO())
    result = settle(file.getvalue())
    assert (result.exit_code, result.stdout) == (0, CLEAN)


def test_one_bad_byte_is_refused_and_never_spoils_a_name(settle):
    result = settle(CLEAN.encode().replace(b"p7", b"p\xa37"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "save it again as UTF-8" in result.stderr


def test_a_workbooks_own_rows_columns_and_errors_are_named(settle):
    book = openpyxl.Workbook()
    for column, cells in enumerate([("ante", "#DIV/0!"), ("cards",), ("decision", "fold"), ("dealer_cards",)], 3):
        for row, cell in enumerate(cells, 4):
            book.active.cell(row, column, cell)
    book.save(file := io.BytesIO())
    assert "tab 'Sheet', row 5, column ante (C): '#DIV/0!' is not an amount" in settle(file.getvalue()).stderr


def test_results_are_worked_out_and_the_users_own_columns_kept(settle):
    result = settle("Ante,Cards,Decision,Dealer's cards,Notes\n10,Ah 2c 3d,stand,2h 3s 4d Kc,=1+1\n")
    [row] = rows_of(result.stdout)
    assert (row["outcome"], row["bonus_net"], row["net"], row["Notes"]) == ("lose", "10.00", "-10.00", "'=1+1")


def test_a_net_that_differs_is_named_and_exits_1(settle):
    result = settle(CLEAN.replace(",-20.00", ",20.00"))
    assert (result.exit_code, result.stdout) == (1, CLEAN)
    assert "row 4, column net (S): is 20.00, but -20.00 was due" in result.stderr


def test_pays_given_come_before_the_sheets_own(settle):
    sheet = "ante,first3,cards,decision,dealer_cards,first3_pays\n1,1,As Ks Qs,stand,2c 3d 7h 9s,1/3/6/30/50/200\n"
    assert rows_of(settle(sheet).stdout)[0]["first3_net"] == "200.00"
    assert rows_of(settle(sheet, "--first3", "1,2,3,4,5,6").stdout)[0]["first3_net"] == "6.00"


def test_every_problem_is_told_at_once_with_its_row_and_column(settle):
    rows = [
        "1,1,10,,As Ks Qs,stand,,,Ah Kh Qh 2c",
        "1,2,10,,As 2d 3d,stand,,,Ah Kh Qh 2c",
        "2,1,10,,2c 3c 9d,draw,Kh,4c,Ah Kd Qh 2s",
        "3,1,ten,-5,2c 3c 1x,stay put,,,Ah Kd Qh 2s",
        "4,1,10,,2c 3c 9d,draw,,4c,Ah Kd 8h 2s",
        "4,1,10,,5c 5d 5h,stand,,6d,Ah Kd 8h 3s",
        "5,8,10.001,,2c 3c,fold",
        "6,1,10,,2c 3c 9d,stand,,,",
        "7,1,10,,2c,3c,9d,stand,,,Ah,Kd,8h,2s",
    ]
    result = settle(SHORT + "\n".join(rows))
    assert (result.exit_code, result.stdout) == (2, "")
    for problem in [
        "row 3, column cards (E): As is twice in the round: also in row 2, column cards",
        "row 4, column discard (G): Kh was never dealt",
        "row 5, column ante (C): 'ten' is not an amount",
        "row 5, column first3 (D): a wager cannot be negative",
        "row 5, column cards (E): '1x' is not a card",
        "row 5, column decision (F): 'stay put' is not one of",
        "row 6, column discard (G): the pay depends on",
        "row 7, column drawn (H): must be empty",
        "row 7, column dealer_cards (I): differ from row 6",
        "row 8, column seat (B): '8' is not a whole number from 1 to 7",
        "row 8, column ante (C): '10.001' may be 10001",
        "row 8, column cards (E): '2c 3c' is 2 cards, not 3",
        "row 9, column dealer_cards (I): the dealer's four cards are needed",
        "row 10: has more cells than the header",
    ]:
        assert problem in result.stderr


def test_a_round_is_one_deck_even_where_its_rows_are_apart(settle):
    apart = [ROWS[0], ROWS[2], ROWS[1], *ROWS[3:]]
    assert settle(text_of(apart)).stdout.splitlines() == text_of(apart).splitlines()
    assert "9h is twice in the round" in settle(text_of(apart).replace("2h Qc", "9h Qc")).stderr
    assert "seat 1 is in this round already" in settle(text_of(apart).replace(",3,p3", ",1,p3")).stderr


@pytest.mark.parametrize("order", [(1, 2, 3, 4), (2, 1, 3, 4), (2, 3, 4, 1)])
def test_a_long_sheet_is_settled_in_parts_and_keeps_its_order(settle, monkeypatch, order):
    monkeypatch.setattr("service.evidence.sheets.printing.LONG_ROUNDS", 1)
    sheet = text_of([ROWS[0], *(ROWS[at] for at in order)])
    result = settle(sheet.replace(",-20.00", ",20.00"))
    assert (result.exit_code, result.stdout.splitlines()) == (1, sheet.splitlines())
    assert "column net (S): is 20.00, but -20.00 was due\n1 row differs" in result.stderr


@pytest.mark.parametrize(
    ("first", "later", "options", "said"),
    [
        ('1,1,"1,000",,fold', ["20,1,2.50,,fold"], [], "\n1,,1,1000.00,"),
        ("1,1,5,,fold", ["20,1,2.50,,fold", '21,1,"2,50",,fold'], [], "\n21,,1,2.50,"),
        ("1,1,5,As Ks Qs,fold", ["1,2,5,As 2d 3d,fold"], [], "As is twice in the round: also in row 2"),
        ("1,1,5,,fold,,01/03/2026 10:00", ["20,1,5,,fold,,13/03/2026 10:00"], [], "2026-03-01T10:00:00Z"),
        ("1,1,5,,fold", ["20,1,5,,fold,,,three_card_poker"], [], "pair_plus_net"),
        ("1,1,5,,fold", ["20,1,5,,fold,,,three_card_poker"], ["--pays", "pair_plus=1,4,6,30,40"], "1/4/6/30/40"),
        ("1,1,5,,fold", ["ante,cards,decision,dealer_cards,Notes\n5,,fold,,late"], [], ",late\n"),
        ("1,1,5,,fold", ['20,1,5,,fold,"'], [], "row 11: a quote"),
    ],
    ids=["decimal mark", "both marks", "same round", "dates", "game", "its pays", "header", "open quote"],
)
def test_a_late_row_counts_for_those_above_it(settle, first, later, options, said):
    rows = ["round,seat,ante,cards,decision,dealer_cards,time,game", first]
    for hundreds, text in enumerate(later, 1):
        rows += [*(f"{hundreds}0{number},1,5,,fold" for number in range(8)), text]
    assert said in settle("\n".join(rows), *options).output


def test_voids_and_folds_need_no_cards(settle):
    result = settle(SHORT + "1,1,10,5,,,,,,void\n1,2,10,,As As,,,,,Void\n2,1,10,5,,fold\n")
    assert [(row["outcome"], row["net"]) for row in rows_of(result.stdout)] == [("void", "0.00")] * 2 + [
        ("fold", "-15.00")
    ]


def test_an_unobserved_card_settles_only_where_it_cannot_change_the_pay(settle):
    assert rows_of(settle(SHORT + "1,1,10,,2c 7d 9h,draw,7d,??,Ah Kh Qh 3s").stdout)[0]["net"] == "-20.00"
    assert "column drawn" in settle(SHORT + "1,1,10,,2c 7d 9h,draw,2c,??,Ah Kh Qh 3s").stderr


def test_a_thousand_is_read_by_the_sheets_other_amounts_or_not_at_all(settle):
    row = '1,1,"1,000",{},,fold\n'
    assert rows_of(settle(SHORT + row.format("2.50")).stdout)[0]["ante"] == "1000.00"
    assert rows_of(settle(SHORT + row.format('"2,50"')).stdout)[0]["ante"] == "1.00"
    assert "'1,000' may be 1000" in settle(SHORT + row.format("2")).stderr


def test_a_date_that_reads_both_ways_is_never_guessed(settle, tmp_path):
    sheet = text_of(changed([2], lambda time: f"01/03/2026 {time[11:19]}"))
    result = settle(sheet)
    assert (result.exit_code, rows_of(result.stdout)[0]["time"]) == (0, "01/03/2026 17:01:00")
    assert "row 2, column time (C): '01/03/2026' may have the day or the month first" in result.stderr
    assert run("report", "--json", tmp_path / "hands.csv").exit_code == 2
    assert rows_of(settle(sheet, "--dates", "month-first").stdout)[0]["time"] == "2026-01-03T17:01:00Z"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header row"),
        (b"ante,cards,dealer_cards\n", "column decision: is missing"),
        (b"ante,Ante,cards,decision,dealer_cards\n", "stands twice, as A and B"),
        (b"PK\x03\x04 cut short", "not an XLSX workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls workbook"),
    ],
)
def test_a_file_that_is_no_sheet_is_refused_with_the_cause(settle, content, cause):
    result = settle(content)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("text", "pence"),
    [
        ("7,5", 750),
        ("GBP 1'234.50", 123450),
        ("1\u202f234,50 kr", 123450),
        ("10-", -1000),
        ("−£5", -500),
        ("1.5e2", 15000),
        ("1.234.567", 123456700),
        ("0.500", 50),
        (".5", 50),
    ],
)
def test_amounts_as_written(text, pence):
    assert parse_amount(text) == pence


@pytest.mark.parametrize("text", ["1,2,3", "5 5", "--5", "(5", "NaN", "1.2345", "12,34.50", "#DIV/0!", "5k", "1e99"])
def test_what_is_no_amount_is_refused(text):
    with pytest.raises(ValueError):
        parse_amount(text, ".")


@pytest.mark.parametrize(
    "text", ["1.3.2026 12:00", "46082.5", "46082 12:00", "2026/03/01 12:00", "Sun 1 Mar 2026, 13:00 +0100"]
)
def test_times_as_written(text):
    assert parse_time_ms(text) == parse_time_ms("2026-03-01T12:00:00Z")


@pytest.mark.parametrize("day", ["2026-10-25", "25/10/2026", "25 Oct 2026"])
def test_a_time_without_an_offset_is_local_and_never_guessed_if_it_came_twice(day):
    london = ZoneInfo("Europe/London")
    assert parse_time_ms(f"{day} 00:30", None, london) == parse_time_ms("2026-10-24T23:30Z")
    assert parse_time_ms(f"{day} 01:30 UTC", None, london) == parse_time_ms("2026-10-25T01:30Z")
    with pytest.raises(ValueError, match="clocks changed"):
        parse_time_ms(f"{day} 01:30", None, london)


@pytest.mark.parametrize("text", ["17:05", "March 2026", "31/02/2026", "2026-03-01 12:00 BST", "0001-01-01", "soon"])
def test_what_is_no_moment_is_refused(text):
    with pytest.raises(ValueError):
        parse_time_ms(text)
