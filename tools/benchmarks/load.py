"""A whole floor on the real server, over loopback: python -m tools.benchmarks.load latency|saturation|soak

Every table has a simulated shoe on a pseudo-terminal and a tablet on a websocket. Dashboards follow the floor, and an
auditor asks for the trial report again and again. The clients share the machine with the server.
"""

import asyncio
import resource
import tempfile
import time
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import click
import numpy as np

from service.basics.clock import now_ms
from service.ledger.ledger import Ledger
from service.replica.own_folder import copy_status
from tools.benchmarks.floor.bare import bare_times_ms
from tools.benchmarks.floor.screens import ACTIONS_A_ROUND, Screen, Tablet, session
from tools.harness.lost_server import venue_with_replica, wait_for_copy
from tools.harness.processes import family_of, own_share_mb, usage_of, worker_of
from tools.harness.replica_servers import REPLICA_KINDS
from tools.harness.venue import Venue, pitwatch

ROUNDS_AN_HOUR = 40
PAUSE_S = 3600 / ROUNDS_AN_HOUR / ACTIONS_A_ROUND
DASHBOARDS = 10
REPORT = "/audit/report"
WARM_UP_S = 5


@contextmanager
def running_venue(tables, ledger, replica_kind):
    """`ledger` is a simulated one, which is played on in place. Without it, three months are simulated first."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        if not ledger:
            pitwatch("simulate", Path(scratch, "trial"), "--rounds=28800", "--full", check=True)
            ledger = Path(scratch, "trial/data/pitwatch.db")
        line = "  - {{id: L{0}-{1}, game: three_card_draw, devices: [{{driver: beetek, port: {1}.shoe}}]}}\n"
        run = f"{int(time.time()):x}"  # fresh tables each run, so that none starts half way through a round
        settings = f"simulated: true\ndatabase: {ledger.absolute()}\ntables:\n"
        settings += "".join(line.format(run, n) for n in range(tables))
        if replica_kind:
            replica = stack.enter_context(REPLICA_KINDS[replica_kind](Path(scratch)))
            venue = venue_with_replica(Path(scratch), replica.address, settings)
        else:
            venue = Venue(Path(scratch), settings)
        with closing(venue):
            with Ledger(ledger) as opened:
                print(f"{tables} tables on a ledger of {opened.last_id():,} events")
            venue.start()
            venue.kill()  # time a start as it is after a power cut, with every table already in the ledger
            venue.start()
            print(f"Ready {venue.ready_after_s:.1f} s after starting")
            if replica_kind:
                wait_for_copy(venue, timeout_s=600)
            yield venue


@asynccontextmanager
async def busy_floor(venue, with_reports=True):
    async with session(venue.url) as http:
        dealer, supervisor = venue.token("dealer"), venue.token("supervisor")
        tablets = [await Tablet(http, dealer, table, port).connect() for table, port in venue.ports.items()]
        dashboards = [await Screen(http, supervisor, "watch_floor", {}).connect() for _ in range(DASHBOARDS)]
        for tablet in tablets:
            tablet.pause_s = PAUSE_S
        reports = []
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(tablet.play()) for tablet in tablets]
            if with_reports:
                tasks.append(group.create_task(ask_for_reports(http, venue.token("auditor"), reports)))
            # The tables first hurry to their places in a round, which saturates the server and is not play.
            while any(tablet.is_hurrying for tablet in tablets):
                await asyncio.sleep(0.5)
            await asyncio.sleep(WARM_UP_S)
            yield http, tablets
            for task in tasks:
                task.cancel()
        for screen in (*tablets, *dashboards):
            screen.reader.cancel()
        updates = min(dashboard.messages for dashboard in dashboards)
        print(f"{len(reports)} reports were made, and each dashboard had at least {updates} updates")


async def ask_for_reports(http, token, made):
    while True:
        async with http.get(REPORT, headers={"Authorization": f"Bearer {token}"}, timeout=None) as reply:
            assert reply.status == 200, await reply.text()
            made.append(len(await reply.read()))


async def measure(venue, tablets, seconds):
    """The times taken in this period, and the most memory that the service's processes held together (PSS, RSS)."""
    for tablet in tablets:
        tablet.times_ms.clear()
    most_mb, ends_s = (0, 0), time.monotonic() + seconds
    while time.monotonic() < ends_s:
        await asyncio.sleep(min(2, ends_s - time.monotonic()))
        most_mb = np.maximum(most_mb, await asyncio.to_thread(total_memory_mb, venue))
    return [taken for tablet in tablets for taken in tablet.times_ms], most_mb


