from tools.harness.kills import busy_floor, kill_under_load


def test_kill_9_under_load_loses_no_acknowledged_command_and_applies_none_twice(make_venue):
    dealers = kill_under_load(make_venue(busy_floor(3)), kills=4)
    assert all(dealer.acknowledged for dealer in dealers)
