"""The venue's events as sentences, for the auditor's log. None tells a card, a hash or anything that is erasable."""

import heapq
from datetime import date
from itertools import islice
from typing import NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import day, moment, money
from service.basics.problems import label_of
from service.games.game import Event, Json
from service.ledger.audience import Audiences, Reader, may_see
from service.ledger.entry import VENUE, Entry
from service.ledger.events import cameras, cases, chips, logins, notes, players, reporting, rules, table, venue
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.notes import author_of
from service.ledger.people import name_key
from service.ledger.round_filter import RoundFilter
from service.tables.rule_changes import GameRules

PAGE_LINES = 100
_MOST_READ = 5000  # by one search, since it runs in the server
_OCCASIONS = {
    notes.DisputeNoted.type: "a dispute",
    notes.AlertAcknowledged.type: "an alert",
    notes.ShiftHandedOver.type: "a handover",
    players.PlayerWatched.type: "a watch",
}


TOPICS: dict[str, list[type[Event]]] = {
    "Logins": [logins.LoggedIn, logins.LoggedOut, logins.LoginFailed, logins.LoginLocked],
    "People": [
        logins.PersonAdded,
        logins.PasswordChanged,
        logins.RoleChanged,
        logins.LoginChangeConfirmed,
        logins.PersonDisabled,
        logins.PersonEnabled,
        notes.ShiftHandedOver,
    ],
    "Rules and limits": [
        table.LimitsSet,
        table.StatusSet,
        reporting.TrialDeclared,
        reporting.DailyFiguresGiven,
        reporting.ReturnStatement,
        rules.RulesConfigured,
        rules.RuleChangeProposed,
        rules.RuleChangeApproved,
        rules.RuleChangeWithdrawn,
        rules.RuleChangeApplied,
        venue.CurrencySet,
        venue.GamingDaysSet,
    ],
    "Counts": [chips.ChipsCounted],
    "Alerts": [notes.AlertAcknowledged],
    "Players and cases": [
        players.PlayerWatched,
        players.PlayersJoined,
        players.PlayerParted,
        players.PlayerIdentified,
        players.PlayerForgotten,
        notes.NoteErased,
        cases.CaseOpened,
        cases.CaseChanged,
        cases.CaseNoted,
        cases.CaseAttached,
        cases.CaseErased,
    ],
    "Backups and restores": [venue.BackupMade, rules.RulesLostInRestore, venue.EpochBegan],
    "Service": [
        venue.ServiceStarted,
        venue.ServiceStopped,
        venue.ClockStepped,
        chips.TraysChecked,
        cameras.CameraTokenIssued,
        cameras.SpotsSet,
        cameras.ChipsSet,
        cameras.ZonesSet,
    ],
}
"""The events in the log, by topic. Each needs a sentence in `LogWording`. Alerts have a page of their own."""

_TOPIC_OF = {event_class: topic for topic, classes in TOPICS.items() for event_class in classes}


