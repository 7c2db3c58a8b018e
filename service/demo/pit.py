"""The demo's venue, and the simulated dealers who work it. Each kind of game has a module with `play_round(dealer)`."""

import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from service.basics.errors import BadInput
from service.cameras.venue_cameras import VenueCameras
from service.config.settings import Config, load_config
from service.demo.dealer import DemoStopped, SimulatedDealer
from service.demo.filmed_table import FilmedTable
from service.games.game import Refusal
from service.ledger.ledger import Ledger
from service.ledger.people import ROLES, Role
from service.ledger.staff import StaffLogins
from service.simulation.trial import Plan, simulate
from service.tables.floor import Floor

PASSWORD = "pitwatch-demo"
# Nobody approves their own action, so a handover takes a second supervisor.
_PEOPLE: dict[str, Role] = {**{role: role for role in ROLES}, "supervisor2": "supervisor"}
LOGINS = [{"name": name, "role": role, "password": PASSWORD} for name, role in _PEOPLE.items()]
HAND_DEALT = "T1"
CHEATS_TABLE = "T2"
FILMED = "T7"

PlayRound = Callable[[SimulatedDealer], None]

_MARK = "pitwatch-demo"
_HISTORY = Plan(rounds=1680, days=7, tables=("T2", "T3", "T4", "T6"), on_trial=("T2", "T3", "T4"))


def is_set_up(folder: Path) -> bool:
    return (folder / _MARK).exists()


def set_up(folder: Path, listen: str) -> Config:
    """Writes the demo's configuration, and unless they are there already, its logins and a week of history."""
    if not is_set_up(folder) and any(folder.glob("*")):
        raise BadInput(f"{folder} is not empty, and holds no demo. Name a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    settings = Path(__file__).with_name("config.yaml").read_text(encoding="utf-8")
    (folder / "config.yaml").write_text(f"listen: {listen!r}\n{settings}", encoding="utf-8")
    config = load_config(folder / "config.yaml")
    if is_set_up(folder):
        return config
    with Ledger(config.database, create=True) as ledger:
        simulate(ledger, config, _HISTORY)
        for name, role in _PEOPLE.items():
            StaffLogins(ledger).add(name, role, PASSWORD)
    (folder / _MARK).touch()
    return config


class DemoPit:
    """Runs the simulated dealers, each on a thread of its own."""

    def __init__(self, floor: Floor, cameras: VenueCameras) -> None:
        self._stopping = threading.Event()
        self.dealers = {
            table.id: SimulatedDealer(table, self._stopping) for table in floor.tables.values() if table.devices
        }
        self.filmed = FilmedTable(self.dealers[FILMED], cameras.overhead(floor.table(FILMED)))
        self._threads = [
            threading.Thread(
                target=_work, args=[dealer, self._way_to_play(dealer)], name=f"dealer {table_id}", daemon=True
            )
            for table_id, dealer in self.dealers.items()
            if table_id != HAND_DEALT
        ]

    def _way_to_play(self, dealer: SimulatedDealer) -> PlayRound:
        if dealer is self.filmed.dealer:
            return self.filmed.play_round
        play_round: PlayRound = import_module(f"service.demo.{dealer.table.config.played_game.kind}").play_round
        return play_round

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        for dealer in self.dealers.values():
            dealer.close()


def _work(dealer: SimulatedDealer, play_round: PlayRound) -> None:
    with suppress(DemoStopped):
        while True:
            dealer.pause(dealer.rng.uniform(1, 4))
            if dealer.view["status"] in ("open", "practice") and all(device.online for device in dealer.table.devices):
                try:
                    dealer.take_table()
                    play_round(dealer)
                except Refusal:
                    _start_afresh(dealer)


def _start_afresh(dealer: SimulatedDealer) -> None:
    """Voids a round that a visitor has stepped into, since the simulated dealer no longer knows it."""
    dealer.pause(10)
    current = dealer.table.shown.round
    if not current.game.is_idle(current.state):
        with suppress(Refusal):
            dealer.adjust("void", reason="The simulated dealer was interrupted")
