"""A finished round as it was closed and as each correction left it, laid out for display, for any game."""

from typing import NamedTuple

from service.games.banked import CAP
from service.games.game import AnyGame, HandLine, Json
from service.games.money import Money
from service.games.observations import Place
from service.games.shapes import Fields, Record, View
from service.ledger.closed import ClosedRound
from service.ledger.events.rounds import RoundCorrected

Amounts = list[tuple[str, Money]]


class ShownHand(NamedTuple):
    hand: HandLine
    staked: Money | None = None
    wagers: Amounts = []  # noqa: RUF012  # never changed
    gains: Amounts = []  # noqa: RUF012  # the parts of the net that the outcome alone does not tell
    stacks: tuple[Money, Money] | None = None  # before the hand, and as it left the seat


class RoundVersion(NamedTuple):
    record: Record
    lines: dict[Place, ShownHand]
    pots: list[Json]


class HandChange(NamedTuple):
    place: Place
    was: ShownHand | None
    now: ShownHand | None


def versions_of(closed: ClosedRound, last_view: View, *, unturned: bool) -> list[RoundVersion]:
    """Gives the round as it was closed, and then after each correction."""
    game = closed.played_game
    as_closed = closed.first_record
    # Only the view has the bets that went back before the end, such as one that nobody called.
    returned = {seat["seat"]: [("Returned", seat["returned"])] for seat in last_view["seats"] if seat.get("returned")}
    # A correction moves no stack: its chips are paid or recovered afterwards.
    with_stacks = [seat for seat in as_closed["seats"] if "stack" in seat]
    stacks = {seat["seat"]: (seat["stack"] - seat["net"], seat["stack"]) for seat in with_stacks}
    versions = []
    for full in (as_closed, *(entry.read(RoundCorrected).record for entry in closed.corrections)):
        record = full if unturned else game.conceal(full)
        fields: Fields = record
        seats = {seat["seat"]: seat for seat in fields["seats"]}
        lines = {}
        for hand in game.hands(record):
            if hand.place not in seats:
                lines[hand.place] = ShownHand(hand)
                continue
            seat = seats[hand.place]
            wagers = [(label, seat[name]) for name, label in game.wagers.items() if seat.get(name)]
            wagers += returned.get(seat["seat"], [])
            gains = _gains(game, record, seat["seat"])
            lines[hand.place] = ShownHand(hand, seat["staked"], wagers, gains, stacks.get(seat["seat"]))
        versions.append(RoundVersion(record, lines, fields.get("pots", [])))
    return versions


def _gains(game: AnyGame, record: Record, seat: int) -> Amounts:
    if game.banked:
        labels = {wager.name: wager.short_title for wager in game.wager_titles if wager.has_paytable} | {CAP: "Cap"}
        lines = [line for line in game.lines(record) if line.seat == seat and line.wager in labels]
        gains = [(labels[line.wager], line.net) for line in lines]
    else:
        shares = [share for pot in record.get("pots", ()) for share in pot["returned"]]
        gains = [("Returned", sum(share["amount"] for share in shares if share["seat"] == seat))]
    return [(label, amount) for label, amount in gains if amount]


def changes_between(before: RoundVersion, after: RoundVersion) -> list[HandChange]:
    """Gives the hands that differ between two versions."""
    places = before.lines | after.lines
    pairs = [HandChange(place, before.lines.get(place), after.lines.get(place)) for place in places]
    return [change for change in pairs if _facts(change.was) != _facts(change.now)]


def _facts(shown: ShownHand | None) -> object:
    """Gives a hand without who read or typed each card, since a correction restates cards that it does not change."""
    if not shown:
        return None
    cards = sorted((card.card, card.note) for card in shown.hand.cards)
    return cards, shown.hand.text, shown.hand.net, shown.staked, shown.wagers, shown.gains, shown.stacks
