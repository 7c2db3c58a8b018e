"""A membership card as one reading shows it, and whether two readings are of the same card.

A reading is a swipe or a typed number. Readers differ in which tracks of a stripe they send, so readings are compared
by their number, and then by the tracks that both have.
"""

from collections.abc import Callable
from typing import NamedTuple


class MemberCard(NamedTuple):
    """One reading of a membership card."""

    number: str  # all that tells the card from others, such as a site code and the member's number together
    tracks: dict[int, str]  # empty for a number that was typed, or read from a barcode
    fields: frozenset[str] = frozenset()  # parts of it, one of which may be the number that is printed on the card
    # The number is only the stripe's first field, as on a bank card. A long site code looks just the same.
    is_bank_style: bool = False

    def is_same_as(self, other: "MemberCard") -> bool:
        """Whether a card on record is surely the one that was read as `other`."""
        shared = self.tracks.keys() & other.tracks.keys()
        if other.is_bank_style and not shared:
            return False
        return self.number == other.number and all(self.tracks[track] == other.tracks[track] for track in shared)

    def resembles(self, other: "MemberCard") -> bool:
        """Whether the two may be one card. Two stripes that only share a field, such as a site code, may not."""
        return self.number == other.number or self.number in other.fields or other.number in self.fields

    def hashed(self, digest_of: Callable[[str], str]) -> "MemberCard":
        """Gives the card with each part hashed. Hashed cards compare as the cards themselves do."""
        tracks = {track: digest_of(data) for track, data in self.tracks.items()}
        fields = frozenset(map(digest_of, self.fields))
        return self._replace(number=digest_of(self.number), tracks=tracks, fields=fields)
