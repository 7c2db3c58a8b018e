"""A dealer who plays any game at random, knowing only the contract: its commands' fields, its checks and its view.

    player = Player(game, sources, seed)
    move = player.move(state)   # a Tap, or an observation

The games are pure, so the player tries a move before making it. Mostly it makes one that is neither refused nor holds
the table. A share of its moves, `slips`, are faults of a device, a supervisor's commands, or anything at all.
"""

from contextlib import suppress
from functools import cache, reduce
from random import Random
from typing import NamedTuple, get_args

from pydantic import ValidationError

from service.games.alerts import AlertRaised
from service.games.cards import DECK, UNKNOWN
from service.games.custody.commands import HANDLERS
from service.games.game import Context, Refusal
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, FaultCode, Seen, Tick

DECK_COMMANDS = {*HANDLERS, "resume", "take_cards", "count_stub"}
_TRIES = 40
# Made seldom, so that most rounds reach a showdown.
_SETBACKS = {"undo", "fold", "misdeal", "short_hand", "false_openers", "pause_clock"}
_SETBACKS |= {"leave", "mark_leaving", "sit_out", "move_button"}


class Tap(NamedTuple):
    kind: str
    fields: dict
    supervised: bool = False


def events_of(game, state, move, now_ms=0):
    """Raises Refusal or ValidationError, as a table would."""
    if not isinstance(move, Tap):
        return game.observe(state, move, Context(now_ms))
    if game.commands[move.kind].supervisors_only and not move.supervised:
        raise Refusal("needs_supervisor", "That needs a supervisor.")
    if refusal := game.check(state, move.kind, move.supervised):
        raise refusal
    return game.decide(state, game.commands[move.kind].model_validate(move.fields), Context(now_ms, move.supervised))


def after(game, state, events):
    return reduce(game.apply, (event for event in events if event.type != AlertRaised.type), state)


def found(value, key=None):
    """Each (key, value) anywhere in some JSON."""
    yield key, value
    if isinstance(value, dict | list):
        for inner, each in value.items() if isinstance(value, dict) else ((key, each) for each in value):
            yield from found(each, inner)


def random_rules(game, random):
    """Any setting that is a choice among a few may take any of them."""
    while True:
        choices = {
            name: [True, False] if field.annotation is bool else get_args(field.annotation)
            for name, field in game.rules.model_fields.items()
        }
        chosen = {
            name: random.choice(each) for name, each in choices.items() if each and isinstance(each[0], str | bool)
        }
        capped = {"cap": 2000} if "cap" in choices and random.random() < 0.3 else {}
        with suppress(ValidationError):
            return game.rules.model_validate(chosen | capped)


@cache
def _schema(command):
    return command.model_json_schema()


class _Hints(NamedTuple):
    """What a view suggests for a command's fields."""

    awaited: list  # the places whose turn it is, or that have a question
    seats: list
    amounts: list
    choices: list

    @classmethod
    def of(cls, view):
        everything = list(found(view))
        parts = [(key, each) for key, each in everything if isinstance(each, dict)]
        return cls(
            [each.get("seat", key) for key, each in parts if key == "turn" or each.get("question")],
            [seat["seat"] for seat in view["seats"]] * 3 + [1, 2, 3],
            [each for _, each in everything if type(each) is int and 100 <= each <= 100_000],
            [card for key, card in everything if key == "choices" and card in DECK],
        )


