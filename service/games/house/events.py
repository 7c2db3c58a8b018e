"""How each event changes the state. Types and data are stored for good, and nothing here judges or refuses."""

from collections.abc import Callable, Mapping
from typing import Any

from service.games.custody import events as deck
from service.games.game import Event, Json
from service.games.house.definition import FOLD, Stakes
from service.games.house.state import NOTHING, HouseRound, SpotReadings, UndoStep
from service.games.observations import SPOT_CHANGED, OnSpot

_STEPS_KEPT = 30

Change = Callable[[HouseRound, Event], HouseRound]
_CHANGES: dict[str, Change] = {}


def apply(state: HouseRound, event: Event) -> HouseRound:
    return _CHANGES.get(event.type, _deck_changed)(state, event)


def _on(*event_types: str) -> Callable[[Change], Change]:
    def register(change: Change) -> Change:
        _CHANGES.update(dict.fromkeys(event_types, change))
        return change

    return register


def _step(state: HouseRound, event: Event, field: str, value: Any) -> HouseRound:
    """A change that `undo` can take back."""
    step = UndoStep(event.type, event.data, field, getattr(state, field))
    return state._replace(steps=(*state.steps[-_STEPS_KEPT:], step), **{field: value})


def _answers(state: HouseRound, **fields: Any) -> HouseRound:
    return state._replace(answers=state.answers._replace(**fields))


def _without(mapping: Mapping[Any, Any], key: object) -> dict[Any, Any]:
    return {other: value for other, value in mapping.items() if other != key}


def _with_wager(state: HouseRound, data: Json) -> dict[int, Stakes]:
    if not data["ante"]:
        return _without(state.wagers, data["seat"])
    return dict(sorted({**state.wagers, data["seat"]: state.game.stakes(data)}.items()))


def _ask_again(state: HouseRound) -> HouseRound:
    earlier = {**state.answers.earlier, **state.answers.shown}
    return _answers(state, earlier=earlier, shown=NOTHING, drawn=NOTHING, discards=NOTHING)


@_on("card_read", "face_read", "shoe_awaited", "shoe_silent")
def _deck_read(state: HouseRound, event: Event) -> HouseRound:
    return state._replace(custody=deck.apply(state.custody, event))


def _deck_changed(state: HouseRound, event: Event) -> HouseRound:
    # Undoing the close would put back the deck as it was then, and lose this news.
    steps = tuple(step for step in state.steps if step.event_type != "bets_closed")
    return _deck_read(state, event)._replace(steps=steps)


@_on("count_doubted", "cards_taken")
def _deck_doubted(state: HouseRound, event: Event) -> HouseRound:
    return _deck_read(state, event)._replace(steps=())


@_on("deck_ready")
def _deck_ready(state: HouseRound, event: Event) -> HouseRound:
    # The first stored format did not say that a new deck drops the cards pulled from the old one.
    custody = state.custody if state.face_down else state.custody._replace(strays=())
    return _deck_changed(state._replace(custody=custody), event)


@_on("reading_repaired")
def _reading_repaired(state: HouseRound, event: Event) -> HouseRound:
    return _step(state, event, "custody", deck.apply(state.custody, event))


@_on("table_held")
def _table_held(state: HouseRound, event: Event) -> HouseRound:
    return _ask_again(_deck_changed(state, event))


@_on("play_resumed")
def _play_resumed(state: HouseRound, event: Event) -> HouseRound:
    # A dealer may not undo what was done to satisfy a supervisor.
    supervised = state.custody.hold and state.custody.hold.needs_supervisor
    return _deck_read(state, event)._replace(steps=() if supervised else state.steps)


@_on("went_by_hand")
def _went_by_hand(state: HouseRound, event: Event) -> HouseRound:
    return _ask_again(_deck_doubted(state, event))


@_on("wager_set")
def _wager_set(state: HouseRound, event: Event) -> HouseRound:
    return _step(state, event, "wagers", _with_wager(state, event.data))


@_on("wagers_repeated")
def _wagers_repeated(state: HouseRound, event: Event) -> HouseRound:
    return _step(state, event, "wagers", {row[0]: tuple(row[1:]) for row in event.data["wagers"]})


@_on("bets_closed")
def _bets_closed(state: HouseRound, event: Event) -> HouseRound:
    data = event.data
    custody = state.custody.dealing(
        counted=state.custody.by_shoe and not data.get("shoe_offline"),
        order=tuple(data.get("order", ())),
        doubted="order_doubted" in data,
        first_card_due_ms=data.get("first_card_due_ms"),
    )
    return _step(state, event, "custody", custody)


@_on("decision_made")
def _decision_made(state: HouseRound, event: Event) -> HouseRound:
    entered = {**state.entered, event.data["seat"]: event.data["decision"]}
    return _step(state._replace(decided=True), event, "entered", entered)


@_on("spots_seen")
def _spots_seen(state: HouseRound, event: Event) -> HouseRound:
    spots, rows = state.spots, event.data["spots"]
    seen = {(seat, name): OnSpot(tuple(tops), tuple(under), picture) for seat, name, tops, under, picture in rows}
    let_go = spots.let_go.union(seen) if state.revealed else spots.let_go
    spots = spots._replace(first={**seen, **spots.first}, now={**spots.now, **seen}, let_go=let_go)
    return state._replace(spots=spots._replace(reports=spots.reports + 1))


