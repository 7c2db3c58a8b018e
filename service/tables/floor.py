"""All of a venue's tables, and the one clock that serves their deadlines, silent devices and failed writes."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from service.basics.clock import Calendar, now_ms, steady_ms
from service.config.settings import Config
from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Refusal
from service.games.observations import Tick
from service.ledger.alerts import raise_alert
from service.ledger.clock_steps import LARGE_STEP_MS, jumped_from, record_step
from service.ledger.currency import set_currency
from service.ledger.entry import Entry
from service.ledger.events.players import PlayerWatched
from service.ledger.gaming_days import record_days, venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.players import LivePlayers
from service.ledger.store import DiskFailed
from service.tables.allowance import Allowance
from service.tables.closures import alerts_of_mistakes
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
    """Says what seems dead at a table. A shoe has no heartbeat, so it seems dead only when no card follows the bets."""
    current = table.shown.round
    if current.arrangements.status == "closed":
        return None
    for device in table.devices:
        if not device.online:
            return f"The {device.kind} has been offline for {SILENT_AFTER_S} seconds."
    if current.game.awaits_first_card(current.state):
        return f"The shoe has read no card for {SILENT_AFTER_S} seconds since the deal began."
    return None


class Floor:
    """The venue's tables. Whatever must hear of their changes adds itself to `listeners`."""

    def __init__(
        self, config: Config, ledger: Ledger, settle_sheet: SettleSheet | None = None, plan: StartPlan | None = None
    ) -> None:
        """Carries out the start's plan, or a new one if that is out of date. No thread runs until `start`."""
        if plan is None or not plan.is_current(ledger):
            plan = plan_start(config, ledger)
        self.calendar = _record_start(config, ledger, plan)

        self.listeners: list[Listener] = []
        self.rulebook = Rulebook(config, ledger, plan.history)
        self.players = LivePlayers(ledger)
        self._ledger = ledger
        self._changing_rules = threading.Lock()
        self._silent_since_ms: dict[str, int | None] = {}  # by table; None once the alert is raised
        self._stopping = threading.Event()
        self._clock = threading.Thread(target=self._keep_time, name="floor clock", daemon=True)

        allowance = Allowance(ledger, ledger.login_holders, self.calendar)
        self.tables: dict[str, Table] = {}
        for settings, setup in plan.tables:
            replayed = plan.in_play.get(settings.id)
            closure = plan.closures.get(settings.id)
            table = Table(
                settings, setup, ledger, self._changed, self.players, allowance, settle_sheet, replayed, closure
            )
            self.tables[table.id] = table
            with suppress(DiskFailed), table.contained():
                table.list_again(plan.lost_debts.get(table.id, []))
        if not ledger.latest(PlayerWatched.type):
            for table in self.tables.values():
                table.note(*adopt_watches(table.round.arrangements))
        self.follow_rulebook(now_ms())
        self._clock_offset_ms = now_ms() - steady_ms()

    def table(self, table_id: str) -> Table:
        """Gives a table. Raises Refusal if there is none of that name."""
        if table_id not in self.tables:
            raise Refusal("no_such_table", f"There is no table {table_id[:40]!r}.")
        return self.tables[table_id]

    def start(self) -> None:
        """Starts the devices' threads, and the floor's clock."""
        for table in self.tables.values():
            for device in table.devices:
                device.start()
        self._clock.start()

    def stop(self) -> None:
        """Stops the clock and the devices, and waits for their threads."""
        self._stopping.set()
        self._clock.join()
        devices = [device for table in self.tables.values() for device in table.devices]
        with ThreadPoolExecutor(32) as pool:  # each waits for its own thread
            pool.map(lambda device: device.stop(), devices)

    def follow_watchlist(self) -> None:
        """Puts every seat on watch or takes it off, as its player now stands on the watchlist."""
        with suppress(DiskFailed):
            self.players.now()
            for table in self.tables.values():
                with table.contained():
                    table.follow_watchlist()

    def follow_joins(self) -> None:
        """Looks for each debtor's stack again, once pseudonyms have been joined or parted."""
        self.players.now()
        for table in self.tables.values():
            with table.contained():
                table.find_debtors_again()

    def follow_rulebook(self, now: int) -> None:
        """Applies the changes of rules that are due. A round in play keeps the rules with which it began."""
        with suppress(DiskFailed), self._changing_rules:
            for table_id, offer in self.rulebook.apply_due(now):
                table = self.tables[table_id]
                with table.contained(), table.lock:
                    table.setup = table.setup.offering(offer)
                    table.note()  # with no events, this opens an idle round again under the new rules

    def beat(self, now: int) -> None:
        """Does all that depends on time passing. The floor's clock calls it twice a second."""
        self.follow_rulebook(now)
        self.follow_watchlist()
        for table in self.tables.values():
            with suppress(DiskFailed), table.contained():
                if table.fault:  # asked first, so as not to wait for the lock of a table that is only busy
                    table.recover()
                table.shown.work_out()
                current = table.shown.round
                deadline = current.game.deadline_ms(current.state)
                if deadline is not None and now >= deadline:
                    table.observe(Tick())
                self._listen_for_silence(table, now)

    def check_clock(self, now: int, steady: int) -> None:
        """Notices that the clock was set, before any table takes that for time having passed."""
        offset_ms = now - steady
        step_ms = offset_ms - self._clock_offset_ms
        self._clock_offset_ms = offset_ms
        if abs(step_ms) > _SMALL_STEP_MS:
            for table_id, since in self._silent_since_ms.items():
                if since is not None:
                    self._silent_since_ms[table_id] = since + step_ms
            for table in self.tables.values():
                table.observe(Tick(clock_was_set=True))
        if abs(step_ms) >= LARGE_STEP_MS:
            record_step(self._ledger, now - step_ms, now, self.calendar)

    def _listen_for_silence(self, table: Table, now: int) -> None:
        silence = silence_of(table)
        if silence is None:
            self._silent_since_ms.pop(table.id, None)
            return
        since = self._silent_since_ms.setdefault(table.id, now)
        if since is not None and now - since >= SILENT_AFTER_S * 1000:
            self._silent_since_ms[table.id] = None
            table.note(AlertRaised(AlertKind.DEVICE_SILENT, silence))

    def _keep_time(self) -> None:
        while not self._stopping.wait(_BEAT_S):
            try:
                now = now_ms()
                self.check_clock(now, steady_ms())
                self.beat(now)
            except Exception:  # every table's clock depends on this thread
                log.exception("The floor's clock missed a beat")

    def _changed(self, table: Table, entries: Sequence[Entry]) -> None:
        for listener in self.listeners:
            listener(table, entries)


def _record_start(config: Config, ledger: Ledger, plan: StartPlan) -> Calendar:
    """Records what has changed while the service was down: the clock, the venue's settings, and what must wait.

    Gives the calendar, which no longer changes while the service runs.
    """
    from_ms = jumped_from(ledger, now_ms())
    if from_ms is not None:
        record_step(ledger, from_ms, now_ms(), venue_calendar(ledger, config.day_start))
    set_currency(ledger, config.currency)
    calendar = record_days(ledger, config.day_start, now_ms())
    for alert in alerts_of_mistakes(config, list(plan.closures.values())):
        raise_alert(ledger, alert.kind, alert.message, alert.table)
    for notice in plan.notices:
        raise_alert(ledger, AlertKind.SETTING_NOT_APPLIED, notice.message, notice.table)
    return calendar
