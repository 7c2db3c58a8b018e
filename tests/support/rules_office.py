"""A service whose rules are changed through its own pages. The floor's clock is driven by hand."""

import re

from service.app import Service
from service.basics.clock import HOUR_MS, Calendar, now_ms
from service.config.settings import load_config
from tests.support.evidence import run
from tools.harness.previews import give_by_api
from tools.harness.venue import PASSWORD, Venue

TABLES = """
tables:
  - {id: T1, game: three_card_draw, approve_payouts_above: off, limits: {ante: [10, 200]}}
  - {id: P1, game: five_card_draw}
"""
USUAL, RICHER = [1, 3, 6, 30, 60, 100], [1, 3, 6, 30, 50, 200]


class Office:
    def __init__(self, folder):
        self.path, self.service, self._tokens = Venue(folder, TABLES).config_path, None, {}
        self.restart()

    def restart(self, *replacement):
        if self.service:
            self.service.close()
        if replacement:
            self.path.write_text(self.path.read_text().replace(*replacement))
        self.service = Service(load_config(self.path))
        self.floor, self.client = self.service.parts.floor, self.service.app.test_client(use_cookies=False)

    def restore(self, backup):
        """Gives what the command says."""
        self.service.close()
        self.service, self._tokens = None, {}
        said = self.cli("restore", backup)
        self.restart()
        return said

    def back_up(self):
        return self.cli("backup").splitlines()[0]

    def alerts(self, kind):
        return [each for each in self.open("/api/alerts").json["alerts"] if each["kind"] == kind]

    def open(self, path, who="supervisor", **options):
        if who not in self._tokens:
            self._tokens[who] = self.client.post("/api/login", json={"user": who, "password": PASSWORD}).json["token"]
        headers = {"Authorization": f"Bearer {self._tokens[who]}"}
        return self.client.open(path, method="POST" if options else "GET", headers=headers, **options)

    def send(self, kind, table="T1", **fields):
        view = give_by_api(lambda path, body: self.open(path, json=body).json, table, kind, fields)
        assert "error" not in view, view

    def begin_round(self):
        self.send("wager", seat=1, ante=1000)
        self.send("close_bets")

    def end_round(self):
        self.send("decide", seat=1, decision="fold")
        self.send("reveal")
        self.send("finish")

    def play(self):
        self.begin_round()
        self.end_round()

    def show(self, table="T1", pays=RICHER, **typed):
        """The form as it is sent, and the page that comes back with the edge."""
        page = self.open(f"/audit/rules/new?table={table}").text
        form = dict(re.findall(r'<input (?:type="hidden" )?name="([^"]+)" value="([^"]*)"', page))
        form |= {name: ", ".join(map(str, pays)) for name in form if name.endswith(".first3")}
        form |= {"table": table, "game": re.search(r'value="(\w+)" selected', page)[1]}
        form |= {"reason": "Better take-up", "reference": "GC-17"} | typed
        return form, self.open("/audit/rules/new", data=form)

    def propose(self, **typed):
        form, reply = self.show(**typed)
        form |= {"action": "propose", "shown": re.search(r'name="shown" value="([^"]+)"', reply.text)[1]}
        assert self.open("/audit/rules/new", data=form).status_code == 303
        return form, re.search(r'name="shown" value="([^"]+)"', self.open("/audit/rules").text)[1]

    def resolve(self, shown, action="approve", who="supervisor2"):
        return self.open("/audit/rules", who, data={"shown": shown, "action": action})

    def in_hours(self, hours):
        return f"{Calendar(self.service.parts.config.day_start).local(now_ms() + hours * HOUR_MS):%Y-%m-%dT%H:%M}"

    def terms(self, table="T1"):
        return self.floor.table(table).round.terms

    @property
    def pays(self):
        return self.terms()["rules"]["paytables"]["first3"]

    def cli(self, *words):
        result = run(*words, "--config", self.path)
        assert result.exit_code == 0, result.output
        return result.output

    def declare(self, *options):
        days = "--from=2020-01-01", "--to=2999-01-01"
        self.cli("trial", "add", "Spring", "--proprietor=P", "--licence=L", *days, *options)
