"""Corrections of finished rounds, and what follows them: approvals, write-offs, and the moving of chips."""

from service.games.cards import DECK
from tests.support.real_chips.casino import REGULARS
from tests.support.real_chips.screens import commands_of
from tests.support.real_chips.steps import adjusting, dealing
from tests.support.real_chips.story import need

# A correction at random may be of something that the round cannot have had.
_IMPOSSIBLE = (
    *("already_pending", "no_change", "repeated", "void", "no_such_seat", "last_seat", "duplicate_card"),
    *("question_open", "outside_limits", "cards_disagree", "no_draw", "not_shown"),
)


def page_of(casino, table, played):
    return casino.pit.get(f"/api/tables/{table.id}/rounds/{played.number}")


def _any_hand(casino, holds):
    """Gives the table, the round and the seat of a hand on record of which this holds."""
    return casino.pick(
        (at, played, seat) for at, played, seat, hand in casino.hands() if played.number and holds(played, hand)
    )


def _any_round(casino, table):
    """Gives a round and its page. Half the time it is one that still has chips to move."""
    rounds = [played for played in table.numbered.values() if not played.is_withdrawn]
    in_debt = [played for played in rounds if any(hand.owed for hand in played.hands.values())]
    played = casino.pick(in_debt if in_debt and casino.chance(0.5) else rounds)
    page = page_of(casino, table, played)
    need(page["seats"])
    return played, page


def correct(casino, table, played, unless=_IMPOSSIBLE, *, at_once=False, **fields):
    """Corrects a round. What each seat is then due, and what is written off, are read from the preview."""
    stated = {seat["seat"]: seat["paid"] for seat in fields.get("seats", ()) if "paid" in seat}

    def made(shown):
        if shown["facts"]["corrected_before"]:
            casino.note("a corrected round is corrected again")
        for seat in shown["seats"]:
            hand = played.hands[seat["seat"]]
            assert seat["was"] == hand.due, f"the preview says that {seat} and {hand.due} was due"
            hand.due = seat["now"]
            hand.told = stated.get(seat["seat"], hand.told)
            hand.written_off = seat["written_off"] if hand.due > hand.told else -seat["written_off"]
            assert seat["move"] == hand.owed, f"the preview says that {seat} and {hand.owed} is owed"
        _check_as_typed(played, fields)
        played.rake = shown["facts"]["house"][1]
        for seat, player in fields.get("players", {}).items():
            _give_hand(casino, played.hands[int(seat)], player)

    if page_of(casino, table, played)["status"] != "void":
        unless = set(unless) - {"void"}
    about = {"target_round": played.number, "reason": f"Tape {next(casino.numbers)}"}
    adjusting.adjust(casino, table, "correct", about | fields, made, unless, at_once=at_once)


def _check_as_typed(played, fields):
    """Fails if the preview gave a round other amounts than those that the supervisor typed."""
    for typed in fields.get("seats", ()):
        hand = played.hands[typed["seat"]]
        assert hand.due == typed.get("net", hand.due), f"{typed} left {hand}"
        assert abs(hand.written_off) == typed.get("written_off", abs(hand.written_off)), f"{typed} left {hand}"
    if fields.get("void"):
        assert not any(hand.due for hand in played.hands.values()), "something is due in a void round"


def _give_hand(casino, hand, player):
    """The chips of this hand turn out to have been in another player's pocket all along."""
    casino.pockets[hand.player].give(casino.pockets[player], hand.paid + hand.took_pot.total())
    hand.player = player


def change_who_played(casino):
    table = casino.pick(casino.tables)
    played, page = _any_round(casino, table)
    seat = casino.pick(page["seats"])["seat"]
    player = casino.pick(name for name in REGULARS if name not in page["players"].values())
    correct(casino, table, played, players={str(seat): player})


def find_a_mispay(casino):
    _own_up(casino, *_any_hand(casino, lambda _, hand: hand.unfound))


def find_a_mispay_after_the_drop(casino):
    _own_up(casino, *_any_hand(casino, lambda played, hand: hand.unfound and played.tray.is_dropped))


def _own_up(casino, table, played, seat):
    """Says what a seat was really paid. Sometimes the player has gone, and a part is written off at once."""
    hand = played.hands[seat]
    written_off = casino.random.choice((0, 0, min(100, abs(hand.due - hand.paid))))
    said = {"seat": seat, "paid": hand.paid, "written_off": written_off}
    correct(casino, table, played, ["already_pending"], seats=[said])


def write_off_a_debt(casino):
    """As the button does: all that the round's page says is unpaid."""
    table, played, seat = _any_hand(casino, lambda _, hand: hand.owed)
    (money,) = [each for each in page_of(casino, table, played)["money"] if each["seat"] == seat]
    said = {"seat": seat, "written_off": abs(money["due"] - money["paid"])}
    correct(casino, table, played, ["already_pending"], seats=[said])


def correct_a_wager(casino):
    """An Ante of nothing takes the seat out of the round."""
    played, page = _any_round(casino, casino.house)
    seat = casino.pick(page["seats"])
    ante = 0 if casino.chance(0.2) else 500 + casino.amount(40)
    correct(casino, casino.house, played, seats=[{"seat": seat["seat"], "ante": ante}])


def correct_a_wager_and_take_it_back(casino):
    played, page = _any_round(casino, casino.house)
    seat = casino.pick(seat for seat in page["seats"] if seat["ante"])
    hand = played.hands[seat["seat"]]
    due = hand.due
    for ante, unless in ((seat["ante"] + casino.amount(), _IMPOSSIBLE), (seat["ante"], ())):
        correct(casino, casino.house, played, unless, at_once=True, seats=[{"seat": seat["seat"], "ante": ante}])
    assert hand.due == due, f"{due} was due before the wager was corrected and put back, and now {hand.due} is"


