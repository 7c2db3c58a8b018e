"""Decides when several frames agree on a card. One frame is never enough, and one that differs rules a card out."""

from collections import Counter
from collections.abc import Sequence

from hardware.vision.reader import Sighting

FRAMES_TO_AGREE = 3
MOST_FRAMES = 5


def centre(sighting: Sighting) -> tuple[float, float]:
    left, top, right, bottom = sighting.box
    return (left + right) / 2, (top + bottom) / 2


def _same_spot(one: Sighting, other: Sighting) -> bool:
    x, y = centre(one)
    other_x, other_y = centre(other)
    left, top, right, bottom = one.box
    return max(abs(x - other_x), abs(y - other_y)) < min(right - left, bottom - top) / 3


def agreed(frames: Sequence[Sequence[Sighting]]) -> set[str]:
    """Gives the cards that enough frames of a still scene name, and that none names otherwise in the same spot."""
    votes = Counter(card for sightings in frames for card in {sighting.card for sighting in sightings})
    everything = [sighting for sightings in frames for sighting in sightings]
    disputed = {
        one.card for one in everything for other in everything if one.card != other.card and _same_spot(one, other)
    }
    return {card for card, count in votes.items() if count >= FRAMES_TO_AGREE} - disputed
