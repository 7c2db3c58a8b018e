"""A round against the house as the report reads it: its lines of money and, if the game has an analysis, its hands."""

from typing import NamedTuple

from service.evidence.played import PlayedRound, RoundReading
from service.games.banked import WagerLine, WagerTitle
from service.games.game import AnyGame
from service.games.shapes import is_withdrawn
from service.journal.transfers import wager_lines
from service.odds.analysis import Analysis


class BankedGame(NamedTuple):
    """What the tables of money need to know about a game. Summaries store it."""

    name: str
    title: str
    seats: int
    wagers: tuple[WagerTitle, ...]

    @classmethod
    def of(cls, game: AnyGame) -> "BankedGame":
        return cls(game.name, game.title, game.seats, game.wager_titles)


class GameTerms(NamedTuple):
    """A game with all of a table's rules that bear on its odds."""

    game: BankedGame
    analysis: Analysis | None

    @classmethod
    def of(cls, analysis: Analysis) -> "GameTerms":
        return cls(BankedGame.of(analysis.game), analysis)


class BankedRound(NamedTuple):
    number: int
    time_ms: int | None
    dealer: str
    terms: GameTerms
    lines: list[WagerLine]  # none if the round was void
    players: dict[str, str]  # pseudonyms by seat
    played: PlayedRound | None  # None without an analysis
    is_withdrawn: bool

    @classmethod
    def of_stored(cls, reading: RoundReading) -> "BankedRound":
        closed = reading.closed
        played = reading.played
        terms = GameTerms(BankedGame.of(reading.game), played.analysis if played else None)
        lines = wager_lines(reading.results)
        withdrawn = is_withdrawn(closed.record)
        return cls(closed.number, closed.played_ms, closed.dealer, terms, lines, closed.players, played, withdrawn)

    @classmethod
    def of_played(cls, played: PlayedRound) -> "BankedRound":
        terms = GameTerms.of(played.analysis)
        players = {str(hand.seat): hand.player for hand in played.hands if hand.player}
        return cls(
            played.number, played.time_ms, played.dealer, terms, played.lines(), players, played, played.withdrawn
        )

    @property
    def seats(self) -> set[int]:
        """The seats that were played to the end."""
        return {line.seat for line in self.lines}
