"""The one queue of alerts: ranked, with repeats grouped, each open until someone acknowledges it with a note.

Alerts and acknowledgements are ledger entries, written by tables, by the detectors' process and from here, so the queue
is only a fold over them. An acknowledgement covers the repeats that its author saw and no later one. It also says
where the oldest alert still open lies, which is as far back as a start has to read.
"""

import heapq
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Json, Refusal
from service.ledger.alerts import AlertSubject, closed_by, subject_of, table_and_round_of
from service.ledger.audience import OFFICE_STAFF, Audiences, may_see
from service.ledger.card_delay import CardDelay
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED, ClosedRound
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.notes import AlertAcknowledged
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes, note_fields
from service.ledger.once import unused_receipt
from service.tables.rounds import replay

_RANKS = {kind: rank for rank, kind in enumerate(AlertKind)}
REPEATS_SHOWN = 10


class QueuedAlert(NamedTuple):
    id: int
    time_ms: int
    round: int | None
    seat: int | None
    player: str | None
    message: str
    evidence: str | None
    after_round: str | None  # may name cards that were never turned over
    session: int | None  # of the tray that it is about

    @classmethod
    def of(cls, entry: Entry) -> "QueuedAlert":
        data = entry.data
        return cls._make((entry.id, entry.time_ms, table_and_round_of(entry)[1], *map(data.get, cls._fields[3:])))


@dataclass
class AlertGroup:
    subject: AlertSubject
    first_ms: int
    involved: dict[int, frozenset[str]] = field(default_factory=dict)  # for each open alert, whose action it is about
    latest: deque[QueuedAlert] = field(default_factory=lambda: deque(maxlen=REPEATS_SHOWN))

    @property
    def id(self) -> int:
        return next(iter(self.involved))

    def rank(self) -> tuple[int, ...]:
        is_practice = self.subject.mode == "practice"
        return is_practice, _RANKS[self.subject.kind], -len(self.involved), -self.latest[-1].id


def _severity(subject: AlertSubject) -> str:
    return "routine" if subject.mode == "practice" else subject.kind.severity


def heading(subject: AlertSubject) -> Json:
    kind, table, _, mode = subject
    return {"kind": kind, "title": kind.heading, "severity": _severity(subject), "table": table, "mode": mode}


