"""A finished round in plain JSON, and that record concealed or laid out for display."""

from collections.abc import Mapping
from typing import cast

from service.games.cards import UNKNOWN, Card
from service.games.custody.state import Cards
from service.games.game import HandCard, HandLine, Json
from service.games.house.deal import DealtHands, assign
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.events import RoundFinished
from service.games.house.fitting import PossibleHand, known
from service.games.house.ranking import best_three, category, strength
from service.games.house.rules import HouseRules
from service.games.house.settlement import Settlement, settle_void, staked
from service.games.house.showdown import TableShowdown, camera_counts, showdown
from service.games.house.state import HAND, HouseRound
from service.games.money import to_major
from service.games.observations import Place
from service.games.shapes import Fields, Record

_READERS = ("shoe", "shuffler", "shoe+shuffler", "camera")


def result_fields(game: Definition, stakes: Stakes, settlement: Settlement | None, standing: str | None) -> Json:
    """Gives the fields of a seat's record that hold its result. A seat with no settlement is void."""
    outcome, nets, withheld = settlement or settle_void(game)
    result = {
        "outcome": outcome,
        **dict(zip(game.net_names, nets, strict=True)),
        "net": sum(nets) - withheld,
        "staked": 0 if outcome == "void" else staked(game, stakes, FOLD if outcome == "fold" else standing),
    }
    return result | {"withheld": withheld} if withheld else result


def seat_record(
    game: Definition,
    seat: int,
    stakes: Stakes,
    decision: str | None,
    hand: PossibleHand,
    settlement: Settlement | None,
    standing: str | None = None,
) -> Json:
    """Gives a seat's record, with the keys in their stored order."""
    result = result_fields(game, stakes, settlement, standing)
    at_risk = result.pop("staked")
    record = {
        "seat": seat,
        **game.by_name(stakes),
        "cards": list(hand.dealt),
        "decision": decision,
        "discard": None if hand.discard == UNKNOWN else hand.discard,
        "drawn": hand.drawn,
        "final": list(hand.final) or None,
        **result,
        "paid_net": result["net"],
        "staked": at_risk,
        "discard_asked": "",
        "sources": {},
        "ruling": None,
        "answers_changed": 0,
        "camera_overruled": None,
    }
    return record if standing in (None, decision) else record | {"standing": standing}


def totals(seats: list[Json]) -> Json:
    return {
        "seats": seats,
        "staked": sum([seat["staked"] for seat in seats]),
        "house_net": -sum([seat["net"] for seat in seats]),
        "house_paid_net": -sum([seat["paid_net"] for seat in seats]),
    }


def round_record(rules: HouseRules, source: str, dealer_cards: Cards, seats: list[Json]) -> Json:
    return {
        "status": "finished",
        "reason": None,
        "source": source,
        "deal": rules.deal,
        "dealer_cards": list(dealer_cards),
        "dealer_sources": {},
        "dealer_camera_overruled": None,
        "deck": [],
        "held": False,
        "holds": [],
        "unverified": False,
        "corrections": [],
        **totals(seats),
    }


def from_source(source: str, cards: tuple[Card | None, ...]) -> dict[Card, str]:
    return {card: source for card in cards if card and card != UNKNOWN}


def _source(state: HouseRound) -> str:
    order = state.closed and state.custody.usable_order
    if state.custody.by_shoe:
        return "shoe+shuffler" if order else "shoe"
    if order:
        return "shuffler"
    return "camera" if state.answers.seen else "typed"


def _sources(state: HouseRound, deal: DealtHands, place: Place, source: str) -> dict[Card, str]:
    sources = dict.fromkeys(deal.held_by(place), source)
    if sources.pop(UNKNOWN, None):
        answers = state.answers
        for card in from_source("", (*answers.shown.get(place, ()), answers.discards.get(place))):
            sources.setdefault(card, "camera" if card in answers.seen.get(place, ()) else "typed")
    return sources


def _why_discard_is_known(state: HouseRound, deal: DealtHands, seat: int) -> str:
    """Says why a discard is known, since statistics must allow for the cards having had a say in that."""
    answers = state.answers
    if answers.seen and camera_counts(state, deal, seat):
        return "camera"
    return "always" if seat in answers.always or (state.custody.unverified and not state.custody.by_hand) else "for_pay"


