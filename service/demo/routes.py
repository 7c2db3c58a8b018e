"""The demo's controls on the real service: pulling cards, seating a cheat, and the page of its filmed table."""

from flask import Blueprint, Response, render_template

from service.app import Service
from service.config.settings import Config
from service.demo.filmed_table import LATE_SEAT, FilmedTable
from service.demo.house import CHEAT_SEAT, pull_next
from service.demo.pit import CHEATS_TABLE, FILMED, HAND_DEALT, LOGINS, DemoPit
from service.demo.scene import picture_path
from service.games.game import Json, Model, Refusal
from service.web.access import AT_TABLE, OFFICE, STAFF, allow
from service.web.messages import accepts


class CheatRequest(Model):
    seated: bool


def demo_service(config: Config) -> Service:
    service = Service(config)
    pit = DemoPit(service.parts.floor, service.app.extensions["cameras"])
    service.workers.append(pit)
    service.app.config["DEMO_LOGINS"] = LOGINS
    service.app.register_blueprint(_controls(pit))
    service.app.register_blueprint(_camera_page(pit.filmed))
    return service


def _camera_page(filmed: FilmedTable) -> Blueprint:
    demo = Blueprint("demo_camera", __name__)
    picture = picture_path(filmed.path)

    @demo.get("/demo/camera")
    @allow(*OFFICE)
    def page() -> str:
        return render_template("demo_camera.html", table_id=FILMED, seat=LATE_SEAT)

    @demo.get("/demo/camera.jpg")
    @allow(*OFFICE)
    def latest_picture() -> Response:
        if not picture.exists():
            raise Refusal("no_such_still", "The camera is starting.")
        return Response(picture.read_bytes(), content_type="image/jpeg")

    @demo.get("/api/demo/camera")
    @allow(*OFFICE)
    def state() -> Json:
        """The version of the filmed table's picture, and whether a late wager is on its way."""
        version = str(picture.stat().st_mtime_ns) if picture.exists() else ""
        return {"picture": version, "late_wager": filmed.late_wager_wanted.is_set()}

    @demo.post("/api/demo/late-wager")
    @allow(*OFFICE)
    def late_wager() -> Json:
        """Has a player at the filmed table add a chip once they have seen their cards."""
        filmed.late_wager_wanted.set()
        return state()

    return demo


def _controls(pit: DemoPit) -> Blueprint:
    demo = Blueprint("demo", __name__, url_prefix="/api/demo")

    @demo.get("")
    @allow(*STAFF)
    def state() -> Json:
        """The demo's controls."""
        cheat = {"cheat": pit.dealers[CHEATS_TABLE].cheat_wanted, "cheat_table": CHEATS_TABLE, "cheat_seat": CHEAT_SEAT}
        return {"hand_dealt": [HAND_DEALT]} | cheat

    @demo.post("/tables/<table_id>/pull")
    @allow(*AT_TABLE)
    def pull(table_id: str) -> Json:
        """Pulls from the simulated shoe whatever the table needs next."""
        if table_id != HAND_DEALT:
            raise Refusal("no_such_table", f"Only {HAND_DEALT} has a shoe that you can pull from.")
        with pit.dealers[table_id].lock:
            pull_next(pit.dealers[table_id])
        return {}

    @demo.post("/cheat")
    @allow(*OFFICE)
    @accepts(CheatRequest)
    def seat_cheat(body: CheatRequest) -> Json:
        """Seats a player who sees the draw card, from the next round, or sends them away."""
        pit.dealers[CHEATS_TABLE].cheat_wanted = body.seated
        return state()

    return demo
