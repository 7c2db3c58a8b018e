"""Finds the stack of a person whom a correction left owed or owing. A debt is a person's, never a seat's."""

from collections.abc import Mapping
from typing import NamedTuple

from service.games.game import Json
from service.games.stacks import GameWithStacks
from service.journal.stacks import bookings_before
from service.ledger.adjustments import Adjustment
from service.ledger.ledger import Ledger
from service.ledger.players import Players
from service.ledger.search import rounds_back_with
from service.tables.rounds import Round

Arrivals = Mapping[int, int]
"""By seat, the round before which its latest player bought in."""


def arrivals_in(current: Round) -> Arrivals:
    """Gives the arrivals since the round before, without those that were undone."""
    if not isinstance(current.game, GameWithStacks):
        return {}
    return {move.seat: current.number for move in current.game.stack_moves(current.state) if move.kind == "buy_in"}


def arrivals_before(ledger: Ledger, table: str, opened: Round) -> Arrivals:
    """Reads when the players arrived who had a stack as a round opened."""
    game = opened.game
    if not isinstance(game, GameWithStacks):
        return {}
    arrivals = {}
    for seat in opened.stacks:
        for number in rounds_back_with(ledger, table, game.sat_down, seat, before=opened.number):
            moves = [moved for _, moved in bookings_before(ledger, table, number)]
            if sum(moved.amount for moved in moves if (moved.kind, moved.seat) == ("buy_in", seat)):
                arrivals[seat] = number
                break
    return arrivals


class Debtors(NamedTuple):
    """Who is at a table now, for the adjustments that have chips to move."""

    current: Round
    earlier_arrivals: Arrivals
    players: Players

    def seat_now(self, adjustment: Adjustment, seat: int) -> int | None:
        """Gives the seat with the stack of whoever had `seat` in the adjustment's round, or None if they have left.

        The stack that played the hand is theirs until it is cashed out, whatever name the seat has since been given.
        A stack that was bought since is theirs only by its name.
        """
        stacks = self.current.stacks
        arrivals = {**self.earlier_arrivals, **arrivals_in(self.current)}
        bought_since = [each for each in stacks if arrivals.get(each, 0) > (adjustment.round or 0)]
        if player := adjustment.players.get(str(seat)):
            for each in bought_since:
                if self.current.arrangements.players.get(str(each)) in self.players.pseudonyms(player):
                    return each
        return seat if seat in stacks and seat not in bought_since else None

    def has_same_chips(self, adjustment: Adjustment) -> bool:
        """Whether the stacks on the table are the kind of chips that an adjustment is about."""
        current = self.current
        return (adjustment.mode, adjustment.for_money) == (current.terms["mode"], current.game.for_money(current.state))

    def view(self, adjustment: Adjustment) -> Json:
        """Says which of the players with chips to move have left, and where the others' stacks are."""
        is_between_players = adjustment.facts.get("banked") is False
        seats_now = {seat: self.seat_now(adjustment, seat) for seat in adjustment.to_move if is_between_players}
        stacks = {str(seat): now for seat, now in seats_now.items() if now and self.has_same_chips(adjustment)}
        return {"left": [seat for seat, now in seats_now.items() if now is None], "stacks": stacks}
