"""Keeps the personal file whole and its erasures complete, and tells the pit what it cannot put right."""

from service.basics.errors import BadInput
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.ledger import Ledger
from service.ledger.lost_time import lost_periods
from service.ledger.notes import Notes
from service.ledger.personal import PersonalFile
from service.ledger.store import DiskFailed
from service.runtime.monitor import Monitor
from service.surveillance.cases import Cases
from service.surveillance.directory import PlayerDirectory


class PersonalFileMonitor(Monitor):
    """Brings a lost personal file back from its backup, and finishes any erasure that was cut short."""

    def __init__(self, config: Config, ledger: Ledger, directory: PlayerDirectory, notes: Notes, cases: Cases) -> None:
        super().__init__(config, ledger)
        self._personal = PersonalFile(config.database)
        self._directory = directory
        self._notes = notes
        self._cases = cases
        self._may_hold_erased = True  # at the start, after a failure, and after a backup was taken in
        self._merges_from_replica = 0

    def look(self) -> None:
        try:
            self._recover()
            merges = self._personal.merges_from_replica()
            if self._may_hold_erased or merges != self._merges_from_replica:
                self._erase_again()
                self._merges_from_replica = merges
                self._may_hold_erased = False
            unreached = self._personal.finish_erasing()
        except DiskFailed as failure:
            self._may_hold_erased = True
            message = f"{failure} If the file is damaged, they must move it away: its backup then returns."
            self._alert(AlertKind.PERSONAL_FILE_FAILED, message)
            return
        for copy, cause in unreached.items():
            message = f"The backup {copy} still holds what was erased, and cannot be replaced: {cause}."
            self._alert(AlertKind.ERASURE_WAITING, message)

    def _recover(self) -> None:
        """Merges in any backup that is of a lost personal file."""
        folder = self._config.backup_folder
        venue_id = self._ledger.venue_id
        for copy in self._personal.unknown_copies(folder, venue_id):
            try:
                was_needed = self._personal.merge_backup(copy)
            except DiskFailed:
                raise
            except BadInput as problem:
                self._alert(AlertKind.PERSONAL_FILE_FAILED, str(problem))
                continue
            if was_needed:
                self._may_hold_erased = True
                message = (
                    f"The file of names and notes was lost, and has been brought back from {copy}. "
                    "What was added between that backup and the loss must be entered again."
                )
                raise_alert(self._ledger, AlertKind.PERSONAL_FILE_RECOVERED, message)
        self._personal.remember_copies(folder, venue_id)

    def _erase_again(self) -> None:
        """Erases all that the ledger says is erased, and the cards that earlier releases stored as names."""
        self._directory.finish_forgetting()
        self._directory.move_cards_out_of_names()
        self._notes.finish_erasing()
        self._cases.finish_erasing(*self._cases.all())
        if lost_periods(self._ledger):
            self._notes.erase_strays()
            self._cases.erase_strays()
