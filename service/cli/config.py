"""`pitwatch config check`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.cli.options import config_option
from service.config.certificate_alerts import certificate_alerts
from service.config.certificate_check import check_tls, objections_to
from service.config.certificate_files import authority_of, read_certificate, served_tls
from service.config.certificate_issue import is_pitwatchs_own, present_hosts
from service.config.mistakes import SettingMistake
from service.config.own_files import refused_paths
from service.config.settings import Config
from service.replica.warnings import replica_warnings

if TYPE_CHECKING:
    from service.tables.start import StartPlan


def checked(config: Config) -> tuple[Config, list[str]]:
    """Gives the configuration with the mistakes that reading alone cannot find, and a line on each sound table."""
    from service.odds.check import check_table

    config = config.with_mistakes(refused_paths(config))
    lines = []
    mistakes: list[SettingMistake] = []
    for table in config.tables:
        try:
            lines.append(check_table(table))
        except BadInput as problem:
            keys = ("tables", config.place_of(table))
            mistakes += (SettingMistake.at(config.file, keys, said) for said in str(problem).splitlines())
    return config.with_mistakes(mistakes), lines


def how_tablets_connect(config: Config) -> list[str]:
    """Gives the names that Pitwatch's own certificate has or will have, and the file that tablets must trust."""
    tls = served_tls(config)
    if tls is None:
        return []
    try:
        if tls.certificate.exists() and not is_pitwatchs_own(read_certificate(tls.certificate)):
            return []
    except BadInput:  # OpenSSL serves some files of other issuers that are not well formed
        return []
    when = "is" if tls.certificate.exists() else "will be made at the start,"
    return [
        f"The TLS certificate {when} for {', '.join(present_hosts(config))}.",
        f"Have each tablet trust {authority_of(tls).certificate}",
    ]


def warnings_of(config: Config) -> Iterator[str]:
    """Gives what is allowed, but seldom meant. Raises BadInput for TLS files that cannot be served."""
    if tls := served_tls(config):
        is_made = tls.certificate.exists() and tls.key.exists()
        if config.tls or is_made:
            check_tls(tls)
            yield from objections_to(tls, config.listen.host)
        if config.tls is None and "tls" in config.model_fields_set:
            yield f"`tls: off` does not apply, since {config.listen} is open to the network. Only HTTPS is served."
    try:
        yield from (alert.message for alert in certificate_alerts(config))
    except BadInput as problem:  # a file that is not served must not keep the tables closed
        yield str(problem)
    yield from replica_warnings(config)
    if not config.tables and not config.mistakes:
        yield "There are no tables."


def planned_start(config: Config) -> tuple["StartPlan | None", list[str]]:
    """Gives the start's plan, and where it differs from the file. Raises BadInput if a start would be refused."""
    from service.ledger.clock_steps import jumped_from, step_in_words
    from service.ledger.gaming_days import change_of_days, venue_calendar
    from service.ledger.ledger import Ledger
    from service.tables.start import plan_start

    if not config.database.exists():
        return None, []
    with Ledger(config.database) as ledger:
        plan = plan_start(config, ledger)
        effects = [f"Table {table}: {message}" for table, message in plan.notices + plan.overruled]
        effects += (
            f"Table {table}: its last round cannot be replayed, so it is out of service." for table in plan.unreadable
        )
        if change := change_of_days(ledger, config.day_start, now_ms()):
            effects.append(change)
        if (from_ms := jumped_from(ledger, now_ms())) is not None:
            effects.append(step_in_words(from_ms, now_ms(), venue_calendar(ledger, config.day_start)))
    return plan, effects


@click.group()
def config() -> None:
    """Work with the configuration file."""


@config.command()
@config_option
def check(config: Config) -> None:
    """Check the configuration against its TLS files and the ledger, and state each table's house edges."""
    config, lines = checked(config)
    config.require_no_mistakes()
    for warning in [*warnings_of(config), *planned_start(config)[1]]:
        click.echo(f"Warning: {warning}", err=True)
    for line in [*lines, *how_tablets_connect(config)]:
        click.echo(line)
    click.echo(f"{config.path} is in order.")


@config.command()
@click.option("--reason", required=True, help="Why the ledger named the wrong one. It goes on the record.")
@config_option
def relabel_currency(reason: str, config: Config) -> None:
    """Declare that all of the ledger's play was in the configured currency. No amount is converted."""
    from service.ledger.currency import set_currency
    from service.ledger.ledger import Ledger
    from service.ledger.store import claim

    if not reason.strip():
        raise BadInput("Say with --reason why the ledger named the wrong currency.")
    with claim(config.database), Ledger(config.database) as ledger:
        set_currency(ledger, config.currency, reason.strip())
    click.echo(f"The ledger's amounts are in {config.currency}.", err=True)
