"""Who may approve a payout: one supervisor who took no part in the round, or any two where several took part.

Without the second way, a venue's only two supervisors could leave a round that neither can pay.
"""

from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ROUND_OPENED
from service.ledger.login_holders import LoginHolders
from service.tables.adjustments.plan import Scene
from service.tables.arrangements import TABLE_EVENTS

_NOT_PLAY = {*TABLE_EVENTS, ROUND_OPENED, ROUND_CLOSED, ROUND_CORRECTED}


class Participants:
    """Everybody who has acted in the play of the round in a scene, with the holders of their logins."""

    def __init__(self, scene: Scene) -> None:
        self._holders: LoginHolders = scene.allowance.holders
        play = [entry for entry in scene.round_entries() if entry.type not in _NOT_PLAY]
        self._actions = [(name, entry.id) for entry in play for name in (entry.actor, entry.supervisor) if name]
        self._people = {person for name, at in self._actions for person in self._holders.people_behind(name, at)}
        dealers = {entry.actor for entry in play if entry.actor != entry.supervisor}
        self._may_sign_together = len(self._people - dealers) > 1

    @property
    def barred(self) -> list[str]:
        """Those whose signature would be refused."""
        return [] if self._may_sign_together else sorted(self._people)

    def needs_second(self, signer: str) -> bool:
        return self._may_sign_together and not self._people.isdisjoint(self._holders.people_behind(signer))

    def require_right_to_sign(self, signer: str) -> None:
        if not self._may_sign_together:
            for name, acted_at in self._actions:
                self._holders.require_another(signer, name, acted_at)
