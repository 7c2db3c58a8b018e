"""Takes history one thing at a time, and passes it to the detectors in batches, which cost far less."""

from collections.abc import Callable, Collection

from service.evidence.played import PlayedRound
from service.games.game import Json
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.surveillance.detectors.favours import correction_gains
from service.surveillance.findings import Finding
from service.surveillance.shuffles import Deck
from service.surveillance.staff import Staff
from service.surveillance.watcher import BATCH_ROUNDS, PersonOf, Watcher


class Inspection:
    """`found` is called with each finding and its venue, by the next `flush` at the latest."""

    def __init__(self, kinds: Collection[str], person_of: PersonOf, found: Callable[[str, Finding], None]) -> None:
        self._kinds, self._found = kinds, found
        self._watcher, self._staff = Watcher(kinds, person_of), Staff(person_of)
        self._rounds: list[PlayedRound] = []
        self._decks: list[Deck] = []
        self.rounds = 0

    def house_round(self, played: PlayedRound, from_paper: Entry | None = None) -> None:
        self._rounds.append(played)
        self._count(played.venue, played.mode)
        if from_paper:
            self._report(played.venue, self._staff.feed_paper_round(played, from_paper))

    def other_round(self, venue: str, closed: ClosedRound) -> None:
        self._decks.append(Deck.of_any_round(venue, closed))
        self._count(venue, closed.mode)

    def correction(self, played: PlayedRound, record: Json) -> None:
        self.flush()
        self._report(played.venue, self._watcher.feed_correction(played, correction_gains(record)))

    def adjustment(self, venue: str, made: Entry) -> None:
        self._report(venue, self._staff.feed_adjustment(venue, made))

    def flush(self) -> None:
        rounds, decks, self._rounds, self._decks = self._rounds, self._decks, [], []
        venues = [played.venue for played in rounds] + [deck.venue for deck in decks]
        for venue, findings in zip(venues, self._watcher.feed(rounds) + self._watcher.feed_decks(decks), strict=True):
            self._report(venue, findings)

    def _count(self, venue: str, mode: str) -> None:
        self._staff.count_round(venue, mode)
        self.rounds += 1
        if len(self._rounds) + len(self._decks) >= BATCH_ROUNDS:
            self.flush()

    def _report(self, venue: str, findings: list[Finding]) -> None:
        for finding in findings:
            if finding.kind in self._kinds:
                self._found(venue, finding)
