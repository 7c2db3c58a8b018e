"""That what was changed outside ordinary play was changed as its entries say."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from msgspec.structs import asdict

from service.evidence.verify.chains import BadEvent
from service.evidence.verify.replay import UNPLAYABLE, require_same, why_refused
from service.games.game import Json, Refusal
from service.games.referee import referee_of
from service.games.registry import game_of
from service.ledger.adjustments import Adjustment, Adjustments, follow
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import VENUE, Entry
from service.ledger.events.adjustments import (
    ADJUSTMENT_EVENTS,
    AdjustmentDeclined,
    AdjustmentMade,
    AdjustmentProposed,
    ChipsMoved,
)
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.events.rules import RuleChangeApplied, RuleChangeApproved, RuleChangeProposed, RuleChangeWithdrawn
from service.ledger.people import name_key
from service.tables.adjustments.plan import settled
from service.tables.recorded_rules import RecordedRules
from service.tables.rounds import replay

RoundKey = tuple[str, int | None]
EntriesOfRounds = Callable[[Collection[RoundKey]], Iterable[Entry]]
"""All the entries of some rounds, each round's in order."""

_UNMET = "was signed for, but what was written with it is missing"
_UNBACKED = "changes a stack with no supervisor, and for no adjustment"
_STACK_SET = "stack_set"
_ALONE = "was not approved by a second person"
# Each with the steps that it may follow.
_RULE_STEPS: dict[str, tuple[str | None, ...]] = {
    RuleChangeProposed.type: (None,),
    RuleChangeApproved.type: (RuleChangeProposed.type,),
    RuleChangeApplied.type: (RuleChangeApproved.type,),
    RuleChangeWithdrawn.type: (RuleChangeProposed.type, RuleChangeApproved.type),
}

STEP_TYPES = (*ADJUSTMENT_EVENTS, *_RULE_STEPS)
"""The entries that can be judged only with earlier ones of their kind."""


class ChangeCheck:
    TYPES = frozenset({ROUND_CORRECTED, PaperTotalsEntered.type, _STACK_SET, *STEP_TYPES})

    def __init__(self, earlier: Iterable[Entry] = (), *, has_every_adjustment: bool) -> None:
        """`earlier` are the `STEP_TYPES` entries from before a checkpoint, which are taken on trust.

        Unless the history `has_every_adjustment` adjustments, chips may go into a stack for one that it leaves out.
        """
        self._has_every_adjustment = has_every_adjustment
        self._stacks_set: dict[str, Entry] = {}  # by table: one by a dealer, until its `chips_moved` follows
        self.corrections: list[Entry] = []
        self.adjustments_made = 0
        self._known: Adjustments = {}
        self._awaited: dict[RoundKey, Entry] = {}  # each `adjustment_made` whose correction or totals have yet to come
        self._rule_steps: dict[int, Entry] = {}  # the latest of each change of rules
        for entry in earlier:
            with suppress(BadEvent, *UNPLAYABLE):
                if entry.type in _RULE_STEPS:
                    self._change_rules(entry)
                else:
                    follow(self._known, entry)

    def take(self, entry: Entry) -> None:
        if entry.type not in self.TYPES or (entry.chain == VENUE) != (entry.type in _RULE_STEPS):
            return
        try:
            if entry.type in _RULE_STEPS:
                self._change_rules(entry)
            elif entry.type in ADJUSTMENT_EVENTS:
                self._adjust(entry, entry.data)
            elif entry.type == _STACK_SET:
                self._set_stack(entry)
            elif not entry.data.get("reversal"):
                made = self._awaited.pop((entry.chain, entry.round), None)
                if made and not _is_as_signed(entry, made.data["shown"]):
                    raise BadEvent(entry, f"is not what was signed for in event {made.id}")
        except UNPLAYABLE:
            raise BadEvent(entry, "cannot be read") from None
        if entry.type == ROUND_CORRECTED:
            self.corrections.append(entry)

    def _change_rules(self, entry: Entry) -> None:
        change = entry.id if entry.type == RuleChangeProposed.type else entry.data["change"]
        before, self._rule_steps[change] = self._rule_steps.get(change), entry
        if (before and before.type) not in _RULE_STEPS[entry.type]:
            raise BadEvent(entry, "is out of turn: a change of rules is proposed, approved and applied, once each")
        if before and entry.type == RuleChangeApproved.type and name_key(entry.actor) in ("", name_key(before.actor)):
            raise BadEvent(entry, _ALONE)

    def _set_stack(self, entry: Entry) -> None:
        if self._has_every_adjustment and not entry.supervisor:
            if unbacked := self._stacks_set.get(entry.chain):
                raise BadEvent(unbacked, _UNBACKED)
            self._stacks_set[entry.chain] = entry

    def _adjust(self, entry: Entry, data: Json) -> None:
        before = self._known.get((entry.chain, data["adjustment"]))
        if problem := _out_of_turn(entry, data, before):
            raise BadEvent(entry, problem)
        follow(self._known, entry)
        stack_set = self._stacks_set.get(entry.chain)
        if (
            entry.type == ChipsMoved.type
            and stack_set
            and all(stack_set.data[key] == data[key] for key in ("seat", "amount"))
        ):
            del self._stacks_set[entry.chain]
        if entry.type == AdjustmentMade.type:
            self.adjustments_made += 1
            shown = data["shown"]
            if shown["kind"] in ("correction", "paper_totals") or (shown["kind"] == "void" and shown["seats"]):
                if unmet := self._awaited.get(key := (entry.chain, shown["round"])):
                    raise BadEvent(unmet, _UNMET)
                self._awaited[key] = entry

    def check_end(self) -> None:
        """Not for a bundle of version 1, which may leave out the correction of a round that it holds back."""
        for made in self._awaited.values():
            raise BadEvent(made, _UNMET)
        for stack_set in self._stacks_set.values():
            raise BadEvent(stack_set, _UNBACKED)

    def check_corrections(self, results: EntriesOfRounds, rules: RecordedRules) -> None:
        firsts = {(entry.chain, entry.round): entry.id for entry in reversed(self.corrections)}
        earlier: dict[RoundKey, list[Entry]] = defaultdict(list)  # the closing, and corrections taken on trust
        played: dict[RoundKey, list[Entry]] = defaultdict(list)  # up to the closing
        for entry in results(firsts) if firsts else ():
            key = (entry.chain, entry.round)
            if entry.type not in (ROUND_CLOSED, ROUND_CORRECTED):
                played[key] += [] if earlier[key] else [entry]
            elif entry.id < firsts[key]:
                earlier[key].append(entry)
        for entry in self.corrections:
            versions = earlier[entry.chain, entry.round]
            if not entry.supervisor or not versions or versions[0].type != ROUND_CLOSED:
                raise BadEvent(entry, "is not a supervisor's correction of a finished round")
            _check_correction(versions[0], versions[-1], entry)
            if not rules.predates_records(entry):  # the first release took a correction outside the limits
                _judge_correction(played[entry.chain, entry.round], versions[-1], entry)
            versions.append(entry)


