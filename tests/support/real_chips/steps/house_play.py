"""Play against the house: dealing, paying from the tray, rightly or not, and changes of player."""

from tests.support.real_chips.casino import REGULARS
from tests.support.real_chips.chips import RealHand, RealRound
from tests.support.real_chips.steps import adjusting, dealing
from tests.support.real_chips.story import need

SEATS = range(1, 8)


def play_a_house_round(casino):
    if not casino.house.in_play:
        deal_a_house_round(casino)
    finish_a_house_round(casino)


def deal_a_house_round(casino, most_moves=dealing.MOST_MOVES):
    table = casino.house
    dealing.between_rounds(casino, table)
    table.in_play = RealRound(table.tray, {seat: RealHand(table.seated.get(seat, "")) for seat in SEATS})
    for seat in casino.random.sample(range(1, 5), 2):
        casino.send(table, "wager", seat=seat, ante=500 + casino.amount(25))
    dealing.play_at_random(casino, table, most_moves)


def finish_a_house_round(casino):
    table = casino.house
    need(table.in_play)
    dealing.play_at_random(casino, table)
    view = dealing.ready_to_pay(casino, table)
    casino.send(table, "finish")
    for seat in view["seats"]:
        hand = table.in_play.hands[seat["seat"]]
        _pay_as_shown(casino, hand, seat["owed"])
        hand.due = seat["net"]
    casino.end_round(table, view["round"])


def clear_house_table(casino):
    """Gives the table, once whatever waited there has been approved and any round in play is finished."""
    table = casino.house
    for adjustment in list(table.pending):
        adjusting.approve(casino, table, adjustment)
    if table.in_play:
        finish_a_house_round(casino)
    return table


def _pay_as_shown(casino, hand, amount):
    casino.pay(casino.house.tray, hand, amount)
    hand.told += amount
    if casino.chance(0.2):
        extra = casino.amount() * casino.random.choice((1, -1))
        casino.note("a seat is mispaid", f"{hand.player or 'A stranger'} gets {extra} too much.")
        casino.pay(casino.house.tray, hand, extra)


def _showdown(casino):
    """Gives the view at a showdown, dealing up to one if need be."""
    if not casino.house.in_play:
        deal_a_house_round(casino)
    return dealing.ready_to_pay(casino, casino.house)


def tick_a_seat(casino):
    _tick(casino, casino.pick(seat for seat in _showdown(casino)["seats"] if not seat["paid"]))


def _tick(casino, seat):
    casino.send(casino.house, "mark_paid", seat=seat["seat"])
    hand = casino.house.in_play.hands[seat["seat"]]
    _pay_as_shown(casino, hand, seat["owed"])
    hand.ticks.append(seat["owed"])


def _ticked_seat(casino):
    """Gives a seat that is ticked off. It is one whose pay changed after an earlier tick, if there is such a seat."""
    seats = _showdown(casino)["seats"]
    seat = casino.pick([seat for seat in seats if seat["paid_net"] is not None] or seats)
    if not seat["paid"]:
        _tick(casino, seat)
    return seat


def undo_a_tick(casino):
    """The dealer takes back the last tap at a seat, and the chips that went with it."""
    seat = _ticked_seat(casino)["seat"]
    casino.send(casino.house, "mark_paid", seat=seat, paid=False)
    hand = casino.house.in_play.hands[seat]
    amount = hand.ticks.pop()
    if hand.ticks:
        casino.note("a seat's second tick is undone")
    casino.pay(casino.house.tray, hand, -amount)
    hand.told -= amount


def change_the_pay_after_a_tick(casino):
    seat = _ticked_seat(casino)
    ante = seat["ante"] + casino.amount(20)
    unless = ["outside_limits"]
    casino.send(casino.house, "change_wager", "supervisor", unless, seat=seat["seat"], ante=ante, reason="Misread")
    if casino.chance(0.5):
        undo_a_tick(casino)


def void_a_house_round_early(casino):
    deal_a_house_round(casino, most_moves=casino.random.randint(0, 6))
    dealing.void(casino, casino.house)


def void_after_paying(casino):
    """Some seats were ticked off. One more may have been paid with no tick, which the supervisor types in."""
    table = casino.house
    seat = casino.pick(_showdown(casino)["seats"])
    hands = table.in_play.hands
    stated = {}
    if seat["paid_net"] is None and not table.pending and casino.chance(0.5):
        casino.note("a seat is paid with no tick")
        casino.pay(table.tray, hands[seat["seat"]], seat["owed"])
        stated[seat["seat"]] = hands[seat["seat"]].paid
    elif not seat["paid"]:
        _tick(casino, seat)

    def made(shown):
        for number, paid in stated.items():
            hands[number].told = paid

    dealing.void(casino, table, made, seats=[{"seat": number, "paid": paid} for number, paid in stated.items()])


def play_a_practice_round(casino):
    """No real chips move, and it must count in no live figure."""
    table = casino.house
    dealing.between_rounds(casino, table)
    casino.send(table, "set_status", "supervisor", status="practice")
    casino.send(table, "wager", seat=1, ante=10_00)
    casino.send(table, "close_bets")
    casino.send(table, "decide", seat=1, decision="fold")
    dealing.play_at_random(casino, table, slips=0)
    casino.send(table, "finish")
    casino.send(table, "set_status", "supervisor", status="open")


def change_a_player(casino):
    dealing.between_rounds(casino, casino.house)
    seat_somebody(casino, casino.house, casino.random.randint(1, 4))


def change_a_player_before_finish(casino):
    """The hand stays with its player."""
    table = casino.house
    seat = casino.pick(_showdown(casino)["seats"])["seat"]
    need(table.in_play.hands[seat].player)
    seat_somebody(casino, table, seat)


def seat_somebody(casino, table, seat):
    """Names a regular, who leaves any other seat at this table, or has the dealer tap New player."""
    if casino.chance(0.2):
        player = casino.send(table, "new_player", seat=seat)["players"][str(seat)]
    else:
        player = casino.pick(name for name in REGULARS if name not in table.seated.values())
        casino.send(table, "seat_player", "supervisor", seat=seat, player=player)
    table.seated[seat] = player


def buy_chips(casino):
    """A player's cash goes in the drop box, and as much leaves the tray in chips."""
    tray = casino.house.tray
    tray.give(tray.drop_box, casino.amount(500))


STEPS = {
    play_a_house_round: 8,
    tick_a_seat: 2,
    undo_a_tick: 1.5,
    change_the_pay_after_a_tick: 1,
    void_a_house_round_early: 0.5,
    void_after_paying: 1.5,
    change_a_player: 1.5,
    change_a_player_before_finish: 1,
    buy_chips: 1.5,
    play_a_practice_round: 0.3,
}
