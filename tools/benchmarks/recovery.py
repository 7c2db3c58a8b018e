"""From an empty folder to a table that deals again: python -m tools.benchmarks.recovery --ledger FILE"""

import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click

from tools.harness.lost_server import lose, recover, venue_with_replica, wait_for_copy
from tools.harness.replica_servers import REPLICA_KINDS
from tools.harness.venue import pitwatch

SETTINGS = """simulated: true
tables:
  - {id: R1, game: three_card_draw, devices: [{driver: beetek, port: R1.shoe}]}
"""


def time_recovery(scratch, replica, ledger):
    """Gives the seconds that `recover` took, and those until a wager was taken. `ledger` is a simulated one."""
    (scratch / "venue" / "data").mkdir(parents=True)
    shutil.copy(ledger, scratch / "venue" / "data" / "pitwatch.db")
    with closing(venue_with_replica(scratch / "venue", replica.address, SETTINGS)) as venue:
        began_s = time.monotonic()
        wait_for_copy(venue.start(), timeout_s=3600)
        print(f"The first copy was whole {time.monotonic() - began_s:.0f} s after the start")
        venue.play_round("R1")
        wait_for_copy(venue, timeout_s=600)
        lose(venue)

        began_s = time.monotonic()
        recovered = recover(venue.folder, replica.address)
        assert recovered.returncode == 0, recovered.stderr
        recover_s = time.monotonic() - began_s
        venue.start().send("wager", "R1", seat=1, ante=1000, first3=0)
        dealing_s = time.monotonic() - began_s
        wait_for_copy(venue, timeout_s=3600)
        print(f"The new server's own copy was whole after {time.monotonic() - began_s:.0f} s")
    return recover_s, dealing_s


def three_months(scratch):
    pitwatch("simulate", scratch / "trial", "--rounds=28800", "--full", check=True)
    return scratch / "trial" / "data" / "pitwatch.db"


@click.command(help=__doc__)
@click.option("--ledger", type=click.Path(exists=True, path_type=Path), help="By default, one table's three months.")
@click.option("--kind", type=click.Choice(list(REPLICA_KINDS)), default="folder", show_default=True)
def main(ledger, kind):
    with tempfile.TemporaryDirectory() as scratch:
        scratch = Path(scratch)
        ledger = ledger or three_months(scratch)
        with REPLICA_KINDS[kind](scratch) as replica:
            print(f"A ledger of {ledger.stat().st_size / 10**6:,.0f} MB, and a replica by {kind}")
            recover_s, dealing_s = time_recovery(scratch, replica, ledger)
    print(f"`recover` took {recover_s:.0f} s, and a table took a wager after {dealing_s:.0f} s")


if __name__ == "__main__":
    main()
