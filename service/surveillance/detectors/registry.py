"""The one list of detectors. The watcher, `scan --kind` and the false-alarm budget all follow from it.

To add a detector, write a module with a `DETECTOR`, name it here, and give its kind a member of `AlertKind`.
"""

from service.surveillance.detectors import (
    dealer_card,
    dealer_hand,
    draw_card,
    favours,
    first_card,
    shuffle,
    staff,
    winnings,
)

DETECTORS = (
    draw_card.DETECTOR,
    draw_card.SUGGESTION,
    favours.DETECTOR,
    dealer_hand.DETECTOR,
    dealer_card.DETECTOR,
    first_card.DETECTOR,
    winnings.DETECTOR,
    shuffle.DETECTOR,
    staff.DETECTOR,
)
"""Every detector, in the order in which they run."""

KINDS = tuple(detector.kind for detector in DETECTORS)

ALARMS = tuple(detector.kind for detector in DETECTORS if detector.false_alarms_per_round)
"""The kinds that accuse somebody. The others are suggestions, which are outside the false-alarm budget."""

FALSE_ALARMS_PER_FULL_ROUND = sum(detector.false_alarms_per_round for detector in DETECTORS)
"""The most findings that honest play is expected to give in a round with every seat taken."""
