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
    """What a table's next round is to be played with. The round in play keeps its own terms."""

    game: AnyGame
    rules: Model
    sources: Sources
    simulated: bool = False

    @classmethod
    def of(cls, table: TableConfig, simulated: bool) -> "TableSetup":
        """Gives a table's setup as the configuration has it."""
        serial = sources_of(table.devices)
        views = {camera.view for camera in table.cameras}
        sources = serial._replace(shoe=serial.shoe or "window" in views, camera="overhead" in views)
        return cls(table.played_game, table.rules, sources, simulated)

    @classmethod
    def as_played(cls, terms: Json) -> "TableSetup":
        """Gives a setup with a round's game and rules, and no devices."""
        game = game_of(terms["game"], terms["rules"])
        return cls(game, game.rules.model_validate(terms["rules"]), Sources())

    def offering(self, offer: GameRules) -> "TableSetup":
        """Gives this setup with another game or other rules."""
        game = game_of(*offer)
        return self._replace(game=game, rules=game.rules.model_validate(offer.rules))

    def terms(self, arrangements: Arrangements) -> Json:
        """Gives the game, mode, rules and sources under which a round opened now would be played."""
        rules = self.rules.model_dump(mode="json")
        limited = _with_limits_set(rules, arrangements)
        if limited and self._is_playable(limited):
            rules = limited
        mode = "simulated" if self.simulated else "live"
        if arrangements.status == "practice":
            mode = "practice"
        return {"game": self.game.name, "mode": mode, "rules": rules, "sources": self.sources._asdict()}

    def limits_are_unplayable(self, arrangements: Arrangements) -> bool:
        """Whether a supervisor's limits no longer fit the settings, as when the smallest chip has changed."""
        limited = _with_limits_set(self.rules.model_dump(mode="json"), arrangements)
        return limited is not None and not self._is_playable(limited)

    def _is_playable(self, rules: Json) -> bool:
        try:
            self.game.rules.model_validate(rules)
        except ValidationError:
            return False
        return True


def _with_limits_set(rules: Json, arrangements: Arrangements) -> Json | None:
    """Gives the rules with a supervisor's limits, or None if none were set or the configured ones have changed."""
    chosen = arrangements.limits
    if chosen is None or chosen["instead_of"] != rules.get("limits"):
        return None
    return rules | {"limits": chosen["set"]}
