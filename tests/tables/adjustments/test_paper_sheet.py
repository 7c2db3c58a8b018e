"""A hand sheet from an outage, through the service's own routes."""

import pytest

from service.app import Service
from tools.harness.venue import PASSWORD, Venue

SETTINGS = """
timezone: Europe/London
tables:
  - {id: T1, game: three_card_draw}
  - {id: T2, game: three_card_poker}
  - {id: P1, game: five_card_draw}
"""
SHEET = """\
table,date,dealer,round,time,seat,player,ante,first3,cards,decision,discard,drawn,dealer_cards,net,paid_net
T1,2025-07-01,Dealer2,1,21:30,1,P7,10,5,5h 6d 7c,stand,,,Kd 9s 4c 2h,60,
,,,,,2,,10,,?? ?? ??,fold,,,,-10,
T1,2025-07-01,Dealer2,2,21:32,1,P7,10,,Qs Jh 3d,draw,3d,Qc,Kd 9s 4c 2h,,25
T1,2025-07-01,Dealer2,3,21:33,1,P7,10,,,void,,,,,
T2,2025-07-01,Dealer2,1,21:33,1,,10,,2s 3d 8c,fold,,,,,
"""


@pytest.fixture(scope="module")
def pit(tmp_path_factory):
    venue = Venue(tmp_path_factory.mktemp("paper"), SETTINGS)
    service = Service(venue.config)
    venue.config_path.write_text("timezone: [being edited")  # a sheet goes by the settings that are in force
    client = service.app.test_client()
    client.post("/api/login", json={"user": "supervisor", "password": PASSWORD})
    yield client
    service.close()


def preview(pit, sheet, table="T1"):
    path = f"/api/pit/tables/{table}/paper"
    read = pit.post(f"{path}/sheet", data=sheet, headers={"X-File-Name": "night.csv"}).json
    command = {"type": "enter_paper_rounds", "reason": "Outage", **read}
    return command, read if "error" in read else pit.post(f"{path}/previews", json=command).json


def test_a_bad_row_is_named_and_a_good_sheet_is_stored_once(pit):
    for old, new, said in (
        ("21:32", "", "row 4, column time (E): a round needs its date and time"),
        ("21:32", "21:30", "row 4, column round (D): has the time and the dealer's cards of row 2"),
        (",60,", ",65,", "Row 2: Seat 1’s net is written as £65, but £60 was due."),
        ("P7,10,,Qs", "P7,900,,Qs", "Row 4: Seat 1: Ante of £900 is outside £5 to £500."),
    ):
        assert said in preview(pit, SHEET.replace(old, new))[1]["error"]["message"]
    command, shown = preview(pit, SHEET)
    facts = shown["facts"]
    assert (facts["rounds"], facts["house_net"], facts["mispays"]) == (2, -70_00, [[5_00, 1_751_401_920_000, 1]])
    assert facts["left_out"] == ["1 row marked void", "1 row of table T2"]
    for request in ("first", "again"):
        reply = pit.post(
            "/api/pit/tables/T1/paper/commands", json=command | {"id": request, "preview": shown["preview"]}
        )
        assert reply.json["round"] == 3
    first, second = (pit.get(f"/api/tables/T1/rounds/{number}").json for number in (1, 2))
    assert (first["on_duty"], first["players"], first["source"]) == ("dealer2", {"1": "P7"}, "paper")
    assert (second["seats"][0]["net"], second["seats"][0]["paid_net"]) == (20_00, 25_00)
    assert pit.post("/api/pit/tables/T1/paper/previews", json=command).json["error"]["code"] == "repeated"


def test_the_blank_sheet_of_any_game_can_be_filled_in_and_read(pit):
    headings = pit.get("/floor/T2/paper.csv").text
    assert (
        headings.strip() == "date,dealer,round,time,seat,player,ante,pair_plus,cards,decision,dealer_cards,net,paid_net"
    )
    assert ">Pair plus</th>" in pit.get("/floor/T2/paper").text
    _, shown = preview(pit, f"{headings}2025-07-01,,1,21:30,1,,10,5,5h 6d 7c,play,Kd 9s 4c,,\n", "T2")
    assert shown["facts"]["house_net"] == -60_00


def test_a_table_of_a_game_between_players_takes_no_sheet(pit):
    assert "Enter totals alone" in preview(pit, SHEET, "P1")[1]["error"]["message"]
