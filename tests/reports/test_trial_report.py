"""The report from hand sheets, whose figures are worked out here by hand."""

import json
import re
from html import unescape

import pytest
from click.testing import CliRunner

from service.cli import main
from service.odds.analysis import Analysis
from service.odds.card_arrays import positions
from service.odds.pricing import odds_of
from service.reports.figures.frequencies import HandCounts
from service.reports.pdf_text import runs
from tests.support.house_games import DRAW
from tests.support.pdf import text_of
from tests.support.report_page import rows_of

HEADER = "table,round,time,dealer,seat,ante,first3,cards,decision,discard,drawn,dealer_cards,outcome\n"
SHEET = """\
T1,1,2026-03-28T20:00:00Z,Ana,1,10,5,5h 6d 7c,stand,,,Kd 9s 4c 2h,
T1,1,2026-03-28T20:00:00Z,Ana,2,20,,Qs Jh 3d,fold,,,Kd 9s 4c 2h,
T1,2,2026-03-28T20:02:00Z,Ana,1,10,5,Qs Jh 3d,draw,,8c,Ad As 4c 2h,
T1,3,2026-03-28T20:04:00Z,Ana,1,500,100,,,,,,void
T1,4,2026-03-29T04:59:00Z,Bo,1,10,,9s 9h 2d,draw,2d,9c,Ad Ks 4c 2h,
T1,5,2026-03-29T05:00:00Z,Bo,1,10,,Qs 7h 2d,fold,,,Ad Ks 4c 2h,
"""


@pytest.fixture
def report(tmp_path):
    def run(*options, sheet=SHEET, header=HEADER, exit_code=0):
        (tmp_path / "hands.csv").write_text(header + sheet)
        result = CliRunner().invoke(main, ["report", str(tmp_path / "hands.csv"), *options], catch_exceptions=False)
        assert result.exit_code == exit_code, result.stderr
        return result

    return run


def test_folds_count_and_voids_do_not(report):
    figures = json.loads(report("--json").stdout)
    assert (figures["rounds"], figures["hands"], figures["void_rounds"]) == (4, 5, 1)
    assert figures["main"]["edge"] == (-30 + 20 + 20 - 70 + 10) / 60
    assert figures["first3"]["edge"] == (-30 + 5) / 10
    assert figures["main"]["expected"] == pytest.approx(45735103 / 4389805875)
    assert figures["first3"]["expected"] == pytest.approx(122 / 5525)
    assert all(wager["low"] < wager["edge"] < wager["high"] for wager in (figures["main"], figures["first3"]))


def test_an_unknown_discard_costs_between_nothing_and_the_worst_choice(report):
    choices = odds_of(DRAW).choices(("Qs", "Jh", "3d"))
    best, worst = choices.best().exact, min(play.exact for play in choices.plays if play.decision == "draw")
    fold = 2000 * (best + 1)
    expected = {"least": round(fold), "most": round(fold + 1000 * (best - worst)), "unjudged_hands": 0}
    assert json.loads(report("--json").stdout)["departures"] == expected


def test_folding_a_winning_first3_hand_costs_that_pay_too(report):
    cost = 1000 * (odds_of(DRAW).choices(("5h", "6d", "7c")).best().exact + 1) + 500 * 7
    sheet = "T1,1,,,1,10,5,5h 6d 7c,fold,,,,\nT1,1,,,2,10,5,,fold,,,,\n"
    expected = {"least": round(cost), "most": round(cost), "unjudged_hands": 1}
    assert json.loads(report("--json", sheet=sheet).stdout)["departures"] == expected


def test_the_expected_edge_weighs_each_rounds_paytables_by_stake(report):
    header = "round,ante,first3,cards,decision,dealer_cards,first3_pays\n"
    sheet = "1,5,1,Qs 7h 2d,fold,,1/3/6/30/60/100\n2,5,3,Qs 7h 2d,fold,,1/3/6/30/50/200\n"
    figures = json.loads(report("--json", sheet=sheet, header=header).stdout)
    assert figures["first3"]["expected"] == pytest.approx((122 + 3 * 132) / 4 / 5525)


def test_a_wager_never_made_has_no_observed_edge(report):
    first3 = json.loads(report("--json", "--dealer", "bo").stdout)["first3"]
    assert (first3["edge"], first3["low"], first3["high"], first3["expected"]) == (None, None, None, 122 / 5525)


