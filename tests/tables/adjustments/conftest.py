import pytest

from tests.support.bad_night import Night


@pytest.fixture
def night(tmp_path):
    night = Night(tmp_path)
    yield night
    night.check()
    night.ledger.close()
