"""However a table is played, slips and all, its ledger and bundle verify and its export settles to the same nets."""

from random import Random

import pytest

from service.games.game import ALERT
from service.games.observations import Sources
from service.tables.rounds import advance, first_round
from service.tables.setup import Setup
from tests.games.three_card.felt import GAME, Table
from tests.games.three_card.test_three_card_properties import Monkey
from tests.support.evidence import Casino, rows_of, run


class RecordedTable(Table):
    def __init__(self, ledger, name, sources, **rules):
        super().__init__(sources, **rules)
        self.ledger, self.name, self.setup = ledger, name, Setup(GAME, self.rules, sources)
        self.round, drafts = first_round(self.setup)
        ledger.append(name, drafts)

    def store(self, events):
        self.round, drafts = advance(self.round, events, self.setup, 1_800_000_000_000)
        self.ledger.append(self.name, drafts, time_ms=1_800_000_000_000)
        return super().store([event for event in events if event.type != ALERT])


@pytest.mark.parametrize("seed", [1])
def test_any_play_verifies_and_settles_from_its_export(tmp_path, seed):
    casino, random = Casino(tmp_path, "tables: []"), Random(seed)
    with casino.ledger.transaction():
        for number in range(16):
            sources = Sources(*(bool(number >> bit & 1) for bit in range(4)))
            rules = {"paytables": {"first3_on": random.choice(["first_three", "kept_cards"])}}
            monkey = Monkey(sources, rules, random.random())
            monkey.table = RecordedTable(casino.ledger, f"T{number}", sources, **rules)
            for _ in range(150):
                monkey.step()
    sheet = casino.export("hands.csv")
    assert len(rows_of(sheet.read_text())) > 50
    for result in (casino.cli("verify"), run("verify", casino.export("bundle.zip")), run("settle", sheet)):
        assert result.exit_code == 0, result.output
    assert casino.cli("export", "--format", "history").exit_code == 0
