"""Holding the table, and what the tablet advises. No message here names a card, or depends on a face-down one."""

from service.games.game import Event, Json, alert
from service.games.observations import Place
from service.games.three_card_draw.state import Round

_COUNT = (
    "Stop dealing, and count the cards on the felt. If the tablet has counted as many, resume. "
    "If not, mark the cards that were missed, or finish the round by hand."
)
_DECK = "Call the supervisor to check the deck, and to change it if it is wrong."
_ADVICE = {
    "draw_count": (
        "Check each seat's decision against the felt, and deal any draw card still owed. "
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
    "misdeal": "Call the supervisor, who can add a seat, fold a hand, declare it dead or repair the readings.",
    "foreign_card": _DECK,
    "short_deck": _DECK,
    "long_deck": _DECK,
}


def advice(state: Round, code: str) -> str:
    if code == "duplicate_card" and not state.face_down:
        return "Call the supervisor to check the deck and the cards that were entered."
    return _ADVICE.get(code, _COUNT)


def hold(state: Round, code: str, message: str, *, needs_supervisor: bool, **evidence: object) -> list[Event]:
    """The first cause stays on the tablet, unless a graver one follows."""
    if state.hold and state.hold.needs_supervisor >= needs_supervisor:
        return []
    data: Json = {"code": code, "message": message, "needs_supervisor": needs_supervisor, **evidence}
    return [Event("table_held", data)]


def hold_and_alert(
    state: Round,
    code: str,
    message: str,
    place: Place | None = None,
    after_round: str | None = None,
    **evidence: object,
) -> list[Event]:
    seat = place if isinstance(place, int) else None
    return [
        *hold(state, code, message, needs_supervisor=True, **evidence),
        alert(code, message, seat=seat, after_round=after_round),
    ]