@_on("decision_seen")
def _decision_seen(state: HouseRound, event: Event) -> HouseRound:
    seat, decision = event.data["seat"], event.data["decision"]
    decisions = _without(state.spots.decisions, seat) | ({seat: decision} if decision else {})
    return state._replace(spots=state.spots._replace(decisions=decisions), decided=True)


@_on(SPOT_CHANGED)
def _spot_changed(state: HouseRound, event: Event) -> HouseRound:
    let_go = state.spots.let_go | {(event.data["seat"], event.data["spot"])}
    return state._replace(spots=state.spots._replace(let_go=let_go))


@_on("step_undone")
def _step_undone(state: HouseRound, _: Event) -> HouseRound:
    event_type, _data, field, before = state.steps[-1]
    if event_type == "reading_repaired":  # cards read since then stay read
        before = state.custody._replace(repairs=before.repairs)
    if event_type == "bets_closed":
        unseen = not state.custody.by_shoe or state.custody.shoe_silent
        state = state._replace(spots=SpotReadings(), reopened=state.reopened or unseen)
    return state._replace(steps=state.steps[:-1], **{field: before})


@_on("cards_revealed")
def _cards_revealed(state: HouseRound, event: Event) -> HouseRound:
    usual, decided = state.game.usual_decision.name, state.decisions.get
    decisions = {seat: decided(seat, usual) for seat in state.wagers}
    custody = state.custody._replace(strays=()) if state.custody.strays else state.custody
    state = state._replace(custody=custody, revealed=True, entered=decisions, steps=())
    always = event.data.get("ask_discard")
    return _answers(state, always=frozenset(always)) if always else state


@_on("cards_shown")
def _cards_shown(state: HouseRound, event: Event) -> HouseRound:
    answers, data, place = state.answers, event.data, event.data["seat"]
    return _answers(
        state,
        shown={**answers.shown, place: tuple(data["cards"])},
        drawn={**answers.drawn, place: data.get("drawn")},
        discards={**answers.discards, place: data.get("discard")},
        changed=(*answers.changed, place) if data.get("changed") else answers.changed,
    )


@_on("discard_entered")
def _discard_entered(state: HouseRound, event: Event) -> HouseRound:
    answers, seat = state.answers, event.data["seat"]
    changed = (*answers.changed, seat) if event.data.get("changed") else answers.changed
    return _answers(state, discards={**answers.discards, seat: event.data["card"]}, changed=changed)


@_on("cards_seen")
def _cards_seen(state: HouseRound, event: Event) -> HouseRound:
    place = event.data["seat"]
    shown = _without(state.answers.shown, place) if event.data.get("ask_again") else state.answers.shown
    return _answers(state, seen={**state.answers.seen, place: tuple(event.data["cards"])}, shown=shown)


@_on("camera_overruled")
def _camera_overruled(state: HouseRound, event: Event) -> HouseRound:
    return _answers(state, overruled={**state.answers.overruled, event.data["seat"]: tuple(event.data["cards"])})


@_on("seat_paid")
def _seat_paid(state: HouseRound, event: Event) -> HouseRound:
    paid, seat = state.answers.paid, event.data["seat"]
    return _answers(state, paid={**paid, seat: paid.get(seat, 0) + event.data["amount"]})


@_on("paid_mark_removed")
def _paid_mark_removed(state: HouseRound, event: Event) -> HouseRound:
    return _answers(state, paid=_without(state.answers.paid, event.data["seat"]))


@_on("wager_changed")
def _wager_changed(state: HouseRound, event: Event) -> HouseRound:
    wagers = _with_wager(state, event.data)
    return state._replace(
        wagers=wagers,
        entered={seat: decision for seat, decision in state.entered.items() if seat in wagers},
        spots=state.spots._replace(
            decisions={seat: each for seat, each in state.spots.decisions.items() if seat in wagers}
        ),
        rulings={seat: ruling for seat, ruling in state.rulings.items() if seat in wagers},
        custody=state.custody._replace(doubted=state.custody.doubted or wagers.keys() != state.wagers.keys()),
        steps=(),
    )


@_on("decision_changed")
def _decision_changed(state: HouseRound, event: Event) -> HouseRound:
    seat = event.data["seat"]
    decisions = {**state.entered, seat: event.data["decision"]}
    return state._replace(entered=decisions, rulings=_without(state.rulings, seat), steps=())


@_on("hand_ruled")
def _hand_ruled(state: HouseRound, event: Event) -> HouseRound:
    seat = event.data["seat"]
    decision = state.decisions.get(seat)
    if event.data["drew"] != state.drew(seat) or not decision:
        decision = min(state.game.swapping) if event.data["drew"] else FOLD
    return state._replace(
        entered={**state.entered, seat: decision}, rulings={**state.rulings, seat: event.data["ruling"]}, steps=()
    )


@_on("round_finished")
def _round_finished(state: HouseRound, event: Event) -> HouseRound:
    return state._replace(ending=("finished", event.data))


@_on("round_voided")
def _round_voided(state: HouseRound, event: Event) -> HouseRound:
    return state._replace(ending=("void", event.data))


@_on("paper_round_entered")
def _paper_round_entered(state: HouseRound, event: Event) -> HouseRound:
    return state._replace(ending=("paper", event.data))
