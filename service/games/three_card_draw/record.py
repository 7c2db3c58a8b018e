"""A finished round in plain JSON, and that record concealed or laid out for display."""

from collections.abc import Mapping
from typing import cast

from service.games.cards import UNKNOWN, Card
from service.games.game import HandCard, HandLine, Json
from service.games.observations import Place
from service.games.shapes import Fields, Record
from service.games.three_card_draw.deck import Deal, assign
from service.games.three_card_draw.fitting import Fit, known
from service.games.three_card_draw.ranking import best_three, category, strength
from service.games.three_card_draw.rules import Rules, Wager
from service.games.three_card_draw.settlement import VOID, Decision, Settlement
from service.games.three_card_draw.showdown import Showdown, camera_counts, showdown
from service.games.three_card_draw.state import Cards, Round

_READERS = ("shoe", "shuffler", "shoe+shuffler", "camera")


def seat_record(seat: int, wager: Wager, decision: Decision | None, hand: Fit, settlement: Settlement) -> Json:
    outcome, ante_net, play_net, bonus_net, first3_net = settlement
    net = ante_net + play_net + bonus_net + first3_net
    return {
        "seat": seat,
        "ante": wager.ante,
        "first3": wager.first3,
        "cards": list(hand.dealt),
        "decision": decision,
        "discard": None if hand.discard == UNKNOWN else hand.discard,
        "drawn": hand.drawn,
        "final": list(hand.final) or None,
        "outcome": outcome,
        "ante_net": ante_net,
        "play_net": play_net,
        "bonus_net": bonus_net,
        "first3_net": first3_net,
        "net": net,
        "paid_net": net,
        "staked": 0 if outcome == "void" else wager.first3 + wager.ante * (1 if outcome == "fold" else 2),
        "discard_asked": "",
        "sources": {},
        "ruling": None,
        "answers_changed": 0,
        "camera_overruled": None,
    }


def totals(seats: list[Json]) -> Json:
    return {
        "seats": seats,
        "staked": sum([seat["staked"] for seat in seats]),
        "house_net": -sum([seat["net"] for seat in seats]),
        "house_paid_net": -sum([seat["paid_net"] for seat in seats]),
    }


def round_record(rules: Rules, source: str, dealer_cards: Cards, seats: list[Json]) -> Json:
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


def _source(state: Round) -> str:
    if state.shoe:
        return "shoe+shuffler" if state.order else "shoe"
    return "shuffler" if state.order else "camera" if state.answers.seen else "typed"


def _sources(state: Round, deal: Deal, place: Place, source: str) -> dict[Card, str]:
    sources = dict.fromkeys(deal.held_by(place), source)
    if sources.pop(UNKNOWN, None):
        answers = state.answers
        for card in from_source("", (*answers.shown.get(place, ()), answers.discards.get(place))):
            sources.setdefault(card, "camera" if card in answers.seen.get(place, ()) else "typed")
    return sources


def _why_discard_is_known(state: Round, deal: Deal, seat: int) -> str:
    """Statistics must know whether the cards had a say in it. Confirming an unverified round shows every discard."""
    answers = state.answers
    if answers.seen and camera_counts(state, deal, seat):
        return "camera"
    return "always" if seat in answers.always or (state.unverified and not state.by_hand) else "for_pay"


def _seat(state: Round, seat: int, deal: Deal, table: Showdown | None, source: str) -> Json:
    ruling = state.rulings.get(seat)
    verdict = table.verdicts.get(seat) if table else None
    hand = known(verdict.fits) if verdict else Fit(deal.hands[seat], None, None, ())
    settlement = table.settlements[seat] if table and state.ending and state.ending[0] == "finished" else None
    decision = state.decisions.get(seat) if not ruling else "fold" if ruling == "fold" else None
    result = seat_record(seat, state.wagers[seat], decision, hand, settlement or VOID)
    result["sources"], result["ruling"] = _sources(state, deal, seat, source), ruling
    if result["discard"]:
        result["discard_asked"] = _why_discard_is_known(state, deal, seat)
    if state.answers.changed or state.answers.overruled:
        result["answers_changed"] = state.answers.changed.count(seat)
        result["camera_overruled"] = _overruled(state, seat)
    return result


def _overruled(state: Round, place: Place) -> list[Card] | None:
    return list(state.answers.overruled.get(place, ())) or None


def played_record(state: Round, status: str, reason: str | None) -> Record:
    table = showdown(state) if state.revealed else None
    deal, source = table.deal if table else assign(state), _source(state)
    seats = [_seat(state, seat, deal, table, source) for seat in state.wagers]
    result = round_record(state.rules, source, table.dealer.cards if table else deal.hands["dealer"], seats)
    result.update(
        status=status,
        reason=reason,
        dealer_sources=_sources(state, deal, "dealer", source),
        dealer_camera_overruled=_overruled(state, "dealer"),
        deck=list(deal.deck + state.counted_stub if state.shoe and not state.order else deal.deck),
        held=bool(state.holds),
        holds=list(state.holds),
        unverified=state.unverified,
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


def _seat_line(seat: Json) -> HandLine:
    dealt, final, drawn = seat["cards"] or [UNKNOWN] * 3, seat["final"], seat["drawn"]
    if drawn == UNKNOWN and final and UNKNOWN not in final:  # the final hand is known, but not which card was drawn
        notes = [*((card, "") for card in final), (seat["discard"] or UNKNOWN, "discard")]
    else:
        notes = [(card, "discard" if card == seat["discard"] else "") for card in dealt]
        notes += [(drawn, "drawn")] if drawn else []
    if seat["outcome"] in ("fold", "void"):
        text = {"dead": "Dead hand", "fold": "Folded by a supervisor"}.get(seat["ruling"], seat["outcome"].capitalize())
    else:
        text = ", ".join(filter(None, (seat["decision"].capitalize(), _name(final), seat["outcome"])))
    return HandLine(seat["seat"], [_card(card, seat["sources"], note) for card, note in notes], text, seat["net"])


def hands(record: Fields) -> list[HandLine]:
    cards = record["dealer_cards"] or [UNKNOWN] * 4
    best = cards if UNKNOWN in cards else best_three(cards)
    dealer = [_card(card, record["dealer_sources"], "" if card in best else "not played") for card in cards]
    return [HandLine("dealer", dealer, _name(cards), None), *map(_seat_line, record["seats"])]
