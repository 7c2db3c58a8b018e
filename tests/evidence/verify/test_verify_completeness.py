"""Whoever has the venue's key cannot quietly leave a round out of a bundle of whole days or tables."""

import pytest

from service.basics.clock import DAY_MS, Calendar, now_ms
from service.evidence.bundles.manifest import StatedFacts
from service.evidence.exports.extract import BundleExtract
from service.evidence.history import History
from service.evidence.selection import Selection
from tests.support.evidence import Casino, forge, run


def thinned(casino, number, *selection):
    """A bundle with a true proof of every event that it holds, and without one round."""
    closed = History.closed
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(History, "closed", lambda self: (pair for pair in closed(self) if pair[1].number != number))
        return casino.export("thinned.zip", *selection)


def stating(casino, bundle, first, cause):
    return forge(bundle, key=casino.config.signing_key_path, stated=StatedFacts(left_out={"T1": {first: cause}}))


def since_yesterday(casino):
    return f"--from={Calendar(casino.config.day_start).gaming_day(now_ms() - DAY_MS)}"


def assert_missing(result, number):
    assert result.exit_code == 1 and f"Round {number} of table T1 belongs to" in result.stdout, result.output


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_bundle_of_whole_tables_fails_without_any_one_round(casino, number):
    assert_missing(casino.verify(thinned(casino, number)), number)
    assert_missing(casino.verify(thinned(casino, number, "--table=T1")), number)


def test_a_bundle_of_whole_days_fails_without_a_round_in_the_middle(casino):
    assert_missing(casino.verify(thinned(casino, 2, since_yesterday(casino))), 2)


def test_a_false_cause_fails_where_the_bundle_shows_it_and_is_otherwise_told(casino):
    for cause in ("mode", "day"):
        assert_missing(casino.verify(stating(casino, thinned(casino, 2), 2, cause)), 2)
    result = casino.verify(stating(casino, thinned(casino, 2, since_yesterday(casino)), 2, "day"))
    assert "The venue states that T1 played round 2 on other days." in result.stdout


@pytest.mark.parametrize("selection", [Selection(), Selection(mode="live", trial="Invented")])
def test_a_selection_that_no_export_would_sign_fails(casino, selection):
    result = casino.verify(forge(casino.export("bundle.zip"), key=casino.config.signing_key_path, selection=selection))
    assert result.exit_code == 1 and "its selection" in result.stdout


def test_practice_and_another_days_paper_round_are_rightly_passed_over(casino):
    def practise():
        casino.rule("set_status", status="practice")
        casino.play()
        casino.rule("set_status", status="open")

    practise()
    casino.play()
    seats = [{"seat": 1, "ante": 700, "decision": "fold"}]
    casino.rule("enter_paper_round", reason="Outage", played_at_ms=now_ms() - 3 * DAY_MS, seats=seats)
    casino.play()
    practise()
    for selection, said in [
        ([], "T1 played in another mode from round 8 on."),
        ([since_yesterday(casino)], "T1 played round 6 on other days."),
        (["--mode=practice"], "T1 played rounds 1 to 3 and 5 to 7 in another mode."),
    ]:
        result = casino.verify(casino.export("bundle.zip", *selection))
        assert result.exit_code == 0 and said in result.stdout, result.output


def test_a_checkpoint_exposes_a_table_that_was_dropped_from_the_manifest_too(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    casino.play_by_hand()
    checkpoint = casino.export("c.checkpoint.zip")
    with pytest.MonkeyPatch.context() as patched:
        closed = History.closed
        patched.setattr(History, "closed", lambda self: (pair for pair in closed(self) if pair[1].table == "T1"))
        patched.setattr(BundleExtract, "tables", ["T1"])
        bundle = casino.export("bundle.zip")
    result = casino.verify(
        forge(bundle, key=casino.config.signing_key_path, tables=("T1",)), "--checkpoint", checkpoint
    )
    assert result.exit_code == 1 and "(table T2) is missing" in result.stdout


def test_a_bundle_and_its_report_say_which_hands_the_delay_held_back(tmp_path):
    casino = Casino(tmp_path)
    casino.play()
    casino.play_poker()
    bundle = casino.export("bundle.zip")
    for result in (casino.verify(bundle), run("report", bundle)):
        assert result.exit_code == 0 and "1 hand at P1" in " ".join(result.stdout.split())
    assert "P1" not in casino.verify(casino.export("bundle.zip", "--table=T1")).stdout
