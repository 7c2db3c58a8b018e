"""Follows a ledger from a process of its own, and raises the detectors' findings as alerts on the venue's chain.

It stores nothing else: on starting it reads the latest rounds again, and the alerts already in the ledger tell it which
findings are not new. Practice rounds are left alone, since nothing is at stake in them.
"""

import time
from typing import NoReturn

from service.evidence.records import GAME, played_round
from service.games.game import ALERT
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound, closed_round
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger
from service.surveillance.detectors.favours import correction_gains
from service.surveillance.findings import KINDS, Finding, Subject
from service.surveillance.watcher import Watcher

WARM_UP_ROUNDS = 20_000  # two and a half hours of a 200-table floor
QUIET_ROUNDS = 100  # of its table, before a finding is raised again
_REMEMBERED_ALERTS = 10_000
_PAGE = 500
_PAUSE_S = 1


class Follower:
    def __init__(self, ledger: Ledger, warm_up_rounds: int = WARM_UP_ROUNDS) -> None:
        self._ledger, self._watcher = ledger, Watcher()
        self._read_to = _before_latest(ledger, warm_up_rounds)
        self._raised_in: dict[Subject, int] = {}
        for entry in reversed(ledger.latest(ALERT, _REMEMBERED_ALERTS)):
            if entry.chain == VENUE and (data := entry.data)["kind"] in KINDS:
                self._remember(Finding(*(data[name] for name in Finding._fields)))

    def run(self) -> NoReturn:
        while True:
            self.catch_up()
            time.sleep(_PAUSE_S)

    def catch_up(self) -> None:
        for entry in self._ledger.entries(ROUND_CLOSED, ROUND_CORRECTED, after=self._read_to):
            for finding in self._findings(entry):
                if finding.round >= self._raised_in.get(finding.subject, -QUIET_ROUNDS) + QUIET_ROUNDS:
                    self._ledger.append(VENUE, [Draft(ALERT, finding._asdict())])
                    self._remember(finding)
            self._read_to = entry.id

    def _findings(self, entry: Entry) -> list[Finding]:
        is_new = entry.type == ROUND_CLOSED
        closed = ClosedRound.of(entry) if is_new else closed_round(self._ledger, entry.chain, entry.round or 0)
        if closed is None or closed.game != GAME or closed.mode == "practice":
            return []
        played = played_round("", closed)
        if is_new:
            return self._watcher.feed(played)
        return self._watcher.feed_correction(played, correction_gains(entry.data["record"]))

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
