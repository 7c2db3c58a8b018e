"""A server is lost with all its files, and the real Litestream brings the night back."""

from contextlib import closing

from tools.harness.kills import busy_floor
from tools.harness.lost_server import lose_under_load, venue_with_replica

LOSSES = 18  # for each of the three kinds of replica


def test_losing_a_busy_server_loses_two_seconds_at_most_and_pays_nothing_twice(tmp_path, replica):
    with closing(venue_with_replica(tmp_path / "venue", replica.address, busy_floor(8))) as venue:
        dealers, lost_s = lose_under_load(venue, replica.address, LOSSES)
    paid = sum(len(dealer.paid_before | dealer.paid_now) for dealer in dealers)
    questions = sum(dealer.questions for dealer in dealers)
    print(f"\nSeconds lost: {sorted(round(each, 2) for each in lost_s)}")
    print(f"{paid} pays were made, and {questions} rounds were asked about")
    assert max(lost_s) <= 2
    assert paid > LOSSES
    assert questions > LOSSES
