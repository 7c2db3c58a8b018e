"""All of a venue's tables, and the one clock that serves their deadlines, silent devices and failed writes."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from service.basics.clock import now_ms, steady_ms
from service.config.settings import Config
from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Refusal
from service.games.observations import Tick
from service.ledger.alerts import raise_alert
from service.ledger.clock_steps import LARGE_STEP_MS, jumped_from, record_step
from service.ledger.currency import set_currency
from service.ledger.entry import Entry
from service.ledger.events.players import PlayerWatched
from service.ledger.gaming_days import record_days
from service.ledger.ledger import Ledger
from service.ledger.players import LivePlayers
from service.ledger.store import DiskFailed
from service.tables.allowance import Allowance
from service.tables.context import SettleSheet
from service.tables.rulebook import Rulebook
from service.tables.seating import adopt_watches
from service.tables.start import StartPlan, plan_start
from service.tables.table import Listener, Table

log = logging.getLogger(__name__)

SILENT_AFTER_S = 30
_BEAT_S = 0.5
_SMALL_STEP_MS = 2000


def silence_of(table: Table) -> str | None:
    """What seems dead at a table. A shoe has no heartbeat: it is known dead only when no card follows the bets."""
    shown = table.shown
    if shown.round.arrangements.status == "closed":
        return None
    if offline := [device.kind for device in table.devices if not device.online]:
        return f"The {offline[0]} has been offline for {SILENT_AFTER_S} seconds."
    if shown.round.game.awaits_first_card(shown.round.state):
        return f"The shoe has read no card for {SILENT_AFTER_S} seconds since the deal began."
    return None


class Floor:
    def __init__(
        self, config: Config, ledger: Ledger, settle_sheet: SettleSheet | None = None, plan: StartPlan | None = None
    ) -> None:
        self.listeners: list[Listener] = []
        self._ledger, self._calendar = ledger, config.calendar
        plan = plan if plan and plan.is_current(ledger) else plan_start(config, ledger)
        if (from_ms := jumped_from(ledger, now_ms())) is not None:
            record_step(ledger, from_ms, now_ms(), config.calendar)
        set_currency(ledger, config.currency)
        record_days(ledger, config.calendar)
        for notice in plan.notices:
            raise_alert(ledger, AlertKind.SETTING_NOT_APPLIED, notice.message, notice.table)
        self.rulebook = Rulebook(config, ledger, plan.history)
        self.players = LivePlayers(ledger)
        allowance = Allowance(ledger, ledger.login_holders, config.calendar)
        self.tables = {
            each.id: Table(
                each,
                setup,
                ledger,
                self._changed,
                self.players,
                allowance,
                settle_sheet,
                plan.in_play.get(each.id),
            )
            for each, setup in plan.tables
        }
        for table in () if ledger.latest(PlayerWatched.type) else self.tables.values():
            table.note(*adopt_watches(table.round.arrangements))
        self._changing_rules = threading.Lock()
        self.follow_rulebook(now_ms())
        self._clock_offset_ms = now_ms() - steady_ms()
        self._silent_since_ms: dict[str, int | None] = {}  # None once the alert is raised
        self._stopping = threading.Event()
        self._clock = threading.Thread(target=self._keep_time, name="floor clock", daemon=True)

    def table(self, table_id: str) -> Table:
        if table_id not in self.tables:
            raise Refusal("no_such_table", f"There is no table {table_id[:40]!r}.")
        return self.tables[table_id]

    def start(self) -> None:
        for table in self.tables.values():
            for device in table.devices:
                device.start()
        self._clock.start()

    def stop(self) -> None:
        self._stopping.set()
        self._clock.join()
        with ThreadPoolExecutor(32) as pool:
            pool.map(lambda device: device.stop(), [each for table in self.tables.values() for each in table.devices])

    def follow_watchlist(self) -> None:
        with suppress(DiskFailed):
            self.players.now()
            for table in self.tables.values():
                with table.contained():
                    table.follow_watchlist()

    def follow_rulebook(self, now: int) -> None:
        """A table takes up its new rules at once if nothing is at stake, and otherwise with its next round."""
        with suppress(DiskFailed), self._changing_rules:
            for table_id, offer in self.rulebook.apply_due(now):
                table = self.tables[table_id]
                with table.contained(), table.lock:
                    table.setup = table.setup.offering(offer)
                    table.note()

    def beat(self, now: int) -> None:
        self.follow_rulebook(now)
        self.follow_watchlist()
        for table in self.tables.values():
            with suppress(DiskFailed), table.contained():
                if table.fault:  # or this would wait for the lock of a table that is busy
                    table.recover()
                table.shown.work_out()
                current = table.shown.round
                deadline = current.game.deadline_ms(current.state)
                if deadline is not None and now >= deadline:
                    table.observe(Tick())
                self._listen_for_silence(table, now)

    def check_clock(self, now: int, steady: int) -> None:
        """Notices that the clock was set, before any table takes that for time having passed."""
        step_ms, self._clock_offset_ms = now - steady - self._clock_offset_ms, now - steady
        if abs(step_ms) > _SMALL_STEP_MS:
            self._silent_since_ms = {table: since and since + step_ms for table, since in self._silent_since_ms.items()}
            for table in self.tables.values():
                table.observe(Tick(clock_was_set=True))
        if abs(step_ms) >= LARGE_STEP_MS:
            record_step(self._ledger, now - step_ms, now, self._calendar)

    def _listen_for_silence(self, table: Table, now: int) -> None:
        if (silence := silence_of(table)) is None:
            self._silent_since_ms.pop(table.id, None)
            return
        since = self._silent_since_ms.setdefault(table.id, now)
        if since is not None and now - since >= SILENT_AFTER_S * 1000:
            self._silent_since_ms[table.id] = None
            table.note(AlertRaised(AlertKind.DEVICE_SILENT, silence))

    def _keep_time(self) -> None:
        while not self._stopping.wait(_BEAT_S):
            try:
                self.check_clock(now := now_ms(), steady_ms())
                self.beat(now)
            except Exception:  # every table's clock depends on this thread
                log.exception("The floor's clock missed a beat")

    def _changed(self, table: Table, entries: Sequence[Entry]) -> None:
        for listener in self.listeners:
            listener(table, entries)
