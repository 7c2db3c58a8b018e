"""A house game in the demo: a table that plays itself, and the shoe of one that a newcomer deals."""

from service.demo.dealer import SimulatedDealer
from service.games.cards import Card
from service.games.game import Refusal
from service.games.house.rules import HouseRules, stored_rules
from service.simulation.guests import new_stakes
from service.simulation.players import PLAYERS, PlayerMove, Sight

CHEAT_SEAT = 4

_SEATS = range(1, 8)
_CARD_S = 0.25


def rules_of(dealer: SimulatedDealer) -> HouseRules:
    return stored_rules(dealer.table.shown.round.terms["rules"])


def pull_next(dealer: SimulatedDealer) -> None:
    """Pulls whatever the table needs now: the whole deal, or the draw cards."""
    view = dealer.view
    game = rules_of(dealer).game
    if not view["seats"] or view["revealed"] or view["by_hand"]:
        raise Refusal("no_cards_needed", "The table needs no cards from the shoe just now.")
    if not view["cards_read"]:
        dealer.shuffle()
    needed = view["deal_size"]
    if view["cards_read"] >= needed:
        needed += sum((seat["decision"] or game.usual_decision.name) in game.swapping for seat in view["seats"])
    burned = view["positions"].count("Burned")
    for _ in range(min(needed + burned - view["cards_read"], len(dealer.deck))):
        dealer.pull()
        dealer.pause(0.04)


def play_round(dealer: SimulatedDealer) -> None:
    game = rules_of(dealer).game
    seats = _take_wagers(dealer)
    dealer.shuffle()
    hands, dealer_cards = deal(dealer, seats)
    moves: dict[int, PlayerMove] = {}
    for seat in seats:
        dealer.pause(1)
        if dealer.cheat_seated and seat == CHEAT_SEAT:
            player = PLAYERS["sees_draw_card"]
        else:
            player = PLAYERS["sloppy" if seat % 3 == 0 else "expert"]
        moves[seat] = player(Sight(game, hands[seat], dealer.deck[0], dealer_cards), dealer.rng)
        if moves[seat].decision != game.usual_decision.name:
            dealer.send("decide", seat=seat, decision=moves[seat].decision)
        if moves[seat].discard:
            dealer.pull()
    dealer.pause(1)
    for shown in dealer.send("reveal")["seats"]:
        if shown["question"]:
            dealer.pause(1)
            dealer.send("discard", seat=shown["seat"], card=moves[shown["seat"]].discard)
    dealer.pause(6)
    dealer.send("finish")


def _take_wagers(dealer: SimulatedDealer) -> list[int]:
    rng = dealer.rng
    view = dealer.view
    rules = rules_of(dealer)
    if dealer.cheat_wanted != dealer.cheat_seated:
        dealer.cheat_seated = dealer.cheat_wanted
        dealer.send("new_player", seat=CHEAT_SEAT)
    dealer.cheats_rounds = dealer.cheats_rounds + 1 if dealer.cheat_seated else 0
    if "repeat_wagers" in view["allowed"]:
        taken = {seat["seat"] for seat in dealer.send("repeat_wagers")["seats"]}
        changing = rng.sample(_SEATS, 1)
    else:
        taken = set()
        changing = rng.sample(_SEATS, 5)
    for seat in {*changing, CHEAT_SEAT} - (taken & {CHEAT_SEAT}):
        dealer.pause(0.7)
        leaves = seat in taken and len(taken) > 3 and rng.random() < 0.4
        stakes = rules.game.stakes({}) if leaves else new_stakes(rng, rules)
        dealer.send("wager", seat=seat, **rules.game.by_name(stakes))
    dealer.pause(2)
    return [seat["seat"] for seat in dealer.view["seats"]]


def deal(dealer: SimulatedDealer, seats: list[int]) -> tuple[dict[int, tuple[Card, ...]], tuple[Card, ...]]:
    def pull() -> Card:
        dealer.pause(_CARD_S)
        return dealer.pull()

    rules = rules_of(dealer)
    hands: dict[int, tuple[Card, ...]] = dict.fromkeys(seats, ())
    for seat in sorted(seats * 3) if rules.deal == "packets" else seats * 3:
        hands[seat] += (pull(),)
    return hands, tuple(pull() for _ in range(rules.game.dealer.cards))
