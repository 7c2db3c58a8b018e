"""A finished round as sentences, one for each event, for any game. The round page and hand histories tell it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from service.basics.currency import in_currency
from service.games.alerts import AlertRaised
from service.games.game import Event
from service.games.shapes import is_for_money, is_withdrawn
from service.ledger.entry import Entry
from service.ledger.events import table
from service.ledger.events.cameras import SpotPicturesKept, StillKept
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.paper import PaperCredited
from service.ledger.events.players import PlayerWatched
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.notes import permanent_note
from service.tables.arrangements import TABLE_EVENTS
from service.tables.rounds import ROUND_EVENTS, Round, replay_steps, split_at_set_aside


class StoryStep(NamedTuple):
    """An entry, its sentence, and the round as it left it."""

    entry: Entry
    text: str
    after: Round


def plain_name(event_type: str) -> str:
    return f"{event_type.replace('_', ' ').capitalize()}."


def _answer_after_restore(checked: table.RestoreChecked) -> str:
    seats = f" Seats: {', '.join(map(str, checked.seats))}." if checked.seats else ""
    sentences = {
        "not_paid": "A supervisor says that the round was not yet paid.",
        "paid": f"A supervisor says that the round was already paid.{seats}",
        "lost": "A supervisor says that the round was already paid, and that its result is not known.",
        "stacks_counted": "A supervisor has checked the stacks.",
        "not_moved": "A supervisor says that some listed chips have not yet been moved.",
    }
    return sentences[checked.answer]


def _sentence(event: Event) -> str:
    """Tells an event that is not the game's own."""
    match event:
        case RoundOpened():
            return f"The round opens ({event.terms['mode']})."
        case RoundClosed():
            return f"The round is recorded as {event.record['status']}."
        case RoundCorrected() if is_withdrawn(event.record) and event.correction["void"]:
            return f"Withdrawn, with its whole entry from paper: {event.correction['reason']}"
        case RoundCorrected():
            return f"Corrected: {event.correction['reason']}"
        case AlertRaised():
            return " ".join(filter(None, ["Alert:", event.message, event.after_round]))
        case table.StatusSet():
            return f"The table is set to {event.status}."
        case table.DealerChanged():
            return f"{event.dealer} takes the table."
        case table.SupervisorCalled():
            return f"{event.by} calls the supervisor."
        case table.PlayerSeated(hands_stay=True):
            return f"Seat {event.seat} is {event.player or 'unnamed'} from the next hand."
        case table.PlayerSeated():
            return f"Seat {event.seat} is now {event.player or 'unnamed'}."
        case table.WatchSet():
            return f"Seat {event.seat} is {'put on' if event.watched else 'taken off'} watch."
        case PlayerWatched():
            return f"{event.player} is {'put on' if event.watched else 'taken off'} the watchlist."
        case PaperCredited():
            return f"At the time, the dealer was {event.dealer or 'not on record'}."
        case table.PayoutWithheld():
            return "A payout waits for approval."
        case table.RulingNoted():
            return f"A result now rests on the word of {' and '.join(event.people)}."
        case table.RulingCounted():
            return f"That counts towards what {' and '.join(event.people)} may move alone today."
        case table.RestoreNoted():
            return "The record is restored, and some of it was lost."
        case table.RestoreChecked():
            return _answer_after_restore(event)
        case table.RoundTriedAgain():
            return "The table was out of service, and is brought back."
        case table.RoundSetAside():
            return f"The play so far is set aside, since it cannot be worked out: {event.reason}"
        case table.StackMoved():
            is_undo = event.amount < 0 and event.kind != "stack_corrected"
            return "That is undone." if is_undo else "That is booked."
        case SpotPicturesKept():
            return f"Pictures of seat {event.seat}'s {event.label} in round {event.round} are kept."
        case StillKept():
            return "The camera's picture is kept."
        case table.DeviceChanged():
            return f"The {event.driver} device is {'online' if event.online else 'offline'}."
    return plain_name(event.type)


def told(
    entries: Iterable[Entry], currency: str, note_on: Callable[[Entry], str] = permanent_note
) -> Iterator[tuple[Entry, str]]:
    """Tells one round's entries, from its opening. The sentences name unturned cards, but never the next round's.

    `note_on` gives the words of a dispute's note, where they are to be had.
    """
    set_aside, standing = split_at_set_aside(list(entries))
    yield from _told_if_possible(set_aside, currency, note_on)
    yield from _told(standing, currency, note_on)


def _told_if_possible(
    set_aside: Sequence[Entry], currency: str, note_on: Callable[[Entry], str]
) -> Iterator[tuple[Entry, str]]:
    """Tells the entries that were set aside, any of which may be the one at fault."""
    opening: list[Entry] = []
    for entry in set_aside:
        text = "This step cannot be read."
        with suppress(Exception):
            *_, (_, text) = _told([*opening, entry], currency, note_on)
            if entry.type == RoundOpened.type:
                opening = [entry]
        yield entry, text


def _told(entries: Sequence[Entry], currency: str, note_on: Callable[[Entry], str]) -> Iterator[tuple[Entry, str]]:
    events = [(entry, entry.without_sealed().event) for entry in entries]
    ends_for_money = all(is_for_money(event.record) for _, event in events if isinstance(event, RoundClosed))
    for entry, event in events:
        if isinstance(event, RoundOpened):
            opened = Round.opened(entry.round or 0, event)
            game = opened.game
            # An emptied table can change between money and play chips within a round. Its amounts then stay bare.
            for_money = ends_for_money and game.for_money(opened.state)
        if isinstance(event, DisputeNoted):
            note = note_on(entry)
            yield entry, f"Dispute: {note}" if note else "A dispute is noted."
        elif event.type in ROUND_EVENTS or event.type in TABLE_EVENTS:
            yield entry, _sentence(event)
        else:
            text = game.narrate(event)
            yield entry, in_currency(game.mark_amounts(text) if for_money else text, currency)


def steps(entries: Sequence[Entry], currency: str) -> Iterator[StoryStep]:
    """Tells one round's entries, each with the round as it left it."""
    rounds = replay_steps(entry.without_sealed() for entry in entries)
    for (entry, text), after in zip(told(entries, currency), rounds, strict=True):
        yield StoryStep(entry, text, after)
