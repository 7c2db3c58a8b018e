"""Between hands of five-card draw: buy-ins, counts of stacks, cash-outs, and a carried pot that nobody plays for."""

from tests.support.real_chips.chips import Stack
from tests.support.real_chips.steps import adjusting, dealing
from tests.support.real_chips.steps.house_play import seat_somebody
from tests.support.real_chips.story import need

SEATS = range(1, 5)


def _seat_that_is_right(casino):
    """Gives a seat whose stack is what the tablet says."""
    return casino.pick(seat for seat, stack in casino.poker.stacks.items() if not stack.error)


def buy_in(casino):
    table = dealing.between_rounds(casino, casino.poker)
    seat = casino.pick(seat for seat in SEATS if seat not in table.stacks)
    amount = 200_00 + casino.amount(300)
    stack = Stack()
    if casino.chance(0.1):
        stack.error = casino.amount()
        casino.note("a buy-in is mistyped", stack.error)
    seat_somebody(casino, table, seat)
    casino.send(table, "sit_down", seat=seat, amount=amount + stack.error)
    table.stacks[seat] = stack
    casino.pockets[table.seated[seat]].give(stack, amount)


def top_up(casino, seat=None):
    """Now and then the player thinks better of it, and the dealer taps Undo."""
    table = dealing.between_rounds(casino, casino.poker)
    seat = seat or casino.pick(table.stacks)
    amount = 50_00 + casino.amount(100)
    casino.send(table, "top_up", None, ["bad_amount", "all_in"], seat=seat, amount=amount)
    if table.stacks[seat].chips and casino.chance(0.4):
        casino.note("a top-up is undone")
        casino.send(table, "undo")
    else:
        casino.pockets[table.seated[seat]].give(table.stacks[seat], amount)


def count_a_stack(casino):
    table = dealing.between_rounds(casino, casino.poker)
    seat = casino.pick(seat for seat, stack in table.stacks.items() if stack.error)
    stack = table.stacks[seat]
    counted = stack.chips

    def made(_):
        stack.error = counted - stack.chips

    adjusting.adjust(
        casino, table, "set_stack", {"seat": seat, "stack": counted, "reason": "Counted"}, made, ["already_pending"]
    )


def cash_out(casino):
    table = dealing.between_rounds(casino, casino.poker)
    view = casino.send(table, "leave", seat=_seat_that_is_right(casino))
    if not view["pot"]:
        for seat in view["seats"]:
            _push_carried_pot(casino, seat["seat"], min(seat["took_pot"], table.pot.chips))
    _hand_over_stacks(casino, view)


def close_and_open_the_table(casino):
    """Everybody is cashed out, with their share of any carried pot."""
    table = dealing.between_rounds(casino, casino.poker)
    need(table.stacks and not any(stack.error for stack in table.stacks.values()))
    view = casino.send(table, "set_status", "supervisor", status="closed")
    for each in view["cashed_out"]:
        if stack := table.stacks.get(each["seat"]):
            _push_carried_pot(casino, each["seat"], each["amount"] - stack.chips)
    _hand_over_stacks(casino, view)
    casino.send(table, "set_status", "supervisor", status="open")
    casino.send(table, "take_table")


def _push_carried_pot(casino, seat, amount):
    table = casino.poker
    if amount:
        casino.note("a carried pot is paid between hands", amount)
        table.pot.give(table.stacks[seat], amount)
        last = table.numbered[max(table.numbered)]
        hand = last.hands[seat]
        hand.took_pot[casino.clock.today] += amount
        # It is won by whoever turned out to have played the hand, whatever name the stack has.
        casino.pockets[table.seated[seat]].give(casino.pockets[hand.player], amount)


def _hand_over_stacks(casino, view):
    """Gives each player who has just left what the tablet says, which must be all that they have on the table."""
    table = casino.poker
    for each in view["cashed_out"]:
        if stack := table.stacks.pop(each["seat"], None):
            stack.give(casino.pockets[table.seated.pop(each["seat"])], each["amount"])
            assert stack.chips == 0, f"seat {each['seat']} was cashed out, and {stack.chips} stay on the table"


STEPS = {
    buy_in: 1,
    top_up: 0.7,
    count_a_stack: 6,
    cash_out: 2,
    close_and_open_the_table: 0.7,
}
