"""The ranking is that of every house game."""

from service.games.house.ranking import Category, Strength, best_three, category, strength

__all__ = ["Category", "Strength", "best_three", "category", "strength"]
