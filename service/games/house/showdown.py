"""The whole table after the reveal: each hand's evidence, its open question and its pay.

The dealer's word comes before the camera's. The camera's stands by itself only where a reader saw the same cards,
since frames that agree can repeat one misreading.
"""

from typing import NamedTuple

from service.games.cards import UNKNOWN
from service.games.house.deal import DealtHands, assign, deal_is_anchored
from service.games.house.fitting import (
    DealerHand,
    HandEvidence,
    Verdict,
    dealer_with,
    fits,
    judge,
    known,
    next_question,
)
from service.games.house.settlement import Settlement, discard_counts, settle_fold, settle_void
from service.games.house.state import HouseRound
from service.games.observations import Place


class TableShowdown(NamedTuple):
    """Every hand's pay or open question, after the reveal."""

    deal: DealtHands
    dealer: DealerHand
    dealer_asked: bool
    verdicts: dict[int, Verdict]  # for the hands that are turned over
    settlements: dict[int, Settlement | None]  # for every seat

    @property
    def settled(self) -> bool:
        return not self.dealer_asked and None not in self.settlements.values()


def read_evidence(deal: DealtHands, place: Place) -> HandEvidence:
    """Gives what the readers alone say of a hand. The dealer's is treated as one that stood."""
    return HandEvidence(deal.hands[place], deal.drawn.get(place))


def camera_counts(state: HouseRound, deal: DealtHands, place: Place) -> bool:
    seen = state.answers.seen.get(place)
    if not seen or place in state.answers.overruled or len(seen) != len(deal.hands[place]):
        return False
    evidence = read_evidence(deal, place)._replace(shown=seen, discard=state.answers.discards.get(place))
    return set(seen) <= set(deal.held_by(place)) and bool(fits(evidence))


def evidence_of(state: HouseRound, deal: DealtHands, place: Place) -> HandEvidence:
    answers = state.answers
    drawn = None
    if shown := answers.shown.get(place, ()):
        drawn = answers.drawn.get(place)
    elif answers.seen and camera_counts(state, deal, place):
        shown = answers.seen[place]
    return HandEvidence(deal.hands[place], deal.drawn.get(place), shown, drawn, answers.discards.get(place))


def must_turn_discard(state: HouseRound, seat: int) -> bool:
    """Whether the discard has to be seen, because the readings of the first three cannot be trusted."""
    if not state.custody.unverified or state.custody.by_hand:
        return False
    return discard_counts(state.game, state.wagers[seat], state.decisions[seat]) and not deal_is_anchored(state)


def _with_checks(state: HouseRound, seat: int, evidence: HandEvidence, verdict: Verdict, unverified: bool) -> Verdict:
    """Adds the questions that are asked even where the pay is known."""
    if unverified and not evidence.shown:
        return verdict._replace(question="cards", settlement=None)
    if seat in state.answers.always and known(verdict.fits).discard == UNKNOWN:
        return verdict._replace(question=next_question(verdict.fits), settlement=None)
    if unverified and not verdict.question and not evidence.discard and must_turn_discard(state, seat):
        return verdict._replace(question="discard", settlement=None)
    return verdict


def showdown(state: HouseRound) -> TableShowdown:
    game = state.game
    cap = state.rules.cap
    deal = assign(state)
    unverified = state.custody.unverified
    dealer_evidence = evidence_of(state, deal, "dealer")
    dealer = dealer_with(game, fits(dealer_evidence)[0].final)
    unconfirmed = unverified and not dealer_evidence.shown
    dealer_asked = unconfirmed
    verdicts: dict[int, Verdict] = {}
    settlements: dict[int, Settlement | None] = {}
    playing = state.playing
    decisions = state.decisions
    has_checks = unverified or state.answers.always
    for seat, stakes in state.wagers.items():
        if seat in playing:
            evidence = evidence_of(state, deal, seat)
            verdict = judge(game, stakes, decisions[seat], fits(evidence), dealer, cap)
            if has_checks:
                verdict = _with_checks(state, seat, evidence, verdict, unverified)
            verdicts[seat] = verdict
            settlements[seat] = None if unconfirmed else verdict.settlement
            dealer_asked = dealer_asked or verdict.needs_dealer
        else:
            settlements[seat] = settle_void(game) if state.rulings.get(seat) == "dead" else settle_fold(game, stakes)
    return TableShowdown(deal, dealer, dealer_asked, verdicts, settlements)
