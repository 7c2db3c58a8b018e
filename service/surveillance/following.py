"""Follows a ledger from a process of its own, and raises the detectors' findings as alerts on the venue's chain.

It stores nothing else: on starting it reads the latest rounds again, and the alerts already in the ledger tell it which
findings are not new. Practice rounds are left alone, since nothing is at stake in them.
"""

import time
from typing import NoReturn

from service.evidence.records import played_round
from service.games.game import ALERT
from service.ledger.adjustments import MADE
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound, closed_round
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger
from service.ledger.paper import PAPER_ROUND
from service.ledger.players import LivePlayers
from service.surveillance.findings import KINDS, Finding, Subject
from service.surveillance.inspection import Inspection

WARM_UP_ROUNDS = 20_000  # two and a half hours of a 200-table floor
QUIET_ROUNDS = 100  # of its table, before a finding is raised again
_REMEMBERED_ALERTS = 10_000
_PAGE = 500
_PAUSE_S = 1


class Follower:
    def __init__(self, ledger: Ledger, warm_up_rounds: int = WARM_UP_ROUNDS) -> None:
        self._ledger, self._players = ledger, LivePlayers(ledger)
        self._inspection = Inspection(KINDS, lambda _, player: self._players.pseudonyms(player)[0], self._raise)
        self._read_to = _before_latest(ledger, warm_up_rounds)
        self._raised_in: dict[Subject, int] = {}
        for entry in reversed(ledger.latest(ALERT, _REMEMBERED_ALERTS)):
            if entry.chain == VENUE and (data := entry.data)["kind"] in KINDS:
                self._remember(Finding(**{name: data[name] for name in Finding._fields if name in data}))

    def run(self) -> NoReturn:
        while True:
            self.catch_up()
            time.sleep(_PAUSE_S)

    def catch_up(self) -> None:
        self._players.now()
        for entry in self._ledger.entries(ROUND_CLOSED, ROUND_CORRECTED, MADE, after=self._read_to):
            self._inspect(entry)
            self._read_to = entry.id
        self._inspection.flush()

    def _inspect(self, entry: Entry) -> None:
        inspection, number = self._inspection, entry.round or 0
        if entry.type == MADE:
            if entry.data["shown"]["mode"] != "practice":
                inspection.adjustment("", entry)
            return
        is_new = entry.type == ROUND_CLOSED
        closed = ClosedRound.of(entry) if is_new else closed_round(self._ledger, entry.chain, number)
        if closed is None or closed.mode == "practice":
            return
        if not closed.played_game.banked:
            if is_new:
                inspection.other_round("", closed)
        elif is_new:
            is_paper = "played_at_ms" in closed.record
            entered = self._ledger.round_entries(entry.chain, number, PAPER_ROUND) if is_paper else []
            inspection.house_round(played_round("", closed), next(iter(entered), None))
        else:
            inspection.correction(played_round("", closed), entry.data["record"])

    def _raise(self, _venue: str, finding: Finding) -> None:
        if finding.round >= self._raised_in.get(finding.subject, -QUIET_ROUNDS) + QUIET_ROUNDS:
            self._ledger.append(VENUE, [Draft(ALERT, finding.as_json())])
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
