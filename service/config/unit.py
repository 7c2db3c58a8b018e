"""The text of the systemd unit that runs a venue's service."""

import getpass
import re
import shutil
import sys
from pathlib import Path
from string import Template

STARTER = Path(__file__).parent / "starter"

_SYSTEMD_PATH = ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"]
_OF_ONE_MACHINE = ("User=", "Group=", "WorkingDirectory=", 'Environment="PATH=', "ExecStart=")


def unit_path(config_path: Path) -> Path:
    return config_path.with_name("pitwatch.service")


def new_unit(config_path: Path) -> str:
    """Gives a unit for this user, this Python, and the `litestream` that is on the PATH now or put beside Python."""
    programs = filter(None, [shutil.which("litestream"), sys.executable])
    folders = [str(Path(program).absolute().parent) for program in programs]
    values = {
        "user": getpass.getuser(),
        "path": ":".join(dict.fromkeys([*folders, *_SYSTEMD_PATH])),
        "python": sys.executable,
        "config": str(config_path.absolute()),
    }
    template = Template((STARTER / "pitwatch.service").read_text(encoding="utf-8"))
    return template.substitute({name: value.replace("%", "%%") for name, value in values.items()})


def unit_for_this_machine(old_unit: str, config_path: Path) -> str:
    """Gives another server's unit with this one's user and paths. Whatever else the installer wrote in it stays."""
    own_lines = [line for line in new_unit(config_path).splitlines() if line.startswith(_OF_ONE_MACHINE)]
    joined = re.sub(r"\\\r?\n", " ", old_unit)
    lines = []
    # A file of variables stayed on the old server, and without the dash systemd would not start for lack of it.
    for line in joined.replace("EnvironmentFile=/", "EnvironmentFile=-/").splitlines():
        if not line.strip().startswith(_OF_ONE_MACHINE):
            lines.append(line)
        if line.strip() == "[Service]":
            lines += own_lines
    return "\n".join(lines) + "\n"
