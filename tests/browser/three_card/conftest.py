"""One service has a table for each test."""

from itertools import count

import pytest

from service.cameras.tokens import CameraId, issue_token
from service.ledger.ledger import Ledger
from tests.support.forked_venue import ForkedVenue
from tests.support.tablet import Tablet
from tests.support.three_card_tablet import (
    SETTINGS,
)


@pytest.fixture(scope="module")
def pit(tmp_path_factory):
    venue = ForkedVenue(tmp_path_factory.mktemp("pit"), SETTINGS)
    with Ledger(venue.config.database) as ledger:
        venue.as_camera = {"Authorization": f"Bearer {issue_token(ledger, CameraId('Camera', 'overhead'))}"}
    venue.unused = (f"T{number}" for number in count(1))
    yield venue.start()
    venue.close()


@pytest.fixture
def tablet(open_page, pit):
    return Tablet(open_page, pit, next(pit.unused))
