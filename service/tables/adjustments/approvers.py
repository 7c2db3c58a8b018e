"""Who may approve a payout: one supervisor who took no part in the round, or any two where several took part.

Without the second way, a venue's only two supervisors could leave a round that neither can pay.
"""

from collections.abc import Sequence

from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger
from service.ledger.people import People
from service.tables.arrangements import TABLE_EVENTS

_NOT_PLAY = {*TABLE_EVENTS, ROUND_OPENED, ROUND_CLOSED, ROUND_CORRECTED}


class Participants:
    """Everybody who has acted in the play of one round, with the holders of their logins."""

    def __init__(self, ledger: Ledger, round_entries: Sequence[Entry]) -> None:
        self._holders = ledger.login_holders
        play = [entry for entry in round_entries if entry.type not in _NOT_PLAY]
        self._actions = [(name, entry.id) for entry in play for name in (entry.actor, entry.supervisor) if name]
        self._people = {person for name, at in self._actions for person in self._holders.people_behind(name, at)}
        # A supervisor is the actor of an entry that a colleague signs, on their screen or as their second person.
        supervisors = {person.name for person in People(ledger.store).all() if person.role == "supervisor"}
        dealers = {entry.actor for entry in play} - supervisors - {entry.supervisor for entry in play}
        self._may_sign_together = len(self._people - dealers) > 1

    def barred(self, signer: str = "") -> list[str]:
        """Those whose signature would be refused: the participants, and `signer` if one of them holds that login."""
        if self._may_sign_together:
            return []
        return sorted(self._people | {signer} if self._could_be(signer) else self._people)

    def needs_second(self, signer: str) -> bool:
        return self._may_sign_together and self._could_be(signer)

    def require_right_to_sign(self, signer: str) -> None:
        if not self._may_sign_together:
            for name, acted_at in self._actions:
                self._holders.require_another(signer, name, acted_at)

    def _could_be(self, signer: str) -> bool:
        return not self._people.isdisjoint(self._holders.people_behind(signer))
