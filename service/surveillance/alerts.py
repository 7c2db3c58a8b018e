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
from typing import NamedTuple, Self

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Json, Refusal
from service.ledger.alerts import AlertSubject, closed_by, subject_of, table_and_round_of
from service.ledger.audience import OFFICE_STAFF, Audiences, may_see
from service.ledger.card_delay import CardDelay
from service.ledger.closed import ClosedRound
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import AlertAcknowledged
from service.ledger.events.rounds import RoundClosed, RoundOpened
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.ledger.once import unused_receipt
from service.tables.arrangements import NEW_TABLE
from service.tables.salvage import arrangements_after, last_opening

_RANKS = {kind: rank for rank, kind in enumerate(AlertKind)}
REPEATS_SHOWN = 10


class QueuedAlert(NamedTuple):
    id: int
    time_ms: int
    round: int | None
    raised: AlertRaised

    @classmethod
    def of(cls, entry: Entry) -> Self:
        _, round_number = table_and_round_of(entry)
        return cls(entry.id, entry.time_ms, round_number, entry.read(AlertRaised))


@dataclass
class AlertGroup:
    """The open alerts that have one subject."""

    subject: AlertSubject
    first_ms: int
    involved: dict[int, frozenset[str]] = field(default_factory=dict)  # by each alert's id, whose action it is about
    latest: deque[QueuedAlert] = field(default_factory=lambda: deque(maxlen=REPEATS_SHOWN))

    @property
    def id(self) -> int:
        """The id of the oldest of them."""
        return next(iter(self.involved))

    def rank(self) -> tuple[int, ...]:
        """Gives a sort key: live before practice, then the gravest kind, the most repeats, and the newest."""
        is_practice = self.subject.mode == "practice"
        return is_practice, _RANKS[self.subject.kind], -len(self.involved), -self.latest[-1].id


def _severity(subject: AlertSubject) -> str:
    return "routine" if subject.mode == "practice" else subject.kind.severity


def heading(subject: AlertSubject) -> Json:
    """Gives the fields that a page shows once for all the repeats of an alert."""
    return {
        "kind": subject.kind,
        "title": subject.kind.heading,
        "severity": _severity(subject),
        "table": subject.table,
        "mode": subject.mode,
    }


