"""A case as people read it, on its page and in its PDF alike. It names no card that its alerts may not."""

from service.basics.formatting import money
from service.games.alerts import AlertRaised
from service.games.game import Json
from service.games.shapes import is_for_money
from service.ledger.closed import ROUND_CLOSED, ClosedRound, closed_round
from service.ledger.entry import Entry
from service.ledger.events.cases import CaseAttached, CaseChanged, CaseNoted, CaseOpened
from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.surveillance.alert_history import AlertHistory
from service.surveillance.cases import OUTCOMES, Case, CaseDetails, Cases
from service.surveillance.detectors.registry import ALARMS

_SUBJECTS = {"alert": "Alert", "dispute": "Dispute", "other": "Inquiry"}
_PROPOSED_ROUNDS = 60


class CaseStories:
    def __init__(self, ledger: Ledger, cases: Cases, alerts: AlertHistory, currency: str) -> None:
        self._ledger, self._personal, self._alerts, self._currency = ledger, cases.personal, alerts, currency
        self._notes = Notes(ledger)

    def heading(self, case: Case) -> Json:
        """It needs nothing from the personal file."""
        details, opening = case.details, case.opening
        return details.model_dump() | {
            "number": case.number,
            "title": self._title(details),
            "status": "open" if case.is_open else "closed",
            "outcome_text": details.outcome and OUTCOMES[details.outcome],
            "opened_ms": opening.time_ms,
            "opened_by": opening.actor,
        }

    def brief(self, case: Case) -> Json:
        return self.heading(case) | {"summary": self._item(case, case.entries[1])["text"]}

    def whole(self, case: Case) -> Json:
        details = case.details
        return self.brief(case) | {
            "version": case.version,
            "played": [self._round(details, table, number) for table, number in details.rounds],
            "raised": self._alerts.with_ids(details.alerts),
            "story": [
                self._item(case, entry)
                for entry in case.entries
                if entry.type in (CaseOpened.type, CaseChanged.type, CaseNoted.type, CaseAttached.type)
            ],
        }

    def proposed(self, alert_id: int) -> CaseDetails:
        """For an alert that rests on many hands, the rounds are those of the player's stay at the table until then."""
        for alert in self._alerts.with_ids([alert_id]):
            table, last, player = alert["table"], alert["round"], alert["player"]
            numbers = [last] if table and last else []
            while (
                player
                and alert["evidence"]
                and 0 < len(numbers) < _PROPOSED_ROUNDS
                and self._sat(table, numbers[0] - 1, player)
            ):
                numbers.insert(0, numbers[0] - 1)
            rounds, players = tuple((table, number) for number in numbers), (player,) if player else ()
            seat, staff = alert["seat"], self._suspected_staff(alert_id)
            return CaseDetails(kind="alert", alerts=(alert_id,), rounds=rounds, seat=seat, players=players, staff=staff)
        return CaseDetails()

    def _suspected_staff(self, alert_id: int) -> tuple[str, ...]:
        """Those whom a detector's finding is about are named from the start, so that they never see the case."""
        (alert,) = self._ledger.with_ids([alert_id])
        return tuple(alert.data.get("involved", ())) if alert.data["kind"] in ALARMS else ()

    def _sat(self, table: str, number: int, player: str) -> bool:
        closings = self._ledger.round_entries(table, number, ROUND_CLOSED)
        return any(player in closing.data["players"].values() for closing in closings)

    def _title(self, details: CaseDetails) -> str:
        alerts = map(self._ledger.entry, details.alerts[:1])
        headings = (alert.read(AlertRaised).kind.heading for alert in alerts if alert)
        subject = next(headings, _SUBJECTS[details.kind])
        tables = ", ".join(dict.fromkeys(table for table, _ in details.rounds))
        return f"{subject} at {tables}" if tables else subject

    def _round(self, details: CaseDetails, table: str, number: int) -> Json:
        place = {"table": table, "round": number}
        if not (closed := closed_round(self._ledger, table, number)):
            return place | {"over": False}
        disputes = self._ledger.round_entries(table, number, DisputeNoted.type)
        return place | {
            "over": True,
            "started_ms": min(closed.started_ms, closed.played_ms),
            "ended_ms": closed.played_ms,
            "dealer": closed.dealer,
            "results": self._results(details, closed),
            "marks": ["Void"] * (closed.record["status"] == "void") + ["Corrected"] * bool(closed.corrections),
            "disputes": [self._notes.view(entry) for entry in disputes],
        }

    def _results(self, details: CaseDetails, closed: ClosedRound) -> list[str]:
        """Of the case's players, or else of its seat."""
        named = [int(seat) for seat, player in closed.players.items() if player in details.players] or [
            details.seat or 0
        ]
        currency = self._currency if is_for_money(closed.record) else ""
        return [
            f"Seat {seat['seat']}: {seat['outcome']}, {'+' * (seat['net'] > 0)}{money(seat['net'], currency)}"
            for seat in closed.record["seats"]
            if seat["seat"] in named
        ]

    def _item(self, case: Case, entry: Entry) -> Json:
        """`text` is None for a note or attachment that is erased, or missing from the personal file."""
        data, erasure = entry.data, case.erasures.get(entry.id)
        item = {"id": entry.id, "type": entry.type.removeprefix("case_"), "by": entry.actor, "time_ms": entry.time_ms}
        if entry.type in (CaseOpened.type, CaseChanged.type):
            return item | {
                "text": "Opened the case." if entry.type == CaseOpened.type else _changes_told(data["changes"])
            }
        return item | {
            "text": None if erasure else self._personal.text(case.folder, data.get("name") or data["sha256"]),
            "sha256": data["sha256"],
            "bytes": data.get("bytes"),
            "erased": erasure and {"by": erasure.actor, "time_ms": erasure.time_ms},
        }


def _changes_told(changes: Json) -> str:
    others = [name for name in changes if name not in ("owner", "outcome")]
    sentences = [f"Changed the {', '.join(others)}."] * bool(others)
    if "owner" in changes:
        sentences.append(f"Gave the case to {changes['owner']}.")
    if "outcome" in changes:
        outcome = changes["outcome"]
        sentences.append(f"Closed the case: {OUTCOMES[outcome].lower()}." if outcome else "Opened the case again.")
    return " ".join(sentences)
