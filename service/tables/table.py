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
from hashlib import sha256

import orjson

from service.basics.clock import now_ms
from service.basics.currency import in_currency
from service.config.settings import TableConfig
from service.games.game import ALERT, Context, Event, Json, Refusal, alert
from service.games.observations import Fault, Observation
from service.ledger.adjustments import open_adjustments
from service.ledger.alerts import raise_alert
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED, closed_round
from service.ledger.currency import currency_of
from service.ledger.entry import Draft, Entry
from service.ledger.ledger import Ledger, Receipt
from service.ledger.players import LivePlayers
from service.ledger.store import DiskFailed
from service.tables.adjustments import path
from service.tables.adjustments.commands import FOLLOW_UPS
from service.tables.adjustments.outstanding import Outstanding
from service.tables.adjustments.plan import Scene
from service.tables.arrangements import PAYOUT_WITHHELD, RESTORE_NOTED, STACK_MOVED, TABLE_EVENTS
from service.tables.camera import Camera
from service.tables.commands import TABLE_COMMANDS, Caller, Situation
from service.tables.devices import Device
from service.tables.gate import refusal_of, unapproved_payouts
from service.tables.past import note_dispute, summary
from service.tables.rounds import Round, advance, first_round, replay, round_in_play
from service.tables.seating import follow_watchlist
from service.tables.setup import Setup
from service.tables.stack_moves import with_stack_moves
from service.tables.start import OUT_OF_SERVICE
from service.tables.view import TableView

log = logging.getLogger(__name__)

Listener = Callable[["Table", Sequence[Entry]], None]
"""Told of every change, with the entries stored for it. It runs under the table's lock, so it must be quick."""

_NOBODY = Caller("", "")
_RESTARTED = Fault("restart", "The service restarted during this round, so cards may have gone unread.")
_RESTORED = Fault("restored", "The record was restored from a backup. This table may have played on, and paid, since.")
_NOT_PLAY = {*TABLE_EVENTS, ROUND_OPENED, ROUND_CLOSED, ROUND_CORRECTED}


