"""The deck's commands: their fields, when they may be given, and what they do. Names and fields are public."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field, Strict

from service.games.alerts import AlertKind, AlertRaised
from service.games.cards import DECK
from service.games.custody.events import (
    CardsDropped,
    PlayResumed,
    ReadingRepaired,
    StubCountCancelled,
    StubCounted,
    StubCountStarted,
    WentByHand,
)
from service.games.custody.holds import hold_and_alert, name_of
from service.games.custody.state import Cards, Custody, DealProgress, RepairKind, agree, repeats
from service.games.game import NEEDS_SUPERVISOR, Command, Context, Event, Refusal

Position = Annotated[int, Strict(), Field(ge=1, le=2 * len(DECK))]

_PROBLEMS = {
    "exposed_card": "The dealer reports an exposed card.",
    "foreign_card": "The dealer reports a card that is not of this deck.",
    "jam": "The dealer reports a jam.",
    "misdeal": "The dealer reports a hand with the wrong cards, or a player who has left.",
}


class StopPlay(Command):
    problem: Literal["exposed_card", "foreign_card", "jam", "misdeal"]


class CardsDontMatch(Command):
    seat: Annotated[int, Strict(), Field(ge=1, le=7)] | Literal["dealer"] | None = None


class Resume(Command):
    by_hand: bool = False


class Repair(Command):
    kind: RepairKind
    position: Position | None = None
    replaced_by: Position | Literal["next"] | None = None  # the card that takes a burned one's place


class TakeCards(Command):
    last: Position | None = None


class CountStub(Command):
    cards: Annotated[int, Strict(), Field(ge=0, le=999)] | None = None  # those that the shoe read, if left out


def refusal(custody: Custody, revealed: bool, command: str, supervised: bool) -> Refusal | None:
    """Gives what the deck has against a command, once its game has none. None of this looks at a card."""
    if command in ("stop_play", "cards_dont_match", "go_by_hand", "start_stub_count", "count_stub") and custody.hold:
        return Refusal("held", "The table is held: resume first.")
    match command:
        case "resume" if not custody.hold:
            return Refusal("not_held", "The table is not held.")
        case "go_by_hand" if custody.by_hand:
            return Refusal("by_hand", "This round is already played by hand.")
        case "repair" if revealed and not custody.hold:
            return Refusal("revealed", "Once cards are shown, hold the table first.")
        case "repair" | "go_by_hand" if revealed and not supervised:
            return Refusal(NEEDS_SUPERVISOR, "Once cards are shown, this needs a supervisor.")
        case "repair" | "resume" if custody.hold and custody.hold.needs_supervisor and not supervised:
            return Refusal(NEEDS_SUPERVISOR, "This hold needs a supervisor.")
        case "take_cards" | "drop_cards" if not custody.strays:
            return Refusal("no_cards", "No card was pulled out of turn.")
        case "take_cards" if custody.repairs or not custody.by_shoe:
            return Refusal("repaired", "The readings have been repaired or set aside.")
        case "start_stub_count" if not custody.sources.shoe:
            return Refusal("no_shoe", "This table has no shoe.")
        case "cancel_stub_count" if custody.stub is None:
            return Refusal("no_count", "The stub is not being counted.")
    return None


def resuming(custody: Custody, command: Resume) -> list[Event]:
    """Gives the events that lift a hold. The game must first have checked its own count of the cards."""
    set_aside = [WentByHand()] if command.by_hand and not custody.by_hand else []
    return [*set_aside, PlayResumed()]


def strays_to_take(custody: Custody, last: int | None) -> Cards:
    if last and last > len(custody.strays):
        raise Refusal("no_cards", f"Only {len(custody.strays)} cards were pulled out of turn.")
    return custody.strays[-(last or len(custody.strays)) :]


def doubts_on_taking(custody: Custody, taken: Cards) -> list[Event]:
    cards = taken + custody.reads
    if repeats(cards):
        return hold_and_alert(custody, AlertKind.DUPLICATE_CARD, "A card was read twice among those taken in.")
    if not agree(cards, custody.usable_order):
        return hold_and_alert(custody, AlertKind.CARD_MISMATCH, "The cards taken in are not in the shuffler’s order.")
    return []


def ending_count(custody: Custody) -> list[Event]:
    """Gives up any open count of the stub. This goes before whatever moves a round on, or it would swallow a deal."""
    if custody.stub is None:
        return []
    cancelled = StubCountCancelled()
    if not custody.stub:
        return [cancelled]
    # They may have been dealt, and looked at before the wagers were entered.
    return [
        cancelled,
        AlertRaised(AlertKind.CARD_OUT_OF_TURN, "Cards were pulled for a count of the stub that was never finished."),
    ]


def last_position(progress: DealProgress) -> int:
    return len(progress.custody.cards) if progress.custody.by_shoe else progress.most_cards


def _replacement(progress: DealProgress, position: int, given: int | str | None) -> int | None:
    """Gives the position of the card that takes a burned one's place, or None where it is simply the one after it.

    Once later cards are out, only the dealer knows whether they moved up a place or stayed in the hands that had them.
    """
    custody = progress.custody
    if custody.by_hand:
        return None
    last = last_position(progress)
    if given is None and position < last:
        raise Refusal("needs_replacement", f"Later cards are out, so say which one takes the place of card {position}.")
    burned = custody.burned
    replacements = {each for each in burned.values() if each}
    if last in burned and not burned[last]:  # the next card is spoken for
        replacements.add(last + 1)
    next_card = max([last, *replacements]) + 1
    chosen = given if isinstance(given, int) else next_card
    is_in_order = all(between in burned for between in range(position + 1, chosen))
    if not position < chosen <= next_card or chosen in burned or (chosen in replacements and not is_in_order):
        raise Refusal("no_position", f"Card {chosen} cannot take the place of card {position}.")
    return None if is_in_order and position not in replacements else chosen


def repair(progress: DealProgress, command: Repair) -> list[Event]:
    """Takes a repair on trust, whatever the cards are, since a refusal that depended on a card would give it away."""
    custody = progress.custody
    kind = command.kind
    if not custody.by_shoe and kind != "burned":
        raise Refusal("no_shoe", "No shoe is reading this round, so a card can only be burned.")
    if custody.usable_order and not custody.by_shoe and not command.position:
        raise Refusal("no_position", "No shoe is reading this round, so say which card was burned.")
    last = last_position(progress)
    if kind == "missed":
        last += 1
    position = command.position or last
    if not 1 <= position <= last:
        raise Refusal(
            "no_position", f"There is no card {max(position, 1)}: {last_position(progress)} have been counted."
        )
    if kind == "missed" and last > max(len(DECK), progress.most_cards):
        raise Refusal("no_position", "The whole deck has been counted already.")
    if kind != "missed" and position in custody.burned:
        raise Refusal("no_position", f"Card {position} has been burned.")
    if kind != "burned" and command.replaced_by:
        raise Refusal("not_burned", "Only a burned card is replaced by another.")
    replaced_by = _replacement(progress, position, command.replaced_by) if kind == "burned" else None
    repaired = ReadingRepaired(kind, position, replaced_by)
    if kind == "burned" and not (custody.hold and custody.hold.code == "exposed_card"):
        return [
            repaired,
            AlertRaised(AlertKind.EXPOSED_CARD, f"Card {position} was burned: exposed, dropped or wrongly pulled."),
        ]
    return [repaired]


def _not_in_stub(progress: DealProgress, due: int, context: Context) -> Cards:
    """Gives the cards that are known to have left the deck whose stub is counted."""
    if progress.played_out:
        read = progress.custody.known[: len(DECK) - due]
        return tuple({*read, *progress.entered})
    return () if due == len(DECK) else tuple(context.last_hands)


def count_stub(progress: DealProgress, command: CountStub, context: Context) -> list[Event]:
    """Ends a count of the stub. Its cards are unsealed only if they prove to be the rest of this round's deck."""
    custody = progress.custody
    read = (custody.stub or ()) if command.cards is None else ()
    if command.cards is None and not read:
        raise Refusal("no_count", "No stub card has been through the shoe: give the number of cards.")
    count = len(read) if command.cards is None else command.cards
    due = progress.stub_size
    if not custody.dealt and count > (due + len(DECK)) / 2:  # the dealer has gathered the cards, and counts them all
        due = len(DECK)
    twice = repeats(_not_in_stub(progress, due, context) + read) if read else []
    complete = count == due and not twice
    events: list[Event] = [StubCounted(count, due, complete, read if complete and progress.played_out else ())]
    if twice:
        message = "The stub has a card that was read or shown before."
        detail = f"Found twice: {' '.join(twice)}."
        return events + hold_and_alert(custody, AlertKind.DUPLICATE_CARD, message, after_round=detail)
    if count != due:
        message = f"{count} cards were counted, and there should be {due}."
        return events + hold_and_alert(custody, AlertKind.SHORT_DECK if count < due else AlertKind.LONG_DECK, message)
    return events