class AlertQueue:
    def __init__(self, ledger: Ledger, round_in_play: Callable[[str], int | None], delay: CardDelay) -> None:
        """`round_in_play` gives None for a table that is no longer set up. `delay` is that on unturned cards."""
        self._notes = Notes(ledger)
        self._ledger, self._round_in_play, self._delay = ledger, round_in_play, delay
        self._groups: dict[AlertSubject, AlertGroup] = {}
        self._lock = threading.RLock()
        self._read_to = max((entry.data["open_from"] - 1 for entry in ledger.latest(AlertAcknowledged.type)), default=0)
        self.version = 0  # rises with every change
        self.catch_up()

    def catch_up(self) -> None:
        """Three index look-ups when nothing is new."""
        with self._lock:
            last = self._ledger.last_id()
            for entry in self._ledger.entries(
                AlertRaised.type, AlertAcknowledged.type, after=self._read_to, as_of=last
            ):
                (self._add if entry.type == AlertRaised.type else self._clear)(entry)
                self._read_to = self.version = entry.id
            self._read_to = last

    def ranked(self, most: int, table: str | None = None) -> Json:
        with self._lock:
            self.catch_up()
            groups = [group for group in self._groups.values() if table in (None, group.subject.table)]
            shown = heapq.nsmallest(most, groups, key=AlertGroup.rank)
            return {"alerts": [self._view(group) for group in shown], "open": len(groups)}

    def by_table(self) -> dict[str | None, Json]:
        """How many groups are open at each table, and the gravest of them."""
        with self._lock:
            tables: dict[str | None, Json] = {}
            for group in sorted(self._groups.values(), key=AlertGroup.rank):
                gravest = {"open": 0, "severity": _severity(group.subject), "title": group.subject.kind.heading}
                tables.setdefault(group.subject.table, gravest)["open"] += 1
            return tables

    def acknowledge(self, request_id: str, through: int, note: str, by: str) -> None:
        """Closes the alert with the id `through`, and its earlier repeats."""
        with self._notes.keeping(note, VENUE, request_id) as digest, self._lock:
            if not (receipt := unused_receipt(self._ledger, request_id, AlertAcknowledged.type, through, digest)):
                return
            self.catch_up()
            if not (group := next((each for each in self._groups.values() if through in each.involved), None)):
                raise Refusal("not_open", "That alert is not open. Someone else may have acknowledged it.")
            closing = {each for each in group.involved if each <= through}
            if group.subject.kind != AlertKind.WATCHED_PLAYER_SEATED and self._could_be_involved(by, group, closing):
                whose = "This alert is about your own work, or that of somebody whose change to a login is unconfirmed"
                raise Refusal("own_action", f"{whose}. Surveillance or another supervisor must answer it.")
            still_open = [each.id for each in self._groups.values() if each is not group]
            open_from = min([*still_open, *(group.involved.keys() - closing), self._read_to + 1])
            seen = next((alert for alert in group.latest if alert.id == through), group.latest[0])
            data = group.subject._asdict() | {"through": through, "count": len(closing), "open_from": open_from}
            data |= {"round": seen.round, "message": seen.message} | note_fields(digest)
            self._ledger.append(VENUE, [Draft(AlertAcknowledged.type, data)], by, receipt=receipt)
            self.catch_up()

    def subject(self, alert: Entry) -> AlertSubject:
        table, number = table_and_round_of(alert)
        openings = self._ledger.round_entries(table, number, ROUND_OPENED) if table and number else []
        modes = (opening.data["terms"]["mode"] for opening in reversed(openings) if opening.id < alert.id)
        return subject_of(alert, next(modes, alert.data.get("mode")))

    def _add(self, entry: Entry) -> None:
        subject = self.subject(entry)
        group = self._groups.setdefault(subject, AlertGroup(subject, entry.time_ms))
        group.involved[entry.id] = frozenset((entry.actor, entry.supervisor, *entry.data.get("involved", ())))
        group.latest.append(QueuedAlert.of(entry))

    def _clear(self, entry: Entry) -> None:
        subject, through = closed_by(entry)
        if group := self._groups.get(subject):
            group.involved = {each: names for each, names in group.involved.items() if each > through}
            while group.latest and group.latest[0].id <= through:
                group.latest.popleft()
            if group.latest:
                group.first_ms = group.latest[0].time_ms
            else:
                del self._groups[subject]

    def _could_be_involved(self, by: str, group: AlertGroup, ids: set[int]) -> bool:
        """Whether this login could be in the hands of somebody whose work the alerts are about."""
        people_behind = self._ledger.login_holders.people_behind
        signer = people_behind(by)
        return any(signer & people_behind(name, raised_at) for name, raised_at in self._involved(group, ids))

    def _involved(self, group: AlertGroup, ids: set[int]) -> set[tuple[str, int]]:
        """Whoever set the alerts off, and whoever dealt their latest rounds or, for a favour, had any hand in them.

        Each login comes with its alert's id, since it may have changed hands between two repeats.
        """
        logins = {(name, each) for each in ids for name in group.involved[each]}
        for alert in group.latest:
            if alert.id in ids:
                logins.update((name, alert.id) for name in self._involved_in_round(group.subject, alert.round))
        return logins

    def _involved_in_round(self, subject: AlertSubject, number: int | None) -> set[str]:
        if not (subject.table and number and (entries := self._ledger.round_entries(subject.table, number))):
            return set()
        names = {replay(entries).arrangements.on_duty}
        if subject.kind is AlertKind.DEALER_FAVOURS_PLAYER:
            names.update(name for entry in entries for name in (entry.actor, entry.supervisor))
        return names

    def _view(self, group: AlertGroup) -> Json:
        newest, *earlier = (self.told(group.subject.table, alert) for alert in reversed(group.latest))
        repeats = {"count": len(group.involved), "first_ms": group.first_ms, "earlier": earlier}
        return heading(group.subject) | newest | repeats

    def told(self, table: str | None, alert: QueuedAlert) -> Json:
        """Even whether there is more to tell after the round is kept back, since that can depend on the cards."""
        view = alert._asdict()
        after_round, over = view.pop("after_round"), False
        if table and alert.round:
            in_play = self._round_in_play(table)
            over = alert.round < in_play if in_play else bool(self._closed(table, alert.round))
            if over and after_round and self._is_no_secret(table, alert.round):
                view["evidence"] = after_round
        return view | {"round_over": over}

    def _closed(self, table: str, number: int) -> list[ClosedRound]:
        return [ClosedRound.of(entry) for entry in self._ledger.round_entries(table, number, ROUND_CLOSED)]

    def _is_no_secret(self, table: str, number: int) -> bool:
        audiences = Audiences(self._ledger, self._delay)
        return any(may_see(OFFICE_STAFF, audiences.of_unturned_cards(closed)) for closed in self._closed(table, number))
