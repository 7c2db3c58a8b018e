"""The kinds of alert, and the event that raises one. They are here because games raise alerts too."""

from enum import StrEnum
from typing import Literal, Self

from service.games.game import Event

Severity = Literal["urgent", "high", "routine"]


class AlertKind(StrEnum):
    """What an alert is about, with its severity and its heading. The pit's queue ranks the kinds in this order.

    The values are stored in ledgers, so none may be renamed or removed. Each needs a line in docs/alerts.md.
    """

    severity: Severity
    heading: str

    def __new__(cls, value: str, severity: Severity = "high", heading: str = "") -> Self:
        kind = str.__new__(cls, value)
        kind._value_ = value
        kind.severity = severity
        kind.heading = heading
        return kind

    OUT_OF_SERVICE = "out_of_service", "urgent", "Table out of service"
    TABLE_CLOSED = "table_closed", "urgent", "Table closed by a mistake in its settings"
    RULES_LOST = "rules_lost", "urgent", "A restore undid a change of rules"
    CARD_MISMATCH = "card_mismatch", "urgent", "Card mismatch"
    DUPLICATE_CARD = "duplicate_card", "urgent", "Duplicate card"
    FOREIGN_CARD = "foreign_card", "urgent", "Foreign card"
    SHORT_DECK = "short_deck", "urgent", "Short deck"
    LONG_DECK = "long_deck", "urgent", "Long deck"
    KNOWS_DRAW_CARD = "knows_draw_card", "urgent", "Seems to know the draw card"
    KNOWS_DEALER_HAND = "knows_dealer_hand", "urgent", "Seems to know the dealer’s hand"
    KNOWS_DEALER_CARD = "knows_dealer_card", "urgent", "Seems to know a dealer’s card"
    KNOWS_FIRST_CARD = "knows_first_card", "urgent", "Seems to know the first card"
    STAFF_FAVOURS_PLAYER = "staff_favours_player", "high", "Staff favour a player"
    WEAK_SHUFFLE = "weak_shuffle", "high", "Weak shuffle"
    DEALER_FAVOURS_PLAYER = "dealer_favours_player", "high", "Dealer favours a player"
    TRAY_DIFFERENCE = "tray_difference", "high", "Tray difference"
    TRAY_AFTER_RESTORE = "tray_after_restore", "high", "A tray session has lost records"
    WATCHED_PLAYER_SEATED = "watched_player_seated", "high", "A watched player has sat down"
    LATE_WAGER = "late_wager", "high", "Wager changed after the first card"
    IMPROBABLE_WIN = "improbable_win", "high", "Improbable win"
    EXPOSED_CARD = "exposed_card", "high", "Exposed card"
    MISDEAL = "misdeal", "high", "Misdeal"
    UNDO_AFTER_SHOWDOWN = "undo_after_showdown", "high", "Undo after the showdown"
    SURVEILLANCE_LOGIN = "surveillance_login", "high", "The pit changed a surveillance login"
    SETTING_NOT_APPLIED = "setting_not_applied", "high", "Setting not applied"
    RULES_WAITING = "rules_waiting", "high", "A change of rules waits"
    CLOCK_STEP = "clock_step", "high", "Clock jumped"
    RESTORED = "restored", "high", "Records were restored"
    RECORD_LOST = "record_lost", "high", "Lost in a restore"
    REPLICA_BEHIND = "replica_behind", "high", "The copy off the server is behind"
    BACKUP_FAILED = "backup_failed", "high", "Backup failed"
    BACKUP_MENDED = "backup_mended", "high", "Backup was damaged"
    PERSONAL_FILE_FAILED = "personal_file_failed", "high", "Names and notes cannot be used"
    PERSONAL_FILE_LOST = "personal_file_lost", "high", "Names or notes were lost"
    PERSONAL_FILE_RECOVERED = "personal_file_recovered", "high", "Names and notes were brought back"
    ERASURE_WAITING = "erasure_waiting", "high", "An erasure has not reached a backup"
    CERTIFICATE_EXPIRING = "certificate_expiring", "high", "A certificate needs renewing"
    AUTHORITY_UNLIMITED = "authority_unlimited", "high", "The certificate authority must be replaced"
    CARD_OUT_OF_TURN = "card_out_of_turn", "routine", "Card out of turn"
    FAILED_LOGINS = "failed_logins", "routine", "Failed logins"
    JAM = "jam", "routine", "Jam"
    DEVICE_SILENT = "device_silent", "routine", "Device silent"
    RULES_CHANGED = "rules_changed", "routine", "The rules have changed"
    WORTH_WATCHING = "worth_watching", "routine", "Worth watching"


class AlertRaised(Event, frozen=True):
    """An alert for the pit. A game's alert is stored with the events that caused it, and is not passed to `apply`."""

    type = "alert_raised"

    kind: AlertKind

    message: str
    """Shown at once, so it names no face-down card."""

    table: str | None = None
    """The table that an alert on the venue's chain is about. On a table's chain, the entry tells the table."""

    round: int | None = None
    """The round in which a detector's evidence sufficed. On a table's chain, the entry tells the round."""

    player: str | None = None
    """The pseudonym of the player whom it is about."""

    seat: int | None = None

    mode: str | None = None
    """Whether the tray that it is about is live or for practice."""

    session: int | None = None
    """The tray session that it is about."""

    difference: int | None = None
    """How far that session was over, or short if negative. Earlier releases did not store it."""

    evidence: str | None = None
    """The figures behind it, in a sentence that names no card."""

    involved: tuple[str, ...] = ()
    """The staff whom it is about, who may not acknowledge it."""

    after_round: str | None = None
    """More detail, which may name cards. It is shown only when the round's unturned cards may be."""
