"""Three rounds and a correction, to be tampered with."""

import pytest

from tests.support.evidence import Casino


@pytest.fixture
def casino(tmp_path):
    casino = Casino(tmp_path, "tables: [{id: T1, game: three_card_draw, devices: [{driver: beetek, port: a}]}]")
    casino.play()
    casino.rule("correct", target_round=1, reason="paid short", seats=[{"seat": 1, "paid": 5000}])
    casino.play()
    casino.play()
    return casino
