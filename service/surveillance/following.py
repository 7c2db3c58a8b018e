"""Follows a ledger from a process of its own, and raises the detectors' findings as alerts on the venue's chain.

It stores nothing else: on starting it reads the latest rounds again, and the alerts already in the ledger tell it which
findings are not new. Practice rounds are left alone, since nothing is at stake in them.
"""

import time
from collections import Counter
from collections.abc import Hashable
from typing import NoReturn

import orjson

from service.evidence.played import PlayedRound, played_round
from service.games.alerts import AlertRaised
from service.games.common_events import PaperRoundEntered
from service.games.shapes import is_withdrawn
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.players import LivePlayers
from service.surveillance.detectors.favours import correction_gains
from service.surveillance.detectors.registry import KINDS
from service.surveillance.detectors.staff import StaffWatcher
from service.surveillance.findings import Finding, RepeatKey
from service.surveillance.round_batch import DeckOnly, RoundBatch, watched_round
from service.surveillance.watcher import BATCH_ROUNDS, Watcher

WARM_UP_ROUNDS = 20_000  # two and a half hours of a 200-table floor
QUIET_ROUNDS = 100  # of its table, before a finding is raised again
_REMEMBERED_ALERTS = 10_000
_PAGE = 500
_PAUSE_S = 1


class Follower:
    def __init__(self, ledger: Ledger, warm_up_rounds: int = WARM_UP_ROUNDS) -> None:
        self._ledger = ledger
        self._players = LivePlayers(ledger)
        self._watcher = Watcher(KINDS, self._person_of)
        self._staff = StaffWatcher(self._person_of)
        self._waiting: list[tuple[PlayedRound | DeckOnly, Entry | None]] = []  # each with its entry from paper
        self._read_to = _before_latest(ledger, warm_up_rounds)
        self._started_after = self._read_to
        self._passed_over: set[int] = set()  # the closings of rounds that were withdrawn before they were read
        self._judged_already = Counter[Hashable]()  # the hands of rounds that were withdrawn after that
        self._raised_in: dict[RepeatKey, int] = {}  # the round of each one's last alert, oldest first
        for entry in reversed(ledger.latest(AlertRaised.type, _REMEMBERED_ALERTS)):
            alert = entry.read(AlertRaised)
            if entry.chain == VENUE and alert.kind in KINDS:
                self._remember((alert.kind, alert.table, alert.player or alert.seat), alert.round or 0)

    def run(self) -> NoReturn:
        while True:
            self.catch_up()
            time.sleep(_PAUSE_S)

    def catch_up(self) -> None:
        self._players.now()
        for entry in self._ledger.entries(
            RoundClosed.type, RoundCorrected.type, AdjustmentMade.type, after=self._read_to
        ):
            self._inspect(entry)
            self._read_to = entry.id
        self._watch_waiting()

    def _person_of(self, _venue: str, player: str) -> str:
        return self._players.pseudonyms(player)[0]

    def _inspect(self, entry: Entry) -> None:
        """Takes in one entry. Closed rounds wait for each other, since many at a time cost far less."""
        if entry.type != RoundClosed.type or len(self._waiting) >= BATCH_ROUNDS:
            self._watch_waiting()
        if entry.type == RoundClosed.type:
            self._add_round(ClosedRound.of(entry))
        elif entry.type == RoundCorrected.type:
            self._add_correction(entry)
        elif entry.read(AdjustmentMade).shown.mode != "practice":
            self._raise(self._staff.feed_adjustment("", entry))

    def _add_round(self, closed: ClosedRound) -> None:
        if closed.mode == "practice":
            return
        if "played_at_ms" not in closed.record:
            self._waiting.append((watched_round("", closed), None))
            return
        entered, *corrections = self._ledger.round_entries(
            closed.table, closed.number, PaperRoundEntered.type, RoundCorrected.type
        )
        hands = _hands_in(entered)
        if any(is_withdrawn(entry.read(RoundCorrected).record) for entry in corrections):
            self._passed_over.add(closed.closed_id)
        elif self._judged_already[hands]:  # a detector cannot forget, so the right sheet must not count them again
            self._judged_already[hands] -= 1
        else:
            self._waiting.append((watched_round("", closed), entered))

    def _add_correction(self, entry: Entry) -> None:
        closed = closed_round(self._ledger, entry.chain, entry.round or 0)
        if closed is None or closed.mode == "practice":
            return
        corrected = entry.read(RoundCorrected)
        if is_withdrawn(closed.record):
            if is_withdrawn(corrected.record) and corrected.correction["void"]:
                self._note_withdrawn(closed)
        elif played := played_round("", closed):
            self._raise(self._watcher.feed_correction(played, correction_gains(corrected.record)))

    def _note_withdrawn(self, closed: ClosedRound) -> None:
        if closed.closed_id in self._passed_over:
            self._passed_over.remove(closed.closed_id)
        elif closed.closed_id > self._started_after:
            (entered,) = self._ledger.round_entries(closed.table, closed.number, PaperRoundEntered.type)
            self._judged_already[_hands_in(entered)] += 1

    def _watch_waiting(self) -> None:
        waiting = self._waiting
        if not waiting:
            return
        self._waiting = []
        batch = RoundBatch.of([played for played, _ in waiting])
        for place, findings in enumerate(self._watcher.watch(batch, {})):
            _, from_paper = waiting[place]
            self._raise(self._staff.feed_round(batch, place, from_paper) + findings)

    def _raise(self, findings: list[Finding]) -> None:
        for finding in findings:
            last_round = self._raised_in.get(finding.repeat_key)
            if last_round is None or finding.round >= last_round + QUIET_ROUNDS:
                self._ledger.append(VENUE, [AlertRaised(**finding._asdict())])
                self._remember(finding.repeat_key, finding.round)

    def _remember(self, key: RepeatKey, number: int) -> None:
        self._raised_in.pop(key, None)
        self._raised_in[key] = number
        if len(self._raised_in) > _REMEMBERED_ALERTS:
            del self._raised_in[next(iter(self._raised_in))]


def _hands_in(entry: Entry) -> Hashable:
    """Gives a paper round's cards and wagers, without the table and the time that a wrong sheet may have wrong."""
    entered = entry.read(PaperRoundEntered)
    return orjson.dumps([entered.dealer_cards, entered.seats], option=orjson.OPT_SORT_KEYS)


def _before_latest(ledger: Ledger, rounds: int) -> int:
    """Gives the id of the entry just before the latest rounds."""
    first = ledger.last_id() + 1
    while rounds and (page := ledger.latest(RoundClosed.type, min(rounds, _PAGE), before=first)):
        first = page[-1].id
        rounds -= len(page)
    return first - 1
