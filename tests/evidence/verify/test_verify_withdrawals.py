"""A withdrawal must take back its whole entry from paper, and nothing else."""

import pytest

from service.ledger.paper import paper_entries
from tests.support.evidence import Casino, rechained
from tests.support.paper import folded, in_london, straight
from tests.support.tampering import edited, find

DAYS = ("2025-07-01", "2025-07-02")


@pytest.fixture(scope="module")
def withdrawn(tmp_path_factory):
    """A sheet over two gaming days, with chips ticked off in its first round, and totals. Both are withdrawn."""
    casino = Casino(tmp_path_factory.mktemp("withdrawn"))
    rounds = [straight(in_london("2025-07-02 05:50")), *(folded(in_london(f"2025-07-02 06:{m}")) for m in (10, 12))]
    casino.rule("enter_paper_rounds", reason="Outage", rounds=rounds)
    casino.rule("correct", target_round=1, reason="CCTV", seats=[{"seat": 1, "ante": 2000}])
    casino.send("chips_moved", adjustment=casino.ledger.latest("adjustment_made")[0].data["adjustment"], seat=1)
    period = {"from_ms": in_london("2025-07-02 01:00"), "to_ms": in_london("2025-07-02 02:00")}
    casino.rule("enter_paper_totals", reason="Outage", house_net=4200, **period)
    casino.play()
    checkpoint = casino.export("c.zip", "--format", "checkpoint")
    for entry in paper_entries(casino.ledger, "T1"):
        casino.rule("withdraw_paper", entry=entry.seq, reason="Wrong table")
    return casino, list(casino.ledger.entries()), checkpoint


@pytest.mark.parametrize(
    "selection", [(), *(("--from", day, "--to", day) for day in DAYS), ("--only", "paper"), ("--dealer", "ann")]
)
def test_the_ledger_and_any_bundle_of_it_verify(withdrawn, selection):
    casino, entries, checkpoint = withdrawn
    casino.rewrite(lambda _: entries)
    results = [casino.cli("verify"), casino.cli("verify", "--since", checkpoint)]
    results.append(casino.verify(casino.export("b.zip", *selection)))
    assert [result.exit_code for result in results] == [0, 0, 0], [result.output for result in results]


def withdrawal_in(entries, of="sheet"):
    return next(at for at, entry in enumerate(entries) if f'"of":"{of}"' in entry.data_json)


def leave_a_round_standing(entries):
    at = find(entries, "round_corrected", 3)
    return entries[:at] + entries[at + 1 :], "is missing"


def sign_for_nothing(entries):
    at = withdrawal_in(entries)
    return entries[:at] + entries[at + 1 :], "nobody signed for that"


def sign_for_part_of_the_sheet(entries):
    return edited(entries, withdrawal_in(entries), '"rounds":3', '"rounds":2'), "the whole of its entry"


def take_a_dealt_round_with_it(entries):
    return edited(entries, withdrawal_in(entries), '"first_round":1', '"first_round":2'), "other rounds"


def sign_for_another_sum(entries):
    return edited(entries, withdrawal_in(entries), '"house_net":4000', '"house_net":40'), "the sum"


def hide_the_chips_to_go_back(entries):
    return edited(entries, withdrawal_in(entries), "[[1,1,-3000]]", "[]"), "not what was signed for"


def reverse_other_totals(entries):
    return edited(entries, len(entries) - 1, "-4200", "-42"), "not what was signed for"


def leave_the_totals_standing(entries):
    return entries[:-1], "is missing"


@pytest.mark.parametrize(
    "tamper",
    [
        leave_a_round_standing,
        sign_for_nothing,
        sign_for_part_of_the_sheet,
        take_a_dealt_round_with_it,
        sign_for_another_sum,
        hide_the_chips_to_go_back,
        reverse_other_totals,
        leave_the_totals_standing,
    ],
)
def test_a_withdrawal_must_be_what_was_signed_for(withdrawn, tamper):
    casino, entries, _ = withdrawn
    forged, finding = tamper(entries)
    casino.rewrite(lambda _: rechained(forged))
    assert finding in casino.cli("verify").stdout


@pytest.mark.parametrize(
    ("tamper", "day"),
    [(leave_a_round_standing, DAYS[1]), (sign_for_nothing, DAYS[1]), (hide_the_chips_to_go_back, DAYS[0])],
)
def test_a_bundle_of_one_day_shows_it_too(withdrawn, tamper, day):
    casino, entries, _ = withdrawn
    forged, finding = tamper(entries)
    casino.rewrite(lambda _: rechained(forged))
    assert finding in casino.verify(casino.export("b.zip", "--from", day, "--to", day)).stdout
