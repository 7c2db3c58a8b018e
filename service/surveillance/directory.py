"""Who is who: finding a player, their name and cards, joining pseudonyms, and the watchlist.

Names, cards and reasons go to the personal file. The ledger is told only that they changed, and by whom.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256

from service.basics.errors import BadInput
from service.games.game import Json, Refusal
from service.ledger.entry import VENUE, Draft
from service.ledger.ledger import Ledger, Receipt
from service.ledger.once import unused_receipt
from service.ledger.people import name_key
from service.ledger.personal import Personal
from service.ledger.players import JOINED, PARTED, WATCHED
from service.tables.floor import Floor

IDENTIFIED, FORGOTTEN = "player_identified", "player_forgotten"
MOST_FOUND = 12
MOST_PSEUDONYMS = 200

# A magnetic stripe's second track, then its first. Anything else is taken whole, as a barcode or as typed.
_TRACKS = (re.compile(r";(\d+)[=?]"), re.compile(r"%[A-Za-z]?(\d+)[\^?]"))
_SHORTEST_CARD = 4


def card_number(scanned: str) -> str:
    """The same for a card however it was read, or empty for what is too short to be one."""
    tracks = (found[1] for track in _TRACKS if (found := track.search(scanned)))
    number = next(tracks, None) or "".join(filter(str.isalnum, name_key(scanned)))
    return number if len(number) >= _SHORTEST_CARD else ""


class Directory:
    def __init__(self, ledger: Ledger, personal: Personal, floor: Floor) -> None:
        self._ledger, self._personal, self._floor = ledger, personal, floor
        self._lock = threading.Lock()

    def finish_forgetting(self) -> None:
        """The personal file may have come from a backup made before a player was forgotten."""
        latest = {entry.data["player"]: entry.type for entry in self._ledger.entries(FORGOTTEN, IDENTIFIED)}
        for player, event in latest.items():
            if event == FORGOTTEN:
                self._personal.forget(player)
        reasons: dict[str, set[str]] = defaultdict(set)
        for entry in self._ledger.entries(WATCHED, FORGOTTEN):
            data = entry.data
            if entry.type == FORGOTTEN:
                self._personal.erase(_folder(data["player"]), reasons.pop(data["player"], ()))
            elif data["reason"]:
                reasons[data["player"]].add(data["reason"])

    def about(self, player: str) -> Json:
        players = self._floor.players.now()
        pseudonyms, watch = players.pseudonyms(player), players.watch_on(player)
        seats = [{"table": table, "seat": seat} for table, seat, name in self.seated() if name in pseudonyms]
        known = {"player": player, "pseudonyms": pseudonyms, "name": self._personal.name_of(pseudonyms), "seats": seats}
        if not watch:
            return known | {"watch": None}
        digest = watch.data["reason"]
        reason = digest and self._personal.text(_folder(watch.data["player"]), digest)
        return known | {"watch": {"by": watch.actor, "time_ms": watch.time_ms, "reason": reason}}

    def card_endings(self, player: str) -> list[str]:
        return self._personal.card_endings(self._floor.players.pseudonyms(player))

    def seated(self) -> list[tuple[str, int, str]]:
        tables = self._floor.tables.values()
        return [
            (table.id, int(seat), player)
            for table in tables
            for seat, player in sorted(table.shown.round.arrangements.players.items())
        ]

    def watchlist(self) -> list[Json]:
        return [self.about(player) for player in self._floor.players.now().watchlist()]

    def search(self, text: str, played: Iterable[str]) -> Json:
        """`exact` is the one player whom the text can only mean: by their card, or by their whole pseudonym."""
        players, key = self._floor.players.now(), name_key(text)
        holder = self._personal.holder_of(number) if (number := card_number(text)) else None
        named = self._personal.named_like(key.split(), MOST_FOUND) if key else []
        known = [*(player for _, _, player in self.seated()), *players.watchlist(), *played]
        alike = [player for player in dict.fromkeys(known) if key in player.casefold()]
        exact = holder or next((player for player in alike if player == text.strip()), None)
        persons: dict[tuple[str, ...], str] = {}
        for player in [*filter(None, [exact]), *named, *alike]:
            if len(persons) < MOST_FOUND:
                persons.setdefault(players.pseudonyms(player), player)
        return {"exact": exact, "players": [self.about(player) for player in persons.values()]}

    def identify(self, request_id: str, player: str, name: str, card: str, by: str) -> str:
        """Gives a player a name, a card or both. With no `player`, it makes a pseudonym that tells nothing of them."""
        player, number = player or f"member-{sha256(request_id.encode()).hexdigest()[:8]}", card_number(card)
        if card and not number:
            raise BadInput(f"A card's number has {_SHORTEST_CARD} or more letters or digits.")
        if not (name or number):
            raise BadInput("Give a name or a card.")
        given = self._personal.text_paper(f"{name}\n{number}", request_id).digest
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, IDENTIFIED, player, given):
                holder = self._personal.holder_of(number) if number else None
                if holder and holder not in self._floor.players.now().pseudonyms(player):
                    raise Refusal("card_taken", f"That card is {holder}'s. If they are one person, join the two.")
                if name:
                    self._personal.set_name(player, name)
                if number:
                    self._personal.add_card(player, number)
                self._record(receipt, by, IDENTIFIED, {"player": player, "name": bool(name), "card": bool(number)})
        return player

    def forget(self, request_id: str, player: str, by: str) -> None:
        """Erases a person's name, cards and the reasons for watching them."""
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, FORGOTTEN, player):
                pseudonyms = self._floor.players.now().pseudonyms(player)
                for each in pseudonyms:
                    self._personal.forget(each)
                    self._personal.erase(_folder(each))
                self._record(receipt, by, FORGOTTEN, *({"player": each} for each in pseudonyms))

    def join(self, request_id: str, player: str, other: str, by: str) -> None:
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, JOINED, player, other):
                one, two = map(self._floor.players.now().pseudonyms, (player, other))
                if one == two:
                    raise Refusal("joined_already", f"{player} and {other} are one person already.")
                if len(one + two) > MOST_PSEUDONYMS:
                    raise Refusal("too_many", f"One person can have {MOST_PSEUDONYMS} pseudonyms at most.")
                self._record(receipt, by, JOINED, {"player": player, "other": other})

    def part(self, request_id: str, player: str, by: str) -> None:
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, PARTED, player):
                if len(self._floor.players.now().pseudonyms(player)) == 1:
                    raise Refusal("not_joined", f"{player} is not joined to another pseudonym.")
                self._record(receipt, by, PARTED, {"player": player})

    def watch(self, request_id: str, player: str, watched: bool, reason: str, by: str) -> None:
        paper = self._personal.text_paper(reason, request_id) if watched and reason else None
        data = {"player": player, "watched": watched, "reason": paper and paper.digest}
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, WATCHED, data):
                if paper:
                    self._personal.keep(_folder(player), paper)
                self._record(receipt, by, WATCHED, data)

    def _record(self, receipt: Receipt, by: str, event: str, *data: Json) -> None:
        self._ledger.append(VENUE, [Draft(event, each) for each in data], by, receipt=receipt)
        self._floor.follow_watchlist()


def _folder(player: str) -> str:
    return f"player {player}"
