"""A venue with a marker planted in each kind of restricted fact, and who may find each one."""

import re
import uuid
from datetime import date
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote

from service.app import Service
from service.basics.clock import now_ms
from service.cameras.tokens import CameraId, issue_token
from service.games.observations import CardRead
from service.ledger.events.cameras import SpotPicturesKept
from service.ledger.events.reporting import GivenDay
from service.ledger.people import People
from service.ledger.signing import signing_key
from service.ledger.staff import token_hash
from service.reports.comparison.given import give_figures
from tests.support.forked_venue import ForkedVenue
from tools.harness.venue import PASSWORD

METRICS_TOKEN = "marker-metrics-token"
SETTINGS = f"""
metrics_token: {METRICS_TOKEN}
tables:
  - {{id: T1, game: three_card_draw, devices: [{{driver: beetek, port: T1.shoe}}]}}
  - {{id: T2, game: three_card_draw}}
  - {{id: P1, game: five_card_draw, clock_s: 3600, devices: [{{driver: beetek, port: P1.shoe}}]}}
"""

# The readers. Both cases name NAMED, who has also added the auditor's login STAND_IN, and so knows its password.
NOBODY_LOGGED_IN, NAMED, STAND_IN = None, "supervisor", "stand-in"
READERS = (NOBODY_LOGGED_IN, "dealer", STAND_IN, NAMED, "auditor", "supervisor2", "surveillance")
OUTSIDER = "whoever is handed a bundle of T1"

NO_ONE = frozenset()
UNNAMED_OFFICE = frozenset({"auditor", "supervisor2", "surveillance"})
OFFICE = UNNAMED_OFFICE | {NAMED, STAND_IN}

# No card is in two of these, and none is a word, as "As" is, or an example on a page.
HOUSE_SHOWN, HOUSE_FOLDED, HOUSE_DEALER = "5h 6d 7c", "Qs Jh 3d", "Kd 9s 4c 2h"
HOUSE_LIVE = "2c 3c 5c 6c 8c 9c Tc Jc Qc Kc"
POKER_FOLDED = "2s 3s 4s 5s 6s 7s 8s Ts Js Ks"
POKER_READ_TWICE = "Qd"
POKER_LIVE = "3h 4h 6h 7h 8h 5d Th Qh Kh 4d"


class Marker(NamedTuple):
    fact: str
    pattern: re.Pattern
    readers: frozenset  # who may find it


def any_of(*texts):
    """Each as a whole word, so that no hash or time matches by chance."""
    return re.compile(rf"(?<![\w.#-])({'|'.join(map(re.escape, texts))})(?![\w])")


