"""What the house expects of a round of a house game."""

from service.games.game import Json
from service.games.house.rules import stored_rules
from service.games.shapes import Record
from service.odds.expected import Expectation, round_expectation
from service.odds.pricing import odds_of


def expectation(stored: Json, record: Record) -> Expectation:
    """From the round's rules and its record."""
    rules = stored_rules(stored)
    seats = [rules.game.stakes(seat) for seat in record["seats"] if seat["outcome"] != "void"]
    return round_expectation(odds_of(rules.game), seats, rules.cap)
