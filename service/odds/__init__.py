"""The exact odds of Three Card Draw for any paytables, by counting every deal.

odds = odds_for(Paytables())
odds.main.edge                                   # Fraction(45735103, 4389805875)
odds.choices(("Qs", "Jh", "3d")).best()          # Play(decision="draw", discard="3d", ...)
"""

from service.odds.check import check_paytables
from service.odds.exact import Choices, Odds, Play, Wager, dealer_hands, dealt_hands, odds_for

__all__ = ["Choices", "Odds", "Play", "Wager", "check_paytables", "dealer_hands", "dealt_hands", "odds_for"]