def test_stakes_and_wins_by_bet_dealer_and_gaming_day(report):
    rows = rows_of(report("--html").stdout)
    assert ["All", "100.00", "−75.00"] in rows
    assert ["In To Win/Draw bonus", "–", "−60.00"] in rows
    assert ["Ana", "2", "40.00", "20.00", "10.00", "20.00", "0.00", "−10.00", "−25.00", "−15.00"] in rows
    # The clocks went forward that night, so the gaming day of the 29th began at 05:00 UTC.
    assert [row[:2] for row in rows if row and row[0].endswith("Mar 2026")] == [
        ["28 Mar 2026", "3"],
        ["29 Mar 2026", "1"],
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_pace_leaves_out_breaks_whichever_way_the_sheet_runs(report, step):
    times = ("20:00:00", "20:01:00", "20:04:00", "22:00:00", "22:02:00")
    lines = [f"T1,{number},2026-03-02T{time}Z,,1,5,,,fold,,,,\n" for number, time in enumerate(times, 1)]
    rows = rows_of(report("--html", sheet="".join(lines[::step])).stdout)
    assert ["T1", "5", "5", "30.0", "1.00", "0.0%"] in rows


def test_the_page_is_self_contained_and_names_stay_text(report):
    page = report("--html", sheet=SHEET.replace("Ana", "<script>alert(1)</script>")).stdout
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page
    assert "<svg" in page and not re.search(r'src=|url\(|href="(?!#|data:)', page)


def test_the_pdf_has_every_figure_and_sentence_of_the_page(report):
    page, pdf = report("--html").stdout, text_of(report("--pdf").stdout_bytes)
    body = re.sub(r"<nav.*?</nav>|<[^>]+>", " ", page.partition("<body>")[2], flags=re.S)
    words = {word for word in unescape(body).split() if not re.fullmatch(r"\d\d:\d\d", word)}  # the minute may turn
    assert words - set(pdf.split()) == set()
    assert "cannot confirm an edge of 1.04%" in " ".join(pdf.split())


def test_names_in_other_scripts_survive_in_the_pdf(report):
    sheet = SHEET.replace("Ana", "Łucja Ж. Ω <b>&").replace("Bo", "ก")
    text = " ".join(text_of(report("--pdf", sheet=sheet).stdout_bytes).split())
    assert "Łucja Ж. Ω <b>&" in text and "[U+0E01]" in text


def test_east_asian_and_right_to_left_names_get_fonts_and_order():
    assert list(runs("王 김")) == [("STSong-Light", "王"), ("DejaVuSans", " "), ("HYGothic-Medium", "김")]
    assert list(runs("T1 דן")) == [("DejaVuSans", "T1 ןד")]
    assert list(runs("علي")) == [("DejaVuSans", "\ufef2\ufee0\ufecb")]


@pytest.mark.parametrize("output", ["--html", "--pdf"])
@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        (SHEET, ("--dealer", "nobody")),
        (",,,,,5,,,fold,,,,\n", ()),
        ("T1,1,2026-03-28T20:04:00Z,,1,5,,,,,,,void\n", ()),
        (SHEET.replace("Ana", "W" * 3000).replace(",20,,", ",9999999999.99,,"), ()),
        (SHEET.replace("2026-03-28", "2016-03-28"), ()),
    ],
    ids=["empty", "bare", "only a void", "huge", "ten years"],
)
def test_odd_histories_still_make_a_report(report, output, sheet, options):
    assert report(output, *options, sheet=sheet).stdout_bytes.rstrip().endswith((b"</html>", b"%%EOF"))


def test_simulated_rounds_are_marked_and_never_mixed_with_live_ones(report):
    header, simulated = "round,ante,cards,decision,dealer_cards,mode\n", "1,5,Qs 7h 2d,fold,,simulated\n"
    assert "SIMULATED PLAY" in report("--html", header=header, sheet=simulated).stdout
    mixed = report("--html", header=header, sheet=simulated + "2,7,Qs 7h 2d,fold,,live\n").stdout
    assert "SIMULATED PLAY" not in mixed and "Left out: 1 simulated round." in mixed
    assert ["All", "7.00", "7.00"] in rows_of(mixed)


def test_the_summary_says_what_cannot_be_confirmed(report):
    assert "too wide to confirm an edge of 1.04%" in " ".join(report().stdout.split())


def test_a_bad_sheet_or_two_formats_print_nothing(report):
    assert "Choose one of" in report("--json", "--pdf", exit_code=2).stderr
    assert report("--html", sheet=SHEET.replace("5h 6d", "5h 5h"), exit_code=2).stdout == ""


