"""A house game that no code knows is exported, settled and verified from its own record alone."""

import csv
import io

import pytest

from tests.support.evidence import Casino, rows_of, run
from tests.support.house_games import FILES

RELEASED = (
    "table,round,time,dealer,seat,player,ante,first3,cards,decision,discard,drawn,dealer_cards,outcome,ante_net,"
    "play_net,bonus_net,first3_net,net,paid_net,still_to_move,final_cards,discard_asked,source,venue,venue_id,epoch,"
    "gaming_day,mode,"
    "currency,first3_pays,bonus_pays,first3_on,deal,reason,correction,as_of"
)
SHOE = "devices: [{driver: beetek, port: %s}]"
TABLES = f"""
tables:
  - {{id: T1, game: three_card_draw, {SHOE % "a"}}}
  - {{id: T2, game: three_card_poker, cap: 300, paytables: {{pair_plus: [1, 4, 6, 30, 40]}}, {SHOE % "b"}}}
  - {{id: T3, game: a.yaml, {SHOE % "c"}}}
"""


def play(casino, table, cards, decision, **wagers):
    casino.send("wager", table, seat=1, **wagers)
    casino.pull(cards, table)
    casino.send("decide", table, seat=1, decision=decision)
    casino.send("reveal", table)
    casino.send("finish", table)


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venue")
    (file := folder / "a.yaml").write_text(FILES["game_a"].read_text())
    casino = Casino(folder, TABLES)
    casino.play()
    play(casino, "T2", "9h 9d 9s Kd 4c 2h", "play", ante=1000, pair_plus=1000)
    for _ in range(2):
        play(casino, "T3", "5h 6d 7c Kd 4c 2h", "raise_3", ante=1000)
    casino.ledger.close()
    file.write_text(file.read_text().replace("straight: 4", "straight: 3"))
    casino = Casino(folder, TABLES)
    play(casino, "T3", "5h 6d 7c Kd 4c 2h", "raise_2", ante=1000)
    return casino


def test_three_card_draw_keeps_its_released_columns_beside_other_games(casino):
    assert casino.cli("export", "--table", "T1").stdout.splitlines()[0] == RELEASED


def test_each_row_has_its_own_games_wagers_pays_and_cap(casino):
    draw, _, poker, first, second, edited = rows_of(casino.cli("export").stdout)
    assert (draw["game"], draw["first3"], draw["pair_plus"], draw["net"]) == ("three_card_draw", "5.00", "", "60.00")
    due = {"pair_plus_net": "300.00", "ante_bonus_net": "40.00", "withheld": "60.00", "net": "300.00", "cap": "300.00"}
    assert due.items() < poker.items() and poker["pair_plus_pays"] == "1/4/6/30/40"
    assert [(row["blind"], row["raise_net"], row["net"]) for row in (first, edited)] == [
        ("10.00", "30.00", "80.00"),
        ("10.00", "20.00", "60.00"),
    ]
    assert [bool(row["definition"]) for row in (first, second, edited)] == [True, False, True]


def test_an_export_settles_alone_to_itself(casino):
    exported = casino.cli("export").stdout
    sheet, workbook = (run("settle", casino.export(name)) for name in ("hands.csv", "hands.xlsx"))
    assert (sheet.exit_code, sheet.stdout, sheet.stderr) == (0, exported, "")
    assert [row["net"] for row in rows_of(workbook.stdout)] == [row["net"] for row in rows_of(exported)]
    assert (workbook.exit_code, workbook.stderr) == (0, "")


def test_the_ledger_and_its_bundle_verify_whatever_became_of_the_file(casino):
    assert casino.cli("verify").exit_code == casino.verify(casino.export("bundle.zip")).exit_code == 0


def test_rows_cut_from_their_definition_ask_for_the_game_file(casino, tmp_path):
    header, *rows = csv.reader(io.StringIO(casino.cli("export").stdout))
    with (path := tmp_path / "some.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, rows[4]])
    assert "give its game file as --game" in run("settle", path).stderr
    assert run("settle", path, "--game", FILES["game_a"]).exit_code == 0


def test_a_sheet_kept_by_hand_is_known_by_its_wagers(tmp_path):
    (path := tmp_path / "hands.csv").write_text(
        "Ante,Pair+,Cards,Decision,Dealer's cards\n10,5,9h 9d 2s,Played,Jd 4c 2h\n"
    )
    (row,) = rows_of(run("settle", path).stdout)
    assert [row[name] for name in ("decision", "ante_net", "play_net", "pair_plus_net")] == [
        "play",
        "10.00",
        "0.00",
        "5.00",
    ]
    assert rows_of(run("settle", path, "--pays", "pair_plus=2,3,6,30,40").stdout)[0]["net"] == "20.00"
    assert "is not a paytable of Three Card Poker" in run("settle", path, "--first3", "1,2,3,4,5,6").stderr


def test_a_wager_that_follows_the_ante_may_be_left_out_but_may_not_differ(tmp_path):
    (path := tmp_path / "hands.csv").write_text("ante,blind,cards,decision,dealer_cards\n10,,,fold,\n")
    assert rows_of(run("settle", path, "--game", FILES["game_a"]).stdout)[0]["net"] == "-20.00"
    path.write_text("ante,blind,cards,decision,dealer_cards\n10,5,,fold,\n")
    assert "column blind (B): must equal the Ante, 10.00" in run("settle", path, "--game", FILES["game_a"]).stderr


def test_three_pays_are_not_written_like_a_date_nor_read_from_one(casino, tmp_path):
    exported = casino.cli("export", "--table", "T2").stdout
    assert rows_of(exported)[0]["ante_bonus_pays"] == "1|4|5"
    (path := tmp_path / "hands.csv").write_text(exported.replace("1|4|5", "01/04/2005"))
    assert "made into a date" in run("settle", path).stderr
