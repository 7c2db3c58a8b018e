"""Finding players, a player's page, and the watchlist."""

from itertools import chain
from typing import Annotated

from flask import Blueprint, render_template, request
from pydantic import BaseModel, Field, Strict, StringConstraints

from service.evidence.sittings import SITTINGS
from service.evidence.snapshot import Snapshot
from service.evidence.summaries import summary_keys
from service.games.game import Json, Model
from service.ledger.events.table import PlayerSeated
from service.surveillance.directory import MOST_FOUND
from service.surveillance.player_file import play_of
from service.tables.commands import Caller, Pseudonym, SeatNumber
from service.web.access import OFFICE, WATCHERS, allow, user
from service.web.audience import reader
from service.web.context import parts
from service.web.messages import accepts
from service.web.pit.alerts import followed_up
from service.web.pit.context import PitRequest, pit

routes = Blueprint("players", __name__)

_LATELY_SEATED = 500

Named = Annotated[Pseudonym, Field(min_length=1)]
Scanned = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400)]


class _PlayerQuery(BaseModel):
    player: Named


class PlayerSearch(Model):
    text: Scanned


class AboutPlayer(PitRequest):
    player: Named


class PlayerIdentity(PitRequest):
    player: Pseudonym = ""
    name: Scanned = ""
    card: Scanned = ""


class JoinRequest(AboutPlayer):
    other: Named


class WatchRequest(AboutPlayer):
    watched: Annotated[bool, Strict()]
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = ""


class SeatWatchRequest(PitRequest):
    seat: SeatNumber
    watched: Annotated[bool, Strict()]


@routes.get("/players")
@allow(*OFFICE)
def players_page() -> str:
    """Shows the search, or one player. `?player=` names them and not the path, as a pseudonym can hold anything."""
    if not request.args.get("player"):
        return render_template("pit/desk.html", script="players")
    _PlayerQuery.model_validate(request.args.to_dict())  # refuses what cannot be a pseudonym
    return render_template("pit/desk.html", script="player")


@routes.get("/api/pit/players")
@allow(*OFFICE)
def show_player() -> Json:
    """The file on the person who has the pseudonym `?player=`."""
    player = _PlayerQuery.model_validate(request.args.to_dict()).player
    about = pit().directory.about(player)
    pseudonyms = about["pseudonyms"]
    cases = (case for case in pit().cases.visible_to(reader()) if set(pseudonyms) & set(case.details.players))
    return about | {
        **pit().directory.details(player),
        "play": play_of(Snapshot(parts().ledger, parts().config), pseudonyms),
        "alerts": followed_up(pit().alerts.of_player(pseudonyms)),
        "cases": [pit().stories.brief(case) for case in cases],
    }


@routes.post("/api/pit/players/search")
@allow(*OFFICE)
@accepts(PlayerSearch)
def search(body: PlayerSearch) -> Json:
    """Players by card, name or pseudonym. It is a POST so that no proxy's log holds a card's number."""
    ledger = parts().ledger
    lately = (entry.read(PlayerSeated).player for entry in ledger.latest(PlayerSeated.type, _LATELY_SEATED))
    earlier = summary_keys(ledger, parts().floor.calendar, SITTINGS, body.text, MOST_FOUND) if body.text else []
    return pit().directory.search(body.text, filter(None, chain(lately, earlier)))


@routes.post("/api/pit/players/identity")
@allow(*WATCHERS)
@accepts(PlayerIdentity)
def identify(body: PlayerIdentity) -> Json:
    """Gives a player a name or a card, outside the ledger. With no `player`, it makes a new one."""
    return {"player": pit().directory.identify(body.id, body.player, body.name, body.card, user().name)}


@routes.post("/api/pit/players/forget")
@allow(*WATCHERS)
@accepts(AboutPlayer)
def forget(body: AboutPlayer) -> Json:
    """Erases a person's name and cards, and the reasons for watching them."""
    pit().directory.forget(body.id, body.player, user().name)
    return {}


@routes.post("/api/pit/players/join")
@allow(*WATCHERS)
@accepts(JoinRequest)
def join(body: JoinRequest) -> Json:
    """Records that two pseudonyms are one person."""
    pit().directory.join(body.id, body.player, body.other, user().name)
    return {}


@routes.post("/api/pit/players/part")
@allow(*WATCHERS)
@accepts(AboutPlayer)
def part(body: AboutPlayer) -> Json:
    """Takes a pseudonym away from the others that it was joined to."""
    pit().directory.part(body.id, body.player, user().name)
    return {}


@routes.get("/api/pit/watchlist")
@allow(*OFFICE)
def list_watched() -> Json:
    """Everyone on the watchlist, and where they sit now."""
    return {"players": pit().directory.watchlist()}


@routes.post("/api/pit/watchlist")
@allow(*WATCHERS)
@accepts(WatchRequest)
def watch(body: WatchRequest) -> Json:
    """Puts a person on the watchlist, or takes them off it."""
    pit().directory.watch(body.id, body.player, body.watched, body.reason, user().name)
    return {}


@routes.post("/api/pit/watchlist/<table_id>")
@allow(*WATCHERS)
@accepts(SeatWatchRequest)
def watch_seat(table_id: str, body: SeatWatchRequest) -> Json:
    """The one table command that surveillance may give: `watch_seat`, for a seat with no pseudonym."""
    fields = body.model_dump(exclude={"id"})
    name = user().name
    parts().floor.table(table_id).command(body.id, "watch_seat", fields, Caller(name, user().role, name))
    return {}
