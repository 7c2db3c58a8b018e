"""Runs the detectors over rounds of house games, fed in the order of play, many at a time or one by one alike.

A player is followed from table to table by pseudonym, or else by seat. Venues and modes never mix.

The stakes are the false-alarm budget (see `detectors.fair_bets`): honest play is expected to give at most
FALSE_ALARMS_PER_FULL_ROUND findings a round. No finding names a card.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from operator import attrgetter

import numpy as np

from service.evidence.played import PlayedRound
from service.games.money import Money
from service.odds.counting import Flags
from service.surveillance.batch import STAKES, Batch, Player, Suspect, finding_of
from service.surveillance.detectors import favours
from service.surveillance.detectors.fair_bets import play
from service.surveillance.detectors.hands import keeps_order, look_sorted
from service.surveillance.detectors.recent import Recent
from service.surveillance.findings import KINDS, WORTH_WATCHING, Finding
from service.surveillance.shuffles import SHUFFLE_STAKE, Deck, Shuffles
from service.surveillance.staff import STAFF_STAKE

FALSE_ALARMS_PER_FULL_ROUND = 7 * sum(STAKES.values()) + 2 * SHUFFLE_STAKE + STAFF_STAKE
BATCH_ROUNDS = 256
_TIDY_FROM, _TIDINESS_WEIGHT = 0.85, 0.15  # three cards look sorted by chance 44% of the time
_SEAT_AND_PLAYER = attrgetter("seat", "player")

PersonOf = Callable[[str, str], str]
"""From a venue and a pseudonym, the one that stands for all of that person's."""


def as_named(_venue: str, player: str) -> str:
    return player


class Watcher:
    def __init__(
        self,
        kinds: Collection[str] = KINDS,
        person_of: PersonOf = as_named,
        most_players: int = 10_000,
        most_tables: int = 1_000,
    ) -> None:
        self._kinds, self._person_of = kinds, person_of
        self._players, self._pairings = Recent(Player, most_players), Recent(Suspect, 2 * most_players)
        self._tidiness = Recent(lambda: [0.5, 0.5], most_tables)
        self._shuffles = Shuffles(most_tables)

    def feed(self, rounds: Sequence[PlayedRound]) -> list[list[Finding]]:
        """What each round proves or suggests. A cheat who carries on is found again and again."""
        if not rounds:
            return []
        rounds = [_in_seat_order(played) for played in rounds]
        batch = Batch(rounds, *self._suspects(rounds))
        hands_in_order, dealer_in_order = self._in_order(batch)
        if {"knows_draw_card", "dealer_favours_player", WORTH_WATCHING} & {*self._kinds}:
            batch.draw_card_and_answers()  # together, since a player who knows the draw card clears the dealer
            batch.voids()
        if "knows_dealer_hand" in self._kinds:
            batch.dealer_hand()
        if "knows_dealer_card" in self._kinds:
            batch.dealer_card(dealer_in_order)
        if "knows_first_card" in self._kinds:
            batch.first_card(hands_in_order)
        if "improbable_win" in self._kinds:
            batch.winnings()
        whole = set(batch.hands.round[batch.hands.whole].tolist())
        decks = [Deck.of_house_round(played, place in whole) for place, played in enumerate(rounds)]
        return [
            [finding for finding in found if finding.kind in self._kinds] + on_deck
            for found, on_deck in zip(batch.findings, self.feed_decks(decks), strict=True)
        ]

    def feed_decks(self, decks: Sequence[Deck]) -> list[list[Finding]]:
        """All that can be watched of a game between players."""
        findings: list[list[Finding]] = [[] for _ in decks]
        if decks and "weak_shuffle" in self._kinds:
            for place, finding in self._shuffles.feed(decks):
                findings[place].append(finding)
        return findings

    def feed_correction(self, played: PlayedRound, gains: Mapping[int, Money]) -> list[Finding]:
        """One correction to a round that was fed already, with its `favours.correction_gains`."""
        played, findings = _in_seat_order(played), []
        for hand, key in zip(played.hands, _player_keys(played, self._person_of), strict=True):
            if "dealer_favours_player" in self._kinds and (gain := gains.get(hand.seat)):
                pairing = self._pairings[key, played.dealer]
                paid = np.array([pairing.hands * STAKES["corrections"]])
                after = play([pairing.purses["corrections"]], np.zeros(1, int), paid, favours.correction_bets(gain))
                if after.proven:
                    evidence = favours.explain_corrections(after.proof(0))
                    findings.append(finding_of("corrections", played, hand.seat, hand.player, evidence))
        return findings

    def _suspects(self, rounds: Sequence[PlayedRound]) -> tuple[list[Player], list[Suspect]]:
        """By hand. Most rounds have the same people as the one before, who need not be looked up again."""
        players, pairings = list[Player](), list[Suspect]()
        seated: dict[object, tuple[list[Player], list[Suspect]]] = {}
        for played in rounds:
            people = (played.venue, played.mode, played.table, played.dealer, *map(_SEAT_AND_PLAYER, played.hands))
            if not (found := seated.get(people)):
                keys = list(_player_keys(played, self._person_of))
                found = [self._players[key] for key in keys], [self._pairings[key, played.dealer] for key in keys]
                seated[people] = found
            players += found[0]
            pairings += found[1]
        return players, pairings

    def _in_order(self, batch: Batch) -> Flags:
        """For the seats' cards and then the dealer's, by hand: whether they can be taken as listed in the order dealt.

        Somebody may have sorted a sheet's cards, and a bet on one place would then be unfair. It is judged from the
        table's earlier rounds, so that the cards being bet on have no say.
        """
        hands, count = batch.hands, len(batch.rounds)
        seats = np.bincount(hands.round, hands.whole, count)
        shares = [
            np.bincount(hands.round, look_sorted(cards), count) / seats.clip(1) for cards in (hands.dealt, hands.dealer)
        ]
        in_order = []
        for played, (is_whole, *now) in zip(batch.rounds, np.column_stack([seats, *shares]).tolist(), strict=True):
            tidiness = self._tidiness[played.venue, played.mode, played.table]
            in_order.append([keeps_order(played) and each < _TIDY_FROM for each in tidiness])
            if is_whole:
                tidiness[:] = [old + _TIDINESS_WEIGHT * (new - old) for old, new in zip(tidiness, now, strict=True)]
        return np.array(in_order)[hands.round].T


def _in_seat_order(played: PlayedRound) -> PlayedRound:
    hands = tuple(sorted(played.hands, key=attrgetter("seat")))
    return played if hands == played.hands else played._replace(hands=hands)


def _player_keys(played: PlayedRound, person_of: PersonOf) -> Iterator[tuple[object, ...]]:
    """One player's two hands meet the same hidden cards, which would count twice, so each is followed apart."""
    seen: dict[str, int] = {}
    for hand in played.hands:
        if player := hand.player and person_of(played.venue, hand.player):
            seen[player] = seen.get(player, 0) + 1
            yield played.venue, played.mode, player, seen[player]
        else:
            yield played.venue, played.mode, "", played.table, hand.seat
