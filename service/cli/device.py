"""`pitwatch device`: finding, testing, enrolling and simulating devices, away from any table."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from hardware.drivers import DRIVERS, parser_for
from hardware.readings import CARDS, Code, Noise, Pulled, Reading, Trouble
from service.basics.errors import BadInput
from service.cli.options import OUTPUT_FILE

if TYPE_CHECKING:
    from hardware.settings import DeviceSettings
    from hardware.simulators import SimulatedPort
    from hardware.tester import Offline

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_FILE = click.Path(dir_okay=False, path_type=Path)


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_driver = click.argument("driver", type=click.Choice(list(DRIVERS)), metavar="DRIVER")
_deck = click.option("--deck", type=_FILE, help="A scanner's enrolled deck.")
_framing = _together(
    click.option("--terminator", help=r"What ends a plain scanner's line, such as '\t'.  [default: CR or LF]"),
    click.option("--acknowledge", is_flag=True, help="A plain scanner waits for ACK or NAK."),
)
_line = _together(
    click.option("--baud", type=int, help="[default: the driver's]"),
    click.option("--data-bits", type=click.Choice([7, 8])),
    click.option("--parity", type=click.Choice(["none", "even", "odd"])),
    click.option("--stop-bits", type=click.Choice([1, 2])),
)


@contextmanager
def _as_bad_input(ending: str = "") -> Iterator[None]:
    """Raises BadInput for a ValueError, which is how the hardware package reports bad input."""
    try:
        yield
    except ValueError as problem:
        raise BadInput(f"{problem}{ending}") from None


def _settings(options: dict[str, Any]) -> "DeviceSettings":
    from pydantic import ValidationError

    from hardware.settings import DeviceSettings
    from service.basics.problems import problems

    given = {name: value for name, value in options.items() if value is not None}
    try:
        return DeviceSettings.model_validate(given)
    except ValidationError as error:
        raise BadInput("\n".join(": ".join([*map(str, place), said]) for place, said in problems(error))) from None


def _show(news: "Iterable[Reading | Offline]") -> None:
    """Prints each reading and then the totals, and exits 1 if anything went wrong."""
    from hardware.tester import Offline, describe

    counts: Counter[str] = Counter()
    with suppress(KeyboardInterrupt):
        for item in news:
            if isinstance(item, Pulled):
                counts["cards"] += 1
            elif isinstance(item, Noise):
                counts["errors"] += 1
            elif isinstance(item, Trouble | Offline):
                counts["faults"] += 1
            line = f"offline {item.why}" if isinstance(item, Offline) else describe(item)
            if line:
                click.echo(line)
    click.echo(", ".join(f"{name}: {counts[name]}" for name in ("cards", "errors", "faults")))
    sys.exit(1 if counts["errors"] or counts["faults"] else 0)


@click.group()
def device() -> None:
    """Set up and test shoes, scanners and shufflers."""


@device.command("list")
def list_ports() -> None:
    """List this machine's serial ports."""
    from hardware.tester import serial_ports

    ports = serial_ports()
    for path, description in ports.items():
        click.echo(f"{path}\t{description}")
    if not ports:
        click.echo("This machine has no serial port. A serial server is reached as socket://HOST:PORT.", err=True)
    click.echo(f"Drivers: {', '.join(DRIVERS)}", err=True)


@device.command()
@_together(_driver, click.argument("port"), _line, _framing, _deck)
@click.option("--capture", type=OUTPUT_FILE, help="Add the raw bytes to this private file.")
@click.option("--seconds", type=click.FloatRange(0, 86400), help="Stop after this long.  [default: at Ctrl-C]")
def test(seconds: float | None, **options: Any) -> None:
    """Show live readings and count errors.

    It is refused for a port that a table is using.
    """
    from hardware.captures import CaptureFile
    from hardware.tester import DeviceTester

    settings = _settings(options)
    tester = DeviceTester()
    if settings.capture and (problem := CaptureFile(settings.capture).check()):
        raise BadInput(problem)
    with _as_bad_input(), tester.listening(settings, parser_for(settings)):
        click.echo(f"Listening to {settings.port}. Ctrl-C stops.", err=True)
        _show(tester.news(seconds))


