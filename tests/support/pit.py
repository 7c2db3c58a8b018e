"""The real service in this process, with no thread running: a test calls `beat` where a second would pass."""

import uuid

import orjson

from service.app import Service
from service.basics.clock import now_ms
from service.supervision.personal_monitor import PersonalFileMonitor
from tests.support.evidence import run
from tools.harness.previews import give_by_api
from tools.harness.venue import PASSWORD, Venue

TABLES = """
tables:
  - {id: T1, game: three_card_draw}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw}
"""


class Pit:
    def __init__(self, folder, settings):
        self.config, self._tokens = Venue(folder, settings).config, {}
        self._open()

    def _open(self):
        self.service = Service(self.config)
        self.ledger, self.board = self.service.parts.ledger, self.service.app.extensions["pit"].board
        self._http = self.service.app.test_client(use_cookies=False)

    def restart(self, meanwhile=None):
        self.service.close()
        if meanwhile:
            meanwhile()
            self._tokens = {}
        self._open()

    def log_in(self, who):
        """Gives the token of a new login."""
        return self._http.post("/api/login", json={"user": who, "password": PASSWORD}).json["token"]

    def _login(self, who):
        if who not in self._tokens:
            self._tokens[who] = self.log_in(who)
        return {"Authorization": f"Bearer {self._tokens[who]}"}

    def request(self, method, path, who="supervisor", headers=None, **options):
        return self._http.open(path, method=method, headers=self._login(who) | (headers or {}), **options)

    def get(self, path, who="supervisor"):
        return self.request("GET", path, who).json

    def post(self, path, who="supervisor", **body):
        """Gives the code of the refusal, or None."""
        reply = self.request("POST", path, who, json={"id": str(uuid.uuid4())} | body)
        return reply.json.get("error", {}).get("code")

    def attempt(self, kind, table="T1", who="dealer", **fields):
        """Gives the view, or the refusal."""
        return give_by_api(lambda path, body: self.request("POST", path, who, json=body).json, table, kind, fields)

    def send(self, kind, table="T1", who="dealer", **fields):
        view = self.attempt(kind, table, who, **fields)
        assert "error" not in view, view
        return view

    def play(self, table="T1", who="dealer", cards="5h 6d 7c"):
        """One seat stands with an Ante of 10.00. The straight wins 30.00, and `2s 3d 8c` loses 20.00."""
        if self.get(f"/api/tables/{table}", who)["on_duty"] not in ("", who):
            self.send("take_table", table, who)
        self.send("wager", table, who, seat=1, ante=1000, first3=0)
        self.send("close_bets", table, who)
        self.send("decide", table, who, seat=1, decision="stand")
        self.send("reveal", table, who)
        self.send("show", table, who, seat="dealer", cards=["Kd", "9s", "4c", "2h"])
        self.send("show", table, who, seat=1, cards=cards.split())
        self.send("finish", table, who)

    def paper_round(self, played_at_ms):
        """The house wins 10.00."""
        seats = [{"seat": 1, "ante": 1000, "decision": "fold"}]
        self.send("enter_paper_round", who="supervisor", seats=seats, played_at_ms=played_at_ms, reason="Outage")

    def files_holding(self, text):
        return [file.name for file in self.config.database.parent.glob("*.*") if text in file.read_bytes()]

    def cli(self, *words):
        """Gives what a command prints, which must succeed."""
        result = run(*words, "--config", self.config.path)
        assert result.exit_code == 0, result.output
        return result.stdout

    def verify(self):
        self.cli("verify")

    def alerts(self):
        monitor = self.service.app.extensions["pit"].tray_monitor
        assert monitor.search_history()  # as the service does when it starts
        monitor.look()  # as the service does each second
        return self.get("/api/alerts")["alerts"]

    def look_at_personal_file(self):
        """As the service does each minute."""
        (monitor,) = [worker for worker in self.service.workers if isinstance(worker, PersonalFileMonitor)]
        monitor.look()

    def beat(self, feed=None, later_ms=0):
        """The tiles that a screen is sent, by table. Without a `feed`, it is a new screen."""
        self.board.beat(now_ms() + later_ms)
        message = (feed or self.board.feed(lambda _: True))()
        return {tile["table"]: tile for tile in orjson.loads(orjson.dumps(message))["tiles"]}
