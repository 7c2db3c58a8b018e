"""A house game's exact odds, set out for a person or for a program."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from service.basics.formatting import money, number, percent
from service.games.game import Json
from service.games.house.paytables import paytables_of
from service.games.house.ranking import Category
from service.games.house.terms import odds_text
from service.odds.counting import HANDS
from service.odds.expected import cap_applies_from
from service.odds.frequencies import PayLine, hand_counts, lines
from service.odds.gains import MAIN
from service.odds.intervals import Z95
from service.odds.leaks import Leaks
from service.odds.pricing import Odds, Price, odds_of
from service.odds.strategy import strategy_card
from service.reports.document import Block, Document, Facts, ReportTable, Section, Text, signatures
from service.reports.games.rules_card import Offer, footer, how_to_play, what_it_pays

_ROUNDS_A_DAY = 320  # eight hours at 40
_TRIAL_ROUNDS = 90 * _ROUNDS_A_DAY
_METHOD = (
    "Every deal of one seat against the dealer is counted, from one freshly shuffled deck, in whole numbers. Nothing "
    "is simulated. The player sees only their own cards, and makes the play with the greatest expected gain. Figures "
    "for a round of several seats allow for the shared dealer's hand but not for the cards that other seats hold."
)


def figures(offer: Offer) -> list[Section]:
    """Gives the sections that the odds page and `pitwatch edge` share."""
    odds = odds_of(offer.game)
    return [
        Section("House edge, at best play", [*_edges(odds), *_cap(odds, offer)]),
        Section("Best play", list(_best_play(odds))),
        Section("How often each line hits", [_lines(payout.title, found) for payout, found in lines(odds)]),
        Section("Hands and outcomes", [_hands(odds), _main_game(odds)]),
        Section("The rounds that a trial needs", [_trial(odds)]),
    ]


def summary(offer: Offer, leaks: Leaks | None) -> Document:
    sections = figures(offer) + ([leaks_section(offer, leaks)] if leaks else [])
    return Document(offer.game.title, "", "", "", sections)


def submission(offer: Offer, leaks: Leaks) -> Document:
    """Makes the sheet for a submission. It states the rules and the method, so it can be checked with nothing else."""
    game = offer.game
    method: list[Block] = [Text(_METHOD), Facts([("SHA-256 of the definition", game.fingerprint)]), signatures("sheet")]
    edges, *rest = figures(offer)
    rules = Section("The game", [*how_to_play(offer), *what_it_pays(offer)])
    sections = [edges, rules, *rest, leaks_section(offer, leaks), Section("Method", method)]
    return Document(game.title, "The mathematics of the game", "", footer(game), sections)


def as_json(offer: Offer, leaks: Leaks | None) -> Json:
    odds = odds_of(offer.game)
    dealt = hand_counts(3)
    dealer = hand_counts(offer.game.dealer.cards)
    found: Json = {name: _exactly(each.edge) | {"variance": float(each.variance)} for name, each in odds.prices.items()}
    found["paytables"] = paytables_of(offer.game)
    found["best_play"] = odds.decisions
    found["hands"] = {
        hand.key: {"dealt": dealt[hand], "dealer": dealer[hand], "final": float(odds.final_hands[hand])}
        for hand in Category
    }
    if offer.cap:
        found["cap"] = {"amount": offer.cap, "applies_from": {name: stake for name, _, stake in _capped(odds, offer)}}
    if leaks:
        found["leaks"] = {
            "first_card": {rank: _exactly(-value) for rank, value in leaks.first_card[MAIN].items()},
            "draw_card": None if leaks.draw_card is None else _exactly(leaks.draw_card),
            "dealer_card": _exactly(leaks.dealer_card),
        }
    return found


def _exactly(edge: Fraction) -> Json:
    return {"edge": float(edge), "exact": f"{edge.numerator}/{edge.denominator}"}


def _percent(share: Fraction | float, places: int = 5) -> str:
    return percent(float(share), places)


def _signed(share: Fraction) -> str:
    return f"+{_percent(share, 3)}" if share > 0 else _percent(share, 3)


def _name(price: Price, odds: Odds) -> str:
    return f"Main game, per {odds.game.placed[0].title}" if price is odds.main else price.title


def _edges(odds: Odds) -> Iterator[Block]:
    rows = [
        (_name(price, odds), _percent(price.edge), str(price.edge), number(float(price.variance) ** 0.5, 3))
        for price in odds.prices.values()
    ]
    yield ReportTable("", ("Wager", "Edge", "Exactly", "Std deviation"), rows)
    for price in odds.prices.values():
        if price.edge < 0:
            yield Text(f"THE PLAYER IS AHEAD by {_percent(-price.edge, 2)}.", f"{price.title}:", warning=True)
    if odds.stakes_matter:
        together = " and ".join(map(_percent, odds.edges_at((1,) * len(odds.stake_names)).values()))
        yield Text(
            "Each edge above is against the best play for that wager alone. With equal stakes, the best play for all "
            f"of them together gives {together}."
        )
    if odds.game.rounding:
        yield Text("These are the edges at stakes that need no rounding.")


def _capped(odds: Odds, offer: Offer) -> Iterator[tuple[str, str, int | None]]:
    """Gives each way of staking: its key, its name, and the stake from which the cap can apply."""
    game = offer.game
    cap = offer.cap or 0
    ante = game.placed[0]
    nothing = game.stakes({})
    least = ante.usual_limits[0]
    yield MAIN, f"{ante.title}, with no side wager", cap_applies_from(odds, cap, game.stakes({ante.name: 1}), nothing)
    for wager in game.side_wagers:
        stake = cap_applies_from(odds, cap, game.stakes({wager.name: 1}), game.stakes({ante.name: least}))
        yield wager.name, f"{wager.title}, with {money(least, offer.currency)} on the {ante.title}", stake
    if game.side_wagers:
        yield "each", "The same on each wager", cap_applies_from(odds, cap, (1,) * len(nothing), nothing)


def _cap(odds: Odds, offer: Offer) -> Iterator[Block]:
    if offer.cap:
        rows = [(name, money(stake, offer.currency) if stake else "never") for _, name, stake in _capped(odds, offer)]
        note = "Below these stakes the edges above hold. From them on, the cap raises the edge."
        yield ReportTable(f"A cap of {money(offer.cap, offer.currency)}", ("Stake", "Can apply from"), rows, note=note)


def _best_play(odds: Odds) -> Iterator[Block]:
    rows = []
    card = strategy_card(odds)
    for hands, usually, exceptions in card:
        rows.append((hands, usually.capitalize()))
        rows += [("", f"But {play}, with {' '.join(ranks)}") for play, ranks in exceptions.items()]
    runs = "Q-9-(5..2) is a queen, a nine and any card from five down to two."
    yield ReportTable("", ("With", "Do this"), rows, 2, note=runs if any(rule.exceptions for rule in card) else "")


def _lines(title: str, found: list[PayLine]) -> ReportTable:
    rows = []
    for label, gain, chance in found:
        if gain > 0:
            pays = odds_text(gain)
        elif gain < 0:
            pays = "loses"
        else:
            pays = "–"
        rows.append((label, pays, _percent(chance, 4), number(1 / float(chance), 1)))
    return ReportTable(title, ("Line", "Pays", "Chance", "One hand in"), rows)


def _hands(odds: Odds) -> ReportTable:
    dealt = hand_counts(3)
    dealer = hand_counts(odds.game.dealer.cards)
    rows = [
        (hand.label, number(dealt[hand]), number(dealer[hand]), _percent(odds.final_hands[hand], 3))
        for hand in reversed(Category)
    ]
    header = ("Hand", f"Dealt, of {HANDS:,}", f"Dealer, of {sum(dealer.values()):,}", "Final, at best play")
    return ReportTable("", header, [*rows, ("Folded", "", "", _percent(odds.outcomes["fold"], 3))])


def _main_game(odds: Odds) -> ReportTable:
    titles = ["fold", *(decision.title.lower() for decision in odds.game.decisions)]
    rows = [
        (f"Of {HANDS:,} hands: {' / '.join(titles)}", " / ".join(map(number, odds.decisions.values()))),
        ("Win / push / lose", " / ".join(_percent(odds.outcomes[name], 2) for name in ("win", "push", "lose"))),
        ("Edge on all that is staked", _percent(odds.edge_on_all_staked)),
        ("Edge if nobody folds", _percent(odds.edge_without_folding)),
        ("Std deviation of a seven-seat round, in Antes", f"about {odds.main.round_variance(7) ** 0.5:.1f}"),
    ]
    return ReportTable("", ("The main game", ""), rows)


def _trial(odds: Odds) -> ReportTable:
    rows = []
    for price in odds.prices.values():
        for seats in (7, 3):
            margin = Z95 * price.round_variance(seats) ** 0.5 / seats  # of one round
            to_one_point = number(ceil((margin / 0.01) ** 2))
            to_show = number(ceil((margin / price.edge) ** 2)) if price.edge else "never"
            after_trial = f"±{margin / _TRIAL_ROUNDS**0.5 * 100:.2f} points"
            rows.append((price.title, str(seats), to_one_point, to_show, after_trial))
    note = (
        "Rounds at equal stakes until the 95% interval on the edge is ±1 point, and until it is as narrow as the edge "
        f"itself. {_TRIAL_ROUNDS:,} rounds are three months of one table, at {_ROUNDS_A_DAY} a day."
    )
    return ReportTable(
        "", ("Wager", "Seats", "To ±1 point", "To show the edge", f"After {_TRIAL_ROUNDS:,}"), rows, note=note
    )


def leaks_section(offer: Offer, leaks: Leaks) -> Section:
    odds = odds_of(offer.game)
    seen = {"Nothing": odds.main.edge, "One dealer card": leaks.dealer_card, "The draw card": leaks.draw_card}
    rows = [
        (what, f"The {'player gains' if edge < 0 else 'house keeps'} {_percent(abs(edge), 3)}", str(edge))
        for what, edge in seen.items()
        if edge is not None
    ]
    values = [(rank, *(_signed(each[rank]) for each in leaks.first_card.values())) for rank in leaks.first_card[MAIN]]
    first_card = "What a player who knows their first card before betting expects"
    return Section(
        "Leaks",
        [
            ReportTable(
                "The main game, per Ante, against a player who sees a card", ("Sees", "Then", "Edge, exactly"), rows, 2
            ),
            ReportTable(first_card, ("First card", *(_name(price, odds) for price in odds.prices.values())), values),
        ],
    )
