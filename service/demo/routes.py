"""The demo's two controls on the real service: the button that pulls cards, and the switch that seats a cheat."""

from flask import Blueprint

from service.app import Service
from service.config.settings import Config
from service.demo.house import CHEAT_SEAT, pull_next
from service.demo.pit import CHEATS_TABLE, HAND_DEALT, LOGINS, DemoPit
from service.games.game import Json, Model, Refusal
from service.web.access import AT_TABLE, OFFICE, STAFF, allow
from service.web.messages import accepts


class Cheat(Model):
    seated: bool


def demo_service(config: Config) -> Service:
    service = Service(config)
    pit = DemoPit(service.parts.floor)
    service.workers.append(pit)
    service.app.config["DEMO_LOGINS"] = LOGINS
    service.app.register_blueprint(_controls(pit))
    return service


def _controls(pit: DemoPit) -> Blueprint:
    demo = Blueprint("demo", __name__, url_prefix="/api/demo")

    @demo.get("")
    @allow(*STAFF)
    def state() -> Json:
        """The demo's controls."""
        cheat = {"cheat": pit.benches[CHEATS_TABLE].cheat_wanted, "cheat_table": CHEATS_TABLE, "cheat_seat": CHEAT_SEAT}
        return {"hand_dealt": [HAND_DEALT]} | cheat

    @demo.post("/tables/<table_id>/pull")
    @allow(*AT_TABLE)
    def pull(table_id: str) -> Json:
        """Pulls from the simulated shoe whatever the table needs next."""
        if table_id != HAND_DEALT:
            raise Refusal("no_such_table", f"Only {HAND_DEALT} has a shoe that you can pull from.")
        with pit.benches[table_id].lock:
            pull_next(pit.benches[table_id])
        return {}

    @demo.post("/cheat")
    @allow(*OFFICE)
    @accepts(Cheat)
    def seat_cheat(body: Cheat) -> Json:
        """Seats a player who sees the draw card, from the next round, or sends them away."""
        pit.benches[CHEATS_TABLE].cheat_wanted = body.seated
        return state()

    return demo