def _stop_play(progress: DealProgress, command: StopPlay) -> list[Event]:
    return hold_and_alert(progress.custody, AlertKind(command.problem), _PROBLEMS[command.problem])


def _cards_dont_match(progress: DealProgress, command: CardsDontMatch) -> list[Event]:
    cards = f"the cards of {name_of(command.seat)}" if command.seat else "the cards"
    message = f"The dealer says that {cards} do not match."
    return hold_and_alert(progress.custody, AlertKind.CARD_MISMATCH, message, command.seat)


def drop_cards(progress: DealProgress, _: Command) -> list[Event]:
    return [CardsDropped(len(progress.custody.strays))]


# `resume`, `take_cards` and `count_stub` depend on a game's own ways of counting and dealing, so each finishes those.
HANDLERS: dict[str, tuple[type[Command], Callable[[DealProgress, Any], list[Event]]]] = {
    "stop_play": (StopPlay, _stop_play),
    "cards_dont_match": (CardsDontMatch, _cards_dont_match),
    "go_by_hand": (Command, lambda *_: [WentByHand()]),
    "repair": (Repair, repair),
    "drop_cards": (Command, drop_cards),
    "start_stub_count": (Command, lambda *_: [StubCountStarted()]),
    "cancel_stub_count": (Command, lambda progress, _: ending_count(progress.custody)),
}

NEUTRAL = frozenset({*HANDLERS, "resume", "count_stub"})
"""The commands that decide no result, since after a hold or a repair every hand is confirmed against the felt."""