class LogWording:
    """Puts events into words, in the venue's currency and time zone."""

    def __init__(self, ledger: Ledger, currency: str, calendar: Calendar) -> None:
        self._ledger = ledger
        self._currency = currency
        self._calendar = calendar

    def sentence(self, event: Event) -> str:
        match event:
            case logins.LoggedIn():
                return "Logged in."
            case logins.LoggedOut():
                return "Logged out."
            case logins.LoginFailed():
                return f"A wrong password was given for {event.name}."
            case logins.LoginLocked():
                return f"Wrong passwords locked the login {event.name}."
            case logins.PersonAdded():
                return f"Added the {event.role} login {event.name}."
            case logins.PasswordChanged():
                return f"Set the password of {event.name}."
            case logins.RoleChanged():
                return f"Changed the role of {event.name} from {event.was} to {event.role}."
            case logins.LoginChangeConfirmed():
                return f"Confirmed the changes to the login {event.name}."
            case logins.PersonDisabled():
                return f"Disabled {event.name}."
            case logins.PersonEnabled():
                return f"Enabled or unlocked {event.name}."
            case notes.ShiftHandedOver():
                return _with_permanent_note(f"Handed the shift to {event.to}", event)
            case notes.AlertAcknowledged():
                return _with_permanent_note(f"Acknowledged “{event.message}”", event)
            case notes.NoteErased():
                return self._erasure(event)
            case table.LimitsSet():
                return f"Set the limits: {self._limits(event.set)}."
            case table.StatusSet():
                return f"Set the table to {event.status}."
            case chips.ChipsCounted():
                return self._count(event)
            case chips.TraysChecked():
                return "Checked the trays for differences."
            case reporting.TrialDeclared():
                return f"Declared the trial {event.name}, {event.first_day} to {event.last_day}."
            case reporting.DailyFiguresGiven():
                return f"Gave daily figures to compare trials with, from {event.file}."
            case reporting.ReturnStatement():
                return f"Filed the return for {event.month}."
            case rules.RulesConfigured():
                return f"Took the rules of {', '.join(event.tables)} from the configuration."
            case rules.RuleChangeProposed():
                offer = GameRules(*event.offer).in_words(self._currency)
                return f"Proposed for {', '.join(event.was)} {offer}. {event.reason} ({event.reference})"
            case rules.RuleChangeApproved():
                return f"Approved the change of rules proposed in event {event.change}."
            case rules.RuleChangeWithdrawn():
                return f"Withdrew the change of rules proposed in event {event.change}."
            case rules.RuleChangeApplied():
                return f"The change of rules proposed in event {event.change} took effect."
            case rules.RulesLostInRestore():
                tables = ", ".join(sorted({period.table for period in event.spells}))
                when = "in the time that the restore lost"
                return f"Kept the rules that {tables} had {when}, for rounds entered from paper."
            case players.PlayerWatched():
                return f"Put {event.player} on watch." if event.watched else f"Took {event.player} off watch."
            case players.PlayersJoined():
                return f"Joined {event.player} and {event.other} as one person."
            case players.PlayerParted():
                return f"Parted {event.player} from their other pseudonyms."
            case players.PlayerIdentified():
                return f"Gave {event.player} a name or a card."
            case players.PlayerForgotten():
                return f"Erased the name and cards of {event.player}."
            case cases.CaseOpened():
                return f"Opened case {event.case}."
            case cases.CaseChanged():
                return f"Closed case {event.case}." if event.changes.get("outcome") else f"Changed case {event.case}."
            case cases.CaseNoted():
                return f"Added a note to case {event.case}."
            case cases.CaseAttached():
                return f"Attached a file to case {event.case}."
            case cases.CaseErased():
                return f"Erased a note or a file from case {event.case}."
            case venue.CurrencySet():
                return f"The currency is {event.currency}."
            case venue.GamingDaysSet(first_day=date() as first_day) if first_day > date.min:
                return f"Gaming days start at {event.start} from {day(first_day)}."
            case venue.GamingDaysSet():
                return f"Gaming days start at {event.start}."
            case venue.BackupMade():
                return f"Made the backup {event.file}."
            case venue.EpochBegan(cause="created"):
                return "The ledger was created."
            case venue.EpochBegan(cause="restored"):
                return "The ledger was restored from a backup."
            case venue.EpochBegan():
                return "The ledger was recovered from the replica."
            case venue.ServiceStarted():
                return "The service started."
            case venue.ServiceStopped():
                return "The service stopped."
            case venue.ClockStepped():
                return f"The clock jumped from {self._when(event.from_ms)} to {self._when(event.to_ms)}."
            case cameras.CameraTokenIssued():
                return f"Issued a token to the {event.view} camera."
            case cameras.SpotsSet():
                return "Marked the camera's betting spots."
            case cameras.ChipsSet():
                return "Showed the camera the table's chips."
            case cameras.ZonesSet():
                return "Marked the camera's zones."
        raise TypeError(f"the log has no sentence for {event.type}")

    def _limits(self, limits: Json) -> str:
        phrases = []
        for name, limit in limits.items():
            ends = limit if isinstance(limit, list) else [limit]
            amounts = [money(end, self._currency) for end in ends if isinstance(end, int)]
            if amounts:
                phrases.append(f"{label_of(name)} {' to '.join(amounts)}")
        return ", ".join(phrases)

    def _count(self, count: chips.ChipsCounted) -> str:
        kind = count.kind.replace("_", " ").capitalize()
        amount = money(sum(value * number for value, number in count.chips), self._currency)
        phrases = [f"{kind} corrected to {amount}" if count.replaces else f"{kind} of {amount}"]
        if count.slip:
            phrases.append(f"slip {count.slip}")
        if count.counted_at_ms:
            phrases.append(f"counted on {self._when(count.counted_at_ms)}")
        return f"{', '.join(phrases)}, confirmed by {count.confirmed_by}. {count.reason}"

    def _erasure(self, erasure: notes.NoteErased) -> str:
        (noted,) = self._ledger.with_ids([erasure.item])
        occasion = _OCCASIONS[noted.type]
        return f"Erased the note that {author_of(noted)} wrote on {occasion}, {self._when(noted.time_ms)}."

    def _when(self, time_ms: int) -> str:
        return moment(time_ms, self._calendar)


