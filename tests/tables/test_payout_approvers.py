"""Who is offered a large payout to approve, and that a venue's only two supervisors can always pay it."""

from tests.support.bad_night import STRAIGHT, poker_steps, showdown_steps
from tools.harness.venue import PASSWORD

TABLES = """
tables:
  - {id: T1, game: three_card_draw}
  - {id: P1, game: five_card_draw, cash: true, clock_s: 0, approve_payouts_above: 50}
"""


def preview(pit, who, table="T1"):
    return pit.request("POST", f"/api/tables/{table}/previews", who, json={"type": "approve_payout"}).json


def test_a_login_that_a_participant_made_is_told_before_it_signs(make_pit):
    pit = make_pit(tables=TABLES)
    assert pit.post("/api/pit/people", name="Ada", role="supervisor", password=PASSWORD) is None
    for kind, fields in showdown_steps({1: (400_00, 0, STRAIGHT)}):
        pit.send(kind, who="supervisor", **fields)
    assert preview(pit, "Ada")["not_by"] == ["Ada", "supervisor"]
    assert preview(pit, "supervisor2")["not_by"] == ["supervisor"]


def test_two_supervisors_who_corrected_a_stack_together_can_approve_the_next_pot(make_pit):
    pit = make_pit(tables=TABLES)
    first, second, *hand, _ = poker_steps()
    for kind, fields in (first, second):
        pit.send(kind, "P1", **fields)

    def sign_together(kind, **fields):
        (pending,) = pit.send(kind, "P1", "supervisor", **fields)["adjustments"]
        pit.send("approve_adjustment", "P1", "supervisor2", adjustment=pending["id"])

    sign_together("set_stack", seat=1, stack=400_00, reason="Counted")
    for kind, fields in hand:
        pit.send(kind, "P1", **fields)
    sign_together("approve_payout")
    assert pit.send("finish", "P1")["round"] == 2
