"""The deck's events as the first stored format wrote them for this game. Nothing writes them now, but they replay."""

from service.games.custody import events
from service.games.custody.state import Custody, Hold
from service.games.game import Event, Untyped

SENTENCES = {
    "face_out_of_turn": "The face of a card out of turn is read",
    "order_dropped": "The shuffler’s order is in doubt, and will not be used",
    "card_burned": "Card {position} is burned",
    "reading_struck": "Reading {position} is struck out",
    "readings_set_aside": "The hand goes on without the shoe",
    "held": "The table is held: {message}",
    "resumed": "Play is resumed",
}
_DEALERS_HOLDS = ("link_lost", "restart", "write_failed", "device_restarted", "sequence_gap", "draw_count")


def apply(custody: Custody, event: Event) -> Custody:
    """Takes today's events too."""
    data = event.data
    match event.type:
        case "face_out_of_turn":
            return events.apply(custody, Untyped("sealed_face_read", data, getattr(event, "sealed", None)))
        case "order_dropped":
            return custody._replace(next_order=())
        case "stub_counted" if "complete" not in data:
            return custody._replace(strays=(), uncounted=0)
        case "card_burned":
            return custody._replace(repairs=(*custody.repairs, ("burned", data["position"])))
        case "reading_struck":  # later faces were numbered without it
            at = data["position"]
            burns = tuple((kind, position - (position > at)) for kind, position in custody.repairs)
            return custody._replace(reads=custody.reads[: at - 1] + custody.reads[at:], repairs=burns, doubted=True)
        case "readings_set_aside":
            return custody._replace(set_aside=True)
        case "held":
            hold = Hold(data["code"], data["message"], data["code"] not in _DEALERS_HOLDS)
            return custody._replace(hold=hold, doubted=True)
        case "resumed":
            return custody._replace(hold=None, set_aside=custody.set_aside or data["by_hand"])
    return events.apply(custody, event)
