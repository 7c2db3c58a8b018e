"""A game's optional analysis: what can be known of it beyond its money.

    analysis = analysis_of(closed.rules)      # None for a game that has none
    analysis.price(analysis.wagers[0]).edge   # the main game's exact edge
    analysis.expectation(game.lines(record))  # the mean and variance of the house's win on these stakes

The floor's expectation, the detectors, the report, and the rules and odds pages know a game only through this and its
lines (see `service/games/banked.py`). Where there is no analysis they give the money, and say what they leave out.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import orjson

from service.basics.formatting import money, percent
from service.config.game_file import file_text, shipped_game
from service.games.banked import WagerLine
from service.games.game import AnyGame, Json
from service.games.house.definition import Decision, Definition, Stakes, definition_from
from service.games.house.game import house_game
from service.games.house.paytables import paytables_of
from service.games.house.ranking import Category
from service.games.house.rules import stored_rules
from service.games.house.settlement import staked
from service.games.house.wagers import ANTE
from service.games.money import Money
from service.odds.counting import Floats, Integers, deals
from service.odds.decision_costs import DecisionCosts, decision_costs
from service.odds.expected import Expectation, round_expectation, seat_expectation
from service.odds.frequencies import hand_counts
from service.odds.gains import priced_title, priced_wagers
from service.odds.intervals import Moments
from service.odds.payoffs import Payoffs, payoffs_of
from service.odds.pricing import Odds, Price, odds_of

_JUDGED_ON = {"kept_cards": " on the kept cards", "final_hand": " on the final hand"}


class PricedWager(NamedTuple):
    """An amount that the player chooses, and which so has an edge of its own: the main game, or a side wager."""

    name: str
    title: str
    staked_on: str  # the wager whose line has that amount as its stake
    paid_on: frozenset[str]  # the wagers whose lines add up to its result


class Analysis(NamedTuple):
    """The odds of a game with one table's pays and cap. It is cheap to make, and counts the deals when first asked."""

    definition: Definition
    cap: Money | None = None

    @property
    def game(self) -> AnyGame:
        return house_game(self.definition)

    @property
    def outline(self) -> Hashable:
        """All of the game but its pays. Figures can be added up between analyses that agree in this."""
        return self.dealer_cards, self.definition.wager_names, self.decision_names

    def to_text(self) -> str:
        """Gives the text that a summary stores, and `analysis_from` reads."""
        return orjson.dumps([self.definition.to_json(), self.cap]).decode()

    # Edges and variance

    @property
    def odds(self) -> Odds:
        return odds_of(self.definition)

    @property
    def wagers(self) -> tuple[PricedWager, ...]:
        """The main game, and then each side wager."""
        return _wagers(self.definition)

    def price(self, wager: PricedWager) -> Price:
        """Gives a wager's exact edge, its variance and the chance of each result."""
        return self.odds.prices[wager.name]

    def moments(self, wager: PricedWager) -> Moments:
        return _moments(self.odds, wager.name)

    @property
    def most_antes_staked(self) -> int:
        """The most that the main game can put at risk, in Antes."""
        game = self.definition
        return max(staked(game, game.stakes({ANTE: 1}), decision.name) for decision in game.decisions)

    @property
    def most_gained_by_rounding(self) -> Money:
        """The most that rounding can add to one win. The edges leave it out."""
        rounding = self.definition.rounding
        return rounding.to if rounding and rounding.wins != "down" else 0

    def stakes_by_seat(self, lines: Iterable[WagerLine]) -> dict[int, Stakes]:
        """Gives what each seat of a round had down before the deal."""
        seats: dict[int, dict[str, Money]] = defaultdict(dict)
        for line in lines:
            seats[line.seat][line.wager] = line.stake
        return {seat: self.definition.stakes(amounts) for seat, amounts in seats.items()}

    def expectation(self, lines: Iterable[WagerLine]) -> Expectation:
        """Gives the house's expected win on a round's stakes, against best play."""
        return round_expectation(self.odds, list(self.stakes_by_seat(lines).values()), self.cap)

    def seat_expectation(self, stakes: Stakes) -> Expectation:
        """Gives the house's expected win on one seat's stakes, against best play."""
        return seat_expectation(self.odds, stakes, self.cap)

    def expected_wins(self, stakes: Stakes) -> list[float]:
        """Gives the house's expected win on each of `wagers` at these stakes, and last what the cap adds."""
        return _expected_wins(self, stakes)

    # Decisions

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """What a player may do besides folding."""
        return self.definition.decisions

    @property
    def decision_names(self) -> tuple[str, ...]:
        """The fold, and then each of `decisions`. Arrays give a decision as its place here."""
        return self.definition.decision_names

    @property
    def has_draw(self) -> bool:
        """Whether some decision swaps a card."""
        return bool(self.definition.swapping)

    @property
    def payoffs(self) -> Payoffs:
        """What each move is worth to a player who knows a hidden card."""
        return payoffs_of(self.definition)

    def decision_costs(self, cards: Integers, decisions: Integers, discards: Integers, stakes: Floats) -> DecisionCosts:
        """Gives what each hand's decision gave up against best play. Every one of `cards` must be known."""
        return decision_costs(self.odds, cards, decisions, discards, stakes)

    # Frequencies

    @property
    def dealer_cards(self) -> int:
        return self.definition.dealer.cards

    def hand_chances(self, size: int) -> dict[str, float]:
        """Gives the name and exact chance of each kind of hand, lowest first, for the best of so many cards."""
        counts = hand_counts(size)
        return {hand.label: counts[hand] / sum(counts.values()) for hand in Category}

    def count_hands(self, cards: Integers) -> list[int]:
        """Counts how many rows of known cards make each kind of hand, in the order of `hand_chances`."""
        kinds = deals().categories[deals().best_level(*cards.T)]
        return [int(count) for count in np.bincount(kinds, minlength=len(Category))]

    # Words

    def edges_in_words(self) -> str:
        return ", ".join(f"{wager.title} {percent(float(self.price(wager).edge), 3)}" for wager in self.wagers)

    def pays_in_words(self, currency: str) -> str:
        pays = paytables_of(self.definition)
        parts = []
        for payout in (*self.definition.side_wagers, *self.definition.main):
            if payout.name in pays:
                judged_on = _JUDGED_ON.get(pays.get(f"{payout.name}_on", ""), "")
                parts.append(f"{payout.called} pays {', '.join(map(str, pays[payout.name]))}{judged_on}")
        if self.cap:
            parts.append(f"cap {money(self.cap, currency)}")
        return "; ".join(parts) or "no paytables"

    def file_text(self) -> str:
        """Gives a game file with these pays, for the odds page to edit."""
        return file_text(self.definition)


