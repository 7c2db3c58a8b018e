"""A table's latest rounds, as results without cards, for its page in the pit."""

from service.games.game import Json
from service.games.shapes import is_for_money
from service.ledger.closed import ROUND_AMENDMENTS, ClosedRound, with_amendments
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from service.tables.finished_rounds import summary

RECENT_ROUNDS = 40


def recent_rounds(ledger: Ledger, table: str) -> list[Json]:
    """Gives a table's latest rounds as last corrected, newest first."""
    closings = ledger.chain_latest(table, RoundClosed.type, RECENT_ROUNDS)
    if not closings:
        return []
    since = closings[-1].id
    amendments = [entry for entry in ledger.entries(*ROUND_AMENDMENTS, after=since) if entry.chain == table]
    disputed = {entry.round for entry in ledger.entries(DisputeNoted.type, after=since) if entry.chain == table}
    return [_round_view(closed, closed.number in disputed) for closed in with_amendments(closings, amendments)]


def _round_view(closed: ClosedRound, is_disputed: bool) -> Json:
    return summary(closed.number, closed.mode, closed.record) | {
        "for_money": is_for_money(closed.record),
        "started_ms": closed.started_ms,
        "played_ms": closed.played_ms,
        "dealer": closed.dealer,
        "players": closed.players,
        "staked": closed.record["staked"],
        "held": bool(closed.record.get("held")),
        "disputed": is_disputed,
    }
