"""Keeps the personal file whole and its erasures complete, and tells the pit what it cannot put right."""

from contextlib import suppress
from pathlib import Path

from service.basics.clock import DAY_MS, now_ms
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.config.settings import Config
from service.games.alerts import AlertKind
from service.ledger.alerts import raise_alert
from service.ledger.events.cases import CaseErased
from service.ledger.events.notes import NoteErased
from service.ledger.events.players import PlayerForgotten, PlayerIdentified
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.lost_time import lost_periods
from service.ledger.notes import Notes
from service.ledger.personal import PersonalFile, PersonalState
from service.ledger.store import DiskFailed
from service.runtime.monitor import Monitor
from service.supervision.personal_losses import LossSearch, PersonalLosses
from service.surveillance.cases import Cases
from service.surveillance.directory import PlayerDirectory

_ERASURES = (PlayerForgotten.type, NoteErased.type, CaseErased.type)
_BYTES_CHECKED_FOR_EACH_LOOK = 10_000_000  # so a large file is read through less often

Stamp = tuple[int, int]
"""A file's size and the time of its last change."""


class PersonalFileMonitor(Monitor):
    """Notices a personal file that is lost, older or damaged, brings back what it can, and finishes erasures."""

    def __init__(self, config: Config, ledger: Ledger, directory: PlayerDirectory, notes: Notes, cases: Cases) -> None:
        super().__init__(config, ledger)
        self._personal = PersonalFile(config.database)
        self._directory = directory
        self._notes = notes
        self._cases = cases
        self._seen: PersonalState | None = None  # at the last look; None has the next one go through everything
        self._seen_to = 0  # the last entry that has been compared with the file
        self._copies_taken: dict[Path, Stamp] = {}
        self._copies_damaged: dict[Path, Stamp] = {}
        self._looks_until_check = 0
        self._may_have_strays = False

    def look(self) -> None:
        try:
            try:
                self._put_right()
            except DiskFailed:
                self._seen = None
                if not self._personal.set_aside_if_damaged():
                    raise
                self._put_right()
            unreached = self._personal.finish_erasing()
        except (DiskFailed, OSError) as failure:
            self._seen = None
            self._alert(AlertKind.PERSONAL_FILE_FAILED, str(failure))
            return
        if unreached:
            self._looks_until_check = 0  # the cause may be damage, which a large file would keep for long
        for copy, cause in unreached.items():
            message = f"The backup {copy} still holds what was erased, and cannot be replaced: {cause}."
            self._alert(AlertKind.ERASURE_WAITING, message)

    def _put_right(self) -> None:
        as_of = self._ledger.last_id()
        self._check_for_damage()
        was_damaged = self._personal.damaged_path.exists()
        if was_damaged or not (self._seen and self._personal.goes_on_from(self._seen)):
            self._seen = None
            self._seen_to = 0
            self._copies_taken.clear()
        self._take_in_copies()
        if was_damaged:
            self._personal.merge_damaged(self._personal.damaged_path)

        state = self._personal.state()
        was_merged = not self._seen or state.merges != self._seen.merges
        if was_merged or any(self._ledger.entries(*_ERASURES, after=self._seen_to)):
            self._erase_again()
        self._erase_strays()
        self._tell_of_merges()
        has_lost = self._tell_of_losses(as_of)
        if was_damaged:
            self._dispose_of_damaged(has_lost)
        self._seen = self._personal.state()._replace(merges=state.merges)
        self._seen_to = as_of

    def _check_for_damage(self) -> None:
        self._looks_until_check -= 1
        if self._looks_until_check < 0:
            self._personal.set_aside_if_damaged()
            size, _ = _stamp_of(self._personal.path) or (0, 0)
            self._looks_until_check = size // _BYTES_CHECKED_FOR_EACH_LOOK

    # Copies

    def _take_in_copies(self) -> None:
        """Merges in any backup that has what the file lacks, and lets erasures reach them all."""
        in_folder = self._personal.copies_in(self._config.backup_folder, self._ledger.venue_id)
        for copy in dict.fromkeys([*in_folder, *self._personal.known_copies()]):
            stamp = _stamp_of(copy)
            if stamp and self._copies_taken.get(copy) != stamp and self._take_in(copy, stamp):
                self._personal.remember_copy(copy)
                self._copies_taken[copy] = stamp

    def _take_in(self, copy: Path, stamp: Stamp) -> bool:
        """Gives whether the file now has all that can be had from a copy."""
        try:
            self._personal.merge_backup(copy, source=f"the backup {copy}")
        except DiskFailed:
            raise
        except BadInput as problem:
            if not self._personal.is_damaged(copy):
                self._alert(AlertKind.PERSONAL_FILE_FAILED, str(problem))
            elif self._copies_damaged.get(copy) == stamp:
                self._replace_damaged(copy)
            else:  # somebody may be copying it in just now
                self._copies_damaged[copy] = stamp
            return False
        return True

    def _replace_damaged(self, copy: Path) -> None:
        """Saves what it can of a damaged copy and deletes it, since no erasure could reach it."""
        try:
            self._personal.merge_damaged(copy)
            copy.unlink()
        except OSError as error:
            message = f"The backup {copy} is damaged, so no erasure reaches it. Delete it by hand: {error.strerror}."
            self._alert(AlertKind.ERASURE_WAITING, message)
            return
        message = f"The backup {copy} was damaged. What could be read was saved, and it was deleted. Check that disk."
        raise_alert(self._ledger, AlertKind.BACKUP_MENDED, message)
        self._erase_again()
        with suppress(BadInput):  # the daily backup reports a folder that cannot be written
            self._personal.back_up(copy.parent, self._ledger.venue_id)

    # A damaged file

    def _dispose_of_damaged(self, has_lost: bool) -> None:
        """Deletes the damaged file, unless it may hold the only copy of something and nothing was ever erased."""
        damaged = self._personal.damaged_path
        message = "The file of names and notes was damaged, and has been made again. Have the server's disk checked."
        raise_alert(self._ledger, AlertKind.PERSONAL_FILE_RECOVERED, message)
        if has_lost:
            damaged.replace(self._personal.unreadable_path)
            self._erase_again()
        else:
            damaged.unlink()

    # Erasures and alerts

    def _erase_again(self) -> None:
        """Erases all that the ledger says is erased, and the cards that earlier releases stored as names."""
        self._directory.finish_forgetting()
        self._directory.move_cards_out_of_names()
        self._notes.finish_erasing()
        self._cases.finish_erasing(*self._cases.all())
        self._may_have_strays = bool(lost_periods(self._ledger))

    def _erase_strays(self) -> None:
        """Erases the notes whose events a restore lost. It waits a day, in case the wrong backup was restored."""
        if self._may_have_strays:
            _, restored_ms = lost_periods(self._ledger)[-1]
            if now_ms() - restored_ms >= DAY_MS:
                self._notes.erase_strays()
                self._cases.erase_strays()
                self._may_have_strays = False

    def _tell_of_merges(self) -> None:
        for number, source in self._personal.untold_merges():
            message = f"Names and notes were missing from their file, and have been brought back from {source}."
            raise_alert(self._ledger, AlertKind.PERSONAL_FILE_RECOVERED, message)
            self._personal.note_merge_told(number)

    def _tell_of_losses(self, as_of: int) -> bool:
        """Raises one alert for whatever is newly found missing. Gives whether there was any."""
        search = LossSearch(self._ledger, self._personal, self._seen_to, as_of)
        if not self._seen and self._personal.is_of_an_earlier_release():
            search.excuse_earlier_release()
            self._personal.adopt()
            search = LossSearch(self._ledger, self._personal, self._seen_to, as_of)
        losses = search.find()
        if losses.entries:
            raise_alert(self._ledger, AlertKind.PERSONAL_FILE_LOST, self._in_words(losses))
            search.write_off(losses.entries)
        return bool(losses.entries)

    def _in_words(self, losses: PersonalLosses) -> str:
        """Neither counts nor dates the notes, since that could tell a reader of a case about them."""
        sentences = ["The file of names and notes has lost some of what was entered."]
        if losses.identifications:
            players = {entry.read(PlayerIdentified).player for entry in losses.identifications}
            calendar = venue_calendar(self._ledger, self._config.day_start)
            first_day = calendar.gaming_day(min(entry.time_ms for entry in losses.identifications))
            whose = counted(len(players), "player")
            sentences.append(f"That includes a name or a card of {whose}, from {first_day} on.")
        sentences.append(f"If there is a later copy of the file, have it put in {self._config.backup_folder}.")
        sentences.append("Otherwise, enter again what is missing.")
        return " ".join(sentences)


def _stamp_of(path: Path) -> Stamp | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
