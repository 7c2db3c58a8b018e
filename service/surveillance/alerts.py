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

from service.games.game import ALERT, Json, Refusal
from service.ledger.alerts import ACKNOWLEDGED, Subject, closed_by, place_of, subject_of
from service.ledger.audience import OFFICE_STAFF, Audiences, may_see
from service.ledger.card_delay import CardDelay
from service.ledger.closed import ROUND_CLOSED, ROUND_OPENED, ClosedRound
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes, note_fields
from service.ledger.once import unused_receipt
from service.ledger.players import WATCHED_PLAYER
from service.tables.rounds import replay

SEVERITIES = ("urgent", "high", "routine")
KINDS = {
    "out_of_service": ("urgent", "Table out of service"),
    "rules_lost": ("urgent", "A restore undid a change of rules"),
    "card_mismatch": ("urgent", "Card mismatch"),
    "duplicate_card": ("urgent", "Duplicate card"),
    "foreign_card": ("urgent", "Foreign card"),
    "short_deck": ("urgent", "Short deck"),
    "long_deck": ("urgent", "Long deck"),
    "knows_draw_card": ("urgent", "Seems to know the draw card"),
    "knows_dealer_hand": ("urgent", "Seems to know the dealer’s hand"),
    "knows_dealer_card": ("urgent", "Seems to know a dealer’s card"),
    "knows_first_card": ("urgent", "Seems to know the first card"),
    "staff_favours_player": ("high", "Staff favour a player"),
    "weak_shuffle": ("high", "Weak shuffle"),
    "dealer_favours_player": ("high", "Dealer favours a player"),
    "tray_difference": ("high", "Tray difference"),
    WATCHED_PLAYER: ("high", "A watched player has sat down"),
    "late_wager": ("high", "Wager changed after the first card"),
    "improbable_win": ("high", "Improbable win"),
    "exposed_card": ("high", "Exposed card"),
    "misdeal": ("high", "Misdeal"),
    "undo_after_showdown": ("high", "Undo after the showdown"),
    "surveillance_login": ("high", "The pit changed a surveillance login"),
    "setting_not_applied": ("high", "Setting not applied"),
    "rules_waiting": ("high", "A change of rules waits"),
    "clock_step": ("high", "Clock jumped"),
    "restored": ("high", "Restored from a backup"),
    "record_lost": ("high", "Lost in a restore"),
    "backup_failed": ("high", "Backup failed"),
    "backup_mended": ("high", "Backup was damaged"),
    "personal_file_failed": ("high", "Names and notes cannot be used"),
    "personal_file_recovered": ("high", "Names and notes came back from a backup"),
    "erasure_waiting": ("high", "An erasure has not reached a backup"),
    "certificate_expiring": ("high", "A certificate needs renewing"),
    "authority_unlimited": ("high", "The certificate authority must be replaced"),
    "card_out_of_turn": ("routine", "Card out of turn"),
    "failed_logins": ("routine", "Failed logins"),
    "jam": ("routine", "Jam"),
    "device_silent": ("routine", "Device silent"),
    "rules_changed": ("routine", "The rules have changed"),
    "worth_watching": ("routine", "Worth watching"),
}
"""In order of rank. A kind that is not here is of high severity."""

_PLACES = {kind: place for place, kind in enumerate(KINDS)}
REPEATS_SHOWN = 10


class Alert(NamedTuple):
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
    def of(cls, entry: Entry) -> "Alert":
        data = entry.data
        return cls._make((entry.id, entry.time_ms, place_of(entry)[1], *map(data.get, cls._fields[3:])))


@dataclass
class Group:
    subject: Subject
    first_ms: int
    involved: dict[int, frozenset[str]] = field(default_factory=dict)  # for each open alert, whose action it is about
    latest: deque[Alert] = field(default_factory=lambda: deque(maxlen=REPEATS_SHOWN))

    @property
    def id(self) -> int:
        return next(iter(self.involved))

    def rank(self) -> tuple[int, ...]:
        kind, _, _, mode = self.subject
        place = _PLACES.get(kind, len(KINDS))
        severity = SEVERITIES.index(_severity(self.subject))
        return mode == "practice", severity, place, -len(self.involved), -self.latest[-1].id


def _severity(subject: Subject) -> str:
    return "routine" if subject.mode == "practice" else KINDS.get(subject.kind, ("high",))[0]


def title_of(kind: str) -> str:
    return KINDS[kind][1] if kind in KINDS else kind.replace("_", " ").capitalize()


def heading(subject: Subject) -> Json:
    kind, table, _, mode = subject
    return {"kind": kind, "title": title_of(kind), "severity": _severity(subject), "table": table, "mode": mode}


