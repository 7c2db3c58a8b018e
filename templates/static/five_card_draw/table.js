// Five-card draw on the dealer's tablet (see tablet/shell.js). Everything shown comes from the view.

import { sendConfirmed } from "../tablet/confirm.js";
import { followClock } from "./clock.js";
import { middle } from "./middle.js";
import { seats } from "./seats.js";
import { asked, entered } from "./showdown.js";
import { nextStep } from "./steps.js";
import { signedChips } from "./words.js";

/** The house has no stake in the hand, so its result is who won. */
function result({ seats: played }) {
  const winners = played.filter(({ outcome }) => outcome === "win");
  return winners.length > 1 ? `${winners.length} winners` : winners.length ? `Seat ${winners[0].seat} won` : "No winner";
}

export function draw(table) {
  const { view } = table;
  const confirmed = (type, label, text) => ({ type, label, run: () => sendConfirmed(table, type, {}, label, text) });
  followClock(view, table);
  const seat = asked(view);
  return {
    step: nextStep(view, table),
    pull: view.cards_due > view.cards_read && (view.phase === "dealing" ? "Deal the cards" : "Deal the draw"),
    felt: [seats(view, table), middle(view, table)],
    screen: JSON.stringify([view.turn, view.settled, seat?.seat, seat?.question, seat && entered(seat)]),
    more: [
      confirmed("misdeal", "Misdeal", "The cards are dealt again, and the antes stay."),
      confirmed("new_game", "Start a new game", "Every seat goes back to the starting stack."),
    ],
    closing: view.rules.cash && view.seats.length > 0 && `Every player is cashed out with the stack shown${view.pot ? ", and any share of the pot" : ""}.`,
    result,
    net: (amount) => signedChips(view, amount),
  };
}
