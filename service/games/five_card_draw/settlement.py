"""Who gets what at the end of a hand, and what must still be asked first.

The sevens rule is applied pot by pot†: where a best hand is a seven or better that checked after the draw, that pot's
later bets go back. An opener's first five cards are looked into only if the opener would win something.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from service.games.cards import UNKNOWN
from service.games.five_card_draw.deck import received
from service.games.five_card_draw.flow import put_out
from service.games.five_card_draw.pots import Fate, StakedPot, pots, rake_on, split
from service.games.five_card_draw.ranking import has_openers, is_seven_or_better, rank, surely_kept_openers
from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.state import ENDED, FiveCardState, HandPlay, PokerSeat
from service.games.money import Money


class Award(NamedTuple):
    """What becomes of one pot."""

    fate: Fate
    seats: tuple[int, ...]
    amount: Money
    won: Mapping[int, Money]
    returned: Mapping[int, Money]
    rake: Money = 0


class HandSettlement(NamedTuple):
    """What becomes of all the pots of a hand."""

    play: HandPlay  # with an opener put out, if the readings show false openers
    awards: tuple[Award, ...]

    def won(self, seat: PokerSeat) -> Money:
        return sum(award.won.get(seat.number, 0) for award in self.awards)

    def returned(self, seat: PokerSeat) -> Money:
        return sum(award.returned.get(seat.number, 0) for award in self.awards)

    def net(self, seat: PokerSeat) -> Money:
        return self.won(seat) + self.returned(seat) - seat.staked

    def is_winner(self, seat: PokerSeat) -> bool:
        return any(seat.number in award.won for award in self.awards)

    @property
    def rake(self) -> Money:
        return sum(award.rake for award in self.awards)

    @property
    def carried(self) -> Money:
        return sum(award.amount for award in self.awards if award.fate == "carried")


def must_show(rules: FiveCardRules, play: HandPlay, seat: PokerSeat) -> bool:
    """Whether a seat must show. The last hand left need not, unless its right to the pot depends on its cards."""
    if play.stage != "showdown" or not seat.live:
        return False
    bet_after_draw = any(other.second_bets for other in play.dealt)
    to_prove = seat.number == play.opener or (rules.sevens and seat.checked_after_draw and bet_after_draw)
    return len(play.live) > 1 or to_prove


def _best(rules: FiveCardRules, play: HandPlay, pot: StakedPot) -> list[PokerSeat]:
    seats = [play.seats[number] for number in pot.seats]
    if len(seats) == 1:
        return seats
    best = max(rank(seat.shown, rules.low).strength for seat in seats)
    return [seat for seat in seats if rank(seat.shown, rules.low).strength == best]


def _checked_a_seven(rules: FiveCardRules, seat: PokerSeat) -> bool:
    return rules.sevens and seat.checked_after_draw and bool(seat.shown) and is_seven_or_better(seat.shown)


def _awards(state: FiveCardState, play: HandPlay) -> tuple[Award, ...]:
    rules = state.rules
    awards = []
    played_for = 0
    for pot in pots(play, returns_unmatched=state.rules_version >= 3):
        if pot.fate != "won":
            awards.append(Award(pot.fate, (), pot.amount, {}, pot.paid_in if pot.fate == "returned" else {}))
            continue
        winners = _best(rules, play, pot)
        returned = pot.after_draw if any(_checked_a_seven(rules, seat) for seat in winners) else Counter()
        amount = pot.amount - returned.total()
        rake = min(rake_on(rules, play, played_for + amount) - sum(award.rake for award in awards), amount)
        played_for += amount
        won = split(amount - rake, [seat.number for seat in winners], rules.smallest_chip)
        awards.append(Award("won", pot.seats, pot.amount, won, returned, rake))
    return tuple(awards)


def _had_openers(state: FiveCardState, seat: PokerSeat) -> bool | None:
    """Whether the opener had openers. None means that it must show them, since its final hand does not tell."""
    dealt = received(state, seat.number).dealt
    if UNKNOWN not in dealt:
        return has_openers(dealt)
    if state.play.openers_shown or surely_kept_openers(seat.shown, seat.discarded or 0):
        return True
    if state.rules_version == 1 and state.status and has_openers(seat.shown):
        return True
    return None if seat.discarded else False


def questions(state: FiveCardState) -> dict[int, str]:
    """Gives what each seat must answer before anybody is paid: `cards`, or `openers`."""
    rules = state.rules
    play = state.play
    unshown = {seat.number: "cards" for seat in play.live if must_show(rules, play, seat) and not seat.shown}
    if unshown:
        return unshown
    opener = winning_opener(state)
    return {opener.number: "openers"} if opener and _had_openers(state, opener) is None else {}


def winning_opener(state: FiveCardState) -> PokerSeat | None:
    play = state.play
    if play.stage != "showdown" or play.opener is None:
        return None
    opener = play.seats[play.opener]
    return opener if opener.live and HandSettlement(play, _awards(state, play)).is_winner(opener) else None


def settle(state: FiveCardState) -> HandSettlement | None:
    """Gives the hand's settlement, or None until the hand has ended and nothing is in doubt."""
    play = state.play
    if play.stage not in ENDED or state.custody.hold or questions(state):
        return None
    if play.unopened:
        return HandSettlement(play, (Award("carried", (), play.pot, {}, {}),))
    opener = winning_opener(state)
    if opener and not _had_openers(state, opener):
        play = put_out(play, opener.number, "false_openers")
    return HandSettlement(play, _awards(state, play))
