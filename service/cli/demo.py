"""`pitwatch demo`."""

import logging
import os
import shutil
import tempfile
from pathlib import Path

import click

from service.cli.options import WrittenPath


@click.command()
@click.option("--listen", default="127.0.0.1:8300", show_default=True, help="The address and port.")
@click.option(
    "--keep",
    type=WrittenPath(file_okay=False, resolve_path=True),
    help="Keep the demo in this folder, and go on from there the next time.",
)
def demo(listen: str, keep: Path | None) -> None:
    """Start a ready pit with simulated shoes and a week of history. Without --keep, nothing is kept when it stops."""
    from service.cli.config import how_tablets_connect
    from service.demo import pit
    from service.demo.routes import demo_service
    from service.runtime import server

    folder = keep or Path(tempfile.mkdtemp(prefix="pitwatch-demo-"))
    owner = os.getpid()
    try:
        click.echo(
            "Going on from where it stopped…" if pit.is_set_up(folder) else "Dealing a week of history…", err=True
        )
        config = pit.set_up(folder, listen)
        server.check_can_serve(config)
        click.echo(f"\nOpen {server.url_of(config)}\n")
        for line in how_tablets_connect(config):
            click.echo(f"{line}\n")
        for login in pit.LOGINS:
            click.echo(f"  user {login['name']:<11}  password {login['password']}")
        click.echo(f"\nAs the dealer, deal at {pit.HAND_DEALT}. The other tables with a shoe play themselves.")
        click.echo(f"The command line works on it with --config {config.path}\nCtrl-C stops it.")
        server.serve(config, demo_service, logging.ERROR)
    finally:
        if os.getpid() == owner and not keep:  # gunicorn's worker leaves through here too
            shutil.rmtree(folder, ignore_errors=True)
