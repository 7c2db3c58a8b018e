"""Exports that know a game only through its seam: JSON Lines, a table of hands, and hand histories to read."""

from collections.abc import Iterator, Sequence
from itertools import chain

import orjson

from service.basics.clock import utc_text
from service.basics.currency import in_currency
from service.evidence.concealed import is_concealed
from service.evidence.exports.adjustments import Adjustments, as_json, in_words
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


def json_lines(rounds: Rounds, as_of: int, adjustments: Adjustments) -> Iterator[bytes]:
    """Each round as its API route gives it, with the venue, the gaming day, its adjustments and `as_of`."""
    for venue, closed in rounds:
        day = venue.calendar.gaming_day(closed.played_ms)
        about = {"venue": venue.name, "venue_id": venue.id, "currency": venue.currency, "gaming_day": day}
        since = {"adjustments": [*map(as_json, adjustments.of(closed))], "as_of": as_of}
        view = round_view(closed, unturned=not is_concealed(closed))
        yield orjson.dumps(about | view | since, option=orjson.OPT_APPEND_NEWLINE)


def _cards_text(hand: HandLine) -> str:
    remarks = (", ".join(filter(None, (card.note, "typed" * (card.source == "typed")))) for card in hand.cards)
    return " ".join(card.card + f" ({remark})" * bool(remark) for card, remark in zip(hand.cards, remarks, strict=True))


def hand_table(closed: ClosedRound, currency: str) -> Iterator[Sequence[str]]:
    """Rows under HAND_COLUMNS."""
    where = (closed.table, str(closed.number), utc_text(closed.played_ms), closed.game, closed.dealer)
    for hand in closed.played_game.hands(closed.record):
        seat, net = str(hand.place), "" if hand.net is None else to_major(hand.net)
        cards = _cards_text(hand)
        if is_concealed(closed):
            cards += " (unturned cards are not shown yet)"
        yield (*where, seat, closed.players.get(seat, ""), cards, in_currency(hand.text, currency), net)


def hand_histories(rounds: Rounds, snapshot: Snapshot, adjustments: Adjustments) -> Iterator[bytes]:
    venue, notes = snapshot.venue, Notes(snapshot.ledger)
    yield f"{venue.name}: hand histories up to event {snapshot.as_of}, in {venue.timezone} time\n".encode()
    for venue, closed in rounds:
        signed = (f"  {in_words(each, venue.currency)}" for each in adjustments.of(closed))
        # Typed text keeps to its own line, so that it cannot pass for an event.
        yield "".join(
            f"{' '.join(line.splitlines())}\n" for line in chain(_story(venue, closed, snapshot, notes), signed)
        ).encode()


def _story(venue: Venue, closed: ClosedRound, snapshot: Snapshot, notes: Notes) -> Iterator[str]:
    yield ""
    day = venue.calendar.local(closed.played_ms).date()
    yield f"Table {closed.table}, round {closed.number}: {closed.played_game.title}, {closed.mode}, {day}"
    if is_concealed(closed):
        yield "  Its events are left out until the delay on unturned cards has passed."
    else:
        yield from _events(venue, closed, snapshot, notes)
    for *_, seat, player, cards, result, net in hand_table(closed, venue.currency):
        place = "Dealer" if seat == "dealer" else f"Seat {seat}" + f" ({player})" * bool(player)
        yield f"  {place}: {'; '.join(filter(None, (cards, result, net)))}"


def _events(venue: Venue, closed: ClosedRound, snapshot: Snapshot, notes: Notes) -> Iterator[str]:
    local = venue.calendar.local
    entries = (
        entry for entry in snapshot.ledger.round_entries(closed.table, closed.number) if entry.id <= snapshot.as_of
    )
    for entry, text in told(entries, venue.currency, notes.text):
        by = entry.actor if entry.supervisor in ("", entry.actor) else f"{entry.actor} with {entry.supervisor}"
        yield f"  {local(entry.time_ms).time().isoformat('seconds')}  {text}{by and f'  [{by}]'}"
