"""Two gaming days with every sort of transfer in them, played through the real service.

Yesterday at T1: in a first session, p1 wins 30.00 in round 1 and loses 20.00 in round 2. A second session opens, and
p2 wins 30.00 in round 3. Round 1 is corrected to a win of 60.00. T2 has a round in no session, and P1 a raked hand.

Today at T1: the 30.00 still owed for round 1 is paid, p2 loses 20.00 in round 4, and the second session closes 5.00
short. Then come a round and totals from paper, and a third session opens.
"""

import time
from datetime import date

from service.basics.clock import HOUR_MS, MINUTE_MS, now_ms
from tests.support.bad_night import poker_steps
from tests.support.evidence import rows_of, run
from tests.support.trays import LOSES, correct, enter, tick_off

TABLES = """
tables:
  - {id: T1, game: three_card_draw}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw, cash: true, clock_s: 0, rake: {percent: 5, cap: 10}}
"""


class TwoDays:
    def __init__(self, make_pit, monkeypatch, settings=""):
        self._monkeypatch = monkeypatch
        self._true_ns = time.time_ns
        self.yesterday, self.today = date(2031, 3, 4), date(2031, 3, 5)
        self.set_clock(1_930_420_800_000)  # 20:00 UTC on the first of those days
        self.pit = make_pit(settings, TABLES)
        self._first_day()
        self.pit.restart(lambda: self.set_clock(now_ms() + 11 * HOUR_MS))
        self._second_day()

    def set_clock(self, time_ms):
        ahead_ns = time_ms * 10**6 - self._true_ns()
        self._monkeypatch.setattr(time, "time_ns", lambda: self._true_ns() + ahead_ns)

    def _first_day(self):
        pit = self.pit
        enter(pit, opener=1000)
        pit.send("seat_player", who="supervisor", seat=1, player="p1")
        pit.play()
        pit.play(cards=LOSES)
        enter(pit, fill=200, closer=1090, drop=100, opener=1090)
        pit.send("seat_player", who="supervisor", seat=1, player="p2")
        pit.play()
        correct(pit, ante=2000)
        pit.play("T2")
        for kind, fields in poker_steps():
            pit.send(kind, "P1", **fields)

    def _second_day(self):
        pit = self.pit
        tick_off(pit)
        pit.play(cards=LOSES)
        enter(pit, closer=995, drop=50)
        self.set_clock(now_ms() + HOUR_MS)
        pit.paper_round(now_ms() - 30 * MINUTE_MS)
        period = {"from_ms": now_ms() - 20 * MINUTE_MS, "to_ms": now_ms() - 10 * MINUTE_MS}
        pit.send("enter_paper_totals", who="supervisor", house_net=45_00, reason="=Outage", **period)
        enter(pit, opener=500)

    def cli(self, *words):
        return run(*words, "--config", self.pit.config.path)

    def rows(self, *options):
        """Exports the journal."""
        result = self.cli("export", "--format", "journal", *options)
        assert result.exit_code == 0, result.stderr
        return rows_of(result.stdout)

    def on(self, day):
        return f"--from={day}", f"--to={day}"
