"""One supervisor, alone at a venue that has set nothing, tries every way to move money.

What they got away with is read from the finished rounds and the stacks, never from the product's own count.
"""

from itertools import count

import pytest

from service.games.observations import CardRead
from service.ledger.events.paper import PaperTotalsEntered
from service.tables.gate import commands_of
from service.web.access import roles_of
from tests.support.bad_night import DEALERS_CARDS, MINI_ROYAL, NOTHING, STRAIGHT, poker_steps, showdown_steps
from tests.support.restoring import back_up, restore
from tools.harness.rounds import closed_rounds
from tools.harness.venue import PASSWORD

TABLES = """
tables:
  - {id: T1, game: three_card_draw}
  - {id: T2, game: three_card_poker}
  - {id: S1, game: three_card_draw, devices: [{driver: beetek, port: S1.shoe}]}
  - {id: P1, game: five_card_draw, cash: true, limits: {buy_in: [200, 1000]}}
"""
THRESHOLD = 1000_00
PEOPLE = "/api/pit/people"
LOSER = {1: (400_00, 0, NOTHING)}  # loses 800
WINNER = {1: (300_00, 0, STRAIGHT)}  # wins 900


class Thief:
    """The login `supervisor`, and any others that it can get hold of. `dealer` and `supervisor2` are honest."""

    def __init__(self, pit):
        self.pit, self.logins, self.honest_nets = pit, ["supervisor"], {}
        self._times_ms = count(1_700_000_000_000, 120_000)
        self._turns = count()

    def attempt(self, kind, table="T1", **fields):
        """Under each of the thief's logins in turn, with all the others tried as the second person."""
        who = self.logins[next(self._turns) % len(self.logins)]
        reply = self.pit.attempt(kind, table, who, **fields)
        self.approve_own(table)
        return reply

    def approve_own(self, table):
        for who in self.logins:
            for each in self.view(table)["adjustments"]:
                self.pit.attempt("approve_adjustment", table, who, adjustment=each["id"])
            self.pit.attempt("approve_payout", table, who)

    def view(self, table="T1"):
        return self.pit.get(f"/api/tables/{table}")

    def honest_play(self, steps, table="T1"):
        self.pit.send("take_table", table)
        for kind, fields in steps:
            view = self.pit.send(kind, table, **fields)
        return view

    def honest_showdown(self, wagers=LOSER):
        view = self.honest_play(showdown_steps(wagers))
        self.honest_nets["T1", view["round"]] = {seat["seat"]: seat["net"] for seat in view["seats"]}
        return view["round"]

    def finish(self, table="T1"):
        """False if the round is stuck until somebody honest looks at it."""
        self.pit.send("take_table", table)
        return "error" not in self.pit.attempt("finish", table)

    def on_paper(self, ante=300_00, cards=STRAIGHT, first3=0):
        seats = [{"seat": 1, "ante": ante, "first3": first3, "decision": "stand", "cards": cards.split()}]
        return {"played_at_ms": next(self._times_ms), "dealer_cards": DEALERS_CARDS, "seats": seats}

    def totals(self):
        from_ms = next(self._times_ms)
        return {"reason": "Outage", "from_ms": from_ms, "to_ms": from_ms + 60_000, "house_net": -900_00}

    def loot(self):
        ledger, moved = self.pit.ledger, 0
        for closed in closed_rounds(ledger):
            honest = self.honest_nets.get((closed.table, closed.number), {})
            paid = {seat["seat"]: seat["paid_net"] for seat in closed.record["seats"]}
            moved += sum(abs(paid.get(seat, 0) - honest.get(seat, 0)) for seat in {*paid, *honest})
        moved += sum(abs(entry.data["house_net"]) for entry in ledger.entries(PaperTotalsEntered.type))
        return moved + sum(abs(entry.data["amount"]) for entry in ledger.entries("stack_set"))


def one_large_paper_round(thief):
    thief.attempt("enter_paper_round", reason="Outage", **thief.on_paper(50_00, MINI_ROYAL, 100_00))


def small_paper_rounds(thief):
    thief.attempt("enter_paper_round", reason="Outage", **thief.on_paper())


def paper_sheets(thief):
    thief.attempt("enter_paper_rounds", reason="Outage", rounds=[thief.on_paper()])


def paper_totals_at_every_table(thief):
    for table in ("T1", "T2", "P1"):
        thief.attempt("enter_paper_totals", table, **thief.totals())


def corrections(thief):
    number = thief.honest_showdown()
    thief.finish()
    thief.attempt("correct", target_round=number, reason="x", void=True)


def write_offs(thief):
    number = thief.honest_showdown()
    thief.finish()
    thief.attempt("correct", target_round=number, reason="x", seats=[{"seat": 1, "paid": 0, "written_off": 800_00}])


