"""A house game in the demo: a table that plays itself, and the shoe of one that a newcomer deals."""

from service.demo.bench import Bench
from service.games.cards import Card
from service.games.game import Refusal
from service.games.house.rules import HouseRules, stored_rules
from service.simulation.guests import new_stakes
from service.simulation.players import PLAYERS, Move, Sight

CHEAT_SEAT = 4

_SEATS = range(1, 8)
_CARD_S = 0.25


def rules_of(bench: Bench) -> HouseRules:
    return stored_rules(bench.table.shown.round.terms["rules"])


def pull_next(bench: Bench) -> None:
    """Pulls whatever the table needs now: the whole deal, or the draw cards."""
    view, game = bench.view, rules_of(bench).game
    if not view["seats"] or view["revealed"] or view["by_hand"]:
        raise Refusal("no_cards_needed", "The table needs no cards from the shoe just now.")
    if not view["cards_read"]:
        bench.shuffle()
    needed = view["deal_size"]
    if view["cards_read"] >= needed:
        needed += sum((seat["decision"] or game.usual_decision.name) in game.swapping for seat in view["seats"])
    burned = view["positions"].count("Burned")
    for _ in range(min(needed + burned - view["cards_read"], len(bench.deck))):
        bench.pull()
        bench.pause(0.04)


def play_round(bench: Bench) -> None:
    game, seats = rules_of(bench).game, _take_wagers(bench)
    bench.shuffle()
    hands, dealer_cards = deal(bench, seats)
    moves: dict[int, Move] = {}
    for seat in seats:
        bench.pause(1)
        cheats = bench.cheat_seated and seat == CHEAT_SEAT
        player = PLAYERS["sees_draw_card" if cheats else "sloppy" if seat % 3 == 0 else "expert"]
        moves[seat] = player(Sight(game, hands[seat], bench.deck[0], dealer_cards), bench.rng)
        if moves[seat].decision != game.usual_decision.name:
            bench.send("decide", seat=seat, decision=moves[seat].decision)
        if moves[seat].discard:
            bench.pull()
    bench.pause(1)
    for shown in bench.send("reveal")["seats"]:
        if shown["question"]:
            bench.pause(1)
            bench.send("discard", seat=shown["seat"], card=moves[shown["seat"]].discard)
    bench.pause(6)
    bench.send("finish")


def _take_wagers(bench: Bench) -> list[int]:
    rng, view, rules = bench.rng, bench.view, rules_of(bench)
    if bench.cheat_wanted != bench.cheat_seated:
        bench.cheat_seated = bench.cheat_wanted
        bench.send("new_player", seat=CHEAT_SEAT)
    bench.cheats_rounds = bench.cheats_rounds + 1 if bench.cheat_seated else 0
    if "repeat_wagers" in view["allowed"]:
        taken, changing = {seat["seat"] for seat in bench.send("repeat_wagers")["seats"]}, rng.sample(_SEATS, 1)
    else:
        taken, changing = set(), rng.sample(_SEATS, 5)
    for seat in {*changing, CHEAT_SEAT} - (taken & {CHEAT_SEAT}):
        bench.pause(0.7)
        leaves = seat in taken and len(taken) > 3 and rng.random() < 0.4
        bench.send(
            "wager", seat=seat, **rules.game.by_name(rules.game.stakes({}) if leaves else new_stakes(rng, rules))
        )
    bench.pause(2)
    return [seat["seat"] for seat in bench.view["seats"]]


def deal(bench: Bench, seats: list[int]) -> tuple[dict[int, tuple[Card, ...]], tuple[Card, ...]]:
    def pull() -> Card:
        bench.pause(_CARD_S)
        return bench.pull()

    rules = rules_of(bench)
    hands: dict[int, tuple[Card, ...]] = dict.fromkeys(seats, ())
    for seat in sorted(seats * 3) if rules.deal == "packets" else seats * 3:
        hands[seat] += (pull(),)
    return hands, tuple(pull() for _ in range(rules.game.dealer.cards))
