"""What every role may see of the deck: counts, positions and advice, and never a face."""

from collections.abc import Callable

from service.games.cards import UNKNOWN
from service.games.custody.commands import last_position
from service.games.custody.state import Custody, DealProgress
from service.games.shapes import DeckView, HoldView, Reminder

_COUNT = (
    "Stop dealing, and count the cards on the felt. If the tablet has counted as many, resume. "
    "If not, mark the cards that were missed, or finish the round by hand."
)
_DECK = "Call the supervisor to check the deck, and to change it if it is wrong."
_ADVICE = {
    "draw_count": (
        "Check each seat's decision against the felt, and deal any card still owed. "
        "If all is right, a card was missed or pulled by mistake: mark it, or finish the round by hand."
    ),
    "duplicate_card": (
        "Call the supervisor. If the tablet has counted one card more than the felt has, that card was read twice. "
        "If the counts agree, resume: the doubtful cards are asked for at the showdown."
    ),
    "card_mismatch": (
        "Leave every card where it is, and call the supervisor, who can check the decisions, "
        "repair the readings or finish the round by hand."
    ),
    "jam": "Clear the jam without showing a card, and check the count before you resume.",
    "exposed_card": "Call the supervisor, who can burn the card, finish the round by hand or void it.",
    "foreign_card": _DECK,
    "short_deck": _DECK,
    "long_deck": _DECK,
    "restored": "Move no chips. A supervisor must check with the dealer, the felt and CCTV.",
}


def _hold(progress: DealProgress, misdeal_advice: str) -> HoldView | None:
    hold = progress.custody.hold
    if not hold:
        return None
    advice = misdeal_advice if hold.code == "misdeal" else _ADVICE.get(hold.code, _COUNT)
    if hold.code == "duplicate_card" and hold.position is None and not progress.cards_to_come:
        advice = "Call the supervisor to check the deck and the cards that were entered."
    code, message, needs_supervisor, position = hold
    return HoldView(code=code, message=message, advice=advice, needs_supervisor=needs_supervisor, position=position)


def _positions(progress: DealProgress, deal: list[str]) -> list[str]:
    """Gives what became of each position, so that a repair can name one without seeing a card."""
    last = last_position(progress)
    positions = range(1, last + 1)
    names = [*deal, *(f"Draw card {turn}" for turn in positions)]
    named = dict(zip(progress.custody.live_positions(last), names, strict=False))
    return [named.get(position, "Burned") for position in positions]


def _count_is_due(custody: Custody, every: int) -> bool:
    """Whether the stub should be counted. A shuffler counts the deck itself."""
    return not custody.sources.deck_count and 0 < every <= custody.uncounted


def _reminders(progress: DealProgress, count_every: int) -> list[Reminder]:
    custody = progress.custody
    due = {}
    reading = progress.cards_to_come and custody.by_shoe
    if custody.shoe_silent and reading and not custody.reads:
        due["shoe_silent"] = "The shoe has read no card. Check it, or go by hand."
    if custody.strays:
        if progress.takes_cards:
            advice = "take them in"
        elif custody.dealt:
            advice = "finish this round and take them in"
        else:
            advice = "start the round and take them in"
        due["out_of_turn"] = f"Cards pulled out of turn: {len(custody.strays)}. If they began a deal, {advice}."
    if reading and UNKNOWN in custody.cards:
        unread = ", ".join(str(position) for position, card in enumerate(custody.cards, 1) if card == UNKNOWN)
        due["unread_card"] = f"Not read: card {unread}. Carry on: an unread card keeps its place."
    if reading and custody.doubted:
        due["check_count"] = "Check that the tablet has counted as many cards as are on the felt."
    if custody.sources.order and not custody.next_order and not custody.dealt:
        due["no_order"] = "Take a freshly shuffled deck from the shuffler."
    if _count_is_due(custody, count_every) and (progress.played_out or not custody.dealt) and custody.stub is None:
        due["count_stub"] = "Count the stub."
    return [Reminder(code=code, message=message) for code, message in due.items()]


def deck_view(progress: DealProgress, count_every: int, deal: Callable[[], list[str]], misdeal_advice: str) -> DeckView:
    """Gives the deck's part of a view. `deal` names the deal's cards in order, such as "Seat 2, card 1".

    `misdeal_advice` says what to do about a wrong hand or a player who has left, since each game has its own remedies.
    """
    custody = progress.custody
    repairable = custody.dealt and (custody.hold or not progress.revealed) and not custody.by_hand
    return DeckView(
        hold=_hold(progress, misdeal_advice),
        cards_read=len(custody.cards),
        cards_due=progress.cards_due if custody.by_shoe and custody.dealt else None,
        unverified=custody.unverified,
        by_hand=custody.by_hand,
        by_shoe=custody.by_shoe,
        positions=_positions(progress, deal()) if repairable else [],
        out_of_turn=len(custody.strays),
        stub_read=None if custody.stub is None else len(custody.stub),
        reminders=_reminders(progress, count_every),
    )
