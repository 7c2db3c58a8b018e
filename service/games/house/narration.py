"""Events as sentences. The sentence for a step that can be undone is shown on the tablet, so it names no card."""

from service.games.alerts import AlertRaised
from service.games.custody import events as deck
from service.games.custody.holds import name_of
from service.games.game import Event, Json, Untyped
from service.games.house.definition import Definition
from service.games.house.spots import spots_of
from service.games.money import to_cash
from service.games.observations import SPOT_CHANGED

_RULED = {"fold": "folded", "dead": "declared dead"}


def _wager(game: Definition, data: Json) -> str:
    placed = [f"{wager.called} {to_cash(data[wager.name])}" for wager in game.placed if data[wager.name]]
    return f"Seat {data['seat']} wagers {' and '.join(placed)}" if placed else f"Seat {data['seat']} is cleared"


def _decision(game: Definition, data: Json) -> str:
    verb, *rest = game.decision_titles[data["decision"]].lower().split()
    return " ".join([f"Seat {data['seat']}", f"{verb}{'es' if verb.endswith(('s', 'sh', 'ch', 'x')) else 's'}", *rest])


def _hand(data: Json) -> str:
    drawn = f", having drawn {data['drawn']}" if "drawn" in data else ""
    return f"{name_of(data['seat'])}: {' '.join(data['cards'])}{drawn}."


def _paid(data: Json) -> str:
    amount = data["amount"]
    done = f"{'paid' if amount > 0 else 'taken'} {to_cash(abs(amount))}" if amount else "a push"
    return f"Seat {data['seat']} is marked as settled: {done}."


def _seen_decision(game: Definition, data: Json) -> str:
    if not data["decision"]:
        return f"The camera no longer sees seat {data['seat']}'s decision"
    return f"The camera sees: {_decision(game, data)}"


def _spots(game: Definition, data: Json) -> str:
    def shown(values: list[int | None]) -> str:
        return " and ".join(to_cash(value) if value else "a chip" for value in values) or "nothing"

    spots = (
        f"seat {seat} {spots_of(game)[name]}, {shown(tops + under)}" for seat, name, tops, under, _ in data["spots"]
    )
    return f"The camera sees on top of the spots: {'; '.join(spots)}"


_SENTENCES: deck.Sentences = {
    AlertRaised.type: "Alert: {message}",
    "wagers_repeated": "The last round's wagers are repeated.",
    "bets_closed": lambda data: "Bets close, with the shoe offline." if "shoe_offline" in data else "Bets close.",
    "cards_revealed": "The cards are revealed.",
    "cards_shown": lambda data: f"Entered for {_hand(data)}",
    "discard_entered": "Seat {seat} discarded {card}.",
    "cards_seen": lambda data: f"The camera sees, for {_hand(data)}",
    "camera_overruled": lambda data: f"The camera's reading is set aside for {_hand(data)}",
    SPOT_CHANGED: "Seat {seat}'s {label} is not as it was.",
    "seat_paid": _paid,
    "paid_mark_removed": "Seat {seat} is no longer marked as settled.",
    "hand_ruled": lambda data: f"Seat {data['seat']}'s hand is {_RULED[data['ruling']]}: {data['reason']}",
    "round_finished": "The cards match the felt, and all is paid.",
    "round_voided": "The round is void: {reason}",
    "paper_round_entered": "The round is entered from paper: {reason}",
    **deck.SENTENCES,
}
_IN_THE_GAMES_WORDS = {
    "wager_set": _wager,
    "wager_changed": _wager,
    "decision_made": _decision,
    "decision_changed": _decision,
    "decision_seen": _seen_decision,
    "spots_seen": _spots,
}


def narrate(game: Definition, event: Event) -> str:
    data = event.data
    if event.type == "step_undone":
        return f"Undone: {narrate(game, Untyped(data['type'], data['data']))}"
    if words := _IN_THE_GAMES_WORDS.get(event.type):
        return words(game, data) + (f", by a supervisor's change: {data['reason']}" if "reason" in data else ".")
    return deck.narrate(event, _SENTENCES)
