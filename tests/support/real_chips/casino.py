"""The real service with a house table and a cash table, the chips around them, and how people give it a command."""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count
from random import Random

import orjson
from click.testing import CliRunner

from service.cli import main
from service.cli.paper import answer
from service.config import settings
from service.config.settings import load_config
from service.runtime.asking import Answerer
from tests.support.house_games import FILES
from tests.support.pit import Pit
from tests.support.real_chips.chips import Pile, RealTable
from tests.support.real_chips.clock import EVENINGS, WallClock

HOUSE_GAMES = list(FILES.values())
POKER_GAMES = (
    "variant: jacks_or_better",
    "variant: club, rake: {percent: 5, cap: 10}",
    "variant: jacks_or_better, rake: {percent: 10, cap: 5, before_draw: true}",
    "variant: club",
    "variant: lowball, rake: {percent: 2.5, cap: 3}",
)
SETTINGS = """
timezone: {zone}
gaming_day_starts: "06:00"
login_hours: 168
tables:
  - {{id: T1, game: {house}, approve_payouts_above: {threshold}}}
  - {{id: P1, game: five_card_draw, cash: true, clock_s: 0, {poker}, approve_payouts_above: {threshold}}}
  - {{id: F1, game: five_card_draw, clock_s: 0, approve_payouts_above: off}}
"""
REGULARS = ("Ann", "Bob", "Cy", "Di", "Ed")


class NotNow(Exception):
    """A step cannot be taken as things stand."""


def need(condition):
    if not condition:
        raise NotNow


class Casino:
    def __init__(self, seed, folder, monkeypatch):
        self.random = Random(seed)
        self.folder = folder
        zone, evening = EVENINGS[(seed + seed // len(HOUSE_GAMES)) % len(EVENINGS)]
        self.clock = WallClock(zone, evening, monkeypatch)
        self.settings = SETTINGS.format(
            zone=zone,
            house=HOUSE_GAMES[seed % len(HOUSE_GAMES)],
            poker=POKER_GAMES[seed % len(POKER_GAMES)],
            threshold=self.random.choice((200, 2000, 5000)),
        )
        self._spare_processes(monkeypatch)
        self.pit = Pit(folder, self.settings)
        monkeypatch.setattr(settings, "load_config", lambda _: self.pit.config)  # or it is half of a night's work

        for person in ("dealer", "dealer2", "supervisor", "supervisor2"):
            self.pit.get("/api/tables", person)  # a first login goes on record, and would look like a request acting

        self.house = RealTable("T1", is_banked=True)
        self.poker = RealTable("P1", is_banked=False)
        self.tables = (self.house, self.poker)
        self.for_fun = RealTable("F1", is_banked=False)  # its play chips are no money, so nobody follows them
        self.supervisors = ("supervisor", "supervisor2")  # the one who has the shift comes first
        self.cage = Pile()
        self.outside = Pile()  # where chips go that are paid out apart from play
        self.pockets = defaultdict(Pile)  # by player
        self.filed = {}  # each month's win, as its return was last filed
        self.confirmed = []  # the requests that confirmed adjustments
        self.interruptions = ()  # the steps that may come between a preview and its confirmation

        self.story = []
        self.happened = Counter()
        self.numbers = count(1)  # for requests and slips

    def _spare_processes(self, monkeypatch):
        """Has sheets read and settled in this process. A child would take a second to start, after every restart."""

        def ask(_, question):
            reply = answer(self.pit.config.database, orjson.loads(orjson.dumps(question)))
            return orjson.loads(orjson.dumps(reply))

        monkeypatch.setattr(Answerer, "ask", ask)

    def chance(self, share):
        return self.random.random() < share

    def pick(self, choices):
        """Gives one of the choices. If there is none, the step cannot be taken."""
        choices = list(choices)
        need(choices)
        return self.random.choice(choices)

    def amount(self, most=60):
        """Gives some whole pounds."""
        return 100 * self.random.randint(1, most)

    def note(self, what, detail=""):
        """Puts something that has happened within a step into the story, and counts it."""
        self.story.append(f"      ({what}) {detail}")
        self.happened[what] += 1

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

    def adjust(self, table, kind, fields, made, unless=(), *, at_once=False):
        """Previews an adjustment and confirms it. `made(preview)` is called once it counts, which may be never.

        One that needs a second supervisor may be left waiting for a later step, unless it is to be resolved `at_once`.
        """
        shown = self.preview(table, kind, fields, unless)
        signer = self.supervisors[1] if self.supervisors[0] in shown["not_by"] else self.supervisors[0]
        confirmation = {"type": kind, "preview": shown["preview"]} | fields
        is_interrupted = not at_once and self._is_interrupted()
        view = self.act(commands_of(table), signer, confirmation, ANY_REFUSAL if is_interrupted else ())
        self.confirmed.append((commands_of(table), confirmation))

        if not any(each["id"] == shown["preview"] and each["status"] == "pending" for each in view["adjustments"]):
            made(shown)
            return
        table.pending[shown["preview"]] = lambda: made(shown)
        if at_once or self.chance(0.6):
            self.approve(table, shown["preview"])

    def _is_interrupted(self):
        """Now and then has somebody else act between a preview and its confirmation, which may then be refused."""
        if not self.chance(0.1):
            return False
        self.note("somebody acts before a preview is confirmed")
        with suppress(NotNow):
            self.pick(self.interruptions)(self)
        return True

    def approve(self, table, adjustment):
        """Has a second supervisor approve an adjustment, or decline it if it no longer comes to what was shown."""
        (listed,) = [each for each in self.view(table)["adjustments"] if each["id"] == adjustment]
        second = "supervisor2" if listed["by"] == "supervisor" else "supervisor"
        try:
            self.send(table, "approve_adjustment", second, ANY_REFUSAL, adjustment=adjustment)
        except NotNow:
            self.decline(table, adjustment)
            return
        self.note("a second supervisor approves")
        table.pending.pop(adjustment)()
        self.changes_nothing(commands_of(table), second, {"type": "approve_adjustment", "adjustment": adjustment})

    def decline(self, table, adjustment):
        self.send(table, "decline_adjustment", "supervisor2", adjustment=adjustment, reason="Not borne out")
        del table.pending[adjustment]

    def pay(self, tray, hand, amount):
        """Moves chips from a tray to a hand's player, or takes them if the amount is negative."""
        tray.give(self.pockets[hand.player], amount)
        hand.paid += amount

    def hands(self):
        """Gives every hand that is over, after its table, round and seat."""
        for table in self.tables:
            for played in table.rounds:
                yield from ((table, played, seat, hand) for seat, hand in played.hands.items())

    def win_in(self, month):
        """Gives the house's win in a month such as `2026-03`."""
        days = {played.day for table in self.tables for played in table.rounds}
        return sum(table.win_on(day) for table in self.tables for day in days if f"{day:%Y-%m}" == month)

    def end_round(self, table, number):
        """Puts the round in play among those that are over."""
        table.in_play.number = number
        table.in_play.day = self.clock.today
        table.rounds.append(table.in_play)
        table.in_play = None


class _AnyRefusal:
    def __contains__(self, code):
        return code != "internal_server_error"


ANY_REFUSAL = _AnyRefusal()


def commands_of(table):
    return f"/api/tables/{table.id}/commands"
