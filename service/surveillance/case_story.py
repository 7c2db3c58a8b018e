"""A case as people read it, on its page and in its PDF alike. It names no card that its alerts may not."""

from service.basics.formatting import money
from service.games.alerts import AlertRaised
from service.games.game import Json
from service.games.shapes import is_for_money, is_withdrawn
from service.ledger.alerts import table_and_round_of
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import Entry
from service.ledger.events.cases import CaseAttached, CaseChanged, CaseErased, CaseNoted
from service.ledger.events.notes import DisputeNoted
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.surveillance.alert_history import AlertHistory
from service.surveillance.cases import OUTCOMES, Case, CaseDetails, Cases
from service.surveillance.detectors.registry import ALARMS

_SUBJECTS = {"alert": "Alert", "dispute": "Dispute", "other": "Inquiry"}
_PROPOSED_ROUNDS = 60


class CaseStories:
    """Gives cases as their pages and their PDFs show them."""

    def __init__(self, ledger: Ledger, cases: Cases, alerts: AlertHistory, currency: str) -> None:
        self._ledger = ledger
        self._personal = cases.personal
        self._alerts = alerts
        self._currency = currency
        self._notes = Notes(ledger)

    def heading(self, case: Case) -> Json:
        """Gives a case's details, title and status. None of that needs the personal file."""
        details = case.details
        return details.model_dump() | {
            "number": case.number,
            "title": self._title(details),
            "status": "open" if case.is_open else "closed",
            "outcome_text": details.outcome and OUTCOMES[details.outcome],
            "opened_ms": case.opening.time_ms,
            "opened_by": case.opening.actor,
        }

    def brief(self, case: Case) -> Json:
        """Gives a case's heading, with its first note as a summary."""
        return self.heading(case) | {"summary": self._item(case, case.first_note)["text"]}

    def whole(self, case: Case) -> Json:
        """Gives a case with its rounds, its alerts, and each step of its story."""
        details = case.details
        return self.brief(case) | {
            "version": case.version,
            "played": [self._round(details, table, number) for table, number in details.rounds],
            "raised": self._alerts.with_ids(details.alerts),
            "story": [self._item(case, entry) for entry in case.entries if entry.type != CaseErased.type],
        }

    def proposed(self, alert_id: int) -> CaseDetails:
        """Gives the details with which the form for a case about an alert is filled in."""
        entry = self._ledger.entry(alert_id)
        if not entry or entry.type != AlertRaised.type:
            return CaseDetails()
        alert = entry.read(AlertRaised)
        return CaseDetails(
            kind="alert",
            alerts=(alert_id,),
            rounds=self._rounds_behind(entry),
            seat=alert.seat,
            players=(alert.player,) if alert.player else (),
            # Those whom a detector's finding is about are named from the start, so that they never see the case.
            staff=alert.involved if alert.kind in ALARMS else (),
        )

    def _rounds_behind(self, entry: Entry) -> tuple[tuple[str, int], ...]:
        """Gives an alert's round. If its evidence rests on many hands, it gives the player's whole stay until then."""
        alert = entry.read(AlertRaised)
        table, last = table_and_round_of(entry)
        if not (table and last):
            return ()
        first = last
        if alert.player and alert.evidence:
            while last - first + 1 < _PROPOSED_ROUNDS and self._sat(table, first - 1, alert.player):
                first -= 1
        return tuple((table, number) for number in range(first, last + 1))

    def _sat(self, table: str, number: int, player: str) -> bool:
        closed = closed_round(self._ledger, table, number)
        return closed is not None and player in closed.players.values()

    def _title(self, details: CaseDetails) -> str:
        alert = self._ledger.entry(details.alerts[0]) if details.alerts else None
        subject = alert.read(AlertRaised).kind.heading if alert else _SUBJECTS[details.kind]
        tables = ", ".join(dict.fromkeys(table for table, _ in details.rounds))
        return f"{subject} at {tables}" if tables else subject

    def _round(self, details: CaseDetails, table: str, number: int) -> Json:
        place = {"table": table, "round": number}
        closed = closed_round(self._ledger, table, number)
        if not closed:
            return place | {"over": False}
        marks = []
        if is_withdrawn(closed.record):
            marks.append("Withdrawn")
        else:
            if closed.record["status"] == "void":
                marks.append("Void")
            if closed.corrections:
                marks.append("Corrected")
        disputes = self._ledger.round_entries(table, number, DisputeNoted.type)
        return place | {
            "over": True,
            "started_ms": min(closed.started_ms, closed.played_ms),
            "ended_ms": closed.played_ms,
            "dealer": closed.dealer,
            "results": self._results(details, closed),
            "marks": marks,
            "disputes": [self._notes.view(entry) for entry in disputes],
        }

    def _results(self, details: CaseDetails, closed: ClosedRound) -> list[str]:
        """Gives a round's result for each of the case's players or, if none of them played, for its seat."""
        players_seats = [int(seat) for seat, player in closed.players.items() if player in details.players]
        wanted_seats = players_seats or [details.seat or 0]
        currency = self._currency if is_for_money(closed.record) else ""
        results = []
        for seat in closed.record["seats"]:
            if seat["seat"] in wanted_seats:
                sign = "+" if seat["net"] > 0 else ""
                results.append(f"Seat {seat['seat']}: {seat['outcome']}, {sign}{money(seat['net'], currency)}")
        return results

    def _item(self, case: Case, entry: Entry) -> Json:
        """Gives one step of a case's story."""
        item = {"id": entry.id, "type": entry.type.removeprefix("case_"), "by": entry.actor, "time_ms": entry.time_ms}
        match entry.event:
            case CaseChanged(changes=changes):
                return item | {"text": _changes_in_words(changes)}
            case CaseNoted(sha256=digest):
                return item | self._erasable_text(case, entry, digest) | {"sha256": digest, "bytes": None}
            case CaseAttached(sha256=digest, name=name, bytes=size):
                return item | self._erasable_text(case, entry, name) | {"sha256": digest, "bytes": size}
            case _:
                return item | {"text": "Opened the case."}

    def _erasable_text(self, case: Case, entry: Entry, digest: str) -> Json:
        """Gives a note or an attachment's name. `text` is None if it is erased, or missing from the personal file."""
        if erasure := case.erasures.get(entry.id):
            return {"text": None, "erased": {"by": erasure.actor, "time_ms": erasure.time_ms}}
        return {"text": self._personal.text(case.folder, digest), "erased": None}


def _changes_in_words(changes: Json) -> str:
    others = [name for name in changes if name not in ("owner", "outcome")]
    sentences = [f"Changed the {', '.join(others)}."] if others else []
    if "owner" in changes:
        sentences.append(f"Gave the case to {changes['owner']}.")
    if "outcome" in changes:
        outcome = changes["outcome"]
        sentences.append(f"Closed the case: {OUTCOMES[outcome].lower()}." if outcome else "Opened the case again.")
    return " ".join(sentences)
