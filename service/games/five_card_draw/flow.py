"""How a hand moves on: each of the dealer's taps changes the play, and then the turn goes to whoever owes a move."""

from service.games.common_events import StackSet
from service.games.five_card_draw import betting, openers, seating, stacks
from service.games.five_card_draw.events import (
    AllCashedOut,
    ButtonMoved,
    DeclaredOpen,
    FifthCardGiven,
    FoundShort,
    GameBegun,
    HandDealt,
    HandFouled,
    HandMucked,
    HandShown,
    HandTurnedUp,
    LeftTable,
    LeftUnopened,
    Misdealt,
    OpenersFalse,
    OpenersShown,
    SatDown,
    SatIn,
    SatOut,
    SeatActed,
    SeatDrew,
    SeatFolded,
    ToppedUp,
)
from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.state import BETTING, HandPlay, Out
from service.games.game import Event


def _after_betting(rules: FiveCardRules, play: HandPlay) -> HandPlay:
    play = betting.with_uncalled_returned(play)
    if len(play.live) < 2:
        return play._replace(stage="paying", turn=None)
    if play.stage == "second_bets":
        return play._replace(stage="showdown", turn=None)
    if rules.variant == "jacks_or_better" and play.opener is None and any(seat.passed for seat in play.dealt):
        return openers.left_unopened(play)
    return _moved_on(rules, play._replace(stage="drawing"))


def _moved_on(rules: FiveCardRules, play: HandPlay) -> HandPlay:
    if play.stage in BETTING:
        turn = None if rules.variant == "showdown" else betting.next_to_act(play)
        return play._replace(turn=turn) if turn else _after_betting(rules, play)
    if play.stage != "drawing":
        return play
    if len(play.live) < 2:
        return play._replace(stage="paying", turn=None)
    turn = next((seat.number for seat in play.live if seat.discarded is None), None)
    return play._replace(turn=turn) if turn else _moved_on(rules, betting.opened(rules, play, "second_bets"))


def put_out(play: HandPlay, seat: int, how: Out) -> HandPlay:
    return play.with_seat(seat, out=how, out_at=len(play.history), last_action=None)


def _with_a_move(play: HandPlay) -> HandPlay:
    play = play.with_seats(seat._replace(handed_back=0) for seat in play.dealt if seat.handed_back)
    return play._replace(had_action=True, action_after_draw=play.action_after_draw or play.stage == "second_bets")


def _between_hands(play: HandPlay, event: Event) -> HandPlay:
    match event:
        case SatDown() | ToppedUp() | StackSet():
            return seating.with_chips_added(play, event)
        case SatOut():
            return play.with_seat(event.seat, sitting_out=True)
        case SatIn():
            return play.with_seat(event.seat, sitting_out=False)
        case LeftTable():
            return seating.without_player(play, event.seat)
        case AllCashedOut():
            return stacks.emptied(play, event)
        case ButtonMoved():
            return play._replace(button=event.seat)
        case GameBegun():
            return seating.with_fresh_stacks(play, event.stack)
    raise ValueError(f"five-card draw has no event {event.type!r}")


def _changed(rules: FiveCardRules, play: HandPlay, event: Event) -> HandPlay:
    match event:
        case HandDealt():
            if play.stage == "waiting":
                play = seating.with_antes(rules, play, event)
            return betting.opened(rules, play, "first_bets")
        case Misdealt():
            return play._replace(stage="misdeal", turn=None)
        case SeatActed():
            return betting.with_action(rules, _with_a_move(play), event)
        case SeatFolded():
            return put_out(_with_a_move(play), event.seat, "folded")
        case SeatDrew():
            play = _with_a_move(play).with_seat(event.seat, discarded=event.cards, ace=event.ace, last_action=None)
            return play._replace(draw_begun=True)
        case FoundShort():
            return play.with_seat(event.seat, missing=event.missing)
        case FifthCardGiven():
            return play
        case HandFouled():
            return put_out(play._replace(had_action=True), event.seat, "fouled")
        case OpenersFalse():
            play = put_out(play, event.seat, "false_openers")
            return play if play.draw_begun else openers.with_opener_dead(play)
        case DeclaredOpen():
            return play._replace(stage=play.interrupted, opener=event.seat)
        case LeftUnopened():
            return openers.left_unopened(play)
        case OpenersShown():
            return play._replace(openers_shown=True)
        case HandTurnedUp():
            return play.with_seat(event.seat, turned_up=True)
        case HandShown():
            return play.with_seat(event.seat, turned_up=True, shown=event.cards, shown_by=event.by)
        case HandMucked():
            return put_out(play, event.seat, "mucked")
    return _between_hands(play, event)


def after(rules: FiveCardRules, play: HandPlay, event: Event) -> HandPlay:
    return _moved_on(rules, _changed(rules, play, event))
