"""A house game's rules in words, for its players. It gives no strategy."""

from collections.abc import Iterator
from typing import NamedTuple

from service.basics.formatting import counted, listed, money
from service.games.house.definition import Decision, Definition
from service.games.house.ranking import Category
from service.games.house.terms import odds_text
from service.games.house.wagers import Payout, Wager
from service.games.money import Money
from service.reports.document import Block, Document, ReportTable, Section, Text

_CARDS = {
    "first_three": "the three cards first dealt",
    "kept_cards": "the cards you keep",
    "final_hand": "your final hand",
}
_UNQUALIFIED = {
    "win": "it wins, whatever you hold",
    "push": "it is returned",
    "compare": "the hands are still compared",
}
_OTHERWISE = "It loses if the dealer beats you, and is returned on a tie."
_ROUNDED = {"down": "down to a multiple of", "up": "up to a multiple of", "nearest": "to the nearest"}
_EXAMPLES = ("K-9-4", "8-8-3", "Q-7-2 of one suit", "6-5-4", "9-9-9", "8-7-6 of one suit", "A-K-Q of one suit")


class Offer(NamedTuple):
    """A game as one table offers it."""

    game: Definition
    cap: Money | None = None
    currency: str = ""


def rules_card(offer: Offer) -> Document:
    sections = [Section("How to play", list(how_to_play(offer))), Section("What it pays", list(what_it_pays(offer)))]
    return Document(offer.game.title, "Rules for players", "", footer(offer.game), sections)


def footer(game: Definition) -> str:
    return f"{game.title} · definition {game.fingerprint[:12]}"


def how_to_play(offer: Offer) -> Iterator[Block]:
    game = offer.game
    dealer = "three" if game.dealer.cards == 3 else "four, and plays the best three"
    yield Text(" ".join(_placing(game)), "Bet.")
    yield Text(
        f"One deck of 52 cards is shuffled for each round. You get three cards. The dealer gets {dealer}.", "Deal."
    )
    yield Text("Look at your cards, and do one of these things.", "Decide.")
    choices = [(decision.title, _deciding(game, decision)) for decision in game.decisions]
    yield ReportTable(
        "", ("Decision", "What you do"), [*choices, ("Fold", "Give up your hand, and lose every wager.")], 2
    )
    if any(decision.needs for decision in game.decisions):
        yield Text(
            "A bet that your hand did not allow counts as the most that it did, or as a fold if it allowed none."
        )
    least = game.dealer.qualifies_with
    qualifies = f"The dealer qualifies with {least} or better." if least else "The dealer always qualifies."
    yield Text(f"The dealer turns the cards over, and the better hand wins. {qualifies}", "Showdown.")


def _placing(game: Definition) -> Iterator[str]:
    ante = game.placed[0].title
    equal = [wager.title for wager in game.placed if wager.placed == "equal_to_ante"]
    yield f"Place the {ante}, and the same amount on the {listed(equal)}." if equal else f"Place the {ante}."
    for placed, verb in (("required", "must also place"), ("optional", "may add")):
        titles = [wager.title for wager in game.side_wagers if wager.placed == placed]
        if titles:
            noun = "wagers" if len(titles) > 1 else "wager"
            yield f"You {verb} the {listed(titles)} {noun}."


def _deciding(game: Definition, decision: Decision) -> str:
    ante = game.placed[0].title
    amount = f"the same as the {ante}" if decision.bet == 1 else counted(decision.bet, ante)
    swap = ", then discard one card and take the next from the deck" if decision.swap else ""
    needs = f" Only with {decision.needs} or better." if decision.needs else ""
    return f"Place the {game.bet.title} bet: {amount}{swap}.{needs}"


def what_it_pays(offer: Offer) -> Iterator[Block]:
    game, cap, currency = offer
    for payout in game.payouts:
        yield Text(" ".join(_settling(game, payout)), f"{payout.title}.")
    tabled = [payout for payout in game.payouts if payout.paytable]
    rows = [(hand.label, _EXAMPLES[hand], *(_pay(payout, hand) for payout in tabled)) for hand in reversed(Category)]
    note = (
        "A-2-3 is the lowest straight, and K-A-2 is none. Suits are equal. Between hands of one kind, higher cards win."
    )
    yield ReportTable(
        "Hands, best first", ("Hand", "For example", *(payout.title for payout in tabled)), rows, 2, note=note
    )
    if game.rounding:
        yield Text(
            f"A win at fractional odds is rounded {_ROUNDED[game.rounding.wins]} {money(game.rounding.to, currency)}."
        )
    if cap:
        yield Text(f"The most that one seat can win in a round, on all its wagers together, is {money(cap, currency)}.")


def _settling(game: Definition, payout: Payout) -> Iterator[str]:
    cards = _CARDS[payout.judged_on] if game.swapping else "your hand"
    if not isinstance(payout, Wager):
        stake = next(wager.title for wager in game.wagers if wager.name == payout.stake)
        when = "if you beat the dealer" if payout.against_dealer else "whatever the dealer holds"
        yield f"Paid on the {stake} stake for {cards}, as in the table, {when}. It needs no wager of its own."
    elif payout.pays is not None:
        yield f"Wins {odds_text(payout.pays)} if you beat the dealer. {_OTHERWISE}"
    elif payout.against_dealer:
        yield f"If you beat the dealer it pays for {cards}, as in the table, and is returned with any other hand."
        yield _OTHERWISE
    else:
        yield f"Pays for {cards}, as in the table, whatever the dealer holds. Any other hand loses."
    if payout.judged_on == "kept_cards" and game.swapping:
        yield "After a swap the two cards kept are a pair or nothing."
    if payout.against_dealer and game.dealer.qualifies_with:
        yield f"If the dealer does not qualify, {_UNQUALIFIED[payout.if_dealer_does_not_qualify]}."


def _pay(payout: Payout, hand: Category) -> str:
    pay = payout.pay(hand)
    if pay:
        return odds_text(pay)
    is_bonus = payout.stake != payout.name
    return "–" if pay is None or is_bonus else "push"
