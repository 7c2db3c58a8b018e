"""The stored moves that a house game would have refused."""

from service.games.game import Json
from service.games.house import corrections
from service.games.house.definition import SEATS, Stakes
from service.games.house.showdown import showdown
from service.games.house.state import HouseRound, is_idle, wagers_to_json
from service.games.referee import Referee, require

_RULINGS = frozenset({"wager_changed", "decision_changed", "hand_ruled", "round_voided", "paper_round_entered"})


def _require_stakes(state: HouseRound, seat: int, stakes: Stakes) -> None:
    require(seat in range(1, SEATS + 1), "The table has no such seat.")
    require(all(type(amount) is int for amount in stakes), "A stake is not a whole amount.")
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


def _wager_set(state: HouseRound, data: Json) -> None:
    _require_open_bets(state)
    _require_stakes(state, data["seat"], state.game.stakes(data))


def _wagers_repeated(state: HouseRound, data: Json) -> None:
    _require_open_bets(state)
    wagers = dict(sorted({**state.last_wagers, **state.wagers}.items()))
    for seat, *stakes in data["wagers"]:
        _require_stakes(state, seat, tuple(stakes))
    require(data["wagers"] == wagers_to_json(wagers), "Those were not the last round's wagers.")


def _bets_closed(state: HouseRound, _data: Json) -> None:
    require(not state.closed, "Bets were closed.")
    require(state.wagers, "No wagers were down.")


def _decision_changed(state: HouseRound, data: Json) -> None:
    _require_dealt_seat(state, data["seat"])
    require(data["decision"] in state.game.decision_names, "The game has no such decision.")
    require(state.custody.hold or not state.revealed, "The cards had been revealed.")


def _decision_made(state: HouseRound, data: Json) -> None:
    require(not state.revealed, "The cards had been revealed.")
    _decision_changed(state, data)


def _decision_seen(state: HouseRound, _data: Json) -> None:
    require(not state.revealed, "The cards had been revealed.")


def _step_undone(state: HouseRound, _data: Json) -> None:
    require(state.steps and not state.revealed, "There was nothing to undo.")
    reopens_bets = state.steps[-1].event_type == "bets_closed"
    require(not (reopens_bets and state.custody.reads), "Bets cannot open again once a card is out.")


def _cards_revealed(state: HouseRound, _data: Json) -> None:
    _require_play(state)
    require(state.face_down, "No cards were face down.")


def _hand_entered(state: HouseRound, data: Json) -> None:
    _require_showdown(state)
    require(data["seat"] == "dealer" or data["seat"] in state.playing, "That hand was out of play.")


def _seat_paid(state: HouseRound, data: Json) -> None:
    _require_showdown(state)
    settlement = showdown(state).settlements.get(data["seat"])
    paid = state.answers.paid.get(data["seat"], 0) + data["amount"]
    require(settlement and settlement.net == paid, "That is not what the seat was due.")


def _round_finished(state: HouseRound, _data: Json) -> None:
    _require_showdown(state)


def _play_resumed(state: HouseRound, _data: Json) -> None:
    require(state.custody.hold, "The table was not held.")


def _wager_changed(state: HouseRound, data: Json) -> None:
    require(state.closed and not state.ending, "No cards were out.")
    _require_stakes(state, data["seat"], state.game.stakes(data))


def _hand_ruled(state: HouseRound, data: Json) -> None:
    _require_dealt_seat(state, data["seat"])


def _round_voided(state: HouseRound, _data: Json) -> None:
    require(not state.ending, "The round was over.")


def _paper_round_entered(state: HouseRound, data: Json) -> None:
    require(is_idle(state), "A round was in play.")
    seats = [hand["seat"] for hand in data["seats"]]
    require(len(set(seats)) == len(seats), "A seat is named twice.")
    for hand in data["seats"]:
        require(hand["ante"], "A hand has no Ante.")
        _require_stakes(state, hand["seat"], state.game.stakes(hand))


def _needs_supervisor(state: HouseRound, event_type: str) -> bool:
    if event_type == "play_resumed":
        return bool(state.custody.hold and state.custody.hold.needs_supervisor)
    return event_type in _RULINGS


REFEREE = Referee(
    moves={
        "wager_set": _wager_set,
        "wagers_repeated": _wagers_repeated,
        "bets_closed": _bets_closed,
        "decision_made": _decision_made,
        "decision_seen": _decision_seen,
        "step_undone": _step_undone,
        "cards_revealed": _cards_revealed,
        "cards_shown": _hand_entered,
        "discard_entered": _hand_entered,
        "seat_paid": _seat_paid,
        "round_finished": _round_finished,
        "play_resumed": _play_resumed,
        "wager_changed": _wager_changed,
        "decision_changed": _decision_changed,
        "hand_ruled": _hand_ruled,
        "round_voided": _round_voided,
        "paper_round_entered": _paper_round_entered,
    },
    needs_supervisor=_needs_supervisor,
    correction=corrections.vet,
)
