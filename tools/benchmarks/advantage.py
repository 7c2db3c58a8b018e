"""What a hidden card is worth to a player who sees it, under the standard paytables.

python -m tools.benchmarks.advantage
"""

from service.games.three_card_draw.settlement import Paytables
from service.odds.advantage import edge_seeing_dealer_card, edge_seeing_dealer_hand, edge_seeing_draw_card

if __name__ == "__main__":
    for seen, exact in (("one dealer card", edge_seeing_dealer_card), ("the draw card", edge_seeing_draw_card)):
        edge = exact(Paytables())
        print(f"House edge against a player who sees {seen}: {edge} = {float(edge):.3%}")
    estimate, error = edge_seeing_dealer_hand(Paytables(), samples=200_000, seed=1)
    print(f"House edge against a player who sees the dealer's four: {estimate:.1%} (standard error {error:.1%})")
