"""What is known of players. The ledger knows them by pseudonym, and never holds a name or a membership card."""

from service.games.game import Event


class PlayerEvent(Event, frozen=True):
    """The base of the events about one player."""

    player: str
    """The player's pseudonym."""


class PlayerIdentified(PlayerEvent, frozen=True):
    """A name or a membership card was put in the personal file."""

    type = "player_identified"

    name: bool
    """Whether a new name was given."""

    card: bool
    """Whether a card was given."""


class PlayerForgotten(PlayerEvent, frozen=True):
    """The player's name, cards and the reasons for watching them were erased from the personal file."""

    type = "player_forgotten"


class PlayersJoined(PlayerEvent, frozen=True):
    """Two pseudonyms, and all that are joined to either, are one person."""

    type = "players_joined"

    other: str
    """The second pseudonym."""


class PlayerParted(PlayerEvent, frozen=True):
    """The pseudonym is no longer joined to any other."""

    type = "player_parted"


class PlayerWatched(PlayerEvent, frozen=True):
    """A player was put on the watchlist, or taken off it. When this is done at a table, it is on that table's chain."""

    type = "player_watched"

    watched: bool

    reason: str | None
    """The digest of the reason, whose words are in the personal file. None if no reason was given."""
