"""A new server is still made from the replica that each released format stored."""

import os
import shutil

from service.config.settings import load_config
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile
from service.replica.keys import PASSPHRASE_VARIABLE
from service.surveillance.cases import Cases
from tests.formats.test_stored_formats import since_format
from tests.support.replica import PASSPHRASE
from tools.harness.venue import pitwatch


@since_format(7)
def test_a_stored_replica_is_recovered_with_its_latest_records(stored, tmp_path):
    def run(*words):
        done = pitwatch(*words, cwd=folder, env=os.environ | {PASSPHRASE_VARIABLE: PASSPHRASE})
        assert done.returncode == 0, done.stderr
        return done.stdout

    (folder := tmp_path / "new").mkdir()
    run("recover", shutil.copytree(stored / "replica", tmp_path / "replica"))
    run("config", "check")
    run(
        "verify", "--config=config.yaml", "--checkpoint", stored / "checkpoint.zip", "--key", stored / "signing.key.pub"
    )
    config = load_config(folder / "config.yaml")
    with Ledger(config.database) as ledger:
        assert len(Cases(ledger, PersonalFile(config.database)).all()) == 2  # the second is in no backup
