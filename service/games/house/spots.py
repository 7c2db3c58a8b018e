"""What the chips on the betting spots mean: decisions, wagers that look wrong, and wagers that changed.

From above, a stack's height cannot be seen, so no amount is ever taken from here. A spot's first reading after bets
close is what it is held to. Nothing here looks at a card.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from service.games.alerts import AlertKind, AlertRaised
from service.games.common_events import SpotChanged
from service.games.game import Context, Event, Json
from service.games.house.apply import apply
from service.games.house.definition import FOLD, SEATS, Decision, Definition
from service.games.house.events import DecisionSeen, SpotRow, SpotsRead
from service.games.house.layout import label_of
from service.games.house.state import HouseRound
from service.games.house.wagers import ANTE
from service.games.money import Money
from service.games.observations import OnSpot, Spot, SpotsSeen

_MOST_REPORTS = 200  # a flickering picture must not fill the ledger


@lru_cache(maxsize=64)
def _bets(game: Definition) -> Mapping[str, list[Decision]]:
    """Gives the decisions made on each spot. Those that differ only in their amount share one."""
    spots: dict[str, list[Decision]] = {}
    for decision in game.decisions:
        spots.setdefault("bet-swap" if decision.swap else "bet", []).append(decision)
    return spots


@lru_cache(maxsize=64)
def spots_of(game: Definition) -> Mapping[str, str]:
    """Gives each of a seat's spots, with its label."""
    bets = {spot: label_of(game, game.bet, decisions[0].name) for spot, decisions in _bets(game).items()}
    if len(set(bets.values())) < len(bets):
        bets["bet-swap"] += " (swap)"
    return {wager.name: wager.called for wager in game.placed} | bets


def _lacks(shown: OnSpot, other: OnSpot) -> bool:
    """Whether a chip that shows clearly in the other reading is nowhere in this one. An unnamed chip may be any."""
    missing = Counter[Money | None](filter(None, other.tops)) - Counter(shown.chips)
    return missing.total() > shown.chips.count(None) or len(other.tops) > len(shown.chips)


def _differ(one: OnSpot, other: OnSpot) -> bool:
    return _lacks(one, other) or _lacks(other, one)


def _decision(state: HouseRound, seat: int) -> str | None:
    first = state.spots.first
    now = state.spots.now
    placed = [each for spot, each in _bets(state.game).items() if (seat, spot) in now and now[seat, spot].chips]
    if placed:
        return placed[0][0].name if len(placed) == len(placed[0]) == 1 else None
    return FOLD if (seat, ANTE) in first and first[seat, ANTE].chips and not now[seat, ANTE].chips else None


def _late(state: HouseRound, spot: Spot, before: OnSpot, after: OnSpot) -> list[Event]:
    seat, name = spot
    label = spots_of(state.game)[name]
    lost = _lacks(after, before)
    gained = _lacks(before, after)
    if not after.chips:
        what = "has been taken away"
    elif lost and gained:
        what = "has changed its top chip"
    else:
        what = "has gained a chip" if gained else "has lost a chip"
    when = "the reveal" if state.revealed else "bets closed"
    return [
        SpotChanged(seat, name, label, before.picture, after.picture),
        AlertRaised(AlertKind.LATE_WAGER, f"Seat {seat}'s {label} {what} since {when}.", seat=seat),
    ]


def changed_face_down(state: HouseRound, *, revealing: bool = False) -> list[Event]:
    """Reports the wagers that changed. One that is gone may be the start of a fold, so it waits for the reveal."""
    first = state.spots.first
    events = []
    for (seat, name), now in state.spots.now.items():
        in_play = seat in state.wagers and seat not in state.rulings and state.decisions.get(seat) != FOLD
        watched = in_play and name in state.game.wager_names and (seat, name) not in state.spots.let_go
        if watched and (now.chips or revealing) and _differ(first[seat, name], now):
            events += _late(state, (seat, name), first[seat, name], now)
    return events


def _recorded(readings: Mapping[Spot, OnSpot]) -> Event:
    rows = [SpotRow(seat, name, each.tops, each.under, each.picture) for (seat, name), each in readings.items()]
    return SpotsRead(sorted(rows))


def _face_down(state: HouseRound, readings: Mapping[Spot, OnSpot]) -> list[Event]:
    now = state.spots.now
    news = {spot: each for spot, each in readings.items() if spot not in now or not each.same_chips(now[spot])}
    if not news:
        return []
    events = [_recorded(news)]
    state = apply(state, events[0])
    for seat in state.wagers:
        decision = _decision(state, seat)
        if decision != state.spots.decisions.get(seat):
            events.append(DecisionSeen(seat, decision))
            state = apply(state, events[-1])
    return events + changed_face_down(state)


def _face_up(state: HouseRound, readings: Mapping[Spot, OnSpot]) -> list[Event]:
    """Judges only a spot's first change, since the dealer goes on to take the whole stack or to pay beside it."""
    now = state.spots.now
    let_go = state.spots.let_go
    changed = {
        spot: each
        for spot, each in readings.items()
        if spot in now and spot not in let_go and spot[0] in state.playing and spot[0] not in state.answers.ticks
        if _differ(now[spot], each)
    }
    events = [_recorded(changed)] if changed else []
    for spot, after in changed.items():
        settling = any(other != spot and other[0] == spot[0] for other in (*let_go, *changed))
        wagered = not now[spot].chips and spot[1] in state.game.wager_names and not settling
        if wagered or (after.chips and _lacks(after, now[spot])):
            events += _late(state, spot, now[spot], after)
    return events


def spots_seen(state: HouseRound, seen: SpotsSeen, _: Context) -> list[Event]:
    if not state.closed or state.spots.reports >= _MOST_REPORTS:
        return []
    readings = {spot: each for spot, each in seen.spots.items() if spot[0] <= SEATS and spot[1] in spots_of(state.game)}
    return _face_up(state, readings) if state.revealed else _face_down(state, readings)


def wager_checks(state: HouseRound) -> Iterator[Json]:
    """Gives reminders of where the felt, as bets closed, disagreed with the wagers entered."""
    if not state.face_down:
        return
    for (seat, name), shown in sorted(state.spots.first.items()):
        if name not in state.game.wager_names:
            continue
        entered = state.game.by_name(state.wagers[seat])[name] if seat in state.wagers else 0
        if shown.chips and not entered:
            code = "chips_without_wager"
            words = "has chips, but no wager is entered"
        elif entered and not shown.chips:
            code = "wager_without_chips"
            words = "is entered, but has no chips"
        elif any(value and value > entered for value in shown.chips):
            code = "chip_above_wager"
            words = "has a chip worth more than the wager entered"
        else:
            continue
        message = f"Seat {seat}'s {spots_of(state.game)[name]} {words}."
        yield {"code": code, "message": message, "seat": seat, "wager": name}