class Table:
    def __init__(
        self, config: TableConfig, setup: Setup, ledger: Ledger, listener: Listener, players: LivePlayers
    ) -> None:
        self._players = players
        self.id, self.config, self.setup = config.id, config, setup
        self.cameras: dict[str, Camera] = {
            each.view: Camera(each.view, self.observe, self.devices_changed) for each in config.cameras
        }
        serial = [Device(settings, self.observe, self.devices_changed) for settings in config.devices]
        self.devices: list[Device | Camera] = [*serial, *self.cameras.values()]
        self.fault: str | None = None
        self.out_of_service, self._currency = False, currency_of(ledger, "")
        self._outstanding = Outstanding(ledger.epoch)
        self._ledger, self._listener, self.lock = ledger, listener, threading.RLock()
        self._online = [False] * len(self.devices)
        with self.contained():
            self._load()
            self._start_again()
            self._publish([])
            self.shown.work_out()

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
        body = orjson.dumps([kind, meant_for, fields], option=orjson.OPT_SORT_KEYS)
        receipt = Receipt(command_id, sha256(body).digest()[:16])
        with self.lock:
            self._require_service()
            if earlier := self._ledger.receipt(self.id, command_id):
                if earlier != receipt:
                    raise Refusal("id_reused", "That id was already used for a different command.")
                return
            scene = self._scene(caller)
            now = scene.now.now_ms
            if "preview" in fields and path.was_confirmed(scene, kind, fields):
                return
            self._require_round(meant_for)
            if kind in FOLLOW_UPS:
                following, drafts, caller = path.follow_up(scene, kind, fields)
            elif path.is_adjustment(self.round, kind):
                following, drafts, caller = path.confirm(scene, kind, fields)
            elif refusal := refusal_of(self.round, kind, bool(caller.supervisor), bool(self.shown.unapproved)):
                raise refusal
            elif kind == "note_dispute":
                following, drafts = self.round, [note_dispute(self._ledger, self.id, fields)]
            else:
                following, drafts = advance(self.round, self._decide(scene.now, kind, fields), self.setup, now)
            self._store(following, drafts, now, caller, receipt)

    def preview(self, kind: str, fields: Json, meant_for: int | None = None) -> Json:
        with self.lock:
            self._require_service()
            self._require_round(meant_for)
            return path.preview(self._scene(_NOBODY), kind, fields)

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
                Event("device_changed", {"driver": device.driver, "online": online, "device": place})
                for place, (device, online) in enumerate(zip(self.devices, self._online, strict=True))
                if online != was[place]
            ]
            self.note(*changes)
            self._publish([])

    def recover(self) -> None:
        """After a failed write, tries the disk again. Raises DiskFailed while it still fails."""
        with self.lock:
            if self.fault and not self.out_of_service:
                self._load()
                lost = Fault("write_failed", "The record could not be written for a time, so cards may be missing.")
                held = self.round.game.observe(self.round.state, lost, self._context(now_ms()))
                self._record([Event("writes_resumed", {}), *held])
                log.warning("Table %s can write again", self.id)

    def _load(self) -> None:
        if entries := round_in_play(self._ledger, self.id):
            self.round = replay(entries)
        else:
            self.round, drafts = first_round(self.setup)
            entries = self._ledger.append(self.id, drafts)
        self._seq = self._ledger.chain_latest(self.id)[0].seq
        self._handled_by: frozenset[str] = frozenset()
        self._outstanding = Outstanding(self._ledger.epoch, open_adjustments(self._ledger, self.id))
        last = closed_round(self._ledger, self.id, self.round.number - 1)
        self._last_round = summary(last.number, last.record) if last else None
        self._follow(entries)

    def _context(self, now: int, caller: Caller = _NOBODY) -> Context:
        shoe_online = all(device.online for device in self.devices if device.kind not in ("shuffler", "camera"))
        return Context(now, bool(caller.supervisor), frozenset(self.round.arrangements.watched), shoe_online)

    def _start_again(self) -> None:
        restored = self._ledger.chain_latest(self.id)[0].epoch < self._ledger.epoch and not self.round.is_empty()
        events = self.round.game.observe(
            self.round.state, _RESTORED if restored else _RESTARTED, self._context(now_ms())
        )
        noted = [Event(RESTORE_NOTED, {}), alert("restored", _RESTORED.message)] if restored else []
        self._record([*noted, *events])
        self._record(self._withholding(self.round))

    def _require_service(self) -> None:
        if self.out_of_service:
            raise Refusal("out_of_service", OUT_OF_SERVICE)
        self.recover()

    def _require_round(self, meant_for: int | None) -> None:
        if meant_for not in (None, self.round.number):
            raise Refusal("round_over", f"That was meant for round {meant_for}; this is round {self.round.number}.")

    def _scene(self, caller: Caller) -> Scene:
        unapproved, players = self.shown.unapproved, self._players.now()
        now = Situation(self.round, self.setup, caller, now_ms(), self._seq, unapproved, self._handled_by, players)
        return Scene(now, self.id, self._ledger, self._outstanding.open, self.config.approve_payouts_above)

    def _withholding(self, current: Round) -> list[Event]:
        """The threshold goes on record when a payout first waits, so that no change of setting can release it."""
        above = self.config.approve_payouts_above
        if above is None or self._outstanding.withheld_above is not None:
            return []
        waits = unapproved_payouts(current, current.game.view(current.state), above)
        return [Event(PAYOUT_WITHHELD, {"above": above})] if waits else []

    def _decide(self, situation: Situation, kind: str, fields: Json) -> list[Event]:
        current, caller, now = self.round, situation.caller, situation.now_ms
        if kind in TABLE_COMMANDS:
            model, decide = TABLE_COMMANDS[kind]
            return decide(situation, model.model_validate(fields))
        command = current.game.commands[kind].model_validate(fields)
        events = current.game.decide(current.state, command, self._context(now, caller))
        events = with_stack_moves(current, events, situation.players, self._last_to_leave)
        if caller.name != current.arrangements.on_duty and (
            caller.role == "dealer" or not current.arrangements.on_duty
        ):
            events = [Event("dealer_changed", {"dealer": caller.name}), *events]
        if current.arrangements.status == "idle" and not command.supervisors_only:
            events = [Event("status_set", {"status": "open"}), *events]
        return events

    def _last_to_leave(self, seat: int) -> str:
        moves = [entry.data for entry in self._ledger.round_entries(self.id, self.round.number, STACK_MOVED)]
        left = [move for move in moves if (move["seat"], move["kind"]) == (seat, "cash_out")]
        return str(left[-1]["player"]) if left else ""

    def _observe(self, observation: Observation) -> None:
        self._record(self.round.game.observe(self.round.state, observation, self._context(now_ms())))

    def _record(self, events: Sequence[Event]) -> None:
        now = now_ms()
        following, drafts = advance(self.round, events, self.setup, now)
        if drafts:
            self._store(following, drafts, now, _NOBODY, None)

    def _store(self, following: Round, drafts: list[Draft], now: int, caller: Caller, receipt: Receipt | None) -> None:
        if drafts[-1].type != PAYOUT_WITHHELD:
            drafts += [Draft(event.type, event.data, following.number) for event in self._withholding(following)]
        drafts = [self._in_currency(draft) if draft.type == ALERT else draft for draft in drafts]
        try:
            entries = self._ledger.append(
                self.id, drafts, caller.name, supervisor=caller.supervisor, time_ms=now, receipt=receipt
            )
        except DiskFailed as failure:
            self._fail(str(failure))
            raise
        self.round, self._seq, self.fault = following, entries[-1].seq, None
        self._follow(entries)
        self._publish(entries)

    def _in_currency(self, raised: Draft) -> Draft:
        return raised._replace(data=raised.data | {"message": in_currency(raised.data["message"], self._currency)})

    def _follow(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self._outstanding = self._outstanding.after(entry)
            if entry.type in (ROUND_CLOSED, ROUND_CORRECTED) and entry.round == self.round.number - 1:
                self._last_round = summary(self.round.number - 1, entry.data["record"])
            if entry.type == ROUND_CLOSED:
                self._handled_by = frozenset()
            elif entry.actor and entry.type not in _NOT_PLAY:
                self._handled_by |= {entry.actor, entry.supervisor}

    def _fail(self, why: str) -> None:
        if not self.fault:
            log.error("Table %s refuses commands: %s", self.id, why)
            self.fault = f"{why} Nothing is being recorded: call the supervisor, and keep the round on paper."
            self._publish([])

    def _go_out_of_service(self) -> None:
        if not self.out_of_service:
            opened, last = (self._ledger.chain_latest(self.id, kind) for kind in (ROUND_OPENED, None))
            self.round = first_round(self.setup)[0]._replace(number=opened[0].round or 1 if opened else 1)
            self._seq, self._last_round = last[0].seq if last else 0, None
            self.out_of_service, self.fault = True, OUT_OF_SERVICE
            self._publish([])
            raise_alert(self._ledger, "out_of_service", OUT_OF_SERVICE, self.id)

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
        self.shown = TableView(
            self.config,
            self.round,
            self.setup,
            self._seq,
            devices,
            self._last_round,
            self.fault,
            self.out_of_service,
            self._outstanding,
            self._currency,
        )
        self._listener(self, entries)
