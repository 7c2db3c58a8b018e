"""Works out who won each pot, from the nets that a supervisor gives in a correction.

A net and a stake say how much a seat took from the middle, but not from which pot. Whoever shares in a pot also shares
in every later side pot that they played for. So the last side pot is shared out first, and the main pot is what is
left. A seat that took less than any share has won nothing: part of its stake went back.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from service.games.five_card_draw.settlement import Award, HandSettlement
from service.games.five_card_draw.state import HandPlay, PokerSeat
from service.games.money import Money

_NO_POT = Award("won", (), 0, {}, {})


def awards_for(played: HandSettlement, nets: Mapping[int, Money], rake: Money, smallest_chip: Money) -> list[Award]:
    """Gives the pots that fit these nets and this rake, as near as can be to those that were `played`."""
    play = played.play
    if all(nets[seat.number] == played.net(seat) for seat in play.dealt):
        return list(played.awards)
    uncontested = [award for award in played.awards if award.fate != "won"]
    pots = [award for award in played.awards if award.fate == "won"] or [_NO_POT]
    if rake != played.rake:
        pots = _with_rake(pots, rake)

    taken = Counter({seat.number: nets[seat.number] + seat.staked for seat in play.dealt})
    taken.subtract(_returned(uncontested))
    if _returned(pots) <= +taken:
        taken.subtract(_returned(pots))
    else:  # the sevens rule cannot have applied
        pots = [pot._replace(returned={}) for pot in pots]

    winnings: Counter[int] = Counter()
    for seat in play.dealt:
        amount = taken[seat.number]
        if amount <= 0:
            continue
        if nets[seat.number] > 0 or _is_a_share(play, pots, seat, amount, smallest_chip):
            winnings[seat.number] = amount
        else:
            pots = _with_refund(pots, seat.number, amount)
    return [*_shared_out(play, pots, winnings, smallest_chip), *uncontested]


def _returned(pots: Iterable[Award]) -> Counter[int]:
    return sum((Counter(pot.returned) for pot in pots), Counter())


def _prize(pot: Award) -> Money:
    return max(pot.amount - sum(pot.returned.values()) - pot.rake, 0)


def _with_rake(pots: list[Award], rake: Money) -> list[Award]:
    """Takes the rake from the main pot first, as in play."""
    raked = []
    for pot in pots[:-1]:
        raked.append(pot._replace(rake=min(rake, pot.amount)))
        rake -= raked[-1].rake
    return [*raked, pots[-1]._replace(rake=rake)]


def _played_for(play: HandPlay, pot: Award, seat: PokerSeat) -> bool:
    """Whether a seat could have won a pot. One that gave its hand up could, if it had put in as much."""
    least = min((play.seats[number].in_pot for number in pot.seats), default=0)
    return seat.in_pot >= least


def _is_a_share(play: HandPlay, pots: list[Award], seat: PokerSeat, amount: Money, smallest_chip: Money) -> bool:
    """Whether an amount is as much as the seat would get if every hand tied for one of its pots."""
    if seat.out == "folded":
        return False
    shares = [_prize(pot) // len({*pot.seats, seat.number}) for pot in pots if _played_for(play, pot, seat)]
    return any(amount >= share - share % smallest_chip for share in shares)


def _with_refund(pots: list[Award], seat: int, amount: Money) -> list[Award]:
    """Gives a seat some of its stake back, from the last pot that it was in."""
    at = max((at for at, pot in enumerate(pots) if seat in pot.seats), default=0)
    returned = Counter(pots[at].returned) + Counter({seat: amount})
    return [*pots[:at], pots[at]._replace(returned=returned), *pots[at + 1 :]]


def _shared_out(play: HandPlay, pots: list[Award], winnings: Counter[int], smallest_chip: Money) -> list[Award]:
    main, *side_pots = pots
    awards: list[Award] = []
    for pot in reversed(side_pots):
        claims = {seat: amount for seat, amount in winnings.items() if _played_for(play, pot, play.seats[seat])}
        won = _shares(_prize(pot), claims, smallest_chip)
        winnings = winnings - won
        awards.insert(0, _won_by(pot, won))
    return [award for award in (_won_by(main, winnings), *awards) if award.amount]


def _shares(prize: Money, claims: Mapping[int, Money], smallest_chip: Money) -> Counter[int]:
    """Shares a side pot equally, giving nobody more than they took in all. One who took just this pot keeps it."""
    just_this = [seat for seat, amount in claims.items() if amount == prize]
    if len(just_this) == 1:
        return Counter({just_this[0]: prize})
    shares: Counter[int] = Counter()
    waiting = sorted(claims, key=claims.__getitem__, reverse=True)
    while waiting:
        share = (prize - shares.total()) // len(waiting)
        seat = waiting.pop()
        if waiting:  # the odd chips are left for those who took more
            share -= share % smallest_chip
        shares[seat] = min(share, claims[seat])
    return +shares


def _won_by(pot: Award, won: Counter[int]) -> Award:
    amount = won.total() + sum(pot.returned.values()) + pot.rake
    return pot._replace(seats=tuple({*pot.seats, *won}), amount=amount, won=dict(sorted(won.items())))
