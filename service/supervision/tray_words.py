"""Puts a settled session's difference into the words of an alert."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from service.basics.formatting import counted, listed, moment, money
from service.config.settings import Config
from service.games.alerts import AlertKind, AlertRaised
from service.games.money import Money
from service.journal.sessions import ChipSession
from service.ledger.adjustments import open_adjustments
from service.ledger.entry import Entry
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.lost_time import lost_periods

_AMOUNT_IN_MESSAGE = re.compile(r"([\d,]+)\.(\d\d) (over|short)")


class DifferenceInWords(NamedTuple):
    message: str
    evidence: str


def difference_alert(session: ChipSession, causes: Iterable[Entry], ledger: Ledger, config: Config) -> AlertRaised:
    """Gives a session's alert. It involves those who counted the tray, and those who made the entries in `causes`."""
    involved = {name for count in session.standing for name in (count.by, count.confirmed_by)}
    involved.update(name for entry in causes for name in (entry.actor, entry.supervisor) if name)
    words = difference_in_words(session, ledger, config)
    return AlertRaised(
        AlertKind.TRAY_AFTER_RESTORE if spans_lost_time(session, ledger) else AlertKind.TRAY_DIFFERENCE,
        words.message,
        session.table,
        mode=session.opening.mode,
        session=session.id,
        difference=session.difference,
        evidence=words.evidence,
        involved=tuple(sorted(involved)),
    )


def difference_told_by(alert: AlertRaised) -> Money | None:
    """Gives the difference that a tray's alert told of. Earlier releases stored it only in the message."""
    if alert.difference is not None:
        return alert.difference
    found = _AMOUNT_IN_MESSAGE.search(alert.message)
    if not found:
        return None
    major, minor, way = found.groups()
    amount = int(major.replace(",", "") + minor)
    return amount if way == "over" else -amount


def spans_lost_time(session: ChipSession, ledger: Ledger) -> bool:
    """Whether a restore may have lost some of a session's play or counts."""
    return any(
        session.opening.time_ms <= to_ms and from_ms < session.ends_ms for from_ms, to_ms in lost_periods(ledger)
    )


def difference_in_words(session: ChipSession, ledger: Ledger, config: Config) -> DifferenceInWords:
    """Says how far out a session is, what its figures are made of, and what on record might explain it."""
    currency = config.currency
    calendar = venue_calendar(ledger, config.day_start)
    sentences = [
        f"The session ran from {moment(session.opening.time_ms, calendar)} to {moment(session.ends_ms, calendar)}.",
        f"The counted win is {money(session.counted_win or 0, currency)}.",
        _recorded_win(session, currency),
    ]
    if not session.difference:
        return DifferenceInWords("The tray now agrees.", " ".join(sentences))

    if session.shared_totals:
        sentences.append(
            f"Totals from paper with a win of {money(session.shared_totals, currency)} run over this session "
            "and another, so they count in neither. Under Paper, correct them to one session, and enter the rest."
        )
    if to_move := _rounds_with_chips_to_move(session, ledger):
        sentences.append(
            f"Chips are still listed to be moved at this table, for {counted(len(to_move), 'round')}. "
            "They count in the tray that is open when they are ticked off."
        )
    if spans_lost_time(session, ledger):
        sentences.append("Enter the lost counts from their slips, and the lost play or its totals under Paper.")
        way = "more" if session.difference > 0 else "less"
        message = (
            f"A restore lost part of this session. The tray has {money(abs(session.difference), currency)} {way} "
            "than the records that are left explain, which shows nothing against its dealers."
        )
        return DifferenceInWords(message, " ".join(sentences))
    way = "over" if session.difference > 0 else "short"
    return DifferenceInWords(f"The tray is {money(abs(session.difference), currency)} {way}.", " ".join(sentences))


def _recorded_win(session: ChipSession, currency: str) -> str:
    parts = []
    if session.round_numbers:
        parts.append(f"{money(session.rounds_win - session.paper_totals, currency)} from {_rounds(session)}")
    others = {
        "from totals on paper": session.paper_totals,
        "from mispays on record": session.mispaid,
        "recovered less repaid": session.made_good,
        "taken in less paid out": session.total("taken_in") - session.total("paid_out"),
    }
    parts += [f"{money(amount, currency)} {what}" for what, amount in others.items() if amount]
    recorded = f"The recorded win is {money(session.recorded_win, currency)}"
    return f"{recorded}: {listed(parts)}." if parts else f"{recorded}, as no round counts in this session."


def _rounds(session: ChipSession) -> str:
    """Names a session's rounds. Those from paper were numbered as they were entered, so they are only counted."""
    kinds = []
    if dealt := sorted(session.round_numbers - session.paper_rounds):
        numbers = f"{dealt[0]} to {dealt[-1]}" if len(dealt) > 1 else f"number {dealt[0]}"
        kinds.append(f"{counted(len(dealt), 'round')} ({numbers})")
    if session.paper_rounds:
        kinds.append(counted(len(session.paper_rounds), "paper round"))
    return listed(kinds)


def _rounds_with_chips_to_move(session: ChipSession, ledger: Ledger) -> set[int | None]:
    listed_now = [each for each in open_adjustments(ledger, session.table) if each.to_move and each.for_money]
    return {each.round for each in listed_now if each.mode == session.opening.mode}
