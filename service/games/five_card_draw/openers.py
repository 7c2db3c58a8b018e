"""Jacks or better: a pot that nobody opens, and an opener who turns out not to have the cards.

The service never checks an opening bet against cards that are face down, since a refusal would give them away. Nor does
it need to see a hand to know who may declare a pot open: whoever can show openers now also held them when they passed.
"""

from service.games.five_card_draw.state import HandPlay, PokerSeat


def may_declare(play: HandPlay) -> list[int]:
    return [seat.number for seat in play.live if not seat.passed]


def _taken_back(seat: PokerSeat, amount: int) -> PokerSeat:
    return seat._replace(
        first_bets=seat.first_bets - amount,
        stack=seat.stack + amount,
        handed_back=seat.handed_back + amount,
        returned=seat.returned + amount,
    )


def left_unopened(play: HandPlay) -> HandPlay:
    """Ends a hand that nobody opened. Every bet goes back, and the antes and any forfeit stay for the next hand."""
    play = play.with_seats(_taken_back(seat, seat.first_bets) for seat in play.dealt)
    return play._replace(stage="paying", turn=None, unopened=True)


def with_opener_dead(play: HandPlay) -> HandPlay:
    """Takes a false opener's opening bet, before the draw. Its other bets go back if the betting is not over."""
    assert play.opener is not None
    seat = play.seats[play.opener]
    forfeit = min(play.opening_bet, seat.first_bets + seat.stack)
    from_stack = max(forfeit - seat.first_bets, 0)  # it had been handed back uncalled
    seat = seat._replace(
        forfeit=forfeit,
        first_bets=seat.first_bets + from_stack - forfeit,
        stack=seat.stack - from_stack,
        handed_back=0,
        returned=max(seat.returned - from_stack, 0),
    )
    play = play.with_seats([_taken_back(seat, seat.first_bets) if play.stage == "first_bets" else seat])
    bet = max(play.opening_bet, *(other.first_bets for other in play.dealt))
    play = play._replace(stage="openers", interrupted=play.stage, bet=bet)
    return play if may_declare(play) else left_unopened(play)
