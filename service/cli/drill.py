"""The drill of `pitwatch recover`, which passes only if losing the server now would lose next to nothing."""

import time
from collections.abc import Iterator
from pathlib import Path

import click

from service.basics.clock import MINUTE_MS, now_ms
from service.basics.formatting import counted, duration, moment
from service.cli.config import checked, warnings_of
from service.cli.verify import verify
from service.config.settings import Config, load_config
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile
from service.replica.file_set import CONFIG_NAME
from service.replica.files_fetch import FetchedFiles, fetch_files
from service.replica.recovery import Recovery
from service.replica.stills import count_stills
from service.replica.storage import Storage
from service.supervision.personal_losses import LossSearch

_OLD_AFTER_MS = 10 * MINUTE_MS  # files that do not change are confirmed every five, and two clocks may differ


def run_drill(recovery: Recovery, storage: Storage, passphrase: str, draft: Path) -> None:
    began_s = time.monotonic()
    began_ms = now_ms()
    files = fetch_files(storage, recovery.servers, passphrase, draft, replica="none", is_drill=True)
    whole_until_ms = recovery.fetch_ledger(files.database, draft.with_name("litestream"))
    took_s = time.monotonic() - began_s

    config, _ = checked(load_config(files.config_path))
    click.echo(_reach_in_words(config, whole_until_ms, began_ms))
    click.echo(f"Fetching and checking everything took {took_s:.0f} s.")
    click.echo(f"The configuration opens {counted(len(config.tables), 'table')}.")
    for warning in _warnings(config):
        click.echo(f"Warning: {warning}")
    stills = count_stills(storage, files.key)
    if stills.pictures:
        click.echo(f"There are {counted(stills.pictures, 'still')}, of which {stills.checked} were opened.")
    click.get_current_context().invoke(verify, config=config)

    failures = list(_shortfalls(files, whole_until_ms, began_ms))
    if stills.damaged:
        failures.append(f"{stills.damaged} of those stills could not be opened.")
    for failure in failures:
        click.echo(f"The drill failed: {failure}")
    if failures:
        raise click.exceptions.Exit(1)
    click.echo("The drill passed, and changed nothing at the venue.")


def _reach_in_words(config: Config, whole_until_ms: int, began_ms: int) -> str:
    with Ledger(config.database) as ledger:
        when = moment(whole_until_ms, venue_calendar(ledger, config.day_start))
    age = duration(max(0, began_ms - whole_until_ms))
    return f"The replica has the records of {config.venue} up to {when}, which was {age} before the drill."


def _warnings(config: Config) -> Iterator[str]:
    yield from (mistake.in_words(Path(CONFIG_NAME)) for mistake in config.mistakes)
    yield from warnings_of(config)
    if not config.signing_key_path.exists():
        yield "The replica has no signing key. A new server would make one, which your auditors do not know."


def _shortfalls(files: FetchedFiles, whole_until_ms: int, began_ms: int) -> Iterator[str]:
    """Gives what a sound copy may yet lack."""
    if began_ms - whole_until_ms > _OLD_AFTER_MS:
        age = duration(began_ms - whole_until_ms)
        yield f"the copy is {age} old. Check that the service is running, and that this address is its `replica`."
    elif began_ms - files.written_ms > _OLD_AFTER_MS:
        age = duration(began_ms - files.written_ms)
        yield f"the copy of the names, keys and settings is {age} old. The venue's alerts say why."
    with Ledger(files.database) as ledger:
        lost = LossSearch(ledger, PersonalFile(files.database), 0, ledger.last_id()).find()
    # The ledger was fetched after the files, so it may tell of later names.
    if any(entry.time_ms < files.written_ms for entry in lost.entries):
        yield "the copy lacks names or notes that were entered. The venue's alerts say why."
