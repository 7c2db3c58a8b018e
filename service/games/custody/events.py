"""The deck's events: what each changes, and how it is told. They are stored for good, and nothing here refuses."""

from collections.abc import Callable

from service.games.cards import UNKNOWN, Card
from service.games.custody.state import Cards, Custody, Hold
from service.games.game import Event, Json

_REPAIRED = {"read_twice": "was read twice", "missed": "was missed by the shoe", "burned": "is burned"}

Sentences = dict[str, str | Callable[[Json], str]]

SENTENCES: Sentences = {
    "card_read": lambda data: "A card leaves unread." if data["card"] == UNKNOWN else f"The shoe reads {data['card']}.",
    "face_read": "The shoe says that card {position} was {card}.",
    "count_doubted": "A message was lost before the first card was read.",
    "shoe_awaited": "The wait for the first card starts afresh, as the clock was set.",
    "shoe_silent": "The shoe has read no card since the deal began.",
    "reading_repaired": lambda data: f"Card {data['position']} {_REPAIRED[data['kind']]}.",
    "table_held": "The table is held. {message}",
    "play_resumed": "Play resumes.",
    "went_by_hand": "The readings are set aside, and the round goes on by hand.",
    "card_out_of_turn": "A card is pulled out of turn.",
    "sealed_face_read": "The shoe gives the face of a card that is not in play.",
    "cards_taken": lambda data: f"Cards pulled early are taken into the round: {' '.join(data['cards'])}.",
    "cards_dropped": "The cards pulled out of turn ({count}) are dropped.",
    "deck_ready": "The shuffler has a complete deck ready.",
    "order_adopted": "The shuffler gives the order of this round's deck.",
    "order_doubted": "After a fault, the order of the waiting deck is in doubt.",
    "stub_count_started": "The dealer starts to count the stub through the shoe.",
    "stub_card_read": "A card of the stub is read.",
    "stub_count_cancelled": "The count of the stub is given up.",
    "stub_counted": "{count} cards are counted, of {due} due.",
}


def narrate(event: Event, sentences: Sentences = SENTENCES) -> str:
    sentence = sentences[event.type]
    return sentence.format_map(event.data) if isinstance(sentence, str) else sentence(event.data)


def _with_face(cards: Cards, position: int, card: Card) -> Cards:
    return (*cards[: position - 1], card, *cards[position:])


def apply(custody: Custody, event: Event) -> Custody:
    data, sealed = event.data, getattr(event, "sealed", None) or {}
    card = sealed.get("card", UNKNOWN)
    match event.type:
        case "card_read":
            return custody._replace(reads=(*custody.reads, data["card"]))
        case "face_read":
            return custody._replace(reads=_with_face(custody.reads, data["position"], data["card"]))
        case "count_doubted":
            return custody._replace(doubted=True)
        case "shoe_awaited":
            return custody._replace(first_card_due_ms=data["due_ms"])
        case "shoe_silent":
            return custody._replace(shoe_silent=True)
        case "reading_repaired":
            return custody._replace(repairs=(*custody.repairs, (data["kind"], data["position"])))
        case "table_held":
            hold = Hold(data["code"], data["message"], data["needs_supervisor"], data.get("position"))
            return custody._replace(hold=hold, holds=(*custody.holds, hold.code), stub=None)
        case "play_resumed":
            return custody._replace(hold=None)
        case "went_by_hand" if custody.dealt:
            return custody._replace(set_aside=True)
        case "went_by_hand":
            return custody._replace(set_aside=True, next_order=(), next_order_doubted=False)
        case "card_out_of_turn":
            return custody._replace(strays=(*custody.strays, card))
        case "sealed_face_read" if custody.stub is None:
            return custody._replace(strays=_with_face(custody.strays, data["position"], card))
        case "sealed_face_read":
            return custody._replace(stub=_with_face(custody.stub or (), data["position"], card))
        case "cards_taken":
            return custody._replace(reads=(*data["cards"], *custody.reads), doubted=True, strays=())
        case "cards_dropped":
            return custody._replace(strays=())
        case "deck_ready":
            return custody._replace(next_order=tuple(sealed.get("order", ())), next_order_doubted="doubted" in data)
        case "order_adopted":
            return custody._replace(order=tuple(data["order"]), next_order=())
        case "order_doubted":
            return custody._replace(next_order_doubted=True)
        case "stub_count_started":
            return custody._replace(stub=(), strays=())
        case "stub_card_read":
            return custody._replace(stub=(*(custody.stub or ()), card))
        case "stub_count_cancelled":  # they may have been a deal, which can still be taken in
            return custody._replace(stub=None, strays=custody.stub or ())
        case "stub_counted":
            uncounted = 0 if data["complete"] else custody.uncounted
            return custody._replace(stub=None, counted_stub=tuple(data.get("cards", ())), uncounted=uncounted)
    raise ValueError(f"the deck has no event {event.type!r}")
