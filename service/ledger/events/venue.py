"""The life of the ledger and of the service, and the settings that give meaning to amounts and days."""

from datetime import date
from typing import Literal

from service.games.game import Event

EpochCause = Literal["created", "restored", "recovered"]


class EpochBegan(Event, frozen=True):
    """The ledger was made, restored from a backup, or recovered from the replica. The entry tells the epoch."""

    type = "epoch_began"

    venue_id: str
    """A random name for the venue, which is the same in every epoch."""

    cause: EpochCause

    records_rules: bool = False
    """True in a ledger's first entry, if the rules of all its rounds are on record. That began with format 4."""

    @property
    def follows_a_loss(self) -> bool:
        return self.cause != "created"


class ServiceStarted(Event, frozen=True):
    """The service started. Two in a row mean that it failed in between."""

    type = "service_started"


class ServiceStopped(Event, frozen=True):
    """The service stopped in good order."""

    type = "service_stopped"


class ClockStepped(Event, frozen=True):
    """The server's clock was seen to jump, forward or back."""

    type = "clock_stepped"

    from_ms: int
    to_ms: int


class CurrencySet(Event, frozen=True):
    """All the ledger's amounts, the earlier ones too, are in this currency."""

    type = "currency_set"

    currency: str

    was: str
    """The currency before, or empty if the ledger named none."""

    reason: str


class GamingDaysSet(Event, frozen=True):
    """Gaming days start at this time."""

    type = "gaming_days_set"

    start: str
    """The time and its zone, such as "06:00 in Europe/London"."""

    first_day: date | None = None
    """The first gaming day that starts so, which is `date.min` if nothing had been played yet.

    A ledger's first setting names none, and nor do the changes that earlier releases recorded.
    """


class BackupMade(Event, frozen=True):
    """A backup was written and checked."""

    type = "backup_made"

    file: str
    """The backup's name, without its folder."""

    scheduled_folder: bool
    """Whether it went to the folder of the daily backups, where old ones are pruned."""
