import gc

import pytest
from hypothesis import HealthCheck, settings

from service.basics.garbage import collect_garbage_seldom
from tests.support.forked_venue import ForkedVenue
from tests.support.pit import TABLES as PIT_TABLES
from tests.support.pit import Pit
from tools.harness.venue import TABLES

# Speed belongs in benchmarks: a busy machine must not fail a property.
settings.register_profile("pitwatch", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("pitwatch")

# Collecting the tests makes many objects that all stay, and the usual pace of the collector would scan them often.
collect_garbage_seldom()


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def venue_class():
    """Tests of how the server's own process starts and ends override this with the plain `Venue`."""
    return ForkedVenue


@pytest.fixture
def make_venue(venue_class, tmp_path_factory):
    """Makes a venue from YAML settings, not yet started, and ends it after the test."""
    made = []

    def make(settings=TABLES):
        made.append(venue_class(tmp_path_factory.mktemp("venue"), settings))
        return made[-1]

    yield make
    for venue in made:
        venue.close()


@pytest.fixture
def venue(make_venue):
    """A running service: T1 has a Bee-Tek shoe, and T2 no device."""
    return make_venue().start()


@pytest.fixture
def make_pit(tmp_path_factory):
    """Makes the service in this process, with no thread running."""
    made = []

    def make(settings="", tables=PIT_TABLES):
        made.append(Pit(tmp_path_factory.mktemp("pit"), settings + tables))
        return made[-1]

    yield make
    for pit in made:
        pit.service.close()


@pytest.fixture
def pit(make_pit):
    return make_pit()
