"""What must be gone from the personal file because people were forgotten. It is a fold over the ledger."""

from collections import defaultdict

from service.ledger.entry import Entry
from service.ledger.events.players import PlayerForgotten, PlayerIdentified, PlayerParted, PlayersJoined, PlayerWatched
from service.ledger.ledger import Ledger
from service.ledger.notes import NoteLocation, location_of_note
from service.ledger.players import Players


class ForgottenPlayers(Players):
    """A name that was given while pseudonyms were joined was typed about the whole person.

    If its pseudonym is then parted from them, the name goes with it, but is still erased when they are forgotten.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.names: set[str] = set()  # the pseudonyms that must have no name
        self.cards: set[str] = set()  # those that must have no card
        self.reasons: set[NoteLocation] = set()  # for watches
        self.once_joined: dict[str, set[str]] = defaultdict(set)  # everybody with whom each was ever one person
        self._reasons_of: dict[str, set[NoteLocation]] = defaultdict(set)
        self._named_with: dict[str, set[str]] = {}  # who each pseudonym was when it was last named
        self._name_taken_from: dict[str, set[str]] = defaultdict(set)  # from whom each parted with such a name
        super().__init__(
            ledger.entries(
                PlayerIdentified.type, PlayerForgotten.type, PlayersJoined.type, PlayerParted.type, PlayerWatched.type
            )
        )

    def forget(self, player: str) -> None:
        self.names.add(player)
        self.names.update(other for other in self.once_joined[player] if player in self._name_taken_from[other])
        self.cards.add(player)
        self.reasons |= self._reasons_of.pop(player, set())

    def _take(self, entry: Entry) -> None:
        data = entry.data
        player = data["player"]
        if entry.type == PlayerForgotten.type:
            self.forget(player)
        elif entry.type == PlayerIdentified.type:
            self._identify(player, name=data["name"], card=data["card"])
        elif entry.type == PlayerWatched.type:
            if reason := location_of_note(entry):
                self._reasons_of[player].add(reason)
        elif entry.type == PlayerParted.type:
            self._name_taken_from[player] |= self._named_with.get(player, set()) & {*self.pseudonyms(player)}
            super()._take(entry)
        else:
            super()._take(entry)
            person = self.pseudonyms(player)
            for pseudonym in person:
                self.once_joined[pseudonym].update(person)

    def _identify(self, player: str, *, name: bool, card: bool) -> None:
        if name:
            self.names.discard(player)
            self._named_with[player] = {*self.pseudonyms(player)}
            self._name_taken_from.pop(player, None)
        if card:
            self.cards.discard(player)
