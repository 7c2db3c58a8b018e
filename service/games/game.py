"""The interface of every game. Tables, the ledger, pages and `verify` know a game only through this.

A round stands alone: `begin` makes its first state from the rules and from what the round before carried over, and
`apply` folds in its events. So a restart replays one round, never the history, and any round can be settled again.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct
from pydantic import BaseModel, ConfigDict, StringConstraints

from service.games.banked import WagerLine, WagerTitle
from service.games.cards import Card
from service.games.money import Money
from service.games.observations import Observation, Place, Sources
from service.games.shapes import Record, View

Json = dict[str, Any]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class Model(BaseModel):
    """The base of rules, settings and commands. A mistyped key is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Command(Model):
    """A command's own fields. The table takes off `id`, `type`, `round` and a supervisor's credentials first."""

    supervisors_only: ClassVar[bool] = False


class Refusal(Exception):
    """A command that is not carried out. The message names the cause, and never depends on a face-down card."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


NEEDS_SUPERVISOR = "needs_supervisor"
"""The code of a refusal that a supervisor's credentials would lift."""


EVENT_CLASSES: dict[str, type["Event"]] = {}
"""Every class of event that has been defined, by its `type`."""


class Event(Struct, frozen=True, omit_defaults=True):
    """A fact for the ledger. Each type of event is a subclass, whose fields are stored for good.

        class TipGiven(Event, frozen=True):
            type = "tip_given"
            seat: int
            amount: Money

    A field that has its default value is not stored. To change a class's fields, raise its `version`, and teach
    `ledger/older_shapes.py` to turn the old shape into the new.
    """

    type: ClassVar[str]
    version: ClassVar[int] = 1

    sealed_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that hold cards of the *next* round, such as a deck's order or a card that was pulled early.

    The other fields are opened to auditors once this round is over. These are never exported, and reach the next
    round's record through `carry`. Each needs a default, which it has when `verify` replays a round.
    """

    def __init_subclass__(cls) -> None:
        event_type = vars(cls).get("type")
        if isinstance(event_type, str) and EVENT_CLASSES.setdefault(event_type, cls) is not cls:
            raise TypeError(f"two classes of event have the type {event_type!r}")


class Context(NamedTuple):
    """What a decision may depend on besides the state. Whatever matters later must go into the events."""

    now_ms: int = 0
    supervised: bool = False  # given by a supervisor, or with one's credentials
    watched: frozenset[int] = frozenset()  # seats whose discards are always asked
    shoe_online: bool = True
    last_hands: frozenset[Card] = frozenset()  # the cards in the round before's hands; given only with `count_stub`


class HandCard(NamedTuple):
    """One card of a finished hand, and how it came to be known."""

    card: Card
    source: Literal["read", "typed", "unobserved"]
    note: str = ""  # such as "drawn" or "discard"


class HandLine(NamedTuple):
    """One hand of a finished round, in a form that pages can show for any game."""

    place: Place
    cards: Sequence[HandCard]
    text: str
    net: Money | None


class HandFormat(NamedTuple):
    """What a form needs to know to take a hand down."""

    cards: int  # in a seat's hand
    dealer_cards: int = 0
    decisions: Mapping[str, str] = {}  # each one's label
    swaps: frozenset[str] = frozenset()  # the decisions that have a discard and a drawn card


RulesT = TypeVar("RulesT", bound=Model)
StateT = TypeVar("StateT")


@dataclass(frozen=True)
class Game(Generic[RulesT, StateT]):
    """All that the rest of the service knows of a game."""

    name: str
    title: str
    seats: int

    banked: bool
    """Whether players bet against the house. Otherwise they play each other, and the house takes at most a rake."""

    wagers: Mapping[str, str]
    """The name and label of each wager that has `limits` in the rules, which a supervisor may change."""

    written: HandFormat

    rules: type[RulesT]
    """The table's settings for this game. Every one has a default."""

    commands: Mapping[str, type[Command]]

    paying: frozenset[str]
    """The commands that say chips have gone to a player. They wait while a large payout needs approval."""

    neutral: frozenset[str]
    """The commands that decide no seat's result, so that a supervisor who gives one has moved no money."""

    large_sum: Callable[[RulesT], Money]
    """Gives the sum above which a table with these rules needs a second person, unless the venue sets another."""

    begin: Callable[[RulesT, Sources, Json | None, int], StateT]
    """Gives a round's first state, from what `carry` gave (None for a table's first round) and a `rules_version`."""

    check: Callable[[StateT, str, bool], Refusal | None]
    """Says why a command of this type cannot be given now. The flag is `supervised`. This also decides the buttons."""

    decide: Callable[[StateT, Command, Context], list[Event]]
    """Gives at least one event, or raises Refusal. It is called only when `check` has passed."""

    observe: Callable[[StateT, Observation, Context], list[Event]]

    apply: Callable[[StateT, Event], StateT]
    """Gives the next state. The old one is left as it was, since a write may fail."""

    view: Callable[[StateT], View]

    cards_face_up: Callable[[StateT], bool]
    """Whether hands are being shown, which is the only time in a round that an overhead camera may look."""

    dealt_in: Callable[[StateT], Collection[int]]
    """Gives the seats that have a hand, once bets are closed. It stays its player's, whoever takes the seat next."""

    awaits_first_card: Callable[[StateT], bool]
    """Whether a deal has begun whose first card the shoe has yet to read. A dead shoe shows in no other way."""

    for_money: Callable[[StateT], bool]
    """Whether the chips are money. For play chips the record has `cash: false`."""

    deadline_ms: Callable[[StateT], int | None]
    """Gives the time at which the game wants a Tick."""

    is_idle: Callable[[StateT], bool]
    """Whether nothing is at stake, so that the round can begin again from `carry` with other rules."""

    carry: Callable[[StateT], Json]
    """Gives what the next round inherits from a round that is over, or idle."""

    record: Callable[[StateT], Record | None]
    """Gives the result in full, once the round is over, in plain JSON."""

    correction: type[Command]
    """The fields of the `correct` command, `reason` among them."""

    vet_correction: Callable[[StateT, Record, Command], Command]
    """Gives a new correction as it is to be stored, or raises Refusal. It takes the round's last state."""

    correct: Callable[[RulesT, Record, Command], Record]
    """Gives a finished round's record as corrected, or raises Refusal. It must go on taking every stored correction."""

    corrects_stack: Callable[[StateT, str], bool]
    """Whether a command of this type would now change a seat's `stack` on a supervisor's word alone."""

    conceal: Callable[[Record], Record]
    """Gives a record without the cards that were never turned over, or anything that depends on them."""

    hands: Callable[[Record], list[HandLine]]
    """Lays a record out for display, whether or not it is concealed."""

    narrate: Callable[[Event], str]
    """Gives an event as a sentence, for an auditor who steps through a finished round."""

    lines: Callable[[Record], list[WagerLine]] = lambda _: []
    """A record's money, by seat and wager. Every `banked` game gives it. A void round or a dead hand has no lines."""

    wager_titles: tuple[WagerTitle, ...] = ()
    """Every wager that `lines` can name, in the order in which reports list them."""

    mark_amounts: Callable[[str], str] = lambda sentence: sentence
    """Writes as money any amounts that `narrate` left bare, in a sentence of a round played for money."""

    spots: Mapping[str, str] = field(default_factory=dict)
    """The name and label of each of a seat's betting spots, for an overhead camera to watch."""

    bets_are_closed: Callable[[StateT], bool] = lambda _: False
    """Whether those spots are to be watched."""

    rules_version: int = 1
    """Raised when a rule changes so that old events would replay differently. Each round names the one that it had."""

    engine: str = ""
    """The folder of a game that shares its code with others."""

    @property
    def kind(self) -> str:
        """The name of its folder in `service/games/`, and of its tablet's in `templates/static/`."""
        return self.engine or self.name


AnyGame = Game[Any, Any]
