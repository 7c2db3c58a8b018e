"""A stretch's hands before the detectors: which hands each bets on, whose purses they play, what is found."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from service.odds.counting import Flags, Integers
from service.surveillance.detectors import dealer_card, dealer_hand, draw_card, favours, first_card, winnings
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Bets, Proof
from service.surveillance.findings import WORTH_WATCHING, Finding, described
from service.surveillance.stretch import Heading, Stretch
from service.surveillance.suspects import Suspect, Suspects

STAKES = {  # each hand
    "knows_draw_card": 7e-7,
    "knows_dealer_hand": 6e-8,
    "knows_dealer_card": 1.5e-7,
    "knows_first_card": 1e-7,
    "improbable_win": 4e-8,
    "discard answers": 2e-8,
    "voids": 2e-8,
    "corrections": 2e-8,
}

SUGGEST_AT = 1 / 50  # of the evidence that `knows_draw_card` needs
_SUGGEST_AGAIN_BELOW = 1e-5
_NEEDLESS_DISCARDS = 3  # this many in a row, given though the pay did not need them, mean that all are being asked

_MESSAGES = {
    "knows_draw_card": "seems to know the draw card before deciding.",
    "knows_dealer_hand": "seems to know the dealer's hand before deciding.",
    "knows_dealer_card": "seems to know one of the dealer's cards before deciding.",
    "knows_first_card": "seems to know the first card before betting.",
    "improbable_win": "is winning more than luck explains.",
    WORTH_WATCHING: "may know the draw card. Put the seat on watch, so that every discard is asked.",
}


@dataclass(slots=True, eq=False)
class Player(Suspect):
    spread: first_card.Spread = field(default_factory=first_card.Spread)
    needless_discards: int = _NEEDLESS_DISCARDS
    suggested: bool = False
    knows_draw_card: bool = False


def finding_of(kind: str, heading: Heading, seat: int, player: str, evidence: str) -> Finding:
    """A kind with no message of its own is a dealer's way of doing favours."""
    said = _MESSAGES.get(kind) or f"keeps gaining from the {kind} of dealer {heading.dealer or '(not named)'}."
    kind = kind if kind in _MESSAGES else "dealer_favours_player"
    message = f"{described(player, seat)} {said}"
    return Finding(kind, heading.table, heading.number, player or None, seat, message, evidence)


