"""The stored moves that a house game would have refused."""

from service.games.common_events import PaperRoundEntered
from service.games.custody.events import PlayResumed, ReadingRepaired, TableHeld
from service.games.game import Event
from service.games.house import corrections
from service.games.house.definition import SEATS, Stakes
from service.games.house.events import (
    BetsClosed,
    CardsRevealed,
    CardsShown,
    DecisionChanged,
    DecisionMade,
    DecisionSeen,
    DiscardEntered,
    HandRuled,
    RoundFinished,
    RoundVoided,
    SeatPaid,
    StepUndone,
    WagerChanged,
    WagerSet,
    WagersRepeated,
)
from service.games.house.showdown import showdown
from service.games.house.state import HouseRound, is_idle, wagers_to_json
from service.games.referee import Referee, require

_RULINGS = (WagerChanged, DecisionChanged, HandRuled, RoundVoided, PaperRoundEntered)


def _require_stakes(state: HouseRound, seat: int, stakes: Stakes) -> None:
    require(seat in range(1, SEATS + 1), "The table has no such seat.")
    state.rules.enforce_limits(seat, stakes)


def _require_play(state: HouseRound) -> None:
    require(not state.ending, "The round was over.")
    require(not state.custody.hold, "The table was held.")


def _require_open_bets(state: HouseRound) -> None:
    _require_play(state)
    require(not state.closed, "Bets were closed.")


def _require_dealt_seat(state: HouseRound, seat: int) -> None:
    require(state.closed and not state.ending, "No cards were out.")
    require(seat in state.wagers, "That seat had no wager.")


def _require_showdown(state: HouseRound) -> None:
    _require_play(state)
    require(state.revealed, "The cards had not been revealed.")


def _wager_set(state: HouseRound, event: WagerSet) -> None:
    _require_open_bets(state)
    _require_stakes(state, event.seat, state.game.stakes(event.stakes))


def _wagers_repeated(state: HouseRound, event: WagersRepeated) -> None:
    _require_open_bets(state)
    wagers = dict(sorted({**state.last_wagers, **state.wagers}.items()))
    for seat, *stakes in event.wagers:
        _require_stakes(state, seat, tuple(stakes))
    require(event.wagers == wagers_to_json(wagers), "Those were not the last round's wagers.")


def _bets_closed(state: HouseRound, _event: BetsClosed) -> None:
    require(not state.closed, "Bets were closed.")
    require(state.wagers, "No wagers were down.")


def _decision_changed(state: HouseRound, event: DecisionChanged | DecisionMade) -> None:
    _require_dealt_seat(state, event.seat)
    require(event.decision in state.game.decision_names, "The game has no such decision.")
    require(state.custody.hold or not state.revealed, "The cards had been revealed.")


def _decision_made(state: HouseRound, event: DecisionMade) -> None:
    require(not state.revealed, "The cards had been revealed.")
    _decision_changed(state, event)


def _decision_seen(state: HouseRound, _event: DecisionSeen) -> None:
    require(not state.revealed, "The cards had been revealed.")


def _step_undone(state: HouseRound, _event: StepUndone) -> None:
    require(state.steps and not state.revealed, "There was nothing to undo.")
    reopens_bets = isinstance(state.steps[-1].event, BetsClosed)
    require(not (reopens_bets and state.custody.reads), "Bets cannot open again once a card is out.")


def _cards_revealed(state: HouseRound, _event: CardsRevealed) -> None:
    _require_play(state)
    require(state.face_down, "No cards were face down.")


def _hand_entered(state: HouseRound, event: CardsShown | DiscardEntered) -> None:
    _require_showdown(state)
    require(event.seat == "dealer" or event.seat in state.playing, "That hand was out of play.")


def _seat_paid(state: HouseRound, event: SeatPaid) -> None:
    _require_showdown(state)
    settlement = showdown(state).settlements.get(event.seat)
    paid = (state.answers.paid(event.seat) or 0) + event.amount
    require(settlement and settlement.net == paid, "That is not what the seat was due.")


def _round_finished(state: HouseRound, _event: RoundFinished) -> None:
    _require_showdown(state)


def _table_held(_state: HouseRound, event: TableHeld) -> None:
    require(not event.keeps_readings, "A hold must show in the round's record.")


def _reading_repaired(_state: HouseRound, event: ReadingRepaired) -> None:
    require(not event.renumbers, "A reading is never deleted.")


def _play_resumed(state: HouseRound, _event: PlayResumed) -> None:
    require(state.custody.hold, "The table was not held.")


def _wager_changed(state: HouseRound, event: WagerChanged) -> None:
    require(state.closed and not state.ending, "No cards were out.")
    _require_stakes(state, event.seat, state.game.stakes(event.stakes))


def _hand_ruled(state: HouseRound, event: HandRuled) -> None:
    _require_dealt_seat(state, event.seat)


def _round_voided(state: HouseRound, _event: RoundVoided) -> None:
    require(not state.ending, "The round was over.")


def _paper_round_entered(state: HouseRound, event: PaperRoundEntered) -> None:
    require(is_idle(state), "A round was in play.")
    seats = [hand["seat"] for hand in event.seats]
    require(len(set(seats)) == len(seats), "A seat is named twice.")
    for hand in event.seats:
        require(hand["ante"], "A hand has no Ante.")
        stakes = state.game.stakes(hand)
        require(all(type(amount) is int for amount in stakes), "A stake is not a whole amount.")
        _require_stakes(state, hand["seat"], stakes)


def _needs_supervisor(state: HouseRound, event: Event) -> bool:
    if isinstance(event, PlayResumed):
        return bool(state.custody.hold and state.custody.hold.needs_supervisor)
    return isinstance(event, _RULINGS)


REFEREE = Referee(
    moves={
        WagerSet: _wager_set,
        WagersRepeated: _wagers_repeated,
        BetsClosed: _bets_closed,
        DecisionMade: _decision_made,
        DecisionSeen: _decision_seen,
        StepUndone: _step_undone,
        CardsRevealed: _cards_revealed,
        CardsShown: _hand_entered,
        DiscardEntered: _hand_entered,
        SeatPaid: _seat_paid,
        RoundFinished: _round_finished,
        TableHeld: _table_held,
        ReadingRepaired: _reading_repaired,
        PlayResumed: _play_resumed,
        WagerChanged: _wager_changed,
        DecisionChanged: _decision_changed,
        HandRuled: _hand_ruled,
        RoundVoided: _round_voided,
        PaperRoundEntered: _paper_round_entered,
    },
    needs_supervisor=_needs_supervisor,
    correction=corrections.vet,
)
