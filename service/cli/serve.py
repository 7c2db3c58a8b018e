"""`pitwatch serve`."""

import logging
from functools import partial

import click

from service.cli.config import checked_tables, how_tablets_connect, planned_start, warnings_of
from service.cli.options import config_option
from service.config.own_files import check_written_paths
from service.config.settings import Config
from service.runtime.logs import log_to_stderr


@click.command()
@config_option
def serve(config: Config) -> None:
    """Run the service."""
    from service.app import Service
    from service.replica.claim import require_right_to_play
    from service.runtime import server

    log_to_stderr()
    log = logging.getLogger("service")
    check_written_paths(config)
    for line in checked_tables(config):
        log.info(line)
    require_right_to_play(config)
    server.check_can_serve(config)
    plan, effects = planned_start(config)
    for warning in [*warnings_of(config), *effects]:
        log.warning(warning)
    for line in how_tablets_connect(config):
        log.info(line)
    server.serve(config, partial(Service, plan=plan, shut_down=server.shut_down))
