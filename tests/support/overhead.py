"""One showdown on video, for the tests that run a real camera worker."""

import numpy as np

from tools.harness.felt import Felt, filmed, write_video

HANDS = {"1": ["5h", "6d", "7c"], "2": ["Qs", "Jh", "Qc"], "dealer": ["Kd", "9s", "4c", "2h"]}


def film_showdown(path, hands=HANDS):
    """Seat 1 stood, and seat 2 drew. The dealer turns one hand at a time, and they lie for minutes. Gives zones."""
    rng = np.random.default_rng(1)
    table = Felt(2, (800, 640), 150, rng)
    turning = [filmed(table.picture(hands, list(hands)[:turned], drew={"2"}), rng) for turned in (0, 0, 1, 1, 2, 2)]
    lying = [filmed(table.picture(hands, hands, drew={"2"}), rng) for _ in range(3)]
    write_video(path, turning + lying * 120, fps=3)
    return table.zones
