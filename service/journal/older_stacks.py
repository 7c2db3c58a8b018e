"""Finds the changes to stacks for which an earlier release stored no `stack_moved`.

The first release stored none. Later ones stored it for buy-ins, top-ups and cash-outs, but not for a carried pot or a
corrected stack. The game's own events tell of all these, so those between two hands are played again. Their types are
spelled out here as they were stored.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from service.games.observations import Sources
from service.games.registry import game_of
from service.games.stacks import GameWithStacks, StackMoveKind, moves_between
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundOpened
from service.ledger.events.table import PlayerSeated, RoundSetAside, StackMoved

_UNDO = "undone"
_CLOSING = "all_cashed_out"
_BOOKED_AS: dict[str, StackMoveKind] = {
    "sat_down": "buy_in",
    "topped_up": "top_up",
    "left": "cash_out",
    "stack_set": "stack_corrected",
    "carried_pot_taken": "carried_pot",
    _CLOSING: "carried_pot",
}
_PARTS_OF_A_TAP = ("claim_given_up", "carried_pot_taken")  # they are undone with the event before them
_GAME_EVENTS = (*_BOOKED_AS, *_PARTS_OF_A_TAP, _UNDO, "sat_out", "sat_in", "button_moved", "game_begun")

CHANGES_A_STACK = (*_BOOKED_AS, _UNDO)
NEEDED_TO_REPLAY = (*_GAME_EVENTS, RoundOpened.type, PlayerSeated.type, RoundSetAside.type)


class StackBooking(NamedTuple):
    """A change to a stack, and the entry that tells of it."""

    entry: Entry
    moved: StackMoved


def unbooked_moves(of_round: Sequence[Entry], booked: Sequence[StackBooking]) -> list[StackBooking]:
    """Gives the changes before a round that are not among those `booked`. It needs the entries in NEEDED_TO_REPLAY."""
    if any(entry.type == RoundSetAside.type for entry in of_round):  # it cannot be replayed, and its books were signed
        return []
    has_its_opening = of_round[0].type == RoundOpened.type and of_round[0].data  # an export may leave that out
    if not has_its_opening or _is_all_booked(of_round, booked):
        return []

    unmatched = Counter(map(_identity, booked))
    unbooked = []
    for booking in _replayed(of_round):
        if unmatched[_identity(booking)]:
            unmatched[_identity(booking)] -= 1
        else:
            unbooked.append(booking)
    return unbooked


def _is_all_booked(of_round: Iterable[Entry], booked: Sequence[StackBooking]) -> bool:
    """Whether it is plain, with no replay, that nothing is missing. A booking has its event's time."""
    kinds_booked = {(entry.time_ms, moved.kind) for entry, moved in booked}
    times_booked = {time_ms for time_ms, _ in kinds_booked}
    for entry in of_round:
        if _needs_booking(entry) and (entry.time_ms, _BOOKED_AS[entry.type]) not in kinds_booked:
            return False
        if entry.type == _UNDO and booked and entry.time_ms not in times_booked:
            return False
    return True


def _needs_booking(entry: Entry) -> bool:
    if entry.type == _CLOSING:
        return any(seat["share"] for seat in entry.data.get("seats", ()))
    return entry.type in _BOOKED_AS


def _identity(booking: StackBooking) -> object:
    entry, moved = booking
    return entry.time_ms, moved.kind, moved.seat, moved.amount


def _replayed(of_round: Iterable[Entry]) -> Iterator[StackBooking]:
    """Gives every change to a stack before a round. An idle round is opened again when its terms change."""
    stretches: list[list[Entry]] = []
    for entry in of_round:
        if entry.type == RoundOpened.type:
            stretches.append([])
        stretches[-1].append(entry)
    for opening, *entries in stretches:
        yield from _replayed_from(opening.read(RoundOpened), entries)


def _replayed_from(opened: RoundOpened, entries: Iterable[Entry]) -> Iterator[StackBooking]:
    terms = opened.terms
    game = game_of(terms["game"], terms["rules"])
    if not isinstance(game, GameWithStacks):
        return
    rules = game.rules.model_validate(terms["rules"])
    state = game.begin(rules, Sources(**terms["sources"]), opened.carried, opened.rules_version)
    players = dict(opened.pit["players"])
    players_moved: list[str] = []  # whose each move was, since an undo is for the same player

    for entry in _without_undos_in_play(entries):
        event = entry.event
        if isinstance(event, PlayerSeated):
            players = {seat: player for seat, player in players.items() if player != event.player}
            players[str(event.seat)] = event.player
        if entry.type not in _GAME_EVENTS:
            continue
        following = game.apply(state, event)
        before = game.stack_moves(state)
        after = game.stack_moves(following)
        for move in moves_between(before, after):
            if len(after) < len(before):
                player = players_moved.pop()
            else:
                player = players.get(str(move.seat), "")
                players_moved.append(player)
            moved = StackMoved(move.kind, move.seat, move.amount, player, terms["mode"], game.for_money(state))
            yield StackBooking(entry, moved)
        state = following


def _without_undos_in_play(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Leaves out each undo of the deal or of a later tap, since those taps are not replayed."""
    taps = 0
    for entry in entries:
        if entry.type == _UNDO:
            if entry.data.get("step") != taps:
                continue
            taps -= 1
        elif entry.type in _GAME_EVENTS and entry.type not in _PARTS_OF_A_TAP:
            taps += 1
        yield entry
