"""A stored round of a house game as the `PlayedRound` that statistics and detectors read."""

from service.evidence.played import PlayedHand, PlayedRound
from service.games.cards import UNKNOWN
from service.games.house.definition import Definition
from service.games.house.rules import definition_of
from service.games.house.settlement import Settlement
from service.games.shapes import Fields
from service.ledger.closed import ClosedRound


def settlement_of(game: Definition, seat: Fields) -> Settlement:
    return Settlement(seat["outcome"], tuple(map(seat.__getitem__, game.net_names)), seat.get("withheld", 0))


def _hand(game: Definition, seat: Fields, player: str) -> PlayedHand:
    return PlayedHand(
        seat["seat"],
        player,
        tuple(map(seat.__getitem__, game.wager_names)),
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
    record: Fields = closed.record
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
        void=record["status"] == "void",
        mode=closed.mode,
        deal=record["deal"],
        deck=tuple(record["deck"]),
        source=record["source"],
        correction=record["corrections"][-1]["reason"] if record["corrections"] else "",
        cap=closed.rules.get("cap"),
    )
