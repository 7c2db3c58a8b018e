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
    # Whether the number may be only a stripe's first field. That is a bank-style card's number, or a long site code.
    may_be_site_code: bool = False

    def is_same_as(self, other: "MemberCard") -> bool:
        """Whether the two are surely one card."""
        shared = self.tracks.keys() & other.tracks.keys()
        if self.may_be_site_code and other.may_be_site_code and not shared:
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
