"""The venue's events as sentences, for the auditor's log. None tells a card, a hash or anything that is erasable."""

import heapq
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from service.basics.clock import Calendar
from service.basics.formatting import moment, money
from service.basics.problems import label_of
from service.evidence.story import plain_name
from service.games.alerts import AlertRaised
from service.games.game import Json
from service.ledger.audience import ON_VENUE_CHAIN, Audiences, Reader, may_see
from service.ledger.entry import VENUE, Entry
from service.ledger.events.notes import AlertAcknowledged, DisputeNoted, NoteErased, ShiftHandedOver
from service.ledger.events.players import PlayerWatched
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.notes import author_of
from service.ledger.people import name_key
from service.ledger.round_filter import RoundFilter
from service.tables.rule_changes import GameRules

PAGE_LINES = 100
_MOST_READ = 5000  # by one search, since it runs in the server
_OCCASIONS = {
    DisputeNoted.type: "a dispute",
    AlertAcknowledged.type: "an alert",
    ShiftHandedOver.type: "a handover",
    PlayerWatched.type: "a watch",
}


class LogWording(NamedTuple):
    currency: str
    calendar: Calendar

    def limits(self, limits: Json) -> str:
        amounts = {name: limit if isinstance(limit, list) else [limit] for name, limit in limits.items()}
        told = {
            name: [money(each, self.currency) for each in ends if isinstance(each, int)]
            for name, ends in amounts.items()
        }
        return ", ".join(f"{label_of(name)} {' to '.join(ends)}" for name, ends in told.items() if ends)

    def chips(self, data: Json) -> str:
        amount = money(sum(value * number for value, number in data["chips"]), self.currency)
        what = f"{data['kind'].replace('_', ' ').capitalize()}{' corrected to' if data['replaces'] else ' of'} {amount}"
        what += f", slip {data['slip']}" if "slip" in data else ""
        what += f", counted on {moment(data['counted_at_ms'], self.calendar)}" if "counted_at_ms" in data else ""
        return f"{what}, confirmed by {data['confirmed_by']}. {data['reason']}"

    def note(self, entry: Entry) -> str:
        """Names an event's note without its words."""
        occasion = _OCCASIONS[entry.type]
        return f"the note that {author_of(entry)} wrote on {occasion}, {moment(entry.time_ms, self.calendar)}"

    def step(self, data: Json) -> str:
        return (
            f"The clock jumped from {moment(data['from_ms'], self.calendar)} to {moment(data['to_ms'], self.calendar)}."
        )


def _with_note(sentence: str, data: Json) -> str:
    """Adds a note that the event holds itself, as those of earlier releases do."""
    return f"{sentence}: {data['note']}" if data["note"] else f"{sentence}."


Sentence = str | Callable[[LogWording, Json], str]
"""Text is filled in with the entry's data."""

