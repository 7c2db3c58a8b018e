"""Who may approve a payout: one supervisor who took no part in the round, or any two where several took part.

Without the second way, a venue's only two supervisors could leave a round that neither can pay.
"""

from collections.abc import Sequence

from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.ledger import Ledger
from service.ledger.people import People
from service.tables.arrangements import TABLE_EVENTS

_NOT_PLAY = {*TABLE_EVENTS, RoundOpened.type, RoundClosed.type, RoundCorrected.type}


class Participants:
    """Everybody who has acted in the play of one round, with the holders of their logins."""

    def __init__(self, ledger: Ledger, round_entries: Sequence[Entry]) -> None:
        self._holders = ledger.login_holders
        play = [entry for entry in round_entries if entry.type not in _NOT_PLAY]
        self._actions = [(name, entry.id) for entry in play for name in (entry.actor, entry.supervisor) if name]
        self._people: set[str] = set()
        for name, entry_id in self._actions:
            self._people |= self._holders.people_behind(name, entry_id)
        # A supervisor is the actor of an entry that a colleague signs, on their screen or as their second person.
        supervisors = {person.name for person in People(ledger.store).all() if person.role == "supervisor"}
        dealers = {entry.actor for entry in play} - supervisors - {entry.supervisor for entry in play}
        self._may_sign_together = len(self._people - dealers) > 1

    def barred(self, signer: str = "") -> list[str]:
        """Gives those whose signature would be refused: the participants, and `signer` if one holds that login."""
        if self._may_sign_together:
            return []
        if self._could_have_taken_part(signer):
            return sorted(self._people | {signer})
        return sorted(self._people)

    def needs_second(self, signer: str) -> bool:
        """Whether this signer may approve only together with another supervisor."""
        return self._may_sign_together and self._could_have_taken_part(signer)

    def require_right_to_sign(self, signer: str) -> None:
        """Refuses a signer who took part, unless two may sign together."""
        if not self._may_sign_together:
            for name, entry_id in self._actions:
                self._holders.require_another(signer, name, entry_id)

    def _could_have_taken_part(self, signer: str) -> bool:
        return not self._people.isdisjoint(self._holders.people_behind(signer))
