"""Every type of event that the code can write, or that a released ledger holds, has a declared audience."""

import pkgutil
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import service
from service.evidence.venue_log import TOPICS
from service.games.game import EVENT_CLASSES
from service.ledger.audience import (
    OFFICE_STAFF,
    ON_TABLE_CHAIN,
    ON_VENUE_CHAIN,
    OUTSIDER,
    Audiences,
    Reader,
    may_see,
)
from service.ledger.entry import VENUE, Draft
from service.ledger.events.cases import CaseOpened
from service.ledger.events.logins import LoggedIn
from service.ledger.ledger import Ledger
from service.tables.arrangements import TABLE_EVENTS
from tests.support.evidence import Casino

ROOT = Path(__file__).parents[2]


def test_every_class_of_event_outside_the_games_is_declared():
    """A game's own events all have the audience of their round's cards."""
    for module in pkgutil.walk_packages(service.__path__, "service."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    modules = {event_type: event_class.__module__ for event_type, event_class in EVENT_CLASSES.items()}
    ours = {event_type for event_type, module in modules.items() if module.startswith("service.")}
    of_games = {event_type for event_type in ours if modules[event_type].startswith("service.games.")}
    declared = {*ON_VENUE_CHAIN, *ON_TABLE_CHAIN}
    assert ours - of_games == declared - {"alert_raised"}, "Declare each audience in service/ledger/audience.py."
    assert TABLE_EVENTS - ON_TABLE_CHAIN.keys() == set()


def test_every_event_of_the_venue_that_the_office_may_see_is_in_the_log():
    in_log = {event_class.type for classes in TOPICS.values() for event_class in classes}
    assert ON_VENUE_CHAIN.keys() - in_log == {"blank", "alert_raised"}


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/formats").glob("v*/ledger.db")), ids=lambda p: p.parent.name)
def test_every_type_on_a_released_venues_chain_is_declared(stored, tmp_path):
    with Ledger(Path(shutil.copy(stored, tmp_path))) as ledger:
        assert {entry.type for entry in ledger.chain(VENUE)} - ON_VENUE_CHAIN.keys() == set()


def test_who_is_in_the_audience_of_an_event(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    casino.play_poker()
    casino.deal()
    casino.ledger.append(VENUE, [LoggedIn(), Draft("undeclared", {}), CaseOpened(7, {"staff": ["sam"]})])
    audiences = Audiences(casino.ledger, casino.config.card_delay)
    readers = {
        "dealer": Reader("dealer"),
        "sam": Reader("supervisor", frozenset({"sam"})),
        "office": OFFICE_STAFF,
        "outsider": OUTSIDER,
    }

    def who_may_see(entry):
        return {name for name, reader in readers.items() if may_see(reader, audiences.of_event(entry))}

    def latest(event_type):
        return who_may_see(casino.ledger.latest(event_type)[0])

    house_closing, poker_closing = casino.ledger.entries("round_closed")
    assert who_may_see(house_closing) == latest("epoch_began") == {"sam", "office", "outsider"}
    assert who_may_see(poker_closing) == latest("card_read") == latest("undeclared") == set()
    assert latest("logged_in") == {"sam", "office"}
    assert latest("case_opened") == {"office"}
