"""One service has a table for each test."""

from pathlib import Path

import pytest

from service.ledger.entry import Draft
from service.ledger.ledger import Ledger
from service.tables.floor import Floor
from tests.support.forked_venue import ForkedVenue
from tests.support.house_games import FILES

TABLES = {
    "Poker": "game: three_card_poker",
    "Capped": "game: three_card_poker, cap: 100, approve_payouts_above: 50",
    "A": f"game: '{FILES['game_a']}'",
    "Widest": f"game: '{Path(__file__).with_name('widest.yaml')}', cap: 100, paytables_favour_player: true",
    "Asking": "game: three_card_draw, approve_payouts_above: 50",
    **dict.fromkeys(("Quick", "Shared", "Stub", "Repeat", "Stalled", "Limits", "Calls"), "game: three_card_draw"),
    **dict.fromkeys(("Warned", "Broken"), "game: three_card_draw"),
    "Cash": "game: five_card_draw, cash: true",
}


@pytest.fixture(scope="package")
def house(tmp_path_factory):
    lines = (
        f"  - {{id: {name}, {keys}, devices: [{{driver: beetek, port: {name}.shoe}}]}}\n"
        for name, keys in TABLES.items()
    )
    venue = ForkedVenue(tmp_path_factory.mktemp("house"), "tables:\n" + "".join(lines))
    with Ledger(venue.config.database) as ledger:
        Floor(venue.config, ledger)
        ledger.append("Broken", [Draft("from_nowhere", {}, 1)])
    venue.ports.pop("Broken").close()
    yield venue.start()
    venue.close()
