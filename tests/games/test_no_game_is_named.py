"""Outside the games and the demo, no code or page names a game. import-linter sees the imports, and this the rest."""

import re
from pathlib import Path

from service.games.registry import PACKAGES

ROOT = Path(__file__).parents[2]
A_NAME = re.compile(r"(three|five)[_ -]card[_ -](draw|poker)|first ?3|pair_plus|lowball|jacks_or_better", re.IGNORECASE)
MAY_NAME = (
    "service/games/",
    "service/demo/",
    "service/ledger/older_shapes.py",
    "service/cli/pays.py",  # the public flags --first3 and --first3-on
    "templates/static/vendor/",
    *(f"templates/static/{package}/" for package in PACKAGES),
)


def test_nothing_outside_the_games_names_one():
    sources = [path for top in ("service", "hardware", "templates") for path in (ROOT / top).rglob("*")]
    checked = [path for path in sources if path.suffix in (".py", ".js", ".html", ".css")]
    checked = [path for path in checked if not path.relative_to(ROOT).as_posix().startswith(MAY_NAME)]
    assert len(checked) > 300
    assert {str(path): found[0] for path in checked if (found := A_NAME.search(path.read_text()))} == {}
