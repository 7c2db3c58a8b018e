"""Follows a ledger from a process of its own, and raises the detectors' findings as alerts on the venue's chain.

It stores nothing else: on starting it reads the latest rounds again, and the alerts already in the ledger tell it which
findings are not new. Practice rounds are left alone, since nothing is at stake in them.
"""

import time
from typing import NoReturn

from service.evidence.played import PlayedRound
from service.games.alerts import AlertRaised
from service.games.common_events import PaperRoundEntered
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound, closed_round
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.ledger import Ledger
from service.ledger.players import LivePlayers
from service.surveillance.detectors.favours import correction_gains
from service.surveillance.findings import KINDS, Finding, Subject
from service.surveillance.staff import Staff
from service.surveillance.stretch import OtherRound, Stretch, any_round
from service.surveillance.watcher import BATCH_ROUNDS, Watcher

WARM_UP_ROUNDS = 20_000  # two and a half hours of a 200-table floor
QUIET_ROUNDS = 100  # of its table, before a finding is raised again
_REMEMBERED_ALERTS = 10_000
_PAGE = 500
_PAUSE_S = 1


class Follower:
    def __init__(self, ledger: Ledger, warm_up_rounds: int = WARM_UP_ROUNDS) -> None:
        self._ledger, self._players = ledger, LivePlayers(ledger)
        self._watcher, self._staff = Watcher(KINDS, self._person_of), Staff(self._person_of)
        self._waiting: list[tuple[PlayedRound | OtherRound, Entry | None]] = []  # each with its entry from paper
        self._read_to = _before_latest(ledger, warm_up_rounds)
        self._raised_in: dict[Subject, int] = {}
        for entry in reversed(ledger.latest(AlertRaised.type, _REMEMBERED_ALERTS)):
            if entry.chain == VENUE and (data := entry.data)["kind"] in KINDS:
                self._remember(Finding(**{name: data[name] for name in Finding._fields if name in data}))

    def run(self) -> NoReturn:
        while True:
            self.catch_up()
            time.sleep(_PAUSE_S)

    def catch_up(self) -> None:
        self._players.now()
        for entry in self._ledger.entries(ROUND_CLOSED, ROUND_CORRECTED, AdjustmentMade.type, after=self._read_to):
            self._inspect(entry)
            self._read_to = entry.id
        self._watch_waiting()

    def _person_of(self, _venue: str, player: str) -> str:
        return self._players.pseudonyms(player)[0]

    def _inspect(self, entry: Entry) -> None:
        """Rounds wait for each other, since many at a time cost far less."""
        if entry.type != ROUND_CLOSED or len(self._waiting) >= BATCH_ROUNDS:
            self._watch_waiting()
        if entry.type == AdjustmentMade.type:
            if entry.data["shown"]["mode"] != "practice":
                self._raise(self._staff.feed_adjustment("", entry))
            return
        is_new, number = entry.type == ROUND_CLOSED, entry.round or 0
        closed = ClosedRound.of(entry) if is_new else closed_round(self._ledger, entry.chain, number)
        if closed is None or closed.mode == "practice":
            return
        played = any_round("", closed)
        if is_new:
            is_paper = "played_at_ms" in closed.record
            entered = self._ledger.round_entries(entry.chain, number, PaperRoundEntered.type) if is_paper else []
            self._waiting.append((played, next(iter(entered), None)))
        elif isinstance(played, PlayedRound):
            self._raise(self._watcher.feed_correction(played, correction_gains(entry.data["record"])))

    def _watch_waiting(self) -> None:
        if not (waiting := self._waiting):
            return
        stretch, self._waiting = Stretch.of([played for played, _ in waiting]), []
        for place, findings in enumerate(self._watcher.watch(stretch, {})):
            self._raise(self._staff.feed_round(stretch, place, waiting[place][1]) + findings)

    def _raise(self, findings: list[Finding]) -> None:
        for finding in findings:
            if finding.round >= self._raised_in.get(finding.subject, -QUIET_ROUNDS) + QUIET_ROUNDS:
                self._ledger.append(VENUE, [Draft(AlertRaised.type, finding.as_json())])
                self._remember(finding)

    def _remember(self, finding: Finding) -> None:
        self._raised_in.pop(finding.subject, None)
        self._raised_in[finding.subject] = finding.round
        if len(self._raised_in) > _REMEMBERED_ALERTS:
            del self._raised_in[next(iter(self._raised_in))]


def _before_latest(ledger: Ledger, rounds: int) -> int:
    """The id of the entry just before the latest rounds."""
    first = ledger.last_id() + 1
    while rounds and (page := ledger.latest(ROUND_CLOSED, min(rounds, _PAGE), before=first)):
        first, rounds = page[-1].id, rounds - len(page)
    return first - 1