class Batch:
    def __init__(self, stretch: Stretch, players: Suspects[Player], pairings: Suspects[Suspect]) -> None:
        self._headings, self.hands = stretch.headings, stretch.hands
        self.findings: list[list[Finding]] = [[] for _ in self._headings]
        self._players, self._pairings = players, pairings
        games = [heading.game for heading in self._headings]
        self._games = [game for game in dict.fromkeys(games) if game]
        self._game_of = np.array([self._games.index(game) if game else -1 for game in games])[self.hands.round]
        self._swaps: Flags = np.array([bool(game.swapping) for game in self._games], bool)[self._game_of]
        self._decided = ~self.hands.void & ((self.hands.decision >= 0) | ~self.hands.whole)

    def _bets(
        self, rows: Integers, count: int, known: Flags, make: Callable[..., Bets], *more: Flags | Integers
    ) -> Bets:
        """`make` gets a game, its hands, and their part of each of `more`. A hand that is not `known` forfeits."""
        bets = np.tile(FORFEIT, (len(rows), count, 1))
        for place, game in enumerate(self._games):
            if (chosen := known[rows] & (self._game_of[rows] == place)).any():
                own = rows[chosen]
                bets[chosen] = make(game, self.hands.only(own), *(each[own] for each in more))
        return bets

    def _find(self, kind: str, row: int, evidence: str) -> None:
        heading = self._headings[place := self.hands.round[row]]
        seat, player = heading.seats[row - self.hands.round.searchsorted(place)]
        self.findings[place].append(finding_of(kind, heading, seat, player, evidence))

    def _play(self, purse: str, rows: Integers, bets: Bets, explain: Callable[[Proof], str]) -> None:
        played = (self._players if purse in _MESSAGES else self._pairings).play(purse, STAKES[purse], rows, bets)
        for turn in played.proven:
            self._find(purse, rows[turn], explain(played.proof(turn)))

    def draw_card_and_answers(self) -> None:
        hands, players = self.hands, self._players.by_turn
        rows = np.flatnonzero(self._decided & self._swaps & ((hands.next_card >= 0) | ~hands.whole))
        drew = rows[hands.swapped[rows] & hands.whole[rows]]
        answers = self._bets(drew, 1, hands.whole, favours.answer_bets)
        needed = (answers[:, 0] != NO_BET).any(axis=1)
        all_asked = self._all_asked(dict(zip(drew.tolist(), needed.tolist(), strict=True)))
        bets = self._bets(rows, len(draw_card.SHARES), hands.whole, draw_card.bets, all_asked)
        played = self._players.play("knows_draw_card", STAKES["knows_draw_card"], rows, bets, draw_card.SHARES)
        explained = hands.by_camera.copy()  # answers that the dealer did not give, or that the player explains
        for turn, (row, wealth) in enumerate(zip(rows.tolist(), played.wealth.tolist(), strict=True)):
            player = players[row]
            if wealth >= 1:
                player.knows_draw_card = True
                self._find("knows_draw_card", row, draw_card.explain(played.proof(turn)))
            elif wealth >= SUGGEST_AT and not (all_asked[row] or player.suggested or player.knows_draw_card):
                player.suggested = True
                self._find(WORTH_WATCHING, row, draw_card.explain(played.proof(turn)))
            elif wealth < _SUGGEST_AGAIN_BELOW:
                player.suggested = False
            if player.knows_draw_card:
                explained[row] = True
        suspect = needed & ~explained[drew]
        self._play("discard answers", drew[suspect], answers[suspect], favours.explain_answers)

    def _all_asked(self, needed: dict[int, bool]) -> Flags:
        """By hand, whether its player's earlier draws show that every discard is being asked."""
        all_asked = []
        for row, (player, given) in enumerate(zip(self._players.by_turn, self.hands.has_discard.tolist(), strict=True)):
            all_asked.append(player.needless_discards >= _NEEDLESS_DISCARDS)
            if row in needed:
                player.needless_discards = player.needless_discards + (not needed[row]) if given else 0
        return np.array(all_asked, bool)

    def voids(self) -> None:
        rows = np.flatnonzero(self.hands.void & self.hands.seen)
        bets = self._bets(rows, 2, self.hands.void, favours.void_bets)
        self._play("voids", rows, bets, favours.explain_voids)

    def dealer_hand(self) -> None:
        rows = np.flatnonzero(self._decided)
        bets = self._bets(rows, dealer_hand.BETS, self.hands.whole, dealer_hand.bets)
        self._play("knows_dealer_hand", rows, bets, dealer_hand.explain)

    def dealer_card(self, in_order: Flags) -> None:
        rows = np.flatnonzero(self._decided & ~self._swaps)
        bets = self._bets(rows, dealer_card.BETS, self.hands.whole, dealer_card.bets, in_order)
        self._play("knows_dealer_card", rows, bets, dealer_card.explain)

    def first_card(self, in_order: Flags) -> None:
        turns = zip(self._players.by_turn, self.hands.stakes[:, 0].tolist(), strict=True)
        moves = [player.spread.is_raised(ante) for player, ante in turns]
        rows, raised = np.flatnonzero([move is not None for move in moves]), np.array(moves, bool)
        bets = first_card.bets(self.hands.only(rows), raised[rows], in_order[rows])
        bets[~self.hands.seen[rows]] = FORFEIT
        self._play("knows_first_card", rows, bets, first_card.explain)

    def winnings(self) -> None:
        rows = np.flatnonzero(settled := ~self.hands.void)
        bets = self._bets(rows, winnings.BETS, settled, winnings.bets)
        played = self._players.play("improbable_win", STAKES["improbable_win"], rows, bets)
        for turn in played.proven:
            game = self._games[self._game_of[rows[turn]]]
            self._find("improbable_win", rows[turn], winnings.explain(played.proof(turn), game))
