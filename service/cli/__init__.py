"""The `pitwatch` command. It exits 0 on success, 1 when a check finds a difference and 2 on bad input."""

from importlib import import_module

import click

from service.basics.errors import BadInput

# Each command is loaded only when it runs, so that none pays for another's libraries.
COMMANDS = {
    "backup": "backup:backup",
    "camera": "camera:camera",
    "case": "case:case",
    "certificate": "certificate:certificate",
    "compare": "compare:compare",
    "config": "config:config",
    "demo": "demo:demo",
    "device": "device:device",
    "edge": "edge:edge",
    "export": "export:export",
    "init": "init:init",
    "read-cards": "read_cards:read_cards",
    "read-chips": "read_chips:read_chips",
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


class Pitwatch(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BadInput as problem:
            click.echo(f"Error: {problem}", err=True)
            ctx.exit(2)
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
def main() -> None:
    """Dealer assistance and surveillance for live casino tables."""
