"""Exports that work for every game: JSON Lines, a table of hands, and hand histories to read."""

from collections.abc import Iterator, Sequence

import orjson

from service.basics.clock import utc_text
from service.basics.currency import in_currency
from service.evidence.concealed import is_concealed
from service.evidence.exports.adjustments import SelectedAdjustments, as_json, in_words
from service.evidence.exports.hand_sheet import Rounds
from service.evidence.exports.xlsx import Column
from service.evidence.snapshot import Snapshot, Venue
from service.evidence.story import told
from service.games.game import HandLine
from service.games.money import to_major
from service.ledger.closed import ClosedRound
from service.ledger.notes import Notes
from service.tables.finished_rounds import round_view

HAND_COLUMNS = (
    Column("table"),
    Column("round", "count"),
    Column("time", "time", 20),
    Column("game", width=16),
    Column("dealer", width=14),
    Column("seat"),
    Column("player", width=14),
    Column("cards", width=50),
    Column("result", width=36),
    Column("net", "amount", 12),
)


def json_lines(rounds: Rounds, as_of: int, adjustments: SelectedAdjustments) -> Iterator[bytes]:
    """Gives each round as its API route gives it, with the venue, the gaming day, its adjustments and `as_of`."""
    for venue, closed in rounds:
        day = venue.calendar.gaming_day(closed.played_ms)
        about = {"venue": venue.name, "venue_id": venue.id, "currency": venue.currency, "gaming_day": day}
        since = {"adjustments": [*map(as_json, adjustments.of(closed))], "as_of": as_of}
        view = round_view(closed, unturned=not is_concealed(closed))
        yield orjson.dumps(about | view | since, option=orjson.OPT_APPEND_NEWLINE)


def _cards_text(hand: HandLine, concealed: bool) -> str:
    words = []
    for card in hand.cards:
        remarks = [card.note] if card.note else []
        if card.source == "typed":
            remarks.append("typed")
        words.append(f"{card.card} ({', '.join(remarks)})" if remarks else card.card)
    text = " ".join(words)
    return f"{text} (unturned cards are not shown yet)" if concealed else text


def hand_table(closed: ClosedRound, currency: str) -> Iterator[Sequence[str]]:
    """Gives a round's rows under HAND_COLUMNS."""
    where = (closed.table, str(closed.number), utc_text(closed.played_ms), closed.game, closed.dealer)
    for hand in closed.played_game.hands(closed.record):
        seat = str(hand.place)
        cards = _cards_text(hand, is_concealed(closed))
        net = "" if hand.net is None else to_major(hand.net)
        yield (*where, seat, closed.players.get(seat, ""), cards, in_currency(hand.text, currency), net)


def hand_histories(rounds: Rounds, snapshot: Snapshot, adjustments: SelectedAdjustments) -> Iterator[bytes]:
    """Gives each round as text: its events, its hands and its adjustments."""
    venue = snapshot.venue
    notes = Notes(snapshot.ledger)
    clocks = [f"{venue.timezone} time"]
    zone = venue.timezone
    for change in venue.day_changes:
        if change.timezone != zone:
            zone = change.timezone
            clocks.append(f"from {change.first_day} in {zone} time")
    yield f"{venue.name}: hand histories up to event {snapshot.as_of}, in {'; '.join(clocks)}\n".encode()
    for venue, closed in rounds:
        lines = list(_round_lines(venue, closed, snapshot, notes))
        lines += [f"  {in_words(adjustment, venue.currency)}" for adjustment in adjustments.of(closed)]
        # Typed text keeps to its own line, so that it cannot pass for an event.
        unbroken = [" ".join(line.splitlines()) for line in lines]
        yield ("\n".join(unbroken) + "\n").encode()


def _round_lines(venue: Venue, closed: ClosedRound, snapshot: Snapshot, notes: Notes) -> Iterator[str]:
    yield ""
    day = venue.calendar.local(closed.played_ms).date()
    yield f"Table {closed.table}, round {closed.number}: {closed.played_game.title}, {closed.mode}, {day}"
    if is_concealed(closed):
        yield "  Its events are left out until the delay on unturned cards has passed."
    else:
        yield from _event_lines(venue, closed, snapshot, notes)
    for *_, seat, player, cards, result, net in hand_table(closed, venue.currency):
        who = "Dealer" if seat == "dealer" else f"Seat {seat}"
        if player:
            who += f" ({player})"
        yield f"  {who}: {'; '.join(filter(None, (cards, result, net)))}"


def _event_lines(venue: Venue, closed: ClosedRound, snapshot: Snapshot, notes: Notes) -> Iterator[str]:
    of_round = snapshot.ledger.round_entries(closed.table, closed.number)
    entries = [entry for entry in of_round if entry.id <= snapshot.as_of]
    for entry, text in told(entries, venue.currency, notes.text):
        time = venue.calendar.local(entry.time_ms).time().isoformat("seconds")
        by = entry.actor if entry.supervisor in ("", entry.actor) else f"{entry.actor} with {entry.supervisor}"
        yield f"  {time}  {text}  [{by}]" if by else f"  {time}  {text}"
