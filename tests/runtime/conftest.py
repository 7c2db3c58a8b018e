import pytest

from tools.harness.venue import Venue


@pytest.fixture
def venue_class():
    """These tests are about the server's process, so each starts it from nothing, as an operator does."""
    return Venue
