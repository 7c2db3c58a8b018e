"""Reads a showdown from above, zone by zone.

Dealers turn, pay and clear one seat at a time, so a zone's cards are latched as they appear and are never taken back.
A card belongs to the zone where it was first read: sweeping it up through another changes nothing. A zone is read only
while it is still, and then rests until something in it moves. The rest of the picture is not read at all.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from hardware.camera.agreement import MOST_FRAMES, agreed, centre
from hardware.camera.feed import Frame
from hardware.vision.indices import Array
from hardware.vision.reader import Sighting

Outline = Sequence[Sequence[float]]
"""A zone's corners, as shares of the picture's width and height."""

ReadCards = Callable[[Array], list[Sighting]]

# Less than a lone photo needs: three frames must agree, and then the shoe or the dealer checks the card.
LEAST_CONFIDENCE = 0.9
# A small spade is much like a club. Its rank and colour still tell which of a seat's cards it is, if a shoe read those.
LEAST_GLIMPSE = 0.45
_BY_COLOUR = str.maketrans("cd", "sh")

_CHANGED_BY = 30  # of 255
_MOVED_SHARE = 0.005
_MARGIN_SHARE = 0.04  # of the picture's width, round a zone: an index that a crop cuts is not read


def zone_of(sighting: Sighting, zones: Mapping[str, Outline], picture: Array) -> str | None:
    """The one zone that an index lies in. Where zones overlap, it is nobody's."""
    x, y = centre(sighting)
    point = (x / picture.shape[1], y / picture.shape[0])
    inside = [
        place
        for place, outline in zones.items()
        if cv2.pointPolygonTest(np.array(outline, np.float32), point, False) > 0
    ]
    return inside[0] if len(inside) == 1 else None


def _read_within(outlines: Sequence[Outline], picture: Array, read: ReadCards) -> list[Sighting]:
    """Reads the box round some zones, and gives the sightings their places in the whole picture."""
    corners = np.vstack(outlines) * picture.shape[1::-1]
    margin = _MARGIN_SHARE * picture.shape[1]
    left, top = (corners.min(axis=0) - margin).clip(0).astype(int).tolist()
    right, bottom = (corners.max(axis=0) + margin).astype(int).tolist()
    return [
        replace(each, box=(each.box[0] + left, each.box[1] + top, each.box[2] + left, each.box[3] + top))
        for each in read(picture[top:bottom, left:right])
    ]


@dataclass
class _Zone:
    """The place where one hand lies, and what has been read there."""

    outline: Outline
    at_rest: Array | None = None  # its pixels when it last moved
    frames: list[list[Sighting]] = field(default_factory=list)  # what was read since then
    latched: set[str] = field(default_factory=set)
    glimpsed: set[str] = field(default_factory=set)

    def is_still(self, thumbnail: Array) -> bool:
        mask = np.zeros_like(thumbnail)
        cv2.fillPoly(mask, [(np.array(self.outline) * thumbnail.shape[::-1]).astype(np.int32)], [1])
        pixels = thumbnail[mask > 0].astype(np.int16)
        if self.at_rest is not None and self.at_rest.shape == pixels.shape:
            changed = np.count_nonzero(np.abs(pixels - self.at_rest) > _CHANGED_BY)
            if changed <= _MOVED_SHARE * pixels.size:
                return True
        self.at_rest = pixels
        self.frames = []
        return False


class ShowdownReader:
    """Reads the hands of one showdown. Make a new one for each."""

    def __init__(self, outlines: Mapping[str, Outline], read: ReadCards) -> None:
        self._outlines = outlines
        self._read = read
        self._zones = {place: _Zone(outline) for place, outline in outlines.items()}

    def see(self, frame: Frame) -> dict[str, list[str]]:
        """Gives all the cards of each zone that has gained one, or a glimpse of one."""
        still = [place for place, zone in self._zones.items() if zone.is_still(frame.thumbnail)]
        due = [place for place in still if len(self._zones[place].frames) < MOST_FRAMES]
        if not due:
            return {}
        sightings = _read_within([self._outlines[place] for place in due], frame.picture, self._read)
        placed = [(zone_of(each, self._outlines, frame.picture), each) for each in sightings]
        for place in due:
            self._zones[place].frames.append([sighting for where, sighting in placed if where == place])
        gained = {}
        for place in due:
            zone = self._zones[place]
            taken = {card for each in self._zones.values() for card in each.latched}
            # A card across a border, or misread as its neighbour's, is in two zones at once.
            shared = {each.card for where, each in placed if where not in (None, place) and _is_sure(each)}
            new = agreed([list(filter(_is_sure, frame)) for frame in zone.frames]) - taken - shared
            zone.latched |= new
            glimpses = _glimpses(zone, taken | shared) - zone.glimpsed
            zone.glimpsed |= glimpses
            if new or glimpses:
                gained[place] = sorted(zone.latched)
        return gained

    def glimpsed(self, place: str) -> list[str]:
        """Gives further cards, whose suits are in doubt: a spade stands for any black one, and a heart for any red."""
        return sorted(self._zones[place].glimpsed)


def _is_sure(sighting: Sighting) -> bool:
    return sighting.confidence >= LEAST_CONFIDENCE


def _glimpses(zone: _Zone, elsewhere: set[str]) -> set[str]:
    """Gives the cards that the zone's frames agree on by rank and colour, apart from those that are known."""
    frames = [
        [
            replace(each, card=each.card.translate(_BY_COLOUR))
            for each in frame
            if not (_is_sure(each) and each.card in elsewhere)
        ]
        for frame in zone.frames
    ]
    return agreed(frames) - {card.translate(_BY_COLOUR) for card in zone.latched}
