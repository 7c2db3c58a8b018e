"""A finished round as sentences, one for each event, for any game. The round page and hand histories tell it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from service.basics.currency import in_currency
from service.games.alerts import AlertRaised
from service.games.game import Json
from service.games.registry import game_of
from service.games.shapes import is_for_money
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED, RoundOpened
from service.ledger.entry import Entry
from service.ledger.events.notes import DisputeNoted
from service.ledger.notes import permanent_note
from service.tables.arrangements import TABLE_EVENTS
from service.tables.rounds import Round

_SENTENCES: dict[str, Callable[[Json], str]] = {
    ROUND_OPENED: lambda data: f"The round opens ({data['terms']['mode']}).",
    ROUND_CLOSED: lambda data: f"The round is recorded as {data['record']['status']}.",
    ROUND_CORRECTED: lambda data: f"Corrected: {data['correction']['reason']}",
    AlertRaised.type: lambda data: " ".join(filter(None, ["Alert:", data["message"], data.get("after_round")])),
    "status_set": lambda data: f"The table is set to {data['status']}.",
    "dealer_changed": lambda data: f"{data['dealer']} takes the table.",
    "supervisor_called": lambda data: f"{data['by']} calls the supervisor.",
    "player_seated": lambda data: f"Seat {data['seat']} is now {data['player'] or 'unnamed'}.",
    "watch_set": lambda data: f"Seat {data['seat']} is {'put on' if data['watched'] else 'taken off'} watch.",
    "player_watched": lambda data: f"{data['player']} is {'put on' if data['watched'] else 'taken off'} the watchlist.",
    "paper_credited": lambda data: f"At the time, the dealer was {data['dealer'] or 'not on record'}.",
    "payout_withheld": lambda _: "A payout waits for approval.",
    "ruling_noted": lambda data: f"A result now rests on the word of {' and '.join(data['people'])}.",
    "ruling_counted": lambda data: f"That counts towards what {' and '.join(data['people'])} may move alone today.",
    "restore_noted": lambda _: "The record is restored from a backup.",
    "stack_moved": lambda data: f"That is {'undone' if data['amount'] < 0 else 'booked'}.",
    "spot_pictures_kept": lambda data: (
        f"Pictures of seat {data['seat']}'s {data['label']} in round {data['round']} are kept."
    ),
    "still_kept": lambda _: "The camera's picture is kept.",
    "device_changed": lambda data: f"The {data['driver']} device is {'online' if data['online'] else 'offline'}.",
}


class StoryStep(NamedTuple):
    entry: Entry
    text: str
    after: Round


def plain_name(event_type: str) -> str:
    return f"{event_type.replace('_', ' ').capitalize()}."


def told(
    entries: Iterable[Entry], currency: str, note_on: Callable[[Entry], str] = permanent_note
) -> Iterator[tuple[Entry, str]]:
    """One round's entries, from its opening. The sentences name unturned cards, but never the next round's.

    `note_on` gives the words of a dispute's note, where they are to be had.
    """
    entries = list(entries)
    ends_for_money = all(is_for_money(each.data["record"]) for each in entries if each.type == ROUND_CLOSED)
    for entry in entries:
        data = entry.data
        if entry.type == ROUND_OPENED:
            game = game_of(data["terms"]["game"], data["terms"]["rules"])
            # An emptied table can change between money and play chips within a round. Its amounts then stay bare.
            for_money = ends_for_money and game.for_money(Round.opened(entry.round or 0, entry.read(RoundOpened)).state)
        if sentence := _SENTENCES.get(entry.type):
            yield entry, sentence(data)
        elif entry.type == DisputeNoted.type:
            note = note_on(entry)
            yield entry, f"Dispute: {note}" if note else "A dispute is noted."
        elif entry.type in TABLE_EVENTS:
            yield entry, plain_name(entry.type)
        else:
            text = game.narrate(entry._replace(sealed_json=None).event)
            yield entry, in_currency(game.mark_amounts(text) if for_money else text, currency)


def steps(entries: Iterable[Entry], currency: str) -> Iterator[StoryStep]:
    """As `told`, with the round as each entry left it."""
    for entry, text in told(entries, currency):
        if entry.type == ROUND_OPENED:
            current = Round.opened(entry.round or 0, entry.read(RoundOpened))
        elif entry.type not in (ROUND_CLOSED, ROUND_CORRECTED):
            current = current.after(entry._replace(sealed_json=None).event, entry.time_ms)
        yield StoryStep(entry, text, current)