class PlantedVenue:
    """The real service in this process, with no thread running."""

    def __init__(self, folder):
        self.venue = ForkedVenue(folder, SETTINGS)
        self.config = self.venue.config
        self.service = Service(self.config)
        self.app, self.ledger = self.service.app, self.service.parts.ledger
        self.http = self.app.test_client(use_cookies=False)
        self.markers, self.tokens = [], {}
        self._plant_cards()
        self._plant_players()
        self._plant_office_business()
        self._plant_cases()
        self._plant_credentials()

    def close(self):
        self.service.close()
        self.venue.close()

    def log_in(self, who):
        return self.http.post("/api/login", json={"user": who, "password": PASSWORD}).json["token"]

    def request(self, method, path, who, headers=None, **options):
        if who and who not in self.tokens:
            self.tokens[who] = self.log_in(who)
        login = {"Authorization": f"Bearer {self.tokens[who]}"} if who else {}
        return self.http.open(path, method=method, headers=login | (headers or {}), **options)

    def get(self, path, who="surveillance"):
        return self.request("GET", path, who).json

    def post(self, path, who, **body):
        reply = self.request("POST", path, who, json={"id": str(uuid.uuid4())} | body)
        assert reply.status_code == 200, reply.text
        return reply.json

    def send(self, kind, table, who="dealer", **fields):
        return self.post(f"/api/tables/{table}/commands", who, type=kind, **fields)

    def adjust(self, kind, table, **fields):
        shown = self.request("POST", f"/api/tables/{table}/previews", "supervisor2", json={"type": kind} | fields)
        assert shown.status_code == 200, shown.text
        self.send(kind, table, "supervisor2", preview=shown.json["preview"], **fields)

    def marker(self, fact):
        return next(marker for marker in self.markers if marker.fact == fact)

    def _mark(self, fact, readers, *texts):
        self.markers.append(Marker(fact, any_of(*texts), frozenset(readers)))

    def _pull(self, cards, table):
        for card in cards.split():
            self.service.parts.floor.table(table).observe(CardRead(card))

    def _deal_at_t1(self, cards):
        for seat in (1, 2):
            self.send("wager", "T1", seat=seat, ante=1000, first3=0)
        self._pull(cards, "T1")

    def _plant_cards(self):
        for table in ("T1", "P1"):
            self.service.parts.floor.table(table).devices[0].opened()
        self.send("seat_player", "T1", "supervisor2", seat=1, player="heron")
        self._deal_at_t1(f"{HOUSE_SHOWN} {HOUSE_FOLDED} {HOUSE_DEALER}")
        self.send("decide", "T1", seat=1, decision="stand")
        self.send("decide", "T1", seat=2, decision="fold")
        self.send("reveal", "T1")
        self._keep_pictures()
        self.send("finish", "T1")
        self._deal_at_t1(HOUSE_LIVE)

        for seat in (1, 2):
            self.send("sit_down", "P1", seat=seat)
        self.send("seat_player", "P1", "supervisor2", seat=1, player="egret")
        self.send("deal", "P1")
        self._pull(POKER_FOLDED, "P1")
        self.send("fold", "P1", seat=self.get("/api/tables/P1")["turn"]["seat"])
        self.send("finish", "P1")
        self.send("deal", "P1")
        self._pull(f"{POKER_READ_TWICE} {POKER_READ_TWICE}", "P1")  # its alert names the card, once that may be told
        self.adjust("void", "P1", reason="A card twice")
        nets = [{"seat": seat, "net": 0} for seat in (1, 2)]
        self.adjust("correct", "P1", target_round=1, reason="Antes given back", seats=nets)
        self.send("deal", "P1")
        self._pull(POKER_LIVE, "P1")
        (self.alert,) = [each["id"] for each in self.get("/api/alerts")["alerts"] if each["kind"] == "duplicate_card"]

        self._mark("live cards of a house game", NO_ONE, *HOUSE_LIVE.split())
        self._mark("live cards between players", NO_ONE, *POKER_LIVE.split())
        self._mark("folded cards within the delay", NO_ONE, *POKER_FOLDED.split())
        self._mark("an alert's card within the delay", NO_ONE, POKER_READ_TWICE)
        self._mark("folded cards of a house game", OFFICE | {OUTSIDER}, *HOUSE_FOLDED.split())

    def _keep_pictures(self):
        table, picture = self.service.parts.floor.table("T1"), b"marker-picture"
        still = self.app.extensions["cameras"].stills.keep(picture, now_ms())
        table.note(still)
        table.note(SpotPicturesKept(seat=1, spot="ante", label="Ante", before=still, after=still, round=1))
        self.picture_digest = still.sha256
        self._mark("a camera's picture", OFFICE, picture.decode())

    def _plant_players(self):
        self.post("/api/pit/players/identity", "surveillance", player="heron", name="Markername", card="5550123987")
        self.post("/api/pit/watchlist", "surveillance", player="heron", watched=True, reason="marker-watch-reason")
        self.send("note_dispute", "T1", "supervisor2", target_round=1, note="marker-dispute-note")
        self._mark("a player's name", OFFICE, "Markername")
        self._mark("a membership card", NO_ONE, "5550123987")
        self._mark("the reason for a watch", OFFICE, "marker-watch-reason")
        self._mark("a dispute's note", OFFICE, "marker-dispute-note")

    def _plant_office_business(self):
        self.post("/api/pit/people", NAMED, name=STAND_IN, role="auditor", password=PASSWORD)
        self.post("/api/pit/acknowledgements", "surveillance", alert=self.alert, note="marker-acknowledgement")
        witness = {"user": "dealer", "password": PASSWORD}
        self.post("/api/pit/chips/T2", "supervisor2", count={"kind": "opener", "chips": [[500, 8647]]}, witness=witness)
        give_figures(self.ledger, "marker-figures.csv", [GivenDay("B9", date(2026, 1, 5), 97_531_00, 0, 60, None)])
        self._mark("who has a login", OFFICE, STAND_IN)
        self._mark("an acknowledgement's note", OFFICE, "marker-acknowledgement")
        self._mark("another table's count", OFFICE, "8647", "4323500", "43,235")
        self._mark("daily figures", OFFICE, "marker-figures.csv", "9753100", "97,531")

    def _plant_cases(self):
        """The first names its supervisor from the start, and the second only after it was handed over."""
        rounds = [["T1", 1], ["T1", 2], ["P1", 1], ["P1", 2], ["P1", 3]]
        details = {"rounds": rounds, "alerts": [self.alert], "staff": [NAMED]}
        details |= {"players": ["heron", "marker-suspect"], "amount": 86_420_00}
        first = self.post("/api/pit/cases", "surveillance", note="marker-case-note", details=details)
        second = self.post("/api/pit/cases", "surveillance", note="marker-later-note", details={"rounds": rounds})
        self.cases = [first["number"], second["number"]]
        first_path, second_path = (f"/api/pit/cases/{number}" for number in self.cases)

        upload = {"X-Request-Id": "upload", "X-File-Name": quote("marker-file-name.txt")}
        self.request("POST", f"{first_path}/attachments", "surveillance", upload, data=b"marker-attachment")
        self.post(f"{first_path}/notes", "surveillance", note="marker-erased-note")
        *_, attachment, note = self.get(first_path)["story"]
        self.attachment = attachment["id"]
        self.post(f"{first_path}/erasures", "surveillance", item=note["id"])

        incoming = {"user": NAMED, "password": PASSWORD}
        self.post("/api/pit/handovers", "supervisor2", note="marker-handover-note", incoming=incoming)
        self.post(second_path, "surveillance", version=self.get(second_path)["version"], changes={"staff": [NAMED]})

        self._mark("a handover's note", OFFICE, "marker-handover-note")
        self._mark("a case's number", UNNAMED_OFFICE, str(self.cases[0]))
        self._mark("the number of a case that named them later", UNNAMED_OFFICE, str(self.cases[1]))
        self._mark("a case's note", UNNAMED_OFFICE, "marker-case-note", "marker-later-note")
        self._mark("a case's details", UNNAMED_OFFICE, "marker-suspect", "8642000", "86,420")
        self._mark("an attachment", UNNAMED_OFFICE, "marker-attachment")
        self._mark("an attachment's name", UNNAMED_OFFICE, "marker-file-name.txt")
        self._mark("an attachment's hash", UNNAMED_OFFICE, sha256(b"marker-attachment").hexdigest())
        self._mark("that there is a case", UNNAMED_OFFICE, "case_opened", "Opened case", 'route="/api/pit/cases')
        self._mark("an erased note", NO_ONE, "marker-erased-note")

    def _plant_credentials(self):
        login_token, camera_token = self.log_in("dealer2"), issue_token(self.ledger, CameraId("T1", "overhead"))
        hashes = [person.password_hash.rpartition("$")[2] for person in People(self.ledger.store).all()]
        signing_key(self.config.signing_key_path)
        self._mark("a password", NO_ONE, PASSWORD)
        self._mark("a password's hash", NO_ONE, *hashes)
        self._mark("a login's token", NO_ONE, login_token, token_hash(login_token))
        self._mark("a camera's token", NO_ONE, camera_token, token_hash(camera_token))
        self._mark("the token for metrics", NO_ONE, METRICS_TOKEN)
        self._mark("the signing key", NO_ONE, self.config.signing_key_path.read_text().splitlines()[1])
