"""The odds of a pair of paytables, set out for a person (80 columns of plain text) or for a program."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from textwrap import fill

from service.games.game import Json
from service.games.three_card_draw.ranking import Category
from service.odds.counting import HANDS
from service.odds.exact import Odds, Wager, dealer_hands, dealt_hands
from service.odds.intervals import Z95
from service.odds.strategy import strategy_card

_WIDTH = 80
_TRIAL_ROUNDS = 28_800  # eight hours a day for three months, at 40 rounds an hour


def as_json(odds: Odds) -> Json:
    def figures(wager: Wager) -> Json:
        exact = f"{wager.edge.numerator}/{wager.edge.denominator}"
        return {"edge": float(wager.edge), "exact": exact, "variance": float(wager.variance)}

    dealt, dealer = dealt_hands(), dealer_hands()
    return {
        "main": figures(odds.main),
        "first3": figures(odds.first3),
        "paytables": odds.paytables.model_dump(mode="json"),
        "best_play": odds.decisions,
        "hands": {
            hand.name.lower(): {"dealt": dealt[hand], "dealer": dealer[hand], "final": float(odds.final_hands[hand])}
            for hand in Category
        },
    }


def as_text(odds: Odds) -> str:
    sections = {
        "House edge, at best play": _edges(odds),
        "Hands": _hands(odds),
        "The main game": _main_game(odds),
        "Strategy card": _strategy(odds),
    }
    return "\n\n".join("\n".join((title, "=" * len(title), *lines)) for title, lines in sections.items())


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join((label.ljust(first), *map(str.rjust, cells, widths))).rstrip()


def _percent(share: Fraction, places: int = 5) -> str:
    return f"{float(share):.{places}%}"


def _edges(odds: Odds) -> Iterator[str]:
    wagers = {"Main game, per Ante": odds.main, "First 3 Bonus": odds.first3}
    yield from _columns(
        [
            ("", "Edge", "Exactly", "Std deviation"),
            *((name, _percent(w.edge), str(w.edge), f"{float(w.variance) ** 0.5:.3f}") for name, w in wagers.items()),
        ]
    )
    for name, wager in wagers.items():
        if wager.edge < 0:
            yield f"{name}: THE PLAYER IS AHEAD by {_percent(-wager.edge, 2)}."
    if odds.paytables.first3_on == "kept_cards":
        main_edge, first3_edge = odds.edges_at(1, 1)
        yield ""
        yield fill(
            "After a draw the First 3 Bonus is judged on the two cards kept. Each edge above is against the best play "
            "for that wager, and the strategy card is for the main game. With equal stakes on both, the best play for "
            f"the two together gives {_percent(main_edge)} and {_percent(first3_edge)}.",
            _WIDTH,
        )


def _hands(odds: Odds) -> Iterator[str]:
    dealt, dealer, paytables = dealt_hands(), dealer_hands(), odds.paytables
    rows = [("", "First 3", "Bonus", "Dealt,", "Dealer,", "Final hand,")]
    rows.append(("", "pays", "pays", f"of {HANDS:,}", f"of {sum(dealer.values()):,}", "at best play"))
    for hand in reversed(Category):
        first3, bonus = paytables.first3_pay(hand), paytables.bonus_pay(hand)
        pays = (f"{first3} to 1" if first3 >= 0 else "loses", f"{bonus} to 1" if bonus else "-")
        rows.append((hand.label, *pays, f"{dealt[hand]:,}", f"{dealer[hand]:,}", _percent(odds.final_hands[hand], 3)))
    return _columns([*rows, ("Folded", "", "", "", "", _percent(odds.outcomes["fold"], 3))])


def _main_game(odds: Odds) -> Iterator[str]:
    round_deviation = odds.round_variance(7) ** 0.5
    reach = Z95 * round_deviation / 7 / _TRIAL_ROUNDS**0.5
    return _columns(
        [
            (f"Of {HANDS:,} hands: fold / stand / draw", " / ".join(f"{n:,}" for n in odds.decisions.values())),
            ("Win / push / lose", " / ".join(_percent(odds.outcomes[name], 2) for name in ("win", "push", "lose"))),
            ("Edge on all that is staked", _percent(odds.edge_on_all_staked)),
            ("Edge if nobody folds", _percent(odds.edge_without_folding)),
            ("Std deviation of a seven-seat round", f"about {round_deviation:.1f} Antes"),
            (f"95% interval after {_TRIAL_ROUNDS:,} such rounds", f"about ±{reach * 100:.2f} points"),
        ]
    )


def _strategy(odds: Odds) -> Iterator[str]:
    yield "Q-9-(5..2) is a queen, a nine and any card from five down to two."
    for rule in strategy_card(odds):
        if rule.exceptions:
            yield ""
        yield f"{rule.hands}: {rule.usually}" + (", except" if rule.exceptions else "")
        for play, ranks in rule.exceptions.items():
            yield f"  {play}:"
            yield fill(" ".join(ranks), _WIDTH, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False)