TOPICS: dict[str, dict[str, Sentence]] = {
    "Logins": {
        "logged_in": "Logged in.",
        "logged_out": "Logged out.",
        "login_failed": "A wrong password was given for {name}.",
        "login_locked": "Wrong passwords locked the login {name}.",
    },
    "People": {
        "person_added": "Added the {role} login {name}.",
        "password_changed": "Set the password of {name}.",
        "role_changed": "Changed the role of {name} from {was} to {role}.",
        "login_change_confirmed": "Confirmed the changes to the login {name}.",
        "person_disabled": "Disabled {name}.",
        "person_enabled": "Enabled or unlocked {name}.",
        "shift_handed_over": lambda _, data: _with_note(f"Handed the shift to {data['to']}", data),
    },
    "Rules and limits": {
        "limits_set": lambda words, data: f"Set the limits: {words.limits(data['set'])}.",
        "status_set": "Set the table to {status}.",
        "trial_declared": "Declared the trial {name}, {first_day} to {last_day}.",
        "daily_figures_given": "Gave daily figures to compare trials with, from {file}.",
        "rules_configured": lambda _, data: f"Took the rules of {', '.join(data['tables'])} from the configuration.",
        "rule_change_proposed": lambda words, data: (
            f"Proposed for {', '.join(data['was'])} {GameRules(*data['offer']).in_words(words.currency)}. "
            f"{data['reason']} ({data['reference']})"
        ),
        "rule_change_approved": "Approved the change of rules proposed in event {change}.",
        "rule_change_withdrawn": "Withdrew the change of rules proposed in event {change}.",
        "rule_change_applied": "The change of rules proposed in event {change} took effect.",
        "return_filed": "Filed the return for {month}.",
        "currency_set": "The currency is {currency}.",
        "gaming_days_set": "Gaming days start at {start}.",
    },
    "Counts": {"chips_counted": LogWording.chips},
    "Alerts": {"alert_acknowledged": lambda _, data: _with_note(f"Acknowledged “{data['message']}”", data)},
    "Players and cases": {
        "player_watched": lambda _, data: (
            f"{'Put' if data['watched'] else 'Took'} {data['player']} {'on' if data['watched'] else 'off'} watch."
        ),
        "players_joined": "Joined {player} and {other} as one person.",
        "player_parted": "Parted {player} from their other pseudonyms.",
        "player_identified": "Gave {player} a name or a card.",
        "player_forgotten": "Erased the name and cards of {player}.",
        "note_erased": "Erased {note}.",
        "case_opened": "Opened case {case}.",
        "case_changed": lambda _, data: (
            f"{'Closed' if data['changes'].get('outcome') else 'Changed'} case {data['case']}."
        ),
        "case_noted": "Added a note to case {case}.",
        "case_attached": "Attached a file to case {case}.",
        "case_erased": "Erased a note or a file from case {case}.",
    },
    "Backups and restores": {
        "backup_made": "Made the backup {file}.",
        "rules_lost_in_restore": lambda _, data: (
            f"Kept the rules that {', '.join(sorted({spell['table'] for spell in data['spells']}))} had in the time "
            "that the restore lost, for rounds entered from paper."
        ),
        "epoch_began": lambda _, data: (
            f"The ledger was {data['cause']}{' from a backup' * (data['cause'] == 'restored')}."
        ),
    },
    "Service": {
        "service_started": "The service started.",
        "service_stopped": "The service stopped.",
        "clock_stepped": LogWording.step,
        "camera_token_issued": "Issued a token to the {view} camera.",
        "spots_set": "Marked the camera's betting spots.",
        "chips_set": "Showed the camera the table's chips.",
        "zones_set": "Marked the camera's zones.",
    },
}
_SENTENCES = {entry_type: (topic, each) for topic, types in TOPICS.items() for entry_type, each in types.items()}
_ALL_TYPES = {*_SENTENCES, *ON_VENUE_CHAIN} - {AlertRaised.type}  # alerts have a page of their own


class LogLine(NamedTuple):
    id: int  # for paging only: on the page, a gap in these numbers would give a hidden case away
    time_ms: int
    topic: str
    table: str
    by: str  # empty for the service and the command line
    text: str
    player: str


class LogQuery(NamedTuple):
    topic: str
    search: str  # a line must have every word of it
    bounds: RoundFilter
    before: int | None


class LogPage(NamedTuple):
    lines: list[LogLine]
    older: int | None  # the `before` of the next page
    read_to_ms: int | None  # where a search gave up before it had filled the page


def read_log(ledger: Ledger, wording: LogWording, query: LogQuery, reader: Reader, audiences: Audiences) -> LogPage:
    """Newest first. What the reader may not see is dropped before any counting, so that paging cannot betray it."""
    during = (query.bounds.start_ms, query.bounds.end_ms)
    types = TOPICS.get(query.topic) or _ALL_TYPES
    streams = [newest_first(ledger, each, before=query.before, during=during) for each in types]
    entries = (entry for entry in heapq.merge(*streams, reverse=True) if may_see(reader, audiences.of_event(entry)))
    words, lines = name_key(query.search).split(), list[LogLine]()
    for entry in islice(entries, _MOST_READ):
        line = _line(ledger, entry, wording)
        if all(word in name_key(" ".join(line[2:])) for word in words):
            if len(lines) == PAGE_LINES:
                return LogPage(lines, lines[-1].id, None)
            lines.append(line)
    unread = next(entries, None)
    return LogPage(lines, unread.id + 1, unread.time_ms) if unread else LogPage(lines, None, None)


def _line(ledger: Ledger, entry: Entry, wording: LogWording) -> LogLine:
    data, (topic, sentence) = entry.data, _SENTENCES.get(entry.type, ("Other", plain_name(entry.type)))
    if entry.type == NoteErased.type:
        (noted,) = ledger.with_ids([data["item"]])
        data["note"] = wording.note(noted)
    text = sentence.format_map(data) if isinstance(sentence, str) else sentence(wording, data)
    table = (data.get("table") or "") if entry.chain == VENUE else entry.chain
    by = " with ".join(dict.fromkeys(filter(None, (entry.actor, entry.supervisor))))
    return LogLine(entry.id, entry.time_ms, topic, table, by, text.strip(), data.get("player") or "")
