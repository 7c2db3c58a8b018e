"""A running table. Commands and observations pass through one lock: decided, stored, and only then shown.

When a write fails, nobody can be sure what reached the disk, or which cards went by meanwhile. The table then refuses
everything, and once it can write again it reloads from the ledger and lets its game decide whether to hold.

A table whose round cannot be replayed or shown is out of service until the next start. It then writes nothing, and
shows a blank round with the reason, so that no screen and no other table has to know.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import sha256

import orjson

from service.basics.clock import now_ms
from service.basics.currency import in_currency
from service.config.settings import TableConfig
from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Context, Event, Json, Refusal, Untyped
from service.games.observations import Fault, Observation
from service.ledger.alerts import raise_alert
from service.ledger.currency import currency_of
from service.ledger.entry import Draft, Entry
from service.ledger.events.table import RestoreNoted
from service.ledger.ledger import Ledger, Receipt
from service.ledger.notes import Notes
from service.ledger.players import LivePlayers
from service.ledger.store import DiskFailed
from service.tables.adjustments import paper_day, path
from service.tables.adjustments.plan import AdjustmentContext, SettleSheet
from service.tables.allowance import Allowance
from service.tables.camera import Camera
from service.tables.commands import Caller, CommandContext
from service.tables.deciding import decide
from service.tables.devices import SerialDevice
from service.tables.finished_rounds import note_set_aside
from service.tables.rounds import Round, advance
from service.tables.seating import follow_watchlist
from service.tables.setup import TableSetup
from service.tables.start import OUT_OF_SERVICE
from service.tables.state import ReplayedRound, TableState
from service.tables.view import TableHealth, TableView

log = logging.getLogger(__name__)

Listener = Callable[["Table", Sequence[Entry]], None]
"""Told of every change, with the entries stored for it. It runs under the table's lock, so it must be quick."""

_MOST_TRIES = 3
_NOBODY = Caller("", "")
_RESTARTED = Fault("restart", "The service restarted during this round, so cards may have gone unread.")
_RESTORED = Fault("restored", "The record was restored from a backup. This table may have played on, and paid, since.")


