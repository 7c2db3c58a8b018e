"""The manual's recovery page is run as it is written, with a tablet that stays open throughout."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from playwright.sync_api import expect

from service.config.settings import load_config
from service.ledger.personal import PersonalFile
from service.ledger.signing import signing_key
from tests.browser.conftest import browser, open_page  # noqa: F401
from tests.support.tablet import Tablet
from tools.harness.lost_server import PASSPHRASE, lose, venue_with_replica, wait_for_copy
from tools.harness.venue import TABLES, wait_for

PAGE = (Path(__file__).parents[2] / "docs" / "recovery.md").read_text()

# A test may not change the machine's services, so this `sudo` has an /etc of its own and starts the unit itself.
SUDO = """#!/bin/bash
case "$*" in
  "cp pitwatch.service /etc/systemd/system/") cp pitwatch.service "$SYSTEM/" ;;
  "systemctl enable --now pitwatch")
    unit="$SYSTEM/pitwatch.service"
    cd /
    env -i "$(sed -n 's/^Environment="\\(.*\\)"/\\1/p' "$unit")" PYTHONPATH="$PYTHONPATH" \\
      setsid /bin/sh -c "echo \\$\\$ > $SYSTEM/pid; exec $(sed -n 's/^ExecStart=//p' "$unit")" >"$SYSTEM/log" 2>&1 &
    ;;
  *) echo "The page has a command that this test does not know: $*" >&2; exit 1 ;;
esac
"""


class NewMachine:
    """An empty home folder, and a person who types what the page says."""

    def __init__(self, top, address):
        self.home, self.system, self.address = top / "home", top / "system", address
        self.home.mkdir()
        self.system.mkdir()
        (self.system / "sudo").write_text(SUDO)
        (self.system / "sudo").chmod(0o700)

    def follow(self, heading):
        """Runs a section's commands one block at a time, and yields what each printed."""
        section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
        path = f"{self.system}:{Path(shutil.which('pitwatch')).parent}:{os.environ['PATH']}"
        for block in re.findall(r"```sh\n(.*?)```", section, re.DOTALL):
            done = subprocess.run(
                ["bash", "-e", "-c", block.replace("ADDRESS", self.address)],
                input=f"{PASSPHRASE}\n",
                capture_output=True,
                text=True,
                cwd=self.home,
                env=os.environ | {"PATH": path, "SYSTEM": str(self.system)},
                start_new_session=True,
            )
            assert done.returncode == 0, done.stdout + done.stderr
            yield done.stdout

    def close(self):
        with suppress(FileNotFoundError, ProcessLookupError):
            os.killpg(int((self.system / "pid").read_text()), signal.SIGKILL)


def test_the_page_brings_back_the_night(tmp_path, replica, open_page):  # noqa: F811
    settings = f"tls: {{certificate: pitwatch.crt, key: pitwatch.key}}\n{TABLES}"
    with (
        closing(venue_with_replica(tmp_path / "old", replica.address, settings)) as venue,
        closing(NewMachine(tmp_path, replica.address)) as new,
    ):
        authority = venue.cli("certificate", "127.0.0.1", check=True).stdout.strip()
        venue.http.verify = shutil.copy(authority, tmp_path / "on-the-tablet.crt")
        public_key = signing_key(venue.config.signing_key_path).public_key()
        venue.start()
        assert venue.post("/api/pit/players/identity", {"id": "1", "name": "Zoë Ångström"}).ok
        venue.play_round()
        venue.play_round(finish=False)
        tablet = Tablet(lambda *given, **more: open_page(*given, ignore_https_errors=True, **more), venue, "T1")
        tablet.says("Take and pay")
        wait_for_copy(venue)

        (drilled,) = new.follow("Practise")
        assert "The drill passed" in drilled
        assert list(new.home.iterdir()) == []

        lose(venue)
        cover = tablet.page.get_by_role("alertdialog", name="No connection")
        expect(cover).to_be_visible()
        steps = new.follow("Recover")
        assert "has everything up to" in next(steps)
        next(steps)
        wait_for(lambda: venue.get("/healthz", None).ok, "the new server, under the old authority")

        expect(cover).to_be_hidden()
        tablet.says("already paid")
        venue.send("check_round", who="supervisor", answer="paid")
        tablet.tap(tablet.seat(3))
        tablet.tap("£25", tablet.page.get_by_role("group", name="Ante"))
        venue.wait_until(lambda view: (view["round"], len(view["seats"])) == (3, 1))
        assert [tablet.finished(number)["status"] for number in (1, 2)] == ["finished", "finished"]
        (verified,) = steps
        assert "in order" in verified

        config = load_config(new.home / "config.yaml")
        assert signing_key(config.signing_key_path).public_key() == public_key
        assert list(PersonalFile(config.database).names().values()) == ["Zoë Ångström"]
