"""Who may see what. Every event, case and unturned card has an audience, and `may_see` says who is in one.

    reader = reader_of(person, staff.holders)
    audiences = Audiences(ledger, config.card_delay)
    shown = [entry for entry in entries if may_see(reader, audiences.of_event(entry))]

A new class of event needs a place in ON_VENUE_CHAIN or ON_TABLE_CHAIN, unless it is a game's own. Until it has one, a
test fails, and nobody is shown it on the venue's chain. On a table's chain it is taken for a game's own, which may hold
cards.
"""

from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Event
from service.ledger.alerts import table_and_round_of
from service.ledger.card_delay import CardDelay, is_within_delay
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import VENUE, Entry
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
    rules,
    table,
    venue,
)
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.ledger import Ledger
from service.ledger.login_holders import LoginHolders
from service.ledger.people import OFFICE, Person, Role

ReaderRole = Role | Literal["outsider"]


class Reader(NamedTuple):
    """Somebody who asks to see something."""

    role: ReaderRole
    names: frozenset[str] = frozenset()  # of all the staff who could be using this login


OUTSIDER = Reader("outsider")
"""Whoever is handed a bundle."""

OFFICE_STAFF = Reader("auditor")
"""For what is made once for the whole office, such as a report or the queue of alerts."""


class Audience(NamedTuple):
    """The readers who may see something."""

    roles: tuple[ReaderRole, ...]
    kept_from: frozenset[str] = frozenset()  # staff who are not in it, whatever their role


NOBODY = Audience(())
THE_OFFICE = Audience(OFFICE)
OFFICE_AND_OUTSIDERS = Audience((*OFFICE, "outsider"))


def may_see(reader: Reader, audience: Audience) -> bool:
    return reader.role in audience.roles and reader.names.isdisjoint(audience.kept_from)


class Secrecy(Enum):
    """The audience that is declared for a type of event."""

    BLANK = auto()  # nobody, so that those whom a case names are not alone in having events kept from them
    INTERNAL = auto()  # the office: supervisors, surveillance and auditors
    CASE = auto()  # the office, apart from the staff whom the case names
    EVIDENCE = auto()  # the office, and outsiders whose bundle it bears on
    ROUND_NOTE = auto()  # as EVIDENCE, but it is exported only with its finished round
    CARDS = auto()  # as EVIDENCE, once its round is over and the delay on unturned cards has passed


def _by_type(declared: dict[Secrecy, list[type[Event]]]) -> dict[str, Secrecy]:
    return {event_class.type: secrecy for secrecy, classes in declared.items() for event_class in classes}


ON_VENUE_CHAIN = _by_type(
    {
        Secrecy.BLANK: [cases.Blank],
        Secrecy.CASE: [cases.CaseOpened, cases.CaseChanged, cases.CaseNoted, cases.CaseAttached, cases.CaseErased],
        Secrecy.INTERNAL: [
            cameras.CameraTokenIssued,
            cameras.ChipsSet,
            cameras.SpotsSet,
            cameras.ZonesSet,
            chips.TraysChecked,
            logins.LoggedIn,
            logins.LoggedOut,
            logins.LoginChangeConfirmed,
            logins.LoginFailed,
            logins.LoginLocked,
            logins.PasswordChanged,
            logins.PersonAdded,
            logins.PersonDisabled,
            logins.PersonEnabled,
            logins.RoleChanged,
            notes.NoteErased,
            notes.ShiftHandedOver,
            players.PlayerForgotten,
            players.PlayerIdentified,
            players.PlayerWatched,
            reporting.ReturnStatement,
            venue.BackupMade,
            venue.ServiceStarted,
            venue.ServiceStopped,
        ],
        Secrecy.EVIDENCE: [
            AlertRaised,
            chips.ChipsCounted,
            notes.AlertAcknowledged,
            players.PlayerParted,
            players.PlayersJoined,
            reporting.DailyFiguresGiven,
            reporting.TrialDeclared,
            rules.RuleChangeApplied,
            rules.RuleChangeApproved,
            rules.RuleChangeProposed,
            rules.RuleChangeWithdrawn,
            rules.RulesConfigured,
            rules.RulesLostInRestore,
            venue.ClockStepped,
            venue.CurrencySet,
            venue.EpochBegan,
            venue.GamingDaysSet,
        ],
    }
)