def analysis_of(rules: Json) -> Analysis | None:
    """Gives the analysis for a table's stored rules. Only a game that a file defines has one."""
    if "definition" not in rules:
        return None
    checked = stored_rules(rules)
    return Analysis(checked.game, checked.cap)


def shipped_analysis(name: str) -> Analysis:
    """Gives the analysis of a game that comes with Pitwatch, at the pays in its file."""
    return Analysis(shipped_game(name))


@lru_cache(maxsize=64)
def analysis_from(text: str) -> Analysis:
    """Reads what `Analysis.to_text` gave."""
    definition, cap = orjson.loads(text)
    return Analysis(definition_from(definition), cap)


@lru_cache(maxsize=16)
def _wagers(game: Definition) -> tuple[PricedWager, ...]:
    wagers = []
    for name, payouts in priced_wagers(game).items():
        paid_on = frozenset(payout.name for payout in payouts)
        wagers.append(PricedWager(name, priced_title(name, payouts), payouts[0].name, paid_on))
    return tuple(wagers)


@lru_cache(maxsize=64)
def _moments(odds: Odds, wager: str) -> Moments:
    return Moments.of(odds.prices[wager])


@lru_cache(maxsize=8192)
def _expected_wins(analysis: Analysis, stakes: Stakes) -> list[float]:
    odds = analysis.odds
    edges = odds.edges_at(stakes)
    wins = [stake * float(edges[name]) for name, stake in zip(odds.stake_names, stakes, strict=True) if name]
    from_cap = analysis.seat_expectation(stakes).mean - sum(wins) if analysis.cap else 0.0
    return [*wins, from_cap]
