"""One betting round: who must act, and what they may do.

An all-in for less than a full raise must be called, but does not reopen the betting to a player who has acted, unless
several add up to a full raise. It does not count towards the limit on raises either†.
"""

from typing import NamedTuple

from service.games.five_card_draw.events import SeatActed
from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.state import HandPlay, PokerSeat, Stage
from service.games.money import Money


class BettingOptions(NamedTuple):
    """What the seat to act may do."""

    seat: PokerSeat
    call: Money  # what calling adds; nothing for a check
    all_in_to: Money
    raise_to: tuple[Money, Money] | None  # the least and the most, for a bet too


def bet_of(play: HandPlay, seat: PokerSeat) -> Money:
    """Gives what lies in front of a seat in this betting round."""
    return seat.second_bets if play.stage == "second_bets" else seat.first_bets


def _with_bet(play: HandPlay, seat: PokerSeat, added: Money) -> HandPlay:
    bets = "second_bets" if play.stage == "second_bets" else "first_bets"
    return play.with_seat(seat.number, stack=seat.stack - added, **{bets: bet_of(play, seat) + added})


def without_open_bets(play: HandPlay) -> HandPlay:
    for seat in play.dealt:
        play = _with_bet(play, seat, -bet_of(play, seat))
    return play


def opened(rules: FiveCardRules, play: HandPlay, stage: Stage) -> HandPlay:
    """Gives the play at the start of a betting round."""
    size = rules.limits.bet_after_draw if rules.fixed_limit and stage == "second_bets" else rules.limits.bet
    play = play.with_seats(seat._replace(acted_at=None, last_action=None) for seat in play.live)
    return play._replace(stage=stage, bet=0, full_raise=size, raises=0, turn=play.dealt[0].number)


def _must_act(play: HandPlay, seat: PokerSeat) -> bool:
    if not (seat.live and seat.stack):
        return False
    others = [other for other in play.live if other.number != seat.number]
    if any(other.stack for other in others):
        return seat.acted_at is None or bet_of(play, seat) < play.bet
    return any(bet_of(play, seat) < bet_of(play, other) for other in others)


def next_to_act(play: HandPlay) -> int | None:
    return next((seat.number for seat in play.round_from(play.turn or 1) if _must_act(play, seat)), None)


def options(rules: FiveCardRules, play: HandPlay) -> BettingOptions:
    """Gives what the seat whose turn it is may do."""
    assert play.turn is not None
    seat = play.seats[play.turn]
    all_in_to = bet_of(play, seat) + seat.stack
    reopened = seat.acted_at is None or play.bet - seat.acted_at >= play.full_raise
    capped = rules.fixed_limit and play.bet > 0 and play.raises >= rules.max_raises
    answerable = any(bet_of(play, other) + other.stack > play.bet for other in play.live if other is not seat)
    least = min(play.bet + play.full_raise, all_in_to)
    may_raise = all_in_to > play.bet and reopened and answerable and not capped
    raise_to = (least, least if rules.fixed_limit else all_in_to) if may_raise else None
    return BettingOptions(seat, min(play.bet, all_in_to) - bet_of(play, seat), all_in_to, raise_to)


def _raised(rules: FiveCardRules, play: HandPlay, number: int, to: Money) -> HandPlay:
    if rules.variant == "jacks_or_better" and play.opener is None and play.stage == "first_bets":
        play = play._replace(opener=number, opening_bet=to)
    size = to - play.bet
    if size >= play.full_raise:
        full_raise = size if rules.raise_matches_last else play.full_raise
        raises = play.raises + 1 if play.bet else play.raises
        play = play._replace(full_raise=full_raise, raises=raises)
    return play._replace(bet=to)


def with_action(rules: FiveCardRules, play: HandPlay, acted: SeatActed) -> HandPlay:
    """Gives the play after a check, call, bet or raise."""
    seat = play.seats[acted.seat]
    to = acted.to
    play = _with_bet(play, seat, to - bet_of(play, seat))
    if to > play.bet:
        play = _raised(rules, play, seat.number, to)
    if acted.action == "check" and play.stage == "first_bets":
        play = play.with_seat(seat.number, passed=True)
    elif acted.action == "check":
        play = play.with_seat(seat.number, checked_after_draw=True)
    return play.with_seat(seat.number, acted_at=play.bet, last_action=acted.action)


def with_uncalled_returned(play: HandPlay) -> HandPlay:
    """Hands back the part of the largest stake that nobody matched. A dead hand's bets stay in the pot."""
    top, second, *_ = sorted(play.dealt, key=lambda seat: seat.in_pot, reverse=True)
    excess = top.in_pot - second.in_pot if top.live else 0
    of_bet = min(excess, bet_of(play, top))
    of_ante = min(excess - of_bet, top.ante) if play.stage == "first_bets" else 0
    play = _with_bet(play, top._replace(stack=top.stack + of_ante), -of_bet)
    back = of_bet + of_ante
    return play.with_seat(
        top.number, ante=top.ante - of_ante, handed_back=top.handed_back + back, returned=top.returned + back
    )
