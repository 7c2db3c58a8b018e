"""`pitwatch certificate`."""

import click

from service.cli.options import config_option
from service.config.certificate_issue import authority_of, issue
from service.config.settings import Config, Tls


@click.command()
@click.argument("hosts", nargs=-1)
@config_option
def certificate(hosts: tuple[str, ...], config: Config) -> None:
    """Make the venue's TLS certificate for the names and addresses that tablets use, or with none, renew it."""
    beside = config.path.with_name
    tls = config.tls or Tls(certificate=beside("pitwatch.crt"), key=beside("pitwatch.key"))
    made = issue(tls, config.venue, hosts)
    click.echo(f"Wrote {tls.certificate}, good until {made.not_valid_after_utc:%Y-%m-%d}.", err=True)
    if not config.tls:
        click.echo(f"Add to {config.path}:  tls: {{certificate: pitwatch.crt, key: pitwatch.key}}", err=True)
    click.echo("Have tablets and camera workers trust this file, once:", err=True)
    click.echo(authority_of(tls).certificate)