class AlertQueue:
    def __init__(self, ledger: Ledger, round_in_play: Callable[[str], int | None], delay: CardDelay) -> None:
        """`round_in_play` gives None for a table that is no longer set up. `delay` is that on unturned cards."""
        self._notes = Notes(ledger)
        self._ledger, self._round_in_play, self._delay = ledger, round_in_play, delay
        self._groups: dict[Subject, Group] = {}
        self._lock = threading.RLock()
        self._read_to = max((entry.data["open_from"] - 1 for entry in ledger.latest(ACKNOWLEDGED)), default=0)
        self.version = 0  # rises with every change
        self.catch_up()

    def catch_up(self) -> None:
        """Three index look-ups when nothing is new."""
        with self._lock:
            last = self._ledger.last_id()
            for entry in self._ledger.entries(ALERT, ACKNOWLEDGED, after=self._read_to, as_of=last):
                (self._add if entry.type == ALERT else self._clear)(entry)
                self._read_to = self.version = entry.id
            self._read_to = last

    def ranked(self, most: int, table: str | None = None) -> Json:
        with self._lock:
            self.catch_up()
            groups = [group for group in self._groups.values() if table in (None, group.subject.table)]
            shown = heapq.nsmallest(most, groups, key=Group.rank)
            return {"alerts": [self._view(group) for group in shown], "open": len(groups)}

    def by_table(self) -> dict[str | None, Json]:
        """How many groups are open at each table, and the gravest of them."""
        with self._lock:
            tables: dict[str | None, Json] = {}
            for group in sorted(self._groups.values(), key=Group.rank):
                gravest = {"open": 0, "severity": _severity(group.subject), "title": title_of(group.subject.kind)}
                tables.setdefault(group.subject.table, gravest)["open"] += 1
            return tables

    def acknowledge(self, request_id: str, through: int, note: str, by: str) -> None:
        """Closes the alert with the id `through`, and its earlier repeats."""
        with self._notes.keeping(note, VENUE, request_id) as digest, self._lock:
            if not (receipt := unused_receipt(self._ledger, request_id, ACKNOWLEDGED, through, digest)):
                return
            self.catch_up()
            if not (group := next((each for each in self._groups.values() if through in each.involved), None)):
                raise Refusal("not_open", "That alert is not open. Someone else may have acknowledged it.")
            closing = {each for each in group.involved if each <= through}
            if group.subject.kind != WATCHED_PLAYER and self._could_be_involved(by, group, closing):
                whose = "This alert is about your own work, or that of somebody whose change to a login is unconfirmed"
                raise Refusal("own_action", f"{whose}. Surveillance or another supervisor must answer it.")
            still_open = [each.id for each in self._groups.values() if each is not group]
            open_from = min([*still_open, *(group.involved.keys() - closing), self._read_to + 1])
            seen = next((alert for alert in group.latest if alert.id == through), group.latest[0])
            data = group.subject._asdict() | {"through": through, "count": len(closing), "open_from": open_from}
            data |= {"round": seen.round, "message": seen.message} | note_fields(digest)
            self._ledger.append(VENUE, [Draft(ACKNOWLEDGED, data)], by, receipt=receipt)
            self.catch_up()

    def subject(self, alert: Entry) -> Subject:
        table, number = place_of(alert)
        openings = self._ledger.round_entries(table, number, ROUND_OPENED) if table and number else []
        modes = (opening.data["terms"]["mode"] for opening in reversed(openings) if opening.id < alert.id)
        return subject_of(alert, next(modes, alert.data.get("mode")))

    def _add(self, entry: Entry) -> None:
        subject = self.subject(entry)
        group = self._groups.setdefault(subject, Group(subject, entry.time_ms))
        group.involved[entry.id] = frozenset((entry.actor, entry.supervisor, *entry.data.get("involved", ())))
        group.latest.append(Alert.of(entry))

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

    def _could_be_involved(self, by: str, group: Group, ids: set[int]) -> bool:
        """Whether this login could be in the hands of somebody whose work the alerts are about."""
        people_behind = self._ledger.login_holders.people_behind
        signer = people_behind(by)
        return any(signer & people_behind(name, raised_at) for name, raised_at in self._involved(group, ids))

    def _involved(self, group: Group, ids: set[int]) -> set[tuple[str, int]]:
        """Whoever set the alerts off, and whoever dealt their latest rounds or, for a favour, had any hand in them.

        Each login comes with its alert's id, since it may have changed hands between two repeats.
        """
        logins = {(name, each) for each in ids for name in group.involved[each]}
        for alert in group.latest:
            if alert.id in ids:
                logins.update((name, alert.id) for name in self._involved_in_round(group.subject, alert.round))
        return logins

    def _involved_in_round(self, subject: Subject, number: int | None) -> set[str]:
        if not (subject.table and number and (entries := self._ledger.round_entries(subject.table, number))):
            return set()
        names = {replay(entries).arrangements.on_duty}
        if subject.kind == "dealer_favours_player":
            names.update(name for entry in entries for name in (entry.actor, entry.supervisor))
        return names

    def _view(self, group: Group) -> Json:
        newest, *earlier = (self.told(group.subject.table, alert) for alert in reversed(group.latest))
        repeats = {"count": len(group.involved), "first_ms": group.first_ms, "earlier": earlier}
        return heading(group.subject) | newest | repeats

    def told(self, table: str | None, alert: Alert) -> Json:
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
