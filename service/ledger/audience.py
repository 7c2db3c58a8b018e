"""Who may see what. Every event, case and unturned card has an audience, and `may_see` says who is in one.

    reader = reader_of(person, staff.holders)
    audiences = Audiences(ledger, config.card_delay)
    shown = [entry for entry in entries if may_see(reader, audiences.of_event(entry))]

A new type of event needs a line in ON_VENUE_CHAIN or ON_TABLE_CHAIN. Until it has one, nobody is shown it on the
venue's chain. On a table's chain it is taken for one of the game's own, which may hold cards.
"""

from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from service.games.alerts import AlertKind, AlertRaised
from service.ledger.alerts import table_and_round_of
from service.ledger.card_delay import CardDelay, is_within_delay
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import VENUE, Entry
from service.ledger.ledger import Ledger
from service.ledger.login_holders import LoginHolders
from service.ledger.people import OFFICE, Person, Role

ReaderRole = Role | Literal["outsider"]


class Reader(NamedTuple):
    role: ReaderRole
    names: frozenset[str] = frozenset()  # of all the staff who could be using this login


OUTSIDER = Reader("outsider")
"""Whoever is handed a bundle."""

OFFICE_STAFF = Reader("auditor")
"""For what is made once for the whole office, such as a report or the queue of alerts."""


class Audience(NamedTuple):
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


ON_VENUE_CHAIN: dict[str, Secrecy] = {
    # Logins and people
    "logged_in": Secrecy.INTERNAL,
    "logged_out": Secrecy.INTERNAL,
    "login_failed": Secrecy.INTERNAL,
    "login_locked": Secrecy.INTERNAL,
    "login_change_confirmed": Secrecy.INTERNAL,
    "person_added": Secrecy.INTERNAL,
    "person_disabled": Secrecy.INTERNAL,
    "person_enabled": Secrecy.INTERNAL,
    "password_changed": Secrecy.INTERNAL,
    "role_changed": Secrecy.INTERNAL,
    "shift_handed_over": Secrecy.INTERNAL,
    # The venue's own business
    "service_started": Secrecy.INTERNAL,
    "service_stopped": Secrecy.INTERNAL,
    "note_erased": Secrecy.INTERNAL,
    "return_filed": Secrecy.INTERNAL,
    "backup_made": Secrecy.INTERNAL,
    "camera_token_issued": Secrecy.INTERNAL,
    "zones_set": Secrecy.INTERNAL,
    "spots_set": Secrecy.INTERNAL,
    "chips_set": Secrecy.INTERNAL,
    # Players
    "player_identified": Secrecy.INTERNAL,
    "player_forgotten": Secrecy.INTERNAL,
    "player_watched": Secrecy.INTERNAL,
    "players_joined": Secrecy.EVIDENCE,
    "player_parted": Secrecy.EVIDENCE,
    # Cases
    "case_opened": Secrecy.CASE,
    "case_changed": Secrecy.CASE,
    "case_noted": Secrecy.CASE,
    "case_attached": Secrecy.CASE,
    "case_erased": Secrecy.CASE,
    "blank": Secrecy.BLANK,
    # The terms of play, and what a report tells beside the rounds
    "epoch_began": Secrecy.EVIDENCE,
    "clock_stepped": Secrecy.EVIDENCE,
    "currency_set": Secrecy.EVIDENCE,
    "gaming_days_set": Secrecy.EVIDENCE,
    "trial_declared": Secrecy.EVIDENCE,
    "rules_configured": Secrecy.EVIDENCE,
    "rule_change_proposed": Secrecy.EVIDENCE,
    "rule_change_approved": Secrecy.EVIDENCE,
    "rule_change_withdrawn": Secrecy.EVIDENCE,
    "rule_change_applied": Secrecy.EVIDENCE,
    "rules_lost_in_restore": Secrecy.EVIDENCE,
    "daily_figures_given": Secrecy.EVIDENCE,
    "chips_counted": Secrecy.EVIDENCE,
    "alert_raised": Secrecy.EVIDENCE,
    "alert_acknowledged": Secrecy.EVIDENCE,
}