def _out_of_turn(entry: Entry, data: Json, before: Adjustment | None) -> str:
    """What is wrong with one step of an adjustment, if anything."""
    if entry.type == ChipsMoved.type:
        is_due = before and before.to_move.get(data["seat"]) == data["amount"]
        return "" if is_due else "ticks off chips that were not to be moved"
    if not entry.supervisor:
        return "is not a supervisor's"
    if before and (entry.type == AdjustmentProposed.type or before.status != "pending"):
        return f"repeats the adjustment of event {before.first.id}"
    if not before:
        return (
            "resolves what nobody proposed" if entry.type == AdjustmentDeclined.type or data.get("approved_by") else ""
        )
    if entry.type == AdjustmentMade.type:
        if data["approved_by"] != entry.supervisor or name_key(entry.supervisor) == name_key(before.by):
            return _ALONE
        if data["shown"] | {"round": before.round} != before.first.data["shown"]:
            return f"is not what was proposed in event {before.first.id}"
    return ""


def _is_as_signed(entry: Entry, shown: Json) -> bool:
    if entry.type == PaperTotalsEntered.type:
        return all(entry.data[name] == shown["facts"][name] for name in ("from_ms", "to_ms", "house_net", "rounds"))
    booked = map(settled, entry.data["record"]["corrections"][-1]["seats"])
    # What a void's seats "were" is what they had been paid, so only where they end up is compared.
    return [asdict(seat) | {"was": 0} for seat in booked] == [seat | {"was": 0} for seat in shown["seats"]]


def _check_correction(closing: Entry, before: Entry, entry: Entry) -> None:
    try:
        closed, given = closing.read(RoundClosed), entry.read(RoundCorrected).correction
        game = game_of(closed.game, closed.rules)
        rules, correction = game.rules.model_validate(closed.rules), game.correction.model_validate(given)
        due = game.correct(rules, before.data["record"], correction)
    except UNPLAYABLE:
        raise BadEvent(entry, "is a correction that the game refuses") from None
    require_same(entry, RoundCorrected(given, due), "is not what the correction gives")


def _judge_correction(played: list[Entry], before: Entry, entry: Entry) -> None:
    try:
        ended = replay(each._replace(sealed_json=None) for each in played)
        correction = ended.game.correction.model_validate(entry.data["correction"])
        referee_of(ended.game.kind).correction(ended.state, before.data["record"], correction)
    except UNPLAYABLE as problem:
        finding = "is a correction that the game refuses"
        if isinstance(problem, Refusal) and problem.code == "outside_limits":  # other refusals may quote a card
            finding += f". {why_refused(problem)}"
        raise BadEvent(entry, finding) from None
