"""A running table. Every command and every reading of a device takes the same three steps, under the table's lock:

1. Decide which events follow from it. That changes nothing (`dispatch.decide`, or the game's `observe`).
2. Store them in the ledger, in one transaction (`Table._store`).
3. Only then show the new state to the screens (`Table._publish`).

When a write fails, nobody can be sure what reached the disk, or which cards went by meanwhile. The table then refuses
everything. Once it can write again, it reloads from the ledger and lets its game decide whether to hold.

A table whose round cannot be replayed or shown is out of service. It shows a blank round with the reason, so that no
screen and no other table has to know, and takes no command but those by which a supervisor brings it back. A table
whose own settings are at fault is out of service until a start finds them mended, and is shown as it was left.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256

import orjson
from msgspec.structs import replace

from service.basics.clock import now_ms
from service.basics.currency import in_currency
from service.config.settings import TableConfig
from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Context, Event, Json, Refusal
from service.games.observations import Fault, Observation
from service.ledger.alerts import raise_alert
from service.ledger.currency import currency_of
from service.ledger.entry import Draft, Entry
from service.ledger.events.table import DeviceChanged, RoundSetAside, RoundTriedAgain, WritesResumed
from service.ledger.ledger import Ledger, Receipt
from service.ledger.notes import Notes
from service.ledger.players import LivePlayers
from service.ledger.store import DiskFailed
from service.tables.adjustments import paper_process, workflow
from service.tables.adjustments.older_ticks import listing_again
from service.tables.adjustments.ticks import UndoneTick
from service.tables.allowance import Allowance
from service.tables.camera import Camera
from service.tables.closures import TableClosure
from service.tables.commands import Caller, TryAgain
from service.tables.context import CommandContext, SettleSheet, TableWrite
from service.tables.debtors import Debtors
from service.tables.devices import SerialDevice
from service.tables.dispatch import decide
from service.tables.disputes import note_set_aside
from service.tables.gate import OUT_OF_SERVICE, require_allowed
from service.tables.restore_answers import with_paid_seats_ticked
from service.tables.rounds import Round, advance
from service.tables.salvage import salvage
from service.tables.seating import follow_watchlist
from service.tables.setup import TableSetup
from service.tables.state import RebuiltRound, TableState
from service.tables.view import TableHealth, TableView

log = logging.getLogger(__name__)

Listener = Callable[["Table", Sequence[Entry]], None]
"""Is told of every change, with the entries stored for it. It runs under the table's lock, so it must be quick."""

_MOST_TRIES = 3
_KEPT_CHANGING = (
    "The table kept changing while this was being worked out, so nothing was stored. "
    "Have the dealer wait a few seconds, and send it again."
)
_NOBODY = Caller("", "")
_RESTARTED = Fault("restart", "The service restarted during this round, so cards may have gone unread.")
_WRITE_FAILED = Fault("write_failed", "The record could not be written for a time, so cards may be missing.")


