"""What a restore does about each type of event that it loses, where the replaced ledger can be read.

A new class of event needs a place here, unless it is a game's own. Until it has one, a test fails.
"""

from enum import Enum, auto

from service.games.alerts import AlertRaised
from service.games.game import Event
from service.ledger.events import (
    adjustments,
    cameras,
    cases,
    chips,
    logins,
    notes,
    paper,
    players,
    reporting,
    rounds,
    rules,
    table,
    venue,
)


class Fate(Enum):
    """What becomes of a lost event."""

    REDONE = auto()  # it is done again, by redo.py or rules.py
    DESCRIBED = auto()  # an alert gives its particulars, from telling.py or rules.py
    COUNTED = auto()  # an alert says how many were lost, under the name in COUNTED_AS
    WITH_ITS_ROUND = auto()  # it is a step of a round, as a game's own events are, and shares that round's fate
    HARMLESS = auto()  # nobody has anything to do about it


COUNTED_AS: dict[type[Event], str] = {
    cameras.ChipsSet: "camera setting",
    cameras.SpotsSet: "camera setting",
    cameras.ZonesSet: "camera setting",
    notes.AlertAcknowledged: "alert acknowledgement",
    notes.DisputeNoted: "dispute",
    notes.ShiftHandedOver: "handover",
    reporting.DailyFiguresGiven: "daily figures sheet",
    rules.RuleChangeProposed: "rules proposal",
    table.DealerChanged: "dealer change",
    table.LimitsSet: "limit change",
    table.PlayerSeated: "player seating",
    table.StatusSet: "table status change",
    table.SupervisorCalled: "supervisor call",
    table.WatchSet: "seat watch change",
    venue.ClockStepped: "clock jump",
    venue.CurrencySet: "currency setting",
}

_DECLARED: dict[Fate, list[type[Event]]] = {
    Fate.REDONE: [
        cameras.CameraTokenIssued,
        cases.CaseAttached,
        cases.CaseChanged,
        cases.CaseErased,
        cases.CaseNoted,
        cases.CaseOpened,
        logins.LoginChangeConfirmed,
        logins.PasswordChanged,
        logins.PersonAdded,
        logins.PersonDisabled,
        logins.PersonEnabled,
        logins.RoleChanged,
        notes.NoteErased,
        players.PlayerForgotten,
        players.PlayerIdentified,
        players.PlayerParted,
        players.PlayersJoined,
        players.PlayerWatched,
        rules.RuleChangeWithdrawn,
        rules.RulesLostInRestore,
        venue.GamingDaysSet,
    ],
    Fate.DESCRIBED: [
        AlertRaised,
        adjustments.AdjustmentDeclined,
        adjustments.AdjustmentMade,
        adjustments.AdjustmentProposed,
        adjustments.ChipsMoved,
        chips.ChipsCounted,
        paper.PaperTotalsEntered,  # these two as the adjustment that made them
        rounds.RoundCorrected,
        reporting.ReturnStatement,
        reporting.TrialDeclared,
        rounds.RoundClosed,
        rules.RuleChangeApplied,
        rules.RuleChangeApproved,
        rules.RulesConfigured,
        table.RoundSetAside,  # as the adjustment that made it
        table.StackMoved,
    ],
    Fate.COUNTED: [*COUNTED_AS],
    Fate.WITH_ITS_ROUND: [
        cameras.SpotPicturesKept,
        cameras.StillKept,
        paper.PaperCredited,
        rounds.RoundOpened,
        table.PayoutApproved,
        table.PayoutWithheld,
        table.RestoreChecked,
        table.RestoreNoted,
        table.RoundTriedAgain,
        table.RulingCounted,
        table.RulingNoted,
    ],
    Fate.HARMLESS: [
        cases.Blank,
        chips.TraysChecked,
        logins.LoggedIn,
        logins.LoggedOut,  # a restore ends every login
        logins.LoginFailed,
        logins.LoginLocked,  # its alert is told
        table.CallAnswered,
        table.DeviceChanged,
        table.WritesResumed,
        venue.BackupMade,
        venue.EpochBegan,
        venue.ServiceStarted,
        venue.ServiceStopped,
    ],
}

FATES = {event_class.type: fate for fate, classes in _DECLARED.items() for event_class in classes}
