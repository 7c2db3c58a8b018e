"""Two rounds with different face-down cards look the same on every page that surveillance has."""

import re
from io import BytesIO
from zipfile import ZipFile

from service.games.observations import CardRead
from tests.support.pdf import text_of

SHOE = "tables: [{id: T1, game: three_card_draw, devices: [{driver: beetek, port: shoe}]}]"
DOWNLOAD = "/cases/100000/download"
PAGES = [
    "/api/alerts",
    "/api/pit/acknowledgements",
    "/api/pit/cases",
    "/api/pit/cases/100000",
    "/api/pit/players?player=heron",
    "/api/pit/watchlist",
    "/api/pit/tables/T1",
    "/api/tables/T1",
    "/audit?player=heron",
    "/audit/log",
    "/rounds/T1/1",
]


def seen_by_surveillance(pit, cards):
    """One round is over. The next is dealt, the same card is read twice, and a case is opened on it at once."""
    table = pit.service.parts.floor.table("T1")
    table.devices[0].opened()
    pit.send("seat_player", who="supervisor", seat=1, player="heron")
    pit.post("/api/pit/watchlist", "surveillance", id="watch", player="heron", watched=True)
    pit.send("wager", seat=1, ante=1000, first3=0)
    pit.send("void", who="supervisor", reason="Player left")
    pit.send("wager", seat=1, ante=1000, first3=0)
    for card in cards.split():
        table.observe(CardRead(card))
    (raised,) = pit.alerts()
    details = {"alerts": [raised["id"]], "rounds": [["T1", 1], ["T1", 2]], "players": ["heron"]}
    assert pit.post("/api/pit/cases", "surveillance", note="Held", details=details) is None
    assert pit.post("/api/pit/acknowledgements", "surveillance", alert=raised["id"], note="Seen") is None
    replies = {path: pit.request("GET", path, "surveillance") for path in [*PAGES, DOWNLOAD]}
    assert {reply.status_code for reply in replies.values()} == {200}
    case = ZipFile(BytesIO(replies.pop(DOWNLOAD).data))
    seen = {path: reply.text for path, reply in replies.items()}
    seen["pdf"] = text_of(case.read("case.pdf"))
    seen["floor"] = str(pit.beat())
    rounds = ZipFile(BytesIO(case.read("rounds.zip")))
    assert not re.search(rf"\b({cards.replace(' ', '|')})\b".encode(), rounds.read("events.jsonl"))
    times_and_salts = r"[0-9a-f]{10,64}|\d\d:\d\d(:\d\d)?|\"played_ms\":\d+"
    return {path: re.sub(times_and_salts, "", text) for path, text in seen.items()}


def test_no_page_of_surveillance_depends_on_a_live_card(make_pit, monkeypatch):
    monkeypatch.setattr("service.surveillance.cases._NUMBERS", [100_000])
    one, other = (seen_by_surveillance(make_pit(tables=SHOE), cards) for cards in ("As Kd 9h As", "2c 7d Jh 2c"))
    assert one == other
    assert "Duplicate card" in one["pdf"]