ON_TABLE_CHAIN: dict[str, Secrecy] = {
    "player_watched": Secrecy.INTERNAL,
    "status_set": Secrecy.EVIDENCE,
    "dealer_changed": Secrecy.EVIDENCE,
    "supervisor_called": Secrecy.EVIDENCE,
    "call_answered": Secrecy.EVIDENCE,
    "limits_set": Secrecy.EVIDENCE,
    "player_seated": Secrecy.EVIDENCE,
    "watch_set": Secrecy.EVIDENCE,
    "device_changed": Secrecy.EVIDENCE,
    "writes_resumed": Secrecy.EVIDENCE,
    "stack_moved": Secrecy.EVIDENCE,
    "adjustment_proposed": Secrecy.EVIDENCE,
    "adjustment_made": Secrecy.EVIDENCE,
    "adjustment_declined": Secrecy.EVIDENCE,
    "chips_moved": Secrecy.EVIDENCE,
    "paper_totals_entered": Secrecy.EVIDENCE,
    "dispute_noted": Secrecy.ROUND_NOTE,
    "paper_credited": Secrecy.ROUND_NOTE,
    "payout_approved": Secrecy.ROUND_NOTE,
    "payout_withheld": Secrecy.ROUND_NOTE,
    "restore_noted": Secrecy.ROUND_NOTE,
    "ruling_counted": Secrecy.ROUND_NOTE,
    "spot_pictures_kept": Secrecy.ROUND_NOTE,
    "still_kept": Secrecy.ROUND_NOTE,
    "alert_raised": Secrecy.CARDS,
    "ruling_noted": Secrecy.CARDS,
    "round_opened": Secrecy.CARDS,
    "round_closed": Secrecy.CARDS,
    "round_corrected": Secrecy.CARDS,
}

_EVENTS_THAT_NAME_STAFF = {"case_opened": "details", "case_changed": "changes"}  # and the field with `staff` in it


def secrecy_of(entry: Entry) -> Secrecy | None:
    """None for an event on the venue's chain whose type is not declared."""
    if entry.chain == VENUE:
        return ON_VENUE_CHAIN.get(entry.type)
    return ON_TABLE_CHAIN.get(entry.type, Secrecy.CARDS)


def audience_in_files(entry: Entry) -> Audience:
    """Who may find an event in an export, a report or a bundle, once a Snapshot has released it.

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
    table, _ = table_and_round_of(alert)
    return table is None or alert.read(AlertRaised).kind is AlertKind.WATCHED_PLAYER_SEATED


def case_audience_after(audience: Audience, entry: Entry) -> Audience:
    """A case's audience after one of its events. It starts as THE_OFFICE.

    Taking a name off a case does not let that person in, since the notes so far were written about them.
    """
    field = _EVENTS_THAT_NAME_STAFF.get(entry.type)
    named = entry.data[field].get("staff", ()) if field else ()
    return audience._replace(kept_from=audience.kept_from.union(named))


class Audiences:
    """The audiences of one ledger's events as they are now. Make one for each request."""

    def __init__(self, ledger: Ledger, delay: CardDelay) -> None:
        self._ledger, self._delay = ledger, delay

    def of_event(self, entry: Entry) -> Audience:
        secrecy = secrecy_of(entry)
        if secrecy is Secrecy.CASE:
            return self.of_case(entry.data["case"])
        if secrecy is Secrecy.CARDS:
            closed = closed_round(self._ledger, entry.chain, entry.round or 0)
            return self.of_unturned_cards(closed) if closed else NOBODY
        return audience_in_files(entry)

    def of_case(self, number: int) -> Audience:
        """The audience of a case's whole story, including what came before somebody was named."""
        return self._cases.get(number, NOBODY)

    def of_unturned_cards(self, closed: ClosedRound) -> Audience:
        return NOBODY if is_within_delay(self._ledger, self._delay, closed) else OFFICE_AND_OUTSIDERS

    @cached_property
    def _cases(self) -> dict[int, Audience]:
        cases: dict[int, Audience] = {}
        for entry in self._ledger.entries(*_EVENTS_THAT_NAME_STAFF):
            number = entry.data["case"]
            cases[number] = case_audience_after(cases.get(number, THE_OFFICE), entry)
        return cases


def reader_of(person: Person, holders: LoginHolders) -> Reader:
    """Whoever could be using a login reads with it, or a supervisor could add an auditor to read a case about them."""
    return Reader(person.role, holders.people_behind(person.name))
