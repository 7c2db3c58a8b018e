"""Stops a mistyped pay from opening a table at which the player has the edge."""

from fractions import Fraction

from service.basics.errors import BadInput
from service.config.settings import TableConfig
from service.games.house.rules import HouseRules
from service.games.house.wagers import ANTE
from service.games.money import to_major
from service.odds.expected import cap_applies_from
from service.odds.frequencies import lines
from service.odds.gains import MAIN, priced_wagers
from service.odds.pricing import odds_of


def check_table(table: TableConfig) -> str:
    """Gives a line on a table of any game. Raises BadInput as `check_edges` does."""
    if isinstance(table.rules, HouseRules):
        return check_edges(table.id, table.rules)
    game = table.played_game
    about = "whose house edge Pitwatch cannot work out" if game.banked else "played between players"
    return f"Table {table.id}: {game.title}, {about}."


def check_edges(table_id: str, rules: HouseRules) -> str:
    """Gives a line on a table's edges. Raises BadInput if a wager favours the player and that is not declared."""
    odds = odds_of(rules.game)
    edges = []
    problems = []
    for name, price in odds.prices.items():
        wager = "the main game" if name == MAIN else f"the {price.title}"
        edges.append(f"{float(price.edge):.3%} on {wager}")
        if price.edge < 0:
            problems.append(f"{wager} favours the player by {float(-price.edge):.2%}. Correct the pays")
        elif price.edge < _most_from_rounding(rules, name):
            problems.append(f"at its least stake, rounding may give the player the edge on {wager}. Round wins down")
    if problems and not rules.paytables_favour_player:
        remedy = "or set paytables_favour_player: true for this table."
        raise BadInput("\n".join(f"Table {table_id}: {problem}, {remedy}" for problem in problems))
    line = f"Table {table_id}: house edge {', '.join(edges)}"
    if problems:
        line += " (favours the player, as configured)"
    if rules.cap:
        wagers = len(odds.stake_names)
        stake = cap_applies_from(odds, rules.cap, rising=(1,) * wagers, fixed=(0,) * wagers)
        if stake:
            line += f". The cap can apply from {to_major(stake)} on each wager"
    return line


def _most_from_rounding(rules: HouseRules, name: str) -> Fraction:
    """Gives an upper bound on what rounding in the player's favour takes off an edge."""
    game = rules.game
    if not game.rounding or game.rounding.wins == "down":
        return Fraction()
    step = Fraction(game.rounding.to, 1 if game.rounding.wins == "up" else 2)
    paid = [found for payout, found in lines(odds_of(game)) if payout in priced_wagers(game)[name]]
    chance = sum(line.chance for found in paid for line in found if line.gain.denominator > 1)
    return chance * step / max(1, rules.limits.of(ANTE if name == MAIN else name)[0])
