"""A table's serial device: what it observes, and whether it is there.

`report` and `changed` are called on the device's own thread. Nothing shown or logged here names a card or quotes bytes.
"""

import logging
from collections.abc import Callable, Sequence

from hardware.drivers import DRIVERS, parser_for
from hardware.link import Link
from hardware.readings import Caution, Deck, Noise, Pulled, Reading, Status, Trouble
from hardware.settings import DeviceSettings
from service.games.observations import Fault, Observation, Sources
from service.tables.readings import observation_of

log = logging.getLogger(__name__)


def sources_of(settings: Sequence[DeviceSettings]) -> Sources:
    """Gives what these devices can tell a game about the cards."""
    shufflers = [device for device in settings if DRIVERS[device.driver].kind == "shuffler"]
    return Sources(
        shoe=len(shufflers) < len(settings),
        order=any(shuffler.reads_cards for shuffler in shufflers),
        deck_count=bool(shufflers),
    )


class SerialDevice:
    """A shoe, shuffler or scanner. Its link calls `opened`, `heard` and `closed`."""

    def __init__(
        self, settings: DeviceSettings, report: Callable[[Observation], None], changed: Callable[[], None]
    ) -> None:
        self.driver = settings.driver
        self.kind = DRIVERS[settings.driver].kind
        self.online = False
        self.errors = 0  # bad frames and runs of noise
        self.problem = "Not connected yet."  # why it is offline, or what it warns of
        self._settings = settings
        self._report = report
        self._changed = changed
        self._link: Link | None = None
        self._lasting_warning = ""

    def start(self) -> None:
        self._link = Link(self._settings, parser_for(self._settings), self)
        self._link.start()

    def stop(self) -> None:
        """Waits for the device's thread to end, so the caller must hold no lock that `report` or `changed` takes."""
        if self._link:
            self._link.stop()
        self.online = False

    def opened(self) -> None:
        """Goes online, as the port has been opened."""
        self.problem = self._lasting_warning
        self.online = True
        log.info("%s on %s is online", self.driver, self._settings.port)
        self._changed()

    def heard(self, reading: Reading) -> None:
        """Passes a reading on to the table, and keeps any warning that it brings."""
        old_problem = self.problem
        match reading:
            case Noise():
                self.errors += 1
            case Caution(message) | Trouble(_, message):
                self.problem = message
                if isinstance(reading, Caution) and reading.lasting:
                    self._lasting_warning = message
                log.warning("%s on %s: %s", self.driver, self._settings.port, message)
            case Pulled() | Deck() | Status(all_clear=True):
                self.problem = self._lasting_warning
        observation = observation_of(reading)
        if observation is not None:
            self._report(observation)
        if self.problem != old_problem:
            self._changed()

    def closed(self, why: str) -> None:
        """Goes offline. If it was online, that is a fault, since a card may have gone unread."""
        problem = f"The {self.kind} is offline: {why}."
        if problem != self.problem:
            log.warning("%s on %s is offline: %s", self.driver, self._settings.port, why)
        was_online = self.online
        self.online = False
        self.problem = problem
        if was_online:
            self._report(Fault("link_lost", f"The link to the {self.kind} was lost. Check its cable and power."))
            self._changed()