def _with_permanent_note(sentence: str, event: notes.EventWithNote) -> str:
    return f"{sentence}: {event.note}" if event.note else f"{sentence}."


class LogLine(NamedTuple):
    id: int  # for paging only: on the page, a gap in these numbers would give a hidden case away
    time_ms: int
    topic: str
    table: str
    by: str  # empty for the service and the command line
    text: str
    player: str


class LogQuery(NamedTuple):
    """What the reader asks of the log. An empty topic or search leaves nothing out."""

    topic: str
    search: str  # a line must have every word of it
    bounds: RoundFilter
    before: int | None


class LogPage(NamedTuple):
    lines: list[LogLine]
    older: int | None  # the `before` of the next page
    read_to_ms: int | None  # where a search gave up before it had filled the page


def read_log(ledger: Ledger, wording: LogWording, query: LogQuery, reader: Reader, audiences: Audiences) -> LogPage:
    """Gives a page of the log, newest first.

    What the reader may not see is dropped before any counting, so that paging cannot betray it.
    """
    during = (query.bounds.start_ms, query.bounds.end_ms)
    classes = TOPICS.get(query.topic) or _TOPIC_OF
    streams = [newest_first(ledger, each.type, before=query.before, during=during) for each in classes]
    entries = (entry for entry in heapq.merge(*streams, reverse=True) if may_see(reader, audiences.of_event(entry)))
    wanted_words = name_key(query.search).split()
    lines: list[LogLine] = []
    for entry in islice(entries, _MOST_READ):
        line = _line(entry, wording)
        searched = name_key(" ".join((line.topic, line.table, line.by, line.text, line.player)))
        if all(word in searched for word in wanted_words):
            if len(lines) == PAGE_LINES:
                return LogPage(lines, lines[-1].id, None)
            lines.append(line)
    unread = next(entries, None)
    return LogPage(lines, unread.id + 1, unread.time_ms) if unread else LogPage(lines, None, None)


def _line(entry: Entry, wording: LogWording) -> LogLine:
    event = entry.event
    table_id = getattr(event, "table", None) if entry.chain == VENUE else entry.chain
    people = [name for name in (entry.actor, entry.supervisor) if name]
    return LogLine(
        id=entry.id,
        time_ms=entry.time_ms,
        topic=_TOPIC_OF[type(event)],
        table=table_id or "",
        by=" with ".join(dict.fromkeys(people)),
        text=wording.sentence(event).strip(),
        player=event.player if isinstance(event, players.PlayerEvent) else "",
    )
