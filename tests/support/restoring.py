"""Taking the `pit` fixture back to a backup, in each of the ways that can happen."""

import shutil

from service.basics.clock import now_ms
from service.ledger.ledger import Ledger
from service.supervision.losses.record import record_recovery
from tests.support.evidence import run


def back_up(pit):
    return pit.cli("backup").splitlines()[0]


def lose_the_ledger(config):
    for suffix in ("", "-wal", "-shm"):
        config.database.with_name(f"{config.database.name}{suffix}").unlink(missing_ok=True)


def restore(pit, backup, way="readable"):
    """Gives what is printed. The `way` is `readable` or `gone`, of the replaced ledger, or else `recovered`."""
    said = []

    def meanwhile():
        if way != "readable":
            lose_the_ledger(pit.config)
        if way == "recovered":
            shutil.copyfile(backup, pit.config.database)
            with Ledger(pit.config.database) as draft:
                said.extend(record_recovery(pit.config, draft, now_ms() - 2000, now_ms()))
            return
        result = run("restore", backup, "--config", pit.config.path)
        assert result.exit_code == 0, result.output
        said.append(result.stderr)

    pit.restart(meanwhile)
    return "\n".join(said)