def pairs_verdict(pairs, high_cards, unobserved):
    hands = [("9s", "9h", "2d")] * pairs + [("Qs", "7h", "2d")] * high_cards + [("??",) * 3] * unobserved
    counts = HandCounts.of(positions(hands, 3), Analysis(DRAW))
    [row] = (row for row in counts.frequencies(Analysis(DRAW)) if row.hand == "Pair")
    assert (row.low, row.high) == (140, 201)  # the 0.5% and 99.5% points for 1,000 hands
    return row.verdict


def test_unobserved_hands_never_make_a_count_look_wrong():
    assert pairs_verdict(170, 830, 0) == "within"
    assert pairs_verdict(100, 900, 0) == "below"
    assert pairs_verdict(100, 0, 900) == "unknown"
    assert pairs_verdict(250, 0, 750) == "above"


@pytest.mark.parametrize(
    ("hand", "verdict"),
    [
        ("Qs 7h 2d,fold,,,Kd 9s 4c 2h", "this far above in about 1 trial in 200, so it deserves"),
        ("Qs Jh 3d,fold,,,Kd 9s 4c 2h", "71.76% with the mistakes that players were seen to make. Luck can account"),
        (",fold,,,Kd 9s 4c 2h", "but mistakes in hands whose cards are not known may have raised it"),
        ("5h 6d 7c,stand,,,Kd 9s 4c 2h", "this far below in about 1 trial in 10,000,000"),
    ],
)
def test_a_surprising_edge_is_put_down_to_play_only_if_play_explains_it(report, hand, verdict):
    sheet = "".join(f"T1,{number},,,1,10,,{hand},\n" for number in range(1, 31))
    assert verdict in " ".join(report(sheet=sheet).stdout.split())


def test_an_interval_that_misses_the_exact_edge_by_ordinary_luck_is_called_approximate(report):
    sheet = "".join(f"T1,{number},,,1,10,,9s 9h 2d,draw,2d,5c,Ad As 4c 2h,\n" for number in range(1, 5))
    said = " ".join(report(sheet=sheet).stdout.split())
    assert "only approximate: luck gives such a result in about 1 trial in 30" in said


def test_three_mini_royals_in_four_rounds_are_called_as_rare_as_they_are(report):
    hands = ["As Ks Qs,stand"] * 3 + ["Qs 7h 2d,fold"]
    sheet = "".join(f"T1,{number},,,1,10,5,{hand},,,Kd 9s 4c 2h,\n" for number, hand in enumerate(hands, 1))
    said = " ".join(report(sheet=sheet).stdout.split())
    assert "in twenty" not in said and said.count("this far below in fewer than 1 trial in a billion") == 2


def test_a_dead_hand_is_never_counted_as_a_void_round(report):
    sheet = SHEET + "T1,5,2026-03-29T05:00:00Z,Bo,2,10,,,,,,Ad Ks 4c 2h,void\n"
    said = " ".join(report(sheet=sheet).stdout.split())
    assert "and 1 void" in said and "1 void round, 1 dead hand and 0 corrections" in said
    assert ["Bo", "2", "0", "0", "1", "0.00", "50.00%", "9.45% to 90.55%"] in rows_of(
        report("--html", sheet=sheet).stdout
    )


def test_a_dealer_is_set_against_the_edge_that_their_players_gave(report):
    hands = {"Ana": "2s 3h 7d,fold", "Bo": "Ks Kh Kc,fold"}
    rows = (f"T1,{n},,{dealer},1,10,,{hands[dealer]},,,Kd 8s 4c 2h,\n" for n, dealer in enumerate([*hands] * 20, 1))
    chart = report("--html", sheet="".join(rows)).stdout.split("intervals by dealer")[-1]
    ana, bo = map(float, re.findall(r'points="([\d.]+),[^>]*dasharray="3 2"', chart)[:2])
    assert bo > ana + 100  # folding three kings gives the house far more than its edge


def test_a_dealer_with_a_few_rounds_is_left_out_of_the_chart(report):
    hands = ["9s 9h 2d,stand,,,Kd 8s 4c 2h", "Qs Jh 3d,stand,,,Kd 8s 4c 2h"]
    dealers = ["Ana"] * 100 + ["Bo"] * 100 + ["Cy"] * 4
    sheet = "".join(f"T1,{number},,{dealer},1,10,,{hands[number % 2]},\n" for number, dealer in enumerate(dealers, 1))
    page = report("--html", sheet=sheet).stdout
    assert "Too few rounds to draw: Cy." in page and ">Bo</text>" in page and ">Cy</text>" not in page
