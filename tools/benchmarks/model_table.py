"""A seeded table of model players, shuffles and dealers, for the detectors' benchmark and tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, count
from random import Random

from service.evidence.played import PlayedHand, PlayedRound
from service.games.cards import DECK
from service.games.house.released import IMPLIED
from service.games.house.settlement import final_hand, settle_fold, settle_hand, settle_void
from service.games.three_card_draw.ranking import best_three, category, strength
from service.games.three_card_draw.settlement import Paytables
from service.surveillance.players import PLAYERS, Sight

PAYS = Paytables()
ANTE, FIRST3 = 1000, 500

Shuffle = Callable[[list[str], Random], list[str]]
"""Gives the next order of a deck from its last."""


def fair(deck, rng):
    return sorted(deck, key=lambda _: rng.random())


def leaving_ten(start=None, moved=False) -> Shuffle:
    """Ten cards from `start`, or from anywhere, keep their order. They keep their place too unless `moved`."""

    def shuffle(deck, rng):
        at = rng.randrange(43) if start is None else start
        rest = fair(deck[:at] + deck[at + 10 :], rng)
        to = rng.randrange(43) if moved else at
        return rest[:to] + deck[at : at + 10] + rest[to:]

    return shuffle


def riffling(times) -> Shuffle:
    """The Gilbert-Shannon-Reeds model of a riffle, and then a cut."""

    def shuffle(deck, rng):
        for _ in range(times):
            sides = [rng.getrandbits(1) for _ in deck]
            halves = iter(deck[: sides.count(0)]), iter(deck[sides.count(0) :])
            deck = [next(halves[side]) for side in sides]
        cut = rng.randrange(52)
        return deck[cut:] + deck[:cut]

    return shuffle


def steering(cards, share) -> Shuffle:
    """In a share of rounds, some cards go to the top, where seat 1 gets them."""

    def shuffle(deck, rng):
        top = cards(rng) if rng.random() < share else []
        return top + fair([card for card in deck if card not in top], rng)

    return shuffle


def an_ace(rng):
    return ["A" + rng.choice("cdhs")]


def a_straight(rng):
    low = rng.randrange(11)
    return fair([DECK[4 * (low + step) + rng.randrange(4)] for step in range(3)], rng)


@dataclass
class ModelTable:
    """Change a field between rounds to seat a cheat or spoil the shuffle."""

    seed: int | str
    players: dict[int, str] = field(default_factory=lambda: dict.fromkeys(range(1, 8), "expert"))
    all_discards: bool = True
    shuffle: Shuffle = fair
    decks: int = 1  # used in turn
    deck_read: bool = False
    lies_for: int | None = None  # the seat for which the dealer enters the discard that pays most

    def rounds(self) -> Iterator[PlayedRound]:
        rng = Random(self.seed)
        decks = [fair(DECK, rng) for _ in range(self.decks)]
        for number in count(1):
            deck = decks[number % self.decks] = self.shuffle(decks[number % self.decks], rng)
            dealt = 3 * len(self.players)
            dealer = tuple(deck[dealt : dealt + 4])
            against, top, hands = strength(best_three(dealer)), dealt + 4, []
            for turn, seat in enumerate(sorted(self.players)):
                sight = Sight(tuple(deck[3 * turn : 3 * turn + 3]), deck[top], dealer)
                hands.append(self._play(seat, sight, against, rng))
                top += hands[-1].decision == "draw"
            read = tuple(deck) if self.deck_read else ()
            played = PlayedRound("", 1, "T1", number, None, "dana", IMPLIED, dealer, tuple(hands), deck=read)
            yield played if self.all_discards else hiding_discards(played)

    def _play(self, seat, sight, against, rng):
        decision, discard = PLAYERS[self.players[seat]](sight, rng)
        cards, drawn = sight.cards, None
        if decision == "fold":
            paid = settle_fold(IMPLIED, (ANTE, FIRST3))
        elif decision == "stand":
            paid = settle_hand(IMPLIED, (ANTE, FIRST3), decision, cards, cards, against)
        else:
            drawn = sight.next_card

            def pay(card):
                return settle_hand(IMPLIED, (ANTE, FIRST3), decision, cards, final_hand(cards, card, drawn), against)

            if seat == self.lies_for:
                discard = max((discard, *cards), key=lambda card: pay(card).net)
            paid = pay(discard)
        return PlayedHand(seat, f"p{seat}", (ANTE, FIRST3), cards, decision, discard, drawn, paid)


def voided(played: PlayedRound) -> PlayedRound:
    return played._replace(
        void=True, hands=tuple(hand._replace(settlement=settle_void(played.game)) for hand in played.hands)
    )


def hiding_discards(played: PlayedRound) -> PlayedRound:
    """The round as it is recorded when discards are asked only for pay."""
    against = strength(best_three(played.dealer_cards))

    def pay(final):
        return 2 * ((final > against) - (final < against)) + PAYS.bonus_pay(category(final))

    def hidden(hand):
        if hand.decision != "draw":
            return hand
        pays = {pay(strength((*kept, hand.drawn))) for kept in combinations(hand.cards, 2)}
        return hand if len(pays) > 1 else hand._replace(discard=None)

    return played._replace(hands=tuple(map(hidden, played.hands)))
