"""What holds after any commands and observations, in any order."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from service.games.cards import DECK, UNKNOWN
from service.games.game import Refusal
from service.games.house.ranking import best_three, strength
from service.games.house.settlement import final_hand, settle_fold, settle_hand
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Seen, Sources, Tick
from tests.games.three_card.felt import GAME, Table

SEEDS = st.integers(0, 2**32)
SOURCES = st.builds(Sources, *[st.booleans()] * 4)
RULES = st.fixed_dictionaries(
    {
        "deal": st.sampled_from(["packets", "one_at_a_time"]),
        "ask_discard": st.sampled_from(["when_it_matters", "always"]),
        "paytables": st.fixed_dictionaries({"first3_on": st.sampled_from(["first_three", "kept_cards"])}),
    }
)
FAULTS = ("link_lost", "restart", "sequence_gap", "jam", "short_deck")
DECISIONS = ("fold", "stand", "draw", "draw")
examples = settings(max_examples=60, deadline=None, derandomize=True)


class Monkey:
    """Mostly does what the view asks, so that rounds end, and otherwise anything at all."""

    def __init__(self, sources, rules, seed, deck=DECK):
        self.table, self.random, self.deck = Table(sources, **rules), Random(seed), deck

    def step(self):
        """Returns the refusal, if there was one."""
        try:
            self.sensible() if self.random.random() < 0.75 else self.random.choice((self.command, self.device))()
        except Refusal as refusal:
            return refusal.code, refusal.message
        return None

    def cards(self, count):
        return [self.deck[at] for at in self.random.sample(range(len(DECK)), count)]

    def pull(self):
        self.table.observe(CardRead(self.deck[len(self.table.state.custody.reads) % len(DECK)]))

    def sensible(self):
        table, random, view = self.table, self.random, self.table.view
        asking = [seat for seat in (view["dealer"] | {"seat": "dealer"}, *view["seats"]) if seat["question"]]
        unmarked = [seat["seat"] for seat in view["seats"] if not seat["decision"]]
        if view["hold"]:
            table.send("resume", supervised=True, by_hand=random.random() < 0.3)
        elif view["phase"] == "betting" and len(view["seats"]) < 2:
            table.send("wager", seat=random.randint(1, 3), ante=1000, first3=random.choice((0, 500)))
        elif view["default_decision"] and not view["revealed"] and self.owes_a_card(view):
            self.pull()
        elif unmarked and view["phase"] == "deciding" and not view["default_decision"]:
            table.send("decide", seat=unmarked[0], decision=random.choice(DECISIONS))
        elif asking:
            self.answer(asking[0])
        elif view["revealed"] and random.random() < 0.7:
            table.send("mark_paid", seat=random.choice(view["seats"])["seat"])
        else:
            table.send(view["next"])

    def owes_a_card(self, view):
        return view["cards_read"] < view["deal_size"] + len(self.table.state.drawing) + len(
            self.table.state.custody.burned
        )

    def answer(self, seat):
        if seat["question"] == "discard":
            self.table.send("discard", seat=seat["seat"], card=self.random.choice(seat["choices"] or self.cards(1)))
        elif seat["question"] == "drawn":
            self.table.send("show", seat=seat["seat"], cards=seat["final"], drawn=self.random.choice(seat["choices"]))
        else:
            self.table.send("show", seat=seat["seat"], cards=self.hand(seat["seat"], seat["confirm"]))

    def hand(self, place, offered):
        return self.random.choice(offered) if offered else self.cards(4 if place == "dealer" else 3)

    def own_cards(self, place):
        view = self.table.view
        shown = next((seat for seat in view["seats"] if seat["seat"] == place), view["dealer"])
        known = [card for card in (*(shown["cards"] or ()), shown.get("drawn")) if card not in (None, UNKNOWN)]
        return list(dict.fromkeys([*self.random.sample(known, len(known)), *self.cards(4)]))

    def command(self):
        random = self.random
        kind, seat = random.choice([*GAME.commands, *self.table.allowed]), random.randint(1, 4)
        if kind == "enter_paper_round" or (kind == "void" and random.random() < 0.7):
            return
        values = {
            "seat": seat,
            "ante": random.choice((0, 100, 1000, 2000)),
            "first3": random.choice((0, 500)),
            "decision": random.choice(DECISIONS),
            "card": self.own_cards(seat)[0],
            "cards": self.own_cards(seat)[:3] if kind == "show" else random.choice((None, 39, 52)),
            "paid": random.random() < 0.7,
            "problem": "misdeal",
            "by_hand": random.random() < 0.5,
            "kind": random.choice(("read_twice", "missed", "burned")),
            "position": random.choice((None, random.randint(1, 14))),
            "ruling": random.choice(("fold", "dead")),
            "drew": random.choice((None, True, False)),
            "reason": "why not",
        }
        fields = {name: values[name] for name in GAME.commands[kind].model_fields if name in values}
        self.table.send(kind, supervised=random.random() < 0.6, **fields)

    def device(self):
        random, sources = self.random, self.table.sources
        place = random.choice(("dealer", 1, 2, 3, 4))
        possible = [Tick(), Fault(random.choice(FAULTS), "A fault.")]
        if sources.shoe:
            possible += [CardRead(UNKNOWN), CardRead(self.cards(1)[0]), FaceRead(self.cards(1)[0], random.randrange(3))]
        if sources.order:
            possible += [DeckReady(tuple(self.deck))] * 3 + [DeckReady(tuple(self.cards(len(DECK))))]
        if sources.camera:
            possible += [Seen(place, tuple(self.own_cards(place)[: random.choice((2, 3, 3, 4))]))] * 3
        self.table.observe(random.choice(possible))


@examples
@given(SOURCES, RULES, SEEDS)
def test_replay_equals_the_live_state(sources, rules, seed):
    # The table also checks each record against a replay without the sealed parts.
    monkey = Monkey(sources, rules, seed)
    for _ in range(100):
        monkey.step()
        assert monkey.table.replay() == monkey.table.state
    for record in monkey.table.records:
        assert GAME.hands(record)[0].place == GAME.hands(GAME.conceal(record))[0].place == "dealer"


@examples
@given(SOURCES, RULES, SEEDS, st.permutations(DECK))
def test_before_the_reveal_rounds_with_different_cards_look_the_same(sources, rules, seed, deck):
    def outside(monkey, refusal):
        table = monkey.table
        checks = [GAME.check(table.state, kind, supervised) for kind in GAME.commands for supervised in (False, True)]
        return (
            refusal,
            table.view,
            [check and (check.code, check.message) for check in checks],
            [event.type for event in table.events],
            [alert | {"after_round": None} for alert in table.alerts],
            [GAME.conceal(record) for record in table.records],
            GAME.deadline_ms(table.state),
        )

    one, other = Monkey(sources, rules, seed), Monkey(sources, rules, seed, deck)
    for _ in range(80):
        refusals = one.step(), other.step()
        assert one.table.state.revealed == other.table.state.revealed
        if one.table.state.revealed:
            break
        assert outside(one, refusals[0]) == outside(other, refusals[1])


@examples
@given(SOURCES, RULES, SEEDS)
def test_no_order_of_commands_pays_a_seat_twice(sources, rules, seed):
    monkey = Monkey(sources, rules, seed)
    for _ in range(150):
        stored, table = len(monkey.table.events), monkey.table
        monkey.step()
        if len(table.events) > stored and table.events[-1].type == "seat_paid":
            handed = Counter()
            for kind, data, _ in table.events:
                if kind in ("seat_paid", "paid_mark_removed"):
                    handed[data["seat"]] += data["amount"] if kind == "seat_paid" else -data["amount"]
            seat = table.events[-1].data["seat"]
            assert handed[seat] == table.seat(seat)["net"]
            assert table.refused("mark_paid", seat=seat) == "already_paid"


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


@settings(examples, max_examples=300)
@given(SOURCES, RULES, SEEDS)
def test_whenever_pay_is_offered_it_is_the_true_pay(sources, rules, seed):
    random, table = Random(seed), Table(sources, **rules)
    deck, count = random.sample(DECK, len(DECK)), random.randint(1, 4)
    table.observe(DeckReady(tuple(deck) if sources.order else None))
    dealer, draws = deck[3 * count : 3 * count + 4], iter(deck[3 * count + 4 :])
    truth, due = {"dealer": (dealer, None, None)}, {}
    for seat in range(1, count + 1):
        dealt = deck[3 * seat - 3 : 3 * seat] if rules["deal"] == "packets" else deck[seat - 1 : 3 * count : count]
        first3, decision = random.choice((0, 500, 500)), random.choice(DECISIONS)
        discard, drawn = (random.choice(dealt), next(draws)) if decision == "draw" else (None, None)
        final = final_hand(dealt, discard, drawn)
        played = settle_hand(table.rules.game, (1000, first3), decision, dealt, final, strength(best_three(dealer)))
        due[seat] = decision, settle_fold(table.rules.game, (1000, first3)) if decision == "fold" else played
        truth[seat] = final, discard, drawn
        table.wager(seat, first3=first3)
    table.send("close_bets")
    for seat, (decision, _) in due.items():
        table.send("decide", seat=seat, decision=decision)
    if sources.shoe:
        _misread(random, deck[: deck.index(next(draws))], table)
    while (view := table.view)["next"] != "finish":
        assert all(seat["net"] in (None, due[seat["seat"]][1].net) for seat in view["seats"])
        _answer_truly(random, table, truth)
    assert [seat["net"] for seat in table.finish()["seats"]] == [settlement.net for _, settlement in due.values()]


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
