"""What must be gone from the personal file because people were forgotten. It is a fold over the ledger."""

from collections import defaultdict

from service.ledger.entry import Entry
from service.ledger.events.players import (
    PlayerEvent,
    PlayerForgotten,
    PlayerIdentified,
    PlayerParted,
    PlayersJoined,
    PlayerWatched,
)
from service.ledger.ledger import Ledger
from service.ledger.notes import NoteLocation, location_of_note
from service.ledger.players import PLAYER_EVENTS, Players


class ForgottenPlayers(Players):
    """The names, cards and reasons for watches that must be gone.

    A name that was given while pseudonyms were joined was typed about the whole person. If its pseudonym is then parted
    from them, the name goes with it, but is still erased when they are forgotten.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.names: set[str] = set()  # the pseudonyms that must have no name
        self.cards: set[str] = set()  # those that must have no card
        self.reasons: set[NoteLocation] = set()  # the reasons for watches that must be gone
        self.once_joined: dict[str, set[str]] = defaultdict(set)  # everybody with whom each was ever one person
        self._reasons_of: dict[str, set[NoteLocation]] = defaultdict(set)
        self._named_with: dict[str, set[str]] = {}  # who each pseudonym was when it was last named
        self._name_taken_from: dict[str, set[str]] = defaultdict(set)  # from whom each parted with such a name
        super().__init__(ledger.entries(PlayerIdentified.type, PlayerForgotten.type, *PLAYER_EVENTS))

    def forget(self, player: str) -> None:
        self.names.add(player)
        self.names.update(other for other in self.once_joined[player] if player in self._name_taken_from[other])
        self.cards.add(player)
        self.reasons |= self._reasons_of.pop(player, set())

    def _apply(self, entry: Entry) -> None:
        match entry.read(PlayerEvent):
            case PlayerForgotten(player):
                self.forget(player)
            case PlayerIdentified() as identified:
                self._identify(identified)
            case PlayerWatched(player):
                if reason := location_of_note(entry):
                    self._reasons_of[player].add(reason)
            case PlayerParted(player):
                named_with = self._named_with.get(player, set())
                self._name_taken_from[player] |= named_with.intersection(self.pseudonyms(player))
                super()._apply(entry)
            case PlayersJoined(player):
                super()._apply(entry)
                person = self.pseudonyms(player)
                for pseudonym in person:
                    self.once_joined[pseudonym].update(person)

    def _identify(self, identified: PlayerIdentified) -> None:
        player = identified.player
        if identified.name:
            self.names.discard(player)
            self._named_with[player] = set(self.pseudonyms(player))
            self._name_taken_from.pop(player, None)
        if identified.card:
            self.cards.discard(player)