class Table:
    def __init__(
        self,
        config: TableConfig,
        setup: TableSetup,
        ledger: Ledger,
        listener: Listener,
        players: LivePlayers,
        allowance: Allowance,
        settle_sheet: SettleSheet | None = None,
        in_play: ReplayedRound | None = None,
    ) -> None:
        """Without `settle_sheet`, a day on paper is settled in this process."""
        self._settle_sheet = settle_sheet or partial(paper_day.settle, ledger)
        self._players, self._one_sheet = players, threading.Lock()
        self._allowance = allowance
        self.id, self.config, self.setup = config.id, config, setup
        self.cameras: dict[str, Camera] = {
            each.view: Camera(each.view, self.observe, self.devices_changed) for each in config.cameras
        }
        serial = [SerialDevice(settings, self.observe, self.devices_changed) for settings in config.devices]
        self.devices: list[SerialDevice | Camera] = [*serial, *self.cameras.values()]
        self.fault: str | None = None
        self.out_of_service, self._currency = False, currency_of(ledger, "")
        self._ledger, self._listener, self.lock = ledger, listener, threading.RLock()
        self._notes = Notes(ledger)
        self._online = [False] * len(self.devices)
        with self.contained():
            self._standing = TableState.load(self._ledger, self.id, self.setup, in_play)
            self._start_again()
            self._publish([])
            self.shown.work_out()

    @property
    def round(self) -> Round:
        return self._standing.round

    @contextmanager
    def contained(self) -> Iterator[None]:
        """A fault of Pitwatch's own in here takes this table out of service, and goes no further."""
        try:
            yield
        except DiskFailed:
            raise
        except Exception:
            log.exception("Table %s is out of service", self.id)
            with self.lock:
                self._go_out_of_service()

    def command(self, command_id: str, kind: str, fields: Json, caller: Caller, meant_for: int | None = None) -> None:
        """Carries a command out once. Raises Refusal or pydantic's ValidationError, having changed nothing."""
        with note_set_aside(self._notes, self.id, command_id, kind, fields, caller) as storable:
            self._command(command_id, kind, storable, caller, meant_for)

    def _command(self, command_id: str, kind: str, fields: Json, caller: Caller, meant_for: int | None) -> None:
        body = orjson.dumps([kind, meant_for, fields], option=orjson.OPT_SORT_KEYS)
        receipt = Receipt(command_id, sha256(body).digest()[:16])
        # A sheet takes seconds to settle. The table plays on meanwhile, and a resend waits to find it done.
        with self._one_sheet if path.settles_a_sheet(self._standing.outstanding.open, kind, fields) else self.lock:
            if not any(self._attempt(kind, fields, caller, meant_for, receipt) for _ in range(_MOST_TRIES)):
                in_use = "The table kept changing while this was being worked out, so nothing was stored."
                raise Refusal("table_in_use", f"{in_use} Have the dealer wait a few seconds, and send it again.")

    def _attempt(self, kind: str, fields: Json, caller: Caller, meant_for: int | None, receipt: Receipt) -> bool:
        """False if the table, or the signer's allowance, changed while this was decided."""
        with self.lock:
            self._require_service()
            if earlier := self._ledger.receipt(self.id, receipt.id):
                if earlier != receipt:
                    raise Refusal("id_reused", "That id was already used for a different command.")
                return True
            scene = self._scene(caller)
            if "preview" in fields and path.was_confirmed(scene, kind, fields):
                return True
            self._require_round(meant_for)
            standing, context = self._standing, self._context(scene.now.now_ms, caller)
        write = decide(scene, kind, fields, context)
        with self.lock:
            if self.fault or self._standing is not standing or self.setup is not scene.now.setup:
                return False
            return self._store(write, context.now_ms, receipt)

    def preview(self, kind: str, fields: Json, meant_for: int | None = None, supervisor: str = "") -> Json:
        """What an adjustment would do, and whether it would need a second person if `supervisor` signed for it."""
        with self.lock:
            self._require_service()
            self._require_round(meant_for)
            scene = self._scene(Caller(supervisor, "", supervisor))
        return path.preview(scene, kind, fields)

    def observe(self, observation: Observation) -> None:
        """Never raises: a device's thread must outlive any fault here."""
        with self.lock:
            try:
                self.recover()
                if not self.out_of_service:
                    self._observe(observation)
            except DiskFailed:
                pass  # shown and logged where it happened; recovery holds the round
            except Exception:  # a reading was lost, which is what a failed write means
                log.exception("Table %s could not take a reading", self.id)
                self._fail("A reading could not be recorded.")

    def note(self, *events: Event) -> None:
        """Stores events of the table's own, such as an alert. They are dropped while the disk refuses writes."""
        with self.lock:
            if not self.fault:
                try:
                    self._record(events)
                except DiskFailed:
                    log.warning("Table %s could not record %s", self.id, [event.type for event in events])

    def follow_watchlist(self) -> None:
        if follow_watchlist(self.shown.round.arrangements, self._players):
            with self.lock:
                self.note(*follow_watchlist(self.round.arrangements, self._players.now()))

    def devices_changed(self) -> None:
        with self.lock:
            was, self._online = self._online, [device.online for device in self.devices]
            changes = [
                Untyped("device_changed", {"driver": device.driver, "online": online, "device": place})
                for place, (device, online) in enumerate(zip(self.devices, self._online, strict=True))
                if online != was[place]
            ]
            self.note(*changes)
            self._publish([])

    def recover(self) -> None:
        """After a failed write, tries the disk again. Raises DiskFailed while it still fails."""
        with self.lock:
            if self.fault and not self.out_of_service:
                self._standing = TableState.load(self._ledger, self.id, self.setup)
                lost = Fault("write_failed", "The record could not be written for a time, so cards may be missing.")
                held = self.round.game.observe(self.round.state, lost, self._context(now_ms()))
                self._record([Untyped("writes_resumed", {}), *held])
                log.warning("Table %s can write again", self.id)

    def _context(self, now: int, caller: Caller = _NOBODY) -> Context:
        shoe_online = all(device.online for device in self.devices if device.kind not in ("shuffler", "camera"))
        return Context(now, bool(caller.supervisor), frozenset(self.round.arrangements.watched), shoe_online)

    def _start_again(self) -> None:
        restored = self._ledger.chain_latest(self.id)[0].epoch < self._ledger.epoch and not self.round.is_empty()
        events = self.round.game.observe(
            self.round.state, _RESTORED if restored else _RESTARTED, self._context(now_ms())
        )
        noted = [Untyped(RestoreNoted.type, {}), AlertRaised(AlertKind.RESTORED, _RESTORED.message)] if restored else []
        self._record([*noted, *events])
        self._record(self._threshold_events(self._standing, now_ms()))

    def _require_service(self) -> None:
        if self.out_of_service:
            raise Refusal("out_of_service", OUT_OF_SERVICE)
        self.recover()

    def _require_round(self, meant_for: int | None) -> None:
        if meant_for not in (None, self.round.number):
            raise Refusal("round_over", f"That was meant for round {meant_for}; this is round {self.round.number}.")

    def _scene(self, caller: Caller) -> AdjustmentContext:
        unapproved, players = self.shown.unapproved, self._players.now()
        current, seq, outstanding, _ = self._standing
        now = CommandContext(current, self.setup, caller, now_ms(), seq, unapproved, players)
        return AdjustmentContext(
            now,
            self.id,
            self._ledger,
            outstanding.open,
            outstanding.rulings,
            self.config,
            self._allowance,
            self._currency,
            self._settle_sheet,
        )

    def _observe(self, observation: Observation) -> None:
        self._record(self.round.game.observe(self.round.state, observation, self._context(now_ms())))

    def _record(self, events: Sequence[Event]) -> None:
        now = now_ms()
        following, drafts = advance(self.round, events, self.setup, now)
        if drafts:
            self._store(path.TableWrite(following, drafts, _NOBODY), now)

    def _store(self, write: path.TableWrite, now: int, receipt: Receipt | None = None) -> bool:
        """Stores a write with what follows from it. False if another table's write has made it out of date."""
        following, caller = write.following, write.caller
        drafts = [self._in_currency(draft) if draft.type == AlertRaised.type else draft for draft in write.drafts]
        append = partial(self._ledger.append, self.id, actor=caller.name, supervisor=caller.supervisor, time_ms=now)
        try:
            # No other table can write in here, so two cannot both spend the same supervisor's allowance.
            with self._ledger.transaction():
                if write.is_outdated():
                    return False
                entries = append(drafts, receipt=receipt)
                standing = self._standing.after(following, entries)
                if events := self._threshold_events(standing, now):
                    more = append([Draft(event.type, event.data, following.number) for event in events])
                    standing, entries = standing.after(following, more), entries + more
        except DiskFailed as failure:
            self._fail(str(failure))
            raise
        self._standing, self.fault = standing, None
        self._publish(entries)
        return True

    def _threshold_events(self, standing: TableState, now: int) -> list[Event]:
        for_money = standing.round.game.for_money(standing.round.state)
        return standing.threshold_events(self.config.approval_threshold(for_money), self._allowance, now)

    def _in_currency(self, raised: Draft) -> Draft:
        return raised._replace(data=raised.data | {"message": in_currency(raised.data["message"], self._currency)})

    def _fail(self, why: str) -> None:
        if not self.fault:
            log.error("Table %s refuses commands: %s", self.id, why)
            self.fault = f"{why} Nothing is being recorded: call the supervisor, and keep the round on paper."
            self._publish([])

    def _go_out_of_service(self) -> None:
        if not self.out_of_service:
            self._standing = TableState.blank(self._ledger, self.id, self.setup)
            self.out_of_service, self.fault = True, OUT_OF_SERVICE
            self._publish([])
            raise_alert(self._ledger, AlertKind.OUT_OF_SERVICE, OUT_OF_SERVICE, self.id)

    def _publish(self, entries: Sequence[Entry]) -> None:
        devices = [
            {
                "driver": device.driver,
                "kind": device.kind,
                "status": "online" if online else "offline",
                "problem": device.problem,
            }
            for device, online in zip(self.devices, self._online, strict=True)
        ]
        condition = TableHealth(devices, self.fault, self.out_of_service)
        self.shown = TableView(self.config, self.setup, self._standing, condition, self._currency)
        self._listener(self, entries)
