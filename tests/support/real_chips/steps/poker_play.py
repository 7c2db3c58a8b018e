"""Five-card draw for cash: hands, the rake and carried pots."""

from tests.support.real_chips.chips import RealHand, RealRound
from tests.support.real_chips.steps import adjusting, dealing
from tests.support.real_chips.steps.house_play import seat_somebody
from tests.support.real_chips.steps.poker_stacks import (
    buy_in,
    cash_out,
    close_and_open_the_table,
    count_a_stack,
    top_up,
)
from tests.support.real_chips.story import need


def play_a_poker_hand(casino):
    if not casino.poker.in_play:
        _deal(casino)
    dealing.play_at_random(casino, casino.poker)
    _finish(casino)


def carry_a_pot(casino):
    """At jacks or better, nobody opens."""
    table = casino.poker
    need(casino.view(table)["rules"]["variant"] == "jacks_or_better")
    view = _deal(casino)
    while view["turn"]:
        view = casino.send(table, "check", seat=view["turn"]["seat"])
    _finish(casino)


def give_up_a_carried_pot(casino):
    """The table closes, or players leave until the last one takes it."""
    table = casino.poker
    if not table.pot.chips:
        carry_a_pot(casino)
    if casino.chance(0.4):
        close_and_open_the_table(casino)
    while table.pot.chips:
        cash_out(casino)


def mispay_a_pot(casino):
    """The dealer pushes one seat some chips that were another's. Neither stack is then what the tablet says."""
    table = casino.poker
    play_a_poker_hand(casino)
    hands = table.rounds[-1].hands
    loser = casino.pick(seat for seat, hand in hands.items() if hand.due > 0)
    gainer = casino.pick(seat for seat, hand in hands.items() if hand.due < 0)
    amount = casino.amount(hands[loser].due // 100)
    casino.note("a pot is mispaid", f"Seat {gainer} gets {amount} of seat {loser}'s.")
    table.stacks[loser].give(table.stacks[gainer], amount)
    for seat, gain in ((gainer, amount), (loser, -amount)):
        hands[seat].paid += gain
        table.stacks[seat].error -= gain


def void_a_poker_hand(casino):
    if not casino.poker.in_play:
        _deal(casino)
    dealing.play_at_random(casino, casino.poker, most_moves=casino.random.randint(0, 12))
    dealing.void(casino, casino.poker)


def play_for_play_chips(casino):
    """Regulars play it, and it must count in no figure of money."""
    table = casino.for_fun
    need(not table.seated)
    for seat in (1, 2):
        seat_somebody(casino, table, seat)
        casino.send(table, "sit_down", seat=seat)
    view = casino.send(table, "deal")
    casino.send(table, "fold", seat=view["turn"]["seat"])
    casino.send(table, "finish")


def correct_a_hand_of_play_chips(casino):
    """The chips that it lists go into the stacks, or are left listed. Neither is money."""
    table = casino.for_fun
    if not table.seated:
        play_for_play_chips(casino)
    gainer, loser = casino.random.sample(casino.pit.get(f"/api/tables/{table.id}/rounds/1")["seats"], 2)
    amount = casino.amount(5)
    nets = [{"seat": each["seat"], "net": each["net"] + gain} for each, gain in ((gainer, amount), (loser, -amount))]

    def made(shown):
        for seat in shown["seats"]:
            if seat["move"] and casino.chance(0.5):
                casino.send(table, "chips_moved", adjustment=shown["preview"], seat=seat["seat"], stack=True)

    adjusting.adjust(casino, table, "correct", {"target_round": 1, "reason": "Tape", "seats": nets}, made, at_once=True)


def _deal(casino):
    table = casino.poker
    dealing.between_rounds(casino, table)
    while len(table.stacks) < 3:
        buy_in(casino)
    while any(stack.error for stack in table.stacks.values()):
        count_a_stack(casino)
    for seat, stack in table.stacks.items():
        if not stack.chips and not table.pot.chips:
            top_up(casino, seat)
    view = casino.send(table, "deal", None, ["too_few_players"])
    hands = {seat: RealHand(player, stack=table.stacks[seat]) for seat, player in table.seated.items()}
    table.in_play = RealRound(table.tray, hands)
    return view


def _finish(casino):
    """Every seat's bets go into the pot. The dealer takes the rake from that, and pushes each seat what it collects."""
    table = casino.poker
    view = dealing.ready_to_pay(casino, table)
    casino.send(table, "finish")
    played = table.in_play
    for seat in view["seats"]:
        if seat["net"] is None:  # it was not dealt in
            continue
        stack = table.stacks[seat["seat"]]
        stack.give(table.pot, seat["staked"])
        table.pot.give(stack, seat["collects"])
        hand = played.hands[seat["seat"]]
        hand.due = seat["net"]
        hand.paid = hand.told = seat["collects"] - seat["staked"]
    played.rake = sum(pot["rake"] for pot in view["pots"])
    table.pot.give(table.tray, played.rake)
    if played.rake:
        casino.note("a pot is raked")
    casino.end_round(table, view["round"])


STEPS = {
    play_a_poker_hand: 6,
    carry_a_pot: 1.5,
    give_up_a_carried_pot: 1,
    play_for_play_chips: 0.3,
    correct_a_hand_of_play_chips: 0.5,
    void_a_poker_hand: 0.5,
    mispay_a_pot: 1.5,
}
