"""A table as configured, and the terms that follow for its next round."""

from typing import NamedTuple

from pydantic import ValidationError

from service.config.settings import TableConfig
from service.games.game import AnyGame, Json, Model
from service.games.observations import Sources
from service.games.registry import game_of
from service.tables.arrangements import Arrangements
from service.tables.devices import sources_of
from service.tables.rule_changes import GameRules


class TableSetup(NamedTuple):
    game: AnyGame
    rules: Model
    sources: Sources
    simulated: bool = False

    @classmethod
    def of(cls, table: TableConfig, simulated: bool) -> "TableSetup":
        serial, views = sources_of(table.devices), {camera.view for camera in table.cameras}
        sources = serial._replace(shoe=serial.shoe or "window" in views, camera="overhead" in views)
        return cls(table.played_game, table.rules, sources, simulated)

    @classmethod
    def as_played(cls, terms: Json) -> "TableSetup":
        """For a table that the configuration no longer has, and which therefore has no devices."""
        game = game_of(terms["game"], terms["rules"])
        return cls(game, game.rules.model_validate(terms["rules"]), Sources())

    def offering(self, offer: GameRules) -> "TableSetup":
        game = game_of(*offer)
        return self._replace(game=game, rules=game.rules.model_validate(offer.rules))

    def terms(self, arrangements: Arrangements) -> Json:
        """What a round opened now would be played under."""
        rules = self.rules.model_dump(mode="json")
        if (limited := _with_limits_set(rules, arrangements)) and self._is_playable(limited):
            rules = limited
        mode = "practice" if arrangements.status == "practice" else "simulated" if self.simulated else "live"
        return {"game": self.game.name, "mode": mode, "rules": rules, "sources": self.sources._asdict()}

    def limits_are_unplayable(self, arrangements: Arrangements) -> bool:
        """A supervisor's limits were checked against other settings than these, such as a smaller chip."""
        limited = _with_limits_set(self.rules.model_dump(mode="json"), arrangements)
        return limited is not None and not self._is_playable(limited)

    def _is_playable(self, rules: Json) -> bool:
        try:
            self.game.rules.model_validate(rules)
        except ValidationError:
            return False
        return True


def _with_limits_set(rules: Json, arrangements: Arrangements) -> Json | None:
    """A supervisor's limits last until the configured ones change."""
    limits = arrangements.limits
    return rules | {"limits": limits["set"]} if limits and limits["instead_of"] == rules.get("limits") else None
