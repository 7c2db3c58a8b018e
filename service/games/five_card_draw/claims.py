"""Who may still play for a pot that was carried over.

Sitting out or leaving gives up the claim, and the last player with a claim takes the pot. If the table closes first,
each gets their own antes back and an equal share of the rest†.
"""

from service.games.five_card_draw.events import CarriedPotTaken, ClaimGivenUp
from service.games.five_card_draw.pots import split
from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.state import HandPlay
from service.games.game import Event
from service.games.money import Money


def giving_up(play: HandPlay, number: int) -> list[Event]:
    if not play.seats[number].claim:
        return []
    others = [seat for seat in play.seats.values() if seat.claim and seat.number != number]
    if len(others) == 1:
        return [ClaimGivenUp(number), CarriedPotTaken(others[0].number, play.pot)]
    return [ClaimGivenUp(number)]


def without_claim(play: HandPlay, number: int) -> HandPlay:
    """Ends a seat's claim. Its antes stay in the pot."""
    if number not in play.seats:
        return play
    play = play._replace(dead_money=play.dead_money + play.seats[number].carried)
    return play.with_seat(number, claim=False, carried=0)


def paid_out(play: HandPlay, shares: dict[int, Money]) -> HandPlay:
    if not play.pot:  # a leaver's going has already handed it over
        return play
    for number, share in shares.items():
        play = play.with_chip_move("took_carried_pot", number, share)
        play = play.with_seat(number, stack=play.seats[number].stack + share, claim=False, carried=0)
    return play._replace(dead_money=0)


def shares_at_closing(rules: FiveCardRules, play: HandPlay) -> dict[int, Money]:
    claimants = [seat for seat in play.round_from(play.button or 1) if seat.claim]
    if not claimants:
        return {}
    shared = play.pot - sum(seat.carried for seat in claimants)
    rest = split(shared, [seat.number for seat in claimants], rules.smallest_chip)
    return {seat.number: seat.carried + rest[seat.number] for seat in claimants}
