"""Events as sentences. The sentence for a step that can be undone is shown on the tablet, so it names no card."""

from service.games.common_events import PaperRoundEntered, SpotChanged
from service.games.custody import narration as deck
from service.games.custody.events import DeckEvent
from service.games.custody.holds import name_of
from service.games.custody.state import Cards
from service.games.game import Event
from service.games.house import events
from service.games.house.definition import Definition
from service.games.house.spots import spots_of
from service.games.money import Money, to_cash
from service.games.observations import Place

_RULED = {"fold": "folded", "dead": "declared dead"}


def _wager(game: Definition, seat: int, stakes: dict[str, Money]) -> str:
    placed = [f"{wager.called} {to_cash(stakes[wager.name])}" for wager in game.placed if stakes[wager.name]]
    return f"Seat {seat} wagers {' and '.join(placed)}" if placed else f"Seat {seat} is cleared"


def _decision(game: Definition, seat: int, decision: str) -> str:
    verb, *rest = game.decision_titles[decision].lower().split()
    ending = "es" if verb.endswith(("s", "sh", "ch", "x")) else "s"
    return " ".join([f"Seat {seat}", verb + ending, *rest])


def _hand(place: Place, cards: Cards) -> str:
    return f"{name_of(place)}: {' '.join(cards)}"


def _settled(amount: Money) -> str:
    if amount > 0:
        return f"paid {to_cash(amount)}"
    return f"taken {to_cash(-amount)}" if amount else "a push"


def _spot(game: Definition, row: events.SpotRow) -> str:
    chips = " and ".join(to_cash(value) if value else "a chip" for value in row.tops + row.under)
    return f"seat {row.seat} {spots_of(game)[row.spot]}, {chips or 'nothing'}"


def narrate(game: Definition, event: Event) -> str:
    match event:
        case DeckEvent():
            return deck.narrate(event)
        case events.WagerSet():
            return f"{_wager(game, event.seat, event.stakes)}."
        case events.WagersRepeated():
            return "The last round's wagers are repeated."
        case events.BetsClosed():
            return "Bets close, with the shoe offline." if event.shoe_offline else "Bets close."
        case events.DecisionMade():
            return f"{_decision(game, event.seat, event.decision)}."
        case events.SpotsRead():
            return f"The camera sees on top of the spots: {'; '.join(_spot(game, row) for row in event.spots)}."
        case events.DecisionSeen() if event.decision:
            return f"The camera sees: {_decision(game, event.seat, event.decision)}."
        case events.DecisionSeen():
            return f"The camera no longer sees seat {event.seat}'s decision."
        case SpotChanged():
            return f"Seat {event.seat}'s {event.label} is not as it was."
        case events.StepUndone():
            return f"Undone: {narrate(game, event.step)}"
        case events.CardsRevealed():
            return "The cards are revealed."
        case events.CardsShown() if event.drawn:
            return f"Entered for {_hand(event.seat, event.cards)}, having drawn {event.drawn}."
        case events.CardsShown():
            return f"Entered for {_hand(event.seat, event.cards)}."
        case events.DiscardEntered():
            return f"Seat {event.seat} discarded {event.card}."
        case events.CardsSeen():
            return f"The camera sees, for {_hand(event.seat, event.cards)}."
        case events.CameraOverruled():
            return f"The camera's reading is set aside for {_hand(event.seat, event.cards)}."
        case events.SeatPaid():
            return f"Seat {event.seat} is marked as settled: {_settled(event.amount)}."
        case events.PaidMarkRemoved(earlier_stand=True):
            return f"Seat {event.seat}'s last mark is taken back. What was settled before it stands."
        case events.PaidMarkRemoved():
            return f"Seat {event.seat} is no longer marked as settled."
        case events.WagerChanged():
            return f"{_wager(game, event.seat, event.stakes)}, by a supervisor's change: {event.reason}"
        case events.DecisionChanged():
            return f"{_decision(game, event.seat, event.decision)}, by a supervisor's change: {event.reason}"
        case events.HandRuled():
            return f"Seat {event.seat}'s hand is {_RULED[event.ruling]}: {event.reason}"
        case events.RoundFinished():
            return "The cards match the felt, and all is paid."
        case events.RoundVoided():
            return f"The round is void: {event.reason}"
        case PaperRoundEntered():
            return f"The round is entered from paper: {event.reason}"
    raise ValueError(f"a house game has no event {event.type!r}")
