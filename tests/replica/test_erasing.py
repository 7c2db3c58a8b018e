"""What a supervisor erases leaves the replica too, even while the server's personal file is lost or damaged."""

from contextlib import suppress

import pytest

from service.ledger.events.notes import DisputeNoted
from service.replica.storage import ReplicaFailed
from tests.support.replica import CopiedVenue, WatchedStorage
from tests.surveillance.test_erasure import ERASURES, dispute, do, holding, name_of


@pytest.mark.parametrize("mishap", ["none", "lost", "damaged"])
def test_an_erased_note_and_name_leave_the_replica(pit, tmp_path, mishap):
    pit.play()
    dispute(pit)
    do(pit, "identity", "anna", name="Anna Roth")
    do(pit, "identity", "carl", name="Carl Weiss")
    pit.look_at_personal_file()
    venue = CopiedVenue(pit.config, WatchedStorage(tmp_path / "replica"))
    venue.refresh()
    assert [each in venue.all_unsealed() for each in (b"Dupont", b"Roth", b"Weiss")] == [True] * 3
    assert holding(venue.storage.root) + holding(venue.storage.root, b"Roth") == []

    if mishap == "lost":
        venue.personal.path.unlink()
    do(pit, "forget", "anna")
    if mishap == "damaged":
        venue.personal.path.write_bytes(b"damaged" * 1000)
    pit.post(ERASURES, item=pit.ledger.latest(DisputeNoted.type)[0].id)
    for _ in range(2):
        pit.look_at_personal_file()
        with suppress(ReplicaFailed):
            venue.refresh()
    assert [each in venue.all_unsealed() for each in (b"Dupont", b"Roth", b"Weiss")] == [False, False, True]

    venue.personal.path.unlink()
    venue.refresh()
    assert name_of(pit, "carl") == "Carl Weiss"