@device.command()
@_together(_driver, click.argument("file", type=_FILE), _framing, _deck)
def replay(file: Path, **options: Any) -> None:
    """Show the readings in a capture."""
    from hardware.captures import read_capture

    parser = parser_for(_settings({**options, "port": os.devnull}))
    with _as_bad_input():
        pieces = read_capture(file)
    _show(reading for piece in [*pieces, "pause"] for reading in parser.hear(piece))


@device.command()
@click.argument("driver", type=click.Choice([name for name in DRIVERS if DRIVERS[name].kind == "scanner"]))
@_together(click.argument("port"), click.argument("file", type=_FILE), _line, _framing)
@click.option("--order", help="The 52 cards as they lie.  [default: ace to king of clubs, diamonds, hearts, spades]")
@click.option("--add", is_flag=True, help="Add this deck to those in FILE, for decks that alternate.")
def enrol(file: Path, order: str | None, add: bool, **options: Any) -> None:
    """Learn a barcode or RFID deck by passing it through once."""
    from hardware.decks import read_deck, write_deck
    from hardware.enrolment import Enrolment
    from hardware.protocols.codebook import BlankCodebook
    from hardware.tester import DeviceTester, Offline
    from service.config.own_files import refuse_own_file
    from service.games.cards import parse_cards

    settings = _settings(options)
    tester = DeviceTester()
    if file.exists() and not add:
        raise BadInput(f"{file} exists: give --add to keep its decks and add another, or name a new file")
    if not add:  # with --add it must be a deck, and is meant to change
        refuse_own_file(file)
    if not file.parent.is_dir() or not os.access(file.parent, os.W_OK):
        raise BadInput(f"cannot write in the folder {file.parent}")
    with _as_bad_input():
        enrolment = Enrolment(parse_cards(order) if order else CARDS, read_deck(file) if add else {})
    parser = DRIVERS[settings.driver].parser(settings, BlankCodebook())
    with _as_bad_input(". Nothing was saved."), tester.listening(settings, parser):
        click.echo(enrolment.prompt, err=True)
        for item in tester.news():
            if isinstance(item, Offline):
                raise ValueError(f"the link was lost: {item.why}")
            if isinstance(item, Code):
                enrolment.scan(item.text)
            if enrolment.done:
                break
            click.echo(enrolment.prompt, err=True)
    try:
        write_deck(file, enrolment.codes)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None
    click.echo(f"{file} holds {len(enrolment.codes)} codes.")


def _offer(port: str) -> "SimulatedPort":
    from hardware.simulators import LoopbackPort, PseudoTerminal
    from service.config.own_files import refuse_own_file

    url = urlsplit(port)
    if "://" in port and (url.scheme != "socket" or url.hostname not in ("127.0.0.1", "localhost")):
        raise BadInput("a simulator is offered at a new path, or at socket://127.0.0.1:PORT")
    if "://" not in port:
        refuse_own_file(Path(port))
    try:
        return LoopbackPort(url.port or 0) if "://" in port else PseudoTerminal(Path(port))
    except OSError as error:
        raise BadInput(f"cannot offer {port}: {error.strerror}") from None


@device.command()
@_together(_driver, click.argument("port"), _framing, _deck)
@click.option("--seed", type=int, help="Make the shuffles and the faults repeatable.")
def simulate(seed: int | None, **options: Any) -> None:
    """Offer a simulated device on PORT, a new path or socket://127.0.0.1:NUMBER.

    It reads commands and cards from standard input, and prints the cards that it sends.
    """
    from hardware.simulators import simulator_for
    from hardware.simulators.console import SimulatorConsole

    settings = _settings(options)
    with _offer(settings.port) as port, suppress(KeyboardInterrupt):
        console = SimulatorConsole(simulator_for(settings), port, Random(seed))
        click.echo(f"{settings.driver} is on {port.url}. Type cards, or {', '.join(console.commands)}.", err=True)
        for line in sys.stdin:
            try:
                if cards := console.run(line):
                    click.echo(cards)
            except ValueError as problem:
                if not sys.stdin.isatty():  # a script must not carry on past a mistake
                    raise BadInput(str(problem)) from None
                click.echo(problem, err=True)
