"""How a hand moves on: each of the dealer's taps changes the play, and then the turn goes to whoever owes a move."""

from service.games.five_card_draw import betting, openers, seating, stacks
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
    match event.type:
        case "sat_down" | "topped_up" | "stack_set":
            return seating.with_chips_added(play, event)
        case "sat_out" | "sat_in":
            return play.with_seat(event.data["seat"], sitting_out=event.type == "sat_out")
        case "left":
            return seating.without_player(play, event.data)
        case "all_cashed_out":
            return stacks.emptied(play, event.data)
        case "button_moved":
            return play._replace(button=event.data["seat"])
        case "game_begun":
            return seating.with_fresh_stacks(play, event.data["stack"])
    raise ValueError(f"five-card draw has no event {event.type!r}")


def _changed(rules: FiveCardRules, play: HandPlay, event: Event) -> HandPlay:
    data, seat = event.data, event.data.get("seat", 0)
    match event.type:
        case "dealt":
            play = seating.with_antes(rules, play, data) if play.stage == "waiting" else play
            return betting.opened(rules, play, "first_bets")
        case "misdealt":
            return play._replace(stage="misdeal", turn=None)
        case "acted":
            return betting.with_action(rules, _with_a_move(play), data)
        case "folded":
            return put_out(_with_a_move(play), seat, "folded")
        case "drew":
            play = _with_a_move(play).with_seat(seat, discarded=data["cards"], ace=data["ace"], last_action=None)
            return play._replace(draw_begun=True)
        case "found_short":
            return play.with_seat(seat, missing=data["missing"])
        case "fifth_card_given":
            return play
        case "fouled":
            return put_out(play._replace(had_action=True), seat, "fouled")
        case "openers_false":
            play = put_out(play, seat, "false_openers")
            return play if play.draw_begun else openers.with_opener_dead(play)
        case "declared_open":
            return play._replace(stage=play.interrupted, opener=seat)
        case "left_unopened":
            return openers.left_unopened(play)
        case "openers_shown":
            return play._replace(openers_shown=True)
        case "turned_up":
            return play.with_seat(seat, turned_up=True)
        case "shown":
            return play.with_seat(seat, turned_up=True, shown=tuple(data["cards"]), shown_by=data["by"])
        case "mucked":
            return put_out(play, seat, "mucked")
    return _between_hands(play, event)


def after(rules: FiveCardRules, play: HandPlay, event: Event) -> HandPlay:
    return _moved_on(rules, _changed(rules, play, event))
