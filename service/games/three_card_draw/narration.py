"""Events as sentences. The sentence for a step that can be undone is shown on the tablet, so it names no card."""

from collections.abc import Callable

from service.games.cards import UNKNOWN
from service.games.game import ALERT, Event, Json
from service.games.money import to_major
from service.games.three_card_draw.deck import name_of

_DECIDED = {"fold": "folds", "stand": "stands", "draw": "draws"}
_REPAIRED = {"read_twice": "was read twice", "missed": "was missed by the shoe", "burned": "is burned"}
_RULED = {"fold": "folded", "dead": "declared dead"}


def _wager(data: Json) -> str:
    if not data["ante"]:
        return f"Seat {data['seat']} is cleared"
    first3 = f" and First 3 {to_major(data['first3'])}" if data["first3"] else ""
    return f"Seat {data['seat']} wagers Ante {to_major(data['ante'])}{first3}"


def _decision(data: Json) -> str:
    return f"Seat {data['seat']} {_DECIDED[data['decision']]}"


def _hand(data: Json) -> str:
    drawn = f", having drawn {data['drawn']}" if "drawn" in data else ""
    return f"{name_of(data['seat'])}: {' '.join(data['cards'])}{drawn}."


def _paid(data: Json) -> str:
    amount = data["amount"]
    done = f"{'paid' if amount > 0 else 'taken'} {to_major(abs(amount))}" if amount else "a push"
    return f"Seat {data['seat']} is marked as settled: {done}."


_SENTENCES: dict[str, str | Callable[[Json], str]] = {
    ALERT: "Alert: {message}",
    "wager_set": lambda data: f"{_wager(data)}.",
    "wagers_repeated": "The last round's wagers are repeated.",
    "bets_closed": lambda data: "Bets close, with the shoe offline." if "shoe_offline" in data else "Bets close.",
    "card_read": lambda data: "A card leaves unread." if data["card"] == UNKNOWN else f"The shoe reads {data['card']}.",
    "face_read": "The shoe says that card {position} was {card}.",
    "count_doubted": "A message was lost before the first card was read.",
    "shoe_silent": "The shoe has read no card since bets closed.",
    "decision_made": lambda data: f"{_decision(data)}.",
    "reading_repaired": lambda data: f"Card {data['position']} {_REPAIRED[data['kind']]}.",
    "step_undone": lambda data: f"Undone: {narrate(Event(data['type'], data['data']))}",
    "cards_revealed": "The cards are revealed.",
    "table_held": "The table is held. {message}",
    "play_resumed": "Play resumes.",
    "went_by_hand": "The readings are set aside, and the round goes on by hand.",
    "cards_shown": lambda data: f"Entered for {_hand(data)}",
    "discard_entered": "Seat {seat} discarded {card}.",
    "cards_seen": lambda data: f"The camera sees, for {_hand(data)}",
    "camera_overruled": lambda data: f"The camera's reading is set aside for {_hand(data)}",
    "seat_paid": _paid,
    "paid_mark_removed": "Seat {seat} is no longer marked as settled.",
    "wager_changed": lambda data: f"{_wager(data)}, by a supervisor's change: {data['reason']}",
    "decision_changed": lambda data: f"{_decision(data)}, by a supervisor's change: {data['reason']}",
    "hand_ruled": lambda data: f"Seat {data['seat']}'s hand is {_RULED[data['ruling']]}: {data['reason']}",
    "card_out_of_turn": "A card is pulled out of turn.",
    "sealed_face_read": "The shoe gives the face of a card that is not in play.",
    "cards_taken": lambda data: f"Cards pulled early are taken into the round: {' '.join(data['cards'])}.",
    "cards_dropped": "The cards pulled out of turn ({count}) are dropped.",
    "deck_ready": "The shuffler has a complete deck ready.",
    "order_adopted": "The shuffler gives the order of this round's deck.",
    "order_doubted": "After a fault, the order of the waiting deck is in doubt.",
    "stub_count_started": "The dealer starts to count the stub through the shoe.",
    "stub_card_read": "A card of the stub is read.",
    "stub_counted": "{count} cards are counted, of {due} due.",
    "round_finished": "The cards match the felt, and all is paid.",
    "round_voided": "The round is void: {reason}",
    "paper_round_entered": "The round is entered from paper: {reason}",
}


def narrate(event: Event) -> str:
    sentence = _SENTENCES[event.type]
    return sentence.format_map(event.data) if isinstance(sentence, str) else sentence(event.data)
