"""Runs every statistical detector over rounds of Three Card Draw, fed in the order of play.

A player is followed from table to table by pseudonym, or else by seat. Venues and modes never mix. Whoever was seen
longest ago is forgotten first, which bounds the memory and can only delay a finding.

The stakes below are the false-alarm budget (see `detectors.fair_bets`): honest play is expected to give at most
FALSE_ALARMS_PER_FULL_ROUND findings a round. No finding names a card.
"""

from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from service.evidence.played import PlayedHand, PlayedRound
from service.games.money import Money
from service.surveillance.detectors import dealer_hand, draw_card, favours, shuffle, winnings
from service.surveillance.detectors.deal import Deal, Seat, dealing_order, read_deal, three_of
from service.surveillance.detectors.fair_bets import Purse
from service.surveillance.findings import KINDS, WORTH_WATCHING, Finding

DRAW_CARD_STAKE = 7e-7  # each hand
DEALER_HAND_STAKE = 6e-8
WINNINGS_STAKE = 4e-8
FAVOUR_STAKE = 2e-8  # for each of answers, voids and corrections
SHUFFLE_STAKE = 5e-7  # each round, for each of runs and places
FALSE_ALARMS_PER_FULL_ROUND = (
    7 * (DRAW_CARD_STAKE + DEALER_HAND_STAKE + WINNINGS_STAKE + 3 * FAVOUR_STAKE) + 2 * SHUFFLE_STAKE
)

SUGGEST_AT = 1 / 50  # of the evidence that `knows_draw_card` needs
_SUGGEST_AGAIN_BELOW = 1e-5
_NEEDLESS_DISCARDS = 3  # this many in a row, given though the pay did not need them, mean that all are being asked

_MESSAGES = {
    "knows_draw_card": "{who} seems to know the draw card before deciding.",
    "knows_dealer_hand": "{who} seems to know the dealer's hand before deciding.",
    "improbable_win": "{who} is winning more than luck explains.",
    "dealer_favours_player": "{who} keeps gaining from the {what} of dealer {dealer}.",
    WORTH_WATCHING: "{who} may know the draw card. Put the seat on watch, so that every discard is asked.",
}


@dataclass(slots=True)
class _Player:
    draw_card: Purse = field(default_factory=lambda: Purse(draw_card.SHARES))
    dealer_hand: Purse = field(default_factory=Purse)
    winnings: Purse = field(default_factory=Purse)
    needless_discards: int = _NEEDLESS_DISCARDS
    suggested: bool = False
    knows_draw_card: bool = False


@dataclass(slots=True)
class _Pairing:
    """One dealer with one player."""

    answers: Purse = field(default_factory=Purse)
    voids: Purse = field(default_factory=Purse)
    corrections: Purse = field(default_factory=Purse)


@dataclass(slots=True)
class _Table:
    runs: shuffle.Runs = field(default_factory=shuffle.Runs)
    places: shuffle.Places = field(default_factory=shuffle.Places)
    runs_purse: Purse = field(default_factory=Purse)
    places_purse: Purse = field(default_factory=Purse)


T = TypeVar("T")


class _Recent(Generic[T]):
    def __init__(self, new: Callable[[], T], most: int) -> None:
        self._new, self._most = new, most
        self._kept: OrderedDict[Hashable, T] = OrderedDict()

    def __getitem__(self, key: Hashable) -> T:
        if key not in self._kept:
            self._kept[key] = self._new()
            if len(self._kept) > self._most:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        return self._kept[key]


class _Turn(NamedTuple):
    """One hand, with what is known of its player."""

    played: PlayedRound
    position: int
    hand: PlayedHand
    is_void: bool
    player: _Player
    pairing: _Pairing

    def finding(self, kind: str, evidence: str, what: str = "") -> Finding:
        played, hand = self.played, self.hand
        who = f"Player {hand.player} at seat {hand.seat}" if hand.player else f"The player at seat {hand.seat}"
        message = _MESSAGES[kind].format(who=who, what=what, dealer=played.dealer or "(not named)")
        return Finding(kind, played.table, played.number, hand.player or None, hand.seat, message, evidence)


class Watcher:
    def __init__(self, kinds: Collection[str] = KINDS, most_players: int = 10_000, most_tables: int = 1_000) -> None:
        self._kinds = kinds
        self._players = _Recent(_Player, most_players)
        self._pairings = _Recent(_Pairing, 2 * most_players)
        self._tables = _Recent(_Table, most_tables)

    def feed(self, played: PlayedRound) -> list[Finding]:
        """What this round proves or suggests. A cheat who carries on is found again and again."""
        hands = sorted(played.hands, key=attrgetter("seat"))
        deal, turns = read_deal(played, hands), list(self._turns(played, hands))
        for turn in turns:
            _pay_in(turn)
        settled = [turn for turn in turns if not turn.is_void]
        # These two run whatever is wanted, since a player who knows the draw card clears the dealer.
        findings = [*_draw_card(settled, deal), *_voids(turns, deal)]
        if "knows_dealer_hand" in self._kinds:
            findings += _dealer_hand(settled, deal)
        if "improbable_win" in self._kinds:
            findings += _winnings(settled, winnings.best_gains(played.paytables))
        if "weak_shuffle" in self._kinds:
            findings += _shuffle(self._tables[played.venue, played.mode, played.table], played, hands, deal)
        return [finding for finding in findings if finding.kind in self._kinds]

    def feed_correction(self, played: PlayedRound, gains: Mapping[int, Money]) -> list[Finding]:
        """One correction to a round that was fed already, with its `favours.correction_gains`."""
        return [
            turn.finding("dealer_favours_player", favours.explain_corrections(proof), "corrections")
            for turn in self._turns(played, sorted(played.hands, key=attrgetter("seat")))
            if "dealer_favours_player" in self._kinds
            and (gain := gains.get(turn.hand.seat))
            and (proof := turn.pairing.corrections.play(favours.correction_bets(gain)))
        ]

    def _turns(self, played: PlayedRound, hands: list[PlayedHand]) -> Iterator[_Turn]:
        # One player's two hands meet the same hidden cards, which would count twice, so each is followed apart.
        seen: dict[str, int] = {}
        for position, hand in enumerate(hands):
            seen[hand.player] = seen.get(hand.player, 0) + 1
            who = (hand.player, seen[hand.player]) if hand.player else ("", played.table, hand.seat)
            key = (played.venue, played.mode, who)
            is_void = played.void or hand.settlement.outcome == "void"
            yield _Turn(played, position, hand, is_void, self._players[key], self._pairings[key, played.dealer])


