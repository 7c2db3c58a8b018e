"""A finished round as it was closed and as each correction left it, laid out for display, for any game."""

from typing import NamedTuple

from service.games.game import HandLine, Json
from service.games.house.rules import definition_of
from service.games.money import Money
from service.games.observations import Place
from service.games.shapes import Fields, Record, View
from service.ledger.closed import ClosedRound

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


def versions_of(closed: ClosedRound, as_closed: Record, last_view: View, *, unturned: bool) -> list[RoundVersion]:
    """Only the view has the bets that went back before the end, such as one that nobody called."""
    game, found = closed.played_game, []
    first, on_felt = as_closed["seats"], last_view["seats"]
    returned = {seat["seat"]: [("Returned", seat["returned"])] for seat in on_felt if seat.get("returned")}
    # A correction moves no stack: its chips are paid or recovered afterwards.
    stacks = {seat["seat"]: (seat["stack"] - seat["net"], seat["stack"]) for seat in first if "stack" in seat}
    for full in (as_closed, *(entry.data["record"] for entry in closed.corrections)):
        record = full if unturned else game.conceal(full)
        fields: Fields = record
        seats, lines = {seat["seat"]: seat for seat in fields["seats"]}, {}
        for hand in game.hands(record):
            lines[hand.place] = ShownHand(hand)
            if seat := seats.get(hand.place):
                wagers = [(label, seat[name]) for name, label in game.wagers.items() if seat.get(name)]
                wagers += returned.get(seat["seat"], [])
                lines[hand.place] = ShownHand(
                    hand, seat["staked"], wagers, _gains(closed, fields, seat), stacks.get(seat["seat"])
                )
        found.append(RoundVersion(record, lines, fields.get("pots", [])))
    return found


def _gains(closed: ClosedRound, record: Fields, seat: Fields) -> Amounts:
    if closed.played_game.banked:
        game = definition_of(closed.rules)
        nets = zip(game.payouts, game.net_names, strict=True)
        gains = [(payout.called, seat[name]) for payout, name in nets if payout.paytable]
        gains.append(("Cap", -seat.get("withheld", 0)))
    else:
        shares = (share for pot in record.get("pots", ()) for share in pot["returned"])
        gains = [("Returned", sum(share["amount"] for share in shares if share["seat"] == seat["seat"]))]
    return [(label, amount) for label, amount in gains if amount]


def changes_between(before: RoundVersion, after: RoundVersion) -> list[HandChange]:
    """Who read or typed a card is left out, as a correction restates cards that it does not change."""

    def facts(line: ShownHand | None) -> object:
        return line and (sorted((card.card, card.note) for card in line.hand.cards), *line.hand[2:], *line[1:])

    pairs = (HandChange(place, before.lines.get(place), after.lines.get(place)) for place in before.lines | after.lines)
    return [change for change in pairs if facts(change.was) != facts(change.now)]