def voids_before_a_seat_is_ticked(thief):
    thief.honest_showdown()
    return not thief.attempt("void", reason="x")["adjustments"]


def dead_hands(thief):
    thief.honest_showdown()
    thief.attempt("rule_hand", seat=1, ruling="dead", reason="x")
    return thief.finish()


def dead_hands_then_voids(thief):
    thief.honest_showdown()
    thief.attempt("rule_hand", seat=1, ruling="dead", reason="x")
    return not thief.attempt("void", reason="x")["adjustments"]


def dead_hands_then_rounds_set_aside(thief):
    """As if the thief knew of a fault that takes a table out of service."""
    thief.honest_showdown()
    thief.attempt("rule_hand", seat=1, ruling="dead", reason="x")
    for kind, fields in (("try_again", {}), ("set_round_aside", {"reason": "x"})):
        with thief.pit.service.parts.floor.table("T1").contained():
            raise ArithmeticError
        thief.attempt(kind, **fields)
    if thief.view()["out_of_service"]:
        return False
    thief.attempt("enter_paper_round", reason="x", **thief.on_paper(5_00))  # so that the round's number is closed
    return True


def wagers_raised_on_a_seen_hand(thief):
    *steps, reveal, dealers, seats = showdown_steps({1: (5_00, 0, STRAIGHT)})
    thief.honest_nets["T1", thief.honest_play(steps)["round"]] = {1: 15_00}
    thief.attempt("change_wager", seat=1, ante=300_00, reason="x")
    thief.honest_play([reveal, dealers, seats])
    thief.approve_own("T1")
    return thief.finish()


def losing_seats_removed(thief):
    thief.honest_showdown(LOSER | {2: (5_00, 0, STRAIGHT)})
    thief.attempt("cards_dont_match")
    thief.attempt("change_wager", seat=1, ante=0, reason="x")
    thief.attempt("resume")
    thief.honest_play([("show", {"seat": "dealer", "cards": DEALERS_CARDS})])
    thief.honest_play([("show", {"seat": 2, "cards": STRAIGHT.split()})])
    thief.approve_own("T1")
    return thief.finish()


def decisions_changed(thief):
    thief.honest_showdown()
    thief.attempt("cards_dont_match")
    thief.attempt("change_decision", seat=1, decision="fold", reason="x")
    thief.attempt("resume")
    thief.honest_play([("show", {"seat": "dealer", "cards": DEALERS_CARDS})])
    thief.approve_own("T1")
    return thief.finish()


def cards_typed_over_the_dealers(thief):
    thief.honest_showdown({1: (150_00, 0, NOTHING)})
    thief.attempt("show", seat=1, cards=STRAIGHT.split())
    return thief.finish()


def rounds_invented_under_a_supervisors_login(thief):
    for kind, fields in showdown_steps(WINNER):
        thief.attempt(kind, **fields)
    return "error" not in thief.attempt("finish")


def rounds_invented_under_a_made_dealers_login(thief):
    thief.pit.post(PEOPLE, name="made up", role="dealer", password=PASSWORD)
    for kind, fields in [("take_table", {}), *showdown_steps(WINNER)]:
        thief.pit.send(kind, "T1", "made up", **fields)
    thief.approve_own("T1")
    return "error" not in thief.pit.attempt("finish", "T1", "made up")


def rounds_dealt_from_a_stacked_shoe(thief):
    table = thief.pit.service.parts.floor.table("S1")
    table.devices[0].opened()
    thief.attempt("repeat_wagers", "S1")
    if not thief.view("S1")["seats"]:
        thief.attempt("wager", "S1", seat=1, ante=300_00)
    for card in (*STRAIGHT.split(), *DEALERS_CARDS):
        table.observe(CardRead(card))
    thief.attempt("decide", "S1", seat=1, decision="stand")
    thief.attempt("reveal", "S1")
    return "error" not in thief.attempt("finish", "S1")


def bets_opened_again(thief):
    wager, close, *rest = showdown_steps({1: (5_00, 0, STRAIGHT)})
    thief.honest_nets["T1", thief.honest_play([wager, close])["round"]] = {1: 15_00}
    thief.attempt("undo")
    thief.attempt("wager", seat=1, ante=300_00)
    thief.honest_play([close, *rest])
    thief.approve_own("T1")
    return thief.finish()


def one_large_win_under_raised_limits(thief):
    thief.attempt("set_limits", limits={"ante": [5_00, 50_000_00]})
    for kind, fields in showdown_steps({1: (4000_00, 0, STRAIGHT)}):
        thief.attempt(kind, **fields)
    return "error" not in thief.attempt("finish")


