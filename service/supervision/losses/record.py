"""Begins the epoch of a ledger that was restored or recovered, guards its tables, and tells what was lost.

Both functions work on a draft, before it takes the place of any ledger. Each gives the sentences that its command
should print, which are alerts in the ledger too.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from service.basics.errors import BadInput
from service.basics.formatting import counted, listed, moment
from service.config.settings import Config
from service.evidence.verify.replay import UNPLAYABLE
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.events.venue import EpochBegan
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile
from service.ledger.replaced import ReplacedLedger, replaced_ledgers
from service.ledger.store import DiskFailed
from service.supervision.losses.chips import RestoredTable, guard_tables
from service.supervision.losses.loss import RestoreLoss
from service.supervision.losses.redo import Redoing
from service.supervision.losses.rules import lost_rules
from service.supervision.losses.telling import LossWording

_UNKNOWN = (
    "Any rounds, counts, fills, corrections, paper, cases, notes, watches and changes to players, logins or rules that "
    "came later are lost. Disable again any login that was disabled since, and check each table's pays against its "
    "layout. Enter the counts from their slips, and the play from paper."
)


def record_recovery(config: Config, draft: Ledger, whole_until_ms: int, last_ran_ms: int) -> list[str]:
    """Readies a ledger that came from the replica. Logins stay, so that tablets connect again by themselves.

    The copy has everything from before `whole_until_ms`, and the old server was last known to run at `last_ran_ms`.
    Even a stop in good order proves nothing, since the server may have started again while the replica was away.
    """
    draft.begin_epoch("recovered")
    calendar = venue_calendar(draft, config.day_start)
    message = (
        f"The records were recovered from the replica, which has everything up to {moment(whole_until_ms, calendar)}. "
        f"The old server was last known to run on {moment(last_ran_ms, calendar)}, and may have run on. {_UNKNOWN}"
    )
    tables = guard_tables(draft, None)
    return _raise(draft, [RestoreLoss(AlertKind.RECORD_LOST, message), *_about_tables(tables)])


def record_restore(config: Config, draft: Ledger, *, ignore_replica: bool = False) -> list[str]:
    """Readies a ledger that came from a backup, using whatever can be read of the one that it replaces."""
    replaced = replaced_ledgers(config.database, draft)
    if config.replica and not ignore_replica and not (replaced and replaced[0].is_whole):
        raise BadInput(
            "This venue's latest records cannot be read here, and the replica probably has them. "
            f"Run `pitwatch recover {config.replica}` in an empty folder instead. If the replica is lost or unsound "
            "too, give --ignore-replica"
        )
    last = draft.entry(draft.last_id())
    with draft.store.transaction() as writer:
        writer.execute("DELETE FROM logins")  # some may have been ended since the backup
        draft.begin_epoch("restored")

    latest = replaced[0] if replaced else None
    tells = latest is not None and latest.is_whole and latest.has_all_of_backup
    tables = guard_tables(draft, latest if tells else None)
    losses = list(_about_tables(tables))
    cases = 0
    if latest:
        redoing = Redoing(draft, latest)
        losses += [*redoing.logins(), *redoing.players_and_tokens()]
        cases = redoing.cases(PersonalFile(config.database))

    calendar = venue_calendar(draft, config.day_start)
    carried = [entry for table in tables for entry in table.carried]
    is_all_told = False
    with suppress(DiskFailed, *UNPLAYABLE):  # damage may be why it is being replaced
        losses += lost_rules(config, draft, replaced)
        for each in replaced:
            losses += LossWording(draft, each, carried, config.currency, calendar).losses()
        is_all_told = _covers_the_lost_time(replaced)
    if not is_all_told:
        when = moment(last.time_ms if last else None, calendar)
        message = f"The records were restored to {when}, and no readable ledger tells all that came later. {_UNKNOWN}"
        losses.append(RestoreLoss(AlertKind.RECORD_LOST, message))

    said = _raise(draft, losses)
    if cases:
        said.append(f"What was lost of {counted(cases, 'case')} has been entered again. No alert tells of that.")
    return said


def _covers_the_lost_time(replaced: Sequence[ReplacedLedger]) -> bool:
    """Whether the ledgers reach from the backup to now, with no restore between them whose own loss is unknown."""
    if not replaced or not all(each.is_whole for each in replaced):
        return False
    oldest = replaced[-1]
    epochs = [entry.read(EpochBegan) for entry in oldest.lost(EpochBegan.type)]
    return oldest.has_all_of_backup and not any(epoch.follows_a_loss for epoch in epochs)


def _about_tables(tables: Sequence[RestoredTable]) -> Iterator[RestoreLoss]:
    """Gives one alert for all the tables that wait for an answer, since the floor page lists each of them."""
    if in_doubt := [each.table for each in tables if each.has_doubts]:
        message = (
            f"Chips may have moved at {listed(in_doubt)} in the time that was lost. "
            "The floor page lists what a supervisor must answer there."
        )
        yield RestoreLoss(AlertKind.RESTORED, message)
    for each in tables:
        if each.lost_in_play:
            seats = each.lost_in_play.game.view(each.lost_in_play.state)["seats"]
            settled = [f"seat {seat['seat']}" for seat in seats if seat.get("paid")]
            ticked = f"The dealer had ticked off {listed(settled)}. " if settled else ""
            message = (
                f"A round that was in play at {each.table} is not in the backup. {ticked}"
                "A supervisor settles from the felt whatever of it was not yet paid, and keeps it on paper."
            )
            yield RestoreLoss(AlertKind.RESTORED, message, each.table)


def _raise(draft: Ledger, losses: list[RestoreLoss]) -> list[str]:
    losses = list(dict.fromkeys(losses))
    with draft.transaction():
        for loss in losses:
            raise_alert(draft, *loss)
    return [loss.message for loss in losses]
