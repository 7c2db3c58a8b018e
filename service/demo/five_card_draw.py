"""Five-card draw in the demo: a cash game between simple players, who bet on a good hand and now and then bluff."""

from collections import Counter

from service.demo.dealer import SimulatedDealer
from service.games.cards import Card
from service.games.five_card_draw.ranking import arranged, has_openers, rank
from service.games.five_card_draw.rules import HAND
from service.games.game import Json

_SEATS = (1, 2, 3, 5, 6)
_CARD_S = 0.2
_BLUFFS = 0.1
_LOOSE_CALLS = 0.4

Hands = dict[int, list[Card]]


def play_round(dealer: SimulatedDealer) -> None:
    _buy_in(dealer)
    dealer.shuffle()
    view = dealer.send("deal")
    seats = sorted(_playing(view), key=lambda seat: (seat <= view["button"], seat))
    cards = _pull(dealer, HAND * len(seats))
    hands = {seat: cards[place :: len(seats)] for place, seat in enumerate(seats)}
    while turn := dealer.view["turn"]:
        dealer.pause(dealer.rng.uniform(1, 2.5))
        if "draws" in turn:
            _draw(dealer, turn, hands)
        else:
            _bet(dealer, turn, hands)
    _show_down(dealer, hands)
    dealer.pause(6)
    if any(reminder["code"] == "count_stub" for reminder in dealer.view["reminders"]):
        dealer.send("count_stub", cards=len(dealer.deck))
    dealer.send("finish")


def _playing(view: Json) -> list[int]:
    return [seat["seat"] for seat in view["seats"] if seat["status"] in ("in", "all_in")]


def _pull(dealer: SimulatedDealer, count: int) -> list[Card]:
    cards = []
    for _ in range(count):
        dealer.pause(_CARD_S)
        cards.append(dealer.pull())
    return cards


def _buy_in(dealer: SimulatedDealer) -> None:
    least, _ = dealer.view["rules"]["limits"]["buy_in"]
    stacks = {seat["seat"]: seat["stack"] for seat in dealer.view["seats"]}
    for seat in _SEATS:
        if seat not in stacks:
            dealer.send("sit_down", seat=seat, amount=least * dealer.rng.randint(1, 4))
        elif stacks[seat] < least // 4:
            dealer.send("top_up", seat=seat, amount=least)


def _bet(dealer: SimulatedDealer, turn: Json, hands: Hands) -> None:
    seat = turn["seat"]
    hand = hands[seat]
    strong = rank(hand).category not in ("High card", "One pair")
    first_bet = not turn["to_match"]
    wants_more = has_openers(hand) if first_bet else strong and dealer.rng.random() < 0.4
    if turn["raise_to"] and (wants_more or dealer.rng.random() < _BLUFFS):
        least, most = turn["raise_to"]
        dealer.send("bet" if first_bet else "raise", seat=seat, to=min(least * dealer.rng.randint(1, 2), most))
    elif not turn["call"]:
        dealer.send("check", seat=seat)
    else:
        dealer.send("call" if has_openers(hand) or dealer.rng.random() < _LOOSE_CALLS else "fold", seat=seat)


def _kept(hand: list[Card]) -> list[Card]:
    """Gives the cards to keep: a made hand, whatever is paired, a lone ace, or else the two highest."""
    if rank(hand).category.lower().endswith(("straight", "flush")):
        return hand
    counts = Counter(card[0] for card in hand)
    best = arranged(hand)
    return [card for card in hand if counts[card[0]] > 1] or best[: 1 if best[0][0] == "A" else 2]


def _draw(dealer: SimulatedDealer, turn: Json, hands: Hands) -> None:
    kept = _kept(hands[turn["seat"]])
    dealer.send("draw", seat=turn["seat"], cards=HAND - len(kept), ace=kept[0] if len(kept) == 1 else None)
    hands[turn["seat"]] = kept + _pull(dealer, HAND - len(kept))


def _show_down(dealer: SimulatedDealer, hands: Hands) -> None:
    for seat, hand in hands.items():
        if any(asked["seat"] == seat and asked["question"] for asked in dealer.view["seats"]):
            dealer.pause(1.5)
            dealer.send("show", seat=seat, cards=hand)
