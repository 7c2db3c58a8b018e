"""`pitwatch camera`: a camera's worker, and the token that lets it run on another machine."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from service.basics.errors import BadInput
from service.cli.options import config_option
from service.config.mistakes import mistakes_in_words
from service.config.settings import Config


@click.group()
def camera() -> None:
    """Run a camera on another machine than the service."""


@camera.command()
@click.argument("table")
@click.option("--view", type=click.Choice(["overhead", "window"]), default="overhead", show_default=True)
@config_option
def token(table: str, view: str, config: Config) -> None:
    """Print a new token for one of a table's cameras. Its earlier token stops working."""
    from service.cameras.tokens import CameraId, issue_token
    from service.config.venue_ledger import open_or_begin

    if mistakes := config.mistakes_at(table):
        raise BadInput(mistakes_in_words(mistakes, config.path))
    if not any(each.id == table and camera.view == view for each in config.tables for camera in each.cameras):
        raise BadInput(f"{config.path} has no table {table} with a camera whose view is {view}.")
    with open_or_begin(config) as ledger:
        click.echo(issue_token(ledger, CameraId(table, view)))


@camera.command()
@click.option("--url", required=True, help="The service's address.")
@click.option(
    "--source",
    required=True,
    envvar="PITWATCH_CAMERA_SOURCE",
    help="A USB camera's number or path, an rtsp:// address, or a video file.",
)
@click.option("--size", type=(int, int), metavar="WIDTH HEIGHT", help="The picture to ask a USB camera for.")
@click.option("--fps", type=click.IntRange(1, 1000), help="The frames a second to ask a USB camera for.")
@click.option(
    "--certificate",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The venue's authority or the service's own TLS certificate, if this machine does not trust it already.",
)
def run(url: str, source: str, size: tuple[int, int] | None, fps: int | None, certificate: Path | None) -> None:
    """Read cards and report them to the service. The token is taken from PITWATCH_CAMERA_TOKEN."""
    # OpenCV's own messages would quote a stream's address, password and all.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    import cv2

    from hardware.camera.address import stream_address
    from hardware.camera.feed import CameraSource
    from hardware.camera.uplink import TokenRefused, Uplink
    from hardware.camera.worker import run_camera
    from service.demo.rendered_camera import RenderedCamera
    from service.demo.scene import ENDING
    from service.runtime.logs import log_to_stderr

    token = os.environ.get("PITWATCH_CAMERA_TOKEN", "").strip()
    if not token.isalnum():
        raise BadInput("Set PITWATCH_CAMERA_TOKEN to what `pitwatch camera token` printed.")
    try:
        uplink = Uplink(url, token, certificate)
    except (ValueError, OSError) as problem:
        raise BadInput(f"Cannot use --url or --certificate: {problem}") from problem
    try:
        address = stream_address(source) if "://" in source else source
    except ValueError as problem:
        raise BadInput(f"The source {problem}") from None
    is_on_command_line = click.get_current_context().get_parameter_source("source") is ParameterSource.COMMANDLINE
    if is_on_command_line and urlsplit(address).password:
        raise BadInput("Every user can read a command line. Give a source with a password in PITWATCH_CAMERA_SOURCE.")
    log_to_stderr()
    cv2.setNumThreads(1)  # one camera, one core
    source_class = RenderedCamera if address.endswith(ENDING) else CameraSource
    try:
        run_camera(source_class(address, size, fps), uplink)
    except TokenRefused:
        raise BadInput("The service does not know this token. `pitwatch camera token` makes a new one.") from None
