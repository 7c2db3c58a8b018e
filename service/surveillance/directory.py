"""Who is who: finding a player, their name and cards, joining pseudonyms, and the watchlist.

Names, cards and reasons go to the personal file. The ledger is told only that they changed, and by whom.
"""

import threading
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from hashlib import sha256
from itertools import islice, takewhile

from msgspec.structs import asdict

from service.basics.errors import BadInput
from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Entry
from service.ledger.events.players import (
    PlayerEvent,
    PlayerForgotten,
    PlayerIdentified,
    PlayerParted,
    PlayersJoined,
    PlayerWatched,
)
from service.ledger.ledger import Ledger, Receipt
from service.ledger.lookup import newest_first
from service.ledger.member_cards import MemberCard
from service.ledger.notes import NoteLocation, Notes, folder_of_watches, location_of_note
from service.ledger.once import is_recent, is_retyped, unused_receipt
from service.ledger.people import name_key
from service.ledger.personal import PersonalFile
from service.surveillance.card_reading import (
    SHORTEST_NUMBER,
    first_field,
    numbers_in,
    read_card,
    split_name,
    without_cards,
)
from service.surveillance.forgetting import ForgottenPlayers
from service.tables.floor import Floor

MOST_FOUND = 12
MOST_PSEUDONYMS = 200
LONGEST_NAME = 100


