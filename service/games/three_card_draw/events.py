"""How each event changes the state. Types and data are stored for good, and nothing here judges or refuses."""

from collections.abc import Callable, Mapping
from typing import Any

from service.games.cards import UNKNOWN
from service.games.game import Event, Json
from service.games.three_card_draw.rules import Wager
from service.games.three_card_draw.settlement import Decision
from service.games.three_card_draw.state import NOTHING, Cards, Hold, Round, Step, wagers_from_json

_STEPS_KEPT = 30

Change = Callable[[Round, Event], Round]
_CHANGES: dict[str, Change] = {}


def apply(state: Round, event: Event) -> Round:
    return _CHANGES[event.type](state, event)


def _on(event_type: str) -> Callable[[Change], Change]:
    return lambda change: _CHANGES.setdefault(event_type, change)


def _step(state: Round, event: Event, **fields: Any) -> Round:
    """A change that `undo` can take back."""
    step = Step(event.type, event.data, {name: getattr(state, name) for name in fields})
    return state._replace(steps=(*state.steps[-_STEPS_KEPT:], step), **fields)


def _between(state: Round, **fields: Any) -> Round:
    # Undoing the close would put back the deck as it was then, and lose this news.
    steps = tuple(step for step in state.steps if step.event_type != "bets_closed")
    return state._replace(between=state.between._replace(**fields), steps=steps)


def _answers(state: Round, **fields: Any) -> Round:
    return state._replace(answers=state.answers._replace(**fields))


def _without(mapping: Mapping[Any, Any], key: object) -> dict[Any, Any]:
    return {other: value for other, value in mapping.items() if other != key}


def _with_wager(state: Round, data: Json) -> dict[int, Wager]:
    if not data["ante"]:
        return _without(state.wagers, data["seat"])
    return dict(sorted({**state.wagers, data["seat"]: Wager(data["ante"], data["first3"])}.items()))


def _sealed_card(event: Event) -> str:
    return str(event.sealed["card"]) if event.sealed else UNKNOWN


def _with_face(cards: Cards, position: int, card: str) -> Cards:
    return (*cards[: position - 1], card, *cards[position:])


def _ask_again(state: Round) -> Round:
    earlier = {**state.answers.earlier, **state.answers.shown}
    return _answers(state, earlier=earlier, shown=NOTHING, drawn=NOTHING, discards=NOTHING)


@_on("wager_set")
def _wager_set(state: Round, event: Event) -> Round:
    return _step(state, event, wagers=_with_wager(state, event.data))


@_on("wagers_repeated")
def _wagers_repeated(state: Round, event: Event) -> Round:
    return _step(state, event, wagers=wagers_from_json(event.data["wagers"]))


@_on("bets_closed")
def _bets_closed(state: Round, event: Event) -> Round:
    data = event.data
    return _step(
        state,
        event,
        closed=True,
        shoe=state.shoe and not data.get("shoe_offline"),
        order=tuple(data.get("order", ())),
        doubted=state.doubted or "order_doubted" in data,
        first_card_due_ms=data.get("first_card_due_ms"),
        stub=None,
        between=state.between._replace(order=(), order_doubted=False, uncounted=state.between.uncounted + 1),
    )


@_on("card_read")
def _card_read(state: Round, event: Event) -> Round:
    return state._replace(reads=(*state.reads, event.data["card"]))


@_on("face_read")
def _face_read(state: Round, event: Event) -> Round:
    return state._replace(reads=_with_face(state.reads, event.data["position"], event.data["card"]))


@_on("count_doubted")
def _count_doubted(state: Round, _: Event) -> Round:
    return state._replace(doubted=True, steps=())


@_on("shoe_silent")
def _shoe_silent(state: Round, _: Event) -> Round:
    return state._replace(shoe_silent=True)


@_on("decision_made")
def _decision_made(state: Round, event: Event) -> Round:
    return _step(state, event, decisions={**state.decisions, event.data["seat"]: event.data["decision"]})


@_on("reading_repaired")
def _reading_repaired(state: Round, event: Event) -> Round:
    return _step(state, event, repairs=(*state.repairs, (event.data["kind"], event.data["position"])))


@_on("step_undone")
def _step_undone(state: Round, _: Event) -> Round:
    return state._replace(steps=state.steps[:-1], **state.steps[-1].before)


@_on("cards_revealed")
def _cards_revealed(state: Round, event: Event) -> Round:
    decisions = {seat: state.decisions.get(seat, "draw") for seat in state.wagers}
    state = state._replace(revealed=True, decisions=decisions, steps=())
    if state.between.strays:
        state = _between(state, strays=())
    always = event.data.get("ask_discard")
    return _answers(state, always=frozenset(always)) if always else state


@_on("table_held")
def _table_held(state: Round, event: Event) -> Round:
    data = event.data
    hold = Hold(data["code"], data["message"], data["needs_supervisor"], data.get("position"))
    return _ask_again(state._replace(hold=hold, holds=(*state.holds, hold.code), stub=None))


@_on("play_resumed")
def _play_resumed(state: Round, _: Event) -> Round:
    # A dealer may not undo what was done to satisfy a supervisor.
    supervised = state.hold is not None and state.hold.needs_supervisor
    return state._replace(hold=None, steps=() if supervised else state.steps)


@_on("went_by_hand")
def _went_by_hand(state: Round, _: Event) -> Round:
    state = state._replace(shoe=False, order=(), steps=())
    return _ask_again(state if state.closed else _between(state, order=(), order_doubted=False))