class AlertQueue:
    """The open alerts of one ledger."""

    def __init__(self, ledger: Ledger, round_in_play: Callable[[str], int | None], delay: CardDelay) -> None:
        """`round_in_play` gives None for a table that is no longer set up. `delay` is that on unturned cards."""
        self._ledger = ledger
        self._notes = Notes(ledger)
        self._round_in_play = round_in_play
        self._delay = delay
        self._groups: dict[AlertSubject, AlertGroup] = {}
        self._lock = threading.RLock()
        latest = ledger.latest(AlertAcknowledged.type)
        self._read_to = latest[0].read(AlertAcknowledged).open_from - 1 if latest else 0
        self.version = 0  # rises with every change
        self.catch_up()

    def catch_up(self) -> None:
        """Reads the new alerts and acknowledgements. That costs three index look-ups when there are none."""
        with self._lock:
            last = self._ledger.last_id()
            types = (AlertRaised.type, AlertAcknowledged.type)
            for entry in self._ledger.entries(*types, after=self._read_to, as_of=last):
                if entry.type == AlertRaised.type:
                    self._add(entry)
                else:
                    self._clear(entry)
                self._read_to = entry.id
                self.version = entry.id
            self._read_to = last

    def ranked(self, most: int, table: str | None = None) -> Json:
        """Gives the gravest groups of open alerts, at one table or at all, and how many groups are open."""
        with self._lock:
            self.catch_up()
            groups = [group for group in self._groups.values() if table in (None, group.subject.table)]
            shown = heapq.nsmallest(most, groups, key=AlertGroup.rank)
            return {"alerts": [self._view(group) for group in shown], "open": len(groups)}

    def by_table(self) -> dict[str | None, Json]:
        """Gives how many groups are open at each table, and the gravest of them."""
        with self._lock:
            tables: dict[str | None, Json] = {}
            for group in sorted(self._groups.values(), key=AlertGroup.rank):
                gravest = {"open": 0, "severity": _severity(group.subject), "title": group.subject.kind.heading}
                tables.setdefault(group.subject.table, gravest)["open"] += 1
            return tables

    def acknowledge(self, request_id: str, through: int, note: str, by: str) -> None:
        """Closes the alert with the id `through`, and its earlier repeats."""
        with self._notes.keeping(note, VENUE, request_id) as digest, self._lock:
            receipt = unused_receipt(self._ledger, request_id, AlertAcknowledged.type, through, digest)
            if not receipt:
                return
            self.catch_up()
            group = self._group_with(through)
            closing = {alert_id for alert_id in group.involved if alert_id <= through}
            self._require_uninvolved(by, group, closing)
            seen = next((alert for alert in group.latest if alert.id == through), group.latest[0])
            answer = AlertAcknowledged(
                *group.subject,
                through=through,
                count=len(closing),
                open_from=self._oldest_open_after(group, closing),
                round=seen.round,
                message=seen.raised.message,
                note="",
                note_sha256=digest,
            )
            self._ledger.append(VENUE, [answer], by, receipt=receipt)
            self.catch_up()

    def subject(self, alert: Entry) -> AlertSubject:
        """Gives an alert's subject, with the mode that its round had when it was raised."""
        table, number = table_and_round_of(alert)
        openings = self._ledger.round_entries(table, number, RoundOpened.type) if table and number else []
        earlier = [opening for opening in openings if opening.id < alert.id and opening.is_readable]
        mode = earlier[-1].read(RoundOpened).terms["mode"] if earlier else alert.read(AlertRaised).mode
        return subject_of(alert, mode)

    def _group_with(self, alert_id: int) -> AlertGroup:
        for group in self._groups.values():
            if alert_id in group.involved:
                return group
        raise Refusal("not_open", "That alert is not open. Someone else may have acknowledged it.")

    def _oldest_open_after(self, group: AlertGroup, closing: set[int]) -> int:
        """Gives the lowest id that an open alert can have, once these alerts of one group are closed."""
        in_other_groups = [other.id for other in self._groups.values() if other is not group]
        left_in_group = group.involved.keys() - closing
        return min([*in_other_groups, *left_in_group, self._read_to + 1])

    def _add(self, entry: Entry) -> None:
        alert = QueuedAlert.of(entry)
        subject = self.subject(entry)
        group = self._groups.setdefault(subject, AlertGroup(subject, entry.time_ms))
        group.involved[entry.id] = frozenset((entry.actor, entry.supervisor, *alert.raised.involved))
        group.latest.append(alert)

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

    def _require_uninvolved(self, by: str, group: AlertGroup, ids: set[int]) -> None:
        """Refuses a login that could be in the hands of somebody whose work the alerts are about."""
        if group.subject.kind is AlertKind.WATCHED_PLAYER_SEATED:
            return
        people_behind = self._ledger.login_holders.people_behind
        signer = people_behind(by)
        if any(signer & people_behind(name, raised_at) for name, raised_at in self._involved(group, ids)):
            whose = "This alert is about your own work, or that of somebody whose change to a login is unconfirmed"
            raise Refusal("own_action", f"{whose}. Surveillance or another supervisor must answer it.")

    def _involved(self, group: AlertGroup, ids: set[int]) -> set[tuple[str, int]]:
        """Gives the logins that set the alerts off, and those involved in the rounds of the latest alerts.

        Each login comes with its alert's id, since it may have changed hands between two repeats.
        """
        logins = {(name, each) for each in ids for name in group.involved[each]}
        for alert in group.latest:
            if alert.id in ids:
                logins.update((name, alert.id) for name in self._involved_in_round(group.subject, alert.round))
        return logins

    def _involved_in_round(self, subject: AlertSubject, number: int | None) -> set[str]:
        """Gives the round's dealer. For an alert about a dealer's favours, it adds all who had a hand in the round."""
        entries = self._ledger.round_entries(subject.table, number) if subject.table and number else []
        if not entries:
            return set()
        opened, since = last_opening(entries)  # not a replay, since the round may be one that cannot be played
        names = {arrangements_after(opened.arrangements if opened else NEW_TABLE, since).on_duty}
        if subject.kind is AlertKind.DEALER_FAVOURS_PLAYER:
            names.update(name for entry in entries for name in (entry.actor, entry.supervisor))
        return names

    def _view(self, group: AlertGroup) -> Json:
        newest, *earlier = (self.alert_view(group.subject.table, alert) for alert in reversed(group.latest))
        repeats = {"count": len(group.involved), "first_ms": group.first_ms, "earlier": earlier}
        return heading(group.subject) | newest | repeats

    def alert_view(self, table: str | None, alert: QueuedAlert) -> Json:
        """Gives one alert for a page. It hides whether there is more to tell later, since that can depend on cards."""
        raised = alert.raised
        evidence = raised.evidence
        is_over = False
        if table and alert.round:
            in_play = self._round_in_play(table)
            is_over = alert.round < in_play if in_play else bool(self._closed(table, alert.round))
            if is_over and raised.after_round and self._cards_are_disclosable(table, alert.round):
                evidence = raised.after_round
        return {
            "id": alert.id,
            "time_ms": alert.time_ms,
            "round": alert.round,
            "seat": raised.seat,
            "player": raised.player,
            "message": raised.message,
            "evidence": evidence,
            "session": raised.session,
            "round_over": is_over,
        }

    def _closed(self, table: str, number: int) -> list[ClosedRound]:
        return [ClosedRound.of(entry) for entry in self._ledger.round_entries(table, number, RoundClosed.type)]

    def _cards_are_disclosable(self, table: str, number: int) -> bool:
        audiences = Audiences(self._ledger, self._delay)
        return any(may_see(OFFICE_STAFF, audiences.of_unturned_cards(closed)) for closed in self._closed(table, number))
