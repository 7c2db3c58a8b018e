"""The real service, as people reach it: by its routes and its command line."""

import orjson
from click.testing import CliRunner

from service.cli import main
from service.cli.paper import answer
from service.config import settings
from service.config.settings import load_config
from service.runtime.asking import Answerer
from tests.support.pit import Pit
from tests.support.real_chips.story import NightStory, need


class _AnyRefusal:
    def __contains__(self, code):
        return code != "internal_server_error"


ANY_REFUSAL = _AnyRefusal()


def commands_of(table):
    return f"/api/tables/{table.id}/commands"


class ServiceScreens(NightStory):
    def __init__(self, seed, clock, folder, yaml, monkeypatch):
        super().__init__(seed)
        self.clock = clock
        self.folder = folder
        self.supervisors = ("supervisor", "supervisor2")  # the one who has the shift comes first
        self._spare_processes(monkeypatch)
        self.pit = Pit(folder, yaml)
        monkeypatch.setattr(settings, "load_config", lambda *_: self.pit.config)  # or it is half of a night's work
        self.log_in()

    def log_in(self):
        for person in ("dealer", "dealer2", *self.supervisors):
            self.pit.get("/api/tables", person)  # a first login goes on record, and would look like a request acting

    def _spare_processes(self, monkeypatch):
        """Has sheets read and settled in this process. A child would take a second to start, after every restart."""

        def ask(_, question):
            reply = answer(self.pit.config.database, orjson.loads(orjson.dumps(question)))
            return orjson.loads(orjson.dumps(reply))

        monkeypatch.setattr(Answerer, "ask", ask)

    def view(self, table):
        return self.pit.get(f"/api/tables/{table.id}")

    def round_now(self, table):
        """Gives the game and its state, from which a random player chooses a move. No chips move by it."""
        return self.pit.service.parts.floor.table(table.id).round

    def edit_settings(self, old, new):
        path = self.pit.config.path
        path.write_text(path.read_text().replace(old, new))
        self.pit.config = load_config(path)

    def restart(self):
        self.pit.restart()

    def cli(self, command, *words):
        """Runs `pitwatch` in this process, and gives what it prints."""
        result = CliRunner().invoke(main.get_command(None, command), list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, f"pitwatch {command}: {result.output}"
        return result.stdout

    @property
    def config_option(self):
        return f"--config={self.pit.config.path}"

    def post(self, path, who, body, unless=()):
        """Gives the reply. A refusal whose code is in `unless` ends the step, and any other is a failure."""
        self.clock.wait(1000)
        reply = self.pit.request("POST", path, who, json=body).json
        told = {name: value for name, value in body.items() if name not in ("id", "witness", "incoming")}
        self.story.append(f"      {who} {path.removeprefix('/api')} {told}")
        if error := reply.get("error"):
            self.story.append(f"      refused: {error['message']}")
            need(error["code"] not in unless)
            raise AssertionError(f"refused as {error['code']}")
        return reply

    def act(self, path, who, body, unless=()):
        """Posts something that goes on record. Now and then the reply is lost, and the same request is sent again."""
        body = {"id": str(next(self.numbers))} | body
        reply = self.post(path, who, body, unless)
        if self.chance(0.06):
            self.note("a reply is lost")
            if self.chance(0.08):
                self.note("a request is sent again after a restart")
                self.restart()
            self.changes_nothing(path, who, body)
        return reply

    def changes_nothing(self, path, who, body):
        last = self.pit.ledger.last_id()
        reply = self.pit.request("POST", path, who, json={"id": str(next(self.numbers))} | body)
        assert reply.status_code < 500
        assert self.pit.ledger.last_id() == last, f"this acted twice: {body}"

    def send(self, table, kind, who=None, unless=(), /, **fields):
        """Gives a table a command, by default as its dealer, and gives the new view."""
        return self.act(commands_of(table), who or table.dealer, {"type": kind} | fields, unless)

    def preview(self, table, kind, fields, unless=()):
        return self.post(f"/api/tables/{table.id}/previews", self.supervisors[0], {"type": kind} | fields, unless)