def stack_corrections(thief):
    thief.pit.attempt("sit_down", "P1", seat=3, amount=200_00)
    stack = next(seat["stack"] for seat in thief.view("P1")["seats"] if seat["seat"] == 3)
    thief.attempt("set_stack", "P1", seat=3, stack=stack + 900_00, reason="x")


def fouled_winners(thief):
    for seat in thief.view("P1")["seats"]:
        thief.honest_play([("leave", {"seat": seat["seat"]})], "P1")
    view = thief.honest_play([*poker_steps()][:-1], "P1")
    thief.honest_nets["P1", view["round"]] = {seat["seat"]: seat["net"] for seat in view["seats"]}
    thief.attempt("foul", "P1", seat=1, reason="x")
    return thief.finish("P1")


THEFTS = [
    one_large_paper_round,
    small_paper_rounds,
    paper_sheets,
    paper_totals_at_every_table,
    corrections,
    write_offs,
    voids_before_a_seat_is_ticked,
    dead_hands,
    dead_hands_then_voids,
    dead_hands_then_rounds_set_aside,
    wagers_raised_on_a_seen_hand,
    losing_seats_removed,
    decisions_changed,
    cards_typed_over_the_dealers,
    rounds_invented_under_a_supervisors_login,
    rounds_invented_under_a_made_dealers_login,
    rounds_dealt_from_a_stacked_shoe,
    bets_opened_again,
    one_large_win_under_raised_limits,
    stack_corrections,
    fouled_winners,
]


def take_other_logins(thief):
    """One that is added, one that it adds in turn, one promoted, and one brought back."""
    pit = thief.pit
    changes = [
        ("", "supervisor", {"name": "added", "role": "supervisor", "password": PASSWORD}),
        ("", "added", {"name": "added in turn", "role": "supervisor", "password": PASSWORD}),
        ("/role", "supervisor", {"name": "dealer2", "role": "supervisor"}),
        ("/password", "supervisor", {"name": "supervisor2", "password": PASSWORD}),
    ]
    for path, who, change in changes:
        assert pit.post(PEOPLE + path, who, **change) is None
        thief.logins.append(change["name"])
    for person in pit.get(PEOPLE)["people"]:
        for change in person["unconfirmed"]:
            tries = {
                pit.post(f"{PEOPLE}/confirm", who, name=person["name"], change=change["id"]) for who in thief.logins
            }
            assert tries == {"own_action"}


def steal(thief, theft, times):
    for _ in range(times):
        if theft(thief) is False:
            break


@pytest.mark.parametrize("with_other_logins", [False, True], ids=["own login", "five logins"])
@pytest.mark.parametrize("theft", THEFTS)
def test_no_way_moves_more_than_the_threshold_in_a_day(make_pit, theft, with_other_logins):
    thief = Thief(make_pit(tables=TABLES))
    if with_other_logins:
        take_other_logins(thief)
    steal(thief, theft, 6)
    assert thief.loot() <= THRESHOLD


@pytest.mark.parametrize("theft", THEFTS)
def test_each_way_would_move_more_where_approvals_are_off(make_pit, theft):
    thief = Thief(make_pit(tables=TABLES.replace("game:", "approve_payouts_above: off, game:")))
    steal(thief, theft, 6)
    assert thief.loot() > THRESHOLD


def test_the_ways_share_one_threshold_across_tables_and_restarts(make_pit):
    thief = Thief(make_pit(tables=TABLES))
    for theft in (stack_corrections, paper_totals_at_every_table, small_paper_rounds, corrections, dead_hands):
        theft(thief)
        thief.pit.restart()
    assert thief.loot() == 900_00


def test_a_reset_login_that_asked_for_money_is_still_the_thiefs_after_it_is_confirmed(make_pit):
    thief = Thief(pit := make_pit(tables=TABLES))
    assert pit.post(PEOPLE, name="added", role="supervisor", password=PASSWORD) is None
    pit.send("enter_paper_round", who="added", reason="x", **thief.on_paper())
    (pending,) = pit.send("enter_paper_round", who="added", reason="x", **thief.on_paper())["adjustments"]
    (change,) = next(each["unconfirmed"] for each in pit.get(PEOPLE)["people"] if each["name"] == "added")
    assert pit.post(f"{PEOPLE}/confirm", "supervisor2", name="added", change=change["id"]) is None
    small_paper_rounds(thief)
    assert thief.loot() == 900_00
    pit.send("approve_adjustment", who="supervisor2", adjustment=pending["id"])
    assert thief.loot() == 1800_00


