"""Decides when a table's overhead camera may look or watch, and what becomes of what it saw."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from service.basics.clock import now_ms, steady_ms
from service.cameras.layouts import CameraLayout, CameraLayouts, LayoutPart
from service.cameras.spot_pictures import SpotPictures
from service.cameras.stills import Stills
from service.games.cards import Card
from service.games.game import Json, Refusal
from service.games.money import Money
from service.games.observations import OnSpot, Place, Seen, SpotsSeen
from service.ledger.entry import Entry
from service.tables.rounds import Round
from service.tables.table import Table

log = logging.getLogger(__name__)

CardsByZone = dict[str, list[Card]]

_SETUP_LASTS_MS = 5000
_MOST_STILLS_A_ROUND = 12


class SetupSight(NamedTuple):
    """What the camera last saw for a supervisor who is setting it up. It is never stored."""

    still: bytes | None = None
    hands: CardsByZone | None = None
    spots: dict[str, list[Money | None]] | None = None  # the chips on each
    unusable: list[Money] | None = None  # the enrolled chips that the worker cannot use


class OverheadControl:
    """The service's side of one overhead camera. All that it does is under the table's lock."""

    def __init__(self, table: Table, layouts: CameraLayouts, stills: Stills) -> None:
        self.table = table
        self.camera = table.cameras["overhead"]
        self._layouts = layouts
        self._stills = stills
        self._pictures = SpotPictures(table, stills)
        self._setup_until_ms = 0
        self._setup_sight = SetupSight()
        self._stills_round = 0
        self._stills_kept = 0  # in that round

    @property
    def layout(self) -> CameraLayout:
        return self._layouts.of(self.table.id)

    def save(self, part: LayoutPart, marked: object, by: str) -> None:
        """Stores one part of the layout, between rounds."""
        with self.table.lock:
            self._require_idle()
            self._layouts.save(self.table.id, part, marked, by)
            self.update_permits()

    def look_for_setup(self) -> SetupSight:
        """Lets the camera look for a few more seconds, and gives what it last saw."""
        with self.table.lock:
            self._require_idle()
            self._setup_until_ms = steady_ms() + _SETUP_LASTS_MS
            self.update_permits()
            return self._setup_sight

    def sight(self, look_id: str, hands: CardsByZone, glimpsed: CardsByZone, still: bytes | None) -> None:
        """Takes the cards that the worker saw during a look."""
        with self.table.lock:
            look = self.camera.require_permit("look", look_id)
            if look["purpose"] == "setup":
                self._setup_sight = self._setup_sight._replace(hands=hands, still=still)
                return
            if still:
                self._keep_still(still)
            for zone, cards in hands.items():
                if zone in look["zones"]:
                    place: Place = "dealer" if zone == "dealer" else int(zone)
                    self.table.observe(Seen(place, tuple(cards), tuple(glimpsed.get(zone, ()))))

    def spots_seen(
        self, watch_id: str, spots: Mapping[str, OnSpot], pictures: Mapping[str, bytes | None], unusable: list[Money]
    ) -> None:
        """Takes the chips that the worker saw during a watch, and the pictures that it was asked for."""
        with self.table.lock:
            purpose = self.camera.require_permit("watch", watch_id)["purpose"]
            self._pictures.take(pictures)
            if purpose == "setup":
                chips = {name: [*each.tops, *each.under] for name, each in spots.items()}
                self._setup_sight = self._setup_sight._replace(spots=chips, unusable=unusable)
            elif purpose == "wagers":
                self.table.observe(SpotsSeen({_seat_and_spot(name): each for name, each in spots.items()}))
            self.update_permits()

    def update_permits(self, entries: Sequence[Entry] = ()) -> None:
        """Grants or withdraws the look and the watch after any change at the table, which stored these entries."""
        self._pictures.follow(entries)
        current = self.table.shown.round
        is_setup = current.game.is_idle(current.state) and steady_ms() < self._setup_until_ms
        if not is_setup:
            self._setup_sight = SetupSight()
        self.camera.grant("look", self._look_terms(current, is_setup), occasion=current.number)
        self.camera.grant("watch", self._watch_terms(current, is_setup))

    def _look_terms(self, current: Round, is_setup: bool) -> Json | None:
        if current.game.cards_face_up(current.state):
            return {"purpose": "showdown", "zones": self.layout.zones}
        if is_setup:
            return {"purpose": "setup", "zones": self.layout.zones}
        return None

    def _watch_terms(self, current: Round, is_setup: bool) -> Json | None:
        if not self.layout.chips:
            return None
        wanted = self._pictures.wanted
        if current.game.bets_are_closed(current.state):
            purpose = "wagers"
        elif is_setup:
            purpose = "setup"
        elif wanted:
            purpose = None  # it may only hand those pictures over
        else:
            return None
        return {
            "purpose": purpose,
            "round": current.number,
            "revealed": current.game.cards_face_up(current.state),
            "layout": self.layout.version,
            "wanted": wanted,
        }

    def _keep_still(self, still: bytes) -> None:
        if self._stills_round != self.table.round.number:
            self._stills_round = self.table.round.number
            self._stills_kept = 0
        if self._stills_kept >= _MOST_STILLS_A_ROUND:
            return
        self._stills_kept += 1
        try:
            self.table.note(self._stills.keep(still, now_ms()))
        except OSError as error:  # the readings matter more than their picture
            log.error("Table %s could not keep a still: %s", self.table.id, error.strerror)

    def _require_idle(self) -> None:
        if not self.table.round.game.is_idle(self.table.round.state):
            raise Refusal("round_in_play", "A round is in play. The camera can be set up only between rounds.")


def _seat_and_spot(name: str) -> tuple[int, str]:
    """Takes a spot's name apart: `3.ante` is seat 3's spot that the game calls `ante`."""
    seat, _, spot = name.partition(".")
    return int(seat), spot
