"""Runs the detectors over rounds, fed in the order of play, many at a time or one by one alike.

A player is followed from table to table by pseudonym, or else by seat. Venues and modes never mix.

The stakes are the false-alarm budget (see `detectors.fair_bets`): honest play is expected to give at most
FALSE_ALARMS_PER_FULL_ROUND findings a round. No finding names a card.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np

from service.evidence.played import PlayedRound
from service.games.game import Json
from service.games.money import Money
from service.odds.counting import Flags
from service.surveillance.batch import STAKES, Batch, Player, finding_of
from service.surveillance.detectors import favours
from service.surveillance.detectors.fair_bets import play
from service.surveillance.detectors.hands import look_sorted
from service.surveillance.detectors.recent import Recent
from service.surveillance.findings import KINDS, WORTH_WATCHING, Finding
from service.surveillance.shuffles import SHUFFLE_STAKE, Shuffles
from service.surveillance.staff import STAFF_STAKE
from service.surveillance.stretch import Heading, Place, Stretch
from service.surveillance.suspects import Suspect, Suspects

FALSE_ALARMS_PER_FULL_ROUND = 7 * sum(STAKES.values()) + 2 * SHUFFLE_STAKE + STAFF_STAKE
BATCH_ROUNDS = 256
_TIDY_FROM, _TIDINESS_WEIGHT = 0.85, 0.15  # three cards look sorted by chance 44% of the time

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
        return self.watch(Stretch.of(rounds), {})

    def watch(self, stretch: Stretch, corrections: Mapping[Place, Sequence[Json]]) -> list[list[Finding]]:
        """What each round proves or suggests. A cheat who carries on is found again and again.

        `corrections` has the record that each one gave. They count as made at once, before the next round.
        """
        if not stretch.headings:
            return []
        players, pairings, corrected = Suspects[Player](), Suspects[Suspect](), list[tuple[int, Finding]]()
        for place, (heading, its_players, its_pairings) in enumerate(self._seated(stretch.headings)):
            players.take_turns(its_players)
            pairings.take_turns(its_pairings)
            for record in corrections.get(heading.place, ()) if heading.game else ():
                corrected += ((place, each) for each in self._corrected(heading, favours.correction_gains(record)))
        batch = Batch(stretch, players, pairings)
        hands_in_order, dealer_in_order = self._in_order(stretch)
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
        findings = [[finding for finding in found if finding.kind in self._kinds] for found in batch.findings]
        on_decks = self._shuffles.watch(stretch) if "weak_shuffle" in self._kinds else ()
        for place, finding in (*on_decks, *corrected):
            findings[place].append(finding)
        return findings

    def feed_correction(self, played: PlayedRound, gains: Mapping[int, Money]) -> list[Finding]:
        """One correction to a round that was fed already, with its `favours.correction_gains`."""
        return list(self._corrected(Heading.of(played), gains))

    def _corrected(self, heading: Heading, gains: Mapping[int, Money]) -> Iterator[Finding]:
        for (seat, player), key in zip(heading.seats, _player_keys(heading, self._person_of), strict=True):
            if "dealer_favours_player" in self._kinds and (gain := gains.get(seat)):
                pairing = self._pairings[key, heading.dealer]
                paid = np.array([pairing.turns * STAKES["corrections"]])
                after = play([pairing.purses["corrections"]], np.zeros(1, int), paid, favours.correction_bets(gain))
                if after.proven:
                    yield finding_of("corrections", heading, seat, player, favours.explain_corrections(after.proof(0)))

    def _seated(self, headings: list[Heading]) -> Iterator[tuple[Heading, list[Player], list[Suspect]]]:
        """Most rounds have the same people as the one before, who need not be looked up again."""
        seated: dict[object, tuple[list[Player], list[Suspect]]] = {}
        for heading in headings:
            people = (heading.venue, heading.mode, heading.table, heading.dealer, heading.seats)
            if not (found := seated.get(people)):
                keys = list(_player_keys(heading, self._person_of))
                found = [self._players[key] for key in keys], [self._pairings[key, heading.dealer] for key in keys]
                seated[people] = found
            yield heading, *found

    def _in_order(self, stretch: Stretch) -> Flags:
        """For the seats' cards and then the dealer's, by hand: whether they can be taken as listed in the order dealt.

        Somebody may have sorted a sheet's cards, and a bet on one place would then be unfair. It is judged from the
        table's earlier rounds, so that the cards being bet on have no say.
        """
        hands, count = stretch.hands, len(stretch.headings)
        seats = np.bincount(hands.round, hands.whole, count)
        shares = [
            np.bincount(hands.round, look_sorted(cards), count) / seats.clip(1) for cards in (hands.dealt, hands.dealer)
        ]
        in_order = []
        for heading, (is_whole, *now) in zip(stretch.headings, np.column_stack([seats, *shares]).tolist(), strict=True):
            tidiness = self._tidiness[heading.venue, heading.mode, heading.table]
            in_order.append([heading.keeps_order and each < _TIDY_FROM for each in tidiness])
            if is_whole:
                tidiness[:] = [old + _TIDINESS_WEIGHT * (new - old) for old, new in zip(tidiness, now, strict=True)]
        return np.array(in_order)[hands.round].T


def _player_keys(heading: Heading, person_of: PersonOf) -> Iterator[tuple[object, ...]]:
    """One player's two hands meet the same hidden cards, which would count twice, so each is followed apart."""
    seen: dict[str, int] = {}
    for seat, pseudonym in heading.seats:
        if player := pseudonym and person_of(heading.venue, pseudonym):
            seen[player] = seen.get(player, 0) + 1
            yield heading.venue, heading.mode, player, seen[player]
        else:
            yield heading.venue, heading.mode, "", heading.table, seat
