"""`pitwatch demo`."""

import logging
import os
import shutil
import tempfile
from pathlib import Path

import click


@click.command()
@click.option("--listen", default="127.0.0.1:8300", show_default=True, help="The address and port.")
def demo(listen: str) -> None:
    """Start a ready pit with simulated shoes and a week of history. Nothing is kept when it stops."""
    from service.demo import pit
    from service.demo.routes import demo_service
    from service.runtime import server

    folder, owner = Path(tempfile.mkdtemp(prefix="pitwatch-demo-")), os.getpid()
    try:
        click.echo("Dealing a week of history…", err=True)
        config = pit.set_up(folder, listen)
        server.check_can_serve(config)
        click.echo(f"\nOpen {server.url_of(config)}\n")
        for login in pit.LOGINS:
            click.echo(f"  user {login['name']:<11}  password {login['password']}")
        click.echo(f"\nAs the dealer, deal at {pit.HAND_DEALT}. The other tables with a shoe play themselves.")
        click.echo(f"The command line works on it with --config {config.path}\nCtrl-C stops it.")
        server.serve(config, demo_service, logging.ERROR)
    finally:
        if os.getpid() == owner:  # gunicorn's worker leaves through here too
            shutil.rmtree(folder, ignore_errors=True)
