"""`pitwatch serve`."""

import logging
import os
import sys
from functools import partial

import click

from service.basics.errors import BadInput
from service.cli.config import checked, how_tablets_connect, planned_start, warnings_of
from service.cli.options import config_option
from service.cli.replica import set_first_passphrase
from service.config.settings import Config
from service.replica.keys import take_given_passphrase
from service.runtime.logs import log_to_stderr


def _has_terminal() -> bool:
    """Whether somebody can be asked. A job in a shell's background would be stopped by a question."""
    try:
        return sys.stdin is not None and os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except (OSError, ValueError):
        return False


@click.command()
@config_option
def serve(config: Config) -> None:
    """Run the service."""
    from service.app import Service
    from service.replica.claim import require_right_to_play
    from service.runtime import server

    passphrase = take_given_passphrase()
    log_to_stderr()
    log = logging.getLogger("service")
    config, lines = checked(config)
    for line in lines:
        log.info(line)
    for mistake in config.mistakes:
        log.error(mistake.in_words(config.path))
    require_right_to_play(config)
    server.check_can_serve(config)
    try:
        set_first_passphrase(config, passphrase, may_ask=_has_terminal())
    except BadInput as problem:  # the tables play without one
        log.error("The recovery passphrase was not set. %s", problem)
    plan, effects = planned_start(config)
    for warning in [*warnings_of(config), *effects]:
        log.warning(warning)
    for line in how_tablets_connect(config):
        log.info(line)
    server.serve(config, partial(Service, plan=plan, shut_down=server.shut_down))
