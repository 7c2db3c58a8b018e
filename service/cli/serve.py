"""`pitwatch serve`."""

import logging
from functools import partial

import click

from service.cli.config import checked_tables, planned_start, warnings_of
from service.cli.options import config_option
from service.config.settings import Config
from service.runtime.logs import log_to_stderr


@click.command()
@config_option
def serve(config: Config) -> None:
    """Run the service."""
    from service.app import Service
    from service.runtime import server

    log_to_stderr()
    for line in checked_tables(config):
        logging.getLogger("service").info(line)
    for warning in warnings_of(config):
        logging.getLogger("service").warning(warning)
    server.check_can_serve(config)
    plan, effects = planned_start(config)
    for effect in effects:
        logging.getLogger("service").warning(effect)
    server.serve(config, partial(Service, plan=plan))
