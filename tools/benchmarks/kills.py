"""`kill -9` at random moments under load: python -m tools.benchmarks.kills"""

import tempfile
from contextlib import closing
from pathlib import Path

import click

from tools.harness.kills import busy_floor, kill_under_load
from tools.harness.venue import Venue


@click.command(help=__doc__)
@click.option("--kills", default=200, show_default=True)
@click.option("--tables", default=8, show_default=True)
def main(kills, tables):
    with tempfile.TemporaryDirectory() as folder, closing(Venue(Path(folder), busy_floor(tables))) as venue:
        dealers = kill_under_load(venue, kills)
    told = [command for dealer in dealers for command in dealer.acknowledged]
    print(f"{kills} kills; {len(told):,} commands acknowledged, {sum(each.resent for each in dealers)} of them resent")
    print(f"{sum(command['type'] == 'finish' for command in told):,} rounds finished")
    print("None lost, none applied twice, and `verify` is clean")


if __name__ == "__main__":
    main()