@_on("cards_shown")
def _cards_shown(state: Round, event: Event) -> Round:
    answers, data, place = state.answers, event.data, event.data["seat"]
    return _answers(
        state,
        shown={**answers.shown, place: tuple(data["cards"])},
        drawn={**answers.drawn, place: data.get("drawn")},
        discards={**answers.discards, place: data.get("discard")},
        changed=(*answers.changed, place) if data.get("changed") else answers.changed,
    )


@_on("discard_entered")
def _discard_entered(state: Round, event: Event) -> Round:
    answers, seat = state.answers, event.data["seat"]
    changed = (*answers.changed, seat) if event.data.get("changed") else answers.changed
    return _answers(state, discards={**answers.discards, seat: event.data["card"]}, changed=changed)


@_on("cards_seen")
def _cards_seen(state: Round, event: Event) -> Round:
    place = event.data["seat"]
    shown = _without(state.answers.shown, place) if event.data.get("ask_again") else state.answers.shown
    return _answers(state, seen={**state.answers.seen, place: tuple(event.data["cards"])}, shown=shown)


@_on("camera_overruled")
def _camera_overruled(state: Round, event: Event) -> Round:
    return _answers(state, overruled={**state.answers.overruled, event.data["seat"]: tuple(event.data["cards"])})


@_on("seat_paid")
def _seat_paid(state: Round, event: Event) -> Round:
    paid, seat = state.answers.paid, event.data["seat"]
    return _answers(state, paid={**paid, seat: paid.get(seat, 0) + event.data["amount"]})


@_on("paid_mark_removed")
def _paid_mark_removed(state: Round, event: Event) -> Round:
    return _answers(state, paid=_without(state.answers.paid, event.data["seat"]))


@_on("wager_changed")
def _wager_changed(state: Round, event: Event) -> Round:
    wagers = _with_wager(state, event.data)
    return state._replace(
        wagers=wagers,
        decisions={seat: decision for seat, decision in state.decisions.items() if seat in wagers},
        rulings={seat: ruling for seat, ruling in state.rulings.items() if seat in wagers},
        doubted=state.doubted or wagers.keys() != state.wagers.keys(),
        steps=(),
    )


@_on("decision_changed")
def _decision_changed(state: Round, event: Event) -> Round:
    seat = event.data["seat"]
    decisions = {**state.decisions, seat: event.data["decision"]}
    return state._replace(decisions=decisions, rulings=_without(state.rulings, seat), steps=())


@_on("hand_ruled")
def _hand_ruled(state: Round, event: Event) -> Round:
    seat = event.data["seat"]
    without_card: Decision = "stand" if state.decisions.get(seat) == "stand" else "fold"
    decisions: dict[int, Decision] = {**state.decisions, seat: "draw" if event.data["drew"] else without_card}
    return state._replace(decisions=decisions, rulings={**state.rulings, seat: event.data["ruling"]}, steps=())


@_on("card_out_of_turn")
def _card_out_of_turn(state: Round, event: Event) -> Round:
    return _between(state, strays=(*state.between.strays, _sealed_card(event)))


@_on("sealed_face_read")
def _sealed_face_read(state: Round, event: Event) -> Round:
    position, card = event.data["position"], _sealed_card(event)
    if state.stub is not None:
        return state._replace(stub=_with_face(state.stub, position, card))
    return _between(state, strays=_with_face(state.between.strays, position, card))


@_on("cards_taken")
def _cards_taken(state: Round, event: Event) -> Round:
    reads = (*event.data["cards"], *state.reads)
    return _between(state._replace(reads=reads, doubted=True, steps=()), strays=())


@_on("cards_dropped")
def _cards_dropped(state: Round, _: Event) -> Round:
    return _between(state, strays=())


@_on("deck_ready")
def _deck_ready(state: Round, event: Event) -> Round:
    order = tuple(event.sealed["order"]) if event.sealed else ()
    # Cards pulled before a new deck came out belong to the old one.
    strays = state.between.strays if state.face_down else ()
    return _between(state, order=order, order_doubted=event.data.get("doubted", False), strays=strays)


@_on("order_adopted")
def _order_adopted(state: Round, event: Event) -> Round:
    return _between(state._replace(order=tuple(event.data["order"])), order=())


@_on("order_doubted")
def _order_doubted(state: Round, _: Event) -> Round:
    return _between(state, order_doubted=True)


@_on("stub_count_started")
def _stub_count_started(state: Round, _: Event) -> Round:
    return _between(state._replace(stub=()), strays=())


@_on("stub_card_read")
def _stub_card_read(state: Round, event: Event) -> Round:
    return state._replace(stub=(*(state.stub or ()), _sealed_card(event)))


@_on("stub_counted")
def _stub_counted(state: Round, event: Event) -> Round:
    state = state._replace(stub=None, counted_stub=tuple(event.data.get("cards", ())))
    return _between(state, uncounted=0) if event.data["complete"] else state


@_on("round_finished")
def _round_finished(state: Round, event: Event) -> Round:
    return state._replace(ending=("finished", event.data))


@_on("round_voided")
def _round_voided(state: Round, event: Event) -> Round:
    return state._replace(ending=("void", event.data))


@_on("paper_round_entered")
def _paper_round_entered(state: Round, event: Event) -> Round:
    return state._replace(ending=("paper", event.data))