class Player:
    def __init__(self, game, sources, seed, *, slips=0.15, faces=DECK, leave_out=()):
        """Players that differ only in `faces`, a reordering of the deck, make the same moves with other cards."""
        self.game, self.sources, self.random, self.slips, self.faces = game, sources, Random(seed), slips, faces
        self.deck = self._shuffled()
        self._kinds = [kind for kind in game.commands if kind not in leave_out]
        self._ordinary = [
            kind for kind in self._kinds if kind not in DECK_COMMANDS and not game.commands[kind].supervisors_only
        ]
        self._was_idle, self._liking = None, {}

    def move(self, state):
        view, is_idle = self.game.view(state), self.game.is_idle(state)
        if is_idle != self._was_idle:
            self._liking = {kind: 0.02 if kind in _SETBACKS else self.random.choice((1, 3)) for kind in self._ordinary}
            self._was_idle = is_idle
        if self.slips and (view["out_of_turn"] or view["stub_read"] is not None) and self.random.random() < 0.4:
            return self._any_tap(state, view)
        if self.random.random() < self.slips:
            return self.random.choice((self._any_tap, self._any_reading))(state, view)
        return self._sensible(state, view)

    def _shuffled(self):
        return self.random.sample(self.faces, len(DECK))

    def _next_card(self, view):
        return CardRead(self.deck[view["cards_read"] % len(DECK)])

    def _sensible(self, state, view):
        game, random = self.game, self.random
        if view["hold"]:
            resume = Tap("resume", {"by_hand": random.random() < 0.3}, supervised=True)
            with suppress(Refusal):
                return events_of(game, state, resume) and resume
            return self._any_tap(state, view)
        if any(reminder["code"] == "no_order" for reminder in view["reminders"]):
            self.deck = self._shuffled()
            return DeckReady(tuple(self.deck))
        if game.awaits_first_card(state) and not self.sources.order:
            self.deck = self._shuffled()
        is_owed = view["cards_read"] < (view["cards_due"] or 0)
        if is_owed and (view["phase"] == "dealing" or game.cards_face_up(state)):
            return self._next_card(view)
        kinds = [kind for kind in self._ordinary if not game.check(state, kind, False)]
        hands, hints = self._hands(state), _Hints.of(view)
        for kind in random.choices(kinds, [self._liking[kind] for kind in kinds], k=_TRIES) if kinds else ():
            tap = Tap(kind, self._fields(kind, hints, hands))
            with suppress(Refusal, ValidationError):
                holds = any(event.type == "table_held" for event in events_of(game, state, tap))
                if holds and is_owed:
                    return self._next_card(view)
                if not holds or (not hands and random.random() < 0.5):
                    self._liking[kind] *= 0.1 if self._was_idle else 0.7  # it tires of any one move
                    return tap
        self._was_idle = None  # it may have tired of the only move that there is
        return Tap("go_by_hand", {}, supervised=True)

    def _any_tap(self, state, view):
        kinds = [kind for kind in self._kinds if not self.game.check(state, kind, True) or self.random.random() < 0.05]
        kind = self.random.choices(kinds, [1 if kind in DECK_COMMANDS else 0.3 for kind in kinds])[0]
        return Tap(kind, self._fields(kind, _Hints.of(view), self._hands(state)), self.random.random() < 0.7)

    def _any_reading(self, state, view):
        random, sources, card = self.random, self.sources, self.random.choice(self.faces)
        readings = [Tick(), Tick(clock_was_set=True), Fault(random.choice(get_args(FaultCode)), "A fault.")]
        if sources.shoe:
            readings += [CardRead(UNKNOWN), CardRead(card), self._next_card(view), FaceRead(card, random.randrange(3))]
        if sources.order:
            readings.append(DeckReady(tuple(self._shuffled())))
        if sources.camera and (hands := self._hands(state)):
            place = random.choice(list(hands))
            readings += [Seen(place, tuple(self._cards(hands, place)))] * 3
        return random.choice(readings)

    def _hands(self, state):
        """Once cards are face up: those that each place was given, as a void would record them, drawn ones first."""
        game = self.game
        if not game.cards_face_up(state):
            return {}
        record = game.record(after(game, state, events_of(game, state, Tap("void", {"reason": "a look"}, True))))
        lines = {line.place: sorted(line.cards, key=lambda card: card.note != "drawn") for line in game.hands(record)}
        spare = iter([card for card in self.deck[::-1] if all(card != c.card for each in lines.values() for c in each)])
        hands = {}
        for place, cards in lines.items():
            known = [(next(spare) if card.card == UNKNOWN else card.card, card.note == "drawn") for card in cards]
            hands[place] = known
        return hands

    def _cards(self, hands, place):
        """A hand that the place may have ended with."""
        written = self.game.written
        size = written.dealer_cards if place == "dealer" else written.cards
        if place not in hands:
            return self.random.sample(DECK, size)
        drawn, dealt = ([card for card, was in hands[place] if was == is_drawn] for is_drawn in (True, False))
        return (drawn + self.random.sample(dealt, len(dealt)))[:size]

    def _fields(self, kind, hints, hands):
        random, schema = self.random, _schema(self.game.commands[kind])
        place = random.choice(hints.awaited if hints.awaited and random.random() < 0.9 else hints.seats)
        hand = self._cards(hands, place)
        cards = hand + [card for card, _ in hands.get(place, ()) if card not in hand] * 3 + hints.choices

        def value(name, shape):
            shape = random.choice([each for each in shape.get("anyOf", [shape]) if each.get("type") != "null"])
            if name == "seat":
                return place
            if "enum" in shape:
                return random.choice(shape["enum"])
            match shape.get("type"):
                case "boolean":
                    return random.random() < 0.5
                case "integer" if (most := shape.get("maximum", 0)) < 1000:
                    return random.randint(shape.get("minimum", 0), min(most or 99, random.choice((3, len(DECK)))))
                case "integer":
                    return random.choice(hints.amounts)
                case "array":
                    return hand if "$ref" not in shape["items"] else []
            return "Why not." if name == "reason" else random.choice(cards + random.sample(DECK, 2))

        wanted = [name for name in schema["properties"] if name in schema.get("required", ()) or random.random() < 0.5]
        return {name: value(name, schema["properties"][name]) for name in wanted}
