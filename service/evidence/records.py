"""A stored round of a house game as the `PlayedRound` that statistics and detectors read."""

from service.evidence.played import PlayedHand, PlayedRound
from service.games.cards import UNKNOWN
from service.games.house.definition import Definition
from service.games.house.rules import definition_of
from service.games.house.shapes import HouseSeat, house_record, settlement_of, stakes_of
from service.ledger.closed import ClosedRound


def _hand(game: Definition, seat: HouseSeat, player: str) -> PlayedHand:
    return PlayedHand(
        seat["seat"],
        player,
        stakes_of(game, seat),
        tuple(seat["cards"]),
        seat["decision"],
        seat["discard"],
        None if seat["drawn"] == UNKNOWN else seat["drawn"],
        settlement_of(game, seat),
        seat["discard_asked"],
        tuple(seat["final"] or ()),
    )


def played_round(venue: str, closed: ClosedRound) -> PlayedRound:
    """Only for a round whose game is `banked`."""
    record, corrections = house_record(closed.record), closed.record["corrections"]
    game, players = definition_of(closed.rules), closed.players
    return PlayedRound(
        venue=venue,
        epoch=closed.epoch,
        table=closed.table,
        number=closed.number,
        time_ms=closed.played_ms,
        dealer=closed.dealer,
        game=game,
        dealer_cards=tuple(record["dealer_cards"]),
        hands=tuple([_hand(game, seat, players.get(str(seat["seat"]), "")) for seat in record["seats"]]),
        void=closed.record["status"] == "void",
        mode=closed.mode,
        deal=record["deal"],
        deck=tuple(record["deck"]),
        source=record["source"],
        correction=corrections[-1]["reason"] if corrections else "",
        cap=closed.rules.get("cap"),
    )
