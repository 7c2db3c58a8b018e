"""Finds the settled sessions whose difference no alert has told of.

This reads every round of each table whose tray was ever counted, so the server leaves it to `pitwatch check-trays`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from service.config.settings import Config
from service.games.alerts import AlertKind, AlertRaised
from service.journal.play import play_in
from service.journal.session_play import LATE_PLAY, play_touched_by
from service.journal.sessions import ChipSession, SessionFinder, sessions_of
from service.journal.transfers import Transfer
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.supervision.tray_words import difference_alert, difference_told_by


def untold_differences(ledger: Ledger, config: Config, as_of: int) -> list[AlertRaised]:
    """Gives an alert for each session that is out by another amount than its last alert said, oldest first."""
    last_alerts = _last_alerts(ledger)
    counts = _by_table(ledger.entries(ChipsCounted.type, as_of=as_of))
    late_play = _by_table(ledger.entries(*LATE_PLAY, as_of=as_of))
    alerts = []
    for table, at_table in counts.items():  # a table at a time, since a session remembers each of its rounds
        sessions = sessions_of(at_table)
        finder = SessionFinder(sessions)
        finder.add_up(_play_at(ledger, table, as_of))
        untold = [each for each in sessions if _is_untold(each, last_alerts.get(each.id))]
        if not untold:
            continue
        changes = _by_session(ledger, finder, late_play[table], as_of)
        for session in untold:
            known_to = _known_to(session, last_alerts.get(session.id))
            causes = [entry for entry in changes[session.id] if entry.id > known_to]
            alerts.append(difference_alert(session, causes, ledger, config))
    return sorted(alerts, key=lambda alert: alert.session or 0)


def _last_alerts(ledger: Ledger) -> dict[int | None, Entry]:
    """Gives each session's latest alert, whether or not it has been acknowledged."""
    last: dict[int | None, Entry] = {}
    kinds = [AlertKind.TRAY_DIFFERENCE.value, AlertKind.TRAY_AFTER_RESTORE.value]
    for entry in newest_first(ledger, AlertRaised.type, where={"kind": kinds}):
        last.setdefault(entry.read(AlertRaised).session, entry)
    return last


def _by_table(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        table = entry.read(ChipsCounted).table if entry.type == ChipsCounted.type else entry.chain
        groups[table].append(entry)
    return groups


def _play_at(ledger: Ledger, table: str, as_of: int) -> Iterator[Transfer]:
    def entries(*types: str) -> Iterator[Entry]:
        return ledger.chain_of_types(table, *types, as_of=as_of)

    return play_in(entries)


def _is_untold(session: ChipSession, last_alert: Entry | None) -> bool:
    if not session.difference:
        return False
    return last_alert is None or difference_told_by(last_alert.read(AlertRaised)) != session.difference


def _known_to(session: ChipSession, last_alert: Entry | None) -> int:
    """Gives the id of the entry at which a session's difference was last told, or else was first known."""
    if last_alert:
        return last_alert.id
    return min(count.id for count in session.counts if count.kind == "drop")


def _by_session(ledger: Ledger, finder: SessionFinder, late_play: list[Entry], as_of: int) -> dict[int, list[Entry]]:
    """Groups a table's entries of LATE_PLAY by the sessions that their rounds or totals count in."""
    groups: dict[int, list[Entry]] = defaultdict(list)
    for entry in late_play:
        for transfer in play_touched_by(ledger, entry, entry.id, as_of):
            if session := finder.session_of(transfer):
                groups[session.id].append(entry)
    return groups