def total_memory_mb(venue):
    family = family_of(venue.server.pid)
    return sum(map(own_share_mb, family)), sum(usage_of(pid).memory_mb for pid in family)


def in_words(times_ms, seconds):
    median, p99, worst = np.percentile(times_ms, (50, 99, 100))
    return f"{len(times_ms) / seconds:4.0f} actions/s  median {median:.1f} ms  p99 {p99:.1f} ms  worst {worst:.0f} ms"


@click.group(help=__doc__)
@click.option("--tables", default=200, show_default=True)
@click.option("--ledger", type=click.Path(exists=True, path_type=Path), help="A simulated ledger to play on.")
@click.option("--replica", type=click.Choice(list(REPLICA_KINDS)), help="Keep a replica of this kind meanwhile.")
@click.pass_context
def main(context, tables, ledger, replica):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65536), most_files))
    context.obj = context.with_resource(running_venue(tables, ledger, replica))


@main.command()
@click.option("--seconds", default=90, show_default=True)
@click.option("--reports/--no-reports", default=True)
@click.pass_obj
def latency(venue, seconds, reports):
    """From tap or card to screen, beside a bare server in the same run."""

    async def run():
        async with busy_floor(venue, reports) as (_, tablets):
            times_ms, most_mb = await measure(venue, tablets, seconds)
        if status := copy_status(venue.config):
            print(f"The copy was {status.age_ms(now_ms()) / 1000:.1f} s old at the end. {status.problem}")
        venue.kill()
        bare_ms = await bare_times_ms(venue.folder, len(tablets), PAUSE_S, seconds / 2)
        print(f"Pitwatch {in_words(times_ms, seconds)}")
        print(f"Bare     {in_words(bare_ms, seconds / 2)}")
        print(f"The median is {np.median(times_ms) / np.median(bare_ms):.2f} times the bare server's")
        print(f"All its processes held {most_mb[0]:.0f} MB, or {most_mb[1]:.0f} MB counting shared pages in each")

    asyncio.run(run())


@main.command()
@click.option("--seconds", default=15, show_default=True, help="At each pace.")
@click.pass_obj
def saturation(venue, seconds):
    """Deals faster and faster, until the server cannot keep up."""

    async def run():
        async with busy_floor(venue) as (_, tablets):
            for times in (1, 2, 4, 6, 8, 12, 16, 32):
                for tablet in tablets:
                    tablet.pause_s = PAUSE_S / times
                await asyncio.sleep(3)
                print(f"{times:2}× the pace: {in_words((await measure(venue, tablets, seconds))[0], seconds)}")

    asyncio.run(run())


@main.command()
@click.option("--minutes", default=20, show_default=True)
@click.pass_obj
def soak(venue, minutes):
    """Tablets keep reconnecting, and one client follows every table and never reads."""

    async def never_read(http):
        while True:
            deaf = await Screen(http, venue.token("auditor"), "watch_floor", {}).connect(read=False)
            for table in venue.ports:
                await deaf.socket.send_str(f'42["watch",{{"table":"{table}"}}]')
            await asyncio.sleep(20)
            await deaf.close()

    async def run():
        async with busy_floor(venue) as (http, tablets):
            deaf, worker = asyncio.create_task(never_read(http)), worker_of(venue.server.pid)
            for tablet in tablets:
                tablet.reconnect_chance = 1 / ACTIONS_A_ROUND
            for minute in range(1, minutes + 1):
                times_ms, _ = await measure(venue, tablets, 60)
                assert not deaf.done(), deaf.exception()
                assert all(tablet.times_ms for tablet in tablets), "a table was held up"
                print(f"{minute:2} min: {in_words(times_ms, 60)}  worker: {usage_of(worker)}", flush=True)
            deaf.cancel()
            print(f"{sum(tablet.reconnections for tablet in tablets):,} reconnections")

    asyncio.run(run())


if __name__ == "__main__":
    main()
