"""However a table is played, slips and all, its ledger and bundle verify and its export settles to the same nets."""

from contextlib import suppress
from pathlib import Path
from random import Random

from pydantic import ValidationError

from service.config.games import GAMES, game_named
from service.games.game import Refusal
from service.games.observations import Sources
from service.ledger.entry import VENUE, Draft
from service.ledger.events.rules import RulesConfigured
from service.tables.rounds import advance, first_round
from service.tables.setup import TableSetup
from tests.support.evidence import Casino, rows_of, run
from tests.support.random_player import Player, events_of, random_rules

NOW_MS = 1_800_000_000_000


def play(ledger, table, setup, seed):
    (current, drafts), player = first_round(setup), Player(setup.game, setup.sources, seed)
    for _ in range(150):
        with suppress(Refusal, ValidationError):
            events = events_of(setup.game, current.state, player.move(current.state), NOW_MS)
            current, more = advance(current, events, setup, NOW_MS)
            drafts += more
    offer = setup.game.name, setup.rules.model_dump(mode="json")
    ledger.append(VENUE, [Draft(RulesConfigured.type, {"tables": {table: offer}})])
    ledger.append(table, drafts, supervisor="sam", time_ms=NOW_MS)


def test_any_play_verifies_and_settles_from_its_export(tmp_path):
    files = sorted((Path(__file__).parents[1] / "games").rglob("*.yaml"))
    casino, games = Casino(tmp_path, "tables: []"), [*map(game_named, (*GAMES, *map(str, files)))]
    for seed in range(16):
        game, sources = games[seed % len(games)], Sources(*(bool(seed >> bit & 1) for bit in range(4)))
        play(casino.ledger, f"T{seed}", TableSetup(game, random_rules(game, Random(seed)), sources), seed)
    sheet = casino.export("hands.csv")
    assert len(rows_of(sheet.read_text())) > 50
    for result in (casino.cli("verify"), casino.verify(casino.export("bundle.zip")), run("settle", sheet)):
        assert result.exit_code == 0, result.output
    assert casino.cli("export", "--format", "history").exit_code == 0
