"""Stops a mistyped pay from opening a table at which the player has the edge."""

from service.basics.errors import BadInput
from service.games.three_card_draw.settlement import Paytables
from service.odds.exact import odds_for


def check_paytables(table_id: str, paytables: Paytables, meant: bool) -> str:
    """The line that states a table's edges. Raises BadInput if a wager favours the player and that is not `meant`."""
    odds = odds_for(paytables)
    wagers = (
        ("the main game", "bonus", paytables.bonus, odds.main.edge),
        ("the First 3 Bonus", "first3", paytables.first3, odds.first3.edge),
    )
    problems = [
        f"Table {table_id}: with the {setting} pays {list(pays)}, {name} favours the player by {float(-edge):.2%}. "
        "Correct the pays, or set paytables_favour_player: true for this table."
        for name, setting, pays, edge in wagers
        if edge < 0
    ]
    if problems and not meant:
        raise BadInput("\n".join(problems))
    edges = ", ".join(f"{float(edge):.3%} on {name}" for name, _, _, edge in wagers)
    return f"Table {table_id}: house edge {edges}" + (" (favours the player, as configured)" if problems else "")
