"""One table's overhead camera: when it may look or watch, and what becomes of what it saw."""

import logging
from collections.abc import Mapping, Sequence

from service.basics.clock import now_ms, steady_ms
from service.cameras.layouts import CameraLayouts, Part
from service.cameras.spot_pictures import SpotPictures
from service.cameras.stills import Stills
from service.games.cards import Card
from service.games.game import Json, Refusal
from service.games.money import Money
from service.games.observations import OnSpot, Seen, SpotsSeen
from service.ledger.entry import Entry
from service.tables.table import Table

log = logging.getLogger(__name__)

Hands = dict[str, list[Card]]

_SETUP_LASTS_MS = 5000
_MOST_STILLS_A_ROUND = 12


class OverheadControl:
    def __init__(self, table: Table, layouts: CameraLayouts, stills: Stills) -> None:
        self.table, self.camera = table, table.cameras["overhead"]
        self._layouts, self._stills, self._pictures = layouts, stills, SpotPictures(table, stills)
        self._setup_until_ms = 0
        self._setup_sight: Json = {}  # what was last seen for a supervisor who is setting up. It is never stored
        self._stills_kept = (0, 0)  # the round, and how many

    @property
    def layout(self) -> Json:
        return self._layouts.of(self.table.id)

    def save(self, part: Part, marked: object, by: str) -> None:
        with self.table.lock:
            self._require_empty()
            self._layouts.save(self.table.id, part, marked, by)
            self.aim(())

    def look_for_setup(self) -> Json:
        """Lets the camera look for a few more seconds, and gives what it last saw."""
        with self.table.lock:
            self._require_empty()
            self._setup_until_ms = steady_ms() + _SETUP_LASTS_MS
            self.aim(())
            return self._setup_sight

    def sight(self, look_id: str, hands: Hands, glimpsed: Hands, still: bytes | None) -> None:
        with self.table.lock:
            look = self.camera.open_permit("look", look_id)
            if look["purpose"] == "setup":
                self._setup_sight = self._setup_sight | {"hands": hands, "still": still}
                return
            if still:
                self._keep_still(still)
            for place, cards in hands.items():
                if place in look["zones"]:
                    self.table.observe(
                        Seen(
                            "dealer" if place == "dealer" else int(place), tuple(cards), tuple(glimpsed.get(place, ()))
                        )
                    )

    def spots_seen(
        self, watch_id: str, spots: Mapping[str, OnSpot], pictures: Mapping[str, bytes | None], unusable: list[Money]
    ) -> None:
        """A spot's name is its seat and the game's name for it, as in `3.ante`."""
        with self.table.lock:
            purpose = self.camera.open_permit("watch", watch_id)["purpose"]
            self._pictures.take(pictures)
            if purpose == "setup":
                chips = {name: [*each.tops, *each.under] for name, each in spots.items()}
                self._setup_sight = self._setup_sight | {"spots": chips, "unusable": unusable}
            elif purpose:
                self.table.observe(SpotsSeen({(int(name[0]), name[2:]): each for name, each in spots.items()}))
            self.aim(())

    def aim(self, entries: Sequence[Entry]) -> None:
        """Under the table's lock, after each change."""
        self._pictures.follow(entries)
        current, layout = self.table.shown.round, self.layout
        revealed = current.game.cards_face_up(current.state)
        setup = current.game.is_idle(current.state) and steady_ms() < self._setup_until_ms
        if not setup:
            self._setup_sight = {}
        look = {"purpose": "showdown" if revealed else "setup", "zones": layout["zones"]}
        self.camera.grant("look", look if revealed or setup else None, current.number)
        purpose = "wagers" if current.game.bets_are_closed(current.state) else "setup" if setup else None
        wanted = self._pictures.wanted
        watch = {"purpose": purpose, "round": current.number, "revealed": revealed, "layout": layout["version"]}
        is_open = layout["chips"] and (purpose or wanted)
        self.camera.grant("watch", watch | {"wanted": wanted} if is_open else None)

    def _keep_still(self, still: bytes) -> None:
        number, kept = self._stills_kept
        kept = kept if number == self.table.round.number else 0
        if kept < _MOST_STILLS_A_ROUND:
            try:
                self.table.note(self._stills.keep(still, now_ms()))
            except OSError as error:  # the readings matter more than their picture
                log.error("Table %s could not keep a still: %s", self.table.id, error.strerror)
            self._stills_kept = (self.table.round.number, kept + 1)

    def _require_empty(self) -> None:
        if not self.table.round.game.is_idle(self.table.round.state):
            raise Refusal("round_in_play", "A round is in play. The camera can be set up only between rounds.")