ON_TABLE_CHAIN = _by_type(
    {
        Secrecy.INTERNAL: [players.PlayerWatched],
        Secrecy.EVIDENCE: [
            adjustments.AdjustmentDeclined,
            adjustments.AdjustmentMade,
            adjustments.AdjustmentProposed,
            adjustments.ChipsMoved,
            paper.PaperTotalsEntered,
            table.CallAnswered,
            table.DealerChanged,
            table.DeviceChanged,
            table.LimitsSet,
            table.PlayerSeated,
            table.StackMoved,
            table.StatusSet,
            table.SupervisorCalled,
            table.WatchSet,
            table.WritesResumed,
        ],
        Secrecy.ROUND_NOTE: [
            cameras.SpotPicturesKept,
            cameras.StillKept,
            notes.DisputeNoted,
            paper.PaperCredited,
            table.PayoutApproved,
            table.PayoutWithheld,
            table.RestoreChecked,
            table.RestoreNoted,
            table.RoundSetAside,
            table.RoundTriedAgain,
            table.RulingCounted,
        ],
        Secrecy.CARDS: [AlertRaised, RoundOpened, RoundClosed, RoundCorrected, table.RulingNoted],
    }
)


def secrecy_of(entry: Entry) -> Secrecy | None:
    """Gives an event's secrecy, or None for one on the venue's chain whose type is not declared."""
    if entry.chain == VENUE:
        return ON_VENUE_CHAIN.get(entry.type)
    return ON_TABLE_CHAIN.get(entry.type, Secrecy.CARDS)


def audience_in_files(entry: Entry) -> Audience:
    """Gives who may find an event in an export, a report or a bundle, once it is disclosable.

    A file can be passed to anybody in the office, so a case is in none but its own.
    """
    secrecy = secrecy_of(entry)
    if secrecy in (None, Secrecy.BLANK, Secrecy.CASE):
        return NOBODY
    if secrecy is Secrecy.INTERNAL or (entry.type == AlertRaised.type and _is_about_the_venue(entry)):
        return THE_OFFICE
    return OFFICE_AND_OUTSIDERS


def _is_about_the_venue(alert: Entry) -> bool:
    """Whether an alert tells of the venue's logins, service or watchlist, rather than of play at a table."""
    table_id, _ = table_and_round_of(alert)
    return table_id is None or alert.read(AlertRaised).kind is AlertKind.WATCHED_PLAYER_SEATED


def case_audience_after(audience: Audience, event: cases.CaseEvent) -> Audience:
    """Gives a case's audience after one of its events. It starts as THE_OFFICE.

    Taking a name off a case does not let that person in, since the notes so far were written about them.
    """
    match event:
        case cases.CaseOpened(details=details) | cases.CaseChanged(changes=details):
            return audience._replace(kept_from=audience.kept_from.union(details.get("staff", ())))
        case _:
            return audience


class Audiences:
    """The audiences of one ledger's events as they are now. Make one for each request."""

    def __init__(self, ledger: Ledger, delay: CardDelay) -> None:
        self._ledger = ledger
        self._delay = delay

    def of_event(self, entry: Entry) -> Audience:
        secrecy = secrecy_of(entry)
        if secrecy is Secrecy.CASE:
            return self.of_case(entry.read(cases.CaseEvent).case)
        if secrecy is Secrecy.CARDS:
            closed = closed_round(self._ledger, entry.chain, entry.round or 0)
            return self.of_unturned_cards(closed) if closed else NOBODY
        return audience_in_files(entry)

    def of_case(self, number: int) -> Audience:
        """Gives the audience of a case's whole story, including what came before somebody was named."""
        return self._cases.get(number, NOBODY)

    def of_unturned_cards(self, closed: ClosedRound) -> Audience:
        return NOBODY if is_within_delay(self._ledger, self._delay, closed) else OFFICE_AND_OUTSIDERS

    @cached_property
    def _cases(self) -> dict[int, Audience]:
        audiences: dict[int, Audience] = {}
        for entry in self._ledger.entries(cases.CaseOpened.type, cases.CaseChanged.type):
            event = entry.read(cases.CaseEvent)
            audiences[event.case] = case_audience_after(audiences.get(event.case, THE_OFFICE), event)
        return audiences


def reader_of(person: Person, holders: LoginHolders) -> Reader:
    """Gives a person as a reader, with all who could be using their login.

    Otherwise a supervisor could add an auditor, and use that login to read a case about themselves.
    """
    return Reader(person.role, holders.people_behind(person.name))