def written_hand(casino, seat, deck):
    """Gives a hand as somebody would write it down, with cards off the end of the deck."""
    written = casino.round_now(casino.house).game.written
    decision = casino.pick(written.decisions)
    hand = {"seat": seat, "ante": 500 + casino.amount(25), "decision": decision}
    hand["cards"] = [deck.pop() for _ in range(written.cards)]
    if decision in written.swaps:
        hand |= {"discard": hand["cards"][0], "drawn": deck.pop()}
    return hand


def shuffled(casino):
    return casino.random.sample(DECK, len(DECK))


def correct_a_hand(casino):
    """It may be a seat that was never entered."""
    played, _ = _any_round(casino, casino.house)
    correct(casino, casino.house, played, seats=[written_hand(casino, casino.random.randint(1, 5), shuffled(casino))])


def correct_the_dealers_cards(casino):
    played, page = _any_round(casino, casino.house)
    correct(casino, casino.house, played, dealer_cards=shuffled(casino)[: len(page["dealer_cards"])])


def void_a_finished_round(casino):
    played, _ = _any_round(casino, casino.house)
    correct(casino, casino.house, played, void=True)


def correct_a_poker_hand_by_nets(casino):
    played, page = _any_round(casino, casino.poker)
    gainer, loser = casino.random.sample(page["seats"], 2)
    amount = casino.amount()
    nets = [
        {"seat": gainer["seat"], "net": gainer["net"] + amount},
        {"seat": loser["seat"], "net": loser["net"] - amount},
    ]
    correct(casino, casino.poker, played, seats=nets)


def correct_a_poker_hand_by_cards(casino):
    played, page = _any_round(casino, casino.poker)
    seat = casino.pick(seat for seat in page["seats"] if seat["shown"])
    correct(casino, casino.poker, played, seats=[{"seat": seat["seat"], "cards": shuffled(casino)[:5]}])


def move_chips_that_are_listed(casino):
    listed = [(table, each) for table in casino.tables for each in casino.view(table)["adjustments"] if each["to_move"]]
    table, adjustment = casino.pick(listed)
    move = casino.pick(adjustment["to_move"])
    played = table.numbered[adjustment["round"]]
    hand = played.hands[move["seat"]]
    tick = {"adjustment": adjustment["id"], "seat": move["seat"]}
    casino.send(table, "chips_moved", **tick)
    _settle(casino, table, hand, move["move"])
    if table.tray is table.loose:
        casino.note("chips move with no tray open")
    elif table.tray is not played.tray:
        casino.note("chips move in a later tray")
    casino.changes_nothing(commands_of(table), "supervisor", {"type": "chips_moved"} | tick)


def _settle(casino, table, hand, amount):
    casino.pay(table.tray, hand, amount)
    hand.told += amount


def tick_chips_into_a_stack(casino):
    """The list says which stack. Gives the amount, and the function that moves it."""
    table = dealing.between_rounds(casino, casino.poker)
    adjustment = casino.pick(each for each in casino.view(table)["adjustments"] if each["stacks"])
    move = casino.pick(move for move in adjustment["to_move"] if str(move["seat"]) in adjustment["stacks"])
    hand = table.numbered[adjustment["round"]].hands[move["seat"]]
    seat_now = adjustment["stacks"][str(move["seat"])]
    stack = table.stacks[seat_now]
    name_now = table.seated[seat_now]  # it may differ, if the hand turned out to be another player's
    assert stack is hand.stack or name_now == hand.player, f"{hand.player}'s chips are for {name_now}'s stack"
    need(not stack.error and stack.chips + move["move"] >= 0)

    def move_chips(amount):
        _settle(casino, table, hand, amount)
        casino.pockets[name_now].give(stack, amount)

    casino.send(table, "chips_moved", adjustment=adjustment["id"], seat=move["seat"], stack=True)
    move_chips(move["move"])
    return move["move"], move_chips


def undo_a_tick_into_a_stack(casino):
    table = casino.poker
    amount, move_chips = tick_chips_into_a_stack(casino)
    adjusting.adjust(casino, table, "undo", {}, lambda _: move_chips(-amount), ["already_pending"], at_once=True)


def _any_pending(casino):
    return casino.pick((table, adjustment) for table in casino.tables for adjustment in table.pending)


def approve_later(casino):
    adjusting.approve(casino, *_any_pending(casino))


def decline(casino):
    adjusting.decline(casino, *_any_pending(casino))


def send_an_old_confirmation(casino):
    path, body = casino.pick(casino.confirmed)
    casino.changes_nothing(path, "supervisor2", body)


STEPS = {
    find_a_mispay: 2,
    find_a_mispay_after_the_drop: 8,
    write_off_a_debt: 2,
    change_who_played: 1.5,
    correct_a_wager: 2,
    correct_a_wager_and_take_it_back: 1,
    correct_a_hand: 1.5,
    correct_the_dealers_cards: 1,
    void_a_finished_round: 0.8,
    correct_a_poker_hand_by_nets: 2,
    correct_a_poker_hand_by_cards: 1.5,
    move_chips_that_are_listed: 6,
    tick_chips_into_a_stack: 4,
    undo_a_tick_into_a_stack: 4,
    approve_later: 8,
    decline: 5,
    send_an_old_confirmation: 0.5,
}
