"""A membership card as one reading shows it, and whether two readings are of the same card.

A reading is a swipe or a typed number. Readers differ in which tracks of a stripe they send, so readings are compared
by their number, and then by the tracks that both have.
"""

from collections.abc import Callable
from typing import NamedTuple


class MemberCard(NamedTuple):
    number: str  # all that tells the card from others, such as a site code and the member's number together
    tracks: dict[int, str]  # empty for a number that was typed, or read from a barcode
    fields: frozenset[str] = frozenset()  # parts of it, one of which may be the number that is printed on the card

    def is_same_as(self, other: "MemberCard") -> bool:
        shared = self.tracks.keys() & other.tracks.keys()
        return self.number == other.number and all(self.tracks[track] == other.tracks[track] for track in shared)

    def resembles(self, other: "MemberCard") -> bool:
        """True if they may be one card. Two stripes that only share a field, such as a site code, do not resemble."""
        return self.number == other.number or self.number in other.fields or other.number in self.fields

    def hashed(self, digest_of: Callable[[str], str]) -> "MemberCard":
        """The card with each part hashed. Hashed cards compare as the cards themselves do."""
        tracks = {track: digest_of(data) for track, data in self.tracks.items()}
        return MemberCard(digest_of(self.number), tracks, frozenset(map(digest_of, self.fields)))