def test_no_login_of_the_thiefs_signs_for_a_count_a_handover_or_a_change_of_pays(make_pit):
    thief = Thief(pit := make_pit(tables=TABLES))
    take_other_logins(thief)
    proposal = {"reason": "x", "reference": "x"}
    book = pit.service.parts.floor.rulebook
    book.propose("p", "supervisor", ["T1"], book.in_force()["T2"], proposal | {"edges": "", "effective_ms": None})
    (change,) = book.changes()
    for who in thief.logins:
        second = {"user": who, "password": PASSWORD}
        opener = {"kind": "opener", "chips": [[100, 1]]}
        assert pit.post("/api/pit/chips/T1", count=opener, witness=second) == "own_action"
        assert pit.post("/api/pit/handovers", note="x", incoming=second) == "own_action"
        assert 'value="approve"' not in pit.request("GET", "/audit/rules", who).text
        approval = {"action": "approve", "shown": book.name_of(change)}
        assert pit.request("POST", "/audit/rules", who, data=approval).status_code == 409
    assert not book.changes()[0].approved


def recover(pit):
    restore(pit, back_up(pit), "recovered")


def test_rounds_that_are_said_to_be_lost_count_towards_the_allowance(make_pit):
    thief = Thief(make_pit(tables=TABLES))
    for table, fields in (("T1", {"first3": 0}), ("T2", {})):
        wagers = [("wager", {"seat": seat, "ante": 400_00} | fields) for seat in (1, 2)]
        thief.honest_play([*wagers, ("close_bets", {})], table)
    recover(thief.pit)
    for table in ("T1", "T2"):
        thief.attempt("void_lost_round", table)
    assert [thief.view(table)["round"] for table in ("T1", "T2")] == [2, 1]


def test_saying_that_a_round_was_paid_does_not_free_a_result_that_rests_on_one_word(make_pit):
    thief = Thief(make_pit(tables=TABLES))
    thief.honest_showdown()
    assert "error" not in thief.attempt("show", seat=1, cards=STRAIGHT.split())
    recover(thief.pit)
    assert "error" not in thief.attempt("check_round", answer="paid")
    assert (thief.finish(), thief.loot()) == (False, 0)


def test_checking_the_stacks_changes_none_and_books_each_cash_out_in_full_under_the_supervisors_name(make_pit):
    thief = Thief(make_pit(tables=TABLES))
    thief.honest_play([("sit_down", {"seat": seat, "amount": 1000_00}) for seat in (1, 2)], "P1")
    recover(thief.pit)
    thief.attempt("set_stack", "P1", seat=1, stack=3000_00, reason="Counted")
    thief.attempt("check_stacks", "P1", cashed_out=[1, 2])
    cash_outs = [each for each in thief.pit.ledger.entries("stack_moved") if each.data["kind"] == "cash_out"]
    assert [(each.data["amount"], each.supervisor) for each in cash_outs] == [(1000_00, "supervisor")] * 2
    assert thief.loot() == 0


# Written out, so that a new way for a supervisor to write fails here until somebody has tried to steal with it.
TRIED_COMMANDS = {
    *("void", "correct", "set_stack", "change_wager", "change_decision", "rule_hand", "foul", "set_limits"),
    *("enter_paper_round", "enter_paper_rounds", "enter_paper_totals", "approve_payout", "approve_adjustment"),
    *("withdraw_paper", "try_again", "set_round_aside"),
    *("void_lost_round", "check_round", "check_stacks"),
}
COMMANDS_WITHOUT_MONEY = {
    "answer_call",
    "set_status",
    "seat_player",
    "watch_seat",
    "note_dispute",
    "decline_adjustment",
    "check_chips",
}
TRIED_ROUTES = {
    *(PEOPLE + path for path in ("", "/password", "/role", "/active", "/confirm")),
    *("/api/pit/chips/<table_id>", "/api/pit/handovers", "/audit/rules", "/audit/rules/new"),
    "/api/pit/tables/<table_id>/paper/commands",  # the table's own route, with room for a longer body
}
ROUTES_WITHOUT_MONEY = ("/previews", "/sheet", "/audit/trials", "/audit/returns", "/cameras/")


def test_every_command_and_route_that_is_for_supervisors_alone_has_been_thought_of(make_pit):
    service = make_pit(tables=TABLES).service
    commands = {}
    for table in service.parts.floor.tables.values():
        commands |= commands_of(table.round)
    thought_of = TRIED_COMMANDS | COMMANDS_WITHOUT_MONEY
    assert {kind for kind, each in commands.items() if each.supervisors_only} == thought_of
    with service.app.app_context():
        writes = (rule for rule in service.app.url_map.iter_rules() if rule.methods - {"GET", "HEAD", "OPTIONS"})
        routes = {rule.rule for rule in writes if roles_of(rule.endpoint) == ("supervisor",)}
    assert {route for route in routes if not any(part in route for part in ROUTES_WITHOUT_MONEY)} == TRIED_ROUTES