def _seats(state: HouseRound, deal: DealtHands, table: TableShowdown | None, source: str) -> list[Json]:
    game = state.game
    decisions = state.decisions
    rulings = state.rulings
    answers = state.answers
    verdicts = table.verdicts if table else {}
    settlements = table.settlements if table and isinstance(state.ending, RoundFinished) else {}
    seats = []
    for seat, stakes in state.wagers.items():
        ruling = rulings.get(seat)
        verdict = verdicts.get(seat)
        settlement = settlements.get(seat)
        hand = known(verdict.fits) if verdict else PossibleHand(deal.hands[seat], None, None, ())
        decision = decisions.get(seat)
        if ruling:
            decision = FOLD if ruling == "fold" else None
        standing = verdict.standing if verdict and settlement else decision
        result = seat_record(game, seat, stakes, decision, hand, settlement, standing)
        result["sources"] = _sources(state, deal, seat, source)
        result["ruling"] = ruling
        if result["discard"]:
            result["discard_asked"] = _why_discard_is_known(state, deal, seat)
        if answers.changed or answers.overruled:
            result["answers_changed"] = answers.changed.count(seat)
            result["camera_overruled"] = _overruled(state, seat)
        seats.append(result)
    return seats


def _overruled(state: HouseRound, place: Place) -> list[Card] | None:
    return list(state.answers.overruled.get(place, ())) or None


def played_record(state: HouseRound, status: str, reason: str | None) -> Record:
    table = showdown(state) if state.revealed else None
    deal = table.deal if table else assign(state)
    source = _source(state)
    seats = _seats(state, deal, table, source)
    result = round_record(state.rules, source, table.dealer.cards if table else deal.hands["dealer"], seats)
    result.update(
        status=status,
        reason=reason,
        dealer_sources=_sources(state, deal, "dealer", source),
        dealer_camera_overruled=_overruled(state, "dealer"),
        deck=list(deal.deck + state.custody.counted_stub if source == "shoe" else deal.deck),
        held=bool(state.custody.holds),
        holds=list(state.custody.holds),
        unverified=state.custody.unverified,
    )
    return cast(Record, result)


def conceal(record: Fields) -> Record:
    """Leaves out folded, dead and voided hands and the deck. A played hand's first three were on every screen."""
    hidden = {"cards": None, "discard": None, "drawn": None, "final": None, "camera_overruled": None}
    seats = [
        seat | hidden | {"sources": {}, "discard_asked": ""} if seat["outcome"] in ("fold", "void") else seat
        for seat in record["seats"]
    ]
    concealed = {**record, "seats": seats, "deck": [], "concealed": True}
    if record["status"] == "void":
        concealed |= {"dealer_cards": None, "dealer_sources": {}, "dealer_camera_overruled": None}
    return cast(Record, concealed)


def _card(card: Card, sources: Mapping[Card, str], note: str) -> HandCard:
    if card == UNKNOWN:
        return HandCard(card, "unobserved", note)
    return HandCard(card, "read" if sources.get(card) in _READERS else "typed", note)


def _name(cards: list[Card] | None) -> str:
    return category(strength(best_three(cards))).label if cards and UNKNOWN not in cards else ""


def _seat_line(game: Definition, seat: Json) -> HandLine:
    dealt = seat["cards"] or [UNKNOWN] * HAND
    final = seat["final"]
    drawn = seat["drawn"]
    if drawn == UNKNOWN and final and UNKNOWN not in final:  # the final hand is known, but not which card was drawn
        notes = [*((card, "") for card in final), (seat["discard"] or UNKNOWN, "discard")]
    else:
        notes = [(card, "discard" if card == seat["discard"] else "") for card in dealt]
        notes += [(drawn, "drawn")] if drawn else []
    if seat["outcome"] in ("fold", "void"):
        text = {"dead": "Dead hand", "fold": "Folded by a supervisor"}.get(seat["ruling"], seat["outcome"].capitalize())
    else:
        text = ", ".join(filter(None, (game.decision_titles[seat["decision"]], _name(final), seat["outcome"])))
    if "standing" in seat:
        text += f" (the hand allowed only {game.decision_titles[seat['standing']]})"
    if "withheld" in seat:
        text += f", with {to_major(seat['withheld'])} withheld by the cap"
    return HandLine(seat["seat"], [_card(card, seat["sources"], note) for card, note in notes], text, seat["net"])


def hands(game: Definition, record: Fields) -> list[HandLine]:
    cards = record["dealer_cards"] or [UNKNOWN] * game.dealer.cards
    best = cards if UNKNOWN in cards else best_three(cards)
    dealer = [_card(card, record["dealer_sources"], "" if card in best else "not played") for card in cards]
    seats = [_seat_line(game, seat) for seat in record["seats"]]
    if record.get("withdrawn"):
        seats = [line._replace(text="Withdrawn") for line in seats]
    return [HandLine("dealer", dealer, _name(cards), None), *seats]
