"""A stored Three Card Draw record as the `PlayedRound` that statistics and detectors read."""

from functools import lru_cache

from service.evidence.played import PlayedHand, PlayedRound
from service.games.cards import UNKNOWN
from service.games.game import Json
from service.games.shapes import Fields
from service.games.three_card_draw.settlement import Paytables, Settlement
from service.ledger.closed import ClosedRound

GAME = "three_card_draw"


@lru_cache(maxsize=64)
def _paytables(first3: tuple[int, ...], bonus: tuple[int, ...], first3_on: str) -> Paytables:
    return Paytables.model_validate({"first3": first3, "bonus": bonus, "first3_on": first3_on})


def _hand(seat: Json, player: str) -> PlayedHand:
    return PlayedHand(
        seat["seat"],
        player,
        seat["ante"],
        seat["first3"],
        tuple(seat["cards"]),
        seat["decision"],
        seat["discard"],
        None if seat["drawn"] == UNKNOWN else seat["drawn"],
        Settlement(seat["outcome"], seat["ante_net"], seat["play_net"], seat["bonus_net"], seat["first3_net"]),
        seat["discard_asked"],
    )


def played_round(venue: str, closed: ClosedRound) -> PlayedRound:
    record: Fields = closed.record
    pays = closed.rules["paytables"]
    return PlayedRound(
        venue=venue,
        epoch=closed.epoch,
        table=closed.table,
        number=closed.number,
        time_ms=closed.played_ms,
        dealer=closed.dealer,
        paytables=_paytables(tuple(pays["first3"]), tuple(pays["bonus"]), pays["first3_on"]),
        dealer_cards=tuple(record["dealer_cards"]),
        hands=tuple([_hand(seat, closed.players.get(str(seat["seat"]), "")) for seat in record["seats"]]),
        void=record["status"] == "void",
        mode=closed.mode,
        deal=record["deal"],
        deck=tuple(record["deck"]),
        source=record["source"],
        correction=record["corrections"][-1]["reason"] if record["corrections"] else "",
    )
