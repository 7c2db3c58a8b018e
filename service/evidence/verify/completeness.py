"""Checks that a bundle of whole days or tables lacks none of their rounds, as far as its own events can show.

A table numbers its rounds without a break. Such a bundle may pass over only rounds of another mode or another day, and
its manifest must say which. That is the signer's word, so it is tested where it can be, and told to the reader.
"""

from collections.abc import Iterator, Sequence

from service.basics.formatting import listed
from service.evidence.bundles.manifest import Discrepancy, runs_between
from service.evidence.bundles.reader import Bundle
from service.evidence.verify.proofs import ClosingLeaf, ProofCheck
from service.ledger.entry import VENUE
from service.ledger.events.rounds import RoundOpened
from service.ledger.round_filter import RoundFilter

_MOST_RUNS_NAMED = 6


def check_rounds_held(bundle: Bundle, selected: RoundFilter, proof: ProofCheck) -> list[str]:
    """Says which rounds are there, and what is stated of the others. Raises if one is missing with no cause."""
    lines = []
    for table in sorted(bundle.manifest.heads.keys() - {VENUE}):
        closings = proof.closings.get(table, [])
        if closings:
            lines.append(_held_in_words(table, [closing.round for closing in closings]))
        if selected.has_table(table) and not selected.picks_rounds:
            lines += _check_runs_left_out(bundle, selected, table, closings)
    if held_back := bundle.manifest.stated.held_back_in_words():
        lines.append(held_back)
    return lines


def _check_runs_left_out(
    bundle: Bundle, selected: RoundFilter, table: str, closings: Sequence[ClosingLeaf]
) -> Iterator[str]:
    held = [closing.round for closing in closings]
    runs = runs_between(held if selected.picks_days else [0, *held])
    causes = bundle.manifest.stated.left_out.get(table, {})
    of_other_days = []
    of_other_modes = []
    for run in runs:
        cause = causes.get(run.start)
        if cause == "day" and selected.picks_days:
            of_other_days.append(run)
        elif cause == "mode":
            of_other_modes.append(run)
        else:
            raise _missing(table, run[-1])
    _require_changes_of_mode(bundle, table, {run.stop for run in of_other_modes})
    if of_other_days:
        yield f"The venue states that {table} played {_runs_in_words(of_other_days)} on other days."
    if of_other_modes:
        yield f"The venue states that {table} played {_runs_in_words(of_other_modes)} in another mode."

    reaches_the_end = bool(closings) and closings[-1].place == bundle.manifest.heads[table].seq
    if not reaches_the_end and not selected.picks_days:
        following = max(held, default=0) + 1
        if causes.get(following) != "mode":
            raise _missing(table, following)
        yield f"The venue states that {table} played in another mode from round {following} on."


def _require_changes_of_mode(bundle: Bundle, table: str, rounds: set[int]) -> None:
    """Checks that each round follows one of another mode: it first opens in that mode, or inherits nothing."""
    unseen = set(rounds)
    for entry in bundle.round_entries({*rounds}):
        if entry.chain == table and entry.type == RoundOpened.type and entry.round in unseen:
            unseen.remove(entry.round)
            opening = entry.read(RoundOpened)
            if opening.terms["mode"] == bundle.selection.mode and opening.carried is not None:
                raise _missing(table, entry.round - 1)


def _missing(table: str, number: int) -> Discrepancy:
    return Discrepancy(f"Round {number} of table {table} belongs to this bundle's selection, but was left out.")


def _held_in_words(table: str, held: Sequence[int]) -> str:
    left_out = runs_between(held)
    starts = [held[0], *(run.stop for run in left_out)]
    stops = [*(run.start for run in left_out), held[-1] + 1]
    runs_held = [range(start, stop) for start, stop in zip(starts, stops, strict=True)]
    said = f"Of table {table} it holds {_runs_in_words(runs_held)}"
    if not left_out:
        return f"{said}."
    return f"{said}, and leaves out {sum(map(len, left_out)):,} between them."


def _runs_in_words(runs: Sequence[range]) -> str:
    named = [str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs[:_MOST_RUNS_NAMED]]
    more = sum(map(len, runs[_MOST_RUNS_NAMED:]))
    if more:
        named.append(f"{more:,} more")
    noun = "round" if sum(map(len, runs)) == 1 else "rounds"
    return f"{noun} {listed(named)}"
