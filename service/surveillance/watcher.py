"""Runs the detectors over rounds, fed in the order of play, many at a time or one by one alike.

A player is followed from table to table by pseudonym, or else by seat. Venues and modes never mix. No finding names a
card.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from service.evidence.played import PlayedRound
from service.games.money import Money
from service.games.shapes import Record
from service.surveillance.detectors import favours
from service.surveillance.detectors.inspection import Inspection
from service.surveillance.detectors.registry import DETECTORS, KINDS
from service.surveillance.detectors.watched import RecentlySeen, Turns, Watched
from service.surveillance.findings import Finding
from service.surveillance.round_batch import RoundBatch, RoundHeading, RoundKey

BATCH_ROUNDS = 256
_MOST_TABLES = 1_000

PersonOf = Callable[[str, str], str]
"""Gives, for a venue and a pseudonym, the one pseudonym that stands for all of that person's."""


def _as_named(_venue: str, player: str) -> str:
    return player


class Watcher:
    """Remembers each player, each pair of dealer and player, and each table from one batch to the next."""

    def __init__(
        self,
        kinds: Collection[str] = KINDS,
        person_of: PersonOf = _as_named,
        most_players: int = 10_000,
    ) -> None:
        self._kinds = kinds
        self._steps = dict.fromkeys(step for each in DETECTORS if each.kind in kinds for step in each.steps)
        self._person_of = person_of
        self._players = RecentlySeen(Watched, most_players)
        self._pairs = RecentlySeen(Watched, 2 * most_players)
        self._tables = RecentlySeen(Watched, _MOST_TABLES)

    def feed(self, rounds: Sequence[PlayedRound]) -> list[list[Finding]]:
        return self.watch(RoundBatch.of(rounds), {})

    def watch(self, batch: RoundBatch, corrections: Mapping[RoundKey, Sequence[Record]]) -> list[list[Finding]]:
        """Gives what each round proves or suggests. A cheat who carries on is found again and again.

        `corrections` has the record that each one gave. They count as made at once, before the next round.
        """
        if not batch.headings:
            return []
        players = Turns()
        pairs = Turns()
        from_corrections = []
        for heading, its_players, its_pairs in self._seated(batch.headings):
            players.take(its_players)
            pairs.take(its_pairs)
            corrected: list[Finding] = []
            for record in corrections.get(heading.key, ()):
                corrected += favours.inspect_correction(heading, its_pairs, favours.correction_gains(record))
            from_corrections.append(corrected)
        tables = Turns(self._tables[each.venue, each.mode, each.table] for each in batch.headings)
        inspection = Inspection(batch, players, pairs, tables)
        for step in self._steps:
            step(inspection)
        return [
            [finding for finding in (*found, *more) if finding.kind in self._kinds]
            for found, more in zip(inspection.findings, from_corrections, strict=True)
        ]

    def feed_correction(self, played: PlayedRound, gains: Mapping[int, Money]) -> list[Finding]:
        """Takes in one correction to a round that was fed already, with its `favours.correction_gains`."""
        heading = RoundHeading.of(played)
        pairs = [self._pairs[key, heading.dealer] for key in _player_keys(heading, self._person_of)]
        return list(favours.inspect_correction(heading, pairs, gains))

    def _seated(self, headings: list[RoundHeading]) -> Iterator[tuple[RoundHeading, list[Watched], list[Watched]]]:
        """Gives each round's players and pairs. Most have the same as the last, and need no looking up."""
        seated: dict[object, tuple[list[Watched], list[Watched]]] = {}
        for heading in headings:
            people = (heading.venue, heading.mode, heading.table, heading.dealer, heading.seats)
            if people not in seated:
                keys = list(_player_keys(heading, self._person_of))
                players = [self._players[key] for key in keys]
                seated[people] = players, [self._pairs[key, heading.dealer] for key in keys]
            yield heading, *seated[people]


def _player_keys(heading: RoundHeading, person_of: PersonOf) -> Iterator[tuple[object, ...]]:
    """Gives a key for each seat. One player's two hands meet the same hidden cards, so each is followed apart."""
    hands_held: dict[str, int] = {}
    for seat, pseudonym in heading.seats:
        if pseudonym:
            player = person_of(heading.venue, pseudonym)
            hands_held[player] = hands_held.get(player, 0) + 1
            yield heading.venue, heading.mode, player, hands_held[player]
        else:
            yield heading.venue, heading.mode, "", heading.table, seat
