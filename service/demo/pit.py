"""The demo's venue, and the simulated dealers who work it. Each kind of game has a module with `play_round(bench)`."""

import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from service.basics.errors import BadInput
from service.cameras.venue_cameras import VenueCameras
from service.config.settings import Config, load_config
from service.demo.bench import Bench, Stopped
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

PlayRound = Callable[[Bench], None]

_MARK = "pitwatch-demo"
_HISTORY = Plan(rounds=1680, days=7, tables=("T2", "T3", "T4", "T6"), on_trial=("T2", "T3", "T4"))


def is_set_up(folder: Path) -> bool:
    return (folder / _MARK).exists()


def set_up(folder: Path, listen: str) -> Config:
    """A configuration, and unless they are there already, the logins and a week of history."""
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
    def __init__(self, floor: Floor, cameras: VenueCameras) -> None:
        self._stopping = threading.Event()
        self.benches = {table.id: Bench(table, self._stopping) for table in floor.tables.values() if table.devices}
        self.filmed = FilmedTable(self.benches[FILMED], cameras.overhead(floor.table(FILMED)))
        self._dealers = [
            threading.Thread(
                target=_work, args=[bench, self._way_to_play(bench)], name=f"dealer {table_id}", daemon=True
            )
            for table_id, bench in self.benches.items()
            if table_id != HAND_DEALT
        ]

    def _way_to_play(self, bench: Bench) -> PlayRound:
        if bench is self.filmed.bench:
            return self.filmed.play_round
        play_round: PlayRound = import_module(f"service.demo.{bench.table.config.played_game.kind}").play_round
        return play_round

    def start(self) -> None:
        for dealer in self._dealers:
            dealer.start()

    def stop(self) -> None:
        self._stopping.set()
        for dealer in self._dealers:
            dealer.join()
        for bench in self.benches.values():
            bench.close()


def _work(bench: Bench, play_round: PlayRound) -> None:
    with suppress(Stopped):
        while True:
            bench.pause(bench.rng.uniform(1, 4))
            if bench.view["status"] in ("open", "practice") and all(device.online for device in bench.table.devices):
                try:
                    bench.take_table()
                    play_round(bench)
                except Refusal:
                    _start_afresh(bench)


def _start_afresh(bench: Bench) -> None:
    """A visitor has stepped in, so the simulated dealer no longer knows the round."""
    bench.pause(10)
    current = bench.table.shown.round
    if not current.game.is_idle(current.state):
        with suppress(Refusal):
            bench.adjust("void", reason="The simulated dealer was interrupted")
