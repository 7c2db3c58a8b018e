"""How each event changes a round's state. Nothing here judges or refuses."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from service.games.common_events import PaperRoundEntered, SpotChanged
from service.games.custody import apply as deck
from service.games.custody import events as deck_events
from service.games.game import Event
from service.games.house import events
from service.games.house.definition import FOLD, Stakes
from service.games.house.state import NOTHING, HouseRound, SpotReadings, UndoStep
from service.games.observations import OnSpot

_STEPS_KEPT = 30

StateChange = Callable[[HouseRound, Any], HouseRound]
_CHANGES: dict[type[Event], StateChange] = {}


def apply(state: HouseRound, event: Event) -> HouseRound:
    if change := _CHANGES.get(type(event)):
        return change(state, event)
    if isinstance(event, deck_events.DeckEvent):
        return _deck_changed(state, event)
    raise ValueError(f"a house game has no event {event.type!r}")


def _on(*event_classes: type[Event]) -> Callable[[StateChange], StateChange]:
    def register(change: StateChange) -> StateChange:
        _CHANGES.update(dict.fromkeys(event_classes, change))
        return change

    return register


def _step(state: HouseRound, event: Event, field: str, value: Any) -> HouseRound:
    """Sets a field of the state in a way that `undo` can take back."""
    step = UndoStep(event, field, getattr(state, field))
    return replace(state, steps=(*state.steps[-_STEPS_KEPT:], step), **{field: value})


def _with_answers(state: HouseRound, **fields: Any) -> HouseRound:
    return replace(state, answers=replace(state.answers, **fields))


def _without(mapping: Mapping[Any, Any], key: object) -> dict[Any, Any]:
    return {other: value for other, value in mapping.items() if other != key}


def _with_wager(state: HouseRound, event: events.WagerSet | events.WagerChanged) -> dict[int, Stakes]:
    if not event.stakes["ante"]:
        return _without(state.wagers, event.seat)
    wagers = {**state.wagers, event.seat: state.game.stakes(event.stakes)}
    return dict(sorted(wagers.items()))


def _ask_again(state: HouseRound) -> HouseRound:
    earlier = {**state.answers.earlier, **state.answers.shown}
    return _with_answers(state, earlier=earlier, shown=NOTHING, drawn=NOTHING, discards=NOTHING)


@_on(deck_events.CardLeftShoe, deck_events.FaceNamed, deck_events.ShoeAwaited, deck_events.ShoeSilent)
def _deck_read(state: HouseRound, event: deck_events.DeckEvent) -> HouseRound:
    return replace(state, custody=deck.apply(state.custody, event))


def _deck_changed(state: HouseRound, event: deck_events.DeckEvent) -> HouseRound:
    # Undoing the close would put back the deck as it was then, and lose this news.
    steps = tuple(step for step in state.steps if not isinstance(step.event, events.BetsClosed))
    return replace(_deck_read(state, event), steps=steps)


@_on(deck_events.CountDoubted, deck_events.CardsTaken)
def _deck_doubted(state: HouseRound, event: deck_events.DeckEvent) -> HouseRound:
    return replace(_deck_read(state, event), steps=())


@_on(deck_events.DeckShuffled)
def _deck_shuffled(state: HouseRound, event: deck_events.DeckShuffled) -> HouseRound:
    if not state.face_down:  # any cards pulled out of turn were from the deck before
        state = replace(state, custody=replace(state.custody, strays=()))
    return _deck_changed(state, event)


@_on(deck_events.ReadingRepaired)
def _reading_repaired(state: HouseRound, event: deck_events.ReadingRepaired) -> HouseRound:
    return _step(state, event, "custody", deck.apply(state.custody, event))


@_on(deck_events.TableHeld)
def _table_held(state: HouseRound, event: deck_events.TableHeld) -> HouseRound:
    return _ask_again(_deck_changed(state, event))


@_on(deck_events.PlayResumed)
def _play_resumed(state: HouseRound, event: deck_events.PlayResumed) -> HouseRound:
    # A dealer may not undo what was done to satisfy a supervisor.
    supervised = state.custody.hold and state.custody.hold.needs_supervisor
    return replace(_deck_read(state, event), steps=() if supervised else state.steps)


@_on(deck_events.WentByHand)
def _went_by_hand(state: HouseRound, event: deck_events.WentByHand) -> HouseRound:
    return _ask_again(_deck_doubted(state, event))


@_on(events.WagerSet)
def _wager_set(state: HouseRound, event: events.WagerSet) -> HouseRound:
    return _step(state, event, "wagers", _with_wager(state, event))


@_on(events.WagersRepeated)
def _wagers_repeated(state: HouseRound, event: events.WagersRepeated) -> HouseRound:
    return _step(state, event, "wagers", {row[0]: tuple(row[1:]) for row in event.wagers})


@_on(events.BetsClosed)
def _bets_closed(state: HouseRound, event: events.BetsClosed) -> HouseRound:
    custody = state.custody.dealing(
        counted=state.custody.by_shoe and not event.shoe_offline,
        order=event.order,
        doubted=event.order_doubted,
        first_card_due_ms=event.first_card_due_ms,
    )
    return _step(state, event, "custody", custody)


@_on(events.DecisionMade)
def _decision_made(state: HouseRound, event: events.DecisionMade) -> HouseRound:
    return _step(replace(state, decided=True), event, "entered", {**state.entered, event.seat: event.decision})


@_on(events.SpotsRead)
def _spots_read(state: HouseRound, event: events.SpotsRead) -> HouseRound:
    before = state.spots
    seen = {(row.seat, row.spot): OnSpot(row.tops, row.under, row.picture) for row in event.spots}
    spots = before._replace(
        first={**seen, **before.first},
        now={**before.now, **seen},
        let_go=before.let_go.union(seen) if state.revealed else before.let_go,
        reports=before.reports + 1,
    )
    return replace(state, spots=spots)


@_on(events.DecisionSeen)
def _decision_seen(state: HouseRound, event: events.DecisionSeen) -> HouseRound:
    decisions = _without(state.spots.decisions, event.seat)
    if event.decision:
        decisions[event.seat] = event.decision
    return replace(state, spots=state.spots._replace(decisions=decisions), decided=True)


@_on(SpotChanged)
def _spot_changed(state: HouseRound, event: SpotChanged) -> HouseRound:
    let_go = state.spots.let_go | {(event.seat, event.spot)}
    return replace(state, spots=state.spots._replace(let_go=let_go))


@_on(events.StepUndone)
def _step_undone(state: HouseRound, _: events.StepUndone) -> HouseRound:
    undone, field, before = state.steps[-1]
    if isinstance(undone, deck_events.ReadingRepaired):  # cards read since then stay read
        before = replace(state.custody, repairs=before.repairs)
    if isinstance(undone, events.BetsClosed):
        unseen = not state.custody.by_shoe or state.custody.shoe_silent
        state = replace(state, spots=SpotReadings(), reopened=state.reopened or unseen)
    return replace(state, steps=state.steps[:-1], **{field: before})


@_on(events.CardsRevealed)
def _cards_revealed(state: HouseRound, event: events.CardsRevealed) -> HouseRound:
    usual = state.game.usual_decision.name
    decisions = {seat: state.decisions.get(seat, usual) for seat in state.wagers}
    state = replace(state, custody=replace(state.custody, strays=()), revealed=True, entered=decisions, steps=())
    return _with_answers(state, always=frozenset(event.ask_discard))


@_on(events.CardsShown)
def _cards_shown(state: HouseRound, event: events.CardsShown) -> HouseRound:
    answers = state.answers
    return _with_answers(
        state,
        shown={**answers.shown, event.seat: event.cards},
        drawn={**answers.drawn, event.seat: event.drawn},
        discards={**answers.discards, event.seat: event.discard},
        changed=(*answers.changed, event.seat) if event.changed else answers.changed,
    )


@_on(events.DiscardEntered)
def _discard_entered(state: HouseRound, event: events.DiscardEntered) -> HouseRound:
    answers = state.answers
    changed = (*answers.changed, event.seat) if event.changed else answers.changed
    return _with_answers(state, discards={**answers.discards, event.seat: event.card}, changed=changed)


@_on(events.CardsSeen)
def _cards_seen(state: HouseRound, event: events.CardsSeen) -> HouseRound:
    shown = _without(state.answers.shown, event.seat) if event.ask_again else state.answers.shown
    return _with_answers(state, seen={**state.answers.seen, event.seat: event.cards}, shown=shown)


@_on(events.CameraOverruled)
def _camera_overruled(state: HouseRound, event: events.CameraOverruled) -> HouseRound:
    return _with_answers(state, overruled={**state.answers.overruled, event.seat: event.cards})


@_on(events.SeatPaid)
def _seat_paid(state: HouseRound, event: events.SeatPaid) -> HouseRound:
    ticks = state.answers.ticks
    return _with_answers(state, ticks={**ticks, event.seat: (*ticks.get(event.seat, ()), event.amount)})


@_on(events.PaidMarkRemoved)
def _paid_mark_removed(state: HouseRound, event: events.PaidMarkRemoved) -> HouseRound:
    ticks = state.answers.ticks
    if event.earlier_stand:
        return _with_answers(state, ticks={**ticks, event.seat: ticks[event.seat][:-1]})
    return _with_answers(state, ticks=_without(ticks, event.seat))


@_on(events.WagerChanged)
def _wager_changed(state: HouseRound, event: events.WagerChanged) -> HouseRound:
    wagers = _with_wager(state, event)
    seen = {seat: decision for seat, decision in state.spots.decisions.items() if seat in wagers}
    seats_changed = wagers.keys() != state.wagers.keys()
    return replace(
        state,
        wagers=wagers,
        entered={seat: decision for seat, decision in state.entered.items() if seat in wagers},
        spots=state.spots._replace(decisions=seen),
        rulings={seat: ruling for seat, ruling in state.rulings.items() if seat in wagers},
        custody=replace(state.custody, doubted=state.custody.doubted or seats_changed),
        steps=(),
    )


@_on(events.DecisionChanged)
def _decision_changed(state: HouseRound, event: events.DecisionChanged) -> HouseRound:
    decisions = {**state.entered, event.seat: event.decision}
    return replace(state, entered=decisions, rulings=_without(state.rulings, event.seat), steps=())


@_on(events.HandRuled)
def _hand_ruled(state: HouseRound, event: events.HandRuled) -> HouseRound:
    seat = event.seat
    decision = state.decisions.get(seat)
    if event.drew != state.drew(seat) or not decision:
        decision = min(state.game.swapping) if event.drew else FOLD
    entered = {**state.entered, seat: decision}
    return replace(state, entered=entered, rulings={**state.rulings, seat: event.ruling}, steps=())


@_on(events.RoundFinished, events.RoundVoided, PaperRoundEntered)
def _ended(state: HouseRound, event: Event) -> HouseRound:
    return replace(state, ending=event)
