"""A seeded table of model players, shuffles and dealers, for the detectors' benchmark and tests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from random import Random

from msgspec.structs import replace

from service.config.game_file import shipped_game
from service.evidence.played import PlayedHand, PlayedRound
from service.games import DEFAULT_GAME
from service.games.cards import DECK
from service.games.house.definition import FOLD, Definition
from service.games.house.ranking import best_three, strength
from service.games.house.settlement import settle_fold, settle_void
from service.simulation.players import PLAYERS, Sight
from tools.benchmarks.bettors import BETTORS, BeforeDeal
from tools.harness.rounds import final_hand, settle_hand

ANTE, SIDE_WAGER = 1000, 500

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
    game: Definition = field(default_factory=lambda: shipped_game(DEFAULT_GAME))
    bettors: dict[int, str] = field(default_factory=dict)  # flat, unless named

    def rounds(self) -> Iterator[PlayedRound]:
        rng, last = Random(self.seed), {}
        decks = [fair(DECK, rng) for _ in range(self.decks)]
        for number in count(1):
            deck = decks[number % self.decks] = self.shuffle(decks[number % self.decks], rng)
            game, dealt = self.game, 3 * len(self.players)
            dealer = tuple(deck[dealt : dealt + game.dealer.cards])
            against, top, hands = strength(best_three(dealer)), dealt + len(dealer), []
            for turn, seat in enumerate(sorted(self.players)):
                cards = tuple(deck[3 * turn : 3 * turn + 3])
                multiple = BETTORS[self.bettors.get(seat, "flat")](BeforeDeal(*last.get(seat, (1, 0)), cards[0]), rng)
                hands.append(
                    self._play(seat, _stakes(game, multiple), Sight(game, cards, deck[top], dealer), against, rng)
                )
                last[seat] = multiple, hands[-1].settlement.net
                top += hands[-1].drawn is not None
            read = tuple(deck) if self.deck_read else ()
            played = PlayedRound("", 1, "T1", number, None, "dana", game, dealer, tuple(hands), deck=read)
            yield played if self.all_discards else hiding_discards(played)

    def _play(self, seat, stakes, sight, against, rng):
        decision, discard = PLAYERS[self.players[seat]](sight, rng)
        cards, drawn = sight.cards, sight.next_card if discard else None

        def pay(card):
            return settle_hand(self.game, stakes, decision, cards, final_hand(cards, card, drawn), against)

        if discard and seat == self.lies_for:
            discard = max((discard, *cards), key=lambda card: pay(card).net)
        paid = settle_fold(self.game, stakes) if decision == FOLD else pay(discard)
        return PlayedHand(seat, f"p{seat}", stakes, cards, decision, discard, drawn, paid)


@cache
def _stakes(game, multiple):
    return game.stakes({wager.name: SIDE_WAGER for wager in game.side_wagers} | {"ante": multiple * ANTE})


def voided(played: PlayedRound) -> PlayedRound:
    return played._replace(
        void=True, hands=tuple(replace(hand, settlement=settle_void(played.game)) for hand in played.hands)
    )


def hiding_discards(played: PlayedRound) -> PlayedRound:
    """The round as it is recorded when discards are asked only for pay."""
    against = strength(best_three(played.dealer_cards))

    def hidden(hand):
        if not hand.drawn:
            return hand
        finals = (final_hand(hand.cards, card, hand.drawn) for card in hand.cards)
        pays = {settle_hand(played.game, hand.stakes, hand.decision, hand.cards, final, against) for final in finals}
        return hand if len(pays) > 1 else replace(hand, discard=None)

    return played._replace(hands=tuple(map(hidden, played.hands)))
