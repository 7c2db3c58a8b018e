"""Events as sentences. Those that make up a hand's history are shown at the table, and name no face-down card."""

import re

from service.games.custody import events as deck
from service.games.five_card_draw import released
from service.games.five_card_draw.rules import chips
from service.games.game import Event, Json

_SENTENCES = {
    "sat_down": "Seat {seat} sits down with {amount}",
    "topped_up": "Seat {seat} tops up by {amount}",
    "stack_set": "Seat {seat}’s stack is changed by {amount}",
    "sat_out": "Seat {seat} sits out",
    "sat_in": "Seat {seat} is back in",
    "left": "Seat {seat} leaves with {taken}",
    "marked_leaving": "Seat {seat} will leave after this hand",
    "marked_staying": "Seat {seat} will stay",
    "claim_given_up": "Seat {seat} gives up its claim to the pot",
    "carried_pot_taken": "Seat {seat} has the last claim, and takes the pot of {amount}",
    "button_moved": "The button is moved to seat {seat}",
    "game_begun": "A new game begins, with {stack} each",
    "misdealt": "Misdeal",
    "folded": "Seat {seat} folds",
    "found_short": "Seat {seat} is {missing} short, and will draw to make five",
    "fifth_card_given": "The button gets its fifth card",
    "fouled": "Seat {seat}’s hand is fouled",
    "openers_false": "Seat {seat} has false openers",
    "declared_open": "Seat {seat} declares the pot open",
    "left_unopened": "Nobody declares the pot open",
    "openers_shown": "The opener shows openers",
    "turned_up": "Seat {seat} turns its hand up",
    "shown": "Seat {seat} shows {cards}",
    "mucked": "Seat {seat} mucks",
    "hand_seen": "The camera sees {cards} at seat {seat}",
    "clock_paused": "The clock is paused",
    "clock_started": "The clock is started",
    "clock_reset": "The clock starts afresh after an outage",
    "time_ran_out": "Seat {seat}’s time runs out",
    "undone": "Undone: {text}",
    "finished": "The hand is finished",
    "voided": "The hand is void",
    **released.SENTENCES,
}
_ACTIONS = {"check": "checks", "call": "calls {to}", "bet": "bets {to}", "raise": "raises to {to}"}
_BEFORE_ANY_REASON = re.compile(r"^(Undone: )?(The table closes: )?[^:]*")
_AMOUNT = re.compile(r"\b(calls|bets|raises to|with|by|pot of|wins) (-?)(\d+)(\.\d\d)?(?=[.,;]|$| on | each)")


def _sentence(kind: str, data: Json) -> str:
    match kind:
        case "dealt":
            dealt = "The cards are dealt again" if data["again"] else "Antes and cards"
            return f"{dealt} for seats {', '.join(map(str, data['seats']))}; the button is at seat {{button}}"
        case "all_cashed_out":
            gone = (f"seat {each['seat']} leaves with {chips(each['stack'] + each['share'])}" for each in data["seats"])
            return f"The table closes: {', '.join(gone) or 'every seat is empty'}"
        case "acted":
            return f"Seat {{seat}} {_ACTIONS[data['action']]}{', all in' if data['all_in'] else ''}"
        case "drew" if not data["cards"]:
            return "Seat {seat} stands pat"
        case "drew":
            return "Seat {seat} draws {cards}" + (", showing {ace}" if data["ace"] else "")
        case "folded" if not data["in_turn"]:
            return "Seat {seat} folds out of turn"
        case "resumed" if data["by_hand"]:
            return "Play is resumed by hand"
    return _SENTENCES[kind]


def narrate(event: Event) -> str:
    if event.type in deck.SENTENCES:
        return deck.narrate(event)
    data = event.data
    words: Json = {key: chips(data[key]) for key in ("amount", "to", "stack") if key in data}
    words |= {"taken": chips(-data["amount"])} if "amount" in data else {}
    words |= {"cards": " ".join(data["cards"])} if isinstance(data.get("cards"), list) else {}
    text = _sentence(event.type, data).format_map(data | words)
    text += " on running out of time" if data.get("timed_out") else ""
    text += f": {data['reason']}" if data.get("reason") else ""
    return text if text.endswith(".") else f"{text}."


def mark_amounts(sentence: str) -> str:
    """Stored histories hold these sentences with bare amounts, so money is marked only on the way to a person."""

    def marked(found: re.Match[str]) -> str:
        return f"{found[1]} {'−' * bool(found[2])}¤{found[3]}{found[4] or '.00'}"

    return _BEFORE_ANY_REASON.sub(lambda ours: _AMOUNT.sub(marked, ours[0]), sentence)


def as_shown(sentence: str, cash: bool) -> str:
    return mark_amounts(sentence) if cash else sentence
