"""The `pitwatch` command. It exits 0 on success, 1 when a check finds a difference and 2 on bad input."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from service.basics.errors import BadInput
from service.basics.garbage import collect_garbage_seldom

# Each command is loaded only when it runs, so that none pays for another's libraries.
COMMANDS = {
    "add-up": "add_up:add_up",
    "backup": "backup:backup",
    "camera": "camera:camera",
    "case": "case:case",
    "certificate": "certificate:certificate",
    "check-trays": "check_trays:check_trays",
    "compare": "compare:compare",
    "config": "config:config",
    "demo": "demo:demo",
    "device": "device:device",
    "edge": "edge:edge",
    "export": "export:export",
    "init": "init:init",
    "journal-page": "journal_page:page",
    "paper": "paper:paper",
    "read-cards": "read_cards:read_cards",
    "read-chips": "read_chips:read_chips",
    "read-workbook": "read_workbook:read_workbook",
    "recover": "recover:recover",
    "replica": "replica:replica",
    "report": "report:report",
    "restore": "backup:restore",
    "return": "monthly_return:monthly_return",
    "scan": "scan:scan",
    "serve": "serve:serve",
    "settle": "settle:settle",
    "simulate": "simulate:simulate",
    "summarise": "summarise:summarise",
    "trial": "trial:trial",
    "user": "user:user",
    "verify": "verify:verify",
}


def _fail(ctx: click.Context, message: str) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it ends
    with suppress(OSError):
        click.echo(f"Error: {message}", err=True)
    ctx.exit(2)


class Pitwatch(click.Group):
    """The top command, which loads each of the others on demand and turns errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        # Before a command loads NumPy. Long work is shared among processes, which threads only slow.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            return super().invoke(ctx)
        except BadInput as problem:
            _fail(ctx, str(problem))
        except BrokenPipeError:
            raise
        except OSError as problem:  # such as a full disk, under the output or a temporary file
            _fail(ctx, f"{problem.filename or 'A file could not be written or read'}: {problem.strerror or problem}.")
        # Click would exit 1 for both, which here says that a check found a difference.
        except click.Abort:
            click.echo(
                "\nError: A question was not answered. In a script, use the options that --help lists.", err=True
            )
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)


@click.group(cls=Pitwatch)
@click.version_option(package_name="pitwatch")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Dealer assistance and surveillance for live casino tables."""
    if ctx.invoked_subcommand not in ("serve", "demo", "camera"):  # rarer collections are longer, and would delay play
        collect_garbage_seldom()