def _pay_in(turn: _Turn) -> None:
    player, pairing = turn.player, turn.pairing
    player.draw_card.pay_in(DRAW_CARD_STAKE)
    player.dealer_hand.pay_in(DEALER_HAND_STAKE)
    player.winnings.pay_in(WINNINGS_STAKE)
    for purse in (pairing.answers, pairing.voids, pairing.corrections):
        purse.pay_in(FAVOUR_STAKE)


def _draw_card(turns: list[_Turn], deal: Deal | None) -> Iterator[Finding]:
    for turn in turns:
        if deal:
            yield from _move(turn, deal.seats[turn.position], deal)
        else:
            turn.player.draw_card.play(draw_card.FORFEITS)


def _move(turn: _Turn, seat: Seat, deal: Deal) -> Iterator[Finding]:
    player, decision = turn.player, turn.hand.decision
    if seat.next_card is None or decision is None:
        return
    all_asked = player.needless_discards >= _NEEDLESS_DISCARDS
    purse = player.draw_card
    if proof := purse.play(draw_card.bets(seat, decision, seat.next_card, all_asked)):
        player.knows_draw_card = True
        yield turn.finding("knows_draw_card", draw_card.explain(proof))
    elif purse.wealth >= SUGGEST_AT and not (all_asked or player.suggested or player.knows_draw_card):
        player.suggested = True
        yield turn.finding(WORTH_WATCHING, draw_card.explain(purse.best()))
    elif purse.wealth < _SUGGEST_AGAIN_BELOW:
        player.suggested = False
    if decision == "draw":
        yield from _answer(turn, seat, seat.next_card, deal)


def _answer(turn: _Turn, seat: Seat, drawn: int, deal: Deal) -> Iterator[Finding]:
    results = favours.answer_bets(seat, drawn, deal.dealer_level)
    if turn.hand.discard is None:
        turn.player.needless_discards = 0
    elif results is None:
        turn.player.needless_discards += 1
    # A player who knows the draw card explains the answers, and a camera gives them without the dealer.
    if results is None or turn.player.knows_draw_card or turn.hand.discard_asked == "camera":
        return
    if proof := turn.pairing.answers.play(results):
        yield turn.finding("dealer_favours_player", favours.explain_answers(proof), "discard answers")


def _dealer_hand(turns: list[_Turn], deal: Deal | None) -> Iterator[Finding]:
    if deal is None:
        for turn in turns:
            turn.player.dealer_hand.play(dealer_hand.FORFEITS)
        return
    chances = dealer_hand.level_chances(deal.held)
    for turn in turns:
        if decision := turn.hand.decision:
            results = dealer_hand.bets(deal.seats[turn.position], decision, deal.dealer_level, chances)
            if proof := turn.player.dealer_hand.play(results):
                yield turn.finding("knows_dealer_hand", dealer_hand.explain(proof))


def _winnings(turns: list[_Turn], best_gains: tuple[float, float]) -> Iterator[Finding]:
    for turn in turns:
        if turn.hand.ante and (proof := turn.player.winnings.play(winnings.bets(turn.hand, best_gains))):
            yield turn.finding("improbable_win", winnings.explain(proof))


def _voids(turns: list[_Turn], deal: Deal | None) -> Iterator[Finding]:
    for turn in turns:
        three = three_of(turn.hand) if turn.is_void else None
        if three and (proof := turn.pairing.voids.play(favours.void_bets(three, deal))):
            yield turn.finding("dealer_favours_player", favours.explain_voids(proof), "voids")


def _shuffle(table: _Table, played: PlayedRound, hands: list[PlayedHand], deal: Deal | None) -> Iterator[Finding]:
    deck = played.deck or (dealing_order(played, hands) if deal and _in_order(played) else ())
    order = shuffle.Order.of(() if played.void else deck)  # a void may leave its deck, unused, to the next round
    # Players choose which draw cards come out, and a cheat's choice would pass for a bias in their places.
    placed = order if len(played.deck) == 52 else order.top(3 * len(hands) + 4)
    for model, purse, cards, explain, message in (
        (table.runs, table.runs_purse, order, shuffle.explain_runs, "Runs of cards are surviving the shuffle."),
        (
            table.places,
            table.places_purse,
            placed,
            shuffle.explain_places,
            "The shuffle is not spreading cards evenly.",
        ),
    ):
        purse.pay_in(SHUFFLE_STAKE)
        if len(cards.cards):
            results = model.bets(cards)
            if proof := purse.play(results if played.deck or len(hands) > 1 else shuffle.capped(results)):
                yield Finding("weak_shuffle", played.table, played.number, None, None, message, explain(proof))
        model.learn(cards)


def _in_order(played: PlayedRound) -> bool:
    """People and cameras list a hand in an order of their own."""
    return played.source not in ("typed", "camera", "paper")