class PlayerDirectory:
    """Finds players, and changes what is known of them. Each change acts once for its `request_id`."""

    def __init__(self, ledger: Ledger, personal: PersonalFile, notes: Notes, floor: Floor) -> None:
        self._ledger = ledger
        self._personal = personal
        self._notes = notes
        self._floor = floor
        self._lock = threading.Lock()

    def finish_forgetting(self) -> None:
        """Erases what the ledger says is forgotten, since the personal file may have come from an older backup."""
        with self._lock:
            self._erase(ForgottenPlayers(self._ledger))

    def move_cards_out_of_names(self) -> None:
        """Turns the cards that earlier releases stored in clear, as names, into cards."""
        changed_names = {}
        for player, stored_name in self._personal.names().items():
            name, scans = split_name(stored_name)
            for scan in scans:
                card = read_card(scan)
                if card and not self._personal.holders_of(card).sure:
                    self._ledger.append(VENUE, [PlayerIdentified(player, name=False, card=True)])
                    self._personal.add_card(player, card)
            name = self._without_own_cards(player, name)
            if name != stored_name:
                changed_names[player] = name
        if changed_names:
            self._personal.overwrite_names(changed_names)

    def _without_own_cards(self, player: str, name: str) -> str:
        """Takes a number out of a name only once it is known to be that person's card."""
        if not numbers_in(name):
            return name
        person = self._floor.players.now().pseudonyms(player)
        return without_cards(name, lambda card: any(each in person for each in self._personal.holders_of(card).sure))

    def about(self, player: str) -> Json:
        """Gives a person's pseudonyms and name, where they sit now, and any watch on them."""
        players = self._floor.players.now()
        pseudonyms = players.pseudonyms(player)
        watch = players.watch_on(player)
        return {
            "player": player,
            "pseudonyms": pseudonyms,
            "name": self._personal.name_of(pseudonyms),
            "seats": [{"table": table, "seat": seat} for table, seat, name in self.seated() if name in pseudonyms],
            "watch": watch and self._watch_view(watch),
        }

    def details(self, player: str) -> Json:
        """Gives what a player's page adds to `about`: their cards, and the reasons for their earlier watches."""
        players = self._floor.players.now()
        pseudonyms = players.pseudonyms(player)
        current = players.watch_on(player)
        watches = newest_first(self._ledger, PlayerWatched.type, where={"player": pseudonyms})
        earlier = [entry for entry in watches if entry != current and location_of_note(entry)]
        return {
            "cards": self._personal.card_endings(pseudonyms),
            "earlier_watches": [self._watch_view(entry) for entry in earlier],
        }

    def seated(self) -> list[tuple[str, int, str]]:
        """Gives the table, the seat and the pseudonym of everybody who is named at a seat now."""
        tables = self._floor.tables.values()
        return [
            (table.id, int(seat), player)
            for table in tables
            for seat, player in sorted(table.shown.round.arrangements.players.items())
        ]

    def watchlist(self) -> list[Json]:
        return [self.about(player) for player in self._floor.players.now().watchlist()]

    def search(self, text: str, played: Iterable[str]) -> Json:
        """Finds players by card, name or pseudonym.

        `exact` is the one player whom the text can only mean: by their card, or by their whole pseudonym. `similar`
        are those whose card it may be, which only somebody who asks them can tell.
        """
        players = self._floor.players.now()
        key = name_key(text)
        card = read_card(text)
        holder, similar = self._holder_of(card)
        named = self._personal.named_like(key.split(), MOST_FOUND) if key else []
        known = [*(player for _, _, player in self.seated()), *players.watchlist(), *played]
        alike = [player for player in dict.fromkeys(known) if key in player.casefold()]
        exact = holder or next((player for player in alike if player == text.strip()), None)
        found = [exact, *named, *alike] if exact else [*named, *alike]
        name, scans = split_name(text)
        return {
            "exact": exact,
            "players": [self.about(player) for player in self._one_for_each_person(found)],
            "similar": [self.about(player) for player in similar],
            "is_card": bool(scans) and not name,
            "is_swipe": bool(card and card.tracks),
        }

    def identify(self, request_id: str, player: str, name: str, card: str, by: str) -> str:
        """Gives a player a name, a card or both. With no `player`, it makes a pseudonym that tells nothing of them."""
        is_new_player = not player
        player = player or f"member-{sha256(request_id.encode()).hexdigest()[:8]}"
        name, cards = _name_and_cards(name, card)
        with self._lock:
            person = self._floor.players.now().pseudonyms(player)
            shown = self._personal.name_of(person)
            if name != shown:  # a form that is sent again may still have the card that has since left the name
                name = self._without_own_cards(player, name)
            # The form sends back the name that it showed. A second copy could leave with a parted pseudonym.
            is_new_name = name not in ("", shown)
            if is_new_name and numbers_in(name):
                raise BadInput("A name cannot hold a number, which may be a card's. Give the two separately.")
            new_cards = [each for each in cards if not self._is_held_by(person, each)]
            # The receipt has neither in it, so that it gives no way to guess them once they are erased.
            receipt = unused_receipt(self._ledger, request_id, PlayerIdentified.type, player)
            if not receipt:
                if is_new_name or new_cards:
                    raise Refusal("id_reused", "That id was already used for a different request.")
                return player
            if is_new_player and not cards:
                self._require_new_player(name, by)
            if is_new_name:
                self._personal.set_name(player, name)
            for each in cards:
                if each.tracks or each in new_cards:
                    self._personal.add_card(player, each)
                if each.tracks:  # the stripe tells more than a bare number, which other cards may share
                    self._personal.drop_numbers(person, [each.number, first_field(each)])
            self._personal.note_identification(request_id, player, name=is_new_name, card=bool(cards))
            self._record(receipt, by, PlayerIdentified(player, name=is_new_name, card=bool(cards)))
            if new_cards and numbers_in(self._personal.name_of(person)):
                self.move_cards_out_of_names()
        return player

    def _require_new_player(self, name: str, by: str) -> None:
        """Refuses a name that this person has only just given to a player, since nothing tells the two apart."""
        for entry in takewhile(is_recent, newest_first(self._ledger, PlayerIdentified.type)):
            named = entry.read(PlayerIdentified)
            if entry.actor == by and named.name and is_retyped(name, self._personal.name_of([named.player])):
                advice = "Choose them from the list. If this is somebody else, add their card or a middle name."
                raise Refusal("repeated", f"You have just added a player of that name. {advice}")

    def forget(self, request_id: str, player: str, by: str) -> None:
        """Erases a person's name, cards and the reasons for watching them."""
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, PlayerForgotten.type, player):
                pseudonyms = self._floor.players.now().pseudonyms(player)
                forgotten = ForgottenPlayers(self._ledger)
                for each in pseudonyms:
                    forgotten.forget(each)
                forgotten.names.update(self._namesakes(pseudonyms, forgotten))
                forgotten.reasons.update(self._reasons_kept(pseudonyms))
                self._erase(forgotten)
                self._record(receipt, by, *map(PlayerForgotten, pseudonyms))

    def join(self, request_id: str, player: str, other: str, by: str) -> None:
        """Records that two pseudonyms are one person."""
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, PlayersJoined.type, player, other):
                players = self._floor.players.now()
                first = players.pseudonyms(player)
                second = players.pseudonyms(other)
                if first == second:
                    raise Refusal("joined_already", f"{player} and {other} are one person already.")
                if len(first + second) > MOST_PSEUDONYMS:
                    raise Refusal("too_many", f"One person can have {MOST_PSEUDONYMS} pseudonyms at most.")
                self._record(receipt, by, PlayersJoined(player, other))
                self._floor.follow_joins()

    def part(self, request_id: str, player: str, by: str) -> None:
        """Takes a pseudonym away from the others that it was joined to."""
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, PlayerParted.type, player):
                if len(self._floor.players.now().pseudonyms(player)) == 1:
                    raise Refusal("not_joined", f"{player} is not joined to another pseudonym.")
                self._record(receipt, by, PlayerParted(player))
                self._floor.follow_joins()

    def watch(self, request_id: str, player: str, watched: bool, reason: str, by: str) -> None:
        """Puts a person on the watchlist, or takes them off it. Only a reason for putting them on it is kept."""
        keeping_reason: AbstractContextManager[str | None] = nullcontext()
        if watched and reason:
            keeping_reason = self._notes.keeping(reason, VENUE, request_id, folder_of_watches(player))
        with self._lock, keeping_reason as digest:
            event = PlayerWatched(player, watched, digest)
            if receipt := unused_receipt(self._ledger, request_id, event.type, asdict(event)):
                self._record(receipt, by, event)

    def _watch_view(self, entry: Entry) -> Json:
        reason = self._notes.view(entry) if location_of_note(entry) else None
        words = reason["text"] if reason and reason["state"] == "kept" else None
        return {"by": entry.actor, "time_ms": entry.time_ms, "reason": words, "erasable": reason}

    def _holder_of(self, card: MemberCard | None) -> tuple[str | None, list[str]]:
        """Gives the one player whose card this surely is, or else those whose card it may be."""
        if card is None:
            return None, []
        sure, possible = self._personal.holders_of(card)
        candidates = self._one_for_each_person([*sure, *possible])
        # A typed number that is also a part of somebody else's stripe may mean either of them.
        rivals = self._one_for_each_person(sure) if card.tracks else candidates
        if sure and len(rivals) == 1:
            return sure[0], []
        return None, candidates

    def _is_held_by(self, person: Sequence[str], card: MemberCard) -> bool:
        """Whether this person has the card already. It refuses a card that is somebody else's."""
        holders = self._personal.holders_of(card).sure
        for holder in holders:
            if holder not in person:
                raise Refusal("card_taken", f"That card is {holder}'s. If they are one person, join the two.")
        return bool(holders)

    def _one_for_each_person(self, found: Iterable[str]) -> list[str]:
        players = self._floor.players.now()
        persons: dict[tuple[str, ...], str] = {}
        for player in found:
            persons.setdefault(players.pseudonyms(player), player)
        return list(islice(persons.values(), MOST_FOUND))

    def _namesakes(self, person: Sequence[str], forgotten: ForgottenPlayers) -> list[str]:
        """Gives the pseudonyms that were once joined to a person, and that still have that person's name."""
        names = {player: name_key(name) for player, name in self._personal.names().items()}
        own_names = {names[player] for player in person if player in names}
        return [other for player in person for other in forgotten.once_joined[player] if names.get(other) in own_names]

    def _reasons_kept(self, pseudonyms: Collection[str]) -> list[NoteLocation]:
        """Gives every reason for watching a person, even one whose event a restore has lost."""
        folders = set(map(folder_of_watches, pseudonyms))
        return [NoteLocation(folder, digest) for folder, digest in self._personal.documents() if folder in folders]

    def _erase(self, forgotten: ForgottenPlayers) -> None:
        self._personal.forget(names=forgotten.names, cards=forgotten.cards, documents=forgotten.reasons)

    def _record(self, receipt: Receipt, by: str, *events: PlayerEvent) -> None:
        self._ledger.append(VENUE, events, by, receipt=receipt)
        self._floor.follow_watchlist()


def _name_and_cards(typed_name: str, typed_card: str) -> tuple[str, list[MemberCard]]:
    """Gives the name and the cards in a form. A reader types wherever the cursor is, so the name may hold a card."""
    name, scans = split_name(typed_name)
    if typed_card:
        scans.append(typed_card)
    if not (name or scans):
        raise BadInput("Give a name or a card.")
    if len(name) > LONGEST_NAME:
        raise BadInput(f"A name has {LONGEST_NAME} characters at most.")
    cards = list(filter(None, map(read_card, scans)))
    if len(cards) < len(scans):
        shortest = f"{SHORTEST_NUMBER} or more letters or digits"
        raise BadInput(f"That card could not be read. Swipe it again, or type its number, which has {shortest}.")
    return name, cards
