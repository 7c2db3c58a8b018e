"""Whatever the devices and the game, the pay that is offered is that of the cards on the felt, and is offered once."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from pydantic import ValidationError

from service.config.game_file import load_game
from service.games.cards import DECK, UNKNOWN
from service.games.game import Refusal
from service.games.house.game import house_game
from service.games.house.ranking import best_three, strength
from service.games.observations import DeckReady, Seen, Sources
from service.ledger.stored_events import to_stored
from tests.games.house.felt import Table
from tests.support.house_games import GAMES
from tests.support.random_player import Player, events_of, random_rules
from tools.harness.rounds import final_hand, settle_hand

EVERY_PART = load_game(Path(__file__).parents[1] / "every_part.yaml")


@pytest.fixture(params=[*GAMES.values(), EVERY_PART], ids=lambda game: game.name)
def game(request):
    return house_game(request.param)


def any_table(game, random):
    rules = random_rules(game, random).model_dump()
    if "first3_on" in rules["paytables"]:
        rules["paytables"]["first3_on"] = random.choice(["first_three", "kept_cards"])
    return Table(Sources(*(random.random() < 0.6 for _ in range(4))), game, **rules)


def test_no_order_of_commands_pays_a_seat_twice(game):
    marks = 0
    for seed in range(6):
        table = any_table(game, Random(seed))
        player = Player(game, table.sources, seed, slips=0.3)
        for _ in range(150):
            with suppress(Refusal, ValidationError):
                table.store(events := events_of(game, table.state, player.move(table.state)))
                if events and events[-1].type == "seat_paid":
                    handed, seat, marks = Counter(), events[-1].seat, marks + 1
                    for kind, data, _ in map(to_stored, table.events):
                        if kind in ("seat_paid", "paid_mark_removed"):
                            handed[data["seat"]] += data["amount"] if kind == "seat_paid" else -data["amount"]
                    assert handed[seat] == table.seat(seat)["net"]
                    assert table.refused("mark_paid", seat=seat) == "already_paid"
    assert marks > 10


def _misread(random, cards, table):
    """Reads the cards with some unread, and perhaps one lost or repeated and then repaired at a guessed position."""
    unread = random.choice((0, 0.1, 0.3))
    reads = [UNKNOWN if random.random() < unread else card for card in cards]
    slip, at = random.choice((None, "missed", "read_twice")), random.randrange(len(reads))
    if slip:
        reads[at : at + 1] = [] if slip == "missed" else [reads[at]] * 2
    table.pull(" ".join(reads))
    if slip:
        position = random.choice((min(at + random.randint(1, 4), len(reads)), random.randint(1, len(reads))))
        table.send("repair", supervised=True, kind=slip, position=position)


def test_whenever_pay_is_offered_it_is_the_true_pay(game):
    for seed in range(80):
        random = Random(seed)
        _play_truly(random, any_table(game, random))


def _play_truly(random, table):
    rules, deck, count = table.rules, random.sample(DECK, len(DECK)), random.randint(1, 4)
    game, dealers_end = rules.game, 3 * count + rules.game.dealer.cards
    table.observe(DeckReady(tuple(deck) if table.sources.order else None))
    dealer, draws = deck[3 * count : dealers_end], iter(deck[dealers_end:])
    truth, decisions, due = {"dealer": (dealer, None, None)}, {}, {}
    for seat in range(1, count + 1):
        dealt = deck[3 * seat - 3 : 3 * seat] if rules.deal == "packets" else deck[seat - 1 : 3 * count : count]
        sides = {side.name: 550 for side in game.side_wagers if side.placed == "required" or random.random() < 0.7}
        decision = decisions[seat] = random.choice(game.decision_names)
        discard, drawn = (random.choice(dealt), next(draws)) if decision in game.swapping else (None, None)
        final, stakes = final_hand(dealt, discard, drawn), game.stakes({"ante": 1050, **sides})
        due[seat] = settle_hand(game, stakes, decision, dealt, final, strength(best_three(dealer)), rules.cap).net
        truth[seat] = final, discard, drawn
        table.send("wager", seat=seat, ante=1050, **sides)
    table.send("close_bets")
    for seat, decision in decisions.items():
        table.send("decide", seat=seat, decision=decision)
    if table.sources.shoe:
        _misread(random, deck[: deck.index(next(draws))], table)
    while (view := table.view)["next"] != "finish":
        assert all(seat["net"] in (None, due[seat["seat"]]) for seat in view["seats"])
        _answer_truly(random, table, truth)
    for seat in view["seats"]:
        signs = {"pay": 1, "take": -1, "push": 0}
        assert sum(signs[bet["action"]] * bet["amount"] for bet in seat["bets"]) - seat["withheld"] == seat["net"]
    assert {seat["seat"]: seat["net"] for seat in table.finish()["seats"]} == due


def _answer_truly(random, table, truth):
    view = table.view
    if not view["revealed"] or view["hold"]:
        table.send(view["next"], supervised=True, **({"by_hand": view["revealed"]} if view["hold"] else {}))
        return
    asked = random.choice([seat for seat in (view["dealer"] | {"seat": "dealer"}, *view["seats"]) if seat["question"]])
    final, discard, drawn = truth[asked["seat"]]
    if table.sources.camera and random.random() < 0.5:
        table.observe(Seen(asked["seat"], tuple(final)))
    elif asked["question"] == "discard":
        table.send("discard", seat=asked["seat"], card=discard)
    else:
        drawn = drawn if asked["question"] == "drawn" else None
        table.send("show", seat=asked["seat"], cards=sorted(final), drawn=drawn)