class Table:
    """One table of the venue, with its round in play and its devices."""

    shown: TableView
    """The table as last published. It may be read without the lock."""

    def __init__(
        self,
        config: TableConfig,
        setup: TableSetup,
        ledger: Ledger,
        listener: Listener,
        players: LivePlayers,
        allowance: Allowance,
        settle_sheet: SettleSheet | None = None,
        replayed: RebuiltRound | None = None,
        closure: TableClosure | None = None,
    ) -> None:
        """Takes the table up where the ledger left it. Without `settle_sheet`, paper is settled in this process."""
        self.id = config.id
        self.config = config
        self.setup = setup
        self.lock = threading.RLock()
        self.closure = closure
        self.fault = closure.message if closure else None  # why the table refuses every command, in words
        self.out_of_service = closure is not None
        self._stacks_left: Json | None = None  # as far as they are known, while it is out of service

        self.cameras: dict[str, Camera] = {
            each.view: Camera(each.view, self.observe, self.devices_changed) for each in config.cameras
        }
        serial = [SerialDevice(settings, self.observe, self.devices_changed) for settings in config.devices]
        self.devices: list[SerialDevice | Camera] = [*serial, *self.cameras.values()]
        self._online = [False] * len(self.devices)  # as last recorded

        self._ledger = ledger
        self._listener = listener
        self._players = players
        self._allowance = allowance
        self._notes = Notes(ledger)
        self._currency = currency_of(ledger, "")
        self._settle_sheet = settle_sheet or partial(paper_process.settle, ledger)
        self._sheet_lock = threading.Lock()

        if closure:
            self._show_closed(replayed)
            return
        with self.contained():
            self._state = TableState.load(ledger, self.id, setup, replayed)
            self._record_restart()
            self._publish([])
            self.shown.work_out()

    @property
    def round(self) -> Round:
        return self._state.round

    # Commands

    def command(self, command_id: str, kind: str, fields: Json, caller: Caller, meant_for: int | None = None) -> None:
        """Carries a command out, once however often it is sent. `meant_for` is the round that its sender saw.

        Raises Refusal or pydantic's ValidationError, having changed nothing.
        """
        with note_set_aside(self._ledger, self._notes, self.id, command_id, kind, fields, caller) as fields:
            receipt = _receipt(command_id, kind, fields, meant_for)
            # A sheet of paper rounds takes seconds to settle, so it has a lock of its own and play goes on meanwhile.
            is_sheet = workflow.settles_a_sheet(self._state.outstanding, kind, fields)
            settle_sheet = paper_process.RememberingSettler(self._ledger, self._settle_sheet)
            with self._sheet_lock if is_sheet else self.lock:
                for _ in range(_MOST_TRIES):
                    if self._try_command(receipt, kind, fields, caller, meant_for, settle_sheet):
                        return
            raise Refusal("table_in_use", _KEPT_CHANGING)

    def _try_command(
        self,
        receipt: Receipt,
        kind: str,
        fields: Json,
        caller: Caller,
        meant_for: int | None,
        settle_sheet: SettleSheet,
    ) -> bool:
        """Decides a command and stores it. Gives False if the table or the signer's allowance changed in between."""
        with self.lock:
            self._require_service()
            if self._has_carried_out(receipt):
                return True
            state = self._state
            context = self._command_context(caller, settle_sheet)
            if workflow.was_confirmed(context, kind, fields):
                return True
            self._require_round(meant_for)
            if kind == "try_again":
                require_allowed(context, kind, supervised=bool(caller.supervisor))
                TryAgain.model_validate(fields)
                self._try_again(caller, receipt)
                return True
            self._require_tried_first(kind)

        write = decide(context, kind, fields)

        with self.lock:
            has_failed = self.fault and not self.out_of_service
            if has_failed or self._state is not state or self.setup is not context.setup:
                return False
            return self._store(write, context.now_ms, receipt)

    def preview(self, kind: str, fields: Json, meant_for: int | None = None, supervisor: str = "") -> Json:
        """Says what an adjustment would do, and whether it would need a second person if `supervisor` signed for it."""
        with self.lock:
            self._require_service()
            self._require_round(meant_for)
            self._require_tried_first(kind)
            context = self._command_context(Caller(supervisor, "", supervisor), self._settle_sheet)
        return workflow.preview(context, kind, fields)

    def _has_carried_out(self, receipt: Receipt) -> bool:
        """Whether the same command is on record under the same id."""
        earlier = self._ledger.receipt(self.id, receipt.id)
        if earlier and earlier != receipt:
            raise Refusal("id_reused", "That id was already used for a different command.")
        return earlier is not None

    def _require_service(self) -> None:
        if self.closure:
            raise Refusal("out_of_service", self.closure.message)
        self.recover()

    def _require_round(self, meant_for: int | None) -> None:
        if meant_for not in (None, self.round.number):
            raise Refusal("round_over", f"That was meant for round {meant_for}; this is round {self.round.number}.")

    def _command_context(self, caller: Caller, settle_sheet: SettleSheet) -> CommandContext:
        return CommandContext(
            caller=caller,
            now_ms=now_ms(),
            config=self.config,
            setup=self.setup,
            round=self._state.round,
            seq=self._state.seq,
            outstanding=self._state.outstanding,
            debtors=self._debtors(),
            unapproved=self.shown.unapproved,
            shoe_online=self._is_shoe_online(),
            ledger=self._ledger,
            players=self._players.now(),
            allowance=self._allowance,
            currency=self._currency,
            settle_sheet=settle_sheet,
        )

    def _debtors(self) -> Debtors:
        return Debtors(self._state.round, self._state.arrivals, self._players)

    # Storing and showing

    def _store(self, write: TableWrite, time_ms: int, receipt: Receipt | None = None) -> bool:
        """Stores a write, and then shows it. Gives False if another table's write has made it out of date."""
        try:
            # No other table can write in here, so two cannot both spend the same supervisor's allowance.
            with self._ledger.transaction():
                if write.is_outdated():
                    return False
                entries = self._append(write.drafts, write.caller, time_ms, receipt)
                state = self._state.after(write.following, entries, write.reopens)
                if events := self._threshold_events(state, time_ms):
                    drafts = [Draft.of(event, state.round.number) for event in events]
                    further = self._append(drafts, write.caller, time_ms)
                    state = state.after(state.round, further)
                    entries += further
        except DiskFailed as failure:
            self._fail(str(failure))
            raise
        self._state = state
        if any(entry.type == RoundSetAside.type for entry in entries):
            self._take_up_fresh_round()
        elif not self.out_of_service:
            self.fault = None
        self._publish(entries)
        return True

    def _append(self, drafts: list[Draft], by: Caller, time_ms: int, receipt: Receipt | None = None) -> list[Entry]:
        drafts = [_in_currency(draft, self._currency) for draft in drafts]
        return self._ledger.append(self.id, drafts, by.name, supervisor=by.supervisor, time_ms=time_ms, receipt=receipt)

    def _threshold_events(self, state: TableState, time_ms: int) -> list[Event]:
        for_money = state.round.game.for_money(state.round.state)
        return state.threshold_events(self.config.approval_threshold(for_money), self._allowance, time_ms)

    def _publish(self, entries: Sequence[Entry]) -> None:
        """Replaces the table's view, and tells the listener, which pushes it to the screens."""
        devices = [
            {
                "driver": device.driver,
                "kind": device.kind,
                "status": "online" if online else "offline",
                "problem": device.problem,
            }
            for device, online in zip(self.devices, self._online, strict=True)
        ]
        health = TableHealth(devices, self.fault, self.out_of_service, self.closure is not None, self._stacks_left)
        outstanding = self._state.outstanding.view(self._debtors(), self._ledger.login_holders)
        outstanding["epoch"] = self._ledger.epoch
        self.shown = TableView(self.config, self.setup, self._state, outstanding, health, self._currency)
        self._listener(self, entries)

    # Readings, and other events that nobody asked for

    def observe(self, observation: Observation) -> None:
        """Takes a device's reading. It never raises, since a device's thread must outlive any fault here."""
        with self.lock:
            try:
                self.recover()
                if not self.out_of_service:
                    self._record(self._events_from(observation))
            except DiskFailed:
                pass  # it was shown and logged where it happened, and recovery will hold the round
            except Exception:  # a reading was lost, just as it is when a write fails
                log.exception("Table %s could not take a reading", self.id)
                self._fail("A reading could not be recorded.")

    def note(self, *events: Event) -> None:
        """Stores events of the table's own, such as an alert. They are dropped while the disk refuses writes."""
        with self.lock:
            if self.fault:
                return
            try:
                self._record(events)
            except DiskFailed:
                log.warning("Table %s could not record %s", self.id, [event.type for event in events])

    def follow_watchlist(self) -> None:
        """Puts seats on watch or takes them off, as their players now stand on the watchlist."""
        if follow_watchlist(self.shown.round.arrangements, self._players):  # usually nothing, which needs no lock
            with self.lock:
                self.note(*follow_watchlist(self.round.arrangements, self._players.now()))

    def find_debtors_again(self) -> None:
        """Shows the chips to move afresh, since joining or parting pseudonyms may change whose a stack is."""
        if self._state.outstanding.open:
            with self.lock:
                self._publish([])

    def devices_changed(self) -> None:
        """Records each device that has come online or gone offline, and shows any problem that one reports."""
        with self.lock:
            changes = []
            for place, device in enumerate(self.devices):
                if device.online != self._online[place]:
                    self._online[place] = not self._online[place]
                    changes.append(DeviceChanged(device.driver, self._online[place], place))
            self.note(*changes)
            self._publish([])

    def _events_from(self, observation: Observation) -> list[Event]:
        current = self.round
        context = Context(now_ms(), watched=frozenset(current.arrangements.watched), shoe_online=self._is_shoe_online())
        events = current.game.observe(current.state, observation, context)
        return with_paid_seats_ticked(current, events, self._state.outstanding.restore.paid_seats, context.now_ms)

    def _is_shoe_online(self) -> bool:
        return all(device.online for device in self.devices if device.kind not in ("shuffler", "camera"))

    def _record(self, events: Sequence[Event]) -> None:
        """Stores events in nobody's name. With none, it still opens an idle round again if its terms have changed."""
        time_ms = now_ms()
        following, drafts = advance(self.round, events, self.setup, time_ms)
        if drafts:
            self._store(TableWrite(following, drafts, _NOBODY), time_ms)

    # Restarts and faults

    def _record_restart(self) -> None:
        """Tells the game that the service was down, so that it can hold a round whose cards may be missing."""
        self._record(self._events_from(_RESTARTED))
        self._record(self._threshold_events(self._state, now_ms()))

    def _show_closed(self, replayed: RebuiltRound | None) -> None:
        """Shows a closed table as it was left, if that can be done. It stores nothing, not even a first round."""
        if replayed:
            try:
                self._state = TableState.load(self._ledger, self.id, self.setup, replayed)
                self._publish([])
                self.shown.work_out()
                return
            except DiskFailed:
                raise
            except Exception:  # it will be found out of service once its settings are mended
                log.exception("Table %s cannot be shown", self.id)
        self._state = TableState.blank(self._ledger, self.id, self.setup)
        self._publish([])

    def list_again(self, lost: Sequence[UndoneTick]) -> None:
        """Puts the debts that an earlier release lost back among the chips to move."""
        with self.lock:
            if lost and not self.fault:
                drafts = listing_again(lost, self._state.outstanding.open)
                reopens = [each.adjustment for each in lost]
                self._store(TableWrite(self.round, drafts, _NOBODY, reopens=reopens), now_ms())

    def recover(self) -> None:
        """Tries the disk again after a failed write. Raises DiskFailed while it still fails."""
        with self.lock:
            if self.fault and not self.out_of_service:
                self._state = TableState.load(self._ledger, self.id, self.setup)
                self._record([WritesResumed(), *self._events_from(_WRITE_FAILED)])
                log.warning("Table %s can write again", self.id)

    @contextmanager
    def contained(self) -> Iterator[None]:
        """Takes this table out of service if the block fails by a fault of Pitwatch's own, which goes no further."""
        try:
            yield
        except DiskFailed:
            raise
        except Exception:
            log.exception("Table %s is out of service", self.id)
            with self.lock:
                self._go_out_of_service()

    def _fail(self, why: str) -> None:
        if not self.fault:
            log.error("Table %s refuses commands: %s", self.id, why)
            self.fault = f"{why} Nothing is being recorded: call the supervisor, and keep the round on paper."
            self._publish([])

    def _try_again(self, caller: Caller, receipt: Receipt) -> None:
        """Takes the round up as a start would. Raises Refusal, having changed nothing, if it still cannot be played."""
        state = self._playable_state()
        if state is None:
            raise Refusal("still_out_of_service", "Pitwatch still cannot work out this round. Set it aside.")
        self._return_to_service(state)
        self._store(TableWrite(self.round, [Draft.of(RoundTriedAgain(), self.round.number)], caller), now_ms(), receipt)
        with self.contained():
            self._record_restart()

    def _require_tried_first(self, kind: str) -> None:
        if kind == "set_round_aside" and self.out_of_service and self._playable_state():
            raise Refusal("try_first", "This round can be played now. Try it again.")

    def _playable_state(self) -> TableState | None:
        """Gives the state that a start would find, unless it fails a rehearsal or has failed since it was tried."""
        entries = self._ledger.round_entries(self.id, self.round.number, RoundTriedAgain.type, RoundSetAside.type)
        if entries and entries[-1].type == RoundTriedAgain.type:
            return None
        try:
            state = TableState.load(self._ledger, self.id, self.setup)
            self._rehearse(state)
        except DiskFailed:
            raise
        except Exception:
            log.exception("Table %s is still out of service", self.id)
            return None
        return state

    def _rehearse(self, state: TableState) -> None:
        """Does what a table must be able to do in a state, and stores nothing."""
        current = state.round
        advance(current, current.game.observe(current.state, _RESTARTED, Context(now_ms())), self.setup, now_ms())
        current.game.deadline_ms(current.state)
        health = TableHealth([], None, out_of_service=False, settings_at_fault=False, stacks_left=None)
        TableView(self.config, self.setup, state, {}, health, self._currency).work_out()

    def _take_up_fresh_round(self) -> None:
        """Returns to service once a round has been set aside. The blank state lacked what a start would read."""
        self._return_to_service(self._state)
        try:
            with self.contained():
                self._state = TableState.load(self._ledger, self.id, self.setup)
        except DiskFailed as failure:
            self._fail(str(failure))

    def _return_to_service(self, state: TableState) -> None:
        self._state = state
        self.out_of_service = False
        self.fault = None
        self._stacks_left = None

    def _go_out_of_service(self) -> None:
        if not self.out_of_service:
            self._state = TableState.blank(self._ledger, self.id, self.setup)
            self.out_of_service = True
            self.fault = OUT_OF_SERVICE
            with suppress(DiskFailed):
                self._stacks_left = salvage(self._ledger, self.id, self.round.number, self.setup).stacks_view()
            self._publish([])
            raise_alert(self._ledger, AlertKind.OUT_OF_SERVICE, OUT_OF_SERVICE, self.id)


def _receipt(command_id: str, kind: str, fields: Json, meant_for: int | None) -> Receipt:
    body = orjson.dumps([kind, meant_for, fields], option=orjson.OPT_SORT_KEYS)
    return Receipt(command_id, sha256(body).digest()[:16])


def _in_currency(draft: Draft, currency: str) -> Draft:
    """Writes the amounts in an alert's message in the venue's currency, which no game knows."""
    if draft.type != AlertRaised.type:
        return draft
    alert = draft.read(AlertRaised)
    return Draft.of(replace(alert, message=in_currency(alert.message, currency)), draft.round)
