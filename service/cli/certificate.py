"""`pitwatch certificate`."""

import click

from service.cli.options import config_option
from service.config.certificate_alerts import certificate_alerts
from service.config.certificate_files import authority_of, certificate_files, served_tls
from service.config.certificate_issue import issue, present_hosts
from service.config.certificate_names import plain_host
from service.config.settings import Config


@click.command()
@click.argument("hosts", nargs=-1)
@click.option("--add", is_flag=True, help="Keep the present names and addresses, and add HOSTS.")
@click.option("--new-authority", is_flag=True, help="Replace the venue's authority. Tablets must trust the new one.")
@config_option
def certificate(hosts: tuple[str, ...], add: bool, new_authority: bool, config: Config) -> None:
    """Make the venue's TLS certificate for the names and addresses that tablets use, and print its authority's file.

    With no HOSTS, it is for the same ones as before, or at first for this machine's.
    """
    wanted = [plain_host(host) for host in hosts]
    if add or not wanted:
        wanted = present_hosts(config) + wanted
    wanted = list(dict.fromkeys(wanted))
    made = issue(config, wanted, new_authority=new_authority)

    tls = certificate_files(config)
    ends = f"{made.not_valid_after_utc:%Y-%m-%d}"
    click.echo(f"Wrote {tls.certificate} for {', '.join(wanted)}, good until {ends}.", err=True)
    if not served_tls(config) and not config.behind_proxy:
        click.echo(f"It is served once `listen` in {config.path} is open to the network.", err=True)
    for alert in certificate_alerts(config):
        click.echo(f"Warning: {alert.message}", err=True)
    if new_authority:
        click.echo("Have tablets and camera workers trust this file, in place of the old one:", err=True)
    else:
        click.echo("Have tablets and camera workers trust this file, once:", err=True)
    click.echo(authority_of(tls).certificate)
