"""Events as sentences. Those that make up a hand's history are shown at the table, and name no face-down card.

A hand's record keeps the sentences of its history, and `verify` writes them again. So their words must not change.
"""

import re

from service.games.common_events import StackSet
from service.games.custody import narration as deck
from service.games.custody.events import DeckEvent
from service.games.five_card_draw import events
from service.games.five_card_draw.rules import chips
from service.games.game import Event

_BEFORE_ANY_REASON = re.compile(r"^(Undone: )?(The table closes: )?[^:]*")
_AMOUNT = re.compile(r"\b(calls|bets|raises to|with|by|pot of|wins) (-?)(\d+)(\.\d\d)?(?=[.,;]|$| on | each)")


def _with_reason(words: str, reason: str | None) -> str:
    return f"{words}: {reason}" if reason else words


def _move(move: events.SeatActed | events.SeatFolded | events.SeatDrew) -> str:
    match move:
        case events.SeatActed():
            to = chips(move.to)
            words = {"check": "checks", "call": f"calls {to}", "bet": f"bets {to}", "raise": f"raises to {to}"}
            return f"{words[move.action]}, all in" if move.all_in else words[move.action]
        case events.SeatFolded():
            return "folds" if move.in_turn else "folds out of turn"
        case events.SeatDrew():
            if not move.cards:
                return "stands pat"
            return f"draws {move.cards}, showing {move.ace}" if move.ace else f"draws {move.cards}"


def _words(event: Event) -> str:
    """Gives an event's sentence without its full stop."""
    match event:
        case events.SeatActed() | events.SeatFolded() | events.SeatDrew():
            move = f"Seat {event.seat} {_move(event)}"
            return f"{move} on running out of time" if event.timed_out else move
        case events.SatDown():
            return f"Seat {event.seat} sits down with {chips(event.amount)}"
        case events.ToppedUp():
            return f"Seat {event.seat} tops up by {chips(event.amount)}"
        case StackSet():
            return _with_reason(f"Seat {event.seat}’s stack is changed by {chips(event.amount)}", event.reason)
        case events.SatOut():
            return f"Seat {event.seat} sits out"
        case events.SatIn():
            return f"Seat {event.seat} is back in"
        case events.LeftTable():
            return f"Seat {event.seat} leaves with {chips(-event.amount)}"
        case events.MarkedLeaving():
            return f"Seat {event.seat} will leave after this hand"
        case events.MarkedStaying():
            return f"Seat {event.seat} will stay"
        case events.ClaimGivenUp():
            return f"Seat {event.seat} gives up its claim to the pot"
        case events.CarriedPotTaken():
            return f"Seat {event.seat} has the last claim, and takes the pot of {chips(event.amount)}"
        case events.AllCashedOut():
            gone = [f"seat {each.seat} leaves with {chips(each.stack + each.share)}" for each in event.seats]
            return f"The table closes: {', '.join(gone) or 'every seat is empty'}"
        case events.ButtonMoved():
            return f"The button is moved to seat {event.seat}"
        case events.GameBegun():
            return f"A new game begins, with {chips(event.stack)} each"
        case events.HandDealt():
            dealt = "The cards are dealt again" if event.again else "Antes and cards"
            return f"{dealt} for seats {', '.join(map(str, event.seats))}; the button is at seat {event.button}"
        case events.Misdealt():
            return _with_reason("Misdeal", event.reason)
        case events.FoundShort():
            return f"Seat {event.seat} is {event.missing} short, and will draw to make five"
        case events.FifthCardGiven():
            return "The button gets its fifth card"
        case events.HandFouled():
            return _with_reason(f"Seat {event.seat}’s hand is fouled", event.reason)
        case events.OpenersFalse():
            return f"Seat {event.seat} has false openers"
        case events.DeclaredOpen():
            return f"Seat {event.seat} declares the pot open"
        case events.LeftUnopened():
            return "Nobody declares the pot open"
        case events.OpenersShown():
            return "The opener shows openers"
        case events.HandTurnedUp():
            return f"Seat {event.seat} turns its hand up"
        case events.HandShown():
            return f"Seat {event.seat} shows {' '.join(event.cards)}"
        case events.HandMucked():
            return f"Seat {event.seat} mucks"
        case events.HandSeen():
            return f"The camera sees {' '.join(event.cards)} at seat {event.seat}"
        case events.ClockPaused():
            return "The clock is paused"
        case events.ClockStarted():
            return "The clock is started"
        case events.ClockReset():
            return "The clock starts afresh after an outage"
        case events.TimeRanOut():
            return f"Seat {event.seat}’s time runs out"
        case events.TapUndone():
            return _with_reason(f"Undone: {event.text}", event.reason)
        case events.HandFinished():
            return "The hand is finished"
        case events.HandVoided():
            return _with_reason("The hand is void", event.reason)
    raise ValueError(f"five-card draw has no event {event.type!r}")


def narrate(event: Event) -> str:
    if isinstance(event, DeckEvent):
        return deck.narrate(event)
    words = _words(event)
    return words if words.endswith(".") else f"{words}."


def _marked(found: re.Match[str]) -> str:
    lead, minus, whole, decimals = found.groups()
    sign = "−" if minus else ""
    return f"{lead} {sign}¤{whole}{decimals or '.00'}"


def mark_amounts(sentence: str) -> str:
    """Writes a sentence's amounts as money. Histories keep them bare, so this is done on the way to a person."""
    return _BEFORE_ANY_REASON.sub(lambda ours: _AMOUNT.sub(_marked, ours[0]), sentence)


def as_shown(sentence: str, cash: bool) -> str:
    return mark_amounts(sentence) if cash else sentence
